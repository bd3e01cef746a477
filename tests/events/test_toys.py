"""The toy samples and their Bayes limits."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import tmvacv as cv


@pytest.mark.parametrize(
    "toy", [cv.toys.Checkerboard(), cv.toys.Checkerboard(2, smear=0.4), cv.toys.Gaussians(5)], ids=str
)
def test_bayes_limits_are_what_the_true_probability_reaches(toy):
    events = toy.draw(300_000)
    p = toy.probability(events.x)
    assert np.mean((p > 0.5) != events.label) == pytest.approx(toy.bayes_error, abs=0.003)
    assert roc_auc_score(events.label, p) == pytest.approx(toy.bayes_auc, abs=0.003)
    near = np.abs(p - 0.7) < 0.05
    assert events.label[near].mean() == pytest.approx(p[near].mean(), abs=0.015)
