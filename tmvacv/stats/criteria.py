"""Information criteria and the VC bound. They need a count of parameters that a BDT or an SVM does not have."""

import math

import numpy as np
import scipy
from numpy.typing import ArrayLike

from tmvacv.errors import InputError
from tmvacv.stats.two_sample import effective_size
from tmvacv.support import values


def log_likelihood(label: ArrayLike, probability: ArrayLike, weight: ArrayLike | None = None) -> tuple[float, float]:
    """Returns log L of the labels, and the effective size N.

    label: 1 for signal and 0 for background.
    probability: that each event is signal.
    weight: by default 1. They are scaled to sum to N = (Σw)²/Σw², which is approximate unless they are all equal.

    >>> [round(value, 3) for value in cv.stats.log_likelihood([1, 0], [0.5, 0.5])]
    [-1.386, 2.0]
    """
    y, p = np.asarray(label, np.float64), np.asarray(probability, np.float64)
    w = np.ones(y.shape) if weight is None else np.asarray(weight, np.float64)
    if y.ndim != 1 or not y.shape == p.shape == w.shape:
        raise InputError(f"expected three lists of one length, got the shapes {y.shape}, {p.shape} and {w.shape}")
    if not np.isin(y, (0, 1)).all() or not ((p >= 0) & (p <= 1)).all() or not w.sum() > 0:
        raise InputError("expected labels of 0 or 1, probabilities from 0 to 1, and weights with a positive sum")
    size = effective_size(w)
    return float(size * np.average(scipy.special.xlogy(y, p) + scipy.special.xlogy(1 - y, 1 - p), weights=w)), size


def aic(log_likelihood: float, parameters: float) -> float:
    """Returns Akaike's criterion, −2 log L + 2p, for a model fitted by maximum likelihood. Lower is better.

    log_likelihood, parameters: log L, and the number p of free parameters.

    >>> cv.stats.aic(-100, 3)
    206.0
    """
    return -2 * log_likelihood + 2 * values.number(parameters, "parameters", at_least=0)


def bic(log_likelihood: float, parameters: float, events: float) -> float:
    """Returns Schwarz's criterion, −2 log L + p log N, for a model fitted by maximum likelihood. Lower is better.

    log_likelihood, parameters, events: log L, the number p of free parameters, and N.

    >>> round(cv.stats.bic(-100, 3, 1000), 1)
    220.7
    """
    penalty = values.number(parameters, "parameters", at_least=0) * math.log(values.number(events, "events", above=0))
    return -2 * log_likelihood + penalty


def vc_bound(training_error: float, dimension: float, events: float, confidence: float = 0.95) -> float:
    """Returns Vapnik's bound on the true error rate, R_t + √((h (ln(2N/h) + 1) − ln(η/4)) / N), or at most 1.

    training_error: R_t.
    dimension: the VC dimension h, which is d + 1 for a linear discriminant of d variables.
    events: N.
    confidence: 1 − η.

    >>> round(cv.stats.vc_bound(0.1, 3, 10_000), 3)
    0.158
    """
    error = values.number(training_error, "training_error")
    h, n = values.number(dimension, "dimension", above=0), values.number(events, "events", above=0)
    risk = 1 - values.number(confidence, "confidence", above=0, below=1)
    if n <= h:
        return 1.0
    return min(1.0, error + math.sqrt((h * (math.log(2 * n / h) + 1) - math.log(risk / 4)) / n))
