"""A study does the fits that it announces, and only for a task that its parts serve."""

import pytest
from helpers import blob_events

import tmvacv as cv
from tmvacv.engines.mlp.engine import FastMLP
from tmvacv.evaluation.diagnostics.swap import SwapCheck
from tmvacv.execution.progress import Progress
from tmvacv.stats.metrics.separation import Separation

FIXED = cv.MLP(engine="fast", NCycles=2)
TUNED = cv.MLP(engine="fast", NCycles=2, neurons=cv.Choice(2, 3))
STAGED = cv.MLP(engine="fast", NCycles=cv.Range(1, 3))


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"split": cv.KFold(3), "refit": True}, (3 + 1, 6 + 3 + 1, 3 + 3 + 1)),
        ({"split": cv.KFold(3), "search": cv.Search(nested=True)}, (3, 9 + 3 * (4 + 1), 6 + 3 * (2 + 1))),
        ({"split": cv.HoldOut(), "fold_scan": [2, 3], "learning_curve": [0.5]}, (1 + 7, 3 + 7, 2 + 7)),
        ({"split": cv.Bootstrap(2)}, (2 + 1, 4 + 2 + 1, 2 + 2 + 1)),
    ],
    ids=["refit", "nested", "scans", "bootstrap"],
)
def test_the_announced_fits_are_those_that_are_done(settings, expected, tmp_path, monkeypatch):
    methods = {"fixed": FIXED, "tuned": TUNED, "staged": STAGED}
    done = dict.fromkeys(methods, 0)
    monkeypatch.setattr(Progress, "advance", lambda _, method, seconds: done.update({method: done[method] + 1}))
    study = cv.Study(blob_events(200), methods, importance=False, **settings)
    study.run(tmp_path, report=False, quiet=True)
    assert study.fits == done == dict(zip(methods, expected, strict=True))


def test_a_search_that_is_set_afterwards_is_the_one_that_runs(tmp_path):
    study = cv.Study(blob_events(200), {"m": TUNED}, split=cv.KFold(2), importance=False)
    study.search = cv.Search(metric="error_rate")
    method = study.run(tmp_path, report=False, quiet=True)["m"]
    best = min(trial["value"] for trial in method.summary["search"]["trials"])
    assert best == pytest.approx(method.validation["error_rate"]["value"])


def test_a_working_point_that_rounds_to_one_is_still_printed(tmp_path):
    study = cv.Study(blob_events(200), {"m": FIXED}, metrics=["signal_efficiency@0.9999999"], importance=False)
    assert "signal eff. at bkg. eff. 1 " in study.run(tmp_path, report=False, quiet=True).table(full=True)


def test_an_engine_or_metric_for_another_task_is_refused_by_name(monkeypatch):
    monkeypatch.setattr(Separation, "tasks", ())
    with pytest.raises(cv.InputError, match="metrics: separation is not for two classes"):
        cv.Study(blob_events(), {"m": FIXED}, metrics=["separation"])
    monkeypatch.setattr(FastMLP, "tasks", ())
    with pytest.raises(cv.InputError, match=r"methods\.m: MLP is not for two classes with engine: fast"):
        cv.Study(blob_events(), {"m": FIXED})


def test_a_diagnostic_for_another_task_is_left_out(monkeypatch):
    assert cv.Study(blob_events(), {"m": FIXED}, split=cv.HoldOut()).fits == {"m": 2}
    monkeypatch.setattr(SwapCheck, "tasks", ())
    assert cv.Study(blob_events(), {"m": FIXED}, split=cv.HoldOut()).fits == {"m": 1}
