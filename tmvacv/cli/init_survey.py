"""A first look at a file, to write a study for it."""

import numpy as np

from tmvacv._root.leaves import Offer
from tmvacv._root.trees import NotANumber
from tmvacv.errors import InputError
from tmvacv.events.roles import WEIGHT
from tmvacv.sources.source import Source
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TWO_CLASSES

Survey = dict[Offer, Array]

_ENTRIES = 20_000
_DERIVED_ENTRIES = 1_000  # a formula is slower than a column, and a tree may have a thousand lists
# How signal and background are commonly written.
_NUMBERS = [("1", "0"), ("1", "-1")]
_WORDS = [("s", "b"), ("sig", "bkg"), ("sig", "bg"), ("signal", "background")]


def survey(source: Source, label: str | None) -> list[Survey]:
    """The first values of all that the source offers; with a label, once for each class that it holds.

    What cannot be read is left out, and a column among it gets a note.
    """
    if not source.entries:
        raise InputError(f"{source.title} has no entries")
    classes = [np.arange(min(source.entries, _ENTRIES))]
    if label:
        read = source.read([], [(label, "label")], last_is_id=False)
        classes = [read.entries[read.values[:, 0] == value] for value in TWO_CLASSES.classes.values()]
    offers = list(dict.fromkeys(source.offers()))
    columns, derived = ([offer for offer in offers if bool(offer.origin) == kind] for kind in (False, True))
    return [
        _values(source, columns, rows[rows < rows[0] + _ENTRIES])
        | _values(source, derived, rows[rows < rows[0] + _DERIVED_ENTRIES])
        for rows in classes
        if len(rows)
    ]


def _values(source: Source, offers: list[Offer], rows: Array) -> Survey:
    """All at once, or else by halves, down to the ones that fail."""
    if not offers:
        return {}
    columns = [(offer.expression, "column") for offer in offers]
    try:
        read = source.read([], columns, last_is_id=False, start=int(rows[0]), stop=int(rows[-1]) + 1)
        if read.dropped:
            raise InputError(f"in {source.title}, some entries {next(iter(read.dropped)).text}")
    except InputError as error:
        if error.place or (len(offers) == 1 and WEIGHT.fullmatch(offers[0].expression)):
            raise  # a key must settle it, or the study would lack its weights
        if len(offers) > 1:
            half = len(offers) // 2
            return _values(source, offers[:half], rows) | _values(source, offers[half:], rows)
        if not offers[0].origin:
            source.notes.append(f"left out a column: {error}")
        return {}
    return dict(zip(offers, read.values[np.isin(read.entries, rows)].T, strict=True))


def label_expression(source: Source, label: str) -> str:
    """An expression that is 1 for signal and 0 for background, from one such or from the column with the class."""
    if not source.entries:
        raise InputError(f"{source.title} has no entries")
    bare = label.replace(" ", "")
    pairs = _NUMBERS
    try:
        source.read([], [(label, "label")], last_is_id=False, stop=1)
    except NotANumber:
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
