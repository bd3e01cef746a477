"""The verdict on overtraining."""

import pytest
from helpers import blob_events

import tmvacv as cv

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("test", [0.3, 0])
def test_overtrained_bdt_is_flagged_and_a_sound_one_is_not(test, tmp_path):
    methods = {
        "deep": cv.BDT(NTrees=15, MaxDepth=10, MinNodeSize=0.1, BoostType="Grad"),
        "stumps": cv.BDT(NTrees=5, MaxDepth=1),
    }
    result = cv.Study(blob_events(2000, seed=1), methods, split=cv.KFold(3, test=test)).run(
        tmp_path, report=False, quiet=True
    )
    deep, stumps = result["deep"].overtraining, result["stumps"].overtraining
    assert all(deep[side][kind]["pvalue"] < 0.01 for side in ("signal", "background") for kind in ("ks", "ad"))
    assert deep["overtrained"] and deep["auc_gap"]["value"] > 5 * deep["auc_gap"]["error"]
    assert not stumps["overtrained"]
    assert [warning.split(" (")[0] for warning in result.warnings] == ["deep: overtrained"]
