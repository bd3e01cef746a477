"""Two ways for a search to save fits: many values of one option from each, and pruning.

Neither depends on the workers or on the order in which fits finish.
"""

import math
import statistics
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from tmvacv.jobs.fit import is_past_the_best
from tmvacv.methods.fast import STAGED
from tmvacv.methods.space import Space
from tmvacv.options.ranges import Range
from tmvacv.splits.folds import Folds
from tmvacv.stats.metrics import Builtin
from tmvacv.support.values import Array
from tmvacv.training.search import Search, Trial, count_trials

_FEWEST_TO_JUDGE_BY = 4
_HARMLESS = 0.25  # of s/√k over the folds


def allows_pruning(folds: Folds) -> bool:
    return folds.kind != "LeaveOneOut" and len(folds.parts) > 2


@dataclass(frozen=True)
class Shortcuts:
    """space: what is left to search. axis: the option that each fit scores at all of `stages`.

    drops_models: whether trials keep only their figures, so that the members are trained again.
    reach: stages beyond this many times the best one are left out, once a Judge has found that harmless.
    """

    space: Space
    prune: bool
    drops_models: bool
    axis: str | None = None
    stages: tuple[Any, ...] = ()
    reach: float = math.inf

    @classmethod
    def of(cls, space: Space, search: Search, folds: Folds) -> "Shortcuts":
        fast = space.method.engine == "fast"
        # Each fold's own optimum needs every trial on every fold.
        possible = search.select == "mean" and folds.kind != "LeaveOneOut"
        prune = possible and allows_pruning(folds) and (fast if search.prune is None else search.prune)
        if not fast:
            return cls(space, prune, False)
        axis, _, reach, points = STAGED[space.method.type]
        if not (possible and axis in space.axes and isinstance(search.target, Builtin)):
            return cls(space, prune, count_trials(space, search) > 1)
        span = space.axes[axis]
        stages = span.spread(points) if isinstance(span, Range) else sorted(span.choices)
        return cls(space.fixing(axis, stages[-1]), prune, True, axis, tuple(stages), reach if prune else math.inf)

    def chooses(self, search: Search) -> bool:
        """Whether there is more than one set of options to choose from."""
        return len(self.stages) > 1 or count_trials(self.space, search) > 1

    def trains_again(self, search: Search) -> bool:
        """Whether the members are fits of their own, and not those of the best trials."""
        return self.drops_models or (search.select == "averaged" and self.chooses(search))

    def rounds(self, parts: int) -> list[int]:
        """The numbers of parts after which a trial is judged, and lastly all."""
        step = max(1, parts // 5)
        return [done for done in (step, 2 * step, 3 * step) if self.prune and done < parts] + [parts]

    def worth_scoring(self, merit: Array) -> int:
        """How many stages to keep, given the merit at each on the first round's parts."""
        ends = (done for done in range(1, len(merit)) if is_past_the_best(self.stages, merit[:done], self.reach))
        return next(ends, len(merit))

    def stopping_harms(self, merit: Array) -> bool:
        """Whether a trial with this merit, for all parts × all stages, would have lost by leaving stages out."""
        mean = merit.mean(axis=0)
        kept = mean[: self.worth_scoring(merit[: self.rounds(len(merit))[0]].mean(axis=0))]
        return bool(mean.max() - kept.max() > _HARMLESS * merit[:, mean.argmax()].std(ddof=1) / math.sqrt(len(merit)))


@dataclass
class Judge:
    """Knows, from the complete trials, how a figure on the first folds foretells the one on all.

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
        """The figure to expect, if it is more than its scatter short of the best so far."""
        if len(self.complete) < _FEWEST_TO_JUDGE_BY:
            return None
        # Poor trials scatter widely, and say little about one that has a chance.
        ranked = sorted(self.complete, key=lambda trial: -self.sign * trial.value)
        peers = ranked[: max(_FEWEST_TO_JUDGE_BY, len(ranked) * 3 // 4)]
        shifts = [trial.value - statistics.fmean(trial.folds[: len(folds)]) for trial in peers]
        expected = statistics.fmean(folds) + statistics.fmean(shifts)
        return expected if self.sign * (ranked[0].value - expected) > statistics.stdev(shifts) else None
