"""Chooses the cuts that the trees may use, and replaces each input by the number of cuts that it passes."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from tmvacv.support import jit
from tmvacv.support.values import Array

GROUP = 8  # columns in a word
_COLUMN_CUTS = 255  # so that a bin is a byte
_MOST_BINS = 1024
_SAMPLED_EVENTS = 200_000


class Cuts(NamedTuple):
    """The candidate cuts `x >= value`, in columns of at most 255. A variable with more has several columns.

    A histogram has a cell for each bin of each column, and the cut of a cell is at the upper edge of its bin.

    first_cell: of each column, and lastly their number. first_column: the same for the columns of each variable.
    column, variable, value: of each cell. A column's last bin has no upper edge, and its value is NaN.
    """

    first_cell: Array
    first_column: Array
    column: Array
    variable: Array
    value: Array


class Binned(NamedTuple):
    """Training events. columns: their bins, as columns × events. words: the same in groups of eight columns."""

    cuts: Cuts
    columns: Array
    words: Array


def bin_count(cuts: int, width: int) -> int:
    """TMVA spreads nCuts over each node's own range. Bins that serve the whole tree must be finer.

    With few variables each cut counts for more, and fine bins cost little.
    """
    if cuts < 1:  # TMVA then tries every cut
        return _MOST_BINS
    wanted = 2 ** math.ceil(math.log2(max(3 * cuts, 1000 // width) + 1))
    return min(wanted, max(_COLUMN_CUTS, cuts) + 1, _MOST_BINS)


def bin_events(
    table: Array, rows: Array, bins: int, integers: Collection[int] = (), *, fine_tails: bool = False
) -> Binned:
    """fine_tails: whether the bins are narrower where the events are sparse than equal counts would make them."""
    sampled = rows
    if len(rows) > _SAMPLED_EVENTS:
        sampled = np.sort(np.random.default_rng(0).choice(rows, _SAMPLED_EVENTS, replace=False))
    cuts = _in_columns(
        [
            _quantile_cuts(values, _MOST_BINS if j in integers else bins, fine_tails)
            for j, values in enumerate(table.take(sampled, axis=0).T.copy())
        ]
    )
    columns = bins_of(cuts, table, rows)
    return Binned(cuts, columns, _in_words(columns))


def _in_columns(by_variable: list[Array]) -> Cuts:
    pieces = [np.split(values, range(_COLUMN_CUTS, len(values), _COLUMN_CUTS)) for values in by_variable]
    columns = [np.append(values, np.float32("nan")) for piece in pieces for values in piece]
    counts, sizes = list(map(len, pieces)), list(map(len, columns))
    column = np.repeat(np.arange(len(columns)), sizes)
    variable = np.repeat(np.arange(len(pieces)), counts)[column]
    return Cuts(np.cumsum([0, *sizes]), np.cumsum([0, *counts]), column, variable, np.concatenate(columns))


def _quantile_cuts(values: Array, bins: int, fine_tails: bool) -> Array:
    """Halfway between neighbouring values."""
    distinct, counts = np.unique(values, return_counts=True)
    if fine_tails and len(distinct) > bins:
        # Bins in proportion to the density^(1/3) lose the least of a value (Panter and Dite). Half of them go by that.
        need = np.cbrt(counts * np.square(np.gradient(distinct.astype(np.float64))))
        counts = 100 * counts + np.round(100 * len(values) * need / need.sum()).astype(counts.dtype)
    last = np.flatnonzero(_ends_of_bins(counts, bins))
    below, above = distinct[last], distinct[last + 1]
    middle = ((below.astype(np.float64) + above) / 2).astype(np.float32)
    return np.where(middle > below, middle, above)


@jit.njit()
def _ends_of_bins(counts: Array, bins: int) -> Array:
    """Marks the values after which a bin ends. Bins have equal counts, but a frequent value has one of its own."""
    events_left, bins_left = counts.sum(), bins
    frequent = events_left / bins
    for count in counts:
        if count >= frequent:
            events_left, bins_left = events_left - count, bins_left - 1
    is_end, made, filled = np.zeros(len(counts), np.bool_), 0, 0
    for i in range(len(counts) - 1):
        filled += counts[i] if counts[i] < frequent else 0
        is_full = max(counts[i], counts[i + 1]) >= frequent or filled * bins_left >= events_left
        if made < bins - 1 and (is_full or len(counts) - i <= bins - made):
            is_end[i], made = True, made + 1
            events_left, bins_left, filled = events_left - filled, bins_left - (filled > 0), 0
    return is_end


def bins_of(cuts: Cuts, table: Array, rows: Array) -> Array:
    """The bins of these rows, as columns × events."""
    columns = np.empty((len(cuts.first_cell) - 1, len(rows)), np.uint8)  # numpy asks for large pages; numba does not
    _find_bins(cuts, table, rows, columns)
    return columns


@jit.njit(nogil=True)
def _find_bins(cuts: Cuts, table: Array, rows: Array, columns: Array) -> None:
    """To try all cuts on many events in vector registers is faster than a bisection for each."""
    values, passed, edges = np.zeros(256, np.float32), np.empty(256, np.int32), np.empty(8, np.float32)
    for start in range(0, len(rows), len(values)):
        block = rows[start : start + len(values)]
        for column in range(len(columns)):
            first, last = cuts.first_cell[column], cuts.first_cell[column + 1] - 1
            variable, bins = np.uint64(cuts.variable[first]), columns[column, start:]
            for i in range(len(block)):
                values[i], passed[i] = table[np.uint64(block[i]), variable], 0
            for cell in range(first, last, 8):
                for k in range(8):
                    edges[k] = cuts.value[min(cell + k, last)]  # no value passes the last one
                for i in range(len(block)):
                    for k in range(8):
                        passed[i] += values[i] >= edges[k]
            for i in range(len(block)):
                bins[i] = passed[i]


def _in_words(columns: Array) -> Array:
    words = np.zeros((-(-len(columns) // GROUP), columns.shape[1]), np.uint64)
    _pack(columns, words)
    return words


@jit.njit(nogil=True)
def _pack(columns: Array, words: Array) -> None:
    for column in range(len(columns)):
        group, shift = words[column // GROUP], np.uint64(8 * (column % GROUP))
        for i in range(len(group)):
            group[i] |= np.uint64(columns[column, i]) << shift
