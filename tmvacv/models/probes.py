"""Checks a converted model against its source, on inputs that are hard to get right."""

from collections.abc import Iterator, Sequence

import numpy as np

from tmvacv.errors import InputError
from tmvacv.models.raw_cuts import acts_on_each_variable, raw_cuts
from tmvacv.models.scorers.compiling import Columns, Mean, Rescaled, Softmax, Sum
from tmvacv.models.scorers.transformations import Function
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.support.values import Array

EVENTS = 2000
FLOAT_PRECISION = 3e-5  # of the largest score
SVM_PRECISION = 2e-3  # a Reader sums its large terms in float32


def xgboost_precision(rounds: int) -> float:
    """It adds the trees in float32, and may round each of them in the same direction."""
    return FLOAT_PRECISION + rounds * 2**-24


def probes(file: WeightFile, functions: Sequence[Function], missing: float | None, count: int = EVENTS) -> Array:
    """Events for this file. Most values lie on a cut of its `functions`, or on the next float32 below one.

    missing: a value to put in some places, as NaN or a placeholder.
    """
    random = np.random.default_rng(0)
    low, high = (np.array([float(node.get(end, 0)) for node in file.variables]) for end in ("Min", "Max"))
    shares = random.uniform(-0.1, 1.1, (count, len(low)))
    x = np.clip(low + shares * (high - low), -3e38, 3e38).astype(np.float32)
    cuts = [pair for function in functions for pair in _cuts(function, len(low))]
    for j, column in enumerate(x.T if cuts else ()):
        own = np.unique(np.concatenate([cut[variable == j] for variable, cut in cuts]))
        if len(own := own[np.abs(own) < 3e38]):
            edges = random.permutation(np.append(own, np.nextafter(own, np.float32(-np.inf))))
            rows = random.permutation(count)[count // 10 :]
            column[rows] = np.resize(edges, len(rows))
    if missing is not None:
        x[::10][random.random(x[::10].shape) < 0.3] = missing
    return x


def _cuts(function: Function, width: int) -> Iterator[tuple[Array, Array]]:
    """For each forest, the variables and the values of its cuts, as far as they cut on one of the inputs."""
    from tmvacv.models.scorers.forest import Forest  # loads numba

    if isinstance(function, Forest):
        yield function.variable[function.variable >= 0], function.cut[function.variable >= 0]
    elif isinstance(function, Mean) and acts_on_each_variable(function.transform):
        if inner := [pair for _, member in function.members for pair in _cuts(member, width)]:
            variable, cut = map(np.concatenate, zip(*inner, strict=True))
            yield variable, raw_cuts(function.transform, variable, cut, width)
    elif isinstance(function, Sum):
        for _, columns, term in function.terms:
            yield from ((np.take(columns, variable), cut) for variable, cut in _cuts(term, len(columns)))
    elif isinstance(function, Columns):
        yield from (pair for column in function.functions for pair in _cuts(column, width))
    elif isinstance(function, Softmax | Rescaled):
        yield from _cuts(function.sums if isinstance(function, Softmax) else function.function, width)


def confirm(found: Array, expected: Array, made: str, source: str, precision: float = FLOAT_PRECISION) -> float:
    """The largest difference, unless it is too large. A NaN must be one in both."""
    found, expected = np.reshape(found, np.shape(expected)), np.asarray(expected, float)
    gap = float(np.where(np.isnan(found) & np.isnan(expected), 0, np.abs(found - expected)).max())
    if not gap <= precision * np.nanmax(np.abs(expected)):
        raise InputError(
            f"{made} would differ from {source} by up to {gap:.2g}, so it is not written; the model has a feature "
            "that tmvacv does not know, or values that are too extreme for a float"
        )
    return gap
