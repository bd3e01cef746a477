"""The stored scores of a finished run, with the events that each model did and did not train on."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv.errors import InputError, suggest
from tmvacv.events.variable import parse_variables
from tmvacv.run.layout import SCORES, read_tree
from tmvacv.splits.assignment import units
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class Divided:
    """One function's scores for every event, the rows that it trained on, and held-out rows to set against them."""

    scores: Array
    seen: Array
    unseen: Array


class StoredScores:
    def __init__(self, directory: Path, summary: Mapping[str, Any]) -> None:
        self._path = directory / SCORES
        self._summary = summary
        self.variables = parse_variables(summary["events"]["variables"], "variables")

    @functools.cached_property
    def columns(self) -> dict[str, Array]:
        return read_tree(self._path, "scores")

    @functools.cached_property
    def inputs(self) -> dict[str, Array]:
        tree = read_tree(self._path, "inputs")
        return {variable.name: tree[f"v{j}"] for j, variable in enumerate(self.variables)}

    @functools.cached_property
    def _members(self) -> dict[str, Array]:
        return read_tree(self._path, "members")

    @functools.cached_property
    def pool(self) -> Array:
        return np.flatnonzero(~self.columns["is_test"])

    @functools.cached_property
    def test(self) -> Array:
        return np.flatnonzero(self.columns["is_test"])

    def validated(self, method: str) -> Array:
        """The non-test rows that have an out-of-fold score."""
        return self.pool[np.isfinite(self.columns[method][self.pool])]

    def roles(self, method: str) -> list[str]:
        """The distinct models of a method."""
        count = len(self._summary["methods"][method]["member_weights"])
        return ["average"] if count == 1 else ["average", "best", *(f"fold{i}" for i in range(count))]

    def stand_in(self, method: str) -> str:
        """The model to show for the average, which has no unseen events without a test set."""
        return "fold0" if not len(self.test) and len(self.roles(method)) > 1 else "average"

    def divided(self, method: str, role: str) -> Divided:
        """The held-out rows are the test set. Without one, a member has its own fold and an average has none."""
        own, split = self._summary["methods"][method], self._summary["study"]["split"]
        weights = own["member_weights"]
        if role not in (known := ["average", "best", *self.roles(method)]):
            raise InputError(f'{method} has no model "{role}"; {suggest(role, known)}')
        if role == "average" and len(weights) > 1:
            mean = sum(weight * self._members[f"{method}_{i}"] for i, weight in enumerate(weights))
            return Divided(mean, self.pool, self.test)
        index = int(role.removeprefix("fold")) if role.startswith("fold") else own["best_member"]
        repeat, fold = divmod(index, split.get("k", 1))
        held = (self._members[f"_fold_{repeat}"] if repeat else self.columns["fold"])[self.pool] == fold
        return Divided(
            self._members[f"{method}_{index}"], self.pool[~held], self.test if len(self.test) else self.pool[held]
        )

    def scored(self, method: str, scores: Array, rows: Array) -> Scored:
        events = self._summary["events"]
        return Scored(
            scores[rows],
            self.columns["label"][rows],
            self.columns["weight"][rows],
            SCALES[self._summary["methods"][method]["score"]],
            self._summary["study"]["events"]["balance"],
            (events["signal"]["sum_of_weights"], events["background"]["sum_of_weights"]),
            self._unit[rows],
            int(self._unit.max()) + 1,
        )

    @functools.cached_property
    def _unit(self) -> Array:
        ids = self.columns["event_id"]
        return units(self.columns["sample"], None if ids[0] < 0 else ids)

    def correlations(self, label: int) -> Array:
        """The inputs' weighted correlations in one class of the non-test events; NaN for a constant one."""
        rows = self.pool[self.columns["label"][self.pool] == label]
        share = self.columns["weight"][rows] / self.columns["weight"][rows].sum()
        x = np.column_stack([column[rows] for column in self.inputs.values()]).astype(np.float64)
        constant = np.ptp(x, axis=0) == 0
        x -= share @ x
        covariance = (x.T * share) @ x
        spread = np.where(constant | (np.diag(covariance) <= 0), np.nan, np.sqrt(np.abs(np.diag(covariance))))
        return covariance / np.outer(spread, spread)
