"""A method's validation values: means over the folds, with errors that allow for shared training events."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tmvacv.stats.fold_errors import cross_validated_error, instability, mean_estimate, training_variance
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Estimate, Value, value_record
from tmvacv.support.values import Array
from tmvacv.training.members import Trained


class ValidationValue(Value):
    """folds: each one's value. spread: their standard deviation. pooled: the value on all of them together."""

    folds: Sequence[float]
    spread: float | None
    pooled: float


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


class CrossValidation:
    def __init__(self, trained: Trained) -> None:
        self._trained, self._view, self._folds = trained, trained.view, trained.folds
        self._sets = trained.validation_sets()

    def measure(self, metric: AnyMetric) -> FoldMean:
        return fold_mean(metric, self._sets)

    def value(self, metric: AnyMetric) -> Value:
        return self._with_error(self.measure(metric), self._instability)

    def difference(self, other: "CrossValidation", metric: AnyMetric) -> Value:
        """This method's value less the other's, on the same folds."""
        return self._with_error(self.measure(metric) - other.measure(metric), self._instability_against(other))

    def records(self, metrics: list[AnyMetric]) -> dict[str, ValidationValue]:
        pooled, records = self._out_of_fold(), dict[str, ValidationValue]()
        for metric in metrics:
            mean = self.measure(metric)
            records[metric.name] = {
                **self._with_error(mean, self._instability),
                "folds": mean.folds.tolist(),
                "spread": mean.folds.std(ddof=1) if len(mean.folds) > 1 else None,
                "pooled": metric.value(pooled),
                "optimistic": self._trained.is_tuned or metric.needs_fitting,
                **self.fit(metric).fitted,
            }
        return records

    def fit(self, metric: AnyMetric) -> AnyMetric:
        """The metric with any cut chosen on the validation events, as the test set must choose nothing."""
        return metric.fitted_to(self._blind)

    def _with_error(self, mean: FoldMean, instability: float) -> Value:
        estimate = mean.estimate
        freedom = min(estimate.freedom, self._blind.freedom())  # repeats and replicas use the same events again
        return value_record(estimate.value, cross_validated_error(estimate, instability, mean.folds), freedom)

    def _out_of_fold(self, *, blind: bool = False) -> Scored:
        """All validation events together, each with the score of the fit that did not see it."""
        pool, routed = self._folds.pool, self._trained.routed
        return self._trained.scored(pool[np.isfinite(routed[pool])], routed, blind=blind)

    @functools.cached_property
    def _blind(self) -> Scored:
        return self._out_of_fold(blind=True)

    @functools.cached_property
    def _instability(self) -> float:
        return self._instability_against(None)

    def _instability_against(self, other: "CrossValidation | None") -> float:
        """The share by which the variance is inflated: of this method, or of its difference from the other."""
        if self._folds.kind == "HoldOut":  # one model, which does not depend on its validation events
            return 0
        if not self._folds.routes:
            return 1
        metric, k = self._view.reference_metric, self._folds.k
        estimate, by_member = self.measure(metric).estimate, self._influences_by_member
        if other:
            estimate, by_member = estimate - other.measure(metric).estimate, by_member - other._influences_by_member
        unit, units = self._view.unit, by_member.shape[1]
        trained_on = np.array([np.bincount(unit[part.train], minlength=units) > 0 for part in self._folds.parts[:k]])
        # With two folds only one member trains on an event, so the other stands in for a second.
        return instability(estimate, training_variance(by_member, trained_on | (k == 2), k))

    @functools.cached_property
    def _influences_by_member(self) -> Array:
        """Members × units: the influences on the reference metric of all non-test events."""
        metric, pool = self._view.reference_metric, self._folds.pool
        members = self._trained.scores[: self._folds.k]
        return np.array([metric.estimate(self._trained.scored(pool, scores)).influence for scores in members])
