"""A failed trial does not stop the search."""

import pytest
from helpers import blob_events
from shared.standardised import EVENTS
from shared.studies import quiet_run

import tmvacv as cv


def test_a_trial_that_cannot_train_fails_before_it_reaches_tmva(tmp_path):
    result = quiet_run(EVENTS, {"m": cv.Method("KNN", UseLDA=cv.Choice(True, False))}, tmp_path, split=cv.KFold(2))
    assert result["m"].parameters["UseLDA"] is False
    assert any("1 of 2 trials failed, the first in the options: UseLDA" in said for said in result.warnings)
    assert "FAILED" not in (tmp_path / "logs" / "m.log").read_text()


def test_tmva_failure_surfaces_with_its_reason_and_a_failed_trial_does_not_stop_the_search(tmp_path):
    broken = {"NTrees": 50, "BoostType": "Bagging"}  # a bag of two events on average is sometimes empty
    with pytest.raises(cv.RunError, match=r"methods.bdt: .*eventsample Size == 0"):
        cv.Study(blob_events(), {"bdt": cv.BDT(UseNTrainEvents=2, **broken)}).run(tmp_path, report=False)
    with pytest.raises(cv.InputError, match="has not finished"):
        cv.Result.load(tmp_path)
    result = cv.Study(blob_events(), {"bdt": cv.BDT(UseNTrainEvents=cv.Choice(2, 200), **broken)}).run(
        tmp_path, report=False, overwrite=True
    )
    assert result["bdt"].parameters["UseNTrainEvents"] == 200
    assert "1 of 2 trials failed" in result.warnings[0]
