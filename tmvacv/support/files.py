"""Writes files, so that none is ever half-written under its final name."""

import functools
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv.errors import InputError
from tmvacv.support.values import Array

PARTIAL = ".partial-"
_BASKET = 200_000  # entries


def check_outputs(outputs: Iterable[Path], inputs: Iterable[str], overwrite: bool) -> None:
    read = set(map(os.path.realpath, inputs))
    for path in outputs:
        if os.path.realpath(path) in read:
            raise InputError(f'"{path}" is an input; choose another output')
        if path.exists() and not overwrite:
            raise InputError(f'"{path}" exists; choose another output, or replace it with --overwrite')


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A path to write to, which becomes `path` once the block has succeeded."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(PARTIAL + path.name)
    try:
        yield partial
        with partial.open("r+b") as stream:
            os.fsync(stream)  # else a machine that goes down may keep the name and lose the content
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write(path: Path, content: str | bytes) -> None:
    with replacing(path) as partial:
        partial.write_bytes(content.encode() if isinstance(content, str) else content)


@contextmanager
def root_file(path: Path) -> Iterator[Callable[[str], Any]]:
    """A new ROOT file, as a function that gives its folders by name; "" is the top."""
    import uproot

    # Given a name, uproot would split it at a colon.
    with replacing(path) as partial, partial.open("w+b") as stream, uproot.recreate(stream) as file:

        @functools.cache
        def folder(name: str) -> Any:
            """One handle for each: two handles on a folder get out of step in uproot, and corrupt the file."""
            parent, _, last = name.rpartition("/")
            return folder(parent).mkdir(last) if name else file

        yield folder


def was_closed(file: Any, path: Path) -> bool:
    """Whether a ROOT file that uproot has opened ends where its header says."""
    return bool(file.file.fEND == path.stat().st_size)


def write_root(
    path: Path, trees: Mapping[str, Mapping[str, Array]], objects: Mapping[str, Mapping[str, Any]] | None = None
) -> None:
    """A ROOT file with trees given by their columns, and other objects by their folder and name."""
    with root_file(path) as folder:
        for name, columns in trees.items():
            parent, _, last = name.rpartition("/")
            types = {key: "string" if column.dtype.kind == "U" else column.dtype for key, column in columns.items()}
            # Assigning a dict would give an RNTuple, which a DataLoader and old ROOT versions cannot read.
            tree = folder(parent).mktree(last, types)
            for start in range(0, len(next(iter(columns.values()))), _BASKET):
                tree.extend({key: _basket(column[start : start + _BASKET]) for key, column in columns.items()})
        for name, contents in (objects or {}).items():
            folder(name).update(contents)


def _basket(column: Array) -> Any:
    return column.tolist() if column.dtype.kind == "U" else np.ascontiguousarray(column)


def plain(value: Any) -> Any:
    """`value` in the types that JSON has. What is not a finite number becomes null."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
