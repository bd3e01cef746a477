"""Scored events, and the sums over them that every metric is made from."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from tmvacv.stats.ranking import Ranking
from tmvacv.stats.scales import SCALES, Scale
from tmvacv.stats.two_sample import effective_size
from tmvacv.support.values import Array


class Curve:
    """Efficiencies of the cuts `score >= cut`, from the tightest cut to the loosest.

    The first point is the cut that nothing passes.
    """

    def __init__(self, score: Array, share: Array, is_signal: Array) -> None:
        self._ranking = ranking = Ranking(-score)
        share, is_signal = share[ranking.order], is_signal[ranking.order]
        self._background_shares = share * ~is_signal
        self.cut = np.append(np.inf, score[ranking.order[ranking.ends]])
        self.signal, self.background = self._running(share * is_signal), self._running(self._background_shares)

    def _running(self, ordered: Array) -> Array:
        return np.append(0.0, self._ranking.running(ordered))

    @functools.cached_property
    def squares(self) -> Array:
        """The background's Σw² / (Σw)²."""
        return self._running(self._background_shares**2)

    @functools.cached_property
    def point(self) -> Array:
        """For each event, the first cut that it passes."""
        return self._ranking.ranks(start=1)


@dataclass(frozen=True, eq=False)
class Scored:
    """Events with their scores and physical weights.

    yields: the expected signal and background that these events stand for; their own sums by default.
    unit: equal for rows that are not independent, such as the candidates of one event. units: their number.
    sample: the index of each event's sample in the study.
    """

    score: Array
    label: Array
    weight: Array
    scale: Scale = SCALES["rank"]
    balance: bool = True
    yields: tuple[float, ...] | None = None
    unit: Array | None = None
    units: int = 0
    sample: Array | None = None

    @functools.cached_property
    def is_signal(self) -> Array:
        return self.label == 1

    @functools.cached_property
    def sums(self) -> tuple[float, float]:
        return float(self.weight[self.is_signal].sum()), float(self.weight[~self.is_signal].sum())

    @functools.cached_property
    def share(self) -> Array:
        """Each event's fraction of its class."""
        return self.weight / self.by_class(*self.sums)

    @functools.cached_property
    def loss_weight(self) -> Array:
        """Weights that sum to 1: half for each class, or in the physical proportion."""
        return self.share / 2 if self.balance else self.weight / sum(self.sums)

    @functools.cached_property
    def curve(self) -> Curve:
        return Curve(self.score, self.share, self.is_signal)

    @functools.cached_property
    def first_rows(self) -> Array:
        """One row of each unit, for the two-sample tests, which take their rows as independent."""
        if self._repeated_unit is None:
            return np.arange(len(self.score))
        return np.unique(self._repeated_unit, return_index=True)[1]

    @functools.cached_property
    def _repeated_unit(self) -> Array | None:
        """The units of these rows numbered 0, 1, ..., or None if each row is one."""
        if self.unit is None:
            return None
        is_present = np.zeros(self.unit.max() + 1, bool)
        is_present[self.unit] = True
        return None if is_present.sum() == len(self.unit) else (np.cumsum(is_present) - 1)[self.unit]

    def freedom(self, among: Array | None = None) -> float:
        """The degrees of freedom of an error: the effective events of the smaller class, less one."""
        return self._freedom_of_all if among is None else self._freedom(self.weight * among)

    @functools.cached_property
    def _freedom_of_all(self) -> float:
        return self._freedom(self.weight)

    def _freedom(self, counted: Array) -> float:
        sizes = []
        for in_class in (self.is_signal, ~self.is_signal):
            weight = counted * in_class
            if self._repeated_unit is not None:
                weight = np.bincount(self._repeated_unit, weight)
            sizes.append(effective_size(weight) if weight.sum() > 0 else 0)
        return max(min(sizes) - 1, 0)

    def expecting(self, yields: tuple[float, ...]) -> "Scored":
        """The same events with other yields. It shares their curve."""
        other = replace(self, yields=yields)
        vars(other)["curve"] = self.curve
        return other

    def reweighted(self, weight: Array) -> "Scored":
        return replace(self, weight=weight)

    def by_class(self, signal: Array | float, background: Array | float) -> Array:
        return np.where(self.is_signal, signal, background)

    def class_means(self, quantity: Array) -> tuple[float, float]:
        terms = self.share * quantity
        return float(terms[self.is_signal].sum()), float(terms[~self.is_signal].sum())

    def influence(self, quantity: Array) -> Array:
        """How much each event moves its class's weighted mean of `quantity`."""
        return self.share * (quantity - self.by_class(*self.class_means(quantity)))

    def per_unit(self, influence: Array) -> Array:
        return influence if self.unit is None else np.bincount(self.unit, influence, self.units)


def independent_units(sample: Array, event_id: Array | None) -> Array:
    """Numbers the independent events 0, 1, ...: rows of one sample with the same id count as one."""
    if event_id is None:
        return np.arange(len(sample))
    return Ranking(sample.astype(np.int64) * len(sample) + Ranking(event_id).ranks()).ranks()
