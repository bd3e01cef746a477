"""One fit of a fast engine tries every value of its staged option."""

import numpy as np
import pytest
from helpers import blob_events
from shared.studies import quiet_run

import tmvacv as cv

pytestmark = pytest.mark.slow


STAGED = {
    "grad": ("BDT", "NTrees", (3, 10, 30), {"BoostType": "Grad", "Shrinkage": 0.2, "UseBaggedBoost": True}),
    "ada": ("BDT", "NTrees", (3, 10, 30), {"UseRandomisedTrees": True}),
    "real": ("BDT", "NTrees", (3, 10, 30), {"BoostType": "RealAdaBoost"}),
    "mlp": ("MLP", "NCycles", (2, 5, 20), {}),
    "svm": ("SVM", "C", (0.01, 1.0, 100.0), {"Tol": 1e-4}),
}


@pytest.mark.parametrize("name", STAGED)
def test_one_fit_finds_the_value_that_separate_fits_do(name, tmp_path):
    kind, axis, stages, fixed = STAGED[name]
    methods = {f"at{i}": cv.Method(kind, engine="fast", **fixed, **{axis: value}) for i, value in enumerate(stages)}
    methods["all"] = cv.Method(kind, engine="fast", **fixed, **{axis: cv.Choice(*stages)})
    result = quiet_run(blob_events(1500), methods, tmp_path / "run", search=cv.Search(prune=False))
    separate = [result[f"at{i}"].validation["auc"] for i in range(len(stages))]
    best = int(np.argmax([figure["value"] for figure in separate]))
    (trial,) = result["all"].summary["search"]["trials"]
    assert result["all"].parameters[axis] == trial["parameters"][axis] == stages[best]
    np.testing.assert_allclose(trial["folds"], separate[best]["folds"], atol=2e-4)
    assert result["all"].validation["auc"]["folds"] == separate[best]["folds"]


@pytest.mark.parametrize("split", [cv.KFold(3), cv.KFold(10)], ids=["3 folds", "10 folds"])
def test_a_figure_that_rises_after_a_plateau_is_not_stopped_on_it(split, tmp_path):
    costs = cv.Choice(0.001, 0.01, 0.1, 1, 10, 100)
    methods = {
        "one_trial": cv.SVM(engine="fast", Gamma=5, C=costs),
        "six_trials": cv.SVM(engine="fast", Gamma=cv.Choice(1, 1.5, 2, 2.5, 3, 5), C=costs),
    }
    result = quiet_run(cv.toys.Checkerboard().draw(1200), methods, tmp_path / "run", split=split)
    for name in methods:
        assert result[name].parameters["C"] >= 10 and result[name].validation["auc"]["value"] > 0.9
