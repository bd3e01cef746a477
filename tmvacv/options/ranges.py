"""What an option is given in place of a value, to have it tuned."""

import math
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from tmvacv.errors import InputError
from tmvacv.support import values


@dataclass(frozen=True)
class Range:
    """Any value from `low` to `high`, both included; whole numbers if the option takes only those.

    low, high: the ends.
    log: search evenly in the logarithm.
    step: try only low, low + step, ...

    >>> bdt = cv.BDT(NTrees=cv.Range(100, 800, step=100), AdaBoostBeta=cv.Range(0.05, 1, log=True))
    """

    low: Any
    high: Any
    _: KW_ONLY
    log: bool = False
    step: Any = None

    def __post_init__(self) -> None:
        values.set_fields(self, log=values.flag(self.log, "log"))
        low, high = (values.number(_bare(getattr(self, end)), end) for end in ("low", "high"))
        if low >= high:
            raise InputError(f"low must be below high, got {low:g} and {high:g}")
        if self.log and low <= 0:
            raise InputError(f"a log range must start above 0, got {low:g}", "low")
        if self.step is not None:
            steps = (high - low) / values.number(_bare(self.step), "step", above=0)
            if self.log:
                raise InputError("cannot go with log; use a Choice of the values", "step")
            if not math.isclose(steps, round(steps)):
                raise InputError(f"{self.step} does not lead from {low:g} to {high:g}; adjust one end", "step")

    # What follows is for ranges that an option has checked, whose ends are ints or floats.

    @property
    def size(self) -> float:
        """The number of values; infinite for a continuous range."""
        if self.step is None and not isinstance(self.low, int):
            return math.inf
        return round((self.high - self.low) / (self.step or 1)) + 1

    def nearest(self, value: float) -> Any:
        """The allowed value next to `value`. Continuous ones keep four digits, so that they read well."""
        if self.size < math.inf:
            step = self.step or 1
            value = round(self.low + round((value - self.low) / step) * step, 12)
        else:
            digits = 3 - math.floor(math.log10(min(abs(value) or 1, self.high - self.low)))
            value = round(value, digits)
        return type(self.low)(min(max(value, self.low), self.high))

    def at(self, fraction: float) -> Any:
        low, high = (math.log(self.low), math.log(self.high)) if self.log else (self.low, self.high)
        point = low + fraction * (high - low)
        return self.nearest(math.exp(point) if self.log else point)

    def fraction(self, value: float) -> float:
        if self.log:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return float((value - self.low) / (self.high - self.low))

    def spread(self, points: int) -> list[Any]:
        if points >= self.size:
            return [self.nearest(self.low + i * (self.step or 1)) for i in range(int(self.size))]
        return sorted({self.at(float(fraction)) for fraction in np.linspace(0, 1, points)})


@dataclass(frozen=True, init=False)
class Choice:
    """One of the listed values, which are given one by one or as a list.

    choices: the list, as a study file gives it.

    >>> cv.Choice("RBF", "Polynomial") == cv.Choice(["RBF", "Polynomial"])
    True
    """

    choices: tuple[Any, ...]

    def __init__(self, *given: Any, choices: Any = None) -> None:
        listed = values.listed(choices) + (values.listed(given[0]) if len(given) == 1 else list(given))
        if not listed:
            raise InputError("the list is empty", "choices")
        values.set_fields(self, choices=tuple(listed))


Tunable = Range | Choice


def middle(tunable: Tunable) -> Any:
    return tunable.at(0.5) if isinstance(tunable, Range) else tunable.choices[0]


def landmarks(tunable: Tunable) -> list[Any]:
    """The values that stand for all in a check: every choice, or a range's ends, and 0 and 1 if it holds them."""
    if isinstance(tunable, Choice):
        return list(tunable.choices)
    return sorted({tunable.low, tunable.high, tunable.nearest(0), tunable.nearest(1)})


def inner_landmarks(tunable: Tunable) -> list[Any]:
    """As `landmarks`, but just inside the ends of a continuous range."""
    if isinstance(tunable, Range) and tunable.size == math.inf:
        return [tunable.at(0.001), tunable.at(0.999)]
    return landmarks(tunable)


def described(value: Any) -> Any:
    """A value, range or choice as a study file writes it."""
    if isinstance(value, Range):
        return {"low": value.low, "high": value.high, "log": value.log, "step": value.step}
    if isinstance(value, Choice):
        return {"choices": described(value.choices)}
    return [described(item) for item in value] if isinstance(value, tuple) else value


def _bare(end: Any) -> Any:
    return end.strip().removesuffix("%") if isinstance(end, str) else end
