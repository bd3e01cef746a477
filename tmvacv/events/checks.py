"""What must hold for events before anything trains on them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tmvacv._root.trees import Reason
from tmvacv.errors import InputError, suggest
from tmvacv.events.columns import constant_columns
from tmvacv.events.reading import Block
from tmvacv.events.variable import Variable
from tmvacv.support import values
from tmvacv.support.values import Array
from tmvacv.tasks.task import Task

# The fixed columns of scores.root.
COLUMNS = ("label", "weight", "sample", "entry", "event_id", "fold", "is_test")


def check_names(variables: tuple[Variable, ...], spectators: tuple[Variable, ...]) -> None:
    if not variables:
        raise InputError("the list is empty; name at least one", "variables")
    for variable in variables:
        if "fold" in (variable.name, variable.expression):
            raise InputError('"fold" is the spectator of the routed model; write it as my_fold := (fold)', "variables")
    for spectator in spectators:
        if spectator.name in COLUMNS:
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
    spellings = [{text.replace(" ", "") for text in (v.name, v.expression, str(v))} for v in variables]
    for name in (values.text(item, "integers") for item in values.listed(integers)):
        index = next((j for j, known in enumerate(spellings) if name.replace(" ", "") in known), None)
        if index is None:
            notes.append(f'integers: "{name}" is no variable; {suggest(name, [v.name for v in variables])}')
        elif (fractional := x[:, index] != np.round(x[:, index])).any():
            notes.append(f'integers: "{name}" has the value {x[fractional, index][0]:g}, so it counts as a real number')
        else:
            marked[index] = replace(variables[index], is_integer=True)
    return tuple(marked), notes


def finite_events(block: Block, variables: tuple[Variable, ...], drop: bool) -> Block:
    """The block without NaN or infinite inputs and weights, if dropping them is allowed."""
    if np.isfinite(block.x).all() and np.isfinite(block.weight).all():
        return block
    bad = ~np.column_stack([np.isfinite(block.x), np.isfinite(block.weight)])
    if not drop:
        names = [f'variable "{variable.name}"' for variable in variables] + ["the weight"]
        counts = [f"{name} in {count:,}" for name, count in zip(names, bad.sum(axis=0), strict=True) if count]
        raise InputError(
            f'sample "{block.name}" has NaN or infinite values: {", ".join(counts)} of {len(bad):,} events; '
            'correct them, or set non_finite to "drop"'
        )
    keep = ~bad.any(axis=1)
    return replace(
        block,
        x=block.x[keep],
        spectators=block.spectators[keep],
        weight=block.weight[keep],
        entry=block.entry[keep],
        event_id=None if block.event_id is None else block.event_id[keep],
        dropped=block.dropped | {Reason("have a NaN or infinite input or weight"): int((~keep).sum())},
    )


def labelled(signal: list[Block], background: list[Block], label: str) -> list[Block]:
    """Takes the two blocks of each sample, and leaves out that of a class which a sample does not hold."""

    def selected(block: Block) -> int:
        return block.total - _dropped_by(block, "cut", "sample's cut")

    def in_class(block: Block) -> int:
        return selected(block) - _dropped_by(block, "label")

    for as_signal, as_background in zip(signal, background, strict=True):
        if neither := selected(as_signal) - in_class(as_signal) - in_class(as_background):
            raise InputError(
                f'"{label}" is neither 1 nor 0 in {neither:,} entries; write a comparison, such as {label}==1 or '
                f'{label}=="s", and remove any third class with a cut',
                "label",
            )
    return [block for side in (signal, background) for block in list(filter(in_class, side)) or side]


def _dropped_by(block: Block, *roles: str) -> int:
    return sum(count for reason, count in block.dropped.items() if reason.role in roles)


def check_classes(blocks: list[Block], task: Task) -> None:
    for place, label in task.classes.items():
        in_class = [block for block in blocks if block.label == label]
        if not sum(len(block.weight) for block in in_class):
            reasons = [f"{count:,} {reason.text}" for block in in_class for reason, count in block.dropped.items()]
            cause = f"of its entries, {', '.join(reasons)}" if reasons else "it has no entries"
            raise InputError(f"no event is left: {cause}", place)
        if (total := sum(block.weight.sum() for block in in_class)) <= 0:
            raise InputError(f"the weights sum to {total:g}; check the weight and the scale", place)


def check_ids(event_id: Array) -> None:
    if (event_id < 0).any():
        raise InputError(
            f"must not be negative, got {event_id.min()}: C++ and Python disagree on its remainder", "event_id"
        )


def check_inputs_vary(x: Array, rows: Array, variables: tuple[Variable, ...], among: str) -> None:
    for j in constant_columns(x, rows):
        raise InputError(f'"{variables[j].name}" is {x[rows[0], j]:g} in {among}; remove it', "variables")
