"""Chooses a method's variables: it removes the least useful ones step by step, and measures each set that is left."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypedDict

import numpy as np

from tmvacv.errors import InputError, MethodError
from tmvacv.execution.runner import together
from tmvacv.splits.folds import Part
from tmvacv.stats.correlation import Correlations
from tmvacv.stats.fold_errors import FoldMean, cross_validated_error, fold_mean
from tmvacv.stats.ranking import Ranking
from tmvacv.stats.uncertainty import ComparedValue, Value, value_record
from tmvacv.support.values import Array
from tmvacv.training.importance import scores_and_losses
from tmvacv.training.search import Search
from tmvacv.training.trainer import Trainer

_NEAR_COPY = 0.95  # a rank correlation
_COMPARED_EVENTS = 20_000


class StepRecord(ComparedValue):
    """The metric with `count` variables, and its difference from the best step. The next step lacks `removed`."""

    count: int
    removed: list[str]


class SelectionRecord(TypedDict):
    """kept: the count of the chosen step. last: the variables of the last step."""

    metric: str
    kept: int
    path: list[StepRecord]
    last: list[str]


@dataclass(frozen=True, eq=False)
class Chosen:
    """trainer: for the chosen variables."""

    trainer: Trainer
    record: SelectionRecord
    warnings: list[str]


@dataclass(frozen=True, eq=False)
class _Step:
    """columns: with the most useful first."""

    columns: list[int]
    mean: FoldMean


class Elimination:
    """`wanted` is the number of variables to keep, or True for the smallest set that is as good as the best."""

    def __init__(self, variables: int, wanted: bool | int, search: Search) -> None:
        self._search, self._is_free = search, wanted is True
        fewest = 1 if self._is_free else wanted
        self.counts = [variables]  # at each step. It removes a quarter, as one at a time would take long.
        while (count := self.counts[-1]) > fewest:
            self.counts.append(max(count - max(1, count // 4), fewest))

    def fits(self, parts: int) -> int:
        return len(self.counts) * parts

    async def choose(self, trainer: Trainer, parts: Sequence[Part]) -> Chosen:
        """On the validation events of these parts, with each tuned option in the middle of its range."""
        columns, steps, warnings = list(range(self.counts[0])), list[_Step](), []
        likeness = _likeness(trainer.events.x, parts[0].train)
        for index, count in enumerate(self.counts):
            columns = sorted(columns[:count])
            try:
                mean, losses = await self._measure(trainer.with_variables(columns), parts)
            except (InputError, MethodError) as error:
                cause = error.problem if isinstance(error, MethodError) else str(error)
                problem = f"select_variables cannot train with {count} of the variables: {cause}"
                if not (steps and self._is_free):
                    raise MethodError(trainer.name, problem) from None
                warnings.append(problem)
                trainer.progress.skip(trainer.name, len(parts) * (len(self.counts) - index - 1))
                break
            columns = [columns[j] for j in _by_usefulness(losses, likeness[np.ix_(columns, columns)])]
            steps.append(_Step(columns, mean))
        return self._chosen(trainer, steps, warnings)

    async def _measure(self, trainer: Trainer, parts: Sequence[Part]) -> tuple[FoldMean, Array]:
        """The metric, and each variable's importance."""
        setting = trainer.space.trainable(trainer.space.centre())
        scores, losses = zip(*await together(scores_and_losses(trainer, setting, part) for part in parts), strict=True)
        sets = trainer.view.validation_sets(parts, scores, setting.scale, blind=True)
        return fold_mean(self._search.target, sets), np.mean(losses, axis=(0, 2))

    def _chosen(self, trainer: Trainer, steps: list[_Step], warnings: list[str]) -> Chosen:
        merits = np.nan_to_num([self._search.sign * step.mean.estimate.value for step in steps], nan=-np.inf)
        best = steps[int(merits.argmax())]
        names = [variable.name for variable in trainer.events.variables]
        path: list[StepRecord] = [
            {
                **_record(step.mean),
                "optimistic": True,
                "difference": _record(step.mean - best.mean),
                "count": len(step.columns),
                "removed": [names[j] for j in reversed(step.columns) if j not in later.columns],
            }
            for step, later in zip(steps, [*steps[1:], steps[-1]], strict=True)
        ]
        kept = steps[-1]
        if self._is_free:
            kept = [step for step, record in zip(steps, path, strict=True) if step is best or _is_within(record)][-1]
        last = [names[j] for j in steps[-1].columns]
        record = SelectionRecord(metric=self._search.target.name, kept=len(kept.columns), path=path, last=last)
        return Chosen(trainer.with_variables(sorted(kept.columns)), record, warnings)


def _record(mean: FoldMean) -> Value:
    estimate = mean.estimate
    error = cross_validated_error(estimate, 1 if len(mean.folds) > 1 else 0, mean.folds)
    return value_record(estimate.value, error, estimate.freedom, estimate.rounding)


def _is_within(step: StepRecord) -> bool:
    difference = step["difference"]
    return difference["value"] is not None and abs(difference["value"]) <= (difference["error"] or 0)


def _likeness(x: Array, rows: Array) -> Array:
    """The size of the rank correlation of each pair of columns."""
    some = x[rows[:: 1 + len(rows) // _COMPARED_EVENTS]]
    ranks = np.array([Ranking(column).ranks() for column in some.T], np.float64)
    for column in ranks:
        counts = np.bincount(column.astype(np.intp))
        if len(counts) > 20:  # the commonest of many values may be a placeholder, which unrelated inputs share
            column[column == counts.argmax()] = np.nan
    correlations = Correlations(len(ranks))
    correlations.add(ranks, np.ones(len(some)))
    return np.nan_to_num(np.abs(correlations.matrix))


def _by_usefulness(losses: Array, likeness: Array) -> list[int]:
    """The columns, with the most useful first.

    Near copies share their importance, though either could do the work of both. So the less important one counts
    only with the share 1 − ρ² that is its own, and the other stays until it has been measured alone.
    """
    order, usefulness = np.argsort(-losses, kind="stable").tolist(), losses.copy()
    originals: list[int] = []
    for column in order:
        original = max(originals, key=lambda other: likeness[column, other], default=None)
        if original is None or likeness[column, original] < _NEAR_COPY:
            originals.append(column)
        else:
            usefulness[column] = min(losses[column], losses[column] * (1 - likeness[column, original] ** 2))
            usefulness[original] = np.inf
    return sorted(order, key=lambda column: -usefulness[column])
