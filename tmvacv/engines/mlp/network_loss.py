"""An MLP's loss on many events at once, and its derivatives. The layers are float32 matrix products."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np
from scipy.linalg.blas import dsyrk

from tmvacv.engines.engine import Training
from tmvacv.engines.mlp.outputs import Output, Squares, output_for
from tmvacv.support.values import Array

_BLOCK = 2048  # events at a time, to stay in the cache
_LEAST_NOISE = 1e-12  # the variance of a regression's residuals, for a target with a width of 1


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
    output: Output


class NetworkLoss:
    """The weighted sum over some `rows` of a training. A layer has a row for each input, the bias last."""

    def __init__(self, training: Training, rows: Array, neuron: str) -> None:
        self.weight, self._neuron, self._kind = training.weight[rows], _NEURONS[neuron], output_for(training.task)
        self._blocks = [
            (
                np.array(training.x[block].T, np.float32, order="C"),
                self._kind(training.truth[block], training.weight[block]),
            )
            for block in (rows[start : start + _BLOCK] for start in range(0, len(rows), _BLOCK))
        ]

    def value(self, layers: list[Array]) -> float:
        total = 0.0
        for block in self._forward(layers):
            total += block.output.value(block.sums[-1])
        return total

    def gradient(self, layers: list[Array]) -> Array:
        """By the weights of all layers, row after row."""
        total = np.zeros(sum(layer.size for layer in layers))
        for block in self._forward(layers):
            pairs = zip(block.inputs, self._backward(block, block.output.slope(block.sums[-1])), strict=True)
            total += np.concatenate([part for a, slope in pairs for part in ((a @ slope.T).ravel(), slope.sum(axis=1))])
        return total

    def curvature(self, layers: list[Array]) -> Array:
        """The upper triangle of Gauss and Newton's Hessian, which has no second derivatives of the last sums."""
        size = sum(layer.size for layer in layers)
        total = np.zeros((size, size), order="F")
        for block in self._forward(layers):
            for root in block.output.curvature_roots(block.sums[-1]):
                pairs = zip(block.inputs, self._backward(block, root), strict=True)
                rows = [slope * value for a, slope in pairs for value in (*a, 1)]
                total = dsyrk(1, np.concatenate(rows, dtype=np.float64).T, beta=1, c=total, trans=1, overwrite_c=True)
        return total

    def dispersion(self, layers: list[Array]) -> float:
        """The loss over the negative log likelihood: 1 for classes with weights of 1."""
        total = abs(self.weight.sum())
        noise = max(2 * self.value(layers) / total, _LEAST_NOISE) if self._kind is Squares else 1
        return float(np.square(self.weight).sum() / total * noise)

    def _forward(self, layers: list[Array]) -> Iterator[_Pass]:
        layers = [layer.astype(np.float32) for layer in layers]
        for x, output in self._blocks:
            inputs, sums = [x], []
            for layer in layers:
                sums.append(layer[:-1].T @ inputs[-1])
                sums[-1] += layer[-1][:, None]
                if layer is not layers[-1]:
                    inputs.append(self._neuron.value(sums[-1]))
            yield _Pass(layers, inputs, sums, output)

    def _backward(self, block: _Pass, factors: Array) -> list[Array]:
        """For each layer: the derivative of Σ `factors` × the last sums by its own sums."""
        slopes = [factors.astype(np.float32)]
        for index in range(len(block.layers) - 1, 0, -1):
            slope = self._neuron.slope(block.sums[index - 1], block.inputs[index])
            slope *= np.dot(block.layers[index][:-1], slopes[0])
            slopes.insert(0, slope)
        return slopes
