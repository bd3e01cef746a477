"""The files that `apply` writes: ROOT trees, or a Parquet table."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv.deploy.rows import Chunk
from tmvacv.errors import InputError
from tmvacv.sources.columnar import list_column
from tmvacv.sources.opening import format_of
from tmvacv.support.files import replacing, root_file
from tmvacv.support.values import Array

ONLY_TREE = "scores"
# Adds the scores of a chunk's rows, by their branch, to the tree with this name.
Extend = Callable[[str, Mapping[str, Array], Chunk], None]


def is_parquet(path: Path) -> bool:
    return format_of(path.name) == "Parquet"


def score_file(
    path: Path, trees: list[str], types: Mapping[str, str], *, by_element: bool
) -> AbstractContextManager[Extend]:
    """types: of each branch. by_element: whether each entry has a list of them."""
    return (_parquet_table if is_parquet(path) else _root_trees)(path, trees, types, by_element)


def _lengths(chunk: Chunk) -> Array:
    return np.bincount(chunk.entry, minlength=chunk.entries)


@contextmanager
def _root_trees(path: Path, trees: list[str], types: Mapping[str, str], by_element: bool) -> Iterator[Extend]:
    branches = {branch: f"var * {kind}" if by_element else kind for branch, kind in types.items()}
    with root_file(path, for_old_root=True) as folder:  # it goes into the user's framework
        places = {tree: tree.rpartition("/") for tree in trees}
        made = {
            tree: folder(parent).mktree(name, branches, counter_name="n_{}".format)
            for tree, (parent, _, name) in places.items()
        }

        def extend(tree: str, scores: Mapping[str, Array], chunk: Chunk) -> None:
            if by_element:
                lengths = _lengths(chunk)
                scores = {branch: list_column(np.ascontiguousarray(own), lengths) for branch, own in scores.items()}
            made[tree].extend(scores)

        yield extend


@contextmanager
def _parquet_table(path: Path, trees: list[str], types: Mapping[str, str], by_element: bool) -> Iterator[Extend]:
    """The rows of several trees follow one another, and the column `tree` tells them apart."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    if "tree" in types and trees != [ONLY_TREE]:
        raise InputError('the method "tree" would replace the column with the names of the trees; write a .root file')
    fields = {branch: pa.from_numpy_dtype(kind) for branch, kind in types.items()}
    fields = {branch: pa.list_(kind) for branch, kind in fields.items()} if by_element else fields
    schema = pa.schema(fields if trees == [ONLY_TREE] else {"tree": pa.string(), **fields})
    with replacing(path) as partial, pq.ParquetWriter(partial, schema) as writer:

        def extend(tree: str, scores: Mapping[str, Array], chunk: Chunk) -> None:
            columns: dict[str, Any] = {branch: own.astype(types[branch]) for branch, own in scores.items()}
            if by_element:
                offsets = np.append(0, np.cumsum(_lengths(chunk))).astype(np.int32)
                columns = {branch: pa.ListArray.from_arrays(offsets, own) for branch, own in columns.items()}
            writer.write_table(pa.table({"tree": pa.repeat(tree, chunk.entries)} | columns, schema=schema))

        yield extend
