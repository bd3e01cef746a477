"""Finds rows by a key."""

import numpy as np

from tmvacv.support.values import Array


def run_starts(ordered: Array) -> Array:
    """Where each value first occurs."""
    return np.flatnonzero(np.r_[True, ordered[1:] != ordered[:-1]][: len(ordered)])


class RowIndex:
    """Of these `rows` of a table. `keys` are those of all its rows."""

    def __init__(self, keys: Array, rows: Array) -> None:
        rows = rows[np.argsort(keys[rows])]  # the stable sort of np.unique takes five times as long
        starts = run_starts(keys := keys[rows])
        self._keys, self._rows = keys[starts], np.minimum.reduceat(rows, starts)

    def __len__(self) -> int:
        return len(self._keys)

    def find(self, keys: Array) -> Array:
        """The first row with each key, or −1."""
        order, found = np.argsort(keys), np.full(len(keys), -1)  # in order, each search begins near the last
        if len(self):
            place = np.searchsorted(self._keys, keys := keys[order]).clip(max=len(self._keys) - 1)
            found[order] = np.where(self._keys[place] == keys, self._rows[place], -1)
        return found
