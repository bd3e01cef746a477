"""Reads a tree of scores.root, without holding all of a large one."""

import functools
import io
import os
import weakref
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tmvacv.run.layout import opened_tree
from tmvacv.support.files import BASKET
from tmvacv.support.values import Array

HELD_BYTES = 2**27  # of a tree, in memory at a time


class KeptFile:
    """A file as it was when it was first read, though a later run may replace or delete it."""

    def __init__(self, path: Path) -> None:
        self.path = path

    @functools.cached_property
    def _kept(self) -> bytes | int:
        """The content of a small file, which then takes up no file descriptor."""
        if self.path.stat().st_size <= HELD_BYTES:
            return self.path.read_bytes()
        descriptor = os.open(self.path, os.O_RDONLY)
        weakref.finalize(self, os.close, descriptor)
        return descriptor

    def open(self) -> BinaryIO:
        kept = self._kept
        return io.BytesIO(kept) if isinstance(kept, bytes) else Path(f"/proc/self/fd/{kept}").open("rb")

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if not isinstance(value, int)}


class StoredTree(Mapping[str, Array]):
    """A tree's columns, of which only one group is in memory at a time. A small tree is a single group.

    branches: each column's branch; by default all, under their own names.
    """

    def __init__(
        self, file: KeptFile, name: str, branches: Mapping[str, str] | None = None, *, read_ahead: bool = True
    ) -> None:
        self._file, self._name, self._given, self._read_ahead = file, name, branches, read_ahead
        self._held: dict[str, Array] = {}

    @functools.cached_property
    def _branches(self) -> Mapping[str, str]:
        if self._given is not None:
            return self._given
        with self._opened() as tree:
            return {branch.name: branch.name for branch in tree.branches}

    def __iter__(self) -> Iterator[str]:
        return iter(self._branches)

    def __len__(self) -> int:
        return len(self._branches)

    def __contains__(self, key: object) -> bool:
        return key in self._branches

    def __getitem__(self, key: str) -> Array:
        if key in self._held:
            return self._held[key]
        branch, self._held = self._branches[key], {}
        with self._opened() as tree:
            if not self._read_ahead:
                return tree[branch].array(library="np")
            keys, size = list(self), max(1, HELD_BYTES // (tree.num_entries * self._itemsize(tree)))
            group = keys[keys.index(key) // size * size :][:size]
            self._held = {each: tree[self._branches[each]].array(library="np") for each in group}
        return self._held[key]

    def release(self) -> None:
        self._held = {}

    def chunks(self) -> Iterator[tuple[int, int, list[Array]]]:
        """The first row, the end and all columns of one stretch of rows after another."""
        if len(self._held) < len(self):
            with self._opened() as tree:
                branches, total = [tree[name] for name in self._branches.values()], tree.num_entries
                if total * len(self) * self._itemsize(tree) > HELD_BYTES:
                    self._held = {}
                    for start in range(0, total, BASKET):
                        stop = min(start + BASKET, total)
                        yield start, stop, [each.array(None, start, stop, library="np") for each in branches]
                    return
                self._held = {key: each.array(library="np") for key, each in zip(self, branches, strict=True)}
        columns = list(self._held.values())
        for start in range(0, total := len(columns[0]), BASKET):
            yield start, min(start + BASKET, total), [column[start : start + BASKET] for column in columns]

    def _opened(self) -> AbstractContextManager[Any]:
        return opened_tree(self._file.path, self._name, opener=self._file.open)

    @staticmethod
    def _itemsize(tree: Any) -> int:
        return int(tree.branches[-1].interpretation.itemsize)


class PartOfTree(Mapping[str, Array]):
    """Some columns of a tree, and some of its rows in rising order. None stands for all."""

    def __init__(self, tree: "AnyTree", names: Sequence[str] | None = None, rows: Array | None = None) -> None:
        self._tree, self._rows = tree, rows
        self._names: Collection[str] = tree if names is None else names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __contains__(self, key: object) -> bool:
        return key in self._names

    def __getitem__(self, key: str) -> Array:
        return self._tree[key] if self._rows is None else self._tree[key][self._rows]

    def release(self) -> None:
        self._tree.release()

    def chunks(self) -> Iterator[tuple[int, int, list[Array]]]:
        places = [list(self._tree).index(name) for name in self]
        for start, stop, columns in self._tree.chunks():
            if self._rows is None:
                yield start, stop, [columns[place] for place in places]
                continue
            first, last = np.searchsorted(self._rows, [start, stop]).tolist()
            yield first, last, [columns[place][self._rows[first:last] - start] for place in places]


AnyTree = StoredTree | PartOfTree
