"""Turns scores on rows into figures of merit with errors."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tmvacv.events.table import Events
from tmvacv.splits import assignment
from tmvacv.splits.folds import Folds, Part
from tmvacv.stats.scales import Scale
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class Yardstick:
    events: Events
    folds: Folds

    @functools.cached_property
    def unit(self) -> Array:
        return assignment.units(self.events.sample, self.events.event_id)

    @functools.cached_property
    def _units(self) -> int:
        return int(self.unit.max()) + 1

    @functools.cached_property
    def _yields(self) -> dict[bool, tuple[float, float]]:
        weight, label, pool = self.events.weight, self.events.label, self.folds.pool
        return {
            False: (weight[label == 1].sum(), weight[label == 0].sum()),
            True: (
                weight[pool][label[pool] == 1].mean() * (label == 1).sum(),
                weight[pool][label[pool] == 0].mean() * (label == 0).sum(),
            ),
        }

    @property
    def blind_yields(self) -> tuple[float, float]:
        signal, background = self._yields[True]
        return float(signal), float(background)

    def scored(self, rows: Array, scores: Array, scale: Scale, *, blind: bool = False) -> Scored:
        """`blind` is for whatever makes a choice: the expected yields then ignore the test events' weights."""
        events = self.events
        return Scored(
            scores,
            events.label[rows],
            events.weight[rows],
            scale,
            events.balance,
            self._yields[blind],
            self.unit[rows],
            self._units,
        )

    def validations(
        self, parts: Sequence[Part], scores: Sequence[Array], scale: Scale, *, blind: bool = False
    ) -> list[Scored]:
        """What is measured separately: each part's validation rows, or all together if each is one event."""
        if self.folds.kind == "LeaveOneOut":
            rows = np.concatenate([part.validation for part in parts])
            return [self.scored(rows, np.concatenate(scores), scale, blind=blind)]
        return [self.scored(part.validation, own, scale, blind=blind) for part, own in zip(parts, scores, strict=True)]
