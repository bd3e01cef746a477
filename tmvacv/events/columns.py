"""Looks at the columns of some rows of the inputs, without a copy of them all."""

from collections.abc import Iterator

import numpy as np

from tmvacv.support.values import Array

_BLOCK = 4096  # rows, which stay in the processor's cache


def blocks(x: Array, rows: Array | None = None) -> Iterator[Array]:
    """The rows, or all of them, some at a time as variables × events."""
    for start in range(0, len(x if rows is None else rows), _BLOCK):
        chosen = slice(start, start + _BLOCK)
        yield np.ascontiguousarray((x[chosen] if rows is None else x.take(rows[chosen], axis=0)).T)


def extremes(x: Array, rows: Array | None = None) -> Array:
    """Two rows: the lowest and the highest value of each column."""
    ends = np.array([(block.min(axis=1), block.max(axis=1)) for block in blocks(x, rows)])
    return np.array([ends[:, 0].min(axis=0), ends[:, 1].max(axis=0)])


def constant_columns(x: Array, rows: Array) -> list[int]:
    some = x[rows[:: 1 + len(rows) // 1000]]
    suspects = np.flatnonzero((some == some[0]).all(axis=0)).tolist()
    return [j for j in suspects if (x[rows, j] == some[0, j]).all()]
