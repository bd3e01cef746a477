"""Moves a forest's cuts from transformed inputs onto the raw ones, or from those onto another transformation."""

import xml.etree.ElementTree as ET
from collections.abc import Sequence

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
    nodes, variable, cut = _cutting_nodes(weights)
    for node, value in zip(nodes, raw_cuts(transform, variable, cut, width).tolist(), strict=True):
        node.set("Cut", f"{value:.16e}")


def move_cuts_onto(weights: ET.Element, columns: Sequence[int], transform: Function, x: Array) -> None:
    """From raw inputs, which are these `columns` of the events `x`, onto the transformed `x`.

    A transformation may be flat around a frequent value. So a cut keeps clear of the events on either side of it.
    """
    nodes, variable, cut = _cutting_nodes(weights)
    variable, moved = np.take(columns, variable), np.empty(len(cut))
    for j in np.unique(variable):
        own, places = np.unique(cut[variable == j], return_inverse=True)
        seen = np.unique(x[:, j])
        above = np.searchsorted(seen, own)
        probes = np.repeat(x[:1], 3 * len(own), axis=0)
        probes[:, j] = np.concatenate([seen.take(above - 1, mode="clip"), own, seen.take(above, mode="clip")])
        low, at, high = transform(probes)[:, j].astype(np.float64).reshape(3, -1)
        clearance = (high - low) / 100  # a Reader may round the transformation differently
        lowest = np.maximum(low + clearance, np.nextafter(low.astype(np.float32), np.float32(np.inf)))
        highest = high - clearance
        lowest[above == 0], highest[above == len(seen)] = -np.inf, np.inf  # no event is on that side
        moved[variable == j] = np.maximum(np.minimum(at, highest), lowest)[places]
    for node, j, value in zip(nodes, variable.tolist(), moved.astype(np.float32).tolist(), strict=True):
        node.attrib |= {"IVar": str(j), "Cut": f"{value:.9g}"}


def _cutting_nodes(weights: ET.Element) -> tuple[list[ET.Element], Array, Array]:
    """And the variable and the cut of each."""
    nodes = [node for node in weights.iter("Node") if node.attrib["nType"] == "0"]
    variable = np.array([int(node.attrib["IVar"]) for node in nodes], int)
    return nodes, variable, np.array([float(node.attrib["Cut"]) for node in nodes], np.float32)
