"""TTrees, RNTuples and RDataFrames. What uproot can read alone spares the seconds that ROOT takes to start."""

import contextlib
import functools
import re
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv._root import dataframe, trees
from tmvacv._root.trees import ALL, Columns, Named
from tmvacv.errors import InputError, suggest
from tmvacv.sources.columnar import Columnar, as_they_are, awkward, list_column, mentioned, text_column, unusable
from tmvacv.sources.source import Source

_TREES = ("TTree", "TNtuple", "TNtupleD", "ROOT::RNTuple")


class Tree:
    """`opener` gives ROOT's tree. `quick` is uproot's view of the same one, if there is one."""

    def __init__(self, title: str, opener: Callable[[], Any], quick: Any = None) -> None:
        self.title, self._tree, self._quick = title, functools.cache(opener), quick
        self.tree: str | None = None

    @property
    def entries(self) -> int:
        return int(self._tree().GetEntries() if self._quick is None else self._quick.num_entries)

    def numbers(self) -> list[str]:
        return trees.scalar_branches(self._tree())

    def read(
        self, cuts: list[Named], columns: list[Named], *, last_is_id: bool, start: int = 0, stop: int = ALL
    ) -> Columns:
        texts = [text for text, _ in columns]
        if not cuts and set(texts) <= self._plain_branches.keys():
            stop = min(stop, self.entries)
            with _damage_reported(self.title):
                loaded = {
                    name: self._plain_branches[name].array(entry_start=start, entry_stop=stop, library="np")
                    for name in set(texts)
                }
            if plain := as_they_are(loaded, texts, self.entries, start, stop, last_is_id):
                return plain
        return trees.read(self._tree(), self.title, cuts, columns, last_is_id=last_is_id, start=start, stop=stop)

    @functools.cached_property
    def _plain_branches(self) -> dict[str, Any]:
        def is_plain(branch: Any) -> bool:
            if (
                branch.classname != "TBranch"
                or branch.num_entries != self.entries
                or len(branch.member("fLeaves")) != 1
            ):
                return False
            leaf = branch.member("fLeaves")[0]
            is_number = leaf.classname in ("TLeafB", "TLeafS", "TLeafI", "TLeafL", "TLeafF", "TLeafD", "TLeafO")
            return is_number and leaf.member("fLen") == 1 and leaf.member("fLeafCount") is None

        return {} if self._quick is None else {own.name: own for own in self._quick.branches if is_plain(own)}


class NTuple(Columnar):
    def __init__(self, title: str, ntuple: Any) -> None:
        self.title, self._ntuple = title, ntuple
        with _damage_reported(title):
            fields, self.entries = ntuple.keys(), ntuple.num_entries
        records = {name.rpartition(".")[0] for name in fields}
        self.names = [name for name in fields if name not in records and not name.startswith("_collection")]

    def numbers(self) -> list[str]:
        kinds = ("float", "double", "bool", "std::int", "std::uint", dataframe.LENGTH)
        return [name for name in self.names if "." not in name and self._ntuple[name].typename.startswith(kinds)]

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
        numbers = numbers.astype(np.float64).filled(np.nan) if np.ma.is_masked(numbers) else np.asarray(numbers)
        return numbers if counts is None else list_column(numbers, counts)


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

    @property
    def entries(self) -> int:
        return int(self._frame.Count().GetValue())

    def numbers(self) -> list[str]:
        names = map(str, self._frame.GetColumnNames())
        return [name for name in names if not re.search("<|string", str(self._frame.GetColumnType(name)))]

    def read(
        self, cuts: list[Named], columns: list[Named], *, last_is_id: bool, start: int = 0, stop: int = ALL
    ) -> Columns:
        names = [str(name) for name in self._frame.GetColumnNames()]
        texts = [text for text, _ in cuts + columns]
        needed = mentioned(texts + [re.sub(r"\.\w+\(", " (", text) for text in texts], names)  # p4 for p4.Pt()
        with tempfile.TemporaryDirectory(prefix="tmvacv-") as folder:
            path = str(Path(folder, "columns.root"))
            dataframe.snapshot(self._frame, needed or names[:1], path)
            with trees.open_tree(path, "T") as tree:
                return trees.read(
                    tree, self.title, cuts, columns, last_is_id=last_is_id, start=start, stop=stop, known=names
                )


@contextlib.contextmanager
def open_root_file(path: str, name: str | None) -> Iterator[Source]:
    with contextlib.ExitStack() as stack:
        held, source = _contents(path, stack), None
        wanted = name.strip("/") if name else next(iter(held)) if len(held) == 1 else None
        if wanted in held and held[wanted][0] == "ROOT::RNTuple":
            source = NTuple(f'"{path}"', held[wanted][1]())
        elif wanted not in held and any(kind == "ROOT::RNTuple" for kind, _ in held.values()):
            problem = (
                f'has no tree "{name}"; {suggest(name, held)}'
                if name
                else f"has several trees; name one of {', '.join(held)}"
            )
            raise InputError(f'"{path}" {problem}', "tree")
        opened: Source = source or Tree(
            f'"{path}"',
            lambda: stack.enter_context(trees.open_tree(path, name)),
            _quietly(held[wanted][1]) if wanted in held else None,
        )
        opened.tree = wanted or name
        yield opened


def tree_names(path: str) -> list[str]:
    with contextlib.ExitStack() as stack:
        return list(_contents(path, stack)) or trees.tree_names(path)


def _contents(path: str, stack: contextlib.ExitStack) -> dict[str, tuple[str, Callable[[], Any]]]:
    """The class of each tree of a sound local file, and how to get it. Any other file is ROOT's to open or refuse."""
    if "://" in path:
        return {}
    import uproot

    def listed() -> dict[str, tuple[str, Callable[[], Any]]]:
        file = stack.enter_context(uproot.open({path: None}, handler=uproot.MemmapSource, array_cache=None))
        if file.file.fEND != Path(path).stat().st_size:
            return {}
        classes = file.classnames(cycle=False)
        return {key: (kind, functools.partial(file.get, key)) for key, kind in classes.items() if kind in _TREES}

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
