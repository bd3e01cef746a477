"""Estimates and errors from several fits to the same events."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import scipy

from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Estimate
from tmvacv.support.values import Array


def mean_estimate(estimates: Iterable[Estimate]) -> Estimate:
    """The mean over folds. Its `error` is √V₀, which takes the trained members as given."""
    count, value, influence, freedom = 0, 0.0, np.zeros(1), 0.0
    for estimate in estimates:
        count, value, influence = count + 1, value + estimate.value, influence + estimate.influence
        freedom += estimate.freedom
    return Estimate(value / count, influence / count, freedom, estimate.rounding)


@dataclass(frozen=True, eq=False)
class FoldMean:
    """A mean over folds, and each fold's value."""

    estimate: Estimate
    folds: Array

    def __sub__(self, other: "FoldMean") -> "FoldMean":
        return FoldMean(self.estimate - other.estimate, self.folds - other.folds)


def fold_mean(metric: AnyMetric, sets: list[Scored]) -> FoldMean:
    values = []

    def noted(scored: Scored) -> Estimate:
        """One at a time: each estimate holds an array as long as the events."""
        values.append((estimate := metric.estimate(scored)).value)
        return estimate

    return FoldMean(mean_estimate(map(noted, sets)), np.array(values))


def training_variance(influences: Array, trained: Array, k: int) -> float:
    """V₁ = (k − 1) Σᵢ Var(φᵢ over the members that trained on i); both arrays are members × units."""
    count = trained.sum(axis=0)
    members = list(zip(influences, trained, strict=True))  # one at a time, to save memory
    mean = sum(influence * counts for influence, counts in members) / np.maximum(count, 1)
    squares = sum(np.square(influence - mean) * counts for influence, counts in members)
    return float((k - 1) * (squares / np.maximum(count - 1, 1)).sum())


def instability(auc: Estimate, v1: float) -> float:
    """min(1, 2V₁/V₀) of the AUC: the share that is added to the V₀ of any metric.

    Folds share training events, so their values are correlated and V₀ alone is too small, the more
    so the more the members differ. This is a heuristic, calibrated on toys. A metric's own V₁
    does worse: a 0-1 loss flips between members that hardly differ.
    """
    return min(1.0, 2 * v1 / auc.error**2) if auc.error > 0 else 1.0


def cross_validated_error(estimate: Estimate, extra: float = 1, folds: Array | None = None) -> float:
    """√(V₀ (1 + extra)), with the largest `extra` where the instability is not known.

    That does not see a training that fails now and then. So if the `folds` scatter beyond doubt
    more than it allows, their s/√k is returned.
    """
    variance = estimate.error**2 * (1 + extra)
    if folds is not None and (freedom := len(folds) - 1):
        scatter = folds.var(ddof=1) / len(folds)
        if scatter > variance * scipy.special.chdtri(freedom, 0.01) / freedom:
            variance = scatter
    return float(np.sqrt(variance))
