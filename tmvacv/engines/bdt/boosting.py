"""Trains a BDT under TMVA's options, one tree after another."""

import itertools
import math
from collections.abc import Iterator, Sequence

import numpy as np

from tmvacv.engines.bdt.binning import Binned, bin_count, bin_events, bins_of
from tmvacv.engines.bdt.flatness import FlatBinomial
from tmvacv.engines.bdt.grower import CELL, DEPTH, Grower, Grown, Shape, find_leaves
from tmvacv.engines.bdt.losses import Loss, Step, add_responses, classification_loss
from tmvacv.engines.bdt.regression import regression_loss
from tmvacv.engines.engine import Training
from tmvacv.models.tmva_xml.classifiers import Tree, write_forest
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.family import Options
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TwoClasses

_REGRESSION_BINS = 128  # at least: a prediction cannot be finer than its inputs' bins
# The trials of a search train on the same folds, so their bins are kept, up to these limits.
_KEPT_VALUES = 100_000_000
_KEPT_SETS = 60
_kept: dict[tuple[bytes, int, tuple[int, ...]], Binned] = {}


def fit(setting: Setting, training: Training) -> WeightFile:
    boosting = _Boosting(setting, training)
    variable, cut = np.append(boosting.cuts.variable, -1), np.append(boosting.cuts.value, np.float32(0))  # cell −1
    trees = [
        Tree(grown.nodes[:, DEPTH], variable[grown.nodes[:, CELL]], cut[grown.nodes[:, CELL]], *step)
        for grown, step in itertools.islice(
            boosting.trees(), setting.options.get("NTrees", 800) * boosting.loss.outputs
        )
    ]
    if boosting.loss.offset is not None:
        trees[0] = trees[0]._replace(boost=boosting.loss.offset)  # where TMVA keeps it
    return write_forest(trees, setting.options, training.table.shape[1])


def stages(setting: Setting, training: Training, values: Sequence[int], x: Array) -> Iterator[Array]:
    boosting = _Boosting(setting, training)
    columns, leaves = bins_of(boosting.cuts, x, np.arange(len(x))), np.empty(len(x), np.uint32)
    trees, total, boosts = boosting.trees(), np.zeros((boosting.loss.outputs, len(x))), 0.0
    for count in range(1, values[-1] + 1):
        for sums in total:
            grown, step = next(trees)
            boost = float(np.float32(step.boost))  # as a Reader has it
            find_leaves(grown.nodes, boosting.cuts, columns, leaves)
            add_responses(boost, step.outputs, leaves, sums)
            boosts += boost
        if count in values:
            yield boosting.loss.score(total, boosts)


class _Boosting:
    def __init__(self, setting: Setting, training: Training) -> None:
        options, counted, task = setting.options, training.weight != 0, training.task
        truth, weight, width = training.truth[counted], training.weight[counted], training.table.shape[1]
        if isinstance(task, TwoClasses) and not options.get("SkipNormalization"):
            weight = task.training_weights(weight, truth, negative="keep", balance=True)
        self._bag, self._random = _bag_share(options, len(truth)), np.random.default_rng(training.seed)
        bins = bin_count(options.get("nCuts", 20), width)
        self.loss: Loss
        if setting.flatness and training.spectator:
            spectator, physical = (column[counted] for column in training.spectator)
            steps = options["Shrinkage"], self._bag or 1.0, setting.flatness.strength
            self.loss = FlatBinomial(truth, weight, *steps, spectator, physical)
        elif training.target is None:
            self.loss = classification_loss(options, truth, weight, len(task.outputs), drawn=self._bag or 1.0)
        else:
            self.loss = regression_loss(options, truth, weight, training.target_scale)
            bins = max(bins, _REGRESSION_BINS)
        self._binned = _binned(training, training.rows[counted], bins)
        self.cuts, shape = self._binned.cuts, _shape(options, len(truth), width)
        self._grower = Grower(self._binned, shape, self.loss.criterion, self.loss.penalty, training.threads)

    def trees(self) -> Iterator[tuple[Grown, Step]]:
        """Without end."""
        loss, events = self.loss, len(self.loss.weight)
        # TMVA's bag has each event a Poisson number of times. Drawing is slow, so a tree takes part of one long draw.
        draws = (
            self._random.poisson(self._bag, 2 * events).astype(np.uint16) if self._bag else np.ones(events, np.uint16)
        )
        leaves = np.empty(events, np.uint32)
        while True:
            for seed in self._random.integers(2**32, size=100).tolist():
                counts = draws[seed % (events + 1) :][:events] if self._bag else draws
                grown = self._grower.grow(*loss.terms(), loss.weight, counts, seed)
                find_leaves(grown.nodes, self.cuts, self._binned.columns, leaves)
                yield grown, loss.step(grown, leaves, counts)


def _binned(training: Training, rows: Array, bins: int) -> Binned:
    key, values = (training.identity, bins, training.integers), len(rows) * training.table.shape[1]
    binned = _kept.get(key) or bin_events(
        training.table, rows, bins, training.integers, fine_tails=training.target is not None
    )
    if training.identity and values <= _KEPT_VALUES:
        _kept[key] = binned
        while len(_kept) > _KEPT_SETS or len(_kept) * values > _KEPT_VALUES:
            del _kept[next(iter(_kept))]
    return binned


def _bag_share(options: Options, events: int) -> float | None:
    """The mean number of times that an event is drawn for a tree, or None without bagging."""
    if not (options.get("BoostType") == "Bagging" or options.get("UseBaggedBoost") or options.get("UseBaggedGrad")):
        return None
    share = options.get("BaggedSampleFraction", options.get("GradBaggingFraction", 0.6))
    return float(options.get("UseNTrainEvents", 0) / events or share)


def _shape(options: Options, events: int, width: int) -> Shape:
    """The old options count if they are given, as in TMVA."""
    depth = options.get("MaxDepth", 3)
    if nodes := options.get("NNodesMax"):
        depth = next(depth for depth in itertools.count() if 3**depth >= nodes)  # TMVA's rule, with its 3
    share = options.get("nEventsMin", 0) / events or options.get("MinNodeSize", 5) / 100
    variables = options.get("UseNvars", int(math.sqrt(width) + 0.6)) if options.get("UseRandomisedTrees") else 0
    return Shape(depth, float(share), variables, options.get("UsePoissonNvars", True))
