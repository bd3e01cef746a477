"""Opens a file by its ending, or an object by its type."""

import importlib.util
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from tmvacv._root import trees
from tmvacv.errors import InputError
from tmvacv.sources import rootfiles
from tmvacv.sources.source import Source

COMPRESSED = r"\.(?:gz|bz2|zst)"  # Arrow unpacks a file by this ending


def kind_of(given: Any) -> str | None:
    """The type of an object that holds events; None for anything else, such as a path."""
    if trees.is_tree(given):
        return "TTree"
    if hasattr(given, "Snapshot") and hasattr(given, "GetColumnNames"):
        return "RDataFrame"
    return "DataFrame" if hasattr(given, "iloc") and hasattr(given, "columns") else None


def format_of(path: str) -> str:
    if re.search(rf"\.(csv|tsv|txt|dat)({COMPRESSED})?$", path, re.IGNORECASE):
        return "CSV"
    return "Parquet" if path.lower().endswith((".parquet", ".parq", ".pq")) else "ROOT"


@contextmanager
def open_source(
    given: Any, tree: str | None = None, separator: str | None = None, decimal: str | None = None
) -> Iterator[Source]:
    kind = kind_of(given) or format_of(given)
    for key, value, owner in (("tree", tree, "ROOT"), ("separator", separator, "CSV"), ("decimal", decimal, "CSV")):
        if value and kind != owner and (key, kind) != ("tree", "TTree"):
            raise InputError(f"is for {owner} files, and this is {kind}; remove it", key)
    if kind == "ROOT":
        with rootfiles.open_root_file(given, tree) as source:
            yield source
    elif kind == "TTree":
        yield rootfiles.Tree(f'tree "{given.GetName()}"', lambda: given)
    elif kind == "RDataFrame":
        yield rootfiles.DataFrame(given)
    else:
        yield _open_table(kind, given, separator, decimal)


def _open_table(kind: str, given: Any, separator: str | None, decimal: str | None) -> Source:
    if not importlib.util.find_spec("pyarrow"):
        raise InputError(f'{kind} input needs Arrow; install "pyarrow" with conda or pip', "files")
    if kind != "DataFrame" and "://" in given:
        raise InputError(f'only ROOT files are read from a server; copy "{given}" to a local path', "files")
    from tmvacv.sources import arrow, text

    if kind == "CSV":
        return text.Csv(given, separator, decimal)
    return arrow.Parquet(given) if kind == "Parquet" else arrow.Frame(given)


@contextmanager
def open_with_friends(paths: list[str], tree: str | None, friends: Sequence[trees.Friend]) -> Iterator[Source]:
    """The files as one chain, and each friend's files as another."""
    for path in [*paths, *(path for own in friends for path in own.paths)]:
        if format_of(path) != "ROOT":
            raise InputError(f'only TTrees have friends, and "{path}" is {format_of(path)}', "friends")
    with trees.befriended(paths, tree, friends) as chain:
        yield rootfiles.Tree(f'"{paths[0]}" with its friends', lambda: chain)
