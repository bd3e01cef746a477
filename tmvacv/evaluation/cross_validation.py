"""A method's validation values: means over the folds, with errors that allow for shared training events."""

import functools
from collections.abc import Sequence

import numpy as np

from tmvacv.stats.fold_errors import (
    FoldMean,
    cross_validated_error,
    fold_mean,
    instability,
    training_variance,
)
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.stats.scored import Scored, has_score
from tmvacv.stats.uncertainty import Value, value_record
from tmvacv.support.values import Array
from tmvacv.training.members import Trained


class ValidationValue(Value):
    """folds: each one's value. spread: their standard deviation. pooled: the value on all of them together.

    The value is the folds' mean. A metric that chooses a cut or bin edges does so on the pooled events, and then
    the value is the pooled one, and the folds' are at the same cut.
    """

    folds: Sequence[float]
    spread: float | None
    pooled: float


class CrossValidation:
    def __init__(self, trained: Trained) -> None:
        self._trained, self._view, self._folds = trained, trained.view, trained.folds
        self._fitted: dict[AnyMetric, AnyMetric] = {}

    @functools.cached_property
    def _sets(self) -> list[Scored]:
        return self._trained.validation_sets()

    def measure(self, metric: AnyMetric) -> FoldMean:
        if not metric.needs_fitting:
            return fold_mean(metric, self._sets)
        # A fold has little background above a tight cut, so the folds' mean would be too high, or have no value.
        fitted = self.fit(metric)
        return FoldMean(
            fitted.estimate(self._all_validations()), np.array([fitted.value(scored) for scored in self._sets])
        )

    def blind_value(self, metric: AnyMetric) -> float:
        """For a choice: it does not depend on the test events' weights."""
        if metric.needs_fitting:
            return self.fit(metric).value(self._all_validations(blind=True))
        return float(np.mean([metric.value(scored) for scored in self._trained.validation_sets(blind=True)]))

    def value(self, metric: AnyMetric) -> Value:
        return self._with_error(self.measure(metric), self._instability)

    def difference(self, other: "CrossValidation", metric: AnyMetric) -> Value:
        """This method's value less the other's, on the same folds."""
        return self._with_error(self.measure(metric) - other.measure(metric), self._instability_against(other))

    def records(self, metrics: list[AnyMetric]) -> dict[str, ValidationValue]:
        pooled, records, instability = self._pooled_values(metrics), dict[str, ValidationValue](), self._instability
        for metric in metrics:
            mean = self.measure(metric)
            known = mean.folds[np.isfinite(mean.folds)] if metric.needs_fitting else mean.folds
            records[metric.name] = {
                **self._with_error(mean, instability),
                "folds": mean.folds.tolist(),
                "spread": known.std(ddof=1) if len(known) > 1 else None,
                "pooled": mean.estimate.value if metric.needs_fitting else pooled[metric.name],
                "optimistic": self._trained.is_tuned or metric.needs_fitting,
                **self.fit(metric).fitted,
            }
        return records

    def fit(self, metric: AnyMetric) -> AnyMetric:
        """The metric with any cut chosen on the validation events, as the test set must choose nothing."""
        if not metric.needs_fitting:
            return metric
        if metric not in self._fitted:
            self._fitted[metric] = metric.fitted_to(self._out_of_fold(blind=True))
        return self._fitted[metric]

    def _pooled_values(self, metrics: list[AnyMetric]) -> dict[str, float]:
        """The metrics are fitted here too, while the sorted events are in memory."""
        pooled = self._out_of_fold()
        blind = pooled.expecting(**self._view.yields(blind=True))
        self._fitted |= {metric: metric.fitted_to(blind) for metric in metrics if metric.needs_fitting}
        return {metric.name: metric.value(pooled) for metric in metrics if not metric.needs_fitting}

    def _with_error(self, mean: FoldMean, instability: float) -> Value:
        estimate = mean.estimate
        freedom = min(estimate.freedom, self._freedom)  # repeats and replicas use the same events again
        error = cross_validated_error(estimate, instability, mean.folds)
        return value_record(estimate.value, error, freedom, estimate.rounding)

    def _out_of_fold(self, *, blind: bool = False) -> Scored:
        """All validation events together, each with the score of the fit that did not see it."""
        pool, routed = self._folds.pool, self._trained.routed
        return self._trained.scored(pool[has_score(routed)[pool]], routed, blind=blind)

    def _all_validations(self, *, blind: bool = False) -> Scored:
        """An event is there once for each fit that it validates. The mean of those scores would be a better model."""
        rows = np.concatenate([part.validation for part in self._folds.parts])
        scores = np.concatenate([fit.values for fit in self._trained.fits])
        return self._view.scored(rows, scores, self._trained.scale, blind=blind)

    @functools.cached_property
    def _freedom(self) -> float:
        return self._out_of_fold().freedom()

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
        by_member, estimate = self._influences_by_member, self.measure(metric).estimate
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
        influences = np.empty((self._folds.k, self._view.unit_count))
        for row, scores in zip(influences, self._trained.member_scores, strict=False):
            row[:] = metric.estimate(self._trained.scored(pool, scores)).influence
        return influences
