"""The formulas of the bootstrap and of the cross-validated error, by hand and in a textbook case."""

import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier

from tmvacv.stats.bootstrap import bootstrap_estimates
from tmvacv.stats.fold_errors import cross_validated_error, instability, training_variance
from tmvacv.stats.metrics.losses import ErrorRate
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Estimate


def test_bootstrap_formulas_by_hand():
    # The model on all events misses the last of four. One replica misses events 0 and 3, and lacked
    # 0 and 2; the other misses none, and lacked 1 and 2.
    whole = Scored(np.array([1.0, 1, -1, 1]), np.array([1, 1, 0, 0]), np.array([1.0, 1, 3, 1]), SCALES["signed"])
    replicas = [
        (np.array([-1.0, 1, -1, 1]), np.array([1, 0, 1, 0])),
        (np.array([1.0, 1, -1, -1]), np.array([0, 1, 1, 0])),
    ]
    found = {name: estimate.value for name, estimate in bootstrap_estimates(whole, replicas, ErrorRate()).items()}
    rate = (0.25 - 0.125) / (0.5 - 0.125)
    weight = 0.632 / (1 - 0.368 * rate)
    assert found == pytest.approx(
        {
            "training": 0.125,
            "plain": 0.1875,
            "leave_one_out": 0.25,
            "point632": 0.204,
            "point632_plus": (1 - weight) * 0.125 + weight * 0.25,
        }
    )


def test_one_nearest_neighbour_on_noise_gives_the_textbook_values():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(2000, 3)), np.arange(2000) % 2

    def replica():
        rows = random.integers(2000, size=2000)
        return KNeighborsClassifier(1).fit(x[rows], y[rows]).predict(x), ~np.isin(np.arange(2000), rows)

    estimates = bootstrap_estimates(
        Scored(y, y, np.ones(2000), SCALES["probability"]), (replica() for _ in range(30)), ErrorRate()
    )
    assert [estimate.value for estimate in estimates.values()] == pytest.approx([0, 0.184, 0.5, 0.316, 0.5], abs=0.03)


def test_error_formula_by_hand():
    influences, trained = np.array([[9, 0.1, 0], [0.3, 9, 0], [0.1, 0.1, 9]]), ~np.eye(3, dtype=bool)
    assert training_variance(influences, trained, 3) == pytest.approx(2 * 0.02)
    estimate = Estimate(0.8, np.array([0.3, 0.4]))
    assert [cross_validated_error(estimate, instability(estimate, v1)) ** 2 for v1 in (0.04, 7)] == pytest.approx(
        [0.33, 0.5]
    )
    assert cross_validated_error(estimate, 0, np.array([0, 0, 9.0])) == pytest.approx(3)
    assert cross_validated_error(estimate, 0, np.array([0, 0, 2.0])) == pytest.approx(0.5)
