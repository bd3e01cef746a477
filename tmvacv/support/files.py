"""Writes files, so that none is ever half-written under its final name."""

import functools
import math
import os
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tmvacv.errors import InputError
from tmvacv.support.values import Array

PARTIAL = ".partial-"
BASKET = 100_000  # entries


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
def root_file(path: Path, *, for_old_root: bool = False) -> Iterator[Callable[[str], Any]]:
    """A new ROOT file, as a function that gives its folders by name; "" is the top.

    for_old_root: whether ROOT before 6.20 must read it, which costs time.
    """
    import uproot

    compression = uproot.ZLIB(1) if for_old_root else _checked_zstd()
    # Given a name, uproot would split it at a colon.
    with (
        replacing(path) as partial,
        partial.open("w+b") as stream,
        uproot.recreate(stream, compression=compression) as file,
    ):

        @functools.cache
        def folder(name: str) -> Any:
            """One handle for each: two handles on a folder get out of step in uproot, and corrupt the file."""
            parent, _, last = name.rpartition("/")
            return folder(parent).mkdir(last) if name else file

        yield folder


def _checked_zstd() -> Any:
    """Zstandard, which is as small as zlib on floats and 15 times as fast.

    uproot leaves out its checksum, without which a damaged file would give wrong numbers and no error.
    """
    import uproot
    import xxhash

    zstd = uproot.ZSTD(1)
    unchecked = zstd.compress

    def compress(data: bytes) -> bytes:
        frame = bytearray(unchecked(data))
        if not frame[4] & 4:  # the Content_Checksum_flag of RFC 8878
            frame[4] |= 4
            frame += (xxhash.xxh64_intdigest(data) % 2**32).to_bytes(4, "little")
        return bytes(frame)

    zstd.compress = compress  # uproot refuses a subclass
    return zstd


class TreeWriter:
    """Fills a new TTree, basket by basket. Its branches are like these columns, of numbers or of texts."""

    def __init__(self, folder: Callable[[str], Any], name: str, like: Mapping[str, Array]) -> None:
        parent, _, last = name.rpartition("/")
        self._texts = [key for key, column in like.items() if column.dtype.kind in "SU"]
        self._longest = 0
        types = {key: "string" if key in self._texts else column.dtype for key, column in like.items()}
        # Assigning a dict would give an RNTuple, which a DataLoader and old ROOT versions cannot read.
        self._tree = folder(parent).mktree(last, types)

    def extend(self, columns: Mapping[str, Array]) -> None:
        for start in range(0, len(next(iter(columns.values()))), BASKET):
            basket = {key: column[start : start + BASKET] for key, column in columns.items()}
            self._tree.extend(basket | {key: _as_awkward(basket[key]) for key in self._texts})
            if self._texts:
                self._keep_longest()

    def _keep_longest(self) -> None:
        """uproot declares the length of the last basket's longest text, and ROOT cuts all others down to that."""
        written = self._tree._cascading
        declared = written._metadata.get("fLen", 0)
        self._longest = max(self._longest, declared)
        if declared < self._longest:
            written._metadata["fLen"] = self._longest
            written.write_updates(self._tree.file.sink)


def _as_awkward(texts: Array) -> Any:
    """Without a Python object for each text."""
    import awkward as ak

    encoded = np.ascontiguousarray(texts if texts.dtype.kind == "S" else np.char.encode(texts))
    letters = encoded.view(np.uint8)
    content = ak.contents.NumpyArray(letters[letters > 0], parameters={"__array__": "char"})
    offsets = ak.index.Index64(np.r_[0, np.cumsum(np.char.str_len(encoded))])
    return ak.Array(ak.contents.ListOffsetArray(offsets, content, parameters={"__array__": "string"}))


def was_closed(file: Any, stream: BinaryIO) -> bool:
    """Whether a ROOT file that uproot has opened ends where its header says."""
    return bool(file.file.fEND == stream.seek(0, 2))


def write_root(
    path: Path,
    trees: Mapping[str, Mapping[str, Array]],
    objects: Mapping[str, Mapping[str, Any]] | None = None,
    *,
    for_old_root: bool = False,
) -> None:
    """A ROOT file with trees given by their columns, and other objects by their folder and name."""
    with root_file(path, for_old_root=for_old_root) as folder:
        for name, columns in trees.items():
            TreeWriter(folder, name, columns).extend(columns)
        for name, contents in (objects or {}).items():
            folder(name).update(contents)


def plain(value: Any) -> Any:
    """`value` in the types that JSON has. What is not a finite number becomes null."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic):
        return plain(value.tolist())
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
