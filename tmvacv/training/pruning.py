"""Two ways for a search to save work: a hopeless trial is given up, and a fit stops far past its best stage.

Neither depends on the workers or on the order in which fits finish.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tmvacv.jobs.staged_fit import is_past_the_best
from tmvacv.splits.folds import Folds
from tmvacv.support.values import Array
from tmvacv.training.search import Trial

_FEWEST_TO_JUDGE_BY = 4  # trials
_HARMLESS = 0.25  # of s/√k over the folds


def allows_pruning(folds: Folds) -> bool:
    return folds.measures_each_part and len(folds.parts) > 2


def checkpoints(parts: int) -> list[int]:
    """The numbers of parts after which a trial may be given up, and lastly all."""
    step = max(1, parts // 5)
    return [done for done in (step, 2 * step, 3 * step) if done < parts] + [parts]


@dataclass(frozen=True)
class Stages:
    """The values of an option, such as NTrees, that one fit is measured at.

    reach: those beyond this many times the best one are left out, once the Pruner has found that harmless.
    """

    option: str
    values: tuple[Any, ...]
    reach: float | None

    def worth_scoring(self, merit: Array) -> int:
        """How many to keep, given the merit at each on the parts up to the first checkpoint."""
        assert self.reach
        ends = (done for done in range(1, len(merit)) if is_past_the_best(self.values, merit[:done], self.reach))
        return next(ends, len(merit))

    def stopping_harms(self, merit: Array) -> bool:
        """Whether a trial with this merit, for all parts × all stages, would have lost by leaving stages out."""
        mean = merit.mean(axis=0)
        kept = mean[: self.worth_scoring(merit[: checkpoints(len(merit))[0]].mean(axis=0))]
        return bool(mean.max() - kept.max() > _HARMLESS * merit[:, mean.argmax()].std(ddof=1) / math.sqrt(len(merit)))


@dataclass
class Pruner:
    """Learns from the complete trials how the metric on the first folds predicts that on all.

    harmed: for each trial that was scored at all stages, whether stopping early would have cost it anything.
    """

    sign: int
    complete: list[Trial] = field(default_factory=list)
    harmed: list[bool] = field(default_factory=list)

    @property
    def allows_stopping(self) -> bool:
        """A noisy metric, or one that rises late after a plateau, shows in the first trials."""
        return len(self.harmed) >= _FEWEST_TO_JUDGE_BY and not any(self.harmed)

    def learn(self, trials: Sequence[Trial]) -> None:
        self.complete += [trial for trial in trials if trial.is_complete]

    def hopeless(self, folds: Sequence[float]) -> float | None:
        """The value to expect from these first folds, if it is more than its scatter short of the best so far."""
        if len(self.complete) < _FEWEST_TO_JUDGE_BY:
            return None
        # Poor trials scatter widely, and say little about one that has a chance.
        ranked = sorted(self.complete, key=lambda trial: -self.sign * trial.value)
        peers = ranked[: max(_FEWEST_TO_JUDGE_BY, len(ranked) * 3 // 4)]
        shifts = [trial.value - statistics.fmean(trial.folds[: len(folds)]) for trial in peers]
        expected = statistics.fmean(folds) + statistics.fmean(shifts)
        return expected if self.sign * (ranked[0].value - expected) > statistics.stdev(shifts) else None
