"""The scan of the number of folds, and the learning curve."""

import numpy as np
import pytest
from shared.gaussians import lda_aucs

import tmvacv as cv
from tmvacv.evaluation.diagnostics.fold_scan import recommended_k


@pytest.mark.slow
def test_scans_agree_with_scikit_learn(broad):
    events, folds, result = broad
    summary = result["fisher"].summary
    for point in summary["fold_scan"]["points"]:
        parts = cv.KFold(point["k"]).realise(events, 1).parts
        assert point["value"] == pytest.approx(np.mean(lda_aucs(events, parts)), abs=2e-4)
    small, whole = summary["learning_curve"]
    assert (small["training_events"], whole["training_events"]) == (43, 2133)
    assert whole["validation"]["auc"]["value"] == pytest.approx(np.mean(lda_aucs(events, folds.parts[:3])), abs=2e-4)
    assert small["validation"]["auc"]["value"] < whole["validation"]["auc"]["value"]
    assert all(
        p["training"]["auc"]["value"] > p["validation"]["auc"]["value"] + 0.08
        for p in result["knn"].summary["learning_curve"]
    )
    assert any(warning.startswith("learning_curve leaves out 0.001") for warning in result.warnings)


@pytest.mark.parametrize(("shortfall", "expected"), [(0.001, 2), (0.009, 3), (0.019, 5), (0.2, 10)])
def test_recommended_k_loses_under_half_an_error(shortfall, expected):
    points = [{"k": k, "value": 0.9 - shortfall / (k - 1), "error": 0.01} for k in (2, 3, 5, 10)]
    assert (
        recommended_k(points, True) == recommended_k([p | {"value": 1 - p["value"]} for p in points], False) == expected
    )
