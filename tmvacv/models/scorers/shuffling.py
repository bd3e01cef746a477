"""Scores events with each of their inputs replaced in turn, as the importance needs."""

from collections.abc import Iterator

import numpy as np

from tmvacv.models.scorers.compiling import Mean
from tmvacv.models.scorers.network import logistic
from tmvacv.models.scorers.support_vectors import Gaussian, Machine
from tmvacv.models.scorers.transformations import Function
from tmvacv.support import jit
from tmvacv.support.arithmetic import FAST, decay
from tmvacv.support.values import Array

_TILE = 256  # support vectors at a time


def variants(x: Array, others: Array) -> Iterator[Array]:
    """First `x`, and then `x` with column 0, 1, ... taken from `others`."""
    yield x
    yield from (np.where(np.arange(x.shape[1]) == j, others, x) for j in range(x.shape[1]))


def scores_with_each_replaced(transform: Function, member: Function, x: Array, others: Array) -> Iterator[Array]:
    """Those of each of the `variants`."""

    machine, both = member.members[0][1] if isinstance(member, Mean) else None, (transform(x), transform(others))
    if isinstance(machine, Machine) and len(machine.kernels) == 1 and isinstance(machine.kernels[0], Gaussian):
        # One input moves one term of the distance, unless the transformation mixes the inputs.
        pairs = zip(variants(x, others), variants(*both), strict=True)
        if all(np.array_equal(transform(raw), separate) for raw, separate in pairs):
            return iter(_gaussian_scores(machine, machine.kernels[0], *both))
    return (member(transform(variant)) for variant in variants(x, others))


def _gaussian_scores(machine: Machine, kernel: Gaussian, x: Array, others: Array) -> Array:
    more, scale = -len(machine.coefficients) % _TILE, np.sqrt(kernel.gammas * kernel.gamma)
    vectors = np.pad(machine.vectors * scale[:, None], [(0, 0), (0, more)])
    tiles = vectors.reshape(x.shape[1], -1, _TILE).transpose(1, 0, 2).copy()
    coefficients = np.pad(machine.coefficients, (0, more)).reshape(-1, _TILE)
    events = (np.ascontiguousarray(inputs * scale, np.float32) for inputs in (x, others))
    return logistic(machine.offset - _sums(*events, tiles, coefficients).T)


@jit.njit(nogil=True, fastmath=FAST)
def _sums(x: Array, others: Array, tiles: Array, coefficients: Array) -> Array:
    """The terms before and after the replaced one are summed apart: subtracting an outlier's would leave noise."""
    width = x.shape[1]
    total = np.zeros((len(x), width + 1))
    before, after = np.empty(_TILE, np.float32), np.zeros((width + 1, _TILE), np.float32)
    for t in range(len(tiles)):
        for i in range(len(x)):
            for j in range(width - 1, -1, -1):
                value = x[i, j]
                for v in range(_TILE):  # with whole indices: a view of each row would cost a quarter of the time
                    after[j, v] = after[j + 1, v] + (tiles[t, j, v] - value) ** 2
            part = np.float32(0)
            for v in range(_TILE):
                before[v] = 0
                part += coefficients[t, v] * decay(after[0, v])
            total[i, 0] += part
            for j in range(width):
                value, other, part = x[i, j], others[i, j], np.float32(0)
                for v in range(_TILE):
                    kept, replaced = tiles[t, j, v] - value, tiles[t, j, v] - other
                    part += coefficients[t, v] * decay(before[v] + after[j + 1, v] + replaced * replaced)
                    before[v] += kept * kept
                total[i, j + 1] += part
    return total
