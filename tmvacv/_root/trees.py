"""Reads columns from ROOT trees."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tmvacv._root.formulas import (
    computes_with_text,
    first_leaves,
    names_in,
    refuse_misread,
    unlooped_lists,
    with_sound_logs,
)
from tmvacv._root.session import LOCK, compiled, strings
from tmvacv.errors import InputError, suggest
from tmvacv.support.values import Array

# An expression, and what the user knows it as: "variable", "cut", "weight", ...
Named = tuple[str, str]
ALL = 2**62  # as `stop`, the end of any tree


class NotANumber(InputError):
    """An expression gives text or an object."""


@dataclass(frozen=True)
class Reason:
    """Why entries were dropped. `text` ends the sentence "These entries ...".

    role: of the expression that dropped them. is_missing: whether they lack its value, and did not just fail it.
    """

    text: str
    role: str | None = None
    is_missing: bool = False

    @property
    def is_loss(self) -> bool:
        """The rows lack a value or have a NaN. Failing a cut is no loss, as the user asked for it."""
        return self.is_missing or not self.role


@dataclass(frozen=True)
class Lists:
    """How lists are read.

    by_element: whether an entry gives a row for each element of its lists, and not just one.
    optional: the roles of the columns that are NaN where they lack a value. Any other column drops such a row.
    """

    by_element: bool = False
    optional: tuple[str, ...] = ()


BY_ENTRY = Lists()


@dataclass(frozen=True)
class Columns:
    """The rows that one tree gave, with the entry of each. `dropped` counts the others by their reason.

    inputs: the first columns in float32, as TMVA holds them, if they were asked for so. `values` has the others in
        float64. Either may be stored by rows or by columns.
    notes: what the user should know about the expressions.
    shortened: those notes that say that a kept entry has a list of which only the first element was read. TMVA reads
        it so too, which makes it right for applying a model, but nobody means to train on it.
    elements: if it was read by element, each row's place in its entry's lists. lists: the expressions that are lists.
    """

    total: int
    values: Array
    entries: Array
    ids: Array
    dropped: dict[Reason, int]
    notes: tuple[str, ...] = ()
    shortened: tuple[str, ...] = ()
    inputs: Array = field(default_factory=lambda: np.empty((0, 0), np.float32))
    elements: Array = field(default_factory=lambda: np.empty(0, np.int32))
    lists: frozenset[str] = frozenset()


def read(
    tree: Any,
    source: str,
    cuts: list[Named],
    columns: list[Named],
    *,
    last_is_id: bool,
    start: int = 0,
    stop: int = ALL,
    inputs: int = 0,
    lists: Lists = BY_ENTRY,
    formulas: Mapping[str, str] | None = None,
    branches: Mapping[str, str] | None = None,
    known: list[str] | None = None,
) -> Columns:
    """Evaluate `columns` on the entries that pass `cuts`. `source` names the tree in messages.

    For a tree that is a partial copy: `formulas` spells each expression for it, `branches` has its name for each
    column that it holds, and `known` has all of the original's columns.
    """
    if tree.GetEntryList() or tree.GetEventList():
        raise InputError(f"{source} has an entry list, which TMVA ignores; give the selection as a cut")
    named = cuts + columns
    spelt = [(formulas or {}).get(text, text) for text, _ in named]
    for text, (given, role) in zip(spelt, named, strict=True):
        if not tree.GetBranch(text):
            refuse_misread(text, f'{role} "{given}"', known or [])
            if computes_with_text(text, tree):
                raise InputError(
                    f'{role} "{given}" takes text in {source} for a number; text can only be compared, as in name=="s"'
                )
    # In a cut, a comparison with NaN is false, as in C++. A label is no such cut: it must not make a NaN background.
    plain_cuts = sum(role != "label" for _, role in cuts)
    spelt[:plain_cuts] = [with_sound_logs(text, tree) for text in spelt[:plain_cuts]]
    with LOCK:
        layout = compiled("trees.h").Layout()
        layout.cuts, layout.unwatched, layout.inputs = len(cuts), plain_cuts, inputs
        layout.hasId, layout.byElement = last_is_id, lists.by_element
        layout.isOptional = [0] * len(cuts) + [int(role in lists.optional) for _, role in columns]
        scan = compiled("trees.h").Scanner(tree, strings(spelt), layout).Read(start, stop)
    if problem := str(scan.problem):
        if problem == "unreadable":
            raise InputError(f"{source} cannot be read to its end: {str(scan.detail).strip()}")
        kind = NotANumber if problem == "type" else InputError
        raise kind(_explain(problem, str(scan.detail), named[scan.culprit], tree, source, known))
    entries, notes, shortened = _copy(scan.entries, np.int64), [], []
    looped = frozenset(given for (given, _), is_looped in zip(named, scan.isList, strict=True) if is_looped)
    for index, (text, (given, role)) in enumerate(zip(spelt, named, strict=True)):
        if start >= min(stop, scan.total) or (tree.GetBranch(text) and not text.isidentifier()):
            continue
        notes += [f'{role} "{given}" {problem}' for problem in first_leaves(tree, text)]
        if lists.by_element and given not in looped and "Iteration$" in text and "$(" not in text:
            raise InputError(f'{role} "{given}" has no list to count; name one, as in Iteration$+0*Jet_pt')
        for has_several, remedy in () if given in looped else unlooped_lists(tree, text):
            several = _passing(tree, has_several, start, stop)
            for original, branch in (branches or {}).items():
                remedy = re.sub(rf"\b{branch}\b", original.replace("\\", r"\\"), remedy)
            note = f'{role} "{given}" reads only the first element of a list that has several; {remedy}'
            if np.isin(several, entries).any():
                shortened.append(note)
            elif len(several) and index < len(cuts):
                notes.append(note)
    dropped = {}
    for (text, role), rejected, missing in zip(named, scan.rejected, scan.missing, strict=True):
        if rejected:
            dropped[Reason(f'fail the {role} "{text}"', role)] = int(rejected)
        if missing:
            dropped[Reason(f'lack a value for the {role} "{text}"', role, is_missing=True)] = int(missing)
    return Columns(
        total=int(scan.total),
        values=_copy(scan.values, np.float64).reshape(len(entries), len(columns) - inputs),
        inputs=_copy(scan.inputs, np.float32).reshape(len(entries), inputs),
        entries=entries,
        ids=_copy(scan.ids, np.int64),
        dropped=dropped,
        notes=(*notes, *shortened),
        shortened=tuple(shortened),
        elements=_copy(scan.elements, np.int32),
        lists=looped,
    )


def _passing(tree: Any, cut: str, start: int, stop: int) -> Array:
    with LOCK:
        layout = compiled("trees.h").Layout()
        layout.cuts, layout.unwatched, layout.isOptional = 1, 1, [0]
        scan = compiled("trees.h").Scanner(tree, strings([cut]), layout).Read(start, stop)
    return _copy(scan.entries, np.int64)


def _copy(vector: Any, dtype: type) -> Array:
    if not vector.size():
        return np.empty(0, dtype)
    view = vector.data()
    view.reshape((vector.size(),))
    return np.frombuffer(view, dtype, vector.size()).copy()


def _explain(problem: str, detail: str, culprit: Named, tree: Any, source: str, known: list[str] | None) -> str:
    text, role = culprit
    if problem == "value":
        return f'{source} cannot be read to its end: {role} "{text}" fails at {detail.strip()}'
    if problem == "division":
        return f'{role} "{text}" takes % of 0 at {detail} of {source}; test for 0 first, as in n!=0 && k%n==1'
    if problem == "index":
        return f'{role} "{text}" has an index below 0 in {source}; use max(0, ...) for it'
    if problem == "rounded":
        stored = re.sub(r'"tmvacv_\d+"', "its column", detail)
        return (
            f'{role} "{text}": in {source}, {stored}, which has rounded '
            "numbers of this size; use the integer branch with the event number"
        )
    if problem == "type":
        return f'{role} "{text}" is text or an object in {source}; use a number, a comparison or a member'
    if problem == "several":
        leaves = (name for name in names_in(text) if _is_array(tree, name))
        array = next(leaves, text)
        remedy = ", or set rows: element for a row for each" if role == "variable" else ""
        return f'{role} "{text}" has several values per event; use {array}[0] or Sum$({array}){remedy}'
    if problem == "lengths":
        return (
            f'{role} "{text}" has {detail} rows in {source}; with rows: element all lists must be equally long, '
            "so take one value of any other list, as in x[0] or Sum$(x)"
        )
    unknown = re.search(r'Bad numerical expression : "([\w.]+)(\[[^"]*)?"', detail)
    if unknown and unknown[1] in text and not tree.GetBranch(unknown[1]):
        branches = known or [leaf.GetBranch().GetName() for leaf in tree.GetListOfLeaves()]
        kind = "column" if known else "branch"
        return f'{role} "{text}": {source} has no {kind} "{unknown[1]}"; {suggest(unknown[1], branches)}'
    if re.search(r'Bad numerical expression : "[^"]*,', detail):
        return f'{role} "{text}" has a stray comma; write decimals with a point, and each variable as an item of a list'
    if any(leaf.GetTypeName().startswith("bitset<") for leaf in filter(None, map(tree.GetLeaf, names_in(text)))):
        return f'{role} "{text}" uses a std::bitset in {source}, which ROOT cannot read without its dictionary'
    if "enabled" in detail:
        return f'{role} "{text}" needs a branch that is switched off in {source}; call SetBranchStatus("*", 1)'
    reason = detail.replace("tmvacv_", "").strip().rstrip(".") or "ROOT does not understand it"
    return f'{role} "{text}" is not valid in {source}: {reason}; write it as for TTree::Draw'


def _is_array(tree: Any, name: str) -> bool:
    leaf = tree.GetLeaf(name)
    return bool(leaf) and (bool(leaf.GetLeafCount()) or leaf.GetLenStatic() > 1 or "<" in leaf.GetTypeName())
