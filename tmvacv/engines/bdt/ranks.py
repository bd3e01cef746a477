"""Ranks in place of the inputs that have values too near zero for LightGBM's bins."""

import numpy as np

from tmvacv.support.values import Array

_NEAR_ZERO = 1e-30  # LightGBM takes everything below 1e-35 for zero


def columns_near_zero(x: Array) -> tuple[int, ...]:
    return tuple(j for j, column in enumerate(x.T) if ((column != 0) & (np.abs(column) < _NEAR_ZERO)).any())


class Ranks:
    """Replaces the inputs that have values near zero by their ranks, and turns cuts on those back into values."""

    def __init__(self, x: Array) -> None:
        self._values = {j: np.unique(x[:, j]) for j in columns_near_zero(x)}

    def __call__(self, x: Array) -> Array:
        ranked = x.copy() if self._values else x
        for j, values in self._values.items():
            ranked[:, j] = np.searchsorted(values, x[:, j], side="right")
        return ranked

    def cuts(self, variables: list[int], cuts: Array) -> Array:
        """The cuts `x >= cut` that pass the same events as these do on the ranks."""
        cuts = cuts.copy()
        for node, j in enumerate(variables):
            if j in self._values:
                cuts[node] = self._values[j][int(np.ceil(cuts[node])) - 1]
        return cuts
