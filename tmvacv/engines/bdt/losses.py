"""What each BoostType asks of the next tree, and what it makes of that tree's leaves."""

import math
from typing import NamedTuple

import numpy as np

from tmvacv.engines.bdt.grower import CELL, Grown
from tmvacv.engines.bdt.splitting import NEWTON, SEPARATIONS
from tmvacv.options.bdt_leaves import Leaves, leaves_for
from tmvacv.options.family import Options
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
    """criterion, penalty: how the grower rates a cut. weight: the events' weights for the next tree."""

    criterion: int
    penalty = 0.0
    weight: Array

    def terms(self) -> tuple[Array, Array]:
        """The two float32 terms of each event that the criterion needs."""
        raise NotImplementedError

    def step(self, tree: Grown, leaves: Array, counts: Array) -> Step:
        """Take in a tree, given each event's leaf and how often it was drawn."""
        raise NotImplementedError

    def score(self, total: Array, boosts: float) -> Array:
        """From the sums over the trees of boost × output, and of the boosts."""
        raise NotImplementedError


def loss_for(options: Options, label: Array, weight: Array, drawn: float) -> Loss:
    """drawn: the mean number of times that an event is drawn for a tree."""
    if options.get("BoostType") == "Grad":
        return Binomial(label, weight, options.get("Shrinkage", 1.0), penalty=drawn)
    return (Bagging if options.get("BoostType") == "Bagging" else AdaBoost)(label, weight, options)


class Binomial(Loss):
    """BoostType=Grad: Newton steps in the log odds. The penalty holds a step where a pure leaf has no curvature."""

    criterion = NEWTON

    def __init__(self, label: Array, weight: Array, shrinkage: float, penalty: float) -> None:
        self.weight, self.penalty, self._shrinkage = weight.astype(np.float32), penalty, float(shrinkage)
        self._sign = (2 * label - 1).astype(np.int8)
        self._odds, self._gradient, self._curvature = np.zeros((3, len(label)), np.float32)
        self._floor = np.float32(min(-weight[weight < 0].sum() / np.abs(weight).sum(), 0.25))

    def terms(self) -> tuple[Array, Array]:
        _binomial(self._odds, self._sign, self.weight, self._floor, self._gradient, self._curvature)
        return self._gradient, self._curvature

    def step(self, tree: Grown, leaves: Array, counts: Array) -> Step:
        responses = _newton_step(tree.first, tree.second, self.penalty, self._shrinkage, leaves, self._odds)
        return Step(responses, responses)

    def score(self, total: Array, boosts: float) -> Array:
        return np.tanh(total)


@jit.njit(nogil=True, fastmath=FAST, error_model="numpy")
def _binomial(odds: Array, sign: Array, weight: Array, floor: np.float32, gradient: Array, curvature: Array) -> None:
    """The loss has no minimum where negative weights prevail, and cuts would seek out where signed curvatures cancel.

    So those count by size, and have a `floor` that rises with the negative share of the weight.
    """
    for i in range(len(odds)):
        margin = np.float32(sign[i]) * odds[i]
        small = decay(abs(margin))
        large = np.float32(1) / (np.float32(1) + small)
        gradient[i] = -np.float32(sign[i]) * weight[i] * (small * large if margin >= 0 else large)
        curvature[i] = abs(weight[i]) * max(small * large * large, floor)


@jit.njit(nogil=True)
def _newton_step(gradient: Array, curvature: Array, penalty: float, rate: float, leaves: Array, odds: Array) -> Array:
    """Returns the nodes' responses, which are half of their steps."""
    responses = np.empty(len(gradient), np.float32)
    for node in range(len(responses)):
        responses[node] = (
            rate / 2 * min(max(-gradient[node] / (curvature[node] + penalty), -_LONGEST_STEP), _LONGEST_STEP)
        )
    for i in range(len(odds)):
        odds[i] += np.float32(2) * responses[leaves[i]]
    return responses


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
        return total / (boosts or 1)


@jit.njit()
def _purities(signal: Array, background: Array, limit: float) -> tuple[Array, Array]:
    """And the votes. Negative weights could take a purity beyond 0 or 1."""
    purities, votes = np.empty(len(signal), np.float32), np.empty(len(signal), np.float32)
    for node in range(len(signal)):
        purity = min(max(signal[node] / max(signal[node] + background[node], 1e-300), 0.0), 1.0)
        purities[node], votes[node] = purity, 1 if purity > limit + _TIE else -1
    return purities, votes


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
