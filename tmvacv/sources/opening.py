"""Opens a file by its format or its ending, or an object by its type."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tmvacv._root import tfiles
from tmvacv.errors import InputError
from tmvacv.sources import rootfiles
from tmvacv.sources.source import Source
from tmvacv.support.extras import require

FORMATS = {"root": "ROOT", "csv": "CSV", "parquet": "Parquet"}
COMPRESSED = r"\.(?:gz|bz2|zst|xz|zip)"


def kind_of(given: Any) -> str | None:
    """The type of an object that holds events; None for anything else, such as a path."""
    if tfiles.is_tree(given):
        return "TTree"
    if hasattr(given, "Snapshot") and hasattr(given, "GetColumnNames"):
        return "RDataFrame"
    return "DataFrame" if hasattr(given, "iloc") and hasattr(given, "columns") else None


def format_of(path: str, given: str | None = None) -> str:
    """given: a sample's `format`, which overrides the ending."""
    if given:
        return FORMATS[given]
    name = path.lower()
    if re.search(rf"\.(csv|tsv|txt|dat)({COMPRESSED})?$|\.(data|tab){COMPRESSED}$", name):
        return "CSV"
    if re.search(r"\.(parquet|parq|pq|pqt)(\.(gzip|gz|snappy|zstd|zst|lz4|brotli))?$", name):
        return "Parquet"
    if name.endswith((".data", ".tab")) and Path(path).is_file():  # ROOT files have such names too
        with Path(path).open("rb") as stream:
            return "ROOT" if stream.read(5) == b"root\0" else "CSV"
    return "ROOT"


@contextmanager
def open_source(
    given: Any,
    tree: str | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    format: str | None = None,
    columns: Sequence[str] = (),
) -> Iterator[Source]:
    kind = kind_of(given) or format_of(given, format)
    keys = (("tree", tree, "ROOT"), ("separator", separator, "CSV"), ("decimal", decimal, "CSV"))
    for key, value, owner in (*keys, ("columns", columns, "CSV")):
        if value and kind != owner and (key, kind) != ("tree", "TTree"):
            remedy = "remove it" if kind_of(given) or format else f'remove it, or set format to "{owner.lower()}"'
            raise InputError(f"is for {owner} files, and this is {kind}; {remedy}", key)
    if kind == "ROOT":
        with rootfiles.open_root_file(given, tree) as source:
            yield source
    elif kind == "TTree":
        yield rootfiles.Tree(f'tree "{given.GetName()}"', lambda: given)
    elif kind == "RDataFrame":
        yield rootfiles.DataFrame(given)
    else:
        yield _open_table(kind, given, separator, decimal, columns)


def _open_table(kind: str, given: Any, separator: str | None, decimal: str | None, columns: Sequence[str]) -> Source:
    require("pyarrow", f"{kind} input needs Arrow", "files")
    if kind != "DataFrame" and "://" in given:
        raise InputError(f'only ROOT files are read from a server; copy "{given}" to a local path', "files")
    from tmvacv.sources import arrow, text

    if kind == "CSV":
        return text.Csv(given, separator, decimal, columns)
    return arrow.Parquet(given) if kind == "Parquet" else arrow.Frame(given)


@contextmanager
def open_with_friends(
    paths: list[str], tree: str | None, friends: Sequence[tfiles.Friend], format: str | None
) -> Iterator[Source]:
    """The files as one chain, and each friend's files as another. `format` is that of all of them."""
    for path in [*paths, *(path for friend in friends for path in friend.paths)]:
        if (kind := format_of(path, format)) != "ROOT":
            raise InputError(f'only TTrees have friends, and "{path}" is {kind}', "friends")
    notes: list[str] = []
    with tfiles.befriended(paths, tree, friends, notes) as chain:
        source = rootfiles.Tree(f'"{paths[0]}" with its friends', lambda: chain)
        source.notes += notes
        yield source
