"""TMVA's three losses for a regression with BoostType=Grad. They work on a target with a width of 1."""

import numpy as np

from tmvacv.engines.bdt.grower import Grown
from tmvacv.engines.bdt.losses import Loss, Step, add_responses, newton_steps
from tmvacv.engines.bdt.splitting import NEWTON
from tmvacv.options.family import Options
from tmvacv.support import jit
from tmvacv.support.arithmetic import FAST
from tmvacv.support.values import Array

_LARGEST_PUSH = 3  # of a negative weight, in units of the positive events' RMS
_PROBES = 2000  # events, from which Huber's width is found for each tree


def regression_loss(options: Options, target: Array, weight: Array, scale: tuple[float, float]) -> Loss:
    """scale: the factor and the shift that take this target back to its unit."""
    kind: dict[str, type[_OfResiduals]] = {
        "Huber": Huber,
        "AbsoluteDeviation": AbsoluteDeviation,
        "LeastSquares": LeastSquares,
    }
    return kind[options.get("RegressionLossFunctionBDTG", "Huber")](options, target, weight, scale)


class _OfResiduals(Loss):
    """By default it starts at the median, and a leaf takes a Newton step. In a curvature, weights count by size."""

    criterion = NEWTON
    penalty = 1e-3  # only so that no curvature is 0

    def __init__(self, options: Options, target: Array, weight: Array, scale: tuple[float, float]) -> None:
        self.weight, self._shrinkage = weight.astype(np.float32), float(options.get("Shrinkage", 1.0))
        self._unit, start = scale[0], self._start(target)
        self.offset = float(np.float32(start * scale[0] + scale[1]))  # as a Reader has it
        self._residual = (target - (self.offset - scale[1]) / scale[0]).astype(np.float32)  # target − prediction
        self._gradient, self._curvature = np.empty_like(self.weight), np.abs(self.weight)

    def _start(self, target: Array) -> float:
        return float(_median(target.astype(np.float32), self.weight.copy()))

    def _responses(self, tree: Grown, leaves: Array, counts: Array) -> Array:
        return newton_steps(tree.first, tree.second, self.penalty, self._shrinkage, np.inf)

    def step(self, tree: Grown, leaves: Array, counts: Array) -> Step:
        responses = self._responses(tree, leaves, counts)
        add_responses(np.float32(-1), responses, leaves, self._residual)
        in_unit = responses * np.float32(self._unit)
        return Step(in_unit, in_unit)

    def score(self, total: Array, boosts: float) -> Array:
        return total[0] + self.offset


class LeastSquares(_OfResiduals):
    """It starts at the mean, and a leaf has the mean of its residuals."""

    def __init__(self, options: Options, target: Array, weight: Array, scale: tuple[float, float]) -> None:
        super().__init__(options, target, weight, scale)
        self._negative, self._positive = np.flatnonzero(weight < 0), np.maximum(self.weight, 0)

    def _start(self, target: Array) -> float:
        return float(np.average(target, weights=self.weight))

    def terms(self) -> tuple[Array, Array]:
        _clipped_gradient(self._residual, self.weight, np.float32(np.inf), self._gradient)
        if len(self._negative):  # such an event pushes its residual up, without end unless the push stops somewhere
            rms = np.sqrt(np.average(np.square(self._residual), weights=self._positive))
            self._gradient[self._negative[np.abs(self._residual[self._negative]) > _LARGEST_PUSH * rms]] = 0
        return self._gradient, self._curvature


class AbsoluteDeviation(_OfResiduals):
    """A tree is grown on the signs of the residuals, and a leaf has their median."""

    def terms(self) -> tuple[Array, Array]:
        np.multiply(np.sign(self._residual), -self.weight, out=self._gradient)
        return self._gradient, self._curvature

    def _responses(self, tree: Grown, leaves: Array, counts: Array) -> Array:
        return np.float32(self._shrinkage) * _medians(self._residual, self.weight, counts, leaves, len(tree.nodes))


class Huber(_OfResiduals):
    """Squares up to a width, which is the HuberQuantile of the residuals' sizes, and linear beyond.

    TMVA sorts each leaf for its median. Here a leaf takes one step of iteratively reweighted least squares, in which
    a residual beyond the width counts by width/size. That needs only sums, and also leads to the loss's minimum.
    """

    def __init__(self, options: Options, target: Array, weight: Array, scale: tuple[float, float]) -> None:
        super().__init__(options, target, weight, scale)
        # One event for each equal share of the weight, in an order that does not follow the file's.
        order = np.random.default_rng(0).permutation(len(weight))
        total = np.cumsum(np.abs(weight[order]))
        self._probes = np.sort(order[np.searchsorted(total, (np.arange(_PROBES) + 0.5) * total[-1] / _PROBES)])
        self._place = round(options.get("HuberQuantile", 0.7) * (_PROBES - 1))

    def terms(self) -> tuple[Array, Array]:
        sizes = np.abs(self._residual.take(self._probes))
        sizes.partition(self._place)
        # A width of 0 would stop the training. TMVA too then takes the smallest size above 0.
        width = sizes[self._place] or np.abs(self._residual).min(where=self._residual != 0, initial=1)
        _clipped_gradient(self._residual, self.weight, np.float32(width), self._gradient)
        _reweighted_curvature(self._residual, self.weight, np.float32(width), self._curvature)
        return self._gradient, self._curvature


@jit.njit(nogil=True, fastmath=FAST)
def _clipped_gradient(residual: Array, weight: Array, width: np.float32, gradient: Array) -> None:
    for i in range(len(residual)):
        gradient[i] = -weight[i] * min(max(residual[i], -width), width)


@jit.njit(nogil=True, fastmath=FAST, error_model="numpy")
def _reweighted_curvature(residual: Array, weight: Array, width: np.float32, curvature: Array) -> None:
    for i in range(len(residual)):
        curvature[i] = abs(weight[i]) * (width / max(abs(residual[i]), width))


@jit.njit(nogil=True)
def _medians(residual: Array, weight: Array, counts: Array, leaves: Array, nodes: int) -> Array:
    """Of the drawn events in each leaf."""
    ends = np.zeros(nodes + 1, np.int64)
    for i in range(len(leaves)):
        ends[leaves[i] + 1] += 1
    ends = np.cumsum(ends)  # each node's start, which filling moves to its end
    values, weights = np.empty_like(residual), np.empty_like(weight)
    for i in range(len(leaves)):
        place = np.uint64(ends[leaves[i]])
        values[place], weights[place] = residual[i], weight[i] * counts[i]
        ends[leaves[i]] += 1
    medians, start = np.zeros(nodes, np.float32), 0
    for node in range(nodes):
        if ends[node] > start:
            medians[node] = _median(values[start : ends[node]], weights[start : ends[node]])
        start = ends[node]
    return medians


@jit.njit(nogil=True, fastmath=FAST)
def _median(values: Array, weights: Array) -> np.float32:
    """The value at which the sum of the weights passes its half, by quickselect. It overwrites both arrays."""
    count, wanted = len(values), np.float32(0)
    for i in range(count):
        wanted += weights[i] / np.float32(2)
    while True:
        a, b, c = values[count // 4], values[count // 2], values[3 * count // 4]
        pivot, below, up_to = max(min(a, b), min(max(a, b), c)), np.float32(0), np.float32(0)
        for i in range(count):
            below += weights[i] * np.float32(values[i] < pivot)
            up_to += weights[i] * np.float32(values[i] <= pivot)
        if below < wanted <= up_to:
            return np.float32(pivot)
        side, kept = np.float32(-1 if wanted <= below else 1), np.uint64(0)
        for i in range(count):  # without a branch, which could not be predicted
            value = values[i]
            values[kept], weights[kept] = value, weights[i]
            kept += np.uint64(side * value > side * pivot)
        if not kept:  # by rounding, or by negative weights
            return np.float32(pivot)
        count, wanted = int(np.int64(kept)), wanted - up_to if side > 0 else wanted
