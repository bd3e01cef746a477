"""What a training does with negative weights."""

import numpy as np

import tmvacv as cv


def test_negative_weight_policies(tmp_path):
    # At x > 0 the negative weights cancel most of the signal, so only "keep" finds background there.
    random = np.random.default_rng(0)
    x, label = random.uniform(-1, 1, (6000, 1)), np.arange(6000) % 3 > 0
    weight = np.where(label & (x[:, 0] > 0), np.where(random.random(6000) < 0.45, -3.0, 3.0), 1.0)
    methods = {
        p: cv.BDT(NTrees=3, MaxDepth=1, BoostType="Grad", negative_weights=p) for p in ("keep", "ignore", "absolute")
    }
    methods["pasted"] = cv.BDT("NTrees=3:MaxDepth=1:BoostType=Grad:IgnoreNegWeightsInTraining")
    result = cv.Study(cv.Events.from_arrays(x, label, weight=weight), methods, split=cv.KFold(2)).run(
        tmp_path, report=False, quiet=True
    )
    right = {name: result[name].average.predict([[0.5]])[0] for name in methods}
    assert right["keep"] < 0 < right["ignore"] == right["pasted"] < right["absolute"]
    assert result["ignore"].validation["auc"]["value"] < 0.5 < result["keep"].validation["auc"]["value"]
    assert any(warning.startswith("ignore: no better than chance") for warning in result.warnings)
