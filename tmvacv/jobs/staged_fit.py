"""Trains for a trial, and measures the classifier at several values of its engine's staged option."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tmvacv.events.table import Events
from tmvacv.jobs.fit import Fit, check_usable, is_constant
from tmvacv.jobs.job import Outcome
from tmvacv.jobs.keys import metric_field
from tmvacv.stats.metrics.metric import BuiltIn
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class StagedFit(Fit):
    """It keeps no model. It gives the metric at each stage, or without a metric the scores.

    stages: rising values of the staged option; it stops past `reach` times the best so far.
    """

    metric: BuiltIn | None
    yields: tuple[float, ...]
    stages: tuple[Any, ...]
    reach: float

    def key(self, events: Events) -> bytes:
        metric = self.metric and metric_field(self.metric)
        return self._key("Try", events, metric, self.yields, self.stages, self.reach)

    def run(self, events: Events, threads: int) -> Outcome:
        training, setting, rows = self._training(events, threads), self.setting, self.validation
        staged = self.engine.staged
        assert staged
        stages = self.stages or (setting.options.get(staged.option, staged.default),)
        values: list[float] = []
        for scores in self._learner(events).stages(setting, training, stages, self._inputs_to_score(training)):
            if self.metric is None:
                check_usable(scores)
                return Outcome(scores[: len(rows)].ravel())
            is_usable = np.isfinite(scores).all() and not is_constant(scores)
            scored = events.scored(rows, scores[: len(rows)], setting.scale, yields=self.yields)
            values.append(self.metric.value(scored) if is_usable else math.nan)
            merit = np.nan_to_num(np.multiply(values, 1 if self.metric.maximize else -1), nan=-np.inf)
            if is_past_the_best(stages, merit, self.reach):
                break
        if np.isnan(values).all():
            check_usable(scores)
        return Outcome(np.array(values))


def is_past_the_best(stages: Sequence[float], merit: Array, reach: float) -> bool:
    """Whether, with this merit at the first stages, the next is beyond `reach` times the best. A tie goes on."""
    done, best = len(merit), len(merit) - 1 - int(merit[::-1].argmax())
    return best + 1 < done < len(stages) and stages[done] > reach * stages[best]
