"""What the textbook classifiers share."""

import importlib

import numpy as np

from tmvacv.engines.engine import Engine, Training
from tmvacv.engines.fast import FastEngine
from tmvacv.support.values import Array


class Textbook(Engine):
    name = FastEngine.name
    needs_read_back = False  # their files have the forms of the fast BDT's, MLP's and SVM's

    def start(self) -> None:
        for part in ("optimize", "special", "spatial", "cluster.vq"):
            importlib.import_module(f"scipy.{part}")


def standardised(training: Training) -> tuple[Array, Array, Array]:
    """The inputs with a mean of 0 and a width of 1, and the means and widths that they had."""
    x, weight = training.x.astype(np.float64), np.abs(training.weight)
    mean = weight @ x / weight.sum()
    x -= mean
    width = np.sqrt(weight @ np.square(x) / weight.sum())
    is_constant = np.ptp(x[weight > 0], axis=0) == 0
    x[:, is_constant], width[is_constant] = 0, 1
    x /= width
    return x, mean, width
