"""The one value that stands for a NaN or an absent element."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tmvacv.errors import first_few
from tmvacv.events.variable import Variable
from tmvacv.support import values
from tmvacv.support.values import Array

_LARGEST = 1e38  # that a float holds


def parse_placeholder(given: Any) -> float | None:
    return None if given is None else values.number(given, "missing", at_least=-_LARGEST, at_most=_LARGEST)


def filled(columns: Array, placeholder: float | None) -> Array:
    """With the placeholder for each NaN."""
    if placeholder is None or not (is_nan := np.isnan(columns)).any():
        return columns
    return np.where(is_nan, columns.dtype.type(placeholder), columns)


def is_present(column: Array, placeholder: float | None) -> Array:
    """Marks the real values. A file may hold the placeholder in single precision."""
    present = np.isfinite(column)
    return present if placeholder is None else present & (column != placeholder) & (column != np.float32(placeholder))


def unfilled(column: Array, placeholder: float | None) -> Array:
    """With NaN for each placeholder."""
    return column if placeholder is None else np.where(is_present(column, placeholder), column, np.nan)


def placeholder_notes(blocks: Sequence[Array], variables: Sequence[Variable], placeholder: float) -> Iterator[str]:
    """`blocks` are the inputs of each sample, before they are filled."""
    lacks, is_below, is_above = np.any(
        [[np.isnan(x).any(axis=0), (x < placeholder).any(axis=0), (x > placeholder).any(axis=0)] for x in blocks],
        axis=0,
    )
    if names := [f'"{variables[j].name}"' for j in np.flatnonzero(lacks & is_below & is_above).tolist()]:
        yield (
            f"missing: {placeholder:g} lies among the real values of {first_few(names)}, so a model cannot tell "
            "them apart; choose a value outside their range"
        )
