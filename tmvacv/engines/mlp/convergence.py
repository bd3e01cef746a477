"""ConvergenceTests: stops a training when the loss of some events that it does not learn from no longer falls."""

import itertools
from collections.abc import Iterator

import numpy as np

from tmvacv.engines.engine import Training
from tmvacv.engines.mlp.network_loss import NetworkLoss
from tmvacv.engines.set_aside import set_aside
from tmvacv.options.family import Options
from tmvacv.support.values import Array


def tested_events(options: Options, training: Training) -> Array:
    """Which events are tested on. ConvergenceTests=0 stops whatever the loss is, and needs none."""
    if not options["ConvergenceTests"]:
        return np.zeros(len(training.label), bool)
    return set_aside(training)


def until_converged(cycles: Iterator[list[Array]], options: Options, test: NetworkLoss) -> Iterator[list[Array]]:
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
