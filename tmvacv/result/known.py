"""Recognises a study's events in other files, by their inputs or their id.

Both outlast a renamed, merged or skimmed file. Only the id outlasts a systematic variation.
"""

import functools

import numpy as np

from tmvacv.result.scores import StoredScores
from tmvacv.splits.dealing import mixed
from tmvacv.values import Array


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
        self._prints = fingerprints(np.column_stack(list(stored.inputs.values())))
        self._by_inputs = _Index(self._prints, rows)
        self.has_ids = bool(self._columns["event_id"][0] >= 0)
        # How often a new event has the inputs of a known one, as discrete inputs do.
        self.chance = min(1.0, 2 * (1 - len(self._by_inputs) / len(rows)))

    @functools.cached_property
    def _by_id(self) -> _Index:
        return _Index(self._columns["event_id"], self._rows)

    @functools.cached_property
    def _by_place(self) -> _Index:
        return _Index(self._prints ^ mixed(self._columns["entry"]), self._rows)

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

    def count_misplaced(self, prints: Array, folds: Array) -> int:
        """How many entries have the inputs of a known event, and not its fold."""
        rows = self.with_inputs(prints)
        return int(((rows >= 0) & (self._columns["fold"][rows] != folds)).sum())
