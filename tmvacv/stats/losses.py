"""Losses per event, for y = ±1."""

from collections.abc import Callable

import numpy as np

from tmvacv.stats.scales import Scale
from tmvacv.support.values import Array

Loss = Callable[[Array, Array, Scale], Array]


def zero_one(y: Array, score: Array, scale: Scale) -> Array:
    assert scale.threshold is not None
    return (1 - y * np.sign(score - scale.threshold)) / 2  # a score on the threshold counts half


LOSSES: dict[str, Loss] = {
    "error_rate": zero_one,
    "quadratic_loss": lambda y, score, scale: (y - scale.signed(score)) ** 2,
    "exponential_loss": lambda y, score, scale: np.exp(-y * scale.margin(score) / 2),
    "binomial_loss": lambda y, score, scale: np.logaddexp(0, -y * scale.margin(score)),
    "hinge_loss": lambda y, score, scale: np.maximum(0, 1 - y * scale.margin(score)),
}
