"""A split realised on events."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from tmvacv.errors import InputError
from tmvacv.events.table import Events
from tmvacv.support.values import Array

# TMVA skips a training with fewer events, without an error.
_MIN_TRAINING = 10
_FEW_REPLICAS = 10


@dataclass(frozen=True, eq=False)
class Part:
    """The rows of one fit. A row that is listed twice in `train` counts twice. The fit's seed follows from `name`."""

    name: str
    train: Array
    validation: Array

    @classmethod
    def holding_out(cls, name: str, rows: Array, is_held_out: Array) -> "Part":
        return cls(name, rows[~is_held_out], rows[is_held_out])

    @classmethod
    def whole(cls, rows: Array) -> "Part":
        return cls("all non-test events", rows, rows[:0])

    def seen_and_unseen(self, test: Array) -> tuple[Array, Array]:
        """The rows that its model trained on, and those to compare them with: the test set, or else its own."""
        return self.train, test if len(test) else self.validation


@dataclass(frozen=True, eq=False)
class Folds:
    """kind: the recipe's type.

    fold: each event's fold, test events too; −1 for an event that no member is validated on.
    parts: the fits that validate a set of parameters.
    k: how many of the parts, from the first, are the folds that `fold` numbers.
    by_id: whether fold = event_id mod k.
    """

    kind: str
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
    def whole(self) -> Part:
        return Part.whole(self.pool)

    @property
    def keeps_parts(self) -> bool:
        """Whether the parts' fits are the members. If not, the one member trains on all non-test events."""
        return self.kind in ("KFold", "HoldOut")

    @property
    def members(self) -> Sequence[Part]:
        return self.parts if self.keeps_parts else [self.whole]

    @property
    def average(self) -> Part:
        """The rows behind the average: it has seen whatever one of its members has."""
        return self.members[0] if len(self.members) == 1 else self.whole

    @property
    def first_parts(self) -> Sequence[Part]:
        """Those of the first repeat, or the first few replicas: enough to rank the inputs."""
        return self.parts[: self.k if self.keeps_parts else _FEW_REPLICAS]

    @property
    def measures_each_part(self) -> bool:
        """Whether a part's validation rows are enough to measure a metric."""
        return self.kind != "LeaveOneOut"

    @property
    def routes(self) -> bool:
        """Whether every non-test event has a member that did not train on it."""
        return self.kind == "KFold"

    def with_parts(self, count: int) -> "Folds":
        """With only the first of its parts."""
        return replace(self, parts=self.parts[:count])

    def restricted(self, keep: Array) -> "Folds":
        """The same division, for a table that has only the rows that `keep` marks."""
        new_row = np.cumsum(keep) - 1

        def within(part: Part) -> Part:
            train, validation = (new_row[rows[keep[rows]]].astype(rows.dtype) for rows in (part.train, part.validation))
            return Part(part.name, train, validation)

        parts, swap = [within(part) for part in self.parts], self.swap and within(self.swap)
        return replace(self, is_test=self.is_test[keep], fold=self.fold[keep], parts=parts, swap=swap)


def check_rows(events: Events, rows: Array, what: str, remedy: str, *, training: bool = False) -> None:
    """Refuse a set of rows that cannot be trained on or measured."""
    for name, label in events.task.classes.items():
        weight = events.weight[rows[events.label[rows] == label]]
        if not len(weight):
            total = int((events.label == label).sum())
            raise InputError(f"{what} gets none of the {total:,} {name} events; {remedy}")
        if weight.sum() <= 0:
            raise InputError(
                f"the {len(weight):,} {name} weights in {what} sum to {weight.sum():.3g}, "
                "as negative weights outweigh the rest; use more events, or larger shares of them"
            )
        if training and events.has_training_weights:
            total = events.training_weight[rows[events.label[rows] == label]].sum()
            if total <= 0:
                raise InputError(f"the {name} training weights in {what} sum to {total:.3g}; check training_weight")
    if training and len(rows) < _MIN_TRAINING:
        raise InputError(f"{what} has {len(rows)} events, and TMVA needs {_MIN_TRAINING}; use more events")
