"""The error rate and the other means of a loss."""

import numpy as np

from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scales import Scale
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array


def mean_loss(events: Scored, loss: Array) -> Measured:
    value = float((events.loss_weight * loss).sum())
    # Balancing fixes each class's total, so an event then moves only its own class's mean.
    return value, events.influence(loss) / 2 if events.balance else events.loss_weight * (loss - value)


class Loss(BuiltIn):
    maximize = False
    reported = (None,)

    def per_event(self, y: Array, score: Array, scale: Scale) -> Array:
        """`y` is +1 for signal and −1 for background."""
        raise NotImplementedError

    def applies_to(self, scale: Scale) -> bool:
        return scale.has_margin

    def measure(self, events: Scored) -> Measured:
        return mean_loss(events, self.per_event(2 * events.label - 1, events.score, events.scale))


class ErrorRate(Loss):
    family = "error_rate"

    def applies_to(self, scale: Scale) -> bool:
        return scale.threshold is not None

    def per_event(self, y: Array, score: Array, scale: Scale) -> Array:
        assert scale.threshold is not None
        return (1 - y * np.sign(score - scale.threshold)) / 2  # a score on the threshold counts half


class QuadraticLoss(Loss):
    family = "quadratic_loss"

    def per_event(self, y: Array, score: Array, scale: Scale) -> Array:
        return (y - scale.signed(score)) ** 2


class ExponentialLoss(Loss):
    family = "exponential_loss"

    def per_event(self, y: Array, score: Array, scale: Scale) -> Array:
        return np.exp(-y * scale.margin(score) / 2)


class BinomialLoss(Loss):
    family = "binomial_loss"

    def per_event(self, y: Array, score: Array, scale: Scale) -> Array:
        return np.logaddexp(0, -y * scale.margin(score))


class HingeLoss(Loss):
    family = "hinge_loss"

    def per_event(self, y: Array, score: Array, scale: Scale) -> Array:
        return np.maximum(0, 1 - y * scale.margin(score))
