"""The ways to average the members."""

import numpy as np
import pytest
from helpers import stock_scores
from scipy.special import logit
from sklearn.metrics import roc_auc_score

pytestmark = pytest.mark.slow


def test_ways_to_average(broad):
    events, folds, result = broad
    method, x, y = result["bayes"], events.x[folds.test], events.label[folds.test]
    members = np.array([stock_scores(member.path, member.variables, x) for member in method.members])
    weighted = np.average(members, axis=0, weights=logit(method.validation["auc"]["folds"]))
    np.testing.assert_allclose(stock_scores(method.average.path, method.average.variables, x), weighted, atol=1e-9)
    ways = {
        "mean": members.mean(0),
        "weighted": weighted,
        "margin": logit(members).mean(0),
        "median": np.median(members, 0),
    }
    for way, scores in ways.items():
        assert method.summary["averaging"][way]["auc"]["value"] == pytest.approx(roc_auc_score(y, scores), abs=2e-5)
    assert method.test["average"]["mean_score"]["value"] == pytest.approx(weighted.mean())
