"""What each BoostType asks of the next tree, and what it makes of that tree's leaves."""

import math
from typing import NamedTuple

import numpy as np

from tmvacv.engines.bdt.grower import CELL, Grown
from tmvacv.engines.bdt.splitting import NEWTON, SEPARATIONS
from tmvacv.options.bdt_leaves import Leaves, leaves_for
from tmvacv.options.family import Options
from tmvacv.stats.scales import softmax
from tmvacv.support import jit
from tmvacv.support.arithmetic import FAST, decay
from tmvacv.support.values import Array

_LONGEST_STEP = 4.0  # in the log odds, before the shrinkage
_TIE = 1e-6  # a leaf that is no further above the purity limit votes for background, as one on it does in TMVA


class Step(NamedTuple):
    """For each node, its response or purity, and what it gives to the score. boost: the tree's weight in the score."""

    values: Array
    outputs: Array
    boost: float = 1.0


class Loss:
    """criterion, penalty: how the grower rates a cut. weight: the events' weights for the next tree.

    outputs: each round grows a tree for each, in turn. offset: in a regression, what the trees are added to.
    """

    criterion: int
    penalty = 0.0
    outputs = 1
    offset: float | None = None
    weight: Array

    def terms(self) -> tuple[Array, Array]:
        """The two float32 terms of each event that the criterion needs."""
        raise NotImplementedError

    def step(self, tree: Grown, leaves: Array, counts: Array) -> Step:
        """Take in a tree, given each event's leaf and how often it was drawn."""
        raise NotImplementedError

    def score(self, total: Array, boosts: float) -> Array:
        """From the sums over the trees of boost × output, as outputs × events, and from the sum of the boosts."""
        raise NotImplementedError


def classification_loss(options: Options, label: Array, weight: Array, classes: int, drawn: float) -> Loss:
    """classes: their number, or 0 for a signal and a background. drawn: how often an event is in a tree's bag."""
    if classes:
        return Multinomial(label, weight, classes, options.get("Shrinkage", 1.0), penalty=drawn)
    if options.get("BoostType") == "Grad":
        return Binomial(label, weight, options.get("Shrinkage", 1.0), penalty=drawn)
    return {"Bagging": Bagging, "ArcX4": ArcX4}.get(options.get("BoostType", ""), AdaBoost)(label, weight, options)


class Binomial(Loss):
    """BoostType=Grad: Newton steps in the log odds. The penalty holds a step where a pure leaf has no curvature."""

    criterion = NEWTON

    def __init__(self, label: Array, weight: Array, shrinkage: float, penalty: float) -> None:
        self.weight, self.penalty, self._shrinkage = weight.astype(np.float32), penalty, float(shrinkage)
        self._sign = (2 * label - 1).astype(np.int8)
        self._odds, self._gradient, self._curvature = np.zeros((3, len(label)), np.float32)
        self._floor = _curvature_floor(weight)

    def terms(self) -> tuple[Array, Array]:
        _binomial(self._odds, self._sign, self.weight, self._floor, self._gradient, self._curvature)
        return self._gradient, self._curvature

    def step(self, tree: Grown, leaves: Array, counts: Array) -> Step:
        responses = newton_steps(tree.first, tree.second, self.penalty, self._shrinkage / 2, _LONGEST_STEP)
        add_responses(np.float32(2), responses, leaves, self._odds)  # a file has half of the log odds
        return Step(responses, responses)

    def score(self, total: Array, boosts: float) -> Array:
        return np.tanh(total[0])


def _curvature_floor(weight: Array) -> np.float32:
    """The loss has no minimum where negative weights prevail, and cuts would seek out where signed curvatures cancel.

    So those count by size, and have a floor that rises with the negative share of the weight.
    """
    return np.float32(min(-weight[weight < 0].sum() / np.abs(weight).sum(), 0.25))


@jit.njit(nogil=True, fastmath=FAST, error_model="numpy")
def _binomial(odds: Array, sign: Array, weight: Array, floor: np.float32, gradient: Array, curvature: Array) -> None:
    for i in range(len(odds)):
        margin = np.float32(sign[i]) * odds[i]
        small = decay(abs(margin))
        large = np.float32(1) / (np.float32(1) + small)
        gradient[i] = -np.float32(sign[i]) * weight[i] * (small * large if margin >= 0 else large)
        curvature[i] = abs(weight[i]) * max(small * large * large, floor)


@jit.njit(nogil=True)
def newton_steps(gradient: Array, curvature: Array, penalty: float, rate: float, longest: float) -> Array:
    responses = np.empty(len(gradient), np.float32)
    for node in range(len(responses)):
        responses[node] = rate * min(max(-gradient[node] / (curvature[node] + penalty), -longest), longest)
    return responses


@jit.njit(nogil=True)
def add_responses(factor: float, responses: Array, leaves: Array, sums: Array) -> None:
    for i in range(len(sums)):
        sums[i] += factor * responses[leaves[i]]


class Multinomial(Loss):
    """BoostType=Grad for several classes, with Friedman's step. All trees of a round start from the same softmax."""

    criterion = NEWTON

    def __init__(self, label: Array, weight: Array, classes: int, shrinkage: float, penalty: float) -> None:
        self.weight, self.penalty, self.outputs = weight.astype(np.float32), penalty, classes
        self._label, self._rate, self._turn = label.astype(np.int32), shrinkage * (classes - 1) / classes, 0
        self._sums, self._probabilities = np.zeros((2, classes, len(label)), np.float32)
        self._gradient, self._curvature = np.zeros((2, len(label)), np.float32)
        self._floor = _curvature_floor(weight)

    def terms(self) -> tuple[Array, Array]:
        terms = self._gradient, self._curvature
        if not self._turn:
            _softmax(self._sums, self._probabilities, *terms)
        _multinomial(self._probabilities[self._turn], self._turn, self._label, self.weight, self._floor, *terms)
        return terms

    def step(self, tree: Grown, leaves: Array, counts: Array) -> Step:
        responses = newton_steps(tree.first, tree.second, self.penalty, self._rate, _LONGEST_STEP)
        add_responses(np.float32(1), responses, leaves, self._sums[self._turn])
        self._turn = (self._turn + 1) % self.outputs
        return Step(responses, responses)

    def score(self, total: Array, boosts: float) -> Array:
        return softmax(total.T)


@jit.njit(nogil=True, fastmath=FAST, error_model="numpy")
def _softmax(sums: Array, probabilities: Array, highest: Array, norm: Array) -> None:
    """Of classes × events. The last two arrays are room to work in."""
    for i in range(len(norm)):
        highest[i], norm[i] = sums[0, i], 0
    for k in range(1, len(sums)):
        for i in range(len(norm)):
            highest[i] = max(highest[i], sums[k, i])
    for k in range(len(sums)):
        for i in range(len(norm)):
            probabilities[k, i] = decay(highest[i] - sums[k, i])
            norm[i] += probabilities[k, i]
    for k in range(len(sums)):
        for i in range(len(norm)):
            probabilities[k, i] /= norm[i]


@jit.njit(nogil=True, fastmath=FAST)
def _multinomial(
    probability: Array, own: int, label: Array, weight: Array, floor: np.float32, gradient: Array, curvature: Array
) -> None:
    for i in range(len(label)):
        gradient[i] = weight[i] * (probability[i] - np.float32(label[i] == own))
        curvature[i] = abs(weight[i]) * max(probability[i] * (np.float32(1) - probability[i]), floor)


class Bagging(Loss):
    """Each tree separates the classes as well as it can, and all count alike."""

    def __init__(self, label: Array, weight: Array, options: Options) -> None:
        self.criterion = SEPARATIONS.index(options.get("SeparationType", "GiniIndex"))
        self.weight = weight.astype(np.float32)
        self._label = label.astype(np.uint8)
        self._signal, self._background = self.weight * self._label, self.weight * (1 - self._label)
        self._votes, self._limit = leaves_for(options) is Leaves.VOTES, float(options.get("NodePurityLimit", 0.5))

    def terms(self) -> tuple[Array, Array]:
        return self._signal, self._background

    def step(self, tree: Grown, leaves: Array, counts: Array) -> Step:
        purities, votes = _purities(tree.first, tree.second, self._limit)
        return Step(purities, votes if self._votes else purities)

    def score(self, total: Array, boosts: float) -> Array:
        return total[0] / (boosts or 1)


@jit.njit()
def _purities(signal: Array, background: Array, limit: float) -> tuple[Array, Array]:
    """And the votes. Negative weights could take a purity beyond 0 or 1."""
    purities, votes = np.empty(len(signal), np.float32), np.empty(len(signal), np.float32)
    for node in range(len(signal)):
        purity = min(max(signal[node] / max(signal[node] + background[node], 1e-300), 0.0), 1.0)
        purities[node], votes[node] = purity, 1 if purity > limit + _TIE else -1
    return purities, votes


class ArcX4(Bagging):
    """Breiman's arc-x4: an event's weight is multiplied by 1 + m⁴, if m of the trees so far have got it wrong."""

    def __init__(self, label: Array, weight: Array, options: Options) -> None:
        super().__init__(label, weight, options)
        self._first, self._mistakes = weight.astype(np.float64), np.zeros(len(label))

    def step(self, tree: Grown, leaves: Array, counts: Array) -> Step:
        _, votes = _purities(tree.first, tree.second, self._limit)
        self._mistakes += (votes > 0).take(leaves) != self._label
        exact = self._first * (1 + np.square(np.square(self._mistakes)))
        _normalise(exact, self._label, self.weight, self._signal, self._background)
        return super().step(tree, leaves, counts)


class AdaBoost(Bagging):
    """After each tree, the drawn events that it got wrong get more weight."""

    def __init__(self, label: Array, weight: Array, options: Options) -> None:
        super().__init__(label, weight, options)
        self._beta = float(options.get("AdaBoostBeta", 0.5))
        self._inverse = options.get("NegWeightTreatment", "InverseBoostNegWeights") == "InverseBoostNegWeights"
        self._exact = weight.astype(np.float64)  # in float32, an event that is easy for long would be lost for good

    def step(self, tree: Grown, leaves: Array, counts: Array) -> Step:
        purities, outputs, _ = super().step(tree, leaves, counts)
        verdicts = outputs if self._votes else 2 * outputs - 1
        boost = self._beta * _log_odds_of_being_right(tree, verdicts)
        _reweight(boost, verdicts, self._votes, self._inverse, leaves, self._label, counts, self._exact)
        _normalise(self._exact, self._label, self.weight, self._signal, self._background)
        return Step(purities, outputs, boost)


@jit.njit()
def _log_odds_of_being_right(tree: Grown, verdicts: Array) -> float:
    """A leaf's verdict runs from −1 for background to 1 for signal."""
    edge, total = 0.0, tree.first[0] + tree.second[0]
    for node in range(len(verdicts)):
        if tree.nodes[node, CELL] < 0 and total > 0:
            edge += verdicts[node] * (tree.first[node] - tree.second[node]) / total
    edge = min(max(edge, 0.0), 1 - 1e-9)
    return math.log((1 + edge) / (1 - edge))


@jit.njit(nogil=True, error_model="numpy")
def _reweight(
    boost: float, verdicts: Array, votes: bool, inverse: bool, leaves: Array, label: Array, counts: Array, weight: Array
) -> None:
    """As in TMVA, an event gets its factor once for each time that it was drawn."""
    factors = np.empty((len(verdicts), 2, counts.max() + 1, 2))  # leaf × label × count × whether the weight is negative
    for node, is_signal, count in np.ndindex(factors.shape[:3]):
        margin = verdicts[node] if is_signal else -verdicts[node]
        exponent = -boost * count * (min(margin, 0) if votes else margin)
        factor = math.exp(min(max(exponent, -200), 200))  # the weights must stay finite
        factors[node, is_signal, count, 0] = factor
        factors[node, is_signal, count, 1] = 1 / factor if inverse else factor
    for i in range(len(weight)):
        weight[i] *= factors[leaves[i], label[i], counts[i], np.uint8(weight[i] < 0)]


@jit.njit(nogil=True, fastmath=FAST, error_model="numpy")
def _normalise(exact: Array, label: Array, weight: Array, signal: Array, background: Array) -> None:
    total = 0.0
    for i in range(len(exact)):
        total += abs(exact[i])
    scale = len(exact) / total
    for i in range(len(exact)):
        exact[i] *= scale
        rounded = np.float32(exact[i])
        weight[i], signal[i] = rounded, rounded * np.float32(label[i])
        background[i] = rounded - rounded * np.float32(label[i])
