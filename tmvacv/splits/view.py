"""The events that one method sees, and their folds."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tmvacv.events.columns import extremes
from tmvacv.events.selection import Selection
from tmvacv.events.table import Events
from tmvacv.splits.folds import Folds, Part
from tmvacv.stats.metrics.metric import BuiltIn
from tmvacv.stats.metrics.registry import built_in
from tmvacv.stats.scales import Scale
from tmvacv.stats.scored import Scored, independent_units
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class View:
    """Training and evaluation know only a view, and count rows within it.

    selection: how `events` follow from the study's, unless they are all of them.
    """

    events: Events
    folds: Folds
    selection: Selection | None = None

    def select(self, keep: Array, columns: Sequence[int]) -> "View":
        """Some of its rows and variables. Each event keeps its fold, or its place in the test set."""
        here = Selection.of(keep, columns)
        selection = self.selection.narrowed(keep, columns) if self.selection else here
        return View(here.apply(self.events), self.folds.restricted(keep), selection)

    def with_variables(self, columns: Sequence[int]) -> "View":
        if list(columns) == list(range(len(self.events.variables))):
            return self
        return self.select(np.ones(len(self.events), bool), columns).with_folds(self.folds)

    def with_folds(self, folds: Folds) -> "View":
        return replace(self, folds=folds)

    @property
    def reference_metric(self) -> BuiltIn:
        return built_in(self.events.task.reference_metric)

    @functools.cached_property
    def extremes(self) -> Array:
        """The lowest and the highest value of each input, among the non-test events."""
        return extremes(self.events.x, self.folds.pool)

    @functools.cached_property
    def unit(self) -> Array:
        return independent_units(self.events.sample, self.events.group, self.events.element is not None)

    @functools.cached_property
    def unit_count(self) -> int:
        return int(self.unit.max()) + 1

    @functools.cached_property
    def _yields(self) -> tuple[float, ...]:
        weight, label, task = self.events.weight, self.events.label, self.events.task
        return tuple(float(weight[label == value].sum()) for value in task.classes.values())

    @functools.cached_property
    def blind_yields(self) -> tuple[float, ...]:
        """Each class's yield, as the non-test events lead one to expect it."""
        weight, label, task, pool = self.events.weight, self.events.label, self.events.task, self.folds.pool
        return tuple(
            float(weight[pool][label[pool] == value].mean() * (label == value).sum()) for value in task.classes.values()
        )

    def scored(self, rows: Array, scores: Array, scale: Scale, *, blind: bool = False) -> Scored:
        """`blind` is for whatever makes a choice: the expected yields then ignore the test events' weights."""
        yields = self.blind_yields if blind else self._yields
        return self.events.scored(rows, scores, scale, yields=yields, unit=self.unit[rows], units=self.unit_count)

    def validation_sets(
        self, parts: Sequence[Part], scores: Sequence[Array], scale: Scale, *, blind: bool = False
    ) -> list[Scored]:
        """What is measured separately: each part's validation rows, or all together if each is one event."""
        sets = [(part.validation, part_scores) for part, part_scores in zip(parts, scores, strict=True)]
        if not self.folds.measures_each_part:
            sets = [(np.concatenate([part.validation for part in parts]), np.concatenate(scores))]
        return [self.scored(rows, set_scores, scale, blind=blind) for rows, set_scores in sets]
