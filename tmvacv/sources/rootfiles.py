"""TTrees, RNTuples and RDataFrames. What uproot can read alone spares the seconds that ROOT takes to start."""

import contextlib
import functools
import itertools
import math
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv._root import dataframe, leaves, tfiles, trees
from tmvacv._root.leaves import Offer, list_offer
from tmvacv._root.trees import ALL, BY_ENTRY, Columns, Lists, Named
from tmvacv.errors import InputError
from tmvacv.sources.columnar import (
    Columnar,
    as_they_are,
    awkward,
    list_column,
    mentioned,
    refuse_rounded,
    text_column,
    unusable,
)
from tmvacv.sources.joined import Joined
from tmvacv.sources.plain_branches import PlainBranches
from tmvacv.sources.source import Source, noted
from tmvacv.support.values import Array

_NTUPLE = "ROOT::RNTuple"
_COLLECTION = 1  # the role of an RNTuple's field that holds a list
_TREES = ("TTree", "TNtuple", "TNtupleD", _NTUPLE)


class Tree:
    """`opener` gives ROOT's tree. `quick` gives uproot's view of the same one or None, and `header` is its size."""

    def __init__(
        self, title: str, opener: Callable[[], Any], quick: Callable[[], Any] = lambda: None, header: int = 0
    ) -> None:
        self.title, self._tree = title, functools.cache(opener)
        self._quick, self._plain = quick, PlainBranches(self._tree, quick, header)
        self.tree: str | None = None
        self.notes: list[str] = []

    @property
    def entries(self) -> int:
        return self._plain.entries

    def offers(self) -> list[Offer]:
        return list(leaves.offers(self._tree()))

    def texts(self, branch: str) -> set[str]:
        """The different values of a branch of text; none if only ROOT can read it."""
        return _quietly(lambda: set(self._quick()[branch].array(library="np"))) or set()

    def read(
        self,
        cuts: list[Named],
        columns: list[Named],
        *,
        last_is_id: bool,
        start: int = 0,
        stop: int = ALL,
        inputs: int = 0,
        lists: Lists = BY_ENTRY,
    ) -> Columns:
        texts = [text for text, _ in columns]
        if not (cuts or lists.by_element) and all(map(self._plain.has, texts)):
            stop = min(stop, self.entries)

            def load(name: str) -> Array:
                with _damage_reported(self.title):
                    return self._plain.read(name, start, stop)

            if plain := as_they_are(load, texts, self.entries, start, stop, last_is_id, inputs):
                return plain
        read = trees.read(
            self._tree(),
            self.title,
            cuts,
            columns,
            last_is_id=last_is_id,
            start=start,
            stop=stop,
            inputs=inputs,
            lists=lists,
        )
        return noted(self, read)


class NTuple(Columnar):
    def __init__(self, title: str, ntuple: Any) -> None:
        super().__init__(title)
        self._ntuple = ntuple
        with _damage_reported(title):
            fields, self.entries = ntuple.keys(), ntuple.num_entries
        records = {name.rpartition(".")[0] for name in fields}
        self.names = [name for name in fields if name not in records and not name.startswith("_collection")]

    def offers(self) -> list[Offer]:
        found = []
        for name in self.names:
            # A member of a record is a list if the record is in one.
            fields = [self._ntuple[path] for path in itertools.accumulate(name.split("."), "{}.{}".format)]
            is_list = any(field.record.struct_role == _COLLECTION or field.record.repetition for field in fields)
            if kind := re.search(r"\b(bool|u?int\d+_t|(float|double))\b", fields[-1].typename):
                found.append(list_offer(name, not kind[2]) if is_list else Offer(name, not kind[2]))
        return found

    def column(self, name: str, start: int, stop: int, *, is_id: bool) -> Any:
        ak = awkward()
        with _damage_reported(self.title):
            given = self._ntuple[name].array(entry_start=start, entry_stop=stop)
        array, counts = given, None
        if str(given.type.content).removeprefix("?") == "string":
            return text_column(given.to_list())
        if given.ndim > 1:
            array, counts = ak.flatten(given), ak.to_numpy(ak.fill_none(ak.num(given), 0))
        if not re.fullmatch(r"\??(bool|u?int\d+|float\d+)", str(array.type.content)):
            raise unusable(name, self.title, given.type.content)
        numbers = ak.to_numpy(array)
        numbers = numbers.astype(np.float32) if numbers.dtype == np.float16 else numbers
        if is_id and numbers.dtype.kind == "f":
            refuse_rounded(numbers, self._exact_up_to(name), name, self.title)
        numbers = numbers.astype(np.float64).filled(np.nan) if np.ma.is_masked(numbers) else np.asarray(numbers)
        return numbers if counts is None else list_column(numbers, counts)

    def _exact_up_to(self, name: str) -> float:
        """A real field may be stored in a column with fewer bits than its type has."""
        from uproot.const import rntuple_col_num_to_dtype_dict as storage

        field, records = self._ntuple[name].field_id, self._ntuple.field_records
        limits = [math.inf]
        for column in self._ntuple.column_records:
            if field not in (column.field_id, records[column.field_id].parent_field_id):
                continue
            if storage[column.type] == "float16":
                limits.append(2**11)
            elif storage[column.type] == "real32trunc":  # the sign and the exponent take 9 bits
                limits.append(2 ** (column.nbits - 8))
            elif storage[column.type] == "real32quant" and column.max_value - column.min_value >= 2**column.nbits:
                limits.append(0)
        return min(limits)


class DataFrame:
    """An RDataFrame: the columns that are needed go through a TTree, to be evaluated like any other."""

    title = "the RDataFrame"
    tree: str | None = None

    def __init__(self, frame: Any) -> None:
        if frame.GetNSlots() > 1:
            raise InputError(
                "an RDataFrame with implicit multi-threading gives its entries in a new order each time, so no run "
                "would repeat; Snapshot it and give that file, or make it before EnableImplicitMT",
                "files",
            )
        self._frame = frame
        self.notes: list[str] = []

    @property
    def entries(self) -> int:
        return int(self._frame.Count().GetValue())

    def offers(self) -> list[Offer]:
        raise NotImplementedError  # init takes only files

    def read(
        self,
        cuts: list[Named],
        columns: list[Named],
        *,
        last_is_id: bool,
        start: int = 0,
        stop: int = ALL,
        inputs: int = 0,
        lists: Lists = BY_ENTRY,
    ) -> Columns:
        names = [str(name) for name in self._frame.GetColumnNames()]
        texts = [text for text, _ in cuts + columns]
        needed = mentioned(texts + [re.sub(r"\.\w+\(", " (", text) for text in texts], names)  # p4 for p4.Pt()
        with tempfile.TemporaryDirectory(prefix="tmvacv-") as folder:
            path = str(Path(folder, "columns.root"))
            dataframe.snapshot(self._frame, needed or names[:1], path)
            with tfiles.open_tree(path, "T") as tree:
                read = trees.read(
                    tree,
                    self.title,
                    cuts,
                    columns,
                    last_is_id=last_is_id,
                    start=start,
                    stop=stop,
                    inputs=inputs,
                    lists=lists,
                    known=names,
                )
        return noted(self, read)


@contextlib.contextmanager
def open_root_file(path: str, wanted: str | None) -> Iterator[Source]:
    """The tree `wanted`, all that match it if it is a wildcard, or with no name the file's only tree."""
    with contextlib.ExitStack() as stack:
        held = _contents(path, stack)
        file = functools.cache(lambda: stack.enter_context(tfiles.open_file(path)))
        has_ntuple = any(kind == _NTUPLE for kind, _, _ in held.values())
        if held and (has_ntuple or not wanted or wanted.strip("/") in held or tfiles.is_wildcard(wanted)):
            names = tfiles.choose_trees(path, wanted, held)
        else:
            names = tfiles.find_trees(file(), path, wanted)

        def opened(name: str) -> Source:
            title = f'"{path}"' if len(names) == 1 else f'the tree "{name}" of "{path}"'
            kind, get, header = held.get(name, ("TTree", lambda: None, 0))
            if kind == _NTUPLE:
                with _damage_reported(title):
                    ntuple = get()
                return NTuple(title, ntuple)
            return Tree(title, lambda: tfiles.get_tree(file(), path, name), lambda: _quietly(get), header)

        source = opened(names[0]) if len(names) == 1 else Joined(f'"{path}"', list(map(opened, names)))
        source.tree = wanted if wanted and tfiles.is_wildcard(wanted) else names[0]
        yield source


def tree_names(path: str) -> list[str]:
    with contextlib.ExitStack() as stack:
        return list(_contents(path, stack)) or sorted(
            set(tfiles.tree_names(stack.enter_context(tfiles.open_file(path))))
        )


def _contents(path: str, stack: contextlib.ExitStack) -> dict[str, tuple[str, Callable[[], Any], int]]:
    """For each tree of a sound local file: its class, how to get it, and the bytes of its header.

    Any other file is ROOT's to open or refuse.
    """
    if "://" in path:
        return {}
    import uproot

    def listed() -> dict[str, tuple[str, Callable[[], Any], int]]:
        # Not mapped into memory, where all that has been read would count as ours.
        stream = stack.enter_context(Path(path).open("rb"))  # noqa: SIM115
        file = stack.enter_context(uproot.open(stream, array_cache=None, use_threads=False))
        if file.file.fEND != Path(path).stat().st_size:
            return {}
        classes = file.classnames(cycle=False)
        return {
            key: (kind, functools.partial(file.get, key), file.key(key).fObjlen)
            for key, kind in classes.items()
            if kind in _TREES
        }

    return _quietly(listed) or {}


def _quietly(attempt: Callable[[], Any]) -> Any:
    with contextlib.suppress(Exception):
        return attempt()
    return None


@contextlib.contextmanager
def _damage_reported(title: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each decompressor has errors of its own
        raise InputError(f"{title} cannot be read to its end: {str(error).splitlines()[0]}") from None
