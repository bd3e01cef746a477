"""The significance of the events that pass the best cut on the score."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

import numpy as np

from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Fitted
from tmvacv.support.values import Array

# A cut is a candidate for the best one while this many effective background events pass it.
MIN_BACKGROUND = 10


@dataclass(frozen=True)
class Significance(BuiltIn):
    """The argument is added to the background. Until it is fitted, each set of events gets its own best cut."""

    symbol: ClassVar[str]
    needs_fitting = True
    reported = (None,)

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

    def fitted_to(self, events: Scored) -> Self:
        return replace(self, cut=self._best_cut(events))

    @property
    def fitted(self) -> Fitted:
        return {} if self.cut is None else {"cut": self.cut}

    def scan(self, events: Scored) -> Array:
        """The significance at each cut of the curve; NaN where too little background is left to tell."""
        curve = events.curve
        signal, background = events.yields or events.sums
        usable = (curve.background > 0) & (curve.signal >= 0)
        usable &= curve.background**2 >= MIN_BACKGROUND * (1 - 1e-9) * curve.squares
        usable[-1] = True
        scan = np.full(len(usable), np.nan)
        scan[usable] = self._at(signal * curve.signal[usable], background * curve.background[usable])
        return scan

    def measure(self, events: Scored) -> Measured:
        passes = self._passes(events)
        signal, background = events.yields or events.sums
        s, b = np.multiply((signal, background), events.class_means(passes))
        if b <= 0 or s <= 0:
            return np.nan, np.full(len(passes), np.nan)
        step = 1e-4
        up_s, down_s, up_b, down_b, value = self._at(
            s * np.array([1 + step, 1 - step, 1, 1, 1]), b * np.array([1, 1, 1 + step, 1 - step, 1])
        )
        slope = events.by_class((up_s - down_s) * signal / s, (up_b - down_b) * background / b) / (2 * step)
        return float(value), slope * events.influence(passes)

    def freedom(self, events: Scored) -> float:
        return events.freedom(self._passes(events))

    def _at(self, s: Array, b: Array) -> Array:
        return self.formula(s, b + (self.argument or 0))

    def _best_cut(self, events: Scored) -> float:
        return float(events.curve.cut[np.nanargmax(self.scan(events))])

    def _passes(self, events: Scored) -> Array:
        return events.score >= (self._best_cut(events) if self.cut is None else self.cut)


class SignalOverRootBackground(Significance):
    family = "significance"
    symbol = "s/√b"

    def formula(self, s: Array, b: Array) -> Array:
        return s / np.sqrt(b)


class ApproximateMedianSignificance(Significance):
    family = "ams"
    symbol = "AMS"

    def formula(self, s: Array, b: Array) -> Array:
        return np.sqrt(np.maximum(2 * ((s + b) * np.log1p(s / b) - s), 0))
