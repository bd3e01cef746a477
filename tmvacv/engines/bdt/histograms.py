"""Sums the events of a node in the bins of every column.

The sums are of integers, so they are exact: they do not depend on the order of the events or on the number of threads,
and the difference of a parent's and one child's histogram is the other child's.
"""

import math

import numpy as np
from numba.np.unsafe.ndarray import to_fixed_tuple

from tmvacv.engines.bdt.binning import GROUP, Binned
from tmvacv.engines.bdt.cells import COUNT, FIRST, SECOND, WEIGHT, empty, load, plus, store
from tmvacv.support import jit
from tmvacv.support.arithmetic import FAST
from tmvacv.support.values import Array

# Cells from one column's start to the next. At 256 all columns would compete for the same lines of the cache.
_STRIDE = 320
_FULL_SCALE = 2.0**30  # leaves room for the rounding, below the 2³¹ of an int32
_BLOCK = 1024  # rows at a time


@jit.njit(nogil=True, fastmath=FAST)
def round_terms(
    first: Array, second: Array, weight: Array, counts: Array, cells: Array, are_weights: bool
) -> tuple[float, float]:
    """Fill each event's cell, for an event that is drawn `counts` times. Returns the units of the two terms.

    Each kind of term is scaled anew for each tree, so that the sizes of all events add up to the full scale. A term is
    rounded up with a probability of its fractional part. Many small ones thus keep their sum beside a few large ones.

    are_weights: whether one of each event's terms is its weight, and the other 0. They then keep that property.
    """
    sizes = 0.0, 0.0, 0.0
    for i in range(len(counts)):
        count = np.float32(counts[i])
        sizes = sizes[0] + abs(first[i] * count), sizes[1] + abs(second[i] * count), sizes[2] + abs(weight[i] * count)
    first_scale, second_scale, weight_scale = _scale(sizes[0]), _scale(sizes[1]), _scale(sizes[2])
    if are_weights:
        first_scale = second_scale = weight_scale
    flat = cells.reshape(-1)
    for i in range(len(counts)):
        count = np.float32(counts[i])
        dither = np.float32(np.int32(np.uint32(np.uint32(i) * np.uint32(0x9E3779B1)) >> 9)) * np.float32(2**-23)
        flat[4 * i + FIRST] = np.int32(np.floor(first[i] * count * first_scale + dither))
        flat[4 * i + SECOND] = np.int32(np.floor(second[i] * count * second_scale + dither))
        flat[4 * i + WEIGHT] = np.int32(np.floor(weight[i] * count * weight_scale + dither))
        flat[4 * i + COUNT] = counts[i]
    return 1 / first_scale, 1 / second_scale


@jit.njit()
def _scale(size: float) -> np.float32:
    """A power of two, which rounds nothing."""
    return np.float32(2.0 ** math.floor(math.log2(_FULL_SCALE / max(size, 1e-25))))


def new_scratch(binned: Binned) -> Array:
    return np.zeros((len(binned.columns) * _STRIDE, 4), np.int32)


@jit.njit(nogil=True)
def fill(binned: Binned, cells: Array, rows: Array, scratch: Array, histogram: Array) -> None:
    """Each cell of the histogram gets the sums over those rows that are in its bin or a lower one.

    The rows rise or fall. The scratch holds zeros, before and after.
    """
    gathered_cells, gathered_words = np.empty((_BLOCK, 4), np.int32), np.empty(_BLOCK, np.uint64)
    for start in range(0, len(rows), _BLOCK):
        block = rows[start : start + _BLOCK]
        first = np.int64(block[0])
        if block[-1] - first == len(block) - 1:  # as at the root
            for group in range(len(binned.words)):
                _add_group(binned, group, binned.words[group, first : first + len(block)], cells[first:], scratch)
            continue
        # In loops of their own, many reads from memory overlap.
        for i in range(len(block)):
            store(gathered_cells, i, load(cells, block[i]))
        for group in range(len(binned.words)):
            words = binned.words[group]
            for i in range(len(block)):
                gathered_words[i] = words[block[i]]
            _add_group(binned, group, gathered_words[: len(block)], gathered_cells, scratch)
    for column in range(len(binned.columns)):
        _accumulate(binned.cuts.first_cell, column, scratch, column * _STRIDE, histogram)


@jit.njit(nogil=True, forceinline=True)
def _accumulate(first_cell: Array, column: int, scratch: Array, start: int, histogram: Array) -> None:
    first, running = first_cell[column], empty()
    for bin in range(first_cell[column + 1] - first):
        running = plus(running, load(scratch, start + bin))
        store(histogram, first + bin, running)
        store(scratch, start + bin, empty())


@jit.njit(inline="always")
def _add_group(binned: Binned, group: int, words: Array, cells: Array, scratch: Array) -> None:
    _add_columns(min(GROUP, len(binned.columns) - GROUP * group), words, cells, scratch[GROUP * group * _STRIDE :])


@jit.njit(nogil=True)
def _add_columns(columns: int, words: Array, cells: Array, scratch: Array) -> None:
    for i in range(len(words)):
        word, cell = words[i], load(cells, i)
        for k in range(GROUP):  # a constant, so that it is unrolled
            if k < columns:
                place = np.uint64(k * _STRIDE) + (word >> np.uint64(8 * k) & np.uint64(255))
                store(scratch, place, plus(load(scratch, place), cell))


@jit.njit(nogil=True)
def refill_terms(binned: Binned, cells: Array, scratch: Array, histogram: Array, are_weights: bool) -> None:
    """As `fill` for all events, in a histogram that has their counts already, and unless `are_weights` their weights.

    The two terms are then added as one int64, which is faster.
    """
    pairs, sums, first_cell = (
        cells.reshape(-1).view(np.int64),
        scratch.reshape(-1).view(np.int64),
        binned.cuts.first_cell,
    )
    for start in range(0, len(cells), 8 * _BLOCK):
        for group in range(len(binned.words)):
            columns, words = min(GROUP, len(binned.columns) - GROUP * group), binned.words[group, start:][: 8 * _BLOCK]
            _add_pairs(columns, words, pairs[2 * start :], sums[GROUP * group * _STRIDE :])
    for column in range(len(binned.columns)):
        running = 0
        for bin in range(first_cell[column + 1] - first_cell[column]):
            place, cell = np.uint64(column * _STRIDE + bin), np.uint64(first_cell[column] + bin)
            running, sums[place] = running + sums[place], 0
            first, second = np.int32(running), (running - np.int32(running)) >> 32
            histogram[cell, FIRST], histogram[cell, SECOND] = first, second
            if are_weights:
                histogram[cell, WEIGHT] = first + second


@jit.njit(nogil=True)
def _add_pairs(columns: int, words: Array, pairs: Array, sums: Array) -> None:
    for i in range(len(words)):
        word, pair = words[i], pairs[np.uint64(2 * i)]
        pair -= (pair & 2**31) << 1  # now first + 2³² × second, also if the first is negative
        for k in range(GROUP):
            if k < columns:
                sums[np.uint64(k * _STRIDE) + (word >> np.uint64(8 * k) & np.uint64(255))] += pair


@jit.njit(nogil=True)
def fill_some(binned: Binned, chosen: Array, cells: Array, rows: Array, scratch: Array, histogram: Array) -> None:
    """As `fill`, for the chosen columns alone."""
    bins, starts = binned.columns.reshape(-1), np.zeros(len(chosen) + GROUP, np.uint64)
    for k in range(len(chosen)):
        starts[k] = chosen[k] * binned.columns.shape[1]
    for first in range(0, len(chosen), GROUP):
        group = to_fixed_tuple(starts[first : first + GROUP], GROUP)  # a tuple stays in registers
        count, own = len(chosen) - first, scratch[first * _STRIDE :]
        for i in range(len(rows)):
            row, cell = rows[i], load(cells, rows[i])
            for k in range(GROUP):
                if k < count:
                    place = np.uint64(k * _STRIDE) + bins[group[k] + row]
                    store(own, place, plus(load(own, place), cell))
    for k in range(len(chosen)):
        _accumulate(binned.cuts.first_cell, chosen[k], scratch, k * _STRIDE, histogram)
