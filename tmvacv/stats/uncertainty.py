"""Values with errors, and when an error means nothing."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from tmvacv.support.values import Array

FEWEST_EVENTS = 5  # effective ones, in each class
TOO_FEW, NO_SPREAD = "too few events", "no spread"


def as_figure(value: float, error: float, freedom: float = math.inf) -> dict[str, Any]:
    """A value as the summary holds it. In place of an error that means nothing, it says why there is none.

    Errors come from the spread among the events. A handful cannot show it, and neither can events that all
    contribute alike, as with an AUC of 1.
    """
    if freedom < FEWEST_EVENTS - 1 - 1e-9 or not math.isfinite(error):
        return {"value": value, "error": None, "no_error": TOO_FEW}
    if error <= max(1e-9 * abs(value), 1e-14):  # rounding
        return {"value": value, "error": None, "no_error": NO_SPREAD}
    return {"value": value, "error": error}


@dataclass(frozen=True, eq=False)
class Estimate:
    """A value, how much each independent unit of events moves it, and the degrees of freedom of its error."""

    value: float
    influence: Array
    freedom: float = math.inf

    @property
    def error(self) -> float:
        return float(np.sqrt(np.square(self.influence).sum()))

    def figure(self) -> dict[str, Any]:
        return as_figure(self.value, self.error, self.freedom)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The paired difference: what the two share cancels in its error."""
        return Estimate(self.value - other.value, self.influence - other.influence, min(self.freedom, other.freedom))
