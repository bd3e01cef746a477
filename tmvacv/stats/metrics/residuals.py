"""The metrics of a regression. A residual is the prediction less the target."""

import numpy as np

from tmvacv.stats.metrics.losses import mean_loss
from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression

_CENTRAL = (0.16, 0.84)


class _OfResiduals(BuiltIn):
    tasks = (Regression,)
    maximize = False
    reported = (None,)


class RootMeanSquare(_OfResiduals):
    """About 0, so it includes the bias."""

    family = "rms"
    title = "RMS"

    def measure(self, events: Scored) -> Measured:
        square, influence = mean_loss(events, np.square(events.residual))
        if square <= 0:  # negative weights can outweigh the rest
            return 0.0 if square == 0 else np.nan, influence
        return float(np.sqrt(square)), influence / (2 * np.sqrt(square))


class MeanAbsoluteError(_OfResiduals):
    family = "mean_absolute_error"

    def measure(self, events: Scored) -> Measured:
        return mean_loss(events, np.abs(events.residual))


class Bias(_OfResiduals):
    """The mean residual."""

    family = "bias"
    has_a_best_end = False

    def measure(self, events: Scored) -> Measured:
        return mean_loss(events, events.residual)


class Resolution(_OfResiduals):
    """Half the distance between the residuals' 16% and 84% quantiles."""

    family = "resolution"

    def measure(self, events: Scored) -> Measured:
        quantiles = _Quantiles(events)
        (low, low_moves), (high, high_moves) = map(quantiles.measure, _CENTRAL)
        return (high - low) / 2, (high_moves - low_moves) / 2


class _Quantiles:
    """Each event stands at the middle of its share of the weight, as in numpy's method "hazen"."""

    def __init__(self, events: Scored) -> None:
        counted = np.flatnonzero(events.weight)
        order = counted[np.argsort(events.residual[counted])]
        self._events, self._residuals, share = events, events.residual[order], events.share[order]
        self._places = np.maximum.accumulate(np.cumsum(share) - share / 2)  # negative weights can make it step back

    def _at(self, level: float) -> float:
        return float(np.interp(level, self._places, self._residuals))

    def measure(self, level: float) -> tuple[float, Array]:
        """An event moves the share below the quantile. That moves the quantile by its slope, taken over ±2σ."""
        moves = self._events.influence(self._events.residual <= self._at(level))
        reach = 2 * max(float(np.sqrt(np.square(moves).sum())), 1e-9)
        low, high = max(level - reach, 0), min(level + reach, 1)
        return self._at(level), -moves * (self._at(high) - self._at(low)) / (high - low)
