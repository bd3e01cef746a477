"""A user's own metric, which a study takes wherever it takes a built-in one."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

import numpy as np

from tmvacv.errors import InputError, inside
from tmvacv.stats.metrics.metric import BaseMetric, BuiltIn
from tmvacv.stats.metrics.registry import built_in, is_reserved
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Estimate
from tmvacv.support import values
from tmvacv.support.values import Array
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TwoClasses

_JACKKNIFE_GROUPS = 47


@dataclass(frozen=True)
class Metric(BaseMetric):
    """Your own metric, to report or to optimise.

    Its error comes from a jackknife over 47 groups of events, which suits functions that are smooth in the weights.

    name: what tables and the summary call it.
    function: `function(label, score, weight)` returns a number. It gets the events that are measured, such as one
        fold, with their physical weights. With several classes `score` is events × classes, and in a regression
        the target takes the place of `label`.
    maximize: whether a higher value is better.
    full_yields: scale the weights, so that each class sums to its yield in the whole study. A significance needs
        this, as a fold has only a part of the events.
    with_sample: call `function(label, score, weight, sample)`. Each event's sample is its place, from 0, in the
        table of samples that `tmvacv check` prints.

    >>> def purity(label, score, weight):
    ...     return weight[(score > 0.5) & (label == 1)].sum() / weight[score > 0.5].sum()
    >>> search = cv.Search(metric=cv.Metric("purity", purity, maximize=True))
    >>> def s_over_root_b(label, score, weight):
    ...     return weight[(score > 0.5) & (label == 1)].sum() / weight[(score > 0.5) & (label == 0)].sum() ** 0.5
    >>> at_half = cv.Metric("at_half", s_over_root_b, maximize=True, full_yields=True)
    """

    tasks = (Task,)

    name: str
    function: Callable[..., float]
    _: KW_ONLY
    maximize: bool
    full_yields: bool = False
    with_sample: bool = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z_]\w*", values.text(self.name, "name")) or is_reserved(self.name, TwoClasses):
            raise InputError(f'expected a plain name that no built-in metric has, got "{self.name}"', "name")
        if not callable(self.function):
            raise InputError(f"expected a function, got {values.shown(self.function)}", "function")
        flags = ("maximize", "full_yields", "with_sample")
        values.set_fields(self, **{flag: values.flag(getattr(self, flag), flag) for flag in flags})

    def check(self, task: Task) -> None:
        if is_reserved(self.name, type(task)):
            raise InputError(f'"{self.name}" is a built-in metric for {task.name}; rename your own')

    def value(self, events: Scored) -> float:
        scale = events.by_class(*np.divide(events.expected, events.sums)) if self.full_yields else 1
        sample = [np.array(events.sample)] if self.with_sample else []
        return float(self.function(events.truth.copy(), events.score.copy(), events.weight * scale, *sample))

    def estimate(self, events: Scored) -> Estimate:
        group = (np.arange(len(events.score)) if events.unit is None else events.unit) % _JACKKNIFE_GROUPS
        used = np.unique(group)
        without = np.empty(len(used))
        for position, left_out in enumerate(used):
            rest = events.only(group != left_out)
            # The rest stands in for all, so that a metric that grows with the yield is not biased.
            without[position] = self.value(rest.reweighted(rest.weight * (len(used) / max(len(used) - 1, 1))))
        influence = np.zeros(_JACKKNIFE_GROUPS)
        influence[used] = (without.mean() - without) * np.sqrt((len(used) - 1) / len(used))
        return Estimate(self.value(events), influence, events.freedom(), events.rounding)


AnyMetric = BuiltIn | Metric


def parse_metric(given: Any, place: str = "") -> AnyMetric:
    if isinstance(given, AnyMetric):
        return given
    with inside(place):
        if callable(given):
            raise InputError("wrap the function as Metric(name, function, maximize=True or False)")
        return built_in(given)


def tolerant(metric: Metric, failures: dict[str, str]) -> Metric:
    """The metric with no value where its function fails. The cause goes into `failures`, under the metric's name."""

    def function(*columns: Array) -> float:
        try:
            return float(metric.function(*columns))
        except Exception as error:
            failures.setdefault(metric.name, f"its function raised {type(error).__name__}: {error}")
            return np.nan

    return replace(metric, function=function)
