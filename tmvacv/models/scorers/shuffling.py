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

_TILE = 128  # support vectors at a time


def scores_with_each_replaced(transform: Function, member: Function, x: Array, others: Array) -> Iterator[Array]:
    """First the scores of `x`, and then those with column 0, 1, ... taken from `others`."""

    def variants(plain: Array, donors: Array) -> Iterator[Array]:
        yield plain
        yield from (np.where(np.arange(x.shape[1]) == j, donors, plain) for j in range(x.shape[1]))

    machine, both = member.members[0][1] if isinstance(member, Mean) else None, (transform(x), transform(others))
    if isinstance(machine, Machine) and len(machine.kernels) == 1 and isinstance(machine.kernels[0], Gaussian):
        # One input moves one term of the distance, unless the transformation mixes the inputs.
        pairs = zip(variants(x, others), variants(*both), strict=True)
        if all(np.array_equal(transform(raw), separate) for raw, separate in pairs):
            return iter(_gaussian_scores(machine, machine.kernels[0], *both))
    return (member(transform(variant)) for variant in variants(x, others))


def _gaussian_scores(machine: Machine, kernel: Gaussian, x: Array, others: Array) -> Array:
    more = -len(machine.coefficients) % _TILE
    tiles = np.pad(machine.vectors, [(0, 0), (0, more)]).reshape(x.shape[1], -1, _TILE).transpose(1, 0, 2).copy()
    coefficients = np.pad(machine.coefficients, (0, more)).reshape(-1, _TILE)
    events = (np.ascontiguousarray(inputs, np.float32) for inputs in (x, others))
    return logistic(machine.offset - _sums(*events, tiles, coefficients, kernel.gammas * kernel.gamma).T)


@jit.njit(nogil=True, fastmath=FAST)
def _sums(x: Array, others: Array, tiles: Array, coefficients: Array, gammas: Array) -> Array:
    """The terms before and after the replaced one are summed apart: subtracting an outlier's would leave noise."""
    width = x.shape[1]
    total = np.zeros((len(x), width + 1))
    before, after = np.empty(_TILE, np.float32), np.zeros((width + 1, _TILE), np.float32)
    for t in range(len(tiles)):
        z, coefficient = tiles[t], coefficients[t]
        for i in range(len(x)):
            for j in range(width - 1, -1, -1):
                value, gamma, row, later, here = x[i, j], gammas[j], z[j], after[j + 1], after[j]
                for v in range(_TILE):
                    here[v] = later[v] + gamma * (row[v] - value) * (row[v] - value)
            part = np.float32(0)
            for v in range(_TILE):
                before[v] = 0
                part += coefficient[v] * decay(after[0, v])
            total[i, 0] += part
            for j in range(width):
                value, other, gamma, row, later, part = (
                    x[i, j],
                    others[i, j],
                    gammas[j],
                    z[j],
                    after[j + 1],
                    np.float32(0),
                )
                for v in range(_TILE):
                    part += coefficient[v] * decay(before[v] + later[v] + gamma * (row[v] - other) * (row[v] - other))
                    before[v] += gamma * (row[v] - value) * (row[v] - value)
                total[i, j + 1] += part
    return total
