"""A first look at a file, to write a study for it."""

import numpy as np

from tmvacv._root.leaves import Offer
from tmvacv.errors import InputError
from tmvacv.events.roles import WEIGHT
from tmvacv.sources.source import Source
from tmvacv.support.values import Array

Survey = dict[Offer, Array]

_ENTRIES = 20_000
_DERIVED_ENTRIES = 1_000  # a formula is slower than a column, and a tree may have a thousand lists


def survey(source: Source, label: str | None) -> list[Survey]:
    """The first values of all that the source offers; with a label, once for each class that it holds.

    What cannot be read is left out, and a column among it gets a note.
    """
    classes = [np.arange(min(source.entries, _ENTRIES))]
    if label:
        read = source.read([], [(label, "label")], last_is_id=False)
        classes = [read.entries[read.values[:, 0] == value] for value in np.unique(read.values)[::-1]]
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
