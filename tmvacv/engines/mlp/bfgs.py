"""Trains an MLP by BFGS. A cycle is one line search over all events.

Without the regulator only NCycles holds back overtraining, so a cycle is made to get about as far as one of TMVA's:
the line search and the first guess of the Hessian are alike, and the inputs are not standardised. A quicker descent
would overtrain at an NCycles that suits TMVA. The result is a running average of the weights, which overtrains less.
"""

import itertools
from collections import deque
from collections.abc import Callable, Iterator

import numpy as np

from tmvacv.engines.engine import Training
from tmvacv.engines.mlp import regulator
from tmvacv.engines.mlp.network_loss import NetworkLoss
from tmvacv.options.family import Options
from tmvacv.support.values import Array

_MEMORY = 100  # steps; they stand for the Hessian, exactly so if ResetStep is no larger
_AVERAGED_SHARE = 0.15  # of the cycles so far
# TMVA ignores ResetStep after half of NCycles. Here the time between resets grows, to this share of the cycles so far.
_RESET_SHARE = 0.2
_LEAST_TAU = 1.2  # a smaller one only takes longer to find the same minimum
_LONGEST_STEP = 1e4
_RESOLUTION = 1e-8  # of the loss, relative to its value
# The regulator is updated when the descent has slowed: after so many cycles, one gains this share of all since then.
_SETTLING_CYCLES, _SETTLED_SHARE = 5, 0.1


def cycles(
    start: list[Array], options: Options, training: Training, rows: Array, _: np.random.Generator
) -> Iterator[list[Array]]:
    """The layers after each cycle on these rows, without end."""
    loss = NetworkLoss(training, rows, options["NeuronType"])
    descent = _Descent(loss, start, max(options["Tau"], _LEAST_TAU))
    mean, reset = descent.weights, 0
    updates_left = options["UpdateLimit"] if options["UseRegulator"] else 0
    gains: list[float] = []  # since the regulator's last update
    for cycle in itertools.count():
        if cycle == reset:
            descent.forget()
            reset += max(options["ResetStep"], int(_RESET_SHARE * cycle))
        gains.append(descent.step())
        mean = mean + (descent.weights - mean) / (1 + _AVERAGED_SHARE * cycle)
        yield descent.layers(mean)
        if updates_left > 0 and len(gains) > _SETTLING_CYCLES and gains[-1] < _SETTLED_SHARE * sum(gains):
            descent.set_decay(regulator.strengths(loss, descent.layers(descent.weights), descent.decay))
            updates_left, gains = updates_left - 1, []


class _Descent:
    """Minimises (loss + ½ Σ decay × weight²) / events."""

    def __init__(self, loss: NetworkLoss, start: list[Array], tau: float) -> None:
        self._loss, self._tau, self._shapes = loss, tau, [layer.shape for layer in start]
        self._ends = np.cumsum([layer.size for layer in start])[:-1]
        self._history: deque[tuple[Array, Array, float]] = deque(maxlen=_MEMORY)
        self.weights, self._length = np.concatenate([layer.ravel() for layer in start]), 0.0
        self.set_decay(np.zeros(len(self.weights)))

    def layers(self, weights: Array) -> list[Array]:
        return [part.reshape(shape) for part, shape in zip(np.split(weights, self._ends), self._shapes, strict=True)]

    def set_decay(self, decay: Array) -> None:
        self.decay = decay
        self._value, self._gradient = self._value_at(self.weights), self._gradient_at(self.weights)
        self.forget()

    def forget(self) -> None:
        self._history.clear()

    def step(self) -> float:
        """Returns the gain. It is 0 at the minimum, where TMVA would end with an error."""
        direction = self._direction()
        length, value = _line_search(
            lambda length: self._value_at(self.weights + length * direction),
            self._value,
            float(direction @ self._gradient),
            np.clip(self._length, 0.01, 2),
            self._tau,
        )
        if not length:
            self.forget()
            return 0.0
        move, gain = length * direction, self._value - value
        self.weights = self.weights + move
        gradient = self._gradient_at(self.weights)
        if (curvature := move @ (gradient - self._gradient)) > 0:
            self._history.append((move, gradient - self._gradient, curvature))
        self._value, self._gradient, self._length = value, gradient, length
        return gain

    def _direction(self) -> Array:
        """−H⁻¹ × gradient, by the two-loop recursion (Nocedal, Mathematics of Computation 35, 1980)."""
        direction, shares = -self._gradient, []
        for move, change, curvature in reversed(self._history):
            shares.append(move @ direction / curvature)
            direction -= shares[-1] * change
        for move, change, curvature in self._history:
            direction += (shares.pop() - change @ direction / curvature) * move
        return direction

    def _value_at(self, weights: Array) -> float:
        with np.errstate(over="ignore", invalid="ignore"):  # a step that overflows is too long, like any other
            loss = self._loss.value(self.layers(weights))
        return float(loss + self.decay @ np.square(weights) / 2) / len(self._loss.weight)

    def _gradient_at(self, weights: Array) -> Array:
        return (self._loss.gradient(self.layers(weights)) + self.decay * weights) / len(self._loss.weight)


def _line_search(
    value_at: Callable[[float], float], start: float, slope: float, guess: float, tau: float
) -> tuple[float, float]:
    """A length near the minimum, and the value there; 0 if none is lower than `start`.

    It brackets the minimum by factors of `tau`, and tries the vertex of the parabola through the three points.
    """
    if not slope < 0:
        return 0.0, start
    guess = np.clip(100 * _RESOLUTION * abs(start) / -slope, guess, _LONGEST_STEP)  # on a plateau, one that shows
    near, middle, far = (0.0, start), (guess, value_at(guess)), None
    while not middle[1] < start:
        if not -slope * middle[0] > _RESOLUTION * abs(start):
            return near
        far, middle = middle, (middle[0] / tau, value_at(middle[0] / tau))
    while far is None:
        further = middle[0] * tau, value_at(middle[0] * tau)
        if not further[1] < middle[1]:
            far = further
        elif further[0] > _LONGEST_STEP:
            return further
        else:
            near, middle = middle, further
    falling, rising = ((b[1] - a[1]) / (b[0] - a[0]) for a, b in ((near, middle), (middle, far)))
    vertex = (near[0] + middle[0] - falling * (far[0] - near[0]) / (rising - falling)) / 2
    return (vertex, value) if (value := value_at(vertex)) < middle[1] else middle
