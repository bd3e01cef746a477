"""Solves an SVM by SMO on working sets, in memory that grows only linearly with the events.

The dual is kept in signed form: β = label × α lies between `low` and `high`, Σβ = 0, and the gradient
is label − Σ β K. The kernel among the working set is the only cache. Pairs within it are chosen by
their second-order gain (Fan, Chen and Lin, JMLR 6, 2005).
"""

from collections.abc import Iterator, Sequence

import numpy as np

from tmvacv.engines.engine import Training
from tmvacv.engines.svm.kernels import Kernel
from tmvacv.errors import RunError
from tmvacv.models.scorers.network import logistic
from tmvacv.models.tmva_xml.classifiers import write_machine
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.support import jit
from tmvacv.support.values import Array

_WORKING_SET = 512
_SHRINK_TO = 0.7  # set the settled events aside once no more than this share is left


def fit(setting: Setting, training: Training) -> WeightFile:
    dual = _Dual(setting, training)
    dual.solve(setting.options.get("C", 1.0))
    support = np.flatnonzero(dual.beta)
    return write_machine(dual.x[support], dual.beta[support], dual.offset(), setting.options)


def stages(setting: Setting, training: Training, values: Sequence[float], x: Array) -> Iterator[Array]:
    dual = _Dual(setting, training)
    tiles = dual.kernel.tiled(dual.kernel.features(x, dual.centre))
    for cost in values:
        dual.solve(cost)
        support = np.flatnonzero(dual.beta)
        yield logistic(dual.kernel.sums(dual.features[support], dual.beta[support], tiles, len(x)) + dual.offset())


class _Dual:
    def __init__(self, setting: Setting, training: Training) -> None:
        # Shuffled, as the first working sets are taken from the top.
        rows = np.random.default_rng(0).permutation(np.flatnonzero(training.weight))
        self.x, self._sign = training.x[rows], 2.0 * training.label[rows] - 1
        self.centre = self.x.mean(axis=0, dtype=np.float64)
        self.kernel = Kernel(setting.options, self.x.shape[1], training.threads)
        self.features = self.kernel.features(self.x, self.centre)
        self._cost, bound = 1.0, self._sign * training.weight[rows]
        self._low, self._high = np.minimum(bound, 0), np.maximum(bound, 0)
        self.beta, self._gradient = np.zeros(len(rows)), self._sign.copy()
        self._tolerance = 2 * setting.options.get("Tol", 0.01)  # as TMVA has it
        self._most_steps = setting.options.get("MaxIter", 1000) * len(rows)

    def solve(self, cost: float) -> None:
        """Starts from the last solution, scaled so that the events on a bound stay on it."""
        ratio, self._cost = cost / self._cost, cost
        for scaled in (self.beta, self._low, self._high):
            scaled *= ratio
        self._gradient = self._sign - ratio * (self._sign - self._gradient)
        self._steps_left = self._most_steps
        self._optimise(np.arange(len(self.beta)), self._tolerance)
        if self._steps_left <= 0:
            print(f"MaxIter was reached before Tol at C={cost:g}; the training stops there")
        if not self.beta.any():
            raise RunError("no event became a support vector; lower Tol")

    def offset(self) -> float:
        free = (self._low < self.beta) & (self.beta < self._high)
        if free.any():
            return float(self._gradient[free].mean())
        return float(self._gradient[self.beta < self._high].max() + self._gradient[self.beta > self._low].min()) / 2

    def _optimise(self, rows: Array, tolerance: float) -> None:
        """Until no pair of these rows violates optimality by more than `tolerance`. Others' gradients go stale."""
        tiles, low, high = self.kernel.tiled(self.features[rows]), self._low[rows], self._high[rows]
        working = np.empty(0, np.intp)
        while self._steps_left > 0:
            beta, gradient = self.beta[rows], self._gradient[rows]
            if not np.isfinite(gradient).all():
                raise RunError("the kernel overflows; lower Order, or normalise the inputs with VarTransform")
            rising, falling = np.where(beta < high, gradient, -np.inf), np.where(beta > low, gradient, np.inf)
            top, bottom = rising.max(), falling.min()
            if top - bottom <= tolerance:
                return
            unsettled = (rising >= bottom) | (falling <= top)
            if len(rows) > _WORKING_SET and unsettled.mean() <= _SHRINK_TO:
                self._optimise(rows[unsettled], max(tolerance, (top - bottom) / 10))
                stale, working = rows[~unsettled], working[:0]
                self._follow(rows, beta, stale, self.kernel.tiled(self.features[stale]))
                continue
            working = _working_set(rising, falling, working[(low < beta)[working] & (beta < high)[working]])
            chosen, improved = rows[working], beta[working]
            aim = tolerance if len(chosen) == len(rows) else max(tolerance, (top - bottom) / 10)
            matrix, most = self.kernel.matrix(self.features[chosen]), min(self._steps_left, 200 * len(chosen))
            self._steps_left -= _smo(matrix, improved, gradient[working], low[working], high[working], aim, most)
            self.beta[chosen] = improved
            self._follow(chosen, beta[working], rows, tiles)

    def _follow(self, moved: Array, before: Array, rows: Array, tiles: Array) -> None:
        """Bring the gradient of `rows` up to date with the change of β in `moved`."""
        change = self.beta[moved] - before
        sources = self.features[moved[change != 0]]
        self._gradient[rows] -= self.kernel.sums(sources, change[change != 0], tiles, len(rows))


def _working_set(rising: Array, falling: Array, free: Array) -> Array:
    """The worst violators in both directions, and events that the last set left between their bounds."""
    if len(rising) <= _WORKING_SET:
        return np.arange(len(rising))
    kept = np.random.default_rng(len(free)).permutation(free)[: _WORKING_SET // 2]
    each = (_WORKING_SET - len(kept)) // 2
    return np.unique(np.concatenate([kept, _smallest(-rising, each), _smallest(falling, each)]))


def _smallest(values: Array, count: int) -> Array:
    """Of equals, the first: argpartition would choose among them by the processor's instruction set."""
    edge = np.partition(values, count)[count]
    below = np.flatnonzero(values < edge)
    return np.concatenate([below, np.flatnonzero(values == edge)[: count - len(below)]])


@jit.njit(nogil=True, error_model="numpy")
def _smo(matrix: Array, beta: Array, gradient: Array, low: Array, high: Array, tolerance: float, most: int) -> int:
    """Improves `beta` pair by pair. Returns the number of steps, at least one."""
    count = len(beta)
    diagonal, gain = np.array([np.float64(matrix[k, k]) for k in range(count)]), np.empty(count)
    for step in range(1, most + 1):
        i, top, bottom = 0, -np.inf, np.inf
        for k in range(count):
            rising = gradient[k] if beta[k] < high[k] else -np.inf
            if rising > top:
                i, top = k, rising
            bottom = min(bottom, gradient[k] if beta[k] > low[k] else np.inf)
        if not top - bottom > tolerance:
            return step
        first, k_ii = matrix[i], diagonal[i]
        for k in range(count):
            drop = top - gradient[k]
            curvature = max(k_ii + diagonal[k] - 2.0 * first[k], 1e-12)
            gain[k] = drop * drop / curvature if (beta[k] > low[k]) & (drop > 0) else -1.0
        j = np.argmax(gain)
        second, up, down = matrix[j], high[i] - beta[i], beta[j] - low[j]
        move = min((top - gradient[j]) / max(k_ii + diagonal[j] - 2.0 * first[j], 1e-12), up, down)
        beta[i] = high[i] if move == up else beta[i] + move
        beta[j] = low[j] if move == down else beta[j] - move
        for k in range(count):
            gradient[k] -= move * (np.float64(first[k]) - second[k])
    return most
