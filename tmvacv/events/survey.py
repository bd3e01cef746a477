"""A first look at a file, to write a study for it."""

import numpy as np

from tmvacv.errors import InputError
from tmvacv.sources.source import Source
from tmvacv.values import Array

Survey = dict[str, Array]

_ENTRIES = 20_000
# How signal and background are commonly written.
_NUMBERS = [("1", "0"), ("1", "-1")]
_WORDS = [("s", "b"), ("sig", "bkg"), ("sig", "bg"), ("signal", "background")]


def survey(source: Source, label: str | None) -> list[Survey]:
    """The first values in each column of numbers; with a label, once for each class that the source holds."""
    if not source.entries:
        raise InputError(f"{source.title} has no entries")
    names = source.numbers()
    columns = [(name, "column") for name in names] or [("Entry$", "column")]
    if not label:
        return [dict(zip(names, source.read([], columns, last_is_id=False, stop=_ENTRIES).values.T, strict=False))]
    read = source.read([], [(label, "label")], last_is_id=False)
    surveys = []
    for value in (1, 0):
        if len(rows := read.entries[read.values[:, 0] == value]):
            own = source.read([], columns, last_is_id=False, start=int(rows[0]), stop=int(rows[0]) + _ENTRIES)
            surveys.append(dict(zip(names, own.values[np.isin(own.entries, rows)].T, strict=False)))
    return surveys


def label_expression(source: Source, label: str) -> str:
    """An expression that is 1 for signal and 0 for background, from one such or from the column with the class."""
    if not source.entries:
        raise InputError(f"{source.title} has no entries")
    bare = label.replace(" ", "")
    pairs = _NUMBERS
    try:
        source.read([], [(label, "label")], last_is_id=False, stop=1)
    except InputError as error:
        if "is text" not in error.problem:
            raise
        cases = (str.lower, str.capitalize, str.upper)
        pairs = [(f'"{case(signal)}"', f'"{case(background)}"') for signal, background in _WORDS for case in cases]
    operand = bare if bare.isidentifier() else f"({label})"
    for signal, background in pairs:
        is_either = f"{operand}=={signal} || {operand}=={background}"
        if source.read([], [(is_either, "label")], last_is_id=False).values.sum() == source.entries:
            return label if background == "0" else f"{operand}=={signal}"
    raise InputError(
        f'the label "{label}" is not 1 and 0, 1 and -1, or s and b in {source.title}; '
        f'give an expression that is 1 for signal, such as {operand}==2 or {operand}=="higgs"'
    )
