"""Breiman's stacking: the weights of several scores in their sum, by least squares, and none of them negative."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import scipy

from tmvacv.stats.scales import TARGET
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array

_WIDTH = 0.25  # that a score without limits is given: about that of a probability
_DIGITS = 3


class Stack(NamedTuple):
    """weights: of the scores on their common scale. The sum is Σ factor × score + constant, and those add up to 1."""

    weights: list[float]
    factors: list[float]
    constant: float

    def total(self, scores: Sequence[Array]) -> Array:
        return np.asarray(sum(factor * own for factor, own in zip(self.factors, scores, strict=True)) + self.constant)


def stack(methods: Sequence[Scored]) -> Stack:
    """From each method's scores on the same events, which it has not trained on."""
    slopes, shifts = np.array(list(map(_common_scale, methods))).T
    events = methods[0]
    share = np.repeat(events.loss_weight, len(events.classes) or 1)
    if events.target is None:
        # Only the order counts, so a score that is too cautious, as AdaBoost's is, loses no weight for that.
        truth = events.label[:, None] == np.arange(len(events.classes)) if events.classes else events.label
        columns = [slope * _centred(own.score, events) for own, slope in zip(methods, slopes, strict=True)]
        x = np.column_stack(columns)
        weights = _nonnegative((x.T * share) @ x, (x.T * share) @ _centred(truth, events))
    else:
        # Scaled to a sum of 1, this solution is the best of all that have this sum.
        x = np.column_stack([own.residual for own in methods])
        weights = _nonnegative((x.T * share) @ x, np.ones(len(methods)))
    weights = np.round(weights / weights.sum(), _DIGITS) if weights.any() else np.full(len(methods), 1 / len(methods))
    terms = np.append(weights * slopes, weights @ shifts)
    # The last digits depend on the processor, and must not reach the files.
    *factors, constant = (float(f"{term:.11g}") for term in terms / terms.sum())
    return Stack(weights.tolist(), factors, constant)


def _common_scale(events: Scored) -> tuple[float, float]:
    """The slope and the shift that make a bounded score a probability."""
    if events.scale.bounded or events.scale == TARGET:
        return (0.5, 0.5) if events.scale.name == "signed" else (1.0, 0.0)
    width = np.sqrt(np.mean(np.abs(events.loss_weight) @ np.square(events.score - events.loss_weight @ events.score)))
    return _WIDTH / (width or 1), 0.0


def _centred(values: Array, events: Scored) -> Array:
    return np.ravel(values - events.loss_weight @ values)


def _nonnegative(moments: Array, target: Array) -> Array:
    """The w ≥ 0 that minimises w·moments·w − 2 w·target. Equal scores, or negative weights, make `moments` singular."""
    sizes, axes = np.linalg.eigh(moments)
    roots = np.sqrt(np.maximum(sizes, 1e-12 * np.abs(sizes).max() or 1))
    return np.asarray(scipy.optimize.nnls(roots[:, None] * axes.T, axes.T @ target / roots)[0])
