"""Figures of merit by name, and the user's own."""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace

import numpy as np

from tmvacv.errors import InputError
from tmvacv.stats import figures
from tmvacv.stats.losses import LOSSES
from tmvacv.stats.scales import Scale
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import effective_size
from tmvacv.stats.uncertainty import Estimate
from tmvacv.support import values
from tmvacv.support.values import Array

_EFFICIENCIES = ("signal_efficiency", "background_efficiency")
_SIGNIFICANCES = ("significance", "ams")
_NAMES = ("auc", *LOSSES, "separation", *_EFFICIENCIES, *_SIGNIFICANCES)
_JACKKNIFE_GROUPS = 47

REPORTED = (
    "auc",
    *LOSSES,
    "separation",
    "signal_efficiency@0.01",
    "signal_efficiency@0.1",
    "signal_efficiency@0.3",
    "background_efficiency@0.5",
    "background_efficiency@0.9",
    *_SIGNIFICANCES,
)


@dataclass(frozen=True)
class Builtin:
    """One of our metrics. `argument` is the number after the @ in its name."""

    family: str
    argument: float | None = None
    cut: float | None = None

    @property
    def name(self) -> str:
        return self.family if self.argument is None else f"{self.family}@{self.argument:g}"

    @property
    def maximize(self) -> bool:
        return self.family not in (*LOSSES, "background_efficiency")

    @property
    def chooses_cut(self) -> bool:
        return self.family in _SIGNIFICANCES

    def applies_to(self, scale: Scale) -> bool:
        if self.family == "error_rate":
            return scale.threshold is not None
        return self.family not in LOSSES or scale.has_margin

    def events_at_working_point(self, label: Array, weight: Array) -> float:
        """For an efficiency, the effective events on the emptier side of its cut; else infinite."""
        if self.family not in _EFFICIENCIES or self.argument is None:
            return np.inf
        fixed = weight[label == (self.family == "background_efficiency")]
        return min(self.argument, 1 - self.argument) * effective_size(fixed)

    def with_cut_from(self, events: Scored) -> "Builtin":
        """The metric with its cut, if it has one, chosen on `events`."""
        return replace(self, cut=figures.best_cut(events, self.formula)) if self.chooses_cut else self

    def formula(self, s: Array, b: Array) -> Array:
        return (figures.ams if self.family == "ams" else figures.s_over_root_b)(s, b + (self.argument or 0))

    def value(self, events: Scored) -> float:
        return self._figure(events)[0]

    def estimate(self, events: Scored) -> Estimate:
        value, influence = self._figure(events)
        return Estimate(value, events.per_unit(influence), events.freedom(self._passes(events)))

    def _passes(self, events: Scored) -> Array | bool:
        """The events that count: for a significance those above its cut, by default the best one for them."""
        if not self.chooses_cut:
            return True
        return events.score >= (figures.best_cut(events, self.formula) if self.cut is None else self.cut)

    def _figure(self, events: Scored) -> figures.Figure:
        if self.family in LOSSES:
            return figures.mean_loss(events, LOSSES[self.family](2 * events.label - 1, events.score, events.scale))
        if self.family in _EFFICIENCIES:
            assert self.argument is not None
            return figures.efficiency(events, self.family == "signal_efficiency", self.argument)
        if self.chooses_cut:
            return figures.significance(events, self.formula, np.asarray(self._passes(events)))
        return figures.auc(events) if self.family == "auc" else figures.separation(events)


@dataclass(frozen=True)
class Metric:
    """Your own figure of merit: `function(label, score, weight)` returns a number.

    It gets the physical weights of the events at hand, such as one fold. Its error comes from a
    jackknife over 47 groups of events, which suits functions that are smooth in the weights.
    """

    name: str
    function: Callable[[Array, Array, Array], float]
    _: KW_ONLY
    maximize: bool

    chooses_cut = False

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z_]\w*", values.text(self.name, "name")) or is_builtin(self.name):
            raise InputError(f'expected a plain name that no built-in metric has, got "{self.name}"', "name")
        if not callable(self.function):
            raise InputError(f"expected a function, got {values.shown(self.function)}", "function")
        values.settle(self, maximize=values.flag(self.maximize, "maximize"))

    def applies_to(self, scale: Scale) -> bool:
        return True

    def with_cut_from(self, events: Scored) -> "Metric":
        return self

    def value(self, events: Scored) -> float:
        return float(self.function(events.label.copy(), events.score.copy(), events.weight.copy()))

    def estimate(self, events: Scored) -> Estimate:
        group = (np.arange(len(events.score)) if events.unit is None else events.unit) % _JACKKNIFE_GROUPS
        used = np.unique(group)
        without = np.empty(len(used))
        for position, left_out in enumerate(used):
            keep = group != left_out
            # The rest stands in for all, so that a metric that grows with the yield is not biased.
            weight = events.weight[keep] * (len(used) / max(len(used) - 1, 1))
            without[position] = self.function(events.label[keep], events.score[keep], weight)
        influence = np.zeros(_JACKKNIFE_GROUPS)
        influence[used] = (without.mean() - without) * np.sqrt((len(used) - 1) / len(used))
        return Estimate(self.value(events), influence, events.freedom())


AnyMetric = Builtin | Metric


def is_builtin(name: str) -> bool:
    return name.partition("@")[0].strip().lower() in _NAMES


def parse_metric(given: object, place: str = "") -> AnyMetric:
    if isinstance(given, Builtin | Metric):
        return given
    if callable(given):
        raise InputError("wrap the function as Metric(name, function, maximize=True or False)", place)
    name, at, argument = values.text(given, place).partition("@")
    family = values.one_of(name, _NAMES, place)
    if family in _EFFICIENCIES:
        if not at:
            raise InputError(f"give the other class's efficiency after an @, as in {family}@0.1", place)
        return Builtin(family, _as_named(values.number(argument, place, above=0, below=1)))
    if at and family not in _SIGNIFICANCES:
        raise InputError(f'{family} takes no number, got "{given}"', place)
    return Builtin(family, _as_named(values.number(argument, place, at_least=0)) if at else None)


def _as_named(argument: float) -> float:
    """With the digits that the metric's name has, so that the name gives the same metric again."""
    return float(f"{argument:g}")


AUC = Builtin("auc")
