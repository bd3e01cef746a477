"""Quadratic discriminant analysis: a Gaussian for each class."""

import math

import numpy as np

from tmvacv.engines.engine import Training
from tmvacv.engines.textbook.engine import Textbook, standardised
from tmvacv.errors import RunError
from tmvacv.models.tmva_xml.classifiers import write_machine
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array

_SMALLEST_VARIANCE = 1e-9  # of standardised inputs; float32 inputs resolve no less
_SMALLEST_SHIFT = 1e-7


class QDA(Textbook):
    kind = "QDA"

    def fit(self, setting: Setting, training: Training) -> WeightFile:
        """The log odds are half of the background's χ² less the signal's, plus a constant.

        A χ² is a sum of squares (a·x + b)², and each is b² times the polynomial kernel (x·a/b + 1)².
        """
        x, mean, width = standardised(training)
        vectors, coefficients, offset = [], [], 0.0
        for name, label in training.task.classes.items():
            own, sign = training.label == label, 1 if label else -1
            weight = training.weight[own]
            centre, variances, axes = _gaussian(x[own], weight, setting.options["Shrinkage"], name)
            slopes = axes / np.sqrt(variances) / width[:, None]
            shifts = -(mean + centre * width) @ slopes
            shifts[np.abs(shifts) < _SMALLEST_SHIFT] = _SMALLEST_SHIFT
            vectors.append((slopes / shifts).T)
            coefficients.append(-sign * np.square(shifts) / 2)
            offset += sign * (math.log(weight.sum()) - np.log(variances).sum() / 2)
        kernel = {"Kernel": "Polynomial", "Order": 2, "Theta": 1}
        return write_machine(np.vstack(vectors), np.concatenate(coefficients), offset, kernel)


def _gaussian(x: Array, weight: Array, shrinkage: float, name: str) -> tuple[Array, Array, Array]:
    """The mean, and the eigenvalues and eigenvectors of the covariance, which is shrunk towards the unit matrix."""
    centre = weight @ x / weight.sum()
    x = x - centre
    variances, axes = np.linalg.eigh((x.T * weight) @ x / weight.sum())
    variances = (1 - shrinkage) * variances + shrinkage
    if variances[0] < -_SMALLEST_VARIANCE:
        raise RunError(
            f"negative weights give the {name} a negative variance; raise Shrinkage, or set negative_weights: ignore"
        )
    if variances[0] < _SMALLEST_VARIANCE:
        raise RunError(
            f"the {name}'s covariance is singular: a variable is constant in this class or a linear combination of "
            "others, or there are fewer events than variables; raise Shrinkage, or remove that variable"
        )
    return centre, variances, axes
