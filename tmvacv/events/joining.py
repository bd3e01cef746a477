"""Joins the blocks of all samples into the columns of one table, and checks them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tmvacv._root.trees import Reason
from tmvacv.errors import InputError
from tmvacv.events import checks, task_keys
from tmvacv.events.categories import category_of, refuse_overlaps
from tmvacv.events.placeholder import filled, placeholder_notes
from tmvacv.events.reading import Block, Request
from tmvacv.events.variable import Variable
from tmvacv.support import values
from tmvacv.support.sharing import shareable
from tmvacv.support.values import Array


@dataclass(frozen=True)
class Yield:
    """What became of one sample's entries: `count` are kept, and `reasons` counts the rest."""

    name: str
    label: int
    entries: int
    count: int
    sum_of_weights: float
    negative_weights: int
    reasons: Mapping[Reason, int]

    @classmethod
    def of(cls, name: str, label: int, entries: int, weight: Array, reasons: Mapping[Reason, int]) -> "Yield":
        return cls(name, label, entries, len(weight), float(weight.sum()), int((weight < 0).sum()), reasons)

    @property
    def dropped(self) -> dict[str, int]:
        """The same counts, by the reasons in words."""
        return {reason.text: count for reason, count in self.reasons.items()}


def joined(
    blocks: list[Block],
    request: Request,
    integers: Sequence[str],
    balance: bool,
    non_finite: str,
    *,
    by_entry: bool = False,
) -> dict[str, Any]:
    """The fields of Events. `by_entry`: whether the rows go by their entry numbers, and not sample by sample."""
    non_finite = values.one_of(non_finite, ("refuse", "drop"), "non_finite")
    balance = values.flag(balance, "balance")
    notes = [note for block in blocks for note in block.notes]
    if (missing := request.missing) is not None:
        notes += placeholder_notes([block.x for block in blocks], request.variables, missing)
        blocks = [replace(b, x=filled(b.x, missing), spectators=filled(b.spectators, missing)) for b in blocks]
    blocks = [checks.finite_events(block, request.variables, non_finite == "drop") for block in blocks]
    checks.check_classes(blocks, request.task)
    columns = _columns(blocks, request, by_entry)
    variables, unmarked = checks.with_integers(request.variables, integers, columns["x"])
    notes += unmarked
    if request.target:
        notes += checks.target_notes(columns["target"], request.target.expression)
    if request.event_id:
        checks.check_ids(columns["event_id"])
    rows = np.arange(len(columns["x"]))
    checks.check_inputs_vary(columns["x"], rows, variables, "every event")
    checks.check_target_varies(columns["target"], rows, "every event")
    return columns | {
        "task": request.task,
        "variables": variables,
        "yields": tuple(Yield.of(b.name, b.label, b.total, b.weight, b.dropped) for b in blocks),
        "balance": balance,
        "source": _source(blocks, request, variables, balance, non_finite),
        "notes": tuple(dict.fromkeys(notes)),
        "elements_of": _list_among(variables, blocks) if request.by_element else None,
    }


def _list_among(variables: Sequence[Variable], blocks: list[Block]) -> str:
    """The shortest of the variables that are lists, as a longer one is likelier to lack its values in some entry."""
    lists = [each.expression for each in variables if any(each.expression in block.lists for block in blocks)]
    if not lists:
        raise InputError("is element, but no variable is a list; add one, or leave this key out", "rows")
    return min(lists, key=len)


def _columns(blocks: list[Block], request: Request, by_entry: bool) -> dict[str, Any]:
    order = np.argsort(np.concatenate([block.entry for block in blocks])) if by_entry else None

    def column(parts: list[Any]) -> Array:
        whole = shareable((sum(map(len, parts)), *parts[0].shape[1:]), parts[0].dtype)
        if order is None:
            np.concatenate(parts, out=whole)
        else:
            np.take(np.concatenate(parts), order, axis=0, out=whole)
        whole.flags.writeable = False  # the fingerprint must stay true
        return whole

    columns: dict[str, Any] = {
        name: None if getattr(blocks[0], name) is None else column([getattr(block, name) for block in blocks])
        for name in ("x", "weight", "entry", "event_id", "target", "element")
    }
    columns["label"] = column([np.full(len(block.x), block.label, np.int32) for block in blocks])
    columns["sample"] = column([np.full(len(block.x), index, np.int32) for index, block in enumerate(blocks)])
    columns["spectators"] = {
        spectator.name: column([block.spectators[:, j] for block in blocks])
        for j, spectator in enumerate(request.spectators)
    }
    columns["training_weight"] = columns["weight"]
    if any(block.training_weight is not None for block in blocks):
        columns["training_weight"] = column([checks.training_weight_of(block) for block in blocks])
    if request.categories:
        refuse_overlaps(in_category := column([block.in_category for block in blocks]), list(request.categories))
        columns["category"] = category_of(in_category)
    return columns


def _source(
    blocks: list[Block], request: Request, variables: Sequence[Variable], balance: bool, non_finite: str
) -> dict[str, Any]:
    """The key `events` as a run stores it. It has the newer keys only where they are used."""
    integers = [variable.name for variable in variables if variable.is_integer]
    return {
        **task_keys.described_samples(blocks, request.task),
        "variables": [str(variable) for variable in variables],
        **({"integers": integers} if integers else {}),
        "spectators": [str(spectator) for spectator in request.spectators],
        "cut": request.cut,
        "event_id": request.event_id,
        "balance": balance,
        "non_finite": non_finite,
        **({"categories": dict(request.categories)} if request.categories else {}),
        **({} if request.missing is None else {"missing": request.missing}),
        **({"rows": "element"} if request.by_element else {}),
    }
