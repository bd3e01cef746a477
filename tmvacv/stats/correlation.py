"""Weighted linear correlations."""

import numpy as np

from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import effective_size
from tmvacv.stats.uncertainty import Estimate, Value
from tmvacv.support.values import Array


class Correlations:
    """From blocks of events. Each pair of columns is compared where both have a value; NaN stands for none."""

    def __init__(self, width: int) -> None:
        # Measured from one of their values, the sums keep their precision, and a constant column gives exactly 0.
        self._origin = np.full((width, 1), np.nan)
        # Entry i, j has the sum of w, w·xᵢ, w·xᵢ² or w·xᵢ·xⱼ over the events that have both i and j.
        self._weights, self._sums, self._squares, self._products = np.zeros((4, width, width))

    def add(self, x: Array, weight: Array) -> None:
        """`x` is columns × events."""
        present = ~np.isnan(x)
        if np.isnan(self._origin).any():
            heaviest = np.where(present, np.abs(weight), -1).argmax(axis=1, keepdims=True)
            self._origin = np.where(np.isnan(self._origin), np.take_along_axis(x, heaviest, axis=1), self._origin)
        x = x - self._origin
        if present.all():
            self._weights += weight.sum()
            self._sums += (x @ weight)[:, None]
            self._squares += (np.square(x) @ weight)[:, None]
        else:
            x, counted = np.where(present, x, 0), (present * weight).T
            self._weights += present @ counted
            self._sums += x @ counted
            self._squares += np.square(x) @ counted
        self._products += (x * weight) @ x.T

    @property
    def matrix(self) -> Array:
        """NaN for a pair in which one column is constant."""
        total = np.where(self._weights > 0, self._weights, np.nan)
        means = self._sums / total
        variances = self._squares / total - np.square(means)
        spreads = np.sqrt(np.where(variances > 1e-12 * np.square(means), variances, np.nan))
        return (self._products / total - means * means.T) / (spreads * spreads.T)


def score_correlation(events: Scored, other: Array) -> Value:
    """Of the score with another quantity of the same events."""
    weight = events.weight
    if weight.sum() <= 0 or np.ptp(events.score) == 0 or np.ptp(other) == 0:
        return Value(value=None, error=None)
    share = weight / weight.sum()
    with np.errstate(invalid="ignore"):  # negative weights can outweigh a variance
        a, b = ((v - share @ v) / np.sqrt(share @ np.square(v - share @ v)) for v in (events.score, other))
    value = share @ (a * b)
    influence = share * (a * b - value * (a * a + b * b) / 2)
    assert events.unit is not None
    return Estimate(value, np.bincount(events.unit, influence), effective_size(weight) - 1).record()
