"""What all significances share, and those of the events that pass one cut on the score."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, NamedTuple, Self

import numpy as np

from tmvacv.errors import InputError
from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Fitted
from tmvacv.support.values import Array

# A cut is a candidate for the best one while this many effective background events pass it.
MIN_BACKGROUND = 10
_STEP = 1e-4  # relative, for the derivatives


class Counts(NamedTuple):
    """The expected signal and background in each bin, and the background's Σw² in the whole sample."""

    s: Array
    b: Array
    squares: Array


@dataclass(frozen=True)
class Significance(BuiltIn):
    """A function of the yields in bins of the score. Until it is fitted, each set of events chooses its own bins.

    categories: itself as it is fitted in each, if the events are of several.
    """

    needs_fitting = True

    categories: tuple[Self, ...] = field(default=(), kw_only=True)

    def total(self, counts: Counts, signal: float) -> Array:
        """Over the last axis, which has the bins of all categories. `signal` is the yield before any cut."""
        raise NotImplementedError

    def bins_of(self, events: Scored) -> Array:
        """Each event's bin, from 1 on; 0 for one that is not counted."""
        raise NotImplementedError

    def chosen_on(self, events: Scored) -> Self:
        """For the events of one category."""
        raise NotImplementedError

    def fitted_to(self, events: Scored) -> Self:
        if events.category is None:
            return self.chosen_on(events)
        return replace(self, categories=tuple(self.chosen_on(part) for part, _ in events.by_category))

    def measure(self, events: Scored) -> Measured:
        binned = self._binned(events)
        counts = [_count(part, bins) for part, _, bins in binned]
        signal = sum(part.expected[0] for part, _, _ in binned)
        joined: Array = np.concatenate(counts, axis=1, dtype=np.float64)
        value, slopes = _with_slopes(lambda varied: self.total(varied, signal), joined)
        influence = np.full(len(events.score), np.nan)
        if np.isfinite(value):
            with np.errstate(all="ignore"):
                by_signal = float(self.total(Counts(*joined), signal * (1 + _STEP)) - value) / (_STEP * signal)
            own_slopes = np.split(slopes, np.cumsum([len(each.s) for each in counts])[:-1], axis=1)
            for (part, rows, bins), own in zip(binned, own_slopes, strict=True):
                influence[rows] = _influence(part, bins, own, by_signal)
        return value, influence

    def freedom(self, events: Scored) -> float:
        return sum(part.freedom(bins > 0) for part, _, bins in self._binned(events))

    def _binned(self, events: Scored) -> list[tuple[Scored, Array | slice, Array]]:
        """For each category, its events, their rows and their bins."""
        fitted = self if self.fitted or self.categories else self.fitted_to(events)
        metrics: Sequence[Significance] = fitted.categories or [fitted]
        parts = zip(metrics, events.by_category, strict=True)
        return [(part, rows, metric.bins_of(part)) for metric, (part, rows) in parts]


def _count(events: Scored, bins: Array) -> Counts:
    (signal, background), size = events.expected, int(bins.max(initial=1)) + 1
    of_background = events.share * ~events.is_signal
    terms = signal * (events.share - of_background), background * of_background
    # A part of the sample has as much less of Σw² as it has of Σw.
    return Counts(*(np.bincount(bins, term, size)[1:] for term in (*terms, terms[1] * events.weight)))


def _with_slopes(total: Callable[[Counts], Array], counts: Array) -> tuple[float, Array]:
    """The value, or NaN if it has no meaning, and its derivative by each of the counts."""
    slopes, moved = np.zeros_like(counts), _STEP * np.eye(counts.shape[1])
    with np.errstate(all="ignore"):
        value = float(total(Counts(*counts)))
        for index, row in enumerate(counts):
            varied = ({Counts._fields[index]: row * (1 + step)} for step in (moved, -moved))
            up, down = (total(Counts(*counts)._replace(**one)) for one in varied)
            np.divide(up - down, 2 * _STEP * row, out=slopes[index], where=row != 0)
    is_defined = np.isfinite(value) and counts[0].sum() > 0 and counts[1].min() >= 0
    return value if is_defined else np.nan, slopes


def _influence(events: Scored, bins: Array, slopes: Array, by_signal: float) -> Array:
    """Events that stand for given yields move only the efficiencies. Otherwise they move the yields too."""
    (signal, background), (by_s, by_b, by_squares) = events.expected, np.pad(slopes, ((0, 0), (1, 0)))
    of_background = by_b[bins] + by_squares[bins] * events.weight if by_squares.any() else by_b[bins]
    moves = events.by_class(signal * (by_s[bins] + by_signal), background * of_background)
    return events.influence(moves) if events.yields else events.share * moves


@dataclass(frozen=True)
class CutSignificance(Significance):
    """One bin, above the best cut. The argument is added to the background. Categories add in quadrature."""

    symbol: ClassVar[str]

    argument: float | None = None
    cut: float | None = None

    def formula(self, s: Array, b: Array) -> Array:
        raise NotImplementedError

    @classmethod
    def parse(cls, given: str, argument: str | None) -> Self:
        return cls() if argument is None else cls.with_number(argument, at_least=0)

    @property
    def title(self) -> str:
        return self.symbol if self.argument is None else f"{self.symbol} with b + {self.argument:g}"

    @property
    def fitted(self) -> Fitted:
        return {} if self.cut is None else {"cut": self.cut}

    def total(self, counts: Counts, signal: float) -> Array:
        return np.sqrt(np.square(self.formula(counts.s, counts.b + (self.argument or 0))).sum(axis=-1))

    def bins_of(self, events: Scored) -> Array:
        return (events.score >= self.cut).astype(np.intp)

    def chosen_on(self, events: Scored) -> Self:
        return replace(self, cut=float(events.curve.cut[self.best_point(events)]))

    def best_point(self, events: Scored) -> int:
        return int(np.nanargmax(self.scan(events)))

    def scan(self, events: Scored) -> Array:
        """The significance at each cut of the curve; NaN where too little background is left to tell."""
        curve, (signal, background) = events.curve, events.expected
        usable = (curve.background > 0) & (curve.signal >= 0)
        usable &= curve.background**2 >= MIN_BACKGROUND * (1 - 1e-9) * curve.squares
        usable[curve.loosest], usable[curve.loosest + 1 :] = True, False
        s, b = signal * curve.signal[usable, None], background * curve.background[usable, None]
        scan = np.full(len(usable), np.nan)
        scan[usable] = self.total(Counts(s, b, np.zeros(1)), signal)
        return scan


class SignalOverRootBackground(CutSignificance):
    family = "significance"
    symbol = "s/√b"
    reported = (None,)

    def formula(self, s: Array, b: Array) -> Array:
        return s / np.sqrt(b)


class ApproximateMedianSignificance(CutSignificance):
    family = "ams"
    symbol = "AMS"
    reported = (None,)

    def formula(self, s: Array, b: Array) -> Array:
        return np.sqrt(np.maximum(2 * ((s + b) * np.log1p(s / b) - s), 0))


class SignalOverRootTotal(CutSignificance):
    family = "significance_sb"
    symbol = "s/√(s+b)"
    may_be_redefined = True

    def formula(self, s: Array, b: Array) -> Array:
        return s / np.sqrt(s + b)


class Punzi(CutSignificance):
    """ε/(a/2 + √b), for a signal of unknown size. The argument is a. All categories count as one selection."""

    family = "punzi"
    may_be_redefined = True

    @classmethod
    def parse(cls, given: str, argument: str | None) -> Self:
        if argument is None:
            raise InputError("give the number of sigmas after an @, as in punzi@3")
        return cls.with_number(argument, above=0)

    @property
    def title(self) -> str:
        return self.family if self.argument is None else f"Punzi figure ({self.argument:g}σ)"

    def total(self, counts: Counts, signal: float) -> Array:
        return counts.s.sum(axis=-1) / signal / ((self.argument or 0) / 2 + np.sqrt(counts.b.sum(axis=-1)))
