"""The error rate and the other means of a loss."""

import numpy as np

from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scales import Scale
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TwoClasses

_LEAST_PROBABILITY = np.finfo(float).eps  # or one mistake could be an infinite loss


def mean_loss(events: Scored, loss: Array) -> Measured:
    value = float((events.loss_weight * loss).sum())
    # Balancing fixes each class's total, so an event then moves only its own class's mean.
    return value, events.influence(loss) / len(events.sums) if events.balance else events.loss_weight * (loss - value)


def assigned_shares(scores: Array) -> Array:
    """Events × classes: 1 for the class with the highest output. Classes that tie share it."""
    is_highest = scores == scores.max(axis=1, keepdims=True)
    return is_highest / is_highest.sum(axis=1, keepdims=True)


class Loss(BuiltIn):
    maximize = False
    reported = (None,)

    def per_event(self, label: Array, score: Array, scale: Scale) -> Array:
        raise NotImplementedError

    def applies_to(self, scale: Scale) -> bool:
        return scale.has_margin

    def measure(self, events: Scored) -> Measured:
        return mean_loss(events, self.per_event(events.label, events.score, events.scale))


def _sign(label: Array) -> Array:
    """+1 for signal and −1 for background."""
    return 2 * label - 1


class ErrorRate(Loss):
    family = "error_rate"
    tasks = (TwoClasses, SeveralClasses)

    def applies_to(self, scale: Scale) -> bool:
        return scale.threshold is not None

    def per_event(self, label: Array, score: Array, scale: Scale) -> Array:
        if score.ndim == 2:
            return 1 - assigned_shares(score)[np.arange(len(label)), label]
        assert scale.threshold is not None
        return (1 - _sign(label) * np.sign(score - scale.threshold)) / 2  # a score on the threshold counts half


class CrossEntropy(Loss):
    family = "cross_entropy"
    title = "cross-entropy"
    tasks = (SeveralClasses,)

    def per_event(self, label: Array, score: Array, scale: Scale) -> Array:
        return -np.log(np.maximum(scale.probabilities(score)[np.arange(len(label)), label], _LEAST_PROBABILITY))


class QuadraticLoss(Loss):
    family = "quadratic_loss"

    def per_event(self, label: Array, score: Array, scale: Scale) -> Array:
        return (_sign(label) - scale.signed(score)) ** 2


class ExponentialLoss(Loss):
    family = "exponential_loss"

    def per_event(self, label: Array, score: Array, scale: Scale) -> Array:
        return np.exp(-_sign(label) * scale.margin(score) / 2)


class BinomialLoss(Loss):
    family = "binomial_loss"

    def per_event(self, label: Array, score: Array, scale: Scale) -> Array:
        return np.logaddexp(0, -_sign(label) * scale.margin(score))


class HingeLoss(Loss):
    family = "hinge_loss"

    def per_event(self, label: Array, score: Array, scale: Scale) -> Array:
        return np.maximum(0, 1 - _sign(label) * scale.margin(score))
