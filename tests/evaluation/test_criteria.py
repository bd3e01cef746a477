"""Information criteria and the VC bound of trained methods."""

import numpy as np
import pytest
from shared.gaussians import TOY

pytestmark = pytest.mark.slow


def test_criteria_appear_only_where_they_mean_something(broad):
    events, folds, result = broad
    assert result["knn"].summary["criteria"] == {}
    assert set(result["ld"].summary["criteria"]) == {"vc_bound", "effective_events"}
    assert TOY.bayes_error + 0.1 < result["ld"].summary["criteria"]["vc_bound"] < 0.45
    method = result["bayes"]
    rows = folds.parts[method.summary["best_member"]].train
    p = method.best.predict(events.x[rows])
    deviance = -2 * np.log(np.where(events.label[rows], p, 1 - p)).sum()
    assert method.summary["criteria"]["aic"] == pytest.approx(deviance + 24, rel=2e-3)
    assert method.summary["criteria"]["bic"] == pytest.approx(deviance + 12 * np.log(len(rows)), rel=2e-3)
