"""What a search is asked to do, its trials, and what is chosen from them."""

import dataclasses
import math
import statistics
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, TypedDict

import numpy as np

from tmvacv.errors import InputError
from tmvacv.methods.space import Point, Space
from tmvacv.options.ranges import Choice, Tunable, middle
from tmvacv.stats.metrics.custom import AnyMetric, Metric, parse_metric
from tmvacv.support import values
from tmvacv.tasks.task import Task


class _DefaultMetric(str):
    """Tells the default from an "auc" that the user has asked for, which a regression must refuse."""


_DEFAULT_METRIC = _DefaultMetric("auc")


@dataclass(frozen=True)
class Search:
    """How options that are given as ranges or choices get their values.

    trials: the most sets of values to validate, for each method.
    metric: what to optimise, by name or as a Metric. It also picks the best member. In a regression the
        default is "rms".
    select: "mean" takes the trial that is best on the mean over folds, "per_fold" lets each fold keep
        its own best trial, and "averaged" trains the members with the average of those.
    sampler: "tpe" (Optuna's Bayesian search), "grid" or "random".
    batch: how many trials are proposed at once; by default 4, or a quarter of those done if that is more.
        It does not depend on the workers, so that the result is the same for any number of them.
    prune: stop a trial that is clearly behind the best one after its first folds; by default, with the fast engine.
    nested: also repeat the whole search inside each fold, for a value that tuning has not biased.

    >>> events, bdt = cv.toys.Gaussians().draw(1000), cv.BDT(tune=True)
    >>> cv.Study(events, {"bdt": bdt}, search=cv.Search(20, metric="signal_efficiency@0.1")).fits
    {'bdt': 100}
    """

    trials: int = 40
    _: KW_ONLY
    metric: str | Metric = _DEFAULT_METRIC
    select: str = "mean"
    sampler: str = "tpe"
    batch: int | None = None
    prune: bool | None = None
    nested: bool = False

    def __post_init__(self) -> None:
        metric = parse_metric(self.metric, "metric")
        values.set_fields(
            self,
            trials=values.whole(self.trials, "trials", at_least=1, at_most=100_000),
            metric=self.metric if isinstance(self.metric, Metric | _DefaultMetric) else metric.name,
            select=values.one_of(self.select, ("mean", "per_fold", "averaged"), "select"),
            sampler=values.one_of(self.sampler, ("tpe", "grid", "random"), "sampler"),
            batch=None if self.batch is None else values.whole(self.batch, "batch", at_least=1),
            prune=None if self.prune is None else values.flag(self.prune, "prune"),
            nested=values.flag(self.nested, "nested"),
        )
        if self.prune and self.select != "mean":
            raise InputError(f"select: {self.select} needs every trial on every fold", "prune")
        if not metric.has_a_best_end:
            raise InputError(
                f"the {metric.name} is best at 0, and says nothing about the spread; tune on rms", "metric"
            )

    def for_task(self, task: Task) -> "Search":
        is_default = isinstance(self.metric, _DefaultMetric) and self.metric != task.reference_metric
        return dataclasses.replace(self, metric=task.reference_metric) if is_default else self

    @property
    def sign(self) -> int:
        """+1 if more of the metric is better, and else −1."""
        return 1 if self.target.maximize else -1

    def batch_after(self, done: int) -> int:
        return min(self.batch or max(4, done // 4), self.trials - done)

    @property
    def target(self) -> AnyMetric:
        return parse_metric(self.metric)

    def describe(self) -> dict[str, Any]:
        given = {item.name: getattr(self, item.name) for item in dataclasses.fields(self)}
        return given | {"metric": self.target.name}


@dataclass(frozen=True)
class Trial:
    """A validated point: the metric on each fold, or why there is none.

    A pruned one has only its first folds, and the mean over all that is `expected` from those.
    """

    point: Point
    folds: tuple[float, ...] = ()
    failure: str | None = None
    expected: float | None = None

    @property
    def is_complete(self) -> bool:
        return not self.failure and self.expected is None

    @property
    def value(self) -> float:
        if self.expected is not None:
            return self.expected
        return math.nan if self.failure else statistics.fmean(self.folds)


class TrialRecord(TypedDict):
    parameters: Point
    value: float | None
    folds: Sequence[float]
    failure: str | None
    pruned: bool


class SearchRecord(TypedDict):
    ranges: dict[str, Any]
    chosen: Point
    best_trial: int
    fold_optima: list[int]
    trials: list[TrialRecord]


@dataclass(frozen=True)
class Tuning:
    """The trials, the numbers of the best one and of each fold's best one, and the point that stands for the method."""

    trials: list[Trial]
    best: int
    fold_optima: list[int]
    chosen: Point

    @classmethod
    def of(cls, space: Space, search: Search, trials: list[Trial]) -> "Tuning":
        best = best_trial(trials, search)
        optima = [best_trial(trials, search, fold) for fold in range(len(trials[best].folds))]
        if search.select == "averaged":
            return cls(trials, best, optima, averaged_point(space, [trials[number].point for number in optima]))
        return cls(trials, best, optima, trials[best].point)

    def record(self, space: Space) -> SearchRecord | None:
        if not space.axes:
            return None
        trials = [
            TrialRecord(
                parameters=t.point, value=t.value, folds=t.folds, failure=t.failure, pruned=t.expected is not None
            )
            for t in self.trials
        ]
        return SearchRecord(
            ranges=space.described_axes(),
            chosen=self.chosen,
            best_trial=self.best,
            fold_optima=self.fold_optima,
            trials=trials,
        )


def best_trial(trials: Sequence[Trial], search: Search, fold: int | None = None) -> int:
    """The number of the trial that is best on one fold or on their mean; of equals, the best on the mean."""
    sign = search.sign
    usable = [(number, trial) for number, trial in enumerate(trials) if trial.is_complete]
    return max(usable, key=lambda item: (0 if fold is None else sign * item[1].folds[fold], sign * item[1].value))[0]


def averaged_point(space: Space, optima: Sequence[Point]) -> Point:
    """The optima averaged: geometrically on a log range, and by the commonest value for a choice."""

    def average(axis: str, tunable: Tunable) -> Any:
        found = [point[axis] for point in optima if axis in point] or [middle(tunable)]
        if isinstance(tunable, Choice):
            return statistics.mode(found)
        return tunable.at(float(np.mean([tunable.fraction(value) for value in found])))

    return space.draw(average)
