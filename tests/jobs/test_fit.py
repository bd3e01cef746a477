"""The job that trains a member."""

import numpy as np
import pytest
from helpers import blobs
from shared.tasks import GRAD, events_of

import tmvacv as cv
from tmvacv.jobs.fit import Fit
from tmvacv.jobs.permutation import Permute
from tmvacv.jobs.ranking_fit import RankingFit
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


@pytest.mark.slow
@pytest.mark.parametrize("task", ["classes", "regression"])
@pytest.mark.parametrize(
    "method", [cv.BDT(**GRAD, engine="fast"), cv.MLP(engine="fast", NCycles=5, VarTransform="None")]
)
def test_a_ranking_fit_gives_what_a_fit_and_its_shuffling_give(task, method):
    events, rows = events_of(task), np.arange(900)
    fields = Space(method, events).setting({}), b"", rows[:600], rows[600:], 1
    fit = Fit(*fields).run(events, 1)
    losses = Permute(fit.xml, b"", rows[650:], 2).run(events, 1).values
    both = RankingFit(*fields, Permute(b"", b"", rows[650:], 2)).run(events, 1).values
    np.testing.assert_allclose(both, np.append(fit.values, losses), rtol=1e-4, atol=1e-4)
