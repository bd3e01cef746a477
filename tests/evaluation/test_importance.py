"""The importance of each variable."""

import numpy as np
import pytest
from helpers import blobs
from shared.gaussians import TOY
from shared.studies import QUICK

import tmvacv as cv

pytestmark = pytest.mark.slow


def test_the_importance_takes_the_events_that_have_a_weight(tmp_path):
    x, label, _ = blobs(60_000)
    weight = np.where(label, np.cumsum(label) % 1500 == 0, 1.0)
    result = cv.Study(cv.Events.from_arrays(x, label, weight=weight), {"m": QUICK}, split=cv.KFold(2, test=0)).run(
        tmp_path, report=False, quiet=True
    )
    assert result["m"].summary["importance"]["x0"]["value"] > 0


def test_importance_is_the_closed_form(broad):
    from scipy.stats import norm

    # Shuffling one of the two inputs halves the classes' distance, and widens both by that input's class spread.
    shuffled = norm.cdf(1.5 / np.sqrt(2) / np.sqrt(2 * (2 + 1.5**2 / 8)))
    importance = broad[2]["fisher"].summary["importance"]
    assert [importance[name]["value"] for name in ("x0", "x1")] == pytest.approx(
        [TOY.bayes_auc - shuffled] * 2, abs=0.03
    )
    assert abs(importance["x2"]["value"]) < 0.002 and len(importance["x0"]["folds"]) == 3
