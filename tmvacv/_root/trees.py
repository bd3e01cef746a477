"""Reads columns from ROOT trees."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np

from tmvacv._root.session import LOCK, compiled, root, strings
from tmvacv.errors import InputError, inside, suggest
from tmvacv.values import Array

# An expression, and what the user knows it as: "variable", "cut", "weight", ...
Named = tuple[str, str]
ALL = 2**62  # as `stop`, the end of any tree


@dataclass(frozen=True)
class Columns:
    """What one tree gave. `dropped` counts the other entries by their reason."""

    total: int
    values: Array
    entries: Array
    ids: Array
    dropped: dict[str, int]


@dataclass(frozen=True)
class Friend:
    paths: list[str]
    tree: str | None
    alias: str | None


def is_tree(candidate: object) -> bool:
    return hasattr(candidate, "InheritsFrom") and bool(candidate.InheritsFrom("TTree"))


@contextmanager
def _opened(path: str) -> Iterator[Any]:
    with LOCK:
        cpp = compiled("trees.h")
        file = cpp.OpenFile(path)
        if not file:
            reason = str(cpp.Errors.First()) or "it is not a ROOT file, or is cut short"
            reason += "; a table's name must end in .csv or .parquet" * (".root" not in path)
            raise InputError(f'cannot open "{path}": {reason}', "files")
        root().SetOwnership(file, True)
        try:
            if file.TestBit(root().TFile.kRecovered):
                raise InputError(f'"{path}" is cut short or was never closed; copy or write it again', "files")
            yield file
        finally:
            file.Close()


@contextmanager
def open_tree(path: str, name: str | None) -> Iterator[Any]:
    """The tree `name` of a file or, with no name, its only tree."""
    with _opened(path) as file:
        yield _find_tree(file, path, name)


@contextmanager
def befriended(paths: list[str], name: str | None, friends: Sequence[Friend]) -> Iterator[Any]:
    """A chain of the files' trees, with a chain for each friend."""
    main, sizes = _chain(paths, name)
    chains = []  # a chain does not own its friends
    try:
        for friend in friends:
            with inside("friends"):
                chain, own = _chain(friend.paths, friend.tree, indexed=True)
                if not chain.GetTreeIndex():
                    _check_in_step(friend.paths[0], own, sizes)
            chains.append(chain)
            main.AddFriend(chain, friend.alias or str(chain.GetName()))
        yield main
    finally:
        for chain in chains:
            main.RemoveFriend(chain)


def _chain(paths: list[str], name: str | None, *, indexed: bool = False) -> tuple[Any, list[int]]:
    """The chain and the entries of each file. If `indexed`, it has the index that its trees were saved with."""
    chain, sizes, index = root().TChain(), [], None
    for path in paths:
        with open_tree(path, name) as tree:
            folder = str(tree.GetDirectory().GetPath()).rpartition(":/")[2]
            chain.SetName(tree.GetName())
            sizes.append(int(tree.GetEntries()))
            if sizes[-1]:
                chain.AddFile(path, sizes[-1], f"{folder}/{tree.GetName()}".lstrip("/"))
            if own := tree.GetTreeIndex():
                index = str(own.GetMajorName()), str(own.GetMinorName())
    if indexed and index:  # BuildIndex would need the files sorted by it
        made = root().TTreeIndex(chain, *index)
        root().SetOwnership(made, False)
        chain.SetTreeIndex(made)
    return chain, sizes


def _check_in_step(path: str, own: list[int], sizes: list[int]) -> None:
    if sum(own) != sum(sizes):
        raise InputError(f'"{path}" gives {sum(own):,} entries for the sample\'s {sum(sizes):,}')
    if own != sizes and sorted(own) == sorted(sizes):
        raise InputError(f'"{path}" and the files after it have the sample\'s sizes in another order; list both alike')


def tree_names(path: str) -> list[str]:
    with _opened(path) as file:
        return sorted(set(_tree_names(file)))


def _find_tree(file: Any, path: str, name: str | None) -> Any:
    if name is not None and is_tree(tree := file.Get(name.lstrip("/")) or None):
        return tree
    names = sorted(set(_tree_names(file)))
    if not names:
        raise InputError(
            f'"{path}" holds no TTree; an RNTuple is read only from a local file, and has no friends', "files"
        )
    if name is not None:
        raise InputError(f'"{path}" has no tree "{name}"; {suggest(name, names)}', "tree")
    if len(names) > 1:
        raise InputError(f'"{path}" has several trees; name one of {", ".join(names)}', "tree")
    return file.Get(names[0])


def _tree_names(directory: Any) -> Iterator[str]:
    for key in directory.GetListOfKeys():
        if key.GetClassName() in ("TTree", "TNtuple", "TNtupleD"):
            yield key.GetName()
        elif key.GetClassName().startswith("TDirectory"):
            yield from (f"{key.GetName()}/{name}" for name in _tree_names(key.ReadObj()))


def scalar_branches(tree: Any) -> list[str]:
    """The branches that hold one number per entry."""
    numeric = re.compile(r"U?(Char|Short|Int|Long|Long64)_t|(Float|Double|Bool|Float16|Double32)_t")
    return [
        leaf.GetBranch().GetName()
        for leaf in tree.GetListOfLeaves()
        if numeric.fullmatch(leaf.GetTypeName())
        and leaf.ClassName() != "TLeafC"
        and leaf.GetLenStatic() == 1
        and not leaf.GetLeafCount()
        and leaf.GetBranch().GetNleaves() == 1
    ]


def read(
    tree: Any,
    source: str,
    cuts: list[Named],
    columns: list[Named],
    *,
    last_is_id: bool,
    start: int = 0,
    stop: int = ALL,
    formulas: Mapping[str, str] | None = None,
    known: list[str] | None = None,
) -> Columns:
    """Evaluate `columns` on the entries that pass `cuts`. `source` names the tree in messages.

    For a tree that is a partial copy: `formulas` spells each expression for it, and `known` has the original's columns.
    """
    if tree.GetEntryList() or tree.GetEventList():
        raise InputError(f"{source} has an entry list, which TMVA ignores; give the selection as a cut")
    named = cuts + columns
    spelt = [(formulas or {}).get(text, text) for text, _ in named]
    for text, (given, role) in zip(spelt, named, strict=True):
        if not tree.GetBranch(text):
            _refuse_misread(text, f'{role} "{given}"', known or [])
            if _computes_with_text(text, tree):
                raise InputError(
                    f'{role} "{given}" takes text in {source} for a number; text can only be compared, as in name=="s"'
                )
    # In a cut, a comparison with NaN is false, as in C++. A label is no such cut: it must not make a NaN background.
    plain_cuts = sum(role != "label" for _, role in cuts)
    spelt[:plain_cuts] = [_with_sound_logs(text, tree) for text in spelt[:plain_cuts]]
    with LOCK:
        scan = compiled("trees.h").ScanTree(tree, strings(spelt), len(cuts), plain_cuts, last_is_id, start, stop)
    if problem := str(scan.problem):
        if problem == "unreadable":
            raise InputError(f"{source} cannot be read to its end: {str(scan.detail).strip()}")
        if problem == "index":
            text, role = named[scan.culprit]
            raise InputError(f'{role} "{text}" has an index below 0 in {source}; use max(0, ...) for it')
        raise InputError(_explain(problem, str(scan.detail), named[scan.culprit], tree, source, known))
    ids = _copy(scan.ids, np.int64)
    if len(ids):
        _check_id_precision(tree, spelt[-1], int(ids.max()))
    dropped = {}
    for (text, role), rejected, missing in zip(named, scan.rejected, scan.missing, strict=True):
        for reason, count in (("fail", rejected), ("lack a value for", missing)):
            if count:
                dropped[f'{reason} the {role} "{text}"'] = int(count)
    return Columns(
        total=int(scan.total),
        values=_copy(scan.values, np.float64).reshape(-1, len(columns)),
        entries=_copy(scan.entries, np.int64),
        ids=ids,
        dropped=dropped,
    )


def _refuse_misread(text: str, culprit: str, known: list[str]) -> None:
    """What TTreeFormula takes without a word, and not as it was meant."""
    bare = re.sub(r'"[^"]*"', '""', text)
    if re.search(r"\s(and|or)\s|\bnot\s", bare, re.IGNORECASE):
        raise InputError(f"{culprit} is not valid; write &&, || and ! for and, or and not")
    if re.search(r"(?<![=!<>])=(?!=)", bare):
        raise InputError(f"{culprit} has a lone =; compare with ==, >= or <=, and name a variable with :=")
    if mark := re.search("['‘’“”−–]", bare):
        raise InputError(f'{culprit} has the character {mark[0]}; ROOT knows only the plain " and -')
    if ";" in bare or re.search(r"\w\s+\w", bare):  # it would stop at the semicolon, and join the words
        remedy = "give each variable as an item of a list"
        if any(" " in name for name in known):
            remedy = f"in an expression, write a column's name without its spaces. As a name, {suggest(text, known)}"
        raise InputError(f"{culprit} has two terms with no operator between them; {remedy}")
    bare = re.sub("<<|>>|->", "+", bare)
    levels = []
    while inner := re.search(r"[(\[]([^()\[\]]*)[)\]]", bare):
        levels.append(inner[1])
        bare = f"{bare[: inner.start()]}_{bare[inner.end() :]}"
    for term in re.split(r"[&|?,]|[=!]=|(?<!:):(?!:)", ",".join([*levels, bare])):
        if len(re.findall("[<>]", term)) > 1:
            raise InputError(f"{culprit} chains comparisons, which ROOT misreads; write a<x && x<b")


def _computes_with_text(text: str, tree: Any) -> bool:
    """TTreeFormula would use the code of its first letter."""
    rest = re.sub(
        r"strstr\([^()]*\)|\(?[\w.]+\)?[=!]=[\w.\"]*|\"[=!]=[\w.]+", "", re.sub(r'"[^"]*"', '"', text).replace(" ", "")
    )
    leaves = filter(None, map(tree.GetLeaf, _names(rest)))
    return any(leaf.ClassName() == "TLeafC" or leaf.GetTypeName() in ("string", "TString") for leaf in leaves)


def _with_sound_logs(text: str, tree: Any) -> str:
    return text if tree.GetBranch(text) else re.sub(r"(?<![\w.:])(?=log(10)?\s*\()", "tmvacv_", text)


def _check_id_precision(tree: Any, text: str, largest: int) -> None:
    for name in _names(text):
        kind = leaf.GetTypeName() if (leaf := tree.GetLeaf(name)) else ""
        limit = {"Float_t": 2**24, "Double_t": 2**53}.get(kind)
        if limit and largest > limit and (name == text or tree.GetMaximum(name) > limit):
            raise InputError(
                f'event_id: the branch "{name}" is a {kind}, which has rounded the numbers above {limit:,}; '
                "use the integer branch with the event number"
            )


def _names(text: str) -> list[str]:
    return re.findall(r"[A-Za-z_][\w.]*", text)


def chain_files(tree: Any) -> list[str]:
    """The files of a TChain, each seen to hold its tree: a chain skips one that does not, once it has tried."""
    elements = list(tree.GetListOfFiles()) if tree.InheritsFrom("TChain") else []
    for element in elements:
        with open_tree(element.GetTitle(), element.GetName()):
            pass
    if len({(element.GetTitle(), element.GetName()) for element in elements}) < len(elements):
        raise InputError("the chain lists a file twice, which would count its events twice", "files")
    return [str(element.GetTitle()) for element in elements]


def _copy(vector: Any, dtype: type) -> Array:
    if not vector.size():
        return np.empty(0, dtype)
    view = vector.data()
    view.reshape((vector.size(),))
    return np.frombuffer(view, dtype, vector.size()).copy()


def _explain(problem: str, detail: str, culprit: Named, tree: Any, source: str, known: list[str] | None) -> str:
    text, role = culprit
    if problem == "type":
        return f'{role} "{text}" is text or an object in {source}; use a number, a comparison or a member'
    if problem == "several":
        leaves = (name for name in _names(text) if _is_array(tree, name))
        array = next(leaves, text)
        return f'{role} "{text}" has several values per event; use {array}[0] or Sum$({array})'
    unknown = re.search(r'Bad numerical expression : "([\w.]+)(\[[^"]*)?"', detail)
    if unknown and unknown[1] in text and not tree.GetBranch(unknown[1]):
        branches = known or [leaf.GetBranch().GetName() for leaf in tree.GetListOfLeaves()]
        kind = "column" if known else "branch"
        return f'{role} "{text}": {source} has no {kind} "{unknown[1]}"; {suggest(unknown[1], branches)}'
    if re.search(r'Bad numerical expression : "[^"]*,', detail):
        return f'{role} "{text}" has a stray comma; write decimals with a point, and each variable as an item of a list'
    if "enabled" in detail:
        return f'{role} "{text}" needs a branch that is switched off in {source}; call SetBranchStatus("*", 1)'
    reason = detail.replace("tmvacv_", "").strip().rstrip(".") or "ROOT does not understand it"
    return f'{role} "{text}" is not valid in {source}: {reason}; write it as for TTree::Draw'


def _is_array(tree: Any, name: str) -> bool:
    leaf = tree.GetLeaf(name)
    return bool(leaf) and (bool(leaf.GetLeafCount()) or leaf.GetLenStatic() > 1 or "<" in leaf.GetTypeName())
