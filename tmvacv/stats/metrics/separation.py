"""TMVA's separation of the two classes' score distributions."""

import numpy as np

from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import effective_size


class Separation(BuiltIn):
    """⟨S²⟩ = ½ Σ (s − b)² / (s + b), in up to 40 bins of equal pooled weight."""

    family = "separation"
    reported = (None,)

    def measure(self, events: Scored) -> Measured:
        classes = (events.is_signal, ~events.is_signal)
        size = min(effective_size(events.weight[in_class]) for in_class in classes)
        bins = int(np.clip(np.sqrt(size), 2, 40))  # more would count noise as separation
        curve = events.curve
        pooled = np.maximum.accumulate(curve.signal + curve.background) / 2
        middle = (pooled[curve.point] + pooled[curve.point - 1]) / 2
        index = np.clip((middle * bins + 1e-9).astype(int), 0, bins - 1)  # rounding must not decide on a bin's edge
        s, b = (np.maximum(np.bincount(index, events.share * in_class, bins), 0) for in_class in classes)
        contrast = np.divide(s - b, s + b, out=np.zeros(bins), where=s + b > 0)
        slope = events.by_class(contrast[index], -contrast[index]) - contrast[index] ** 2 / 2
        return float((contrast**2 * (s + b)).sum() / 2), events.influence(slope)
