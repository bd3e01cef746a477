"""UseRegulator: a weight decay whose strengths are estimated from the training events, by the Bayesian evidence.

As in TMVA, each input's outgoing weights share a strength, and so do all that leave a hidden layer. A strength is the
inverse of its weights' mean square, their uncertainty included.

TMVA takes a weight of 10 for ten events, and so holds back too little with steep weights or a rare signal. Here the
events count as their effective number.
"""

import numpy as np
from scipy.linalg import lapack

from tmvacv.engines.mlp.network_loss import NetworkLoss
from tmvacv.errors import RunError
from tmvacv.support.values import Array

_LEAST_CURVATURE = 0.01  # without any decay yet, some weights have no finite uncertainty


def strengths(loss: NetworkLoss, layers: list[Array], decay: Array) -> Array:
    """Each weight's next strength, from the present ones in `decay`. The penalty is ½ Σ strength × weight²."""
    sizes = [*map(len, layers[0]), *(layer.size for layer in layers[1:])]
    group = np.repeat(np.arange(len(sizes)), sizes)
    squares = np.square(np.concatenate([layer.ravel() for layer in layers]))
    variances = _inverse_diagonal(loss.curvature(layers), np.maximum(decay, _LEAST_CURVATURE))
    return (sizes / np.bincount(group, squares / loss.dispersion(layers) + variances))[group]


def _inverse_diagonal(curvature: Array, decay: Array) -> Array:
    """In place, since the matrix of a wide network takes gigabytes."""
    np.fill_diagonal(curvature, curvature.diagonal() * (1 + 1e-10) + decay)  # rounding must leave it positive
    root, failed = lapack.dpotrf(curvature, overwrite_a=True)
    if failed:
        raise RunError("UseRegulator cannot invert the Hessian; normalise the inputs with VarTransform")
    inverse = lapack.dtrtri(root, overwrite_c=True)[0]
    return np.einsum("ij,ij->i", inverse, inverse)
