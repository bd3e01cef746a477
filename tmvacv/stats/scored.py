"""Scored events, and the sums over them that every metric is made from."""

import functools
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tmvacv.stats.ranking import Ranking
from tmvacv.stats.scales import SCALES, Scale
from tmvacv.stats.two_sample import effective_size
from tmvacv.stats.uncertainty import ROUNDING
from tmvacv.support.values import Array

_FOR_EACH_EVENT = ("score", "label", "weight", "unit", "sample", "target", "category")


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

    @property
    def loosest(self) -> int:
        """The last point that is a cut. Events with the score −∞, such as vetoed ones, pass none."""
        return len(self.cut) - (1 if self.cut[-1] > -np.inf else 2)

    def short_cut(self, point: int) -> float:
        """The cut of this point with the fewest digits, so that it can be printed in full."""
        high = float(self.cut[point])
        low = float(self.cut[point + 1]) if point < self.loosest else high - 0.1 * (abs(high) or 1)
        rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 18))
        return next((cut for cut in (0.0, *rounded) if low < cut < high), high)

    def background_at(self, signal: Array) -> Array:
        """The background's efficiency at these of the signal."""
        return np.interp(signal, np.maximum.accumulate(self.signal), self.background)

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

    yields: what these events stand for in each class; their own sums by default.
    unit: equal for rows that are not independent, such as the candidates of one event. units: their number.
    sample: the index of each event's sample in the study.
    category: each event's, if they are of several. category_yields: the yields in each of those.
    classes: their names, if the score has a column for each. target: in a regression, what the score predicts.

    `is_signal` and `curve` are for two classes. `against` gives two of several.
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
    classes: tuple[str, ...] = ()
    target: Array | None = None
    category: Array | None = None
    category_yields: tuple[tuple[float, ...] | None, ...] = ()

    @property
    def has_two_classes(self) -> bool:
        """Whether they are signal and background, with one score."""
        return not self.classes and self.target is None

    @functools.cached_property
    def is_signal(self) -> Array:
        return self.label == 1

    @functools.cached_property
    def in_class(self) -> list[Array]:
        """Marks the events of each class."""
        if self.has_two_classes:
            return [self.is_signal, ~self.is_signal]
        return [self.label == label for label in range(len(self.classes) or 1)]

    @functools.cached_property
    def sums(self) -> tuple[float, ...]:
        return tuple(float(self.weight[in_class].sum()) for in_class in self.in_class)

    @property
    def expected(self) -> tuple[float, ...]:
        return self.yields or self.sums

    @property
    def by_category(self) -> list[tuple["Scored", Array | slice]]:
        """Each one's events, and their rows."""
        return [(self, slice(None))] if self.category is None else self._categories

    @functools.cached_property
    def _categories(self) -> list[tuple["Scored", Array | slice]]:
        rows = [np.flatnonzero(self.category == index) for index in range(len(self.category_yields))]
        return [
            (replace(self.only(own), yields=yields, category=None), own)
            for own, yields in zip(rows, self.category_yields, strict=True)
        ]

    def only(self, rows: Array) -> "Scored":
        """Some of the events. They stand for the same yields."""
        arrays: dict[str, Any] = {key: getattr(self, key) for key in _FOR_EACH_EVENT}
        return replace(self, **{key: array[rows] for key, array in arrays.items() if array is not None})

    @property
    def rounding(self) -> float:
        """For an Estimate. A target may be tiny in its unit, as a lifetime in seconds is."""
        return ROUNDING if self.target is None else 0.0

    @property
    def truth(self) -> Array:
        return self.label if self.target is None else self.target

    @functools.cached_property
    def residual(self) -> Array:
        """The prediction less the target."""
        assert self.target is not None
        return self.score - self.target

    @property
    def compared(self) -> Array:
        """What the overtraining tests compare: the scores, or a regression's residuals."""
        return self.score if self.target is None else self.residual

    @functools.cached_property
    def share(self) -> Array:
        """Each event's fraction of its class."""
        return self.weight / self.by_class(*self.sums)

    @functools.cached_property
    def loss_weight(self) -> Array:
        """Weights that sum to 1: the same for each class, or in the physical proportion."""
        return self.share / len(self.sums) if self.balance else self.weight / sum(self.sums)

    @functools.cached_property
    def curve(self) -> Curve:
        return Curve(self.score, self.share, self.is_signal)

    @functools.cached_property
    def first_rows(self) -> Array:
        """One row of each unit in each sample, for the two-sample tests, which take their rows as independent."""
        if self._repeated_unit is None:
            return np.arange(len(self.score))
        sample = self.label if self.sample is None else self.sample  # a sample has one class
        return np.unique(self._repeated_unit * (int(sample.max()) + 1) + sample, return_index=True)[1]

    @functools.cached_property
    def _repeated_unit(self) -> Array | None:
        """The units of these rows numbered 0, 1, ..., or None if each row is one."""
        if self.unit is None or not len(self.unit):
            return None
        is_present = np.zeros(self.unit.max() + 1, bool)
        is_present[self.unit] = True
        return None if is_present.sum() == len(self.unit) else (np.cumsum(is_present) - 1)[self.unit]

    def freedom(self, among: Array | None = None) -> float:
        """The degrees of freedom of an error: the effective events of the smallest class, less one."""
        return self._freedom_of_all if among is None else self._freedom(self.weight * among)

    @functools.cached_property
    def _freedom_of_all(self) -> float:
        return self._freedom(self.weight)

    def freedom_of_class(self, index: int) -> float:
        return self._freedom(self.weight, self.in_class[index : index + 1])

    def _freedom(self, counted: Array, classes: list[Array] | None = None) -> float:
        sizes = []
        for in_class in classes or self.in_class:
            weight = counted * in_class
            if self._repeated_unit is not None:
                weight = np.bincount(self._repeated_unit, weight)
            sizes.append(effective_size(weight) if weight.sum() > 0 else 0)
        return max(min(sizes) - 1, 0)

    def expecting(self, **yields: Any) -> "Scored":
        """The same events with other `yields` or `category_yields`. It shares their curve."""
        other = replace(self, **yields)
        if self.has_two_classes:
            vars(other)["curve"] = self.curve
        return other

    def reweighted(self, weight: Array) -> "Scored":
        return replace(self, weight=weight)

    def against(self, signal: int, background: int | None = None) -> tuple["Scored", Array | slice]:
        """One class as the signal, with its output as the score, and these events' rows.

        The background is another class, or by default all the rest.
        """
        rows = slice(None) if background is None else np.flatnonzero(self.in_class[signal] | self.in_class[background])
        unit = None if self.unit is None else self.unit[rows]
        label = self.in_class[signal][rows].astype(np.int8)
        return Scored(self.score[rows, signal], label, self.weight[rows], unit=unit, units=self.units), rows

    def by_class(self, *values: Array | float) -> Array:
        """For each event, the value for its class; the signal's comes first."""
        return np.where(self.is_signal, *values) if self.has_two_classes else np.array(values)[self.label]

    def class_means(self, quantity: Array) -> tuple[float, ...]:
        terms = self.share * quantity
        return tuple(float(terms[in_class].sum()) for in_class in self.in_class)

    def influence(self, quantity: Array) -> Array:
        """How much each event moves its class's weighted mean of `quantity`."""
        return self.share * (quantity - self.by_class(*self.class_means(quantity)))

    def per_unit(self, influence: Array) -> Array:
        return influence if self.unit is None else np.bincount(self.unit, influence, self.units)


def has_score(scores: Array) -> Array:
    """An event has all of its outputs, or none."""
    return np.isfinite(scores if scores.ndim == 1 else scores[:, 0])


def group_of(event_id: Array | None, entry: Array, by_element: bool) -> Array | None:
    """Equal for the rows of one event; None if each row is an event."""
    return entry if event_id is None and by_element else event_id


def independent_units(sample: Array, group: Array | None, by_element: bool = False) -> Array:
    """Numbers the independent events 0, 1, ...: rows of one sample with the same id count as one.

    The elements of one entry may be of several classes, and so in several samples. They too count as one.
    """
    if group is None:
        return np.arange(len(sample))
    ranks = Ranking(group).ranks()
    return ranks if by_element else Ranking(sample.astype(np.int64) * len(sample) + ranks).ranks()
