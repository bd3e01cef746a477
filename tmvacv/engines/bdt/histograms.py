"""Sums the events of a node in the bins of every column.

The sums are of integers, so they are exact: they do not depend on the order of the events or on the number of threads,
and the difference of a parent's and one child's histogram is the other child's.
"""

import math

import numpy as np

from tmvacv.engines.bdt.binning import GROUP, Binned
from tmvacv.engines.bdt.cells import COUNT, FIRST, SECOND, WEIGHT, empty, load, plus, prefetch, store
from tmvacv.support import jit
from tmvacv.support.arithmetic import FAST
from tmvacv.support.values import Array

# Cells from one column's start to the next. At 256 all columns would compete for the same lines of the cache.
_STRIDE = 320
_FULL_SCALE = 2.0**30  # leaves room for the rounding, below the 2³¹ of an int32
_BLOCK = 1024  # rows at a time
_AHEAD = 24  # rows; so long before their use, they are asked from memory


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
    return np.float32(2.0 ** math.floor(np.log2(_FULL_SCALE / max(size, 1e-25))))


def new_scratch(binned: Binned) -> Array:
    return np.zeros((len(binned.columns) * _STRIDE, 4), np.int32)


@jit.njit(nogil=True)
def fill(binned: Binned, cells: Array, rows: Array, scratch: Array, histogram: Array) -> None:
    """Each cell of the histogram gets the sums over those rows that are in its bin or a lower one.

    The scratch holds zeros, before and after.
    """
    for start in range(0, len(rows), _BLOCK):
        for group in range(len(binned.words)):
            columns, own = len(binned.columns) - GROUP * group, scratch[GROUP * group * _STRIDE :]
            if columns >= GROUP:  # as a constant, it takes the tests out of the loop
                _add_cells(GROUP, binned.words[group], cells, rows[start:], own)
            else:
                _add_cells(columns, binned.words[group], cells, rows[start:], own)
    for column in range(len(binned.columns)):
        _accumulate(binned.cuts.first_cell, column, scratch, column * _STRIDE, histogram)


@jit.njit(nogil=True, forceinline=True)
def _accumulate(first_cell: Array, column: int, scratch: Array, start: int, histogram: Array) -> None:
    first, running = first_cell[column], empty()
    for bin in range(first_cell[column + 1] - first):
        running = plus(running, load(scratch, start + bin))
        store(histogram, first + bin, running)
        store(scratch, start + bin, empty())


@jit.njit(nogil=True, forceinline=True)
def _add_cells(columns: int, words: Array, cells: Array, rows: Array, scratch: Array) -> None:
    """For the first block of the rows."""
    for i in range(min(len(rows), _BLOCK)):
        later = rows[np.uint64(min(i + _AHEAD, len(rows) - 1))]
        prefetch(words, later)
        prefetch(cells, later)
        word, cell = words[rows[i]], load(cells, rows[i])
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
            columns, words = len(binned.columns) - GROUP * group, binned.words[group, start:][: 8 * _BLOCK]
            if columns >= GROUP:
                _add_pairs(GROUP, words, pairs[2 * start :], sums[GROUP * group * _STRIDE :])
            else:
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


@jit.njit(nogil=True, forceinline=True)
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
    done = 0
    while done < len(chosen):
        rest, own = chosen[done:], scratch[done * _STRIDE :]
        if len(rest) >= 4:
            done += _add_some(4, binned.columns, rest, cells, rows, own)
        elif len(rest) == 3:
            done += _add_some(3, binned.columns, rest, cells, rows, own)
        elif len(rest) == 2:
            done += _add_some(2, binned.columns, rest, cells, rows, own)
        else:
            done += _add_some(1, binned.columns, rest, cells, rows, own)
    for k in range(len(chosen)):
        _accumulate(binned.cuts.first_cell, chosen[k], scratch, k * _STRIDE, histogram)


@jit.njit(nogil=True, forceinline=True)
def _add_some(count: int, columns: Array, chosen: Array, cells: Array, rows: Array, scratch: Array) -> int:
    """The first `count` of the chosen. As a constant, it lets the columns' addresses stay in registers."""
    bins, last = columns.reshape(-1), count - 1
    starts = chosen[0], chosen[min(1, last)], chosen[min(2, last)], chosen[min(3, last)]
    for i in range(len(rows)):
        row, cell = rows[i], load(cells, rows[i])
        for k in range(count):
            place = np.uint64(k * _STRIDE) + bins[np.uint64(starts[k] * columns.shape[1]) + row]
            store(scratch, place, plus(load(scratch, place), cell))
    return count


@jit.njit(nogil=True)
def fill_total(cells: Array, histogram: Array) -> None:
    """Only the last cell, which has the sums over all events."""
    total = empty()
    for i in range(len(cells)):
        total = plus(total, load(cells, i))
    store(histogram, len(histogram) - 1, total)
