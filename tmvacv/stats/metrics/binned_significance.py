"""The expected discovery significance of a fit to the score's histogram."""

import math
import re
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tmvacv.errors import InputError
from tmvacv.stats.metrics.significance import Counts, Significance
from tmvacv.stats.scored import Curve, Scored
from tmvacv.stats.uncertainty import Fitted
from tmvacv.support import values
from tmvacv.support.values import Array

BINS, MOST_BINS = 15, 100
_OF_SIGNAL = 2 / 3  # the share of the bins that follow the signal, as in ATLAS's VH analyses
_WORST_PRECISION = 0.2  # √Σw²/b in a bin


def automatic_edges(curve: Curve, bins: int) -> tuple[float, ...]:
    """At most `bins` bins, each with an equal share of signal and background together, and a known background."""
    progress = bins * (_OF_SIGNAL * curve.signal + (1 - _OF_SIGNAL) * curve.background)
    end, closed = curve.loosest, [0]

    def is_known(start: int, stop: int | slice) -> Array:
        b = curve.background[stop] - curve.background[start]
        return (b > 0) & (curve.squares[stop] - curve.squares[start] < (1 - 1e-9) * (_WORST_PRECISION * b) ** 2)

    while len(closed) < bins:
        start, rest = closed[-1], slice(closed[-1], end)
        may_close = (progress[rest] - progress[start] >= 1 - 1e-9) & is_known(start, rest)
        if not may_close.any():
            break
        closed.append(start + int(may_close.argmax()))
    if len(closed) > 1 and not is_known(closed[-1], end):  # what is left joins the bin above it
        closed.pop()
    low, high = enclosing(curve.cut[end], curve.cut[1])
    return (low, *(curve.short_cut(point) for point in closed[:0:-1]), high)


def enclosing(low: float, high: float) -> tuple[float, float]:
    """Round numbers just outside of these."""
    digits = 1 - math.floor(math.log10(high - low or abs(high) or 1))
    first, last = math.floor(low * 10**digits), math.ceil(high * 10**digits)
    return min(first / 10**digits, float(low)), max(max(last, first + 1) / 10**digits, float(high))


def squared_significance(s: Array, b: Array, variance: Array) -> Array:
    """Z² of each bin on Asimov data, with this variance of the background (Cowan's formula)."""
    ratio = variance / b
    # The second term tends to s as the variance vanishes.
    x = ratio * s / (b * (1 + ratio))
    shrunk = s / (1 + ratio) * np.where(x > 0, np.log1p(x) / np.where(x > 0, x, 1), 1)
    return np.maximum(2 * ((s + b) * (np.log1p(s / b) - np.log1p(x)) - shrunk), 0)


@dataclass(frozen=True)
class BinnedSignificance(Significance):
    """The argument has the number of bins, the background's relative uncertainty, or both: 10, 5% or 10+5%.

    edges: the outer bins also hold what lies beyond them. is_exact: leave out all uncertainties of the background.
    """

    family = "binned_significance"
    may_be_redefined = True

    argument: str | None = None
    edges: tuple[float, ...] = ()
    is_exact: bool = False

    @classmethod
    def parse(cls, given: str, argument: str | None) -> Self:
        if argument is None:
            return cls()
        if not (found := re.fullmatch(r"(\d+)|(?:(\d+)\+)?([\d.]+)%", argument.replace(" ", ""))):
            raise InputError(
                "expected the number of bins, the background's uncertainty or both, as in "
                f'{cls.family}@10, {cls.family}@5% or {cls.family}@10+5%, got "{given}"'
            )
        bins, percent = found[1] or found[2], found[3]
        parts = [str(values.whole(bins, at_least=1, at_most=MOST_BINS))] if bins else []
        parts += [f"{round(values.number(percent, at_most=100), 3):g}%"] if percent else []
        return cls("+".join(parts))

    @classmethod
    def stored(cls, argument: str | None) -> Self:
        return cls(argument)

    @property
    def bins(self) -> int:
        first = (self.argument or "").partition("+")[0]
        return int(first) if first.isdigit() else BINS

    @property
    def uncertainty(self) -> float:
        last = (self.argument or "").rpartition("+")[2]
        return float(last[:-1]) / 100 if last.endswith("%") else 0

    @property
    def title(self) -> str:
        details = [f"{self.bins} bins"] if self.bins != BINS else []
        details += [f"b ± {100 * self.uncertainty:g}%"] if self.uncertainty else []
        return f"binned significance ({', '.join(details)})" if details else "binned significance"

    @property
    def fitted(self) -> Fitted:
        return {"edges": list(self.edges)} if self.edges else {}

    def chosen_on(self, events: Scored) -> Self:
        return replace(self, edges=automatic_edges(events.curve, self.bins))

    def bins_of(self, events: Scored) -> Array:
        """A bin without background would count as a discovery, so it joins the next lower one that has some."""
        inner = self.edges[1:-1]
        bins = np.where(events.score > -np.inf, 1 + np.searchsorted(inner, events.score, side="right"), 0)
        background = np.bincount(bins, events.weight * ~events.is_signal, len(self.edges))
        starts, gathered = list[int](), 0.0
        for index in range(len(self.edges) - 1, 0, -1):
            if (gathered := gathered + background[index]) > 0:
                starts, gathered = [index, *starts], 0.0
        return np.searchsorted([1, *starts[1:]], bins, side="right")

    def total(self, counts: Counts, signal: float) -> Array:
        variance = (counts.squares + np.square(self.uncertainty * counts.b)) * (not self.is_exact)
        terms = squared_significance(np.maximum(counts.s, 0), counts.b, variance)
        return np.sqrt(np.where(counts.s > 0, terms, 0).sum(axis=-1))
