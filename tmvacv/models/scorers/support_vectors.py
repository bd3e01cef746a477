"""Scores an SVM, in the same float32 steps as TMVA, since large costs amplify any other rounding."""

import functools
import math
import re
from dataclasses import dataclass

import numpy as np

from tmvacv.errors import InputError
from tmvacv.models.scorers.network import logistic
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.support import jit
from tmvacv.support.values import Array

_TILE = 256  # support vectors at a time, to stay in the first cache
_SERIES = np.array([1 / math.factorial(n) for n in range(11, -1, -1)])


@dataclass(frozen=True, eq=False)
class Gaussian:
    """exp(−gamma Σⱼ gammasⱼ (xⱼ − zⱼ)²): RBF with `gammas` all 1, MultiGauss with `gamma` 1."""

    gammas: Array
    gamma: np.float32


@dataclass(frozen=True, eq=False)
class Polynomial:
    theta: np.float32
    order: int


@dataclass(frozen=True, eq=False)
class Machine:
    """`vectors` is variables × support vectors. The kernel is the sum or the product of `kernels`."""

    vectors: Array
    coefficients: Array
    offset: np.float32
    kernels: list[Gaussian | Polynomial]
    product: bool

    @functools.cached_property
    def _packed(self) -> tuple[Array, ...]:
        """Padded with zeros to whole tiles and to fours of variables, which changes no sum."""
        more = -len(self.vectors) % 4, -len(self.coefficients) % _TILE
        vectors = np.pad(self.vectors, [(0, count) for count in more])
        tiles = vectors.reshape(len(vectors), -1, _TILE).transpose(1, 0, 2).copy()
        gammas = np.ones((len(self.kernels), len(vectors)), np.float32)
        scalars, orders = np.zeros(len(gammas), np.float32), np.zeros(len(gammas), np.int64)
        for index, kernel in enumerate(self.kernels):
            if isinstance(kernel, Gaussian):
                gammas[index, : len(kernel.gammas)], scalars[index], orders[index] = kernel.gammas, kernel.gamma, -1
            else:
                scalars[index], orders[index] = kernel.theta, kernel.order
        return tiles, np.pad(self.coefficients, (0, more[1])).reshape(-1, _TILE), gammas, scalars, orders

    def __call__(self, x: Array) -> Array:
        return logistic(self.decision(x))

    def decision(self, x: Array) -> Array:
        padded = np.ascontiguousarray(np.pad(x, ((0, 0), (0, -x.shape[1] % 4))))
        return self.offset - _decide(padded, *self._packed, self.product)


def read_machine(file: WeightFile) -> Machine:
    fields, width = file.weights.attrib, len(file.inputs)

    def kernel(name: str) -> Gaussian | Polynomial:
        if name == "RBF":
            return Gaussian(np.ones(width, np.float32), np.float32(fields["fGamma"]))
        if name == "Polynomial" and "fOrder" in fields:
            return Polynomial(np.float32(fields["fTheta"]), int(fields["fOrder"]))
        if name != "MultiGauss":  # a Reader would end the process
            raise InputError(f"neither tmvacv nor today's TMVA can evaluate this SVM's kernel \"{name}\"")
        gammas = np.array(fields["fGammaList"].replace(",", " ").split(), np.float32)
        if len(gammas) < width:
            raise ValueError(f"fGammaList has {len(gammas)} values for {width} variables")
        return Gaussian(gammas[:width], np.float32(1))

    if float(fields["fGamma"]) < 0 or "-" in re.sub("[eE]-", "", fields.get("fGammaList", "")):
        raise ValueError("a gamma is negative")
    kind = file.option("Kernel", "RBF")
    lines = [(node.text or "").replace("\n", " ") for node in file.weights.iterfind("SupportVector")]
    rows = (np.loadtxt(lines, comments=None) if lines else np.empty(0)).reshape(int(fields["NSupVec"]), width + 4)
    return Machine(
        vectors=np.ascontiguousarray(rows[:, 4:].T, np.float32),
        coefficients=(rows[:, 1] * rows[:, 2]).astype(np.float32),
        offset=np.float32(fields["fBparm"]),
        kernels=list(map(kernel, re.split(r"[+*]", file.option("KernelList")) if kind in ("Sum", "Prod") else [kind])),
        product=kind == "Prod",
    )


@jit.njit(nogil=True)
def _decide(
    x: Array, tiles: Array, coefficients: Array, gammas: Array, scalars: Array, orders: Array, product: bool
) -> Array:
    """Σ coefficient × kernel for each event. An order of −1 marks a Gaussian."""
    total = np.zeros(len(x))
    kernel, part, wide = np.empty(_TILE, np.float32), np.empty(_TILE, np.float32), np.empty(_TILE)
    for start in range(0, len(x), _TILE):
        for t in range(len(tiles)):
            z, coefficient = tiles[t], coefficients[t]
            for i in range(start, min(start + _TILE, len(x))):
                for k in range(len(orders)):
                    out = part if k else kernel
                    if orders[k] < 0:
                        _gaussian(x[i], z, gammas[k], scalars[k], out)
                    else:
                        _polynomial(x[i], z, scalars[k], orders[k], out, wide)
                    for v in range(_TILE if k else 0):
                        kernel[v] = kernel[v] * part[v] if product else kernel[v] + part[v]
                total[i] += _weighted_sum(kernel, coefficient)
    return total


@jit.njit(nogil=True)
def _gaussian(x: Array, z: Array, gammas: Array, gamma: np.float32, out: Array) -> None:
    out[:] = 0
    for j in range(0, len(x), 4):
        x0, x1, x2, x3 = x[j], x[j + 1], x[j + 2], x[j + 3]
        g0, g1, g2, g3 = gammas[j], gammas[j + 1], gammas[j + 2], gammas[j + 3]
        if g0 == g1 == g2 == g3 == 1:  # RBF
            for v in range(_TILE):
                a, b, c, d = z[j, v] - x0, z[j + 1, v] - x1, z[j + 2, v] - x2, z[j + 3, v] - x3
                out[v] = out[v] + a * a + b * b + c * c + d * d
        else:
            for v in range(_TILE):
                a, b, c, d = z[j, v] - x0, z[j + 1, v] - x1, z[j + 2, v] - x2, z[j + 3, v] - x3
                out[v] = out[v] + a * a * g0 + b * b * g1 + c * c * g2 + d * d * g3
    for v in range(_TILE):
        out[v] = max(-out[v] * gamma, np.float32(-80))  # subnormal numbers are slow
    _exponentiate(out)


@jit.njit(nogil=True, fastmath={"contract"})
def _exponentiate(values: Array) -> None:
    """exp(x) for −80 ≤ x ≤ 0 to 1e-12, as exp(x/256)²⁵⁶ by its series: the library's exp does not vectorise."""
    for v in range(_TILE):
        r, result = values[v] * (1 / 256), 0.0
        for n in range(len(_SERIES)):
            result = result * r + _SERIES[n]
        for _ in range(8):
            result *= result
        values[v] = result


@jit.njit(nogil=True)
def _polynomial(x: Array, z: Array, theta: np.float32, order: int, out: Array, power: Array) -> None:
    out[:] = theta
    for j in range(0, len(x), 4):
        x0, x1, x2, x3 = x[j], x[j + 1], x[j + 2], x[j + 3]
        for v in range(_TILE):
            out[v] = out[v] + z[j, v] * x0 + z[j + 1, v] * x1 + z[j + 2, v] * x2 + z[j + 3, v] * x3
    power[:] = 1
    for _ in range(order):
        for v in range(_TILE):
            power[v] *= out[v]
    for v in range(_TILE):
        out[v] = power[v]


@jit.njit(nogil=True, fastmath={"reassoc"})
def _weighted_sum(values: Array, coefficient: Array) -> float:
    total = 0.0
    for v in range(_TILE):
        total += values[v] * coefficient[v]
    return total
