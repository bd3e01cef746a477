"""k-fold cross-validation."""

import math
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


@dataclass(frozen=True)
class KFold(Split):
    """k-fold cross-validation. It gives k members, each trained on all folds but its own.

    k: the number of folds. With an event id, fold = id mod k; without, they are seeded and stratified by sample.
    test: the fraction of the events that is reserved.
    repeats: divide the events into folds this many times; the average then has k × repeats members.
    blocks: cut each sample into contiguous blocks, for files whose neighbouring rows are related.

    >>> events = cv.toys.Gaussians().draw(1000)
    >>> cv.Study(events, {"bdt": cv.BDT()}, split=cv.KFold(4, repeats=2)).fits
    {'bdt': 8}
    """

    k: int = 5
    _: KW_ONLY
    test: float = 0.2
    repeats: int = 1
    blocks: bool = False

    def __post_init__(self) -> None:
        self._check_test()
        values.set_fields(
            self,
            k=values.whole(self.k, "k", at_least=2, at_most=100),
            repeats=values.whole(self.repeats, "repeats", at_least=1, at_most=20),
            blocks=values.flag(self.blocks, "blocks"),
        )
        if self.blocks and self.repeats > 1:
            raise InputError("blocks are the same every time; set it to 1", "repeats")

    def _reserve(self, events: Events, seed: int) -> Array:
        if self.blocks:
            return assignment.relative_position(events, np.arange(len(events))) > 1 - self.test
        return super()._reserve(events, seed)

    def divide(self, events: Events, is_test: Array, seed: int) -> Folds:
        pool = np.flatnonzero(~is_test)
        by_id = events.event_id is not None and not self.blocks
        fold = np.empty(len(events), np.int32)
        for rows in (pool, np.flatnonzero(is_test)):
            if self.blocks:
                fold[rows] = assignment.relative_position(events, rows) * self.k
            elif events.event_id is not None:
                fold[rows] = events.event_id[rows] % self.k
            else:
                fold[rows] = assignment.random_folds(events, rows, self.k, derived_seed(seed, "folds", 0))
        repeats = [fold[pool]]
        repeats += [
            assignment.random_folds(events, pool, self.k, derived_seed(seed, "folds", r))
            for r in range(1, self.repeats)
        ]
        parts = [
            Part.holding_out(f"fold {repeat * self.k + i}", pool, fold_in_pool == i)
            for repeat, fold_in_pool in enumerate(repeats)
            for i in range(self.k)
        ]
        warnings = []
        for name, rows in events.rows_by_class(pool).items():
            sizes = np.bincount(fold[rows], minlength=self.k)
            # Chance alone leaves a χ² of about k − 1.
            uneven = np.square(sizes - sizes.mean()).sum() / sizes.mean() > self.k + 6 * math.sqrt(2 * self.k)
            if by_id and uneven and sizes.max() > 1.5 * sizes.min():
                problem = f"the {name} folds hold {', '.join(map(str, sizes))} events: {self._cause(events, rows)}"
                if not sizes.min():
                    raise InputError(problem)
                warnings.append(problem)
        for part in parts:
            check_rows(events, part.validation, part.name, "use fewer folds or more events")
            check_rows(events, part.train, f"the training set of {part.name}", "use more events", training=True)
        return Folds("KFold", is_test, fold, parts, self.k, by_id=by_id, warnings=warnings)

    def _cause(self, events: Events, rows: Array) -> str:
        assert events.event_id is not None
        ids = np.unique(events.event_id[rows])
        stride = int(np.gcd.reduce(ids - ids[0]))
        if len(ids) < 10 * self.k:
            return f"event_id takes only {len(ids)} different values; use the event number"
        if math.gcd(stride, self.k) > 1:
            return (
                f"fold = event_id mod {self.k}, and the ids go in steps of {stride}; "
                f"choose a k that shares no factor with {stride}"
            )
        return f"fold = event_id mod {self.k}, and the remainders are uneven; choose another k or another id"
