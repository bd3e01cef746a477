"""Grows one tree from the two terms that a loss gives for each event."""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import numpy as np
from numba.extending import overload

from tmvacv.engines.bdt.binning import Binned, Cuts
from tmvacv.engines.bdt.cells import COUNT, FIRST, SECOND, WEIGHT
from tmvacv.engines.bdt.histograms import fill, fill_some, fill_total, new_scratch, refill_terms, round_terms
from tmvacv.engines.bdt.splitting import NEWTON, Rule, best_cell, can_split, rate_cuts
from tmvacv.support import jit
from tmvacv.support.values import Array

_DEEPEST = 250  # a weight file may be nested 300 levels
_THREADED_VALUES = 1_000_000  # of a node; for fewer, to start the threads takes longer than they save
DEPTH, CELL, ABOVE = range(3)


class Shape(NamedTuple):
    """node_share: of the events and of their weight, that each leaf must have at least.

    variables: how many are drawn for each node, or 0 for all. poisson: whether that is only the mean.
    fills_each_node: whether a node's histogram has only those variables. The Grower sets it, if that is faster.
    """

    depth: int
    node_share: float
    variables: int = 0
    poisson: bool = False
    fills_each_node: bool = False


class Grown(NamedTuple):
    """A tree. A node comes first, then all below its cut, and then all above.

    nodes: a row for each, with its DEPTH, the CELL of its cut or −1, and the number of its child ABOVE the cut.
    first, second: the sums of the two terms in each.
    """

    nodes: Array
    first: Array
    second: Array


class Grower:
    """Keeps its memory from tree to tree. `criterion` and `penalty` are those of a Rule."""

    def __init__(self, binned: Binned, shape: Shape, criterion: int, penalty: float, threads: int = 1) -> None:
        events = binned.columns.shape[1]
        leaves = min(events, math.floor(1 / max(shape.node_share, 1 / events)) + 1)
        depth = min(shape.depth, leaves, _DEEPEST)
        # Otherwise all variables are filled, but only for the root and the smaller child of each cut.
        few_variables = 0 < shape.variables * (1 + depth) < len(binned.cuts.first_column) * (1 + depth / 10)
        self._binned, self._shape = binned, shape._replace(depth=depth, fills_each_node=few_variables)
        self._criterion, self._penalty = criterion, float(penalty)
        self._threads = threads if binned.columns.size >= 4 * _THREADED_VALUES else 1
        self._cells = np.empty((events, 4), np.int32)
        self._rows = np.empty((3, events), np.uint32)  # those of the root, and of the nodes at odd and at even depths
        self._histograms = np.empty((depth + 1, len(binned.cuts.value), 4), np.int32)
        self._root = np.empty_like(self._histograms[0])
        self._scratch = np.array([new_scratch(binned) for _ in range(self._threads)])
        self._nodes = np.empty((2 * min(leaves, 2**depth), 3), np.int64)
        self._counts: Array | None = None  # those of the last tree, if it had all events

    def grow(self, first: Array, second: Array, weight: Array, counts: Array, seed: int) -> Grown:
        """counts: how often each event is drawn for this tree. seed: for the variables of randomised trees.

        Without bagging, give every tree the same array of counts. For NEWTON the weights must then stay the same too.
        """
        binned, cells, are_weights = self._binned, self._cells, self._criterion != NEWTON
        units = round_terms(first, second, weight, counts, cells, are_weights)
        has_same_root = counts is self._counts
        drawn = len(counts) if has_same_root else _list_drawn(counts, self._rows[0])
        if self._shape.fills_each_node:
            fill_total(cells, self._root)
        elif has_same_root and self._threads == 1:
            refill_terms(binned, cells, self._scratch[0], self._root, are_weights)
        else:
            _fill(binned, cells, self._rows[0, :drawn], self._scratch, self._root)
        self._histograms[0], self._counts = self._root, counts if drawn == len(counts) else None
        # With threads the loop over the nodes runs in Python, which can start them.
        grow = _grow.py_func if self._threads > 1 else _grow
        memory = cells, self._rows, self._histograms, self._scratch, self._nodes
        return Grown(*grow(binned, self._shape, self._rule(*units), drawn, seed, *memory))

    def _rule(self, first_unit: float, second_unit: float) -> Rule:
        share, root = self._shape.node_share, self._root[-1].tolist()
        # The margins are for rounding: a node of exactly the share is large enough.
        least_weight = max(1, math.floor((share - 1e-6) * root[WEIGHT]))
        least_count = max(1, math.ceil(share * root[COUNT] - 1e-6))
        return Rule(self._criterion, self._penalty, first_unit, second_unit, least_weight, least_count)


@jit.njit(nogil=True)
def _grow(
    binned: Binned,
    shape: Shape,
    rule: Rule,
    drawn: int,
    seed: int,
    cells: Array,
    rows: Array,
    histograms: Array,
    scratch: Array,
    nodes: Array,
) -> tuple[Array, Array, Array]:
    """From the first histogram, which is the root's."""
    if shape.variables:
        _seed(seed)

    # The stack of nodes that wait: their rows, depth and parent, their sums, and which histogram is theirs.
    waiting = [(0, drawn, 0, -1)]
    totals, slots = np.empty((len(histograms), 4), np.int32), np.arange(len(histograms))
    for i in range(4):
        totals[0, i] = histograms[0, -1, i]
    gains, sums, count = np.empty(histograms.shape[1], np.float32), np.empty((2, len(nodes))), 0
    while waiting:
        start, end, depth, parent = waiting.pop()
        top, node, count = len(waiting), count, count + 1
        histogram, total = histograms[slots[top]], totals[top]
        before, after = rows[0 if depth == 0 else 2 - depth % 2], rows[1 + depth % 2]
        cell = -1
        if depth < shape.depth and can_split(total, rule):
            if shape.variables:
                offered = _draw_columns(binned.cuts, shape)
                if shape.fills_each_node:
                    fill_some(binned, offered, cells, before[start:end], scratch[0], histogram)
                _rate_some(binned.cuts, offered, histogram, total, rule, gains)
            else:
                rate_cuts(histogram, total, rule, gains)
            cell = best_cell(gains)
        nodes[node, DEPTH], nodes[node, CELL] = depth, cell
        sums[0, node], sums[1, node] = total[FIRST] * rule.first_unit, total[SECOND] * rule.second_unit
        if parent >= 0:
            nodes[parent, ABOVE] = node  # of its two children, that one comes later
        if cell < 0:
            continue

        middle, below, above = start, totals[top + 1], total
        for i in range(4):
            below[i] = histogram[cell, i]
            above[i] -= histogram[cell, i]
        goes_on = depth + 1 < shape.depth and (can_split(below, rule) or can_split(above, rule))
        if goes_on:
            middle += _partition(binned, cell, before[start:end], after[start:end])
        if goes_on and not shape.fills_each_node:
            below_is_smaller = middle - start <= end - middle
            smaller = after[start:middle] if below_is_smaller else after[middle:end]
            _fill(binned, cells, smaller, scratch, histograms[slots[top + 1]])
            _subtract(histogram.reshape(-1), histograms[slots[top + 1]].reshape(-1))
            if not below_is_smaller:
                slots[top], slots[top + 1] = slots[top + 1], slots[top]
        waiting.append((middle, end, depth + 1, node))
        waiting.append((start, middle, depth + 1, node))
    return nodes[:count].copy(), sums[0, :count].copy(), sums[1, :count].copy()


def _fill(binned: Binned, cells: Array, rows: Array, scratch: Array, histogram: Array) -> None:
    """With a thread for each scratch."""
    threads = min(len(scratch), len(rows) * len(binned.columns) // _THREADED_VALUES)
    if threads < 2:
        return fill(binned, cells, rows, scratch[0], histogram)
    parts = np.empty((threads, *histogram.shape), np.int32)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda *own: fill(binned, cells, *own), np.array_split(rows, threads), scratch, parts))
    parts.sum(axis=0, out=histogram)


@overload(_fill)
def _fill_in_compiled_code(binned, cells, rows, scratch, histogram) -> Any:  # type: ignore[no-untyped-def]
    return lambda binned, cells, rows, scratch, histogram: fill(binned, cells, rows, scratch[0], histogram)


@jit.njit(nogil=True)
def _list_drawn(counts: Array, rows: Array) -> int:
    drawn = np.uint64(0)
    for i in range(len(counts)):
        rows[drawn] = i
        drawn += np.uint64(counts[i] > 0)
    return int(np.int64(drawn))


@jit.njit()
def _seed(seed: int) -> None:
    np.random.seed(seed)  # noqa: NPY002 (numba's own generator, not numpy's)


@jit.njit(nogil=True)
def _draw_columns(cuts: Cuts, shape: Shape) -> Array:
    """Those of the variables that one node may cut on."""
    order, columns, count = np.arange(len(cuts.first_column) - 1), np.empty(cuts.first_column[-1], np.int64), 0
    offered = max(1, np.random.poisson(shape.variables)) if shape.poisson else shape.variables  # noqa: NPY002
    for k in range(min(offered, len(order))):
        other = np.random.randint(k, len(order))  # noqa: NPY002
        variable, order[other] = order[other], order[k]
        for column in range(cuts.first_column[variable], cuts.first_column[variable + 1]):
            columns[count], count = column, count + 1
    return columns[:count]


@jit.njit(nogil=True)
def _rate_some(cuts: Cuts, columns: Array, histogram: Array, total: Array, rule: Rule, gains: Array) -> None:
    gains[:] = 0
    for column in columns:
        start, end = cuts.first_cell[column], cuts.first_cell[column + 1]
        rate_cuts(histogram[start:end], total, rule, gains[start:end])


@jit.njit(nogil=True)
def _partition(binned: Binned, cell: int, rows: Array, parted: Array) -> int:
    """Put the rows below the cut at the start, and the others at the end. Returns how many are below."""
    column = binned.cuts.column[cell]
    bins, last_below = binned.columns[column], cell - binned.cuts.first_cell[column]
    low, high = np.uint64(0), np.uint64(len(rows) - 1)
    for i in range(len(rows)):
        row = rows[i]
        is_above = np.uint64(bins[row] > last_below)
        parted[low] = parted[high] = row  # both, since a branch here could not be predicted
        low, high = low + np.uint64(1) - is_above, high - is_above
    return int(np.int64(low))


@jit.njit(nogil=True)
def _subtract(sums: Array, part: Array) -> None:
    for i in range(len(sums)):
        sums[i] -= part[i]


def find_leaves(nodes: Array, cuts: Cuts, columns: Array, leaves: Array) -> None:
    """The number of the node that each event ends in."""
    (_sweep if len(nodes) <= 256 else _walk)(nodes, cuts, columns, leaves)


@jit.njit(nogil=True)
def _walk(nodes: Array, cuts: Cuts, columns: Array, leaves: Array) -> None:
    for i in range(len(leaves)):
        node = np.int64(0)
        while nodes[node, CELL] >= 0:
            column = cuts.column[nodes[node, CELL]]
            node = nodes[node, ABOVE] if cuts.first_cell[column] + columns[column, i] > nodes[node, CELL] else node + 1
        leaves[i] = node


@jit.njit(nogil=True)
def _sweep(nodes: Array, cuts: Cuts, columns: Array, leaves: Array) -> None:
    """A small tree is faster node by node, with a byte for each event in vector registers."""
    places = np.empty(8192, np.uint8)
    for start in range(0, len(leaves), len(places)):
        found = leaves[start : start + len(places)]
        places[:] = 0
        for node in range(len(nodes)):
            cell = nodes[node, CELL]
            if cell >= 0:
                bins = columns[cuts.column[cell], start : start + len(places)]
                last_below = np.uint8(cell - cuts.first_cell[cuts.column[cell]])
                here, below, above = np.uint8(node), np.uint8(node + 1), np.uint8(nodes[node, ABOVE])
                for i in range(len(bins)):
                    child = above if bins[i] > last_below else below
                    places[i] = child if places[i] == here else places[i]
        for i in range(len(found)):
            found[i] = places[i]
