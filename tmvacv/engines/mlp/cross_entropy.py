"""An MLP's loss on many events at once, and its derivatives. The layers are float32 matrix products."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dsyrk
from scipy.special import expit

from tmvacv.support.values import Array

_BLOCK = 2048  # events at a time, to stay in the cache
# A negative weight gains without limit as its event's score goes wrong, and BFGS would find that.
# It gains nothing more once the event's own class has odds below 1 to 100.
_LEAST_MARGIN = -np.log(100)


class _Neuron(NamedTuple):
    value: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array]  # from the sum and the value


_NEURONS = {
    "sigmoid": _Neuron(lambda z: 0.5 + 0.5 * np.tanh(0.5 * z), lambda _, a: a - a * a),
    "tanh": _Neuron(np.tanh, lambda _, a: 1 - a * a),
    "ReLU": _Neuron(lambda z: np.maximum(z, 0), lambda _, a: np.sign(a)),
    "radial": _Neuron(lambda z: np.exp(np.maximum(-0.5 * z * z, -30)), lambda z, a: -z * a),  # subnormals are slow
    "linear": _Neuron(lambda z: z, lambda z, _: np.ones_like(z)),
}


class _Pass(NamedTuple):
    """A block of events on its way through the network. `inputs` and `sums` are neurons × events for each layer."""

    layers: list[Array]
    inputs: list[Array]
    sums: list[Array]
    sign: Array
    weight: Array
    margin: Array  # the log odds of the event's own class


class CrossEntropy:
    """−Σ weight × log(the probability of the event's class). A layer has a row for each input, the bias last."""

    def __init__(self, x: Array, label: Array, weight: Array, neuron: str) -> None:
        self.weight, self._neuron = weight, _NEURONS[neuron]
        blocks = (slice(start, start + _BLOCK) for start in range(0, len(x), _BLOCK))
        self._blocks = [(np.array(x[b].T, np.float32, order="C"), 2.0 * label[b] - 1, weight[b]) for b in blocks]

    def value(self, layers: list[Array]) -> float:
        total = 0.0
        for block in self._forward(layers):
            margin = np.where(block.weight < 0, np.maximum(block.margin, _LEAST_MARGIN), block.margin)
            total += block.weight @ (np.log1p(np.exp(-np.abs(margin))) - np.minimum(margin, 0))
        return float(total)

    def gradient(self, layers: list[Array]) -> Array:
        """By the weights of all layers, row after row."""
        total = np.zeros(sum(layer.size for layer in layers))
        for block in self._forward(layers):
            counts = (block.weight > 0) | (block.margin > _LEAST_MARGIN)
            error = -block.sign * block.weight * counts * expit(-np.minimum(block.margin, 30))
            pairs = zip(block.inputs, self._backward(block, error), strict=True)
            total += np.concatenate([part for a, slope in pairs for part in ((a @ slope.T).ravel(), slope.sum(axis=1))])
        return total

    def curvature(self, layers: list[Array]) -> Array:
        """The upper triangle of Σ |weight| p (1 − p) g gᵀ, Gauss and Newton's Hessian; g is the log odds' gradient."""
        size = sum(layer.size for layer in layers)
        total = np.zeros((size, size), order="F")
        for block in self._forward(layers):
            root = np.sqrt(np.abs(block.weight) * expit(block.margin) * expit(-block.margin))
            pairs = zip(block.inputs, self._backward(block, root), strict=True)
            rows = [slope * value for a, slope in pairs for value in (*a, 1)]
            total = dsyrk(1, np.concatenate(rows, dtype=np.float64).T, beta=1, c=total, trans=1, overwrite_c=True)
        return total

    def _forward(self, layers: list[Array]) -> Iterator[_Pass]:
        layers = [layer.astype(np.float32) for layer in layers]
        for x, sign, weight in self._blocks:
            inputs, sums = [x], []
            for layer in layers:
                sums.append(layer[:-1].T @ inputs[-1])
                sums[-1] += layer[-1][:, None]
                if layer is not layers[-1]:
                    inputs.append(self._neuron.value(sums[-1]))
            yield _Pass(layers, inputs, sums, sign, weight, sign * sums[-1][0])

    def _backward(self, block: _Pass, factor: Array) -> list[Array]:
        """For each layer: the derivative of `factor` × the log odds by its sums."""
        slopes = [factor.astype(np.float32)[None]]
        for index in range(len(block.layers) - 1, 0, -1):
            slope = self._neuron.slope(block.sums[index - 1], block.inputs[index])
            slope *= np.dot(block.layers[index][:-1], slopes[0])
            slopes.insert(0, slope)
        return slopes
