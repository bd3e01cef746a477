"""scores.root: the trees that a study writes, and the scores that are read back from them."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tmvacv.errors import InputError, suggest
from tmvacv.events.table import Events
from tmvacv.events.variable import parse_variables
from tmvacv.models.tmva_xml.weight_file import internal_name
from tmvacv.run.layout import SCORES, Trees, read_tree
from tmvacv.run.summary import Summary, class_shares, task_of
from tmvacv.splits.folds import Folds, Part
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored, independent_units
from tmvacv.support.values import Array
from tmvacv.training.members import Trained


def average_branch(method: str) -> str:
    """The routed score has the method's own name."""
    return f"{method}_average"


def score_trees(events: Events, folds: Folds, methods: Mapping[str, Trained]) -> Trees:
    scores = {
        "label": events.label,
        "weight": events.weight,
        "sample": events.sample,
        "entry": events.entry,
        "event_id": np.full(len(events), -1, np.int64) if events.event_id is None else events.event_id,
        "fold": folds.fold,
        "is_test": folds.is_test,
    } | {internal_name(name): column for name, column in events.spectators.items()}
    members: dict[str, Array] = {}
    # Each event's fold in the later repeats of a k-fold; −1 for test events.
    for index, part in enumerate(folds.members[folds.k :], folds.k):
        repeat, fold = divmod(index, folds.k)
        members.setdefault(f"_fold_{repeat}", np.full(len(events), -1, np.int32))[part.validation] = fold
    for name, trained in methods.items():
        scores |= events.task.columns(name, trained.routed)
        scores |= events.task.columns(average_branch(name), np.where(folds.is_test, trained.average, np.nan))
        for index, member_scores in enumerate(trained.scores):
            members |= events.task.columns(f"{name}_{index}", member_scores)
    return {"scores": scores, "members": members, "inputs": {f"v{j}": column for j, column in enumerate(events.x.T)}}


@dataclass(frozen=True, eq=False)
class ModelScores:
    """One model's scores for every event, with the rows of `Part.seen_and_unseen`."""

    scores: Array
    seen: Array
    unseen: Array


class StoredScores:
    def __init__(self, directory: Path, summary: Summary) -> None:
        self._path = directory / SCORES
        self._summary = summary
        self.task = task_of(summary)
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

    def role_for_average(self, method: str) -> str:
        """The model to show for the average, which has no unseen events without a test set."""
        return "fold0" if not len(self.test) and len(self.roles(method)) > 1 else "average"

    def of_model(self, method: str, role: str) -> ModelScores:
        summary, split = self._summary["methods"][method], self._summary["study"]["split"]
        weights = summary["member_weights"]
        if role not in (known := ["average", "best", *self.roles(method)]):
            raise InputError(f'{method} has no model "{role}"; {suggest(role, known)}')
        if role == "average" and len(weights) > 1:
            scores = np.asarray(sum(weight * self._members[f"{method}_{i}"] for i, weight in enumerate(weights)))
            part = Part.whole(self.pool)
        else:
            index = int(role.removeprefix("fold")) if role.startswith("fold") else summary["best_member"]
            repeat, fold = divmod(index, split.get("k", 1))
            folds = self._members[f"_fold_{repeat}"] if repeat else self.columns["fold"]
            scores = self._members[f"{method}_{index}"]
            part = Part.holding_out(role, self.pool, folds[self.pool] == fold)
        return ModelScores(scores, *part.seen_and_unseen(self.test))

    def scored(self, method: str, scores: Array, rows: Array) -> Scored:
        return Scored(
            scores[rows],
            self.columns["label"][rows],
            self.columns["weight"][rows],
            SCALES[self._summary["methods"][method]["score"]],
            self._summary["study"]["events"]["balance"],
            yields=tuple(shares["sum_of_weights"] for shares in class_shares(self._summary).values()),
            unit=self._unit[rows],
            units=int(self._unit.max()) + 1,
            sample=self.columns["sample"][rows],
        )

    @functools.cached_property
    def _unit(self) -> Array:
        ids = self.columns["event_id"]
        return independent_units(self.columns["sample"], None if ids[0] < 0 else ids)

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
