"""Recognises a study's events in other files, by their inputs or their id.

Both outlast a renamed, merged or skimmed file. Only the id outlasts a systematic variation.
"""

import functools
from collections.abc import Mapping

import numpy as np

from tmvacv.run.scores import StoredScores
from tmvacv.run.stored_tree import AnyTree
from tmvacv.support.hashing import mixed, row_hashes
from tmvacv.support.row_index import RowIndex, run_starts
from tmvacv.support.values import Array

_NEAR = 0.1  # of the distance to the second nearest event
_PROBES, _COMPARED_INPUTS = 1000, 6


def fingerprints(x: Array) -> Array:
    """A hash of each row of float32 inputs. It decides the member of a new event, so it must never change."""
    return row_hashes(list(x.T))


def stored_fingerprints(inputs: AnyTree) -> Array:
    return np.concatenate([row_hashes(columns) for _, _, columns in inputs.chunks()])


class KnownEvents:
    """Some `rows` of a finished run, whose events have these `inputs` and their `prints`.

    Each search gives the row that an entry matches, or −1.
    """

    def __init__(self, stored: StoredScores, inputs: AnyTree, prints: Array, rows: Array) -> None:
        self._columns = {name: stored.column(name) for name in ("event_id", "entry", "fold")}
        self._inputs, self._prints, self._rows = inputs, prints, rows
        self._by_inputs = RowIndex(prints, rows)
        self.has_ids = bool(self._columns["event_id"][0] >= 0)
        # How often a new event has the inputs of a known one, as discrete inputs do. Rows with one id are one event.
        events = len(rows)
        if self.has_ids and len(self._by_inputs) < len(rows):
            events = len(run_starts(np.sort((prints ^ mixed(self._columns["event_id"]))[rows])))
        self.chance = min(1.0, 2 * (1 - len(self._by_inputs) / events))
        self.inputs_identify = self.chance < 0.01

    @functools.cached_property
    def _by_id(self) -> RowIndex:
        return RowIndex(self._columns["event_id"], self._rows)

    @functools.cached_property
    def _by_place(self) -> RowIndex:
        return RowIndex(self._prints ^ mixed(self._columns["entry"]), self._rows)

    @functools.cached_property
    def _by_fold(self) -> RowIndex:
        return RowIndex(self._prints ^ mixed(self._columns["fold"]), self._rows)

    @functools.cached_property
    def neighbourhood(self) -> "Neighbourhood":
        return Neighbourhood(self._inputs, self._rows)

    def with_inputs(self, prints: Array) -> Array:
        return self._by_inputs.find(prints)

    def with_id(self, ids: Array) -> Array:
        return self._by_id.find(ids)

    def folds(self, k: int, prints: Array, entries: Array, ids: Array | None) -> Array:
        """A known event's own fold, and for any other one that follows from a hash of its id or its inputs."""
        rows = self._by_place.find(prints ^ mixed(entries))  # the entry number tells apart events with equal inputs
        if ids is not None and self.has_ids:
            rows = self.with_id(ids)
        rows = np.where(rows < 0, self.with_inputs(prints), rows)
        hashed = (prints if ids is None else mixed(ids)) % np.uint64(k)
        return np.where(rows < 0, hashed.astype(np.int32), self._columns["fold"][rows])

    def misplaced(self, prints: Array, folds: Array) -> Array:
        """For an entry that has the inputs of a known event and not its fold, that fold. For any other, −1."""
        rows = self.with_inputs(prints)
        true_folds = np.where(rows < 0, -1, self._columns["fold"][rows])
        true_folds[true_folds == folds] = -1
        if len(doubtful := np.flatnonzero(true_folds >= 0)):  # several events may have these inputs
            true_folds[doubtful[self._by_fold.find(prints[doubtful] ^ mixed(folds[doubtful])) >= 0]] = -1
        return true_folds


class Neighbourhood:
    """Finds entries that are known events with slightly other inputs, as after rounding or a systematic variation."""

    def __init__(self, inputs: Mapping[str, Array], rows: Array) -> None:
        from scipy.spatial import KDTree

        # A search in many dimensions is slow, and the inputs with the most values are enough.
        values = [np.unique(column[rows[:: 1 + len(rows) // 20_000]]).astype(np.float64) for column in inputs.values()]
        self._used = np.argsort([-len(distinct) for distinct in values], kind="stable")[:_COMPARED_INPUTS]
        self._widths = np.array([np.ptp(np.quantile(values[j], [0.1, 0.9])) or 1 for j in self._used])
        names = list(inputs)
        points = _distinct_rows(np.column_stack([inputs[names[j]][rows] for j in self._used])) / self._widths
        self._tree = KDTree(points, leafsize=32, balanced_tree=False, compact_nodes=False)  # the quickest to build
        distances = self._tree.query(_probes(points), k=3)[0]
        self._chance = float(np.mean(distances[:, 1] < _NEAR * distances[:, 2]))  # that a new event is near one

    def holds(self, x: Array) -> bool:
        """Whether clearly more of these entries are near a known event than chance gives."""
        points = _probes(x[np.isfinite(x).all(axis=1)])[:, self._used] / self._widths
        if not len(points):
            return False
        distances = self._tree.query(points, k=2)[0]
        near = (distances[:, 0] > 0) & (distances[:, 0] < _NEAR * distances[:, 1])
        return bool(near.sum() > 10 + 3 * self._chance * len(points))


def _distinct_rows(x: Array) -> Array:
    """As np.unique(x, axis=0), which takes seconds for a million. Only ties need more than the first column."""
    x = x.take(np.argsort(x[:, 0]), axis=0)
    is_tie = x[1:, 0] == x[:-1, 0]
    tied = np.flatnonzero(np.r_[is_tie, False] | np.r_[False, is_tie])
    x[tied] = x[tied[np.lexsort(x[tied].T[::-1])]]
    return x[np.r_[True, (x[1:] != x[:-1]).any(axis=1)]]


def _probes(x: Array) -> Array:
    return x[:: 1 + len(x) // _PROBES]
