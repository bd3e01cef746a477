"""The splits that end in one model: hold-out, leave-one-out and the bootstrap."""

from dataclasses import KW_ONLY, dataclass

import numpy as np

from tmvacv.errors import InputError
from tmvacv.events.table import Events
from tmvacv.splits import assignment
from tmvacv.splits.folds import Folds, Part, check_rows
from tmvacv.splits.split import Split
from tmvacv.support import values
from tmvacv.support.hashing import derived_seed
from tmvacv.support.values import Array

_MOST_LEFT_OUT = 5000
_MOST_DRAWN = 200_000_000  # replicas × events


@dataclass(frozen=True)
class HoldOut(Split):
    """One model, trained on the events that are neither for the validation nor for the test.

    validation, test: fractions of all events.
    swap: as a check, also train on the validation events and validate on the training events.

    >>> events = cv.toys.Gaussians().draw(1000)
    >>> cv.Study(events, {"bdt": cv.BDT()}, split=cv.HoldOut(0.3, test=0.2)).fits
    {'bdt': 2}
    """

    validation: float = 0.25
    _: KW_ONLY
    test: float = 0.25
    swap: bool = True

    def __post_init__(self) -> None:
        self._check_test()
        values.set_fields(
            self,
            validation=values.number(self.validation, "validation", above=0),
            swap=values.flag(self.swap, "swap"),
        )
        if self.validation + self.test >= 1:
            raise InputError(
                f"{self.validation:g} and a test fraction of {self.test:g} leave nothing to train on", "validation"
            )

    def divide(self, events: Events, is_test: Array, seed: int) -> Folds:
        pool = np.flatnonzero(~is_test)
        salt = derived_seed(seed, "hold-out")
        held = assignment.take(events, pool, self.validation / (1 - self.test), salt, salt=salt)
        part = Part.holding_out("the hold-out", pool, held)
        check_rows(events, part.train, "the training set", "lower validation or test", training=True)
        check_rows(events, part.validation, "the validation set", "raise validation", training=self.swap)
        fold = np.zeros(len(events), np.int32)
        fold[part.train] = -1
        swap = Part("the swapped hold-out", part.validation, part.train) if self.swap else None
        return Folds("HoldOut", is_test, fold, [part], 1, swap=swap)


@dataclass(frozen=True)
class LeaveOneOut(Split):
    """A fit without each event in turn. The model that you get is trained on all non-test events.

    test: the fraction of the events that is reserved.

    >>> events = cv.toys.Gaussians().draw(50)
    >>> cv.Study(events, {"bdt": cv.BDT()}, split=cv.LeaveOneOut(test=0)).fits
    {'bdt': 51}
    """

    _: KW_ONLY
    test: float = 0.2

    def __post_init__(self) -> None:
        self._check_test()

    def divide(self, events: Events, is_test: Array, seed: int) -> Folds:
        pool = np.flatnonzero(~is_test).astype(np.int32)
        if len(pool) > _MOST_LEFT_OUT:
            raise InputError(f"leave-one-out is limited to {_MOST_LEFT_OUT:,} events, got {len(pool):,}; use KFold")
        owner = pool if events.group is None else events.group[pool]
        parts = [Part.holding_out(f"left-out event {one}", pool, owner == one) for one in np.unique(owner)]
        return _around_one_model("LeaveOneOut", events, is_test, parts)


@dataclass(frozen=True)
class Bootstrap(Split):
    """Fits to samples drawn with replacement. The model that you get is trained on all non-test events.

    replicas: the number of samples. Each fit is validated on the events that its sample missed.
    test: the fraction of the events that is reserved.

    >>> events = cv.toys.Gaussians().draw(1000)
    >>> cv.Study(events, {"bdt": cv.BDT()}, split=cv.Bootstrap(20)).fits
    {'bdt': 21}
    """

    replicas: int = 200
    _: KW_ONLY
    test: float = 0.2

    def __post_init__(self) -> None:
        self._check_test()
        values.set_fields(self, replicas=values.whole(self.replicas, "replicas", at_least=2, at_most=10_000))

    def divide(self, events: Events, is_test: Array, seed: int) -> Folds:
        pool = np.flatnonzero(~is_test).astype(np.int32)
        if self.replicas * len(pool) > _MOST_DRAWN:
            raise InputError(f"replicas × events is limited to {_MOST_DRAWN:,}; use fewer, or KFold", "replicas")
        # Whole events are drawn, uniformly within each class; one with rows in several has the highest label.
        _, owner = np.unique(pool if events.group is None else events.group[pool], return_inverse=True)
        highest = np.zeros(owner.max() + 1, events.label.dtype)
        np.maximum.at(highest, owner, events.label[pool])
        classes = [np.flatnonzero(highest == label) for label in events.task.classes.values()]
        parts = []
        for index in range(self.replicas):
            random = np.random.default_rng(derived_seed(seed, "bootstrap", index))
            drawn = np.concatenate([random.choice(owners, len(owners)) for owners in classes])
            counts = np.bincount(drawn, minlength=len(highest))[owner]
            parts.append(Part(f"replica {index}", np.repeat(pool, counts), pool[counts == 0]))
            check_rows(events, parts[-1].validation, f"the validation set of replica {index}", "use more events")
        return _around_one_model("Bootstrap", events, is_test, parts)


def _around_one_model(kind: str, events: Events, is_test: Array, parts: list[Part]) -> Folds:
    for part in parts:
        check_rows(events, np.unique(part.train), f"the training set for {part.name}", "use more events", training=True)
    return Folds(kind, is_test, np.where(is_test, 0, -1).astype(np.int32), parts, 1)
