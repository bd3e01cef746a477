"""Cross-validated figures and their errors."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from tmvacv.stats.metrics import AUC, AnyMetric, Builtin
from tmvacv.stats.resampling import cross_validated_error, instability, mean_estimate, training_variance
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Estimate, as_figure
from tmvacv.support.values import Array
from tmvacv.training.members import Trained


@dataclass(frozen=True, eq=False)
class Validated:
    """A mean over folds, and each fold's value."""

    estimate: Estimate
    folds: Array

    def __sub__(self, other: "Validated") -> "Validated":
        return Validated(self.estimate - other.estimate, self.folds - other.folds)


def over_folds(metric: AnyMetric, validations: list[Scored]) -> Validated:
    values = []

    def noted(scored: Scored) -> Estimate:
        values.append((estimate := metric.estimate(scored)).value)
        return estimate

    return Validated(mean_estimate(map(noted, validations)), np.array(values))


class Validation:
    """The validation figures of one trained method."""

    def __init__(self, trained: Trained) -> None:
        self._trained = trained
        self._yardstick = trained.trainer.yardstick
        self._folds = self._yardstick.folds
        self._validations = trained.validations()
        self._last_tested: tuple[Array, Scored] | None = None

    @functools.cached_property
    def _auc_by_member(self) -> Array:
        """Members × units: the influences on the AUC of all non-test events."""
        pool, scale = self._folds.pool, self._trained.scale
        members = self._trained.scores[: self._folds.k]
        return np.array([AUC.estimate(self._yardstick.scored(pool, own[pool], scale)).influence for own in members])

    def _instability(self, other: "Validation | None" = None) -> float:
        """Of this method, or of its difference from the other."""
        if self._folds.kind == "HoldOut":  # one model, which does not depend on its validation events
            return 0
        if not self._folds.routes:
            return 1
        auc, by_member, k = self.measure(AUC).estimate, self._auc_by_member, self._folds.k
        if other:
            auc, by_member = auc - other.measure(AUC).estimate, by_member - other._auc_by_member
        unit = self._yardstick.unit
        trained_on = np.array(
            [np.bincount(unit[p.train], minlength=by_member.shape[1]) > 0 for p in self._folds.parts[:k]]
        )
        # With two folds only one member trains on an event, so the other stands in for a second.
        return instability(auc, training_variance(by_member, trained_on | (k == 2), k))

    @functools.cached_property
    def _own_instability(self) -> float:
        return self._instability()

    def _out_of_fold(self, *, blind: bool = False) -> Scored:
        """All validation events together, each with the score of the fit that did not see it."""
        rows = self._folds.pool[np.isfinite(self._trained.routed[self._folds.pool])]
        return self._yardstick.scored(rows, self._trained.routed[rows], self._trained.scale, blind=blind)

    def measure(self, metric: AnyMetric) -> Validated:
        return over_folds(metric, self._validations)

    def _figure(self, validated: Validated, instability: float) -> dict[str, Any]:
        estimate = validated.estimate
        freedom = min(estimate.freedom, self._blind.freedom())  # repeats and replicas use the same events again
        return as_figure(estimate.value, cross_validated_error(estimate, instability, validated.folds), freedom)

    def difference(self, other: "Validation", metric: AnyMetric) -> dict[str, Any]:
        """This method's figure less the other's, on the same folds."""
        return self._figure(self.measure(metric) - other.measure(metric), self._instability(other))

    def figure(self, metric: AnyMetric) -> dict[str, Any]:
        return self._figure(self.measure(metric), self._own_instability)

    @functools.cached_property
    def _blind(self) -> Scored:
        return self._out_of_fold(blind=True)

    def with_cut(self, metric: AnyMetric) -> AnyMetric:
        """The metric with any cut chosen on the validation events, as the test set must choose nothing."""
        return metric.with_cut_from(self._blind)

    def cut_of(self, metric: AnyMetric) -> dict[str, Any]:
        fixed = self.with_cut(metric)
        return {"cut": fixed.cut} if isinstance(fixed, Builtin) and fixed.chooses_cut else {}

    def on_test_set(self, metric: AnyMetric, scores: Array) -> Estimate | None:
        """The figure of a model with these scores for all events, if there is a test set."""
        rows = self._folds.test
        if not len(rows):
            return None
        if self._last_tested is None or self._last_tested[0] is not scores:  # sort once for all metrics
            self._last_tested = scores, self._yardstick.scored(rows, scores[rows], self._trained.scale)
        return self.with_cut(metric).estimate(self._last_tested[1])

    def figures(self, metrics: list[AnyMetric]) -> dict[str, Any]:
        pooled, result = self._out_of_fold(), {}
        for metric in metrics:
            validated = self.measure(metric)
            result[metric.name] = {
                **self._figure(validated, self._own_instability),
                "folds": validated.folds,
                "spread": validated.folds.std(ddof=1) if len(validated.folds) > 1 else None,
                "pooled": metric.value(pooled),
                # Options, or the cut, were chosen on the events that this is measured on.
                "optimistic": self._trained.tuned or metric.chooses_cut,
            } | self.cut_of(metric)
        return result
