"""Logistic regression with a penalty on the squares of its slopes."""

import numpy as np
import scipy

from tmvacv.engines.engine import Training
from tmvacv.engines.textbook.engine import Textbook, standardised
from tmvacv.errors import RunError
from tmvacv.models.tmva_xml.classifiers import write_network
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TwoClasses

_STOP = {"maxiter": 500, "ftol": 1e-12, "gtol": 1e-7, "maxcor": 30}
_RUNAWAY = -1.0  # a mean loss; only negative weights can take it below 0


class Logistic(Textbook):
    kind = "Logistic"
    tasks = (TwoClasses, SeveralClasses)

    def fit(self, setting: Setting, training: Training) -> WeightFile:
        x, mean, width = standardised(training)
        slopes, offsets = fit_logistic(x, training, setting.options["Penalty"])
        slopes = (slopes / width[:, None]).astype(np.float32)  # as a Reader has them
        outputs = len(offsets)
        # A Reader needs a hidden layer, so a linear one holds the sums, and the last one passes them on.
        layers: list[Array] = [
            np.vstack([slopes, offsets - mean @ slopes]).astype(np.float32),
            np.eye(outputs + 1, outputs),
        ]
        return write_network(layers, {"NeuronType": "linear"}, sigmoid=outputs == 1)


def fit_logistic(features: Array, training: Training, penalty: float) -> tuple[Array, Array]:
    """The slopes, as features × outputs, and the offsets that minimise Σ w × cross entropy + penalty × Σ slope² / 2."""
    label, total, outputs = training.label, training.weight.sum(), len(training.task.outputs) or 1
    share = training.weight[:, None] / total
    truth = label[:, None] == (np.arange(outputs) if outputs > 1 else 1)
    basis = _whitening(features, np.abs(share), penalty / total)

    def sums_of(parameters: Array) -> Array:
        return features @ parameters[:-1] + parameters[-1]

    def loss_and_gradient(flat: Array) -> tuple[float, Array]:
        parameters = basis @ flat.reshape(-1, outputs)
        sums, slopes = sums_of(parameters), parameters[:-1]
        norm = scipy.special.logsumexp(sums, axis=1, keepdims=True) if outputs > 1 else np.logaddexp(0, sums)
        loss = (share * norm).sum() - (share * sums)[truth].sum() + penalty / total * np.square(slopes).sum() / 2
        residual = share * (np.exp(sums - norm) - truth)
        gradient = np.vstack([features.T @ residual + penalty / total * slopes, residual.sum(axis=0)])
        return float(loss), (basis.T @ gradient).ravel()

    start = np.zeros(basis.shape[1] * outputs)
    found = scipy.optimize.minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options=_STOP)
    if not found.fun > _RUNAWAY:
        raise RunError("negative weights leave the loss no minimum; raise Penalty, or set negative_weights: ignore")
    parameters = basis @ found.x.reshape(-1, outputs)
    if not penalty and _separates(sums_of(parameters), training):
        raise RunError("the classes are separable, so the slopes grow without limit; give a Penalty above 0")
    return parameters[:-1], parameters[-1]


def _whitening(features: Array, share: Array, penalty: float) -> Array:
    """Directions for the slopes and the offset in which the loss starts out round, so that few steps reach its minimum.

    Those that only move a linear combination of the features into another are left out.
    """
    weighted = features * share
    sums = weighted.sum(axis=0)
    moments = np.block([[weighted.T @ features, sums[:, None]], [sums, share.sum()]])
    curvatures, axes = np.linalg.eigh(moments / 4 + penalty * np.diag([1.0] * len(sums) + [0.0]))
    kept = curvatures > 1e-11 * min(curvatures[-1], 1)
    return axes[:, kept] / np.sqrt(curvatures[kept])


def _separates(sums: Array, training: Training) -> bool:
    predicted = sums.argmax(axis=1) if sums.shape[1] > 1 else sums[:, 0] > 0
    return bool((predicted == training.label)[training.weight != 0].all())
