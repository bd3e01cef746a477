"""The input transformations in ONNX. They round to float32 where TMVA does, since a cut may follow."""

import numpy as np
import scipy

from tmvacv.deploy.onnx.graph import Graph, Value
from tmvacv.models.scorers.transformations import GRID, LARGEST_ERF, ROOT_OF_TWO, Chain, Flatten, Normalise, Rotate
from tmvacv.support.values import Array

_DEGREE = 60  # of the series for the inverse error function, which then holds to 1e-12


def transformed(graph: Graph, chain: Chain, x: Value, width: int) -> Value:
    for source, target, step in chain.steps:
        own = graph.op("Gather", x, source, axis=1)
        if isinstance(step, Normalise):
            result = _normalised(graph, step, own)
        else:
            wide = graph.cast(own, np.float64)
            wide = _rotated(graph, step, wide) if isinstance(step, Rotate) else _flattened(graph, step, wide)
            result = graph.cast(wide, np.float32)
        columns = [width + target.index(j) if j in target else j for j in range(width)]
        x = graph.op("Gather", graph.op("Concat", x, result, axis=1), columns, axis=1)
    return x


def _normalised(graph: Graph, step: Normalise, x: Value) -> Value:
    share = graph.op("Mul", graph.op("Sub", x, step.low), step.scale)
    return graph.op("Sub", graph.op("Add", share, share), np.ones(1, np.float32))


def _rotated(graph: Graph, step: Rotate, x: Value) -> Value:
    return graph.op("MatMul", graph.op("Sub", x, step.mean), step.matrix)


def _flattened(graph: Graph, step: Flatten, x: Value) -> Value:
    op, (low, high) = graph.op, np.array([[edges[0], edges[-1]] for edges in step.edges]).T
    place = op("Sub", op("Div", op("Sub", x, low), (high - low) / GRID), 0.5)
    left = graph.cast(op("Clip", place, 0.0, GRID - 2.0), np.int64)
    table, starts = np.concatenate(step.tables).astype(np.float32), GRID * np.arange(len(low))
    here, there = (graph.cast(op("Gather", table, op("Add", left, starts + i)), np.float64) for i in (0, 1))
    rise = op("Mul", op("Sub", place, graph.cast(left, np.float64)), op("Sub", there, here))
    uniform = op("Clip", op("Add", here, rise), 1e-9, 1 - 1e-9)
    if not step.gaussian:
        return uniform
    signed = op("Clip", op("Sub", op("Add", uniform, uniform), 1.0), -LARGEST_ERF, LARGEST_ERF)
    return op("Mul", _erfinv(graph, signed), np.array([ROOT_OF_TWO]))


def _erfinv(graph: Graph, u: Value) -> Value:
    """ONNX lacks it. erfinv(u)/u is smooth in w = √(−log(1 − u²)), so this sums a Chebyshev series in w."""
    op, end = graph.op, float(np.sqrt(-np.log1p(-(LARGEST_ERF**2))))

    def ratio(w: Array) -> Array:
        size = np.sqrt(-np.expm1(-(w**2)))
        return scipy.special.erfcinv(np.exp(-(w**2)) / (1 + size)) / size

    first, *others, last = np.polynomial.Chebyshev.interpolate(ratio, _DEGREE, (0, end)).coef.tolist()
    w = op("Sqrt", op("Abs", op("Log", op("Mul", op("Sub", 1.0, u), op("Add", 1.0, u)))))
    t = op("Sub", op("Mul", w, 2 / end), 1.0)
    twice = op("Add", t, t)
    current: Value | float = last
    previous: Value | float = 0.0
    for coefficient in reversed(others):  # Clenshaw's recurrence
        current, previous = op("Add", op("Sub", op("Mul", twice, current), previous), coefficient), current
    return op("Mul", u, op("Add", op("Sub", op("Mul", t, current), previous), first))
