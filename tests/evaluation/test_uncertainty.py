"""The recommended cut, and errors that would mean nothing."""

import numpy as np
import pytest

import tmvacv as cv

BDT = cv.BDT(engine="fast", BoostType="Grad", NTrees=30, Shrinkage=0.2)


def figures(part):
    if isinstance(part, dict) and {"value", "error"} <= part.keys():
        yield part
    for item in part.values() if isinstance(part, dict) else part if isinstance(part, list) else ():
        yield from figures(item)


@pytest.mark.parametrize("test", [0, 0.02, 0.4])
def test_the_cut_is_the_best_one_on_the_validation_events_whatever_the_test_fraction(test, tmp_path):
    drawn = cv.toys.Gaussians(3, distance=2.2).draw(4000)
    events = cv.Events.from_arrays(drawn.x, drawn.label, weight=np.where(drawn.label, 0.01, 1))
    result = cv.Study(events, {"m": BDT}, split=cv.KFold(3, test=test), importance=False).run(tmp_path, report=False)
    pool = ~result.scores["is_test"]
    signal, background = (result.scores["m"][pool & (drawn.label == label)] for label in (1, 0))
    cuts = np.unique(signal[signal <= np.sort(background)[-10]])
    s, b = ((scores >= cuts[:, None]).mean(axis=1) for scores in (signal, background))
    assert result["m"].validation["significance"]["cut"] == cuts[np.argmax(s / np.sqrt(b))]
    if test == 0.02:  # 40 background events, of which about one passes
        assert result["m"].test["average"]["significance"]["no_error"] == "too few events"


@pytest.mark.slow
def test_a_perfect_classifier_has_no_error_and_no_significant_lead(tmp_path):
    label = np.arange(400) % 2
    x = np.random.default_rng(0).normal(size=(400, 2)) + np.outer(label, [30, 0])
    methods = {"a": BDT, "b": cv.SVM(engine="fast")}
    result = cv.Study(cv.Events.from_arrays(x, label), methods, fold_scan=[2, 3]).run(tmp_path, quiet=True)
    assert result["a"].test["average"]["auc"] == {"value": pytest.approx(1), "error": None, "no_error": "no spread"}
    assert all(figure["error"] is None or figure["error"] > 1e-14 for figure in figures(result.summary))
    assert not result.summary["comparison"]["pairs"][0]["validation"]["significant"]
    assert "1 (no error: no spread)" in result.table() and "± 0.0000 " not in result.table(full=True)
    assert not [warning for warning in result.warnings if "could not" in warning or "left out" in warning]


def test_a_handful_of_events_gives_no_error(tmp_path):
    label = (np.arange(215) < 15).astype(int)
    x = np.random.default_rng(0).normal(size=(215, 2)) + label[:, None]
    result = cv.Study(cv.Events.from_arrays(x, label), {"m": BDT}, split=cv.KFold(2)).run(tmp_path, report=False)
    assert {figure["no_error"] for figure in figures(result["m"].test)} == {"too few events"}
    assert result["m"].validation["auc"]["error"] > 0.05
