"""Weighted, unbinned Kolmogorov-Smirnov and Anderson-Darling tests."""

import warnings
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from tmvacv.errors import InputError
from tmvacv.stats.ranking import Ranking
from tmvacv.support import values
from tmvacv.support.values import Array

LEVEL = 0.05  # of every test
FEW_EVENTS = 100
REPLICAS = 1999
_CELLS = 1000


@dataclass(frozen=True)
class TwoSampleTest:
    """A test's `statistic` and its `pvalue`, which cannot be below `pvalue_floor`.

    `effective_sizes` is (Σw)²/Σw² of each sample.
    """

    statistic: float
    pvalue: float
    pvalue_floor: float
    effective_sizes: tuple[float, float]


def ks_test(
    a: ArrayLike,
    b: ArrayLike,
    weights_a: ArrayLike | None = None,
    weights_b: ArrayLike | None = None,
    *,
    replicas: int = REPLICAS,
    seed: int = 0,
) -> TwoSampleTest:
    """Two-sample Kolmogorov-Smirnov test: the largest gap between the weighted distribution functions.

    With unit weights the statistic is that of scipy.stats.ks_2samp. The p-value comes from a
    seeded Gaussian multiplier bootstrap, which allows for ties and for weights that are negative
    or depend on the value. It is approximate, and warns, below 100 effective events.

    a, b: the two samples.
    weights_a, weights_b: their weights; by default 1.
    replicas, seed: of the bootstrap.

    Returns a TwoSampleTest.

    >>> round(cv.stats.ks_test(range(200), range(100, 300)).statistic, 3)
    0.5
    """
    return _warned(both_tests(a, b, weights_a, weights_b, replicas=replicas, seed=seed)["ks"])


def ad_test(
    a: ArrayLike,
    b: ArrayLike,
    weights_a: ArrayLike | None = None,
    weights_b: ArrayLike | None = None,
    *,
    replicas: int = REPLICAS,
    seed: int = 0,
) -> TwoSampleTest:
    """Two-sample Anderson-Darling test, which sees the tails better than KS.

    Each squared gap between the weighted distribution functions is divided by its variance under
    the weights. With unit weights the statistic is the A² that scipy.stats.anderson_ksamp
    standardises (without midranks); its mean is 1 for equal distributions.

    a, b, weights_a, weights_b, replicas, seed: as in `ks_test`, which also explains the p-value.

    Returns a TwoSampleTest.

    >>> cv.stats.ad_test(range(200), range(100, 300)).pvalue
    0.0005
    """
    return _warned(both_tests(a, b, weights_a, weights_b, replicas=replicas, seed=seed)["ad"])


def effective_size(weight: Array) -> float:
    return float(weight.sum() ** 2 / np.square(weight).sum())


def both_tests(
    a: ArrayLike,
    b: ArrayLike,
    weights_a: ArrayLike | None = None,
    weights_b: ArrayLike | None = None,
    *,
    replicas: int = REPLICAS,
    seed: int = 0,
) -> dict[str, TwoSampleTest]:
    replicas = values.whole(replicas, "replicas", at_least=19)
    (first, w1), (second, w2) = _checked(a, weights_a, "a"), _checked(b, weights_b, "b")
    ranking = Ranking(np.concatenate([first, second]))
    signed = np.concatenate([w1 / w1.sum(), -w2 / w2.sum()])[ranking.order]
    unit = np.concatenate([w1 / np.abs(w1).mean(), w2 / np.abs(w2).mean()])[ranking.order]
    counted, running = ranking.ends + 1, ranking.running
    gap, noise, squares = running(signed), running(signed**2), running(unit**2)
    pooled = running(unit) / unit.sum()
    variance = ((1 - pooled) ** 2 * squares + pooled**2 * (squares[-1] - squares)) * (noise[-1] / squares[-1])
    gap[-1], variance[-1] = 0, np.inf  # both distribution functions end at 1
    ad_weight = np.diff(counted, prepend=0) / len(unit) / variance
    statistics = _statistics(gap, ad_weight)

    # Many distinct values are merged into cells. The observed gaps are then read at the same cell
    # edges as the replicas', because a grid lowers both maxima alike.
    edges = _cell_edges(counted, noise)
    cell_weight = np.diff(counted[edges], prepend=0) / len(unit) / variance[edges]
    spread = np.sqrt(np.diff(noise[edges], prepend=0))
    observed = _statistics(gap[edges], cell_weight)
    random = np.random.default_rng(seed)
    larger = np.zeros(2)
    for start in range(0, replicas, 100):
        walk = np.cumsum(random.standard_normal((min(100, replicas - start), len(edges))) * spread, axis=1)
        bridge = walk - pooled[edges] * walk[:, -1:]
        larger += (_statistics(bridge, cell_weight) >= observed[:, None]).sum(axis=1)

    sizes = (effective_size(w1), effective_size(w2))
    return {
        name: TwoSampleTest(float(statistic), float((1 + hits) / (replicas + 1)), 1 / (replicas + 1), sizes)
        for name, statistic, hits in zip(("ks", "ad"), statistics, larger, strict=True)
    }


def _statistics(gap: Array, ad_weight: Array) -> Array:
    return np.array([np.abs(gap).max(axis=-1), (np.square(gap) * ad_weight).sum(axis=-1)])


def _cell_edges(count: Array, noise: Array) -> Array:
    """Indices of cell ends: fine in the tails, where AD looks, and where the weights are large."""
    if len(count) <= _CELLS:
        return np.arange(len(count))
    quantiles = np.sin(np.linspace(0, np.pi / 2, _CELLS // 2)) ** 2
    ends = [np.searchsorted(total, quantiles * total[-1]) for total in (count, noise)]
    return np.unique(np.concatenate([*ends, [len(count) - 1]]))


def _checked(sample: ArrayLike, weights: ArrayLike | None, name: str) -> tuple[Array, Array]:
    points = np.asarray(sample, np.float64)
    weight = np.ones(points.shape) if weights is None else np.asarray(weights, np.float64)
    if points.ndim != 1 or not len(points):
        raise InputError(f"expected a list of numbers, got the shape {points.shape}", name)
    if weight.shape != points.shape:
        raise InputError(f"has the shape {weight.shape}, but {name} has {points.shape}", f"weights_{name}")
    for place, bad in ((name, np.isnan(points)), (f"weights_{name}", ~np.isfinite(weight))):
        if bad.any():
            raise InputError(f"{bad.sum():,} of the values are not numbers; remove those events", place)
    if weight.sum() <= 0:
        raise InputError(f"the sum must be positive, got {weight.sum():g}", f"weights_{name}")
    return points[weight != 0], weight[weight != 0] / np.abs(weight).max()


def _warned(test: TwoSampleTest) -> TwoSampleTest:
    if (size := min(test.effective_sizes)) < FEW_EVENTS:
        warnings.warn(f"a sample has only {size:.0f} effective events, so the p-value is rough", stacklevel=3)
    return test
