"""The training events that an MLP tests its convergence on, and does not learn from."""

import numpy as np

from tmvacv.engines.engine import Training
from tmvacv.errors import RunError
from tmvacv.options.mlp_rules import EARLY_STOPPING_SHARE
from tmvacv.support.values import Array


def set_aside(training: Training) -> Array:
    """Marks the same share of each class."""
    label, weight = training.label, training.weight
    aside, random = np.zeros(len(label), bool), np.random.default_rng(training.seed)
    for value in training.task.classes.values():
        rows = np.flatnonzero((label == value) & (weight != 0))
        if len(rows) < 2:
            raise RunError("too few events to set some aside for ConvergenceTests")
        aside[random.permutation(rows)[: max(1, round(EARLY_STOPPING_SHARE * len(rows)))]] = True
    return aside
