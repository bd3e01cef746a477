"""The events that one method sees, and their folds."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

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
    def _all_yields(self) -> dict[bool, dict[str, Any]]:
        return {}

    def yields(self, *, blind: bool) -> dict[str, Any]:
        """The fields of Scored that say what its events stand for.

        `blind` is for whatever makes a choice: the yields are then those that the non-test events lead one to expect.
        """
        events = self.events

        def by_class(among: Array | bool) -> tuple[float, ...]:
            classes = ((events.label == label) & among for label in events.task.classes.values())
            if blind:
                return tuple(float(events.weight[rows & ~self.folds.is_test].mean() * rows.sum()) for rows in classes)
            return tuple(float(events.weight[rows].sum()) for rows in classes)

        if blind not in self._all_yields:
            indices = range(len(events.categories) if self._spans_categories else 0)
            by_category = tuple(by_class(events.category == index) for index in indices)
            self._all_yields[blind] = {"yields": by_class(True), "category_yields": by_category}
        return self._all_yields[blind]

    @property
    def blind_yields(self) -> tuple[float, ...]:
        return tuple(self.yields(blind=True)["yields"])

    @functools.cached_property
    def _spans_categories(self) -> bool:
        return self.events.category is not None and bool(np.ptp(self.events.category))

    def scored(self, rows: Array, scores: Array, scale: Scale, *, blind: bool = False) -> Scored:
        more = {"unit": self.unit[rows], "units": self.unit_count, **self.yields(blind=blind)}
        if self.events.category is not None and self._spans_categories:
            more["category"] = self.events.category[rows]
        return self.events.scored(rows, scores, scale, **more)

    def validation_sets(
        self, parts: Sequence[Part], scores: Sequence[Array], scale: Scale, *, blind: bool = False
    ) -> list[Scored]:
        """What is measured separately: each part's validation rows, or all together if each is one event."""
        sets = [(part.validation, part_scores) for part, part_scores in zip(parts, scores, strict=True)]
        if not self.folds.measures_each_part:
            sets = [(np.concatenate([part.validation for part in parts]), np.concatenate(scores))]
        return [self.scored(rows, set_scores, scale, blind=blind) for rows, set_scores in sets]
