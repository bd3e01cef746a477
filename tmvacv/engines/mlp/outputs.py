"""The loss of each task as a function of a network's last sums, which are outputs × events.

A negative weight gains without limit as its event's output goes wrong, and BFGS would find that. So it gains nothing
more beyond a point: once the event's own class has odds below 1 to 100, or its residual is three widths of the target.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import expit, log_softmax, softmax

from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.task import Task

_LEAST_MARGIN = -np.log(100)
_LARGEST_RESIDUAL = 3.0


class Output:
    """For a block of events. `truth` is their labels, or their standardised targets."""

    def __init__(self, truth: Array, weight: Array) -> None:
        self.truth, self.weight = truth, weight

    def value(self, sums: Array) -> float:
        raise NotImplementedError

    def slope(self, sums: Array) -> Array:
        """The derivative by each sum."""
        raise NotImplementedError

    def curvature_roots(self, sums: Array) -> Iterator[Array]:
        """Vectors whose outer products add up to each event's second derivatives. Weights count by size."""
        raise NotImplementedError


def output_for(task: Task) -> type[Output]:
    return Squares if isinstance(task, Regression) else Softmax if task.outputs else Sigmoid


class Sigmoid(Output):
    """The cross-entropy of two classes."""

    def __init__(self, truth: Array, weight: Array) -> None:
        super().__init__(truth, weight)
        self._sign = 2.0 * truth - 1

    def value(self, sums: Array) -> float:
        margin = self._sign * sums[0]  # the log odds of the event's own class
        margin = np.where(self.weight < 0, np.maximum(margin, _LEAST_MARGIN), margin)
        return float(self.weight @ (np.log1p(np.exp(-np.abs(margin))) - np.minimum(margin, 0)))

    def slope(self, sums: Array) -> Array:
        margin = self._sign * sums
        counts = (self.weight > 0) | (margin > _LEAST_MARGIN)
        return -self._sign * self.weight * counts * expit(-np.minimum(margin, 30))

    def curvature_roots(self, sums: Array) -> Iterator[Array]:
        margin = self._sign * sums
        yield np.sqrt(np.abs(self.weight) * expit(margin) * expit(-margin))


class Softmax(Output):
    """The cross-entropy of several classes."""

    def value(self, sums: Array) -> float:
        own = log_softmax(sums.astype(np.float64), axis=0)[self.truth, np.arange(len(self.truth))]
        return float(-self.weight @ np.where(self.weight < 0, np.maximum(own, _LEAST_MARGIN), own))

    def slope(self, sums: Array) -> Array:
        slope, own = softmax(sums.astype(np.float64), axis=0), (self.truth, np.arange(len(self.truth)))
        counts = (self.weight > 0) | (slope[own] > np.exp(_LEAST_MARGIN))
        slope[own] -= 1
        return np.where(np.abs(slope) > 1e-13, slope, 0) * (self.weight * counts)  # subnormals are slow

    def curvature_roots(self, sums: Array) -> Iterator[Array]:
        probabilities = softmax(sums.astype(np.float64), axis=0)
        for unit, probability in zip(np.eye(len(sums)), probabilities, strict=True):
            yield np.sqrt(np.abs(self.weight) * probability) * (unit[:, None] - probabilities)


class Squares(Output):
    """Half the squared residual."""

    def value(self, sums: Array) -> float:
        size = np.abs(sums[0] - self.truth)
        return float(self.weight @ np.square(np.where(self.weight < 0, np.minimum(size, _LARGEST_RESIDUAL), size)) / 2)

    def slope(self, sums: Array) -> Array:
        residual = sums - self.truth
        return self.weight * ((self.weight > 0) | (np.abs(residual) < _LARGEST_RESIDUAL)) * residual

    def curvature_roots(self, sums: Array) -> Iterator[Array]:
        yield np.sqrt(np.abs(self.weight))[None]
