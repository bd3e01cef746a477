"""Trains an MLP by back-propagation in float32, on mini-batches whose gradients add up.

LearningRate and DecayRate thus mean what they do in TMVA, which steps after each event. Where TMVA
lowers the rate in the last cycles, the result here is a running average of the weights. It calms
the same noise, and makes a short training the start of a long one.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from tmvacv.engines.engine import Training
from tmvacv.options.family import Options
from tmvacv.support import jit
from tmvacv.support.arithmetic import FAST, decay
from tmvacv.support.values import Array

_BATCH = 4  # the loops are unrolled by this
_LANES = 8
_NEURONS = ("sigmoid", "tanh", "ReLU", "radial", "linear")
_AVERAGED_SHARE = 0.05  # of the steps so far


def cycles(
    start: list[Array], options: Options, training: Training, rows: Array, random: np.random.Generator
) -> Iterator[list[Array]]:
    """The layers after each cycle on these rows, without end."""
    neuron, is_regression = _NEURONS.index(options.get("NeuronType", "sigmoid")), training.target is not None
    sizes = np.array([*(len(layer) - 1 for layer in start), start[-1].shape[1]])
    # Layer × from × to, padded with zeros. In the last layer each output has a row.
    weights = np.zeros((len(start), _padded(sizes.max() + 1), _padded(sizes[1:].max() + 1)), np.float32)

    def layers(of: Array) -> list[Array]:
        shapes = (layer.shape for layer in start)
        return [padded[:a, :b] for padded, (a, b) in zip([*of[:-1], of[-1].T], shapes, strict=True)]

    for layer, first in zip(layers(weights), start, strict=True):
        layer[:] = first
    mean, steps = weights.copy(), 0
    x, truth, weight = (np.ascontiguousarray(a, np.float32) for a in (training.x, training.truth, training.weight))
    for cycle in itertools.count():
        rate = np.float32(options.get("LearningRate", 0.02) * (1 - options.get("DecayRate", 0.01)) ** cycle)
        steps = _cycle(
            x, truth, weight, random.permutation(rows), sizes, neuron, is_regression, rate, weights, mean, steps
        )
        yield [layer.astype(np.float64) for layer in layers(mean)]


@jit.njit(inline="always")
def _padded(count: int) -> int:
    return (count + _LANES - 1) // _LANES * _LANES


@jit.njit(nogil=True, fastmath=FAST, error_model="numpy")
def _cycle(
    x: Array,
    truth: Array,
    weight: Array,
    order: Array,
    sizes: Array,
    neuron: int,
    is_regression: bool,
    rate: np.float32,
    weights: Array,
    mean: Array,
    steps: int,
) -> int:
    """One pass over the events. `steps` counts the updates of the mean."""
    last, one = len(weights) - 1, np.float32(1)
    # For each layer and event: the activations, the bias among them; their slopes; the steps of their inputs.
    active, slope, step = np.zeros((3, last + 1, _BATCH, weights.shape[1]), np.float32)
    pushes = np.empty(sizes[-1], np.float32)
    for start in range(0, len(order), _BATCH):
        for b in range(_BATCH):
            row = order[min(start + b, len(order) - 1)]
            for j in range(sizes[0]):
                active[0, b, j] = x[row, j]
            active[0, b, sizes[0]] = 1
        for layer in range(last):
            _forward(active[layer], sizes[layer], weights[layer], active[layer + 1], sizes[layer + 1])
            _activate(active[layer + 1], slope[layer + 1], sizes[layer + 1], neuron)

        # The output's weights move after each event: a step for the whole batch would overshoot there.
        width, outgoing = _padded(sizes[last] + 1), weights[last, 0]
        for b in range(_BATCH):
            row, total = order[min(start + b, len(order) - 1)], np.float32(0)
            hidden, hidden_slope, hidden_step = active[last, b], slope[last, b], step[last, b]
            own_rate = rate * weight[row] if start + b < len(order) else np.float32(0)
            if len(pushes) > 1:
                _softmax_step(
                    hidden, hidden_slope, width, int(truth[row]), own_rate, weights[last], pushes, hidden_step
                )
                continue
            for j in range(width):
                total += hidden[j] * outgoing[j]
            if is_regression:
                # An implicit step, which cannot overshoot the target however large the rate or the weight.
                length = np.float32(0)
                for j in range(width):
                    length += hidden[j] * hidden[j]
                push = own_rate * (truth[row] - total) / (one + abs(own_rate) * length)
            else:
                small = decay(abs(total))
                push = own_rate * (truth[row] - (one if total >= 0 else small) / (one + small))
            for j in range(width):
                hidden_step[j] = push * outgoing[j] * hidden_slope[j]
                outgoing[j] += push * hidden[j]

        for layer in range(last - 1, -1, -1):
            if layer:
                _backward(step[layer + 1], sizes[layer + 1], weights[layer], slope[layer], step[layer], sizes[layer])
            _update(active[layer], sizes[layer], step[layer + 1], sizes[layer + 1], weights[layer])
        if start % 256 == 0 or start + _BATCH >= len(order):
            steps += 1
            _approach(mean.ravel(), weights.ravel(), np.float32(1 / (1 + _AVERAGED_SHARE * steps)))
    return steps


@jit.njit(fastmath=FAST, error_model="numpy", forceinline=True)
def _softmax_step(
    hidden: Array, slopes: Array, width: int, label: int, rate: np.float32, weights: Array, pushes: Array, steps: Array
) -> None:
    """For one event: moves the weights of the outputs, and gives the `steps` of the last hidden layer."""
    highest, norm = np.float32(-np.inf), np.float32(0)
    for k in range(len(pushes)):
        total = np.float32(0)
        for j in range(width):
            total += hidden[j] * weights[k, j]
        pushes[k], highest = total, max(highest, total)
    for k in range(len(pushes)):
        pushes[k] = decay(highest - pushes[k])
        norm += pushes[k]
    for j in range(width):
        steps[j] = 0
    for k in range(len(pushes)):
        push = rate * (np.float32(k == label) - pushes[k] / norm)
        for j in range(width):
            steps[j] += push * weights[k, j] * slopes[j]
            weights[k, j] += push * hidden[j]


@jit.njit(fastmath=FAST, inline="always")
def _forward(inputs: Array, count: int, weights: Array, sums: Array, width: int) -> None:
    for b in range(_BATCH):
        total = sums[b]
        for j in range(_padded(width)):
            total[j] = 0
        for i in range(0, count + 1, 4):
            a0, a1, a2, a3 = inputs[b, i], inputs[b, i + 1], inputs[b, i + 2], inputs[b, i + 3]
            w0, w1, w2, w3 = weights[i], weights[i + 1], weights[i + 2], weights[i + 3]
            for j in range(_padded(width)):
                total[j] += a0 * w0[j] + a1 * w1[j] + a2 * w2[j] + a3 * w3[j]


@jit.njit(fastmath={"contract"}, error_model="numpy")
def _activate(values: Array, slopes: Array, width: int, neuron: int) -> None:
    one, zero = np.float32(1), np.float32(0)
    for b in range(_BATCH):
        value, slope = values[b], slopes[b]
        if neuron == 0:
            for j in range(_padded(width)):
                small = decay(abs(value[j]))
                large = one / (one + small)
                value[j], slope[j] = large if value[j] >= 0 else small * large, small * large * large
        elif neuron == 1:
            for j in range(_padded(width)):
                small = decay(abs(value[j] + value[j]))
                size = (one - small) / (one + small)
                value[j], slope[j] = size if value[j] >= 0 else -size, one - size * size
        elif neuron == 2:
            for j in range(_padded(width)):
                value[j], slope[j] = max(value[j], zero), one if value[j] > 0 else zero
        elif neuron == 3:
            for j in range(_padded(width)):
                bell = decay(value[j] * value[j] * np.float32(0.5))
                value[j], slope[j] = bell, -value[j] * bell
        else:
            slope[:] = 1
        for j in range(width, _padded(width + 1)):
            value[j], slope[j] = one if j == width else zero, zero


@jit.njit(fastmath=FAST, inline="always")
def _backward(later: Array, width: int, weights: Array, slopes: Array, steps: Array, count: int) -> None:
    s0, s1, s2, s3 = later[0], later[1], later[2], later[3]
    for i in range(count):
        row, t0, t1, t2, t3 = weights[i], np.float32(0), np.float32(0), np.float32(0), np.float32(0)
        for j in range(_padded(width)):
            t0, t1, t2, t3 = t0 + row[j] * s0[j], t1 + row[j] * s1[j], t2 + row[j] * s2[j], t3 + row[j] * s3[j]
        for b, total in enumerate((t0, t1, t2, t3)):
            steps[b, i] = total * slopes[b, i]


@jit.njit(fastmath=FAST, inline="always")
def _update(inputs: Array, count: int, steps: Array, width: int, weights: Array) -> None:
    s0, s1, s2, s3 = steps[0], steps[1], steps[2], steps[3]
    for i in range(count + 1):
        row, a0, a1, a2, a3 = weights[i], inputs[0, i], inputs[1, i], inputs[2, i], inputs[3, i]
        for j in range(_padded(width)):
            row[j] += a0 * s0[j] + a1 * s1[j] + a2 * s2[j] + a3 * s3[j]


@jit.njit(fastmath=FAST)
def _approach(mean: Array, values: Array, share: np.float32) -> None:
    for j in range(len(mean)):
        mean[j] += share * (values[j] - mean[j])
