"""Moves a forest's cuts from transformed inputs onto the raw ones, so that it needs no transformation."""

import xml.etree.ElementTree as ET

import numpy as np

from tmvacv.models.scorers.transformations import Chain, Function, Rotate
from tmvacv.support.values import Array

_LARGEST = 0x7F7FFFFF  # the bits of the largest float32


def acts_on_each_variable(transform: Function) -> bool:
    """Whether it keeps the order of each variable's values, as N, G and U do."""
    return isinstance(transform, Chain) and all(
        source == target and not isinstance(step, Rotate) for source, target, step in transform.steps
    )


def raw_cuts(transform: Function, variable: Array, cut: Array, width: int) -> Array:
    """For each cut the lowest float32 that passes it, found by bisection, so that no event changes side."""
    if not len(cut) or (isinstance(transform, Chain) and not transform.steps):
        return cut

    def as_float(order: Array) -> Array:
        return (np.sign(order) * np.abs(order).astype(np.int32).view(np.float32)).astype(np.float32)

    # A table with each variable's distinct cuts in its column, which is transformed as a whole.
    table, row = np.zeros((np.bincount(variable).max(), width), np.float32), np.zeros(len(cut), int)
    for j in range(width):
        distinct, row[variable == j] = np.unique(cut[variable == j], return_inverse=True)
        table[: len(distinct), j] = distinct
    table = table[: row.max() + 1]
    fails, passes = np.full(table.shape, -_LARGEST), np.full(table.shape, _LARGEST)
    for _ in range(32):
        middle = (fails + passes + 1) // 2
        is_above = transform(as_float(middle)) >= table
        fails, passes = np.where(is_above, fails, middle), np.where(is_above, middle, passes)
    return as_float(passes)[row, variable]


def move_cuts(weights: ET.Element, transform: Function, width: int) -> None:
    """Those in the <Weights> of a BDT."""
    nodes = [node for node in weights.iter("Node") if node.attrib["nType"] == "0"]
    variable = np.array([int(node.attrib["IVar"]) for node in nodes], int)
    cut = np.array([float(node.attrib["Cut"]) for node in nodes], np.float32)
    for node, value in zip(nodes, raw_cuts(transform, variable, cut, width).tolist(), strict=True):
        node.set("Cut", f"{value:.16e}")
