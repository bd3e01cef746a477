"""Scored events, and the sums over them that every metric is made from."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from tmvacv.stats.scales import SCALES, Scale
from tmvacv.stats.two_sample import effective_size
from tmvacv.support.values import Array


@dataclass(frozen=True)
class Curve:
    """Efficiencies of the cuts `score >= cut`, from the tightest cut to the loosest.

    The first point is the cut that nothing passes. `squares` is the background's Σw² / (Σw)².
    """

    cut: Array
    signal: Array
    background: Array
    squares: Array
    point: Array  # for each event, the first cut that it passes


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
        cuts, point = np.unique(-self.score, return_inverse=True)
        point = point + 1

        def running(per_event: Array) -> Array:
            return np.cumsum(np.bincount(point, per_event))

        signal, background = self.share * self.is_signal, self.share * ~self.is_signal
        return Curve(np.append(np.inf, -cuts), running(signal), running(background), running(background**2), point)

    @functools.cached_property
    def first_rows(self) -> Array:
        """One row of each unit, for the two-sample tests, which take their rows as independent."""
        return np.arange(len(self.score)) if self.unit is None else np.unique(self.unit, return_index=True)[1]

    def freedom(self, among: Array | bool = True) -> float:
        """The degrees of freedom of an error: the effective events of the smaller class, less one."""
        sizes = []
        for in_class in (self.is_signal, ~self.is_signal):
            weight = self.per_unit(self.weight * (in_class & among))
            sizes.append(effective_size(weight) if weight.sum() > 0 else 0)
        return max(min(sizes) - 1, 0)

    def reweighted(self, weight: Array) -> "Scored":
        return replace(self, weight=weight)

    def by_class(self, signal: Array | float, background: Array | float) -> Array:
        return np.where(self.is_signal, signal, background)

    def class_means(self, quantity: Array) -> tuple[float, float]:
        background, signal = np.bincount(self.is_signal, self.share * quantity, 2)
        return float(signal), float(background)

    def influence(self, quantity: Array) -> Array:
        """How much each event moves its class's weighted mean of `quantity`."""
        return self.share * (quantity - self.by_class(*self.class_means(quantity)))

    def per_unit(self, influence: Array) -> Array:
        return influence if self.unit is None else np.bincount(self.unit, influence, self.units)


def independent_units(sample: Array, event_id: Array | None) -> Array:
    """Numbers the independent events 0, 1, ...: rows of one sample with the same id count as one."""
    if event_id is None:
        return np.arange(len(sample))
    ids = np.unique(event_id, return_inverse=True)[1]
    return np.unique(sample.astype(np.int64) * len(sample) + ids, return_inverse=True)[1]
