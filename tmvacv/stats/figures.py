"""Figures of merit. Each returns its value and every event's influence φ; the variance is Σφ²."""

from collections.abc import Callable

import numpy as np

from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import effective_size
from tmvacv.support.values import Array

Figure = tuple[float, Array]

# A cut is a candidate for the best one while this many effective background events pass it.
MIN_BACKGROUND = 10


def auc(events: Scored) -> Figure:
    """Area under the ROC curve, ties counting half, with DeLong's placements as the influence."""
    curve = events.curve
    here, before = curve.point, curve.point - 1
    placement = events.by_class(
        1 - (curve.background[here] + curve.background[before]) / 2,
        (curve.signal[here] + curve.signal[before]) / 2,
    )
    return events.class_means(placement)[0], events.influence(placement)


def mean_loss(events: Scored, loss: Array) -> Figure:
    value = float((events.loss_weight * loss).sum())
    # Balancing fixes each class's total, so an event then moves only its own class's mean.
    return value, events.influence(loss) / 2 if events.balance else events.loss_weight * (loss - value)


def efficiency(events: Scored, of_signal: bool, other: float) -> Figure:
    """One class's efficiency where the other's is `other`, interpolated along the ROC curve."""
    curve = events.curve
    wanted, fixed = (curve.signal, curve.background) if of_signal else (curve.background, curve.signal)
    fixed = np.maximum.accumulate(fixed)  # negative weights can make it step back
    steps = np.arange(len(fixed))

    def position(target: float) -> float:
        # Along a stretch of constant `fixed`, take the better end.
        after = int(np.searchsorted(fixed, target + (1e-12 if of_signal else -1e-12)))
        if after in (0, len(fixed)):
            return max(after - 1, 0)
        return after - 1 + float(np.clip((target - fixed[after - 1]) / (fixed[after] - fixed[after - 1]), 0, 1))

    def at(target: float) -> float:
        return float(np.interp(position(target), steps, wanted))

    moves = events.influence(np.clip(position(other) - curve.point + 1, 0, 1))
    is_wanted = events.is_signal == of_signal
    # The cut is uncertain too. That enters through the curve's slope, taken over ±2σ of `other`.
    reach = 2 * max(float(np.sqrt(np.square(moves[~is_wanted]).sum())), 1e-9)
    low, high = max(other - reach, 0), min(other + reach, 1)
    return at(other), np.where(is_wanted, moves, -moves * (at(high) - at(low)) / (high - low))


def separation(events: Scored) -> Figure:
    """⟨S²⟩ = ½ Σ (s − b)² / (s + b), in up to 40 bins of equal pooled weight."""
    size = min(effective_size(events.weight[events.is_signal == side]) for side in (True, False))
    bins = int(np.clip(np.sqrt(size), 2, 40))  # more would count noise as separation
    curve = events.curve
    pooled = np.maximum.accumulate(curve.signal + curve.background) / 2
    index = np.clip(((pooled[curve.point] + pooled[curve.point - 1]) / 2 * bins).astype(int), 0, bins - 1)
    s, b = (np.maximum(np.bincount(index, events.share * (events.is_signal == c), bins), 0) for c in (True, False))
    contrast = np.divide(s - b, s + b, out=np.zeros(bins), where=s + b > 0)
    slope = events.by_class(contrast[index], -contrast[index]) - contrast[index] ** 2 / 2
    return float((contrast**2 * (s + b)).sum() / 2), events.influence(slope)


Formula = Callable[[Array, Array], Array]


def s_over_root_b(s: Array, b: Array) -> Array:
    return s / np.sqrt(b)


def ams(s: Array, b: Array) -> Array:
    """The approximate median significance, √(2((s + b) ln(1 + s/b) − s))."""
    return np.sqrt(np.maximum(2 * ((s + b) * np.log1p(s / b) - s), 0))


def significance_scan(events: Scored, formula: Formula) -> Array:
    """The significance at each cut of the curve; NaN where too little background is left to tell."""
    curve = events.curve
    signal, background = events.yields or events.sums
    usable = (curve.background > 0) & (curve.signal >= 0)
    usable &= curve.background**2 >= MIN_BACKGROUND * (1 - 1e-9) * curve.squares
    usable[-1] = True
    scan = np.full(len(usable), np.nan)
    scan[usable] = formula(signal * curve.signal[usable], background * curve.background[usable])
    return scan


def best_cut(events: Scored, formula: Formula) -> float:
    return float(events.curve.cut[np.nanargmax(significance_scan(events, formula))])


def significance(events: Scored, formula: Formula, passes: Array) -> Figure:
    """The significance of the events that pass a cut."""
    signal, background = events.yields or events.sums
    s, b = np.multiply((signal, background), events.class_means(passes))
    if b <= 0 or s <= 0:
        return np.nan, np.full(len(passes), np.nan)
    step = 1e-4
    up_s, down_s, up_b, down_b, value = formula(
        s * np.array([1 + step, 1 - step, 1, 1, 1]), b * np.array([1, 1, 1 + step, 1 - step, 1])
    )
    slope = events.by_class((up_s - down_s) * signal / s, (up_b - down_b) * background / b) / (2 * step)
    return float(value), slope * events.influence(passes)
