"""ConvergenceTests: stops a training when the loss of some events that it does not learn from no longer falls."""

import itertools
from collections.abc import Iterator

import numpy as np

from tmvacv.engines.engine import Training
from tmvacv.engines.mlp.cross_entropy import CrossEntropy
from tmvacv.errors import RunError
from tmvacv.options.family import Options
from tmvacv.options.mlp_rules import EARLY_STOPPING_SHARE
from tmvacv.support.values import Array


def set_aside(options: Options, training: Training) -> Array:
    """Which events are tested on. ConvergenceTests=0 stops whatever the loss is, and needs none."""
    aside, random = np.zeros(len(training.x), bool), np.random.default_rng(training.seed)
    for label in (1, 0) if options["ConvergenceTests"] else ():
        rows = np.flatnonzero((training.label == label) & (training.weight != 0))
        if len(rows) < 2:
            raise RunError("too few events to set some aside for ConvergenceTests")
        aside[random.permutation(rows)[: max(1, round(EARLY_STOPPING_SHARE * len(rows)))]] = True
    return aside


def until_converged(cycles: Iterator[list[Array]], options: Options, test: CrossEntropy) -> Iterator[list[Array]]:
    """The layers after each cycle. As in TMVA the last ones stay, and not the best."""
    best, failures = np.inf, 0
    for count, layers in enumerate(cycles, 1):
        if count % options["TestRate"] == 0:
            estimator = 2 * test.value(layers) / (np.abs(test.weight.sum()) or 1)  # in TMVA's units
            best, failures = (
                (estimator, 0) if best - estimator > options["ConvergenceImprove"] else (best, failures + 1)
            )
            if failures >= options["ConvergenceTests"]:
                yield from itertools.repeat(layers)
        yield layers
