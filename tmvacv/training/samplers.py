"""Proposes the points of a search: all of a grid, or those that Optuna draws."""

import itertools
import math
import warnings
from collections.abc import Awaitable, Callable, Iterator, Sequence
from typing import Any

from tmvacv.errors import InputError
from tmvacv.methods.space import Point, Space
from tmvacv.options.ranges import Choice, Range, Tunable, middle
from tmvacv.training.search import Search, Trial

_RANDOM_START = 8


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
