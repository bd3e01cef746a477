"""Grows a BDT's trees with LightGBM, under TMVA's options."""

import math
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tmvacv.engines.bdt.ranks import Ranks
from tmvacv.engines.engine import Training
from tmvacv.models.tmva_xml.classifiers import Tree, write_forest
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.bdt_leaves import Leaves, leaves_for
from tmvacv.options.setting import Setting
from tmvacv.support import jit
from tmvacv.support.arithmetic import FAST, decay
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TWO_CLASSES

# LightGBM loads these if it can, which takes a second, for interfaces that we do not use.
_UNUSED = [name for name in ("sklearn", "pandas", "pyarrow") if name not in sys.modules]
sys.modules.update(dict.fromkeys(_UNUSED))  # type: ignore[arg-type]
try:
    import lightgbm
finally:
    for _name in _UNUSED:
        del sys.modules[_name]

# Below this many values LightGBM is fastest row by row, on one thread. Only column by column
# does it sum in the same order for any number of threads.
_THREADED_VALUES = 4_000_000
_BINNED_BYTES = 400_000_000
_BINNED_SETS = 60
_INTEGER_BINS = 1023  # at most; LightGBM makes one for each value
_TIE = 1e-9  # a leaf that is no further from an even purity votes for background, as in TMVA

_binned: dict[tuple[bytes, int, tuple[int, ...]], tuple[Ranks, Any]] = {}


def fit(setting: Setting, training: Training) -> WeightFile:
    boosting = _boosting(setting, training)
    boosting.grow(setting.options.get("NTrees", 800))
    return write_forest(boosting.trees(), setting.options, training.x.shape[1])


def stages(setting: Setting, training: Training, values: Sequence[int], x: Array) -> Iterator[Array]:
    boosting = _boosting(setting, training)
    boosting.watch(x)
    for done, trees in zip([0, *values], values, strict=False):
        boosting.grow(trees - done)
        yield boosting.scores()


def _boosting(setting: Setting, training: Training) -> "_Gradient | _Voting":
    return (_Gradient if setting.options.get("BoostType") == "Grad" else _Voting)(setting.options, training)


def _bins(cuts: int, width: int) -> int:
    """TMVA spreads nCuts over each node's own range. Bins that serve the whole tree must be finer.

    With few variables each cut counts for more, and fine bins cost little.
    """
    return min(2 ** math.ceil(math.log2(max(3 * cuts, 1000 // width) + 1)) - 1, max(255, cuts + 1))


class _Growth:
    """LightGBM, set up to grow trees of the shape that the options ask for."""

    def __init__(self, options: dict[str, Any], training: Training) -> None:
        self._options = options
        (count, width), balance = training.x.shape, not options.get("SkipNormalization")
        self._weight = TWO_CLASSES.training_weights(training.weight, training.label, negative="keep", balance=balance)
        bagged = options.get("BoostType") == "Bagging" or options.get("UseBaggedBoost") or options.get("UseBaggedGrad")
        self._drawn = options.get("BaggedSampleFraction", options.get("GradBaggingFraction", 0.6)) if bagged else 1.0
        self._least = options.get("MinNodeSize", 5) / 100 * count
        self._sign, self._random = (2 * training.label - 1).astype(np.float32), np.random.default_rng(training.seed)
        self._counts = (self._random.poisson(self._drawn, 3 * count) if bagged else np.ones(count)).astype(np.int32)
        variables = options.get("UseNvars", int(math.sqrt(width) + 0.6)) if options.get("UseRandomisedTrees") else width
        depth, threaded = options.get("MaxDepth", 3), training.x.size > _THREADED_VALUES
        self._binning: dict[str, Any] = {
            "max_bin": _bins(options.get("nCuts", 20), width),
            "min_data_in_bin": 1,
            "feature_pre_filter": False,
            "use_missing": False,
            "enable_bundle": False,
            "is_enable_sparse": False,
            "data_random_seed": 1,
            "num_threads": training.threads if threaded else 1,
            "verbosity": -1,
        }
        if training.integers:
            self._binning["max_bin_by_feature"] = [
                _INTEGER_BINS if j in training.integers else self._binning["max_bin"] for j in range(width)
            ]
        key = training.identity, self._binning["max_bin"], training.integers
        if not training.identity or key not in _binned:
            while _binned and (len(_binned) >= _BINNED_SETS or (len(_binned) + 1) * training.x.size > _BINNED_BYTES):
                del _binned[next(iter(_binned))]
            ranks = Ranks(training.x)
            _binned[key] = ranks, lightgbm.Dataset(ranks(training.x), training.label, params=self._binning).construct()
        self._ranks, self._events = _binned[key]
        shape = {
            "max_depth": depth,
            "num_leaves": max(2, min(2 ** min(depth, 17), math.ceil(count / max(self._least, 1)))),
            "feature_fraction_bynode": min(1, variables / width),
            "force_col_wise" if threaded else "force_row_wise": True,
            "deterministic": True,
            "seed": training.seed % 2**31,
            "metric": "none",
            "objective": "none",
        }
        self._booster = lightgbm.Booster(self._binning | shape | self._leaves(), self._events)

    def _leaves(self) -> dict[str, Any]:
        """How small a leaf may be, and how its value is scaled."""
        raise NotImplementedError

    def _draw(self) -> Array:
        """How often each event counts in the next tree: a stretch of one long draw, as drawing anew is slow."""
        count = len(self._sign)
        return self._counts[self._random.integers(len(self._counts) - count + 1) :][:count]

    def watch(self, x: Array) -> None:
        """Have LightGBM keep the sum of the trees for these events."""
        watched = lightgbm.Dataset(self._ranks(x), np.zeros(len(x)), reference=self._events, params=self._binning)
        self._booster.add_valid(watched, "watched")

    def _grown(self) -> list[Tree]:
        trees = _read_trees(self._booster.model_to_string())
        return [replace(tree, cut=self._ranks.cuts(tree.variable, tree.cut)) for tree in trees]


class _Gradient(_Growth):
    """BoostType=Grad: Newton steps on the binomial loss."""

    def _leaves(self) -> dict[str, Any]:
        # The penalty and the bound hold a step where a pure leaf leaves no curvature.
        steps = {"learning_rate": self._options.get("Shrinkage", 1.0), "lambda_l2": self._drawn, "max_delta_step": 4.0}
        return steps | {"min_data_in_leaf": max(1, math.ceil(self._least))}

    def grow(self, trees: int) -> None:
        weight = self._weight.astype(np.float32)
        floor = np.float32(min(-weight[weight < 0].sum() / np.abs(weight).sum(), 0.25))
        for _ in range(trees):
            self._booster.update(fobj=lambda sums, _: _binomial(sums, self._sign, weight, self._draw(), floor))

    def scores(self) -> Array:
        return np.tanh(_sums(self._booster.eval_valid) / 2)

    def trees(self) -> list[Tree]:
        return [tree.with_leaves(tree.leaves / 2) for tree in self._grown()]


class _Voting(_Growth):
    """AdaBoost and Bagging. With gradient −w·y and hessian w the gain is Gini's, and a leaf is 2·purity − 1."""

    def __init__(self, options: dict[str, Any], training: Training) -> None:
        super().__init__(options, training)
        self._votes = leaves_for(options) is Leaves.VOTES
        self._boosts: list[float] = []
        self._sums = np.zeros(len(self._sign))
        self._watched: tuple[Array, Array] | None = None  # LightGBM's sums, and the weighted votes

    def _leaves(self) -> dict[str, Any]:
        return {"learning_rate": 1.0, "min_sum_hessian_in_leaf": self._least * self._drawn, "min_data_in_leaf": 1}

    def watch(self, x: Array) -> None:
        super().watch(x)
        self._watched = np.zeros(len(x)), np.zeros(len(x))

    def grow(self, trees: int) -> None:
        options = self._options
        inverse = options.get("NegWeightTreatment", "InverseBoostNegWeights") == "InverseBoostNegWeights"
        for _ in range(trees):
            counts = self._draw()
            derivatives = _gini(self._sign, self._weight, counts, self._drawn)
            self._booster.update(fobj=lambda *_: derivatives)  # noqa: B023
            if self._booster.num_trees() == len(self._boosts):  # it found no cut
                continue
            boost = 1.0
            if options.get("BoostType") != "Bagging":
                before, self._sums = self._sums, _sums(self._booster.eval_train)
                rule = options.get("AdaBoostBeta", 0.5), self._votes, inverse
                boost = _reweight(self._weight, counts, self._sign, self._sums - before, *rule)
            self._boosts.append(boost)
            if self._watched:
                (before, votes), now = self._watched, _sums(self._booster.eval_valid)
                leaves = now - before
                output = 2.0 * (leaves > _TIE) - 1 if self._votes else _purity(leaves)
                self._watched = now, votes + boost * output

    def scores(self) -> Array:
        assert self._watched
        return self._watched[1] / (sum(self._boosts) or 1)

    def trees(self) -> list[Tree]:
        return [
            tree.with_leaves(_purity(tree.leaves), boost, tree.leaves > _TIE)
            for tree, boost in zip(self._grown(), self._boosts, strict=False)
        ]


def _purity(leaves: Array) -> Array:
    return np.clip((leaves + 1) / 2, 0, 1)


@jit.njit(fastmath=FAST, error_model="numpy")
def _binomial(sums: Array, sign: Array, weight: Array, counts: Array, floor: np.float32) -> tuple[Array, Array]:
    """The loss's gradient and curvature.

    It has no minimum where negative weights prevail, and cuts would seek out where signed curvatures
    cancel. So those count by size, and have a `floor` that rises with the negative share of the weight.
    """
    gradient, hessian = np.empty(len(sums), np.float32), np.empty(len(sums), np.float32)
    for i in range(len(sums)):
        margin, counted = sign[i] * np.float32(sums[i]), weight[i] * np.float32(counts[i])
        small = decay(abs(margin))
        large = np.float32(1) / (np.float32(1) + small)
        gradient[i] = -sign[i] * counted * (small * large if margin >= 0 else large)
        hessian[i] = abs(counted) * max(small * large * large, floor)
    return gradient, hessian


@jit.njit(fastmath=FAST)
def _gini(sign: Array, weight: Array, counts: Array, mean: float) -> tuple[Array, Array]:
    """The gradient and the hessian, scaled so that the latter has this mean."""
    hessian, total = np.empty(len(weight), np.float32), 0.0
    for i in range(len(weight)):
        total += weight[i] * counts[i]
    scale = mean * len(weight) / total if total > 0 else 0.0
    for i in range(len(weight)):
        hessian[i] = scale * weight[i] * counts[i]
    return -sign * hessian, hessian


@jit.njit(fastmath=FAST, error_model="numpy")
def _reweight(
    weight: Array, counts: Array, sign: Array, leaves: Array, beta: float, votes: bool, inverse: bool
) -> float:
    """Raise the weights of the drawn events that the last tree got wrong. Returns that tree's weight."""
    margin, right, total = np.empty(len(weight)), 0.0, 0.0
    for i in range(len(weight)):
        margin[i] = sign[i] * ((1.0 if leaves[i] > _TIE else -1.0) if votes else min(max(leaves[i], -1.0), 1.0))
        right += weight[i] * counts[i] * margin[i]
        total += weight[i] * counts[i]
    edge = min(max(right / total, 0.0), 1 - 1e-9)
    boost = beta * math.log((1 + edge) / (1 - edge))
    factors = np.exp(boost * np.arange(counts.max() + 1))  # as in TMVA, once for each time that it was drawn
    scale = len(weight) / np.abs(weight).sum()
    for i in range(len(weight)):
        factor = factors[counts[i] * (margin[i] < 0)] if votes else math.exp(-boost * margin[i] * counts[i])
        weight[i] *= scale / factor if inverse and weight[i] < 0 else scale * factor
    return boost


def _sums(evaluate: Callable[[Any], Any]) -> Array:
    """The running sums of the trees, which LightGBM shows only to a metric."""
    seen = []

    def note(sums: Array, _: Any) -> tuple[str, float, bool]:
        seen.append(sums.copy())
        return "", 0.0, True

    evaluate(note)
    return seen[0]


def _read_trees(model: str) -> Iterator[Tree]:
    for section in model.partition("end of trees")[0].split("\nTree=")[1:]:
        fields = dict(line.split("=", 1) for line in section.splitlines() if "=" in line)
        threshold = np.array(fields["threshold"].split(), np.float64)
        # LightGBM sends x ≤ threshold to the left, and TMVA x ≥ cut to the right, in float32.
        cut = threshold.astype(np.float32)
        yield Tree(
            variable=list(map(int, fields["split_feature"].split())),
            cut=np.where(cut > threshold, cut, np.nextafter(cut, np.float32(np.inf))),
            below=list(map(int, fields["left_child"].split())),
            above=list(map(int, fields["right_child"].split())),
            leaves=np.array(fields["leaf_value"].split(), np.float64),
        )
