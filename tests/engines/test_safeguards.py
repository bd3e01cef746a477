"""Trainings that would end in a useless model, or in one that is not yet solved."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import tmvacv as cv

TOY = cv.toys.Gaussians()


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    drawn = TOY.draw(400)
    events = cv.Events.from_arrays(drawn.x, drawn.label, weight=np.where(np.arange(400) % 5, 1, -1))
    methods = {
        "lax": cv.SVM(engine="fast", Tol=10),
        "steep": cv.SVM(engine="fast", Kernel="Polynomial", Order=100, VarTransform="None"),
        "hurried": cv.SVM(engine="fast", C=1e4, MaxIter=1),
        "boosted": cv.BDT(engine="fast", BoostType="Grad", NTrees=100, Shrinkage=0.3, MinNodeSize=1),
        "patient": cv.SVM(engine="fast"),
    }
    study = cv.Study(events, methods, split=cv.KFold(2), importance=False)
    folder = tmp_path_factory.mktemp("engines")
    with pytest.raises(cv.RunError):
        study.run(folder, report=False, quiet=True)
    return cv.Result.load(folder)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("lax", "no event became a support vector; lower Tol"), ("steep", "the kernel overflows; lower Order")],
)
def test_an_svm_that_cannot_be_solved_fails_with_the_cause(name, cause, result):
    assert cause in result.summary["failures"][name]


def test_an_svm_that_stops_short_of_its_tolerance_says_so_in_its_log(result):
    logs = {path.stem: path.read_text() for path in (result.directory / "logs").glob("*.log")}
    assert [name for name, text in logs.items() if "MaxIter was reached before Tol" in text] == ["hurried"]


def test_boosting_does_not_chase_negative_weights(result):
    """Where they prevail the loss has no minimum. With no floor under its curvature, this AUC is 0.61."""
    fresh = TOY.draw(4000, seed=2)
    assert roc_auc_score(fresh.label, result["boosted"].average.predict(fresh.x)) > 0.655
