"""Values with errors, and when an error means nothing."""

import math
from dataclasses import dataclass
from typing import NotRequired, TypedDict

import numpy as np

from tmvacv.support.values import Array

FEWEST_EVENTS = 5  # effective ones, in each class
ROUNDING = 1e-14  # an error below this is none, for a metric without a unit
TOO_FEW, NO_SPREAD = "too few events", "no spread"


class Fitted(TypedDict, total=False):
    """What a metric has chosen on the validation events."""

    cut: float
    edges: list[float]


class Value(Fitted):
    """A measured number, as the summary holds it. What is not finite is stored as None.

    no_error: why it has no error. optimistic: whether something was chosen on the events that it is measured on.
    """

    value: float | None
    error: float | None
    no_error: NotRequired[str]
    optimistic: NotRequired[bool]


class ComparedValue(Value):
    """With its paired difference from another value."""

    difference: Value


def value_record(value: float, error: float, freedom: float = math.inf, rounding: float = ROUNDING) -> Value:
    """In place of an error that means nothing, it says why there is none.

    Errors come from the spread among the events. A handful cannot show it, and neither can events that all
    contribute alike, as with an AUC of 1.
    """
    if freedom < FEWEST_EVENTS - 1 - 1e-9 or not math.isfinite(error):
        return {"value": value, "error": None, "no_error": TOO_FEW}
    if error <= max(1e-9 * abs(value), rounding):
        return {"value": value, "error": None, "no_error": NO_SPREAD}
    return {"value": value, "error": error}


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value, how much each independent unit of events moves it, and the degrees of freedom of its error.

    rounding: an error below this is none.
    """

    value: float
    influence: Array
    freedom: float = math.inf
    rounding: float = ROUNDING

    @property
    def error(self) -> float:
        return float(np.sqrt(np.square(self.influence).sum()))

    def record(self) -> Value:
        return value_record(self.value, self.error, self.freedom, self.rounding)

    def compared_with(self, other: "Estimate") -> ComparedValue:
        return {**self.record(), "difference": (self - other).record()}

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The paired difference: what the two share cancels in its error."""
        freedom = min(self.freedom, other.freedom)
        return Estimate(self.value - other.value, self.influence - other.influence, freedom, self.rounding)
