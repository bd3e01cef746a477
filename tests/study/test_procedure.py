"""Whole studies: neither the number of workers nor the test set changes a model."""

import numpy as np
import pytest
import uproot
from helpers import PUBLIC_DATA, blobs, model_files, needs_public_data
from shared.tuned import tuned_study

import tmvacv as cv


@pytest.mark.usefixtures("fresh_workers")
def test_result_is_the_same_for_any_number_of_workers(tuned, tmp_path, empty_working_directory, capfd):
    alone = tuned_study(*blobs(900)).run(tmp_path, report=False, workers=1)
    assert model_files(alone) == model_files(tuned)
    assert {**alone.summary, "timing": None} == {**tuned.summary, "timing": None}
    assert not list(empty_working_directory.iterdir())
    printed = capfd.readouterr()
    assert printed.out == "" and "42 fits done" in printed.err and "Factory" not in printed.err
    assert "Factory" in (tmp_path / "logs" / "bdt.log").read_text()


def test_changing_the_reserved_events_changes_no_model(tuned, tmp_path):
    x, label, weight = blobs(900)
    reserved = tuned.scores["is_test"]
    x[reserved] = 50 - 7 * x[reserved]
    weight[reserved] *= np.where(label[reserved], 40, 0.1)
    changed = tuned_study(x, label, weight).run(tmp_path, report=False, workers=2, quiet=True)
    assert model_files(changed) == model_files(tuned)
    for name in tuned:
        assert changed[name].summary["search"] == tuned[name].summary["search"]
        assert changed[name].test["average"]["auc"]["value"] < 0.6 < tuned[name].test["average"]["auc"]["value"]


@needs_public_data
def test_higgsml_gives_the_auc_of_stock_cross_validation(tmp_path):
    path = PUBLIC_DATA / "higgsml" / "higgsml.root"
    variables = uproot.open(path)["signal"].keys(filter_name=["DER_*", "PRI_*"])
    samples = [cv.Sample(path, tree=tree, weight="Weight") for tree in ("signal", "background")]
    bdt = cv.BDT("NTrees=300:MaxDepth=4:BoostType=Grad:Shrinkage=0.1:MinNodeSize=2.5%:nCuts=20")
    study = cv.Study(cv.Events.read(*samples, variables, event_id="EventId"), {"bdt": bdt}, split=cv.KFold(5, test=0))
    assert study.run(tmp_path, report=False, workers=2)["bdt"].validation["auc"]["value"] == pytest.approx(
        0.9163, abs=0.003
    )
