"""Expressions on anything that has named columns.

Bare columns of numbers are read as they are. For all else the columns are copied into a TTree,
because only TTreeFormula gives TMVA's values.
"""

import functools
import re
import tempfile
import warnings
from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from tmvacv._root import tfiles, trees
from tmvacv._root.leaves import Offer
from tmvacv._root.trees import ALL, BY_ENTRY, Columns, Lists, Named
from tmvacv.errors import InputError, suggest
from tmvacv.sources.source import noted
from tmvacv.support.values import Array

_BASKET = 100_000  # entries


class Columnar:
    names: list[str]
    entries: int

    def __init__(self, title: str) -> None:
        self.title = title
        self.tree: str | None = None
        self.notes: list[str] = []
        self.synonyms: dict[str, str] = {}  # other names that a column answers to

    def offers(self) -> list[Offer]:
        raise NotImplementedError

    def column(self, name: str, start: int, stop: int, *, is_id: bool) -> Any:
        """A numpy array of numbers, or an awkward array of texts or of lists of numbers.

        A missing number is NaN, and a missing list is empty.
        """
        raise NotImplementedError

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
        # A name is also known without its spaces, which is how an expression and a weight file spell it.
        names = {name.replace(" ", ""): name for name in self.names} | self.synonyms
        names |= {name: name for name in self.names}
        stop, texts = min(stop, self.entries), [text for text, _ in cuts + columns]
        for text, role in cuts + columns:
            if text.isidentifier() and text not in names and text not in ("true", "false", "pi"):
                remedy = "; ".join([suggest(text, self.names), *self.notes[:1]])  # the header may be a wrong line
                raise InputError(f'{role} "{text}": {self.title} has no column "{text}"; {remedy}')
        ids = mentioned(texts[-1:], names) if last_is_id else []
        loaded = {name: self.column(names[name], start, stop, is_id=name in ids) for name in mentioned(texts, names)}
        may_be_plain = not (cuts or lists.by_element)
        if may_be_plain and (plain := as_they_are(loaded.get, texts, self.entries, start, stop, last_is_id, inputs)):
            return plain
        # Any text may name a column, but not a branch.
        branches = {name: name if _is_plain(name) else f"tmvacv_{i}" for i, name in enumerate(loaded)}
        formulas = {text: _with_branches(text, branches) for text in texts}
        with tempfile.TemporaryDirectory(prefix="tmvacv-") as folder:
            # The tree is a stretch of the source, so it cannot count the entries itself.
            content = {"tmvacv_entry": np.arange(start, stop), "tmvacv_entries": np.full(stop - start, self.entries)}
            content |= {branches[name]: column for name, column in loaded.items()}
            with (path := Path(folder, "columns.root")).open("w+b") as stream:
                write_tree(stream, "T", content, compression=None)
            with tfiles.open_tree(str(path), "T") as tree:
                read = trees.read(
                    tree,
                    self.title,
                    cuts,
                    columns,
                    last_is_id=last_is_id,
                    inputs=inputs,
                    lists=lists,
                    formulas=formulas,
                    branches=branches,
                    known=self.names,
                )
        return noted(self, replace(read, total=self.entries, entries=read.entries + start))


def mentioned(texts: list[str], names: Collection[str]) -> list[str]:
    """The columns that these expressions use."""
    words = {word for text in texts for word in ([text] if text in names else _words(text))}
    return [name for name in names if name in words]


def _is_plain(name: str) -> bool:
    return name.isidentifier() and name.isascii()


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d][\w.]*", re.sub(r'"[^"]*"', "", text))


def as_they_are(
    load: Callable[[str], Any], texts: list[str], total: int, start: int, stop: int, last_is_id: bool, inputs: int
) -> Columns | None:
    """The result, if each of the texts is a column of numbers. They are loaded one at a time, to save memory."""
    singles = np.empty((stop - start, inputs), np.float32, order="F")
    values, ids = np.empty((stop - start, len(texts) - inputs), order="F"), np.empty(0, np.int64)
    for index in reversed(range(len(texts))):
        column = load(texts[index])
        if not isinstance(column, np.ndarray) or column.ndim != 1:
            return None
        if last_is_id and index == len(texts) - 1:
            if column.dtype.kind not in "iu":  # it may have been rounded, which needs a closer look
                return None
            ids = column.astype(np.int64)
        if index >= inputs:
            values[:, index - inputs] = column
            continue
        with np.errstate(over="ignore", invalid="ignore"):  # a formula's value is a double before it is a float
            singles[:, index] = column if column.dtype == np.float32 else column.astype(np.float64, copy=False)
    return Columns(total, values, np.arange(start, stop), ids, {}, inputs=singles)


def _with_branches(text: str, branches: Mapping[str, str]) -> str:
    if text in branches:
        return branches[text]
    text = re.sub(r"\b(Local)?Entr(y|ies)\$", lambda word: f"tmvacv_entr{word[2]}", text)
    return re.sub(r'"[^"]*"|[^\W\d][\w.]*', lambda word: branches.get(word[0], word[0]), text)


def write_tree(stream: BinaryIO, tree_name: str, columns: Mapping[str, Any], **settings: Any) -> None:
    """A ROOT file with one TTree, of columns as `Columnar.column` gives them."""
    import uproot

    count = len(next(iter(columns.values())))
    with uproot.recreate(stream, **settings) as file:
        types = {
            name: column.dtype if isinstance(column, np.ndarray) else column.type.content
            for name, column in columns.items()
        }
        tree = file.mktree(tree_name, types, counter_name=lambda name: f"tmvacv_n_{name}")
        for first in range(0, count, _BASKET):
            tree.extend({name: column[first : first + _BASKET] for name, column in columns.items()})


@functools.cache
def awkward() -> Any:
    import awkward

    # It shows its own use of a deprecated part of numpy to users, who can do nothing about it.
    warnings.filterwarnings("ignore", "Setting the shape", DeprecationWarning, "awkward")
    return awkward


def text_column(items: list[str | None]) -> Any:
    return awkward().Array(["", *(item or "" for item in items)])[1:]  # an empty list would have no type


def list_column(numbers: Array, counts: Array) -> Any:
    is_char = numbers.dtype in (np.int8, np.uint8)  # a formula would take a list of them for text
    return awkward().unflatten(numbers.astype(np.int16) if is_char else numbers, counts)


def refuse_rounded(ids: Array, exact_up_to: float, name: str, title: str) -> None:
    """For ids that were stored with fewer bits than their array has."""
    if (np.abs(ids) > exact_up_to).any():
        raise InputError(
            f'the column "{name}" of {title} is stored with too few bits, which has rounded numbers of this size; '
            "use the integer column with the event number"
        )


def unusable(name: str, title: str, kind: object) -> InputError:
    return InputError(f'the column "{name}" of {title} has the type {kind}; use numbers, lists of them, or text')
