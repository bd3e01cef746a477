"""A Grad BDT whose score does not sculpt a spectator in the background.

It follows the flatness loss of Rogozhnikov et al. (arXiv:1410.4140). A cut at an event's score keeps a share e of the
background, and a share e′ in the event's bin of the spectator. Their gradient is proportional to e′ − e, which vanishes
in the tail, where analyses cut. Here it is proportional to log(e′/e).
"""

import math

import numpy as np

from tmvacv.engines.bdt.losses import Binomial
from tmvacv.stats.ranking import Ranking
from tmvacv.stats.two_sample import effective_size
from tmvacv.support import jit
from tmvacv.support.values import Array

_FEWEST_BINS, _MOST_BINS, _EVENTS_IN_A_BIN = 8, 64, 200  # of the spectator; the events are effective ones
_LEVELS = 256  # steps of the score
_FLOOR = 0.005  # added to both shares: below it there are few events, and their ratio is noise
_STRENGTH = 1 / 6  # λ = 10 then costs as much AUC as it does with e′ − e
_CURVATURE = 0.3  # times λ


class FlatBinomial(Binomial):
    """spectator: each event's, or NaN. physical: the weights with which the background is to be flat."""

    def __init__(
        self,
        label: Array,
        weight: Array,
        shrinkage: float,
        penalty: float,
        strength: float,
        spectator: Array,
        physical: Array,
    ) -> None:
        super().__init__(label, weight, shrinkage, penalty)
        self._rows = rows = np.flatnonzero((label == 0) & np.isfinite(spectator) & (physical != 0))
        self._physical, sizes = physical[rows], np.abs(physical[rows])
        self._bins = _staggered_bins(spectator[rows], sizes)
        # It has the training's total weight of the background, whatever the physical one is.
        scale = np.abs(weight[label == 0]).sum() / np.abs(physical[label == 0]).sum() if len(rows) else 0
        self._pull = _STRENGTH * strength * scale * self._physical

    def terms(self) -> tuple[Array, Array]:
        gradient, curvature = super().terms()
        if len(self._rows):
            _add_flatness(
                self._odds[self._rows], self._rows, self._bins, self._physical, self._pull, gradient, curvature
            )
        return gradient, curvature


def _staggered_bins(spectator: Array, weight: Array) -> Array:
    """Each event's bin in two sets of bins with equal weights, numbered through.

    The second set is shifted by half a bin, so that no edge is special. Events with one value share their bins.
    """
    if not len(weight):
        return np.empty((2, 0), np.uint8)
    count = np.clip(effective_size(weight) // _EVENTS_IN_A_BIN, _FEWEST_BINS, _MOST_BINS)
    ranks = Ranking(spectator).ranks()
    sums = np.bincount(ranks, weight)
    place = (count * (np.cumsum(sums) - sums / 2) / sums.sum())[ranks]
    return np.array([np.minimum(place, count - 1), count + place + 0.5]).astype(np.uint8)


@jit.njit(nogil=True)
def _add_flatness(
    odds: Array, rows: Array, bins: Array, weight: Array, pull: Array, gradient: Array, curvature: Array
) -> None:
    highest = odds.max()
    width = highest - odds.min()
    if width == 0:
        return
    levels = ((highest - odds) * ((_LEVELS - 0.01) / width)).astype(np.uint8)
    shares = np.zeros((int(bins.max()) + 2, _LEVELS))  # the last row is for all bins together
    for i in range(len(rows)):
        shares[bins[0, i], levels[i]] += weight[i]
        shares[bins[1, i], levels[i]] += weight[i]
        shares[-1, levels[i]] += weight[i]
    for row in range(len(shares)):
        _to_log_efficiency(shares[row])
    for i in range(len(rows)):
        level = levels[i]
        excess = (shares[bins[0, i], level] + shares[bins[1, i], level]) / 2 - shares[-1, level]
        gradient[rows[i]] += pull[i] * excess
        curvature[rows[i]] += _CURVATURE * abs(pull[i])


@jit.njit(nogil=True)
def _to_log_efficiency(sums: Array) -> None:
    """From the weight at each level, with the highest score first. Events on the cut count half."""
    total, above = max(sums.sum(), 1e-300), 0.0
    for level in range(len(sums)):
        efficiency = (above + sums[level] / 2) / total
        above += sums[level]
        sums[level] = math.log(min(max(efficiency, 0.0), 1.0) + _FLOOR)  # negative weights can take it beyond
