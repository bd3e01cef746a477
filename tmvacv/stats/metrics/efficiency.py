"""One class's efficiency at a given efficiency of the other."""

from typing import ClassVar, Self

import numpy as np

from tmvacv.errors import InputError
from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import effective_size
from tmvacv.support.values import Array


class _Efficiency(BuiltIn):
    """Interpolated along the ROC curve. The argument is the other class's efficiency."""

    of_signal: ClassVar[bool]
    argument: float

    @classmethod
    def parse(cls, given: str, argument: str | None) -> Self:
        if argument is None:
            raise InputError(f"give the other class's efficiency after an @, as in {cls.family}@0.1")
        return cls.with_number(argument, above=0, below=1)

    def events_at_working_point(self, label: Array, weight: Array) -> float:
        """Those of the other class on the emptier side of the cut."""
        return min(self.argument, 1 - self.argument) * effective_size(weight[label != self.of_signal])

    def measure(self, events: Scored) -> Measured:
        curve, other = events.curve, self.argument
        wanted, fixed = (curve.signal, curve.background) if self.of_signal else (curve.background, curve.signal)
        fixed = np.maximum.accumulate(fixed)  # negative weights can make it step back
        steps = np.arange(len(fixed))

        def position(target: float) -> float:
            # Along a stretch of constant `fixed`, take the better end.
            after = int(np.searchsorted(fixed, target + (1e-12 if self.of_signal else -1e-12)))
            if after in (0, len(fixed)):
                return max(after - 1, 0)
            return after - 1 + float(np.clip((target - fixed[after - 1]) / (fixed[after] - fixed[after - 1]), 0, 1))

        def at(target: float) -> float:
            return float(np.interp(position(target), steps, wanted))

        moves = events.influence(np.clip(position(other) - curve.point + 1, 0, 1))
        is_wanted = events.is_signal == self.of_signal
        # The cut is uncertain too. That enters through the curve's slope, taken over ±2σ of `other`.
        reach = 2 * max(float(np.sqrt(np.square(moves[~is_wanted]).sum())), 1e-9)
        low, high = max(other - reach, 0), min(other + reach, 1)
        return at(other), np.where(is_wanted, moves, -moves * (at(high) - at(low)) / (high - low))


class SignalEfficiency(_Efficiency):
    family = "signal_efficiency"
    of_signal = True
    reported = (0.01, 0.1, 0.3)

    @property
    def title(self) -> str:
        return f"signal eff. at bkg. eff. {self.argument:g}"


class BackgroundEfficiency(_Efficiency):
    family = "background_efficiency"
    of_signal = False
    maximize = False
    reported = (0.5, 0.9)

    @property
    def title(self) -> str:
        return f"bkg. eff. at signal eff. {self.argument:g}"
