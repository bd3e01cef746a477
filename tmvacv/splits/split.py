"""What all ways of dividing events share: the reserved test set."""

import dataclasses
from typing import Any

import numpy as np

from tmvacv.events.checks import check_inputs_vary, check_target_varies
from tmvacv.events.table import Events
from tmvacv.splits import assignment
from tmvacv.splits.folds import Folds, check_rows
from tmvacv.support import values
from tmvacv.support.hashing import derived_seed
from tmvacv.support.values import Array


class Split:
    """Base of the recipes. `test` is the fraction of events that is reserved."""

    test: float

    def realise(self, events: Events, seed: int) -> Folds:
        is_test = self._reserve(events, seed)
        if self.test:
            check_rows(events, np.flatnonzero(is_test), "the test set", "raise test, or set it to 0")
        check_rows(events, np.flatnonzero(~is_test), "the non-test set", "lower test", training=True)
        check_inputs_vary(events.x, np.flatnonzero(~is_test), events.variables, "every event outside the test set")
        check_target_varies(events.target, np.flatnonzero(~is_test), "every event outside the test set")
        return self.divide(events, is_test, seed)

    def _reserve(self, events: Events, seed: int) -> Array:
        # With event ids the test set is the same for every seed, so it stays blind across studies.
        return assignment.take(events, np.arange(len(events)), self.test, derived_seed(seed, "test"), salt=0)

    def divide(self, events: Events, is_test: Array, seed: int) -> Folds:
        raise NotImplementedError

    def describe(self) -> dict[str, Any]:
        return {"type": type(self).__name__} | dataclasses.asdict(self)  # type: ignore[call-overload]

    def _check_test(self) -> None:
        values.set_fields(self, test=values.number(self.test, "test", at_least=0, below=1))
