"""Correlation with spectators, and their sculpting."""

import numpy as np
import pytest

pytestmark = pytest.mark.slow


def test_spectator_ties(broad):
    events, folds, result = broad
    ties, rows = result["fisher"].summary["spectators"], folds.pool[events.label[folds.pool] == 1]
    rho = np.corrcoef(result.scores["fisher"][rows], events.spectators["tied"][rows])[0, 1]
    assert ties["tied"]["signal"]["correlation"]["value"] == pytest.approx(rho)
    assert ties["tied"]["signal"]["correlation"]["error"] == pytest.approx((1 - rho**2) / np.sqrt(len(rows)), rel=0.15)
    assert ties["tied"]["signal"]["sculpting"]["pvalue"] < 0.001 < 0.01 < ties["free"]["signal"]["sculpting"]["pvalue"]
    # A cut keeps the middle of this spectator: no linear correlation, and still sculpted.
    assert abs(ties["folded"]["signal"]["correlation"]["value"]) < 0.1
    assert ties["folded"]["signal"]["sculpting"]["pvalue"] < 0.001
