"""A fit that gives no usable score has failed, and no cached fit stands in for another."""

import shutil

import numpy as np
import pytest
from helpers import blobs

import tmvacv as cv

TREES = {"engine": "fast", "BoostType": "Grad"}

PLAIN = cv.SVM(engine="fast", VarTransform="None")
X, LABEL, _ = blobs(300)


def study(x, methods):
    events = cv.Events.from_arrays(x, LABEL, event_id=np.arange(300))
    return cv.Study(events, methods, split=cv.KFold(2), importance=False)


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    """The last input is constant in the signal. One test event has a value that overflows a polynomial."""
    x = X.copy()
    x[LABEL == 1, 2], x[3, :2] = 3, 1e30
    methods = {
        "staged": cv.BDT(**TREES, NTrees=cv.Choice(2, 4), Shrinkage=cv.Choice(1e-60, 0.1)),
        "overflowing": cv.SVM(engine="fast", Kernel="Polynomial"),
        "transformed": cv.BDT(**TREES, NTrees=2, VarTransform="N_Signal"),
        "plain": PLAIN,
    }
    folder = tmp_path_factory.mktemp("unusable")
    with pytest.raises(cv.RunError):
        study(x, methods).run(folder, report=False, quiet=True)
    return cv.Result.load(folder)


def test_a_trial_with_a_constant_score_at_every_stage_has_failed(result):
    constant, sound = (trial["failure"] for trial in result["staged"].summary["search"]["trials"])
    assert "gives every event the score 0" in constant and sound is None


def test_a_nan_score_on_an_event_that_no_fit_looked_at_is_a_failure(result):
    assert result.scores["is_test"][3]
    assert "gives 1 of 300 events a NaN score" in result.summary["failures"]["overflowing"]


def test_a_transformation_that_gives_nan_is_a_failure(result):
    assert "it gives NaN; is a variable constant in one class" in result.summary["failures"]["transformed"]


def test_the_fits_of_other_events_are_not_reused(result, tmp_path):
    """The rows, the options and the seeds are the same, and only the values differ."""
    copy = shutil.copytree(result.directory, tmp_path / "copy")
    mirrored = study(-X, {"plain": PLAIN}).run(copy, report=False, quiet=True, overwrite=True)
    assert np.mean((mirrored["plain"].average.predict(-X) > 0.5) == LABEL) > 0.7
