"""The search for a method's options."""

import dataclasses
import itertools
import math
import statistics
import warnings
from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from tmvacv.errors import InputError
from tmvacv.methods.space import Point, Space
from tmvacv.options.ranges import Choice, Range, Tunable, middle
from tmvacv.stats.metrics import AnyMetric, Metric, parse_metric
from tmvacv.support import values

_RANDOM_START = 8


@dataclass(frozen=True)
class Search:
    """How options that are given as ranges or choices get their values.

    trials: the most sets of values to validate, for each method.
    metric: what to optimise, by name or as a Metric. It also picks the best member.
    select: "mean" takes the trial that is best on the mean over folds, "per_fold" lets each fold keep
        its own best trial, and "averaged" trains the members with the average of those.
    sampler: "tpe" (Optuna's Bayesian search), "grid" or "random".
    batch: how many trials are proposed at once; by default 4, or a quarter of those done if that is more.
        It never follows the workers, so that the result is the same for any number of them.
    prune: give up a trial whose first folds leave it no chance; by default, with the fast engine.
    nested: also repeat the whole search inside each fold, for a figure that tuning has not biased.
    """

    trials: int = 40
    _: KW_ONLY
    metric: str | Metric = "auc"
    select: str = "mean"
    sampler: str = "tpe"
    batch: int | None = None
    prune: bool | None = None
    nested: bool = False

    def __post_init__(self) -> None:
        metric = parse_metric(self.metric, "metric")
        values.settle(
            self,
            trials=values.whole(self.trials, "trials", at_least=1, at_most=100_000),
            metric=metric if isinstance(metric, Metric) else metric.name,
            select=values.one_of(self.select, ("mean", "per_fold", "averaged"), "select"),
            sampler=values.one_of(self.sampler, ("tpe", "grid", "random"), "sampler"),
            batch=None if self.batch is None else values.whole(self.batch, "batch", at_least=1),
            prune=None if self.prune is None else values.flag(self.prune, "prune"),
            nested=values.flag(self.nested, "nested"),
        )
        if self.prune and self.select != "mean":
            raise InputError(f"select: {self.select} needs every trial on every fold", "prune")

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

    A pruned one has only its first folds, and the figure that they make `expected`.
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


Validate = Callable[[Sequence[Point], int], Awaitable[list[Trial]]]  # points, the first one's number


def listed_points(space: Space, search: Search) -> list[Point] | None:
    """Every point to try, if they are known beforehand: a grid, or a space with no more points than trials."""
    if not space.axes:
        return [{}]
    ranges = [axis for axis in space.axes.values() if isinstance(axis, Range)]
    if all(axis.size <= search.trials for axis in ranges) and (whole := _grid(space, search.trials, search.trials)):
        return whole
    if search.sampler != "grid":
        return None
    grids = (_grid(space, points, search.trials) for points in range(2, search.trials + 1))
    if fitting := list(itertools.takewhile(bool, grids)):
        return fitting[-1]
    raise InputError(
        f"a grid over {', '.join(space.axes)} needs more than {search.trials} trials; "
        "raise search.trials, tune fewer options, or use the sampler tpe"
    )


def _grid(space: Space, points: int, most: int) -> list[Point] | None:
    """The grid with up to `points` values along each range, or None if it has more than `most` points."""

    def completions(start: Point) -> Iterator[Point]:
        drawn = space.draw(lambda axis, tunable: start.get(axis, middle(tunable)))
        if (axis := next((name for name in drawn if name not in start), None)) is None:
            yield drawn
            return
        tunable = space.axes[axis]
        for value in tunable.choices if isinstance(tunable, Choice) else tunable.spread(points):
            yield from completions(start | {axis: value})

    grid = list(itertools.islice(completions({}), most + 1))
    return grid if len(grid) <= most else None


def count_trials(space: Space, search: Search) -> int:
    listed = listed_points(space, search)
    return search.trials if listed is None else len(listed)


async def run_search(
    space: Space, search: Search, validate: Validate, seed: int, *, stepwise: bool = False
) -> list[Trial]:
    """`stepwise` validates in batches even the points that are known beforehand, so that later ones can be pruned."""
    trials: list[Trial] = []
    if (listed := listed_points(space, search)) is not None:
        while (done := len(trials)) < len(listed):
            trials += await validate(listed[done : done + search.batch_after(done)] if stepwise else listed, done)
        return trials
    import optuna

    verbosity = optuna.logging.get_verbosity()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # Optuna calls these options experimental
        tpe = optuna.samplers.TPESampler(
            seed=seed, n_startup_trials=_RANDOM_START, multivariate=True, group=True, constant_liar=True
        )
    sampler = tpe if search.sampler == "tpe" else optuna.samplers.RandomSampler(seed)
    study = optuna.create_study(sampler=sampler, direction="maximize" if search.target.maximize else "minimize")
    optuna.logging.set_verbosity(verbosity)
    centre = space.centre()
    study.enqueue_trial({name: 0 if isinstance(space.axes[name], Choice) else value for name, value in centre.items()})

    # Nothing here depends on the number of trials or of workers, so a longer search starts with
    # the same trials, and finds them in the cache.
    while len(trials) < search.trials:
        size = search.batch_after(len(trials)) if stepwise or search.sampler == "tpe" else search.trials
        asked, points = [], []
        for _ in range(size):
            asked.append(study.ask())
            points.append(space.draw(lambda axis, tunable: _suggest(asked[-1], axis, tunable)))  # noqa: B023
        for question, trial in zip(asked, await validate(points, len(trials)), strict=True):
            # A failure is told as the worst value, so that the search moves away from it.
            study.tell(question, -search.sign * math.inf if trial.failure else trial.value)
            trials.append(trial)
    return trials


def _suggest(trial: Any, axis: str, tunable: Tunable) -> Any:
    if isinstance(tunable, Choice):
        return tunable.choices[trial.suggest_categorical(axis, range(len(tunable.choices)))]
    if isinstance(tunable.low, int):
        return trial.suggest_int(axis, tunable.low, tunable.high, step=tunable.step or 1, log=tunable.log)
    return tunable.nearest(trial.suggest_float(axis, tunable.low, tunable.high, step=tunable.step, log=tunable.log))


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
