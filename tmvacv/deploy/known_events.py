"""Recognises a study's events in other files, by their inputs or their id.

Both outlast a renamed, merged or skimmed file. Only the id outlasts a systematic variation.
"""

import functools

import numpy as np

from tmvacv.run.scores import StoredScores
from tmvacv.support.hashing import mixed
from tmvacv.support.values import Array

_NEAR = 0.1  # of the distance to the second nearest event
_PROBES, _COMPARED_INPUTS = 1000, 6


def fingerprints(x: Array) -> Array:
    """A hash of each row of float32 inputs. It decides the member of a new event, so it must never change."""
    result = np.zeros(len(x), np.uint64)
    for column in x.T:
        result = mixed(result ^ (column + np.float32(0)).view(np.uint32))  # the sum makes 0 of −0
    return result


class _Index:
    def __init__(self, keys: Array, rows: Array) -> None:
        self._keys, first = np.unique(keys[rows], return_index=True)
        self._rows = rows[first]

    def __len__(self) -> int:
        return len(self._keys)

    def find(self, keys: Array) -> Array:
        """The first row with each key, or −1."""
        place = np.searchsorted(self._keys, keys).clip(max=len(self._keys) - 1)
        return np.where(self._keys[place] == keys, self._rows[place], -1)


class KnownEvents:
    """Some `rows` of a finished run. Each search gives the row that an entry matches, or −1."""

    def __init__(self, stored: StoredScores, rows: Array) -> None:
        self._columns, self._rows = stored.columns, rows
        self._inputs = list(stored.inputs.values())
        self._prints = fingerprints(np.column_stack(self._inputs))
        self._by_inputs = _Index(self._prints, rows)
        self.has_ids = bool(self._columns["event_id"][0] >= 0)
        # How often a new event has the inputs of a known one, as discrete inputs do. Rows with one id are one event.
        events = len(_Index(self._prints ^ mixed(self._columns["event_id"]), rows)) if self.has_ids else len(rows)
        self.chance = min(1.0, 2 * (1 - len(self._by_inputs) / events))
        self.inputs_identify = self.chance < 0.01

    @functools.cached_property
    def _by_id(self) -> _Index:
        return _Index(self._columns["event_id"], self._rows)

    @functools.cached_property
    def _by_place(self) -> _Index:
        return _Index(self._prints ^ mixed(self._columns["entry"]), self._rows)

    @functools.cached_property
    def _by_fold(self) -> _Index:
        return _Index(self._prints ^ mixed(self._columns["fold"]), self._rows)

    @functools.cached_property
    def neighbourhood(self) -> "Neighbourhood":
        return Neighbourhood([column[self._rows] for column in self._inputs])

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
        is_placed = self._by_fold.find(prints ^ mixed(folds)) >= 0  # several events may have these inputs
        return np.where(is_placed, -1, true_folds)


class Neighbourhood:
    """Finds entries that are known events with slightly other inputs, as after rounding or a systematic variation."""

    def __init__(self, inputs: list[Array]) -> None:
        from scipy.spatial import KDTree

        # A search in many dimensions is slow, and the inputs with the most values are enough.
        values = [np.unique(column[:: 1 + len(column) // 20_000]).astype(np.float64) for column in inputs]
        self._used = np.argsort([-len(distinct) for distinct in values], kind="stable")[:_COMPARED_INPUTS]
        self._widths = np.array([np.ptp(np.quantile(values[j], [0.1, 0.9])) or 1 for j in self._used])
        points = np.unique(np.column_stack([inputs[j] for j in self._used]), axis=0) / self._widths
        self._tree = KDTree(points)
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


def _probes(x: Array) -> Array:
    return x[:: 1 + len(x) // _PROBES]
