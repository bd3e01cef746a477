"""The weights that a classifier trains with."""

import numpy as np

from tmvacv.errors import RunError
from tmvacv.support.values import Array

NEGATIVE_WEIGHTS = ("keep", "ignore", "absolute")


def training_weights(weight: Array, label: Array, *, negative: str, balance: bool) -> Array:
    """Physical weights scaled to a mean of 1 over the events that count, each class to half if `balance`."""
    result = {"keep": weight.copy(), "ignore": np.maximum(weight, 0), "absolute": np.abs(weight)}[negative]
    for name, own in (("signal", label == 1), ("background", label == 0)):
        if (total := result[own].sum()) <= 0:
            raise RunError(f"the {name} weights of the training events sum to {total:g}")
        if balance:
            result[own] /= total
    return result * (np.count_nonzero(result) / result.sum())
