"""Finds the best cut of a node from its histogram."""

import math
from typing import NamedTuple

import numpy as np

from tmvacv.engines.bdt.cells import COUNT, FIRST, SECOND, WEIGHT
from tmvacv.support import jit
from tmvacv.support.values import Array

# For NEWTON an event's two terms are the gradient and the curvature. For TMVA's SeparationTypes they are its weight
# as signal and as background.
NEWTON = -1
SEPARATIONS = ("GiniIndex", "CrossEntropy", "GiniIndexWithLaplace", "MisClassificationError", "SDivSqrtSPlusB")
_GINI, _ENTROPY, _LAPLACE, _MISCLASSIFICATION, _SIGNIFICANCE = range(len(SEPARATIONS))


class Rule(NamedTuple):
    """criterion: NEWTON, or an index into SEPARATIONS. penalty: is added to a node's curvature.

    first_unit, second_unit: what 1 stands for in a histogram. least_weight, least_count: of a child, as in a histogram.
    """

    criterion: int
    penalty: float
    first_unit: float
    second_unit: float
    least_weight: int
    least_count: int


@jit.njit()
def can_split(total: Array, rule: Rule) -> bool:
    is_pure = rule.criterion != NEWTON and (total[FIRST] == 0 or total[SECOND] == 0)
    return total[COUNT] >= 2 * rule.least_count and total[WEIGHT] >= 2 * rule.least_weight and not is_pure


@jit.njit(nogil=True, error_model="numpy")
def rate_cuts(histogram: Array, total: Array, rule: Rule, gains: Array) -> None:
    """The gain from each cell's cut, or 0 if that leaves a child too small."""
    # With the criterion as a constant, the two usual ones vectorise.
    if rule.criterion == NEWTON:
        _rate_cuts(NEWTON, histogram.reshape(-1), total, rule, gains)
    elif rule.criterion == _GINI:
        _rate_cuts(_GINI, histogram.reshape(-1), total, rule, gains)
    else:
        _rate_cuts(rule.criterion, histogram.reshape(-1), total, rule, gains)


@jit.njit(inline="always")
def _rate_cuts(criterion: int, sums: Array, total: Array, rule: Rule, gains: Array) -> None:
    first, second = total[FIRST], total[SECOND]
    least_weight, most_weight = np.int32(rule.least_weight), np.int32(total[WEIGHT] - rule.least_weight)
    least_count, most_count = np.int32(rule.least_count), np.int32(total[COUNT] - rule.least_count)
    parent = _quality(criterion, first, second, rule)
    for i in range(len(gains)):
        weight, count = sums[4 * i + WEIGHT], sums[4 * i + COUNT]
        below = _quality(criterion, sums[4 * i + FIRST], sums[4 * i + SECOND], rule)
        above = _quality(criterion, first - sums[4 * i + FIRST], second - sums[4 * i + SECOND], rule)
        is_allowed = (least_weight <= weight) & (weight <= most_weight) & (least_count <= count) & (count <= most_count)
        gains[i] = below + above - parent if is_allowed else np.float32(0)


@jit.njit(error_model="numpy", forceinline=True)
def _quality(criterion: int, first_sum: int, second_sum: int, rule: Rule) -> np.float32:
    """Of a node. A cut gains what its children's add to their parent's."""
    first = np.float32(np.int32(first_sum)) * np.float32(rule.first_unit)
    second = np.float32(np.int32(second_sum)) * np.float32(rule.second_unit)
    if criterion == NEWTON:
        return first * first / (second + np.float32(rule.penalty))
    if criterion == _GINI:  # in this form no large terms cancel
        return min((first - second) * (first - second) / (first + second), first + second)
    return np.float32(-(first + second) * _separation_index(criterion, np.float64(first), np.float64(second)))


@jit.njit(error_model="numpy")
def _separation_index(criterion: int, s: float, b: float) -> float:
    """As TMVA defines it, also where negative weights prevail in one class."""
    if s + b <= 0:
        return 0.0
    if criterion == _MISCLASSIFICATION:
        return min(s, b) / (s + b)
    if criterion == _SIGNIFICANCE:
        return s / math.sqrt(s + b)
    if s <= 0 or b <= 0:
        return 0.0
    if criterion == _LAPLACE:
        return (s + 1) * (b + 1) / (s + b + 2) ** 2
    return -(s * np.log2(s / (s + b)) + b * np.log2(b / (s + b))) / (s + b)


@jit.njit(nogil=True)
def best_cell(gains: Array) -> int:
    """The first with the largest gain, or −1 if none gains."""
    bits = gains.view(np.int32)  # positive floats have the order of their bits, and integers vectorise
    largest, cell = np.int32(0), np.int32(len(bits))
    for i in range(len(bits)):
        largest = max(largest, bits[i])
    for i in range(len(bits)):
        cell = min(cell, np.int32(i) if bits[i] == largest else np.int32(len(bits)))
    return int(cell) if largest > 0 else -1
