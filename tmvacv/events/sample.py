"""Where the events of one process are, and how they are weighted."""

import glob
import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import Any

from tmvacv._root import session, tfiles
from tmvacv.errors import InputError, inside, suggest
from tmvacv.events.variable import optional_expression
from tmvacv.sources.opening import FORMATS, kind_of, open_source, open_with_friends
from tmvacv.sources.source import Source
from tmvacv.support import values

_ROOT_EXAMPLES = "root-tutorial:"


@dataclass(frozen=True)
class Sample:
    """One source of events.

    files: a path, a glob or a list of them, for ROOT, Parquet or CSV files; or a TTree, TChain, RDataFrame or
        pandas DataFrame.
    tree: the TTree's or RNTuple's name, as in "dir/tree"; may be left out if the files hold only one. A wildcard,
        as in "DF_*/tree", reads all that match, sorted by name.
    cut: applied to this sample, on top of the common cut.
    weight, scale: an event's physical weight is the expression `weight` times the number `scale`.
    training_weight: an expression that replaces weight × scale in the training only. Every yield and metric keeps
        the physical weight.
    name: what yield tables call it.
    friends: friend trees, each a path or a Sample with only files, tree and the name that expressions know it by.
    separator, decimal: for CSV, where the file leaves them in doubt.
    format: "root", "csv" or "parquet", where the file's ending does not tell.
    columns: the names of all columns, for CSV without a header.

    >>> ttbar = cv.Sample("background.root", tree="events", cut="x > 0.5", weight="weight", scale=1.2, name="ttbar")
    >>> events = cv.Events.read("signal.root", ttbar, ["x", "y"])
    """

    files: Any
    _: KW_ONLY
    tree: str | None = None
    cut: str | None = None
    weight: str | None = None
    scale: float = 1.0
    name: str | None = None
    friends: Any = ()
    separator: str | None = None
    decimal: str | None = None
    format: str | None = None
    columns: Any = ()
    training_weight: str | None = None

    def __post_init__(self) -> None:
        if not kind_of(self.files):
            given = [os.fspath(f) if isinstance(f, os.PathLike) else f for f in values.listed(self.files)]
            values.set_fields(self, files=tuple(values.text(file, "files") for file in given or [None]))
        values.set_fields(
            self,
            tree=values.text(self.tree, "tree") if self.tree else None,
            cut=optional_expression(self.cut, "cut"),
            weight=optional_expression(self.weight, "weight"),
            training_weight=optional_expression(self.training_weight, "training_weight"),
            scale=values.number(self.scale, "scale"),
            name=values.text(self.name, "name") if self.name else None,
            friends=tuple(item if isinstance(item, Sample) else Sample(item) for item in values.listed(self.friends)),
            separator={"tab": "\t", "\\t": "\t", "space": " "}.get(str(self.separator).lower(), self.separator),
            format=values.one_of(self.format, FORMATS, "format") if self.format else None,
            columns=_column_names(self.columns),
        )
        if self.format and self.is_live:
            raise InputError("is for files; remove it", "format")
        if self.columns and self.friends:
            raise InputError("is for CSV files, which have no friends; remove it", "columns")
        if self.separator is not None and not (len(str(self.separator)) == 1 and str(self.separator).isascii()):
            raise InputError(
                f'expected one character such as ";", or tab, got {values.shown(self.separator)}', "separator"
            )
        if self.decimal not in (None, ".", ","):
            raise InputError(f'expected "." or ",", got {values.shown(self.decimal)}', "decimal")
        for friend in self.friends:
            if self.is_live or friend.is_live:
                raise InputError("are for files; give a live tree its friends with AddFriend", "friends")
            if friend != Sample(friend.files, tree=friend.tree, name=friend.name):
                raise InputError("a friend has only files, tree and name", "friends")
        if self.scale == 0:
            raise InputError("is 0, which removes the sample; leave the sample out instead", "scale")

    @property
    def is_live(self) -> bool:
        return not isinstance(self.files, tuple)

    def paths(self, folder: Path) -> list[str]:
        """The files in reading order: as listed, and sorted within a glob. Relative ones start at `folder`."""
        found = [path for pattern in self.files for path in _expand(pattern, folder)]
        seen = set()
        for path in found:
            if (real := os.path.realpath(path)) in seen:
                raise InputError(f'"{path}" is listed twice, which would count its events twice', "files")
            seen.add(real)
        return found

    def friend_files(self, folder: Path) -> list[tfiles.Friend]:
        with inside("friends"):
            return [tfiles.Friend(friend.paths(folder), friend.tree, friend.name) for friend in self.friends]

    def sources(self, folder: Path) -> list[AbstractContextManager[Source]]:
        """What to open and read, one after the other."""
        if self.friends:
            return [open_with_friends(self.paths(folder), self.tree, self.friend_files(folder), self.format)]
        inputs = [self.files] if self.is_live else self.paths(folder)
        seen = tfiles.TreeNames()
        return [self._open(given, seen) for given in inputs]

    @contextmanager
    def _open(self, given: Any, seen: tfiles.TreeNames) -> Iterator[Source]:
        with open_source(given, self.tree, self.separator, self.decimal, self.format, self.columns) as source:
            if not self.tree:
                source.notes += seen.notes(source.tree, source.title)
            yield source


def _column_names(given: Any) -> tuple[str, ...]:
    """From a list, or from one text with commas, as on the command line."""
    if isinstance(given, str):
        given = given.split(",") if given else ()
    listed = list(given) if hasattr(given, "tolist") else values.listed(given)  # a frame's columns are no Sequence
    names = tuple(values.text(name, "columns") for name in listed)
    for name in names:
        if names.count(name) > 1:
            raise InputError(f'has "{name}" twice; give each column its own name', "columns")
    return names


def _root_example(name: str) -> str:
    examples = {path.name: path for folder in session.tutorial_data() for path in sorted(folder.glob("*.root"))}
    if name not in examples:
        raise InputError(f'ROOT {session.version()} has no example file "{name}"; {suggest(name, examples)}', "files")
    return str(examples[name])


def _expand(pattern: str, folder: Path) -> list[str]:
    if "://" in pattern:
        return [pattern]
    if pattern.startswith(_ROOT_EXAMPLES):
        return [_root_example(pattern.removeprefix(_ROOT_EXAMPLES))]
    if not (folder / pattern).is_file():
        pattern = os.path.expanduser(os.path.expandvars(pattern))  # noqa: PTH111
    if (folder / pattern).is_file():
        return [str((folder / pattern).absolute())]
    # The second start is for a folder with [ ] * or ? in its own name.
    existing = next(
        (parent for parent in Path(pattern).parents if (folder / parent).is_dir()), Path(Path(pattern).anchor)
    )
    for start, rest in ((folder, pattern), (folder / existing, str(Path(pattern).relative_to(existing)))):
        matches = sorted(glob.glob(rest, root_dir=start, recursive=True))  # noqa: PTH207
        if files := [str((start / match).absolute()) for match in matches if (start / match).is_file()]:
            return files
    remedy = "it is a folder, so add /*.root or the like" if (folder / pattern).is_dir() else "check the path"
    raise InputError(f'no file matches "{(folder / pattern).absolute()}"; {remedy}', "files")
