"""The job that trains a member."""

import numpy as np
import pytest
from helpers import blobs

import tmvacv as cv
from tmvacv.jobs.fit import Fit
from tmvacv.methods.space import Space


@pytest.mark.parametrize(
    ("method", "count", "width"),
    [(cv.BDT("BoostType=Grad:NTrees=5:UseBaggedBoost", engine="fast"), 210_000, 20), (cv.SVM(engine="fast"), 9000, 5)],
    ids=["bdt", "svm"],
)
def test_threads_do_not_change_a_fit(method, count, width):
    x, label, weight = blobs(count, width=width)
    events, rows = cv.Events.from_arrays(x, label, weight=weight), np.arange(count)
    job = Fit(Space(method, events).setting({}), b"", rows[50:], rows[:50], 1)
    assert job.run(events, 1).xml == job.run(events, 3).xml
