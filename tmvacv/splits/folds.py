"""A split realised on events."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from tmvacv.errors import InputError
from tmvacv.events.table import CLASSES, Events
from tmvacv.support.values import Array

# TMVA skips a training with fewer events, without an error.
_MIN_TRAINING = 10


@dataclass(frozen=True, eq=False)
class Part:
    """The rows of one fit. A row that is listed twice in `train` counts twice."""

    name: str
    train: Array
    validation: Array


@dataclass(frozen=True, eq=False)
class Folds:
    """kind: the recipe's type.

    fold: each event's fold, test events too; −1 for an event that no member is validated on.
    parts: the fits that validate a set of parameters.
    k: how many of the parts, from the first, are the folds that `fold` numbers.
    by_id: whether fold = event_id mod k.
    """

    kind: str
    fingerprint: str
    is_test: Array
    fold: Array
    parts: Sequence[Part]
    k: int
    by_id: bool = False
    swap: Part | None = None
    warnings: list[str] = field(default_factory=list)

    @functools.cached_property
    def pool(self) -> Array:
        """The rows that are not reserved."""
        return np.flatnonzero(~self.is_test)

    @functools.cached_property
    def test(self) -> Array:
        return np.flatnonzero(self.is_test)

    @functools.cached_property
    def everything(self) -> Part:
        return Part("all non-test events", self.pool, self.pool[:0])

    @property
    def keeps_parts(self) -> bool:
        """Whether the parts' fits are the members. If not, the one member trains on everything."""
        return self.kind in ("KFold", "HoldOut")

    @property
    def members(self) -> Sequence[Part]:
        return self.parts if self.keeps_parts else [self.everything]

    @property
    def routes(self) -> bool:
        """Whether every non-test event has a member that did not train on it."""
        return self.kind == "KFold"


def check_rows(events: Events, rows: Array, what: str, remedy: str, *, training: bool = False) -> None:
    """Refuse a set of rows that cannot be trained on or measured."""
    for name, label in CLASSES.items():
        weight = events.weight[rows[events.label[rows] == label]]
        if not len(weight):
            total = int((events.label == label).sum())
            raise InputError(f"{what} gets none of the {total:,} {name} events; {remedy}")
        if weight.sum() <= 0:
            raise InputError(
                f"the {len(weight):,} {name} weights in {what} sum to {weight.sum():.3g}, "
                "as negative weights outweigh the rest; use more events, or larger shares of them"
            )
    if training and len(rows) < _MIN_TRAINING:
        raise InputError(f"{what} has {len(rows)} events, and TMVA needs {_MIN_TRAINING}; use more events")
