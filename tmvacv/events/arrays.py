"""Checks a user's arrays and sorts them into a block for each class."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tmvacv.errors import InputError, suggest
from tmvacv.events import checks
from tmvacv.events.categories import by_name
from tmvacv.events.placeholder import parse_placeholder
from tmvacv.events.reading import Block, Request, single_precision
from tmvacv.events.variable import Variable, parse_variables
from tmvacv.sources.opening import kind_of
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TWO_CLASSES


def as_blocks(
    x: ArrayLike,
    label: ArrayLike | None,
    classes: Sequence[str] | None,
    target: ArrayLike | None,
    variables: Sequence[str] | None,
    weight: ArrayLike | None,
    event_id: ArrayLike | None,
    spectators: Mapping[str, ArrayLike] | None,
    training_weight: ArrayLike | None,
    categories: Mapping[str, ArrayLike] | None,
    missing: float | None,
) -> tuple[list[Block], Request]:
    if (label is None) == (target is None) or (classes is not None and label is None):
        raise InputError("give either label, with classes if there are several, or target")
    task: Task = TWO_CLASSES if classes is None else SeveralClasses.parse(classes)
    task = task if target is None else Regression()
    inputs = _numbers(x, "x")
    if inputs.ndim != 2:
        raise InputError(f"expected events × variables, got the shape {inputs.shape}", "x")
    count, width = inputs.shape
    spectators = {} if spectators is None else dict(spectators)
    masks = {name: _mask(mask, count, f"categories.{name}") for name, mask in by_name(categories, "a mask").items()}
    request = Request(
        parse_variables([f"x{j}" for j in range(width)] if variables is None else variables, "variables"),
        parse_variables(list(spectators), "spectators"),
        cut=None,
        event_id=None if event_id is None else "event_id",
        folder=Path(),
        task=task,
        target=None if target is None else Variable("target", "target"),
        categories=dict.fromkeys(masks),
        missing=parse_placeholder(missing),
    )
    checks.check_names(request)
    if len(request.variables) != width:
        raise InputError(f"{len(request.variables)} names for {width} columns of x", "variables")
    columns = {"label": label, "target": target, "weight": weight, "event_id": event_id}
    columns["training_weight"] = training_weight
    notes = tuple(_lost_in_conversion(x, variables, columns))
    labels = np.zeros(count) if label is None else _labels(label, count, task)
    targets = None if target is None else _column(target, count, "target").astype(np.float64)
    weights = np.ones(count) if weight is None else _column(weight, count, "weight").astype(np.float64)
    in_training = None if training_weight is None else _column(training_weight, count, "training_weight")
    ids = None if event_id is None else whole_ids(_column(event_id, count, "event_id"))
    extra = np.empty((count, len(spectators)))
    for j, (name, column) in enumerate(spectators.items()):
        extra[:, j] = _column(column, count, f"spectators.{name}")

    def block(name: str, label: int) -> Block:
        rows = np.flatnonzero(labels == label)
        return Block(
            name=name,
            label=label,
            x=single_precision(inputs[rows]),
            spectators=extra[rows],
            weight=weights[rows],
            entry=rows,
            event_id=None if ids is None else ids[rows],
            total=len(rows),
            dropped={},
            source={"name": name, "files": []},
            notes=notes,
            target=None if targets is None else targets[rows],
            training_weight=None if in_training is None else in_training[rows].astype(np.float64),
            in_category=np.column_stack([mask[rows] for mask in masks.values()]) if masks else None,
        )

    return [block(name, label) for name, label in task.classes.items()], request


def _mask(given: ArrayLike, count: int, place: str) -> Array:
    if isinstance(given, str) or not np.isin(column := _column(given, count, place), (0, 1)).all():
        raise InputError("expected True or False for each event, such as njet == 0", place)
    return column.astype(bool)


def _labels(given: ArrayLike, count: int, task: Task) -> Array:
    if task.outputs and np.ndim(given) == 1 and all(isinstance(name, str) for name in np.asarray(given)[:1]):
        names, places = np.unique(np.asarray(given, str), return_inverse=True)
        for name in sorted(set(names) - task.classes.keys()):
            raise InputError(f'"{name}" is none of the classes; {suggest(name, task.classes)}', "label")
        given = np.array([task.written_labels[name] for name in names])[places]
    written, labels = _column(given, count, "label"), np.full(count, -1)
    for name, value in task.written_labels.items():
        labels[written == value] = task.classes[name]
    if (other := labels < 0).any():
        remedy = "" if task.outputs else "; for more than two, name them in classes"
        raise InputError(f"expected {checks.label_values(task)}, got {written[other][0]}{remedy}", "label")
    return labels


def _lost_in_conversion(x: Any, variables: Sequence[str] | None, columns: Mapping[str, Any]) -> Iterator[str]:
    """A DataFrame is read by position, where a pandas user expects its names and its index to count."""
    if kind_of(x) != "DataFrame":
        return
    names = [name for name in x.columns if isinstance(name, str)]
    if names and variables is None:
        yield "from_arrays calls the columns x0, x1, ...; to keep their names, give variables=frame.columns"
    if variables is not None and list(variables) != names and set(variables) == set(names):
        yield f"from_arrays takes the columns in their order, {', '.join(names)}, but variables has another order"
    for place, column in columns.items():
        index = column.index if hasattr(column, "iloc") else x.index
        if not index.equals(x.index) and set(index) == set(x.index):
            yield f"from_arrays matches rows by position, but {place} has the index of x in another order"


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
