"""Checks a user's arrays and sorts them into a signal and a background block."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from tmvacv.errors import InputError
from tmvacv.events import checks
from tmvacv.events.reading import Block, Request, single_precision
from tmvacv.events.variable import parse_variables
from tmvacv.values import Array


def as_blocks(
    x: ArrayLike,
    label: ArrayLike,
    variables: Sequence[str] | None,
    weight: ArrayLike | None,
    event_id: ArrayLike | None,
    spectators: Mapping[str, ArrayLike],
) -> tuple[list[Block], Request]:
    inputs = _numbers(x, "x")
    if inputs.ndim != 2:
        raise InputError(f"expected events × variables, got the shape {inputs.shape}", "x")
    count, width = inputs.shape
    request = Request(
        parse_variables([f"x{j}" for j in range(width)] if variables is None else variables, "variables"),
        parse_variables(list(spectators), "spectators"),
        cut=None,
        event_id=None if event_id is None else "event_id",
        folder=Path(),
    )
    checks.check_names(request.variables, request.spectators)
    if len(request.variables) != width:
        raise InputError(f"{len(request.variables)} names for {width} columns of x", "variables")
    labels = _column(label, count, "label")
    if (other := ~np.isin(labels, (0, 1))).any():
        raise InputError(f"expected 1 for signal and 0 for background, got {labels[other][0]}", "label")
    weights = np.ones(count) if weight is None else _column(weight, count, "weight").astype(np.float64)
    ids = None if event_id is None else whole_ids(_column(event_id, count, "event_id"))
    extra = np.empty((count, len(spectators)))
    for j, (name, column) in enumerate(spectators.items()):
        extra[:, j] = _column(column, count, f"spectators.{name}")

    def block(name: str, rows: Array) -> Block:
        return Block(
            name=name,
            is_signal=name == "signal",
            x=single_precision(inputs[rows]),
            spectators=extra[rows],
            weight=weights[rows],
            entry=rows,
            event_id=None if ids is None else ids[rows],
            total=len(rows),
            dropped={},
            source={"name": name, "files": []},
        )

    return [block("signal", np.flatnonzero(labels == 1)), block("background", np.flatnonzero(labels == 0))], request


def whole_ids(ids: Array) -> Array:
    """Event ids as int64. Floats pass only while they are exact."""
    limit = 2 ** (np.finfo(ids.dtype).nmant + 1) if ids.dtype.kind == "f" else 2**63
    if ids.dtype.kind not in "iuf" or not np.all((ids == np.floor(ids)) & (np.abs(ids) < limit)):
        raise InputError(f"expected whole numbers below {limit:,} in a {ids.dtype} array; pass int64", "event_id")
    return ids.astype(np.int64)


def _numbers(given: ArrayLike, place: str) -> Array:
    if np.ma.isMaskedArray(given):
        raise InputError("a masked array would lose its mask; fill or remove the masked values", place)
    try:
        array = np.asarray(given)
        return array if array.dtype.kind in "biuf" else array.astype(np.float64)
    except (TypeError, ValueError) as error:
        raise InputError(f"expected an array of numbers: {error}", place) from None


def _column(given: ArrayLike, count: int, place: str) -> Array:
    column = _numbers(given, place)
    if column.shape != (count,):
        raise InputError(f"expected one value for each of {count:,} events, got the shape {column.shape}", place)
    return column
