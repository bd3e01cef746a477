"""What must hold for events before anything trains on them."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from tmvacv._root.trees import Reason
from tmvacv.errors import InputError, suggest
from tmvacv.events.columns import constant_columns
from tmvacv.events.reading import Block, Request, single_precision
from tmvacv.events.variable import Variable, find_variable
from tmvacv.support import values
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.task import Task


def fixed_columns(task: Task, further: Iterable[str] = ()) -> tuple[str, ...]:
    """Those of scores.root. `further` are those that only some studies have."""
    columns = ("label", "weight", "sample", "entry", "event_id", "fold", "is_test", *further)
    return (*columns, "target") if isinstance(task, Regression) else columns


def check_names(request: Request) -> None:
    variables, target = request.variables, request.target
    if not variables:
        raise InputError("the list is empty; name at least one", "variables")
    models = {"fold": "the routed model"} | ({"category": "the models"} if request.categories else {})
    for variable in variables:
        for name in models.keys() & {variable.name, variable.expression}:
            raise InputError(
                f'"{name}" is the spectator of {models[name]}; write it as my_{name} := ({name})', "variables"
            )
        if target and variable.expression.replace(" ", "") == target.expression.replace(" ", ""):
            raise InputError(f'"{variable}" is the target; remove it', "variables")
    further = [name for name, has in (("category", request.categories), ("element", request.by_element)) if has]
    for spectator in request.spectators:
        if spectator.name in fixed_columns(request.task, further):
            raise InputError(
                f'scores.root has its own "{spectator.name}"; '
                f"write it as my_{spectator.name} := {spectator.expression}",
                "spectators",
            )


def with_integers(
    variables: tuple[Variable, ...], integers: Sequence[str], x: Array
) -> tuple[tuple[Variable, ...], list[str]]:
    """The variables with the type of those in `integers` set, and a note for each entry that has no effect."""
    marked, notes = list(variables), []
    for name in (values.text(item, "integers") for item in values.listed(integers)):
        if (index := find_variable(name, variables)) is None:
            notes.append(f'integers: "{name}" is no variable; {suggest(name, [v.name for v in variables])}')
        elif (fractional := x[:, index] != np.round(x[:, index])).any():
            notes.append(f'integers: "{name}" has the value {x[fractional, index][0]:g}, so it counts as a real number')
        else:
            marked[index] = replace(variables[index], is_integer=True)
    return tuple(marked), notes


def finite_events(block: Block, variables: tuple[Variable, ...], drop: bool) -> Block:
    """The block without NaN or infinite inputs, weights and targets, if dropping them is allowed."""
    others = {"weight": block.weight} | ({} if block.target is None else {"target": single_precision(block.target)})
    others |= {} if block.training_weight is None else {"training_weight": block.training_weight}
    if all(np.isfinite(column).all() for column in (block.x, *others.values())):
        return block
    bad = ~np.column_stack([np.isfinite(column) for column in (block.x, *others.values())])
    if not drop:
        names = [f'variable "{variable.name}"' for variable in variables] + [f"the {name}" for name in others]
        counts = [f"{name} in {count:,}" for name, count in zip(names, bad.sum(axis=0), strict=True) if count]
        remedy = ", or give a placeholder as missing" if np.isnan(block.x).any() else ""
        raise InputError(
            f'sample "{block.name}" has NaN or infinite values: {", ".join(counts)} of {len(bad):,} events; '
            f'correct them, or set non_finite to "drop"{remedy}'
        )
    keep, reason = ~bad.any(axis=1), Reason(f"have a NaN or infinite input or {' or '.join(others)}")
    return replace(block.only(keep), dropped=block.dropped | {reason: int((~keep).sum())})


def labelled(samples: list[list[Block]], label: str, task: Task) -> list[Block]:
    """Takes each sample's block for each class. Sorts them by class, less those that a sample does not hold."""

    def selected(block: Block) -> int:
        return block.total - _dropped_by(block, "cut", "sample's cut")

    def in_class(block: Block) -> int:
        return selected(block) - _dropped_by(block, "label")

    for blocks in samples:
        if others := selected(blocks[0]) - sum(map(in_class, blocks)):
            raise InputError(_outside_the_classes(label, others, task), "label")
    return [block for side in zip(*samples, strict=True) for block in list(filter(in_class, side)) or side]


def _outside_the_classes(label: str, count: int, task: Task) -> str:
    if task.outputs:
        return (
            f'"{label}" is none of the classes in {count:,} entries; it must be {label_values(task)}, or as text a '
            "class's name. List more classes, or remove those entries with a cut"
        )
    return (
        f'"{label}" is neither 1 nor 0 in {count:,} entries; write a comparison, such as {label}==1 or '
        f'{label}=="s", and remove any third class with a cut, or name all of them under classes'
    )


def label_values(task: Task) -> str:
    *others, last = (
        name if name == str(value) else f"{value} for {name}" for name, value in task.written_labels.items()
    )
    return f"{', '.join(others)} and {last}"


def place_of(name: str, task: Task) -> str:
    """The key that has the samples of this class."""
    return "samples" if isinstance(task, Regression) else f"classes.{name}" if task.outputs else name


def _dropped_by(block: Block, *roles: str) -> int:
    return sum(count for reason, count in block.dropped.items() if reason.role in roles)


def check_classes(blocks: list[Block], task: Task) -> None:
    for name, label in task.classes.items():
        in_class, place = [block for block in blocks if block.label == label], place_of(name, task)
        if not sum(len(block.weight) for block in in_class):
            reasons = [f"{count:,} {reason.text}" for block in in_class for reason, count in block.dropped.items()]
            cause = f"of its entries, {', '.join(reasons)}" if reasons else "it has no entries"
            raise InputError(f"no event is left: {cause}", place)
        if (total := sum(block.weight.sum() for block in in_class)) <= 0:
            raise InputError(f"the weights sum to {total:g}; check the weight and the scale", place)
        if (total := sum(training_weight_of(block).sum() for block in in_class)) <= 0:
            raise InputError(f"the training weights sum to {total:g}; check training_weight", place)


def training_weight_of(block: Block) -> Array:
    return block.weight if block.training_weight is None else block.training_weight


def check_target_varies(target: Array | None, rows: Array, among: str) -> None:
    if target is not None and np.ptp(target[rows]) == 0:
        raise InputError(f"is {target[rows[0]]:g} in {among}, so there is nothing to learn", "target")


def target_notes(target: Array, expression: str) -> Iterator[str]:
    if (zeros := int((target == 0).sum())) and re.search(r"/(?!\s*[\d.])|[Ll]og", expression):
        yield (
            f"the target is exactly 0 in {zeros:,} events. ROOT gives 0 for x/0 and for the logarithm of x ≤ 0; "
            "if that is the cause, remove these events with a cut"
        )
    if 0 < target.std() < 1e-4 * abs(target.mean()):
        yield (
            f"the target is {target.mean():.6g} ± {target.std():.2g}, and a weight file has only 7 digits for it; "
            "subtract a constant"
        )


def check_ids(event_id: Array) -> None:
    if (event_id < 0).any():
        raise InputError(
            f"must not be negative, got {event_id.min()}: C++ and Python disagree on its remainder", "event_id"
        )


def check_inputs_vary(x: Array, rows: Array, variables: tuple[Variable, ...], among: str) -> None:
    for j in constant_columns(x, rows):
        raise InputError(f'"{variables[j].name}" is {x[rows[0], j]:g} in {among}; remove it', "variables")
