"""Opens ROOT files, finds their trees, and chains them."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

from tmvacv._root.session import LOCK, compiled, root
from tmvacv.errors import InputError, inside, suggest

_MOST_SHOWN = 12


@dataclass(frozen=True)
class Friend:
    paths: list[str]
    tree: str | None
    alias: str | None


class TreeNames:
    """Notices where files that are joined with no `tree` given call their only tree differently."""

    def __init__(self) -> None:
        self._first_files: dict[str | None, str] = {}

    def notes(self, name: str | None, title: str) -> list[str]:
        if name is None or name in self._first_files:
            return []
        self._first_files[name] = title
        first, first_title = next(iter(self._first_files.items()))
        if name == first:
            return []
        return [
            f'the tree "{first}" of {first_title} and the tree "{name}" of {title} are read as one sample; '
            'if that is meant, say so with a wildcard such as tree: "*"'
        ]


def is_tree(candidate: object) -> bool:
    return hasattr(candidate, "InheritsFrom") and bool(candidate.InheritsFrom("TTree"))


def is_wildcard(name: str) -> bool:
    return bool(re.search(r"[*?[]", name))


def choose_trees(path: str, wanted: str | None, names: Collection[str]) -> list[str]:
    """The trees among a file's `names` that `wanted` stands for, sorted. With no name, the file's only tree."""
    if wanted is None:
        if len(names) > 1:
            raise InputError(f'"{path}" has several trees; name one of {listing(names)}', "tree")
        return list(names)
    if wanted.strip("/") in names:
        return [wanted.strip("/")]
    patterns = wanted.strip("/").split("/")
    matches = [
        "/".join(parts)
        for parts in sorted(name.split("/") for name in names)
        if len(parts) == len(patterns) and all(map(fnmatchcase, parts, patterns))
    ]
    if not matches:
        raise InputError(f'"{path}" has no tree "{wanted}"; {suggest(wanted, names)}', "tree")
    return matches


def listing(names: Collection[str]) -> str:
    """The trees to choose from. One that is in several numbered folders is usually wanted from all of them."""
    shown = ", ".join(sorted(names)[:_MOST_SHOWN]) + (", ..." if len(names) > _MOST_SHOWN else "")
    pattern, count = Counter(re.sub(r"\d+(?=.*/)", "*", name) for name in sorted(names)).most_common(1)[0]
    return f'{shown}, or read {count} of them with the wildcard "{pattern}"' if count > 1 else shown


@contextmanager
def _plain_name(path: str) -> Iterator[str]:
    """A name that ROOT reads as this file. It gives # ? $ | a meaning, has no way to quote them, and a chain also
    takes what follows ".root/" for a tree."""
    if not (re.search(r"[#?$|]|\.root/|\.zip$", path) and os.path.isfile(path)):  # noqa: PTH113
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="tmvacv-") as folder:
        link = Path(folder, "file.root")
        link.symlink_to(Path(path).absolute())
        yield str(link)


@contextmanager
def open_file(path: str) -> Iterator[Any]:
    with LOCK, _plain_name(path) as name:
        cpp = compiled("trees.h")
        file = cpp.OpenFile(name)
        if not file:
            reason = str(cpp.Errors.First()).replace(name, path) or "it is not a ROOT file, or is cut short"
            if not path.endswith(".root"):
                reason += '; if it is a table, set format to "csv" or "parquet"'
            raise InputError(f'cannot open "{path}": {reason}', "files")
        root().SetOwnership(file, True)
        try:
            if file.TestBit(root().TFile.kRecovered):
                raise InputError(f'"{path}" is cut short or was never closed; copy or write it again', "files")
            yield file
        finally:
            file.Close()


@contextmanager
def open_tree(path: str, name: str) -> Iterator[Any]:
    with open_file(path) as file:
        yield get_tree(file, path, find_trees(file, path, name)[0])


def get_tree(file: Any, path: str, name: str) -> Any:
    if not is_tree(tree := file.Get(name) or None):
        raise InputError(f'ROOT cannot read the tree "{name}" of "{path}"; copy or write the file again', "files")
    return tree


def find_trees(file: Any, path: str, wanted: str | None) -> list[str]:
    """As `choose_trees`, but a name may also be one that only ROOT resolves, such as "T;1"."""
    if wanted and not is_wildcard(wanted) and is_tree(file.Get(wanted.lstrip("/")) or None):
        return [wanted.lstrip("/")]
    if not (names := set(tree_names(file))):
        raise InputError(
            f'"{path}" holds no TTree; an RNTuple is read only from a local file, and has no friends', "files"
        )
    return choose_trees(path, wanted, names)


def tree_names(directory: Any) -> Iterator[str]:
    for key in directory.GetListOfKeys():
        if key.GetClassName() in ("TTree", "TNtuple", "TNtupleD"):
            yield key.GetName()
        elif key.GetClassName().startswith("TDirectory"):
            yield from (f"{key.GetName()}/{name}" for name in tree_names(key.ReadObj()))


@contextmanager
def befriended(paths: list[str], name: str | None, friends: Sequence[Friend], notes: list[str]) -> Iterator[Any]:
    """A chain of the files' trees, with a chain for each friend."""
    with ExitStack() as stack:
        main, sizes = _chain(paths, name, stack, notes)
        for friend in friends:
            with inside("friends"):
                chain, friend_sizes = _chain(friend.paths, friend.tree, stack, notes, indexed=True)
                if not chain.GetTreeIndex():
                    _check_in_step(friend.paths[0], friend_sizes, sizes)
            main.AddFriend(chain, friend.alias or str(chain.GetName()))
            stack.callback(main.RemoveFriend, chain)  # which also keeps it alive: a chain does not own its friends
        yield main


def _chain(
    paths: list[str], wanted: str | None, stack: ExitStack, notes: list[str], *, indexed: bool = False
) -> tuple[Any, list[int]]:
    """The chain and the entries of each tree. If `indexed`, it has the index that its trees were saved with."""
    chain, sizes, index, seen = root().TChain(), [], None, TreeNames()
    for path in paths:
        plain = stack.enter_context(_plain_name(path))
        with open_file(path) as file:
            for name in find_trees(file, path, wanted):
                tree = get_tree(file, path, name)
                if not wanted:
                    notes += seen.notes(name, f'"{path}"')
                chain.SetName(tree.GetName())
                sizes.append(int(tree.GetEntries()))
                if sizes[-1]:
                    chain.AddFile(plain, sizes[-1], name)
                if saved := tree.GetTreeIndex():
                    index = str(saved.GetMajorName()), str(saved.GetMinorName())
    if indexed and index:  # BuildIndex would need the files sorted by it
        made = root().TTreeIndex(chain, *index)
        root().SetOwnership(made, False)
        chain.SetTreeIndex(made)
    return chain, sizes


def _check_in_step(path: str, friend_sizes: list[int], sizes: list[int]) -> None:
    if sum(friend_sizes) != sum(sizes):
        raise InputError(f'"{path}" gives {sum(friend_sizes):,} entries for the sample\'s {sum(sizes):,}')
    if friend_sizes != sizes and sorted(friend_sizes) == sorted(sizes):
        raise InputError(f'"{path}" and the files after it have the sample\'s sizes in another order; list both alike')


def files_of(tree: Any) -> list[str]:
    """Those of a TChain or a TTree; none for a tree in memory."""
    if tree.InheritsFrom("TChain"):
        return chain_files(tree)
    name = str(tree.GetCurrentFile().GetName()) if tree.GetCurrentFile() else ""
    return [name] if "://" in name else [str(Path(name).absolute())] if Path(name).is_file() else []


def chain_files(tree: Any) -> list[str]:
    """The files of a TChain, each seen to hold its tree: a chain skips one that does not, once it has tried."""
    elements = list(tree.GetListOfFiles()) if tree.InheritsFrom("TChain") else []
    for element in elements:
        with open_tree(element.GetTitle(), element.GetName()):
            pass
    if len({(element.GetTitle(), element.GetName()) for element in elements}) < len(elements):
        raise InputError("the chain lists a file twice, which would count its events twice", "files")
    paths = [str(element.GetTitle()) for element in elements]
    return [str(Path(path).absolute()) if Path(path).exists() else path for path in paths]  # a URL stays
