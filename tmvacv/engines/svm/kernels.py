"""An SVM's kernel between many events, in float32 vector code for training."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np

from tmvacv.options.svm import factors
from tmvacv.support import jit
from tmvacv.support.arithmetic import decay
from tmvacv.support.values import Array

_TILE = 256  # events at a time, to stay in the first cache
_THREADED_PAIRS = 1_000_000


class Kernel:
    """The sum or product of Gaussians and polynomials that TMVA's options describe."""

    def __init__(self, options: Mapping[str, Any], width: int, threads: int) -> None:
        names = factors(options)
        gammas = {"RBF": options.get("Gamma", 1), "MultiGauss": options.get("GammaList"), "Polynomial": 1}
        self._scales = np.sqrt([np.broadcast_to(gammas[name], width) for name in names])
        self._gaussian = np.array([name != "Polynomial" for name in names])
        order, theta = options.get("Order", 3), np.float32(options.get("Theta", 1))
        self._shape = self._gaussian, order, theta, options.get("Kernel") == "Prod"
        self._threads = threads

    def features(self, x: Array, centre: Array) -> Array:
        """Events × factors × variables, padded to fours. A Gaussian's inputs are centred, and scaled by √Γ."""
        result = np.zeros((len(x), len(self._scales), -(-x.shape[1] // 4) * 4), np.float32)
        for index, scale in enumerate(self._scales):
            result[:, index, : x.shape[1]] = (x - centre) * scale if self._gaussian[index] else x
        return result

    @staticmethod
    def tiled(features: Array) -> Array:
        padded = np.zeros((-(-len(features) // _TILE) * _TILE, *features.shape[1:]), np.float32)
        padded[: len(features)] = features
        return np.ascontiguousarray(padded.reshape(-1, _TILE, *features.shape[1:]).transpose(0, 2, 3, 1))

    def matrix(self, features: Array) -> Array:
        """Between all pairs. Its rows are padded to whole tiles."""
        return _matrix(features, self.tiled(features), *self._shape).reshape(len(features), -1)

    def sums(self, sources: Array, coefficients: Array, tiles: Array, count: int) -> Array:
        """Σ coefficient × K(source, event) for the first `count` events of the tiles."""

        def part(some_tiles: Array) -> Array:
            return _sums(sources, coefficients, some_tiles, *self._shape).ravel()

        threads = min(self._threads, len(tiles), len(sources) * count // _THREADED_PAIRS)
        if threads < 2:
            return part(tiles)[:count]
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(part, np.array_split(tiles, threads))))[:count]


@jit.njit(nogil=True)
def _matrix(sources: Array, tiles: Array, gaussian: Array, order: int, theta: np.float32, product: bool) -> Array:
    result, spare = np.empty((len(sources), len(tiles), _TILE), np.float32), np.empty((2, _TILE), np.float32)
    for t in range(len(tiles)):
        for i in range(len(sources)):
            _row(sources[i], tiles[t], gaussian, order, theta, product, result[i, t], spare)
    return result


@jit.njit(nogil=True, fastmath={"contract"})
def _sums(
    sources: Array, coefficients: Array, tiles: Array, gaussian: Array, order: int, theta: np.float32, product: bool
) -> Array:
    total, row, spare = np.zeros((len(tiles), _TILE)), np.empty(_TILE, np.float32), np.empty((2, _TILE), np.float32)
    for t in range(len(tiles)):
        tile = tiles[t]
        for i in range(len(sources)):
            _row(sources[i], tile, gaussian, order, theta, product, row, spare)
            coefficient = coefficients[i]
            for v in range(_TILE):
                total[t, v] += coefficient * row[v]
    return total


@jit.njit(nogil=True, fastmath={"contract"})
def _row(
    x: Array, z: Array, gaussian: Array, order: int, theta: np.float32, product: bool, out: Array, spare: Array
) -> None:
    """One event against a tile."""
    for f in range(len(gaussian)):
        part = out if f == 0 else spare[0]
        for v in range(_TILE):
            part[v] = 0 if gaussian[f] else theta
        for j in range(0, x.shape[1], 4):
            x0, x1, x2, x3 = x[f, j], x[f, j + 1], x[f, j + 2], x[f, j + 3]
            z0, z1, z2, z3 = z[f, j], z[f, j + 1], z[f, j + 2], z[f, j + 3]
            if gaussian[f]:
                for v in range(_TILE):
                    a, b, c, d = z0[v] - x0, z1[v] - x1, z2[v] - x2, z3[v] - x3
                    part[v] = part[v] + a * a + b * b + c * c + d * d
            else:
                for v in range(_TILE):
                    part[v] = part[v] + z0[v] * x0 + z1[v] * x1 + z2[v] * x2 + z3[v] * x3
        if gaussian[f]:
            for v in range(_TILE):
                part[v] = decay(part[v])
        else:
            base = spare[1]
            for v in range(_TILE):
                base[v] = part[v]
            for _ in range(order - 1):
                for v in range(_TILE):
                    part[v] *= base[v]
        if f:
            for v in range(_TILE):
                out[v] = out[v] * part[v] if product else out[v] + part[v]
