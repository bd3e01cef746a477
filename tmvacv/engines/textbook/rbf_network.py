"""A logistic regression on Gaussians, which sit on the k-means centres of the events."""

import warnings

import numpy as np
import scipy

from tmvacv.engines.engine import Training
from tmvacv.engines.textbook.engine import Textbook
from tmvacv.engines.textbook.logistic import fit_logistic
from tmvacv.models.tmva_xml.classifiers import write_machine
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array

_CLUSTERED_EVENTS = 20_000


class RBFNetwork(Textbook):
    kind = "RBFNetwork"

    def fit(self, setting: Setting, training: Training) -> WeightFile:
        options, random, weight = setting.options, np.random.default_rng(training.seed), np.abs(training.weight)
        drawn = training.x[random.choice(len(weight), _CLUSTERED_EVENTS, p=weight / weight.sum())].astype(np.float64)
        centres = _centres(drawn, options["NCentres"], random)
        gamma = float(np.float32(1 / (2 * np.square(options["Width"] * _spacing(centres)))))
        gaussians = scipy.spatial.distance.cdist(training.x, centres, "sqeuclidean")
        np.exp(np.multiply(gaussians, -gamma, out=gaussians), out=gaussians)
        slopes, offset = fit_logistic(gaussians, training, options["Penalty"])
        return write_machine(centres, slopes[:, 0], float(offset[0]), {"Gamma": gamma})


def _centres(x: Array, count: int, random: np.random.Generator) -> Array:
    """Fewer than `count`, if the events have fewer distinct places."""
    distinct = np.unique(x, axis=0)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # a centre that loses all its events stays where it is
        centres, _ = scipy.cluster.vq.kmeans2(x, random.permutation(distinct)[:count], minit="matrix")
    return np.unique(centres.astype(np.float32), axis=0)


def _spacing(centres: Array) -> float:
    """The median distance from a centre to the next one."""
    if len(centres) == 1:
        return 1.0
    return float(np.median(np.sort(scipy.spatial.distance.cdist(centres, centres), axis=1)[:, 1]))
