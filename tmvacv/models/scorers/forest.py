"""Scores a BDT."""

import functools
import xml.etree.ElementTree as ET
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tmvacv.models.scorers.transformations import NotImplementedHere
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.bdt_leaves import Leaves
from tmvacv.support import jit
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression

_BLOCK = 192  # events at a time: 30 inputs and the stack then fit in the first cache
# Testing every node on a whole block with vector instructions beats walking only small trees.
_MOST_SWEPT_NODES = 600


class LinkedTree(NamedTuple):
    """Each array has an entry for each node. Node 0 is the root, and a node's children are neighbours that follow it.

    A leaf has −1 for its children, and a `value` that is weighted as it enters the forest's sum or mean.
    """

    below: Array
    above: Array
    variable: Array
    cut: Array
    value: Array


@dataclass(frozen=True, eq=False)
class Forest:
    """Nodes by number, children before their parents. A tree's run from its `first` to its root.

    A root or child of zero or more is a node, and else leaf number ~child. Events below a node's cut
    go to its first child. A `variable` below zero stands for the Fisher cut `linear[~variable]`.

    gradient: whether the trees are summed, and not averaged. offset: is added to that sum; without one, the score is
    the sum's tanh.
    """

    firsts: Array
    roots: Array
    boost: Array
    variable: Array
    cut: Array
    children: Array
    leaves: Array
    linear: Array
    gradient: bool
    offset: float | None = None

    @property
    def norm(self) -> float:
        """Summed in the order of the votes, so that a unanimous one is exactly ±1. TMVA scores 0 without votes."""
        total = float(np.cumsum(self.boost)[-1])
        return total if total > np.finfo(float).eps else np.inf

    @functools.cached_property
    def _swept(self) -> Array:
        plain = np.array([(self.variable[a : b + 1] >= 0).all() for a, b in zip(self.firsts, self.roots, strict=True)])
        return plain & (self.roots >= 0) & (self.roots - self.firsts < _MOST_SWEPT_NODES)

    def trees(self) -> list[LinkedTree]:
        """As other libraries hold them."""
        trees, factors = [], self.boost if self.gradient else self.boost / self.norm
        for first, root, factor in zip(self.firsts.tolist(), self.roots.tolist(), factors, strict=True):
            # From the root back to the first node, each node's children take the next two places.
            order = np.append(root, self.children[first : max(root + 1, first)][::-1])
            is_node = order >= 0
            nodes, below = order[is_node], np.full(len(order), -1)
            variable, cut, value = (np.zeros(len(order), kind) for kind in (int, np.float32, float))
            below[is_node] = 2 * (root - nodes) + 1
            variable[is_node], cut[is_node] = self.variable[nodes], self.cut[nodes]
            value[~is_node] = factor * self.leaves[~order[~is_node]]
            trees.append(LinkedTree(below, below + is_node, variable, cut, value))
        return trees

    def __call__(self, x: Array) -> Array:
        trees = self.firsts, self.roots, self._swept, self.boost
        total = _sum_trees(
            np.ascontiguousarray(x), *trees, self.variable, self.cut, self.children, self.leaves, self.linear
        )
        if not self.gradient:
            return total / self.norm
        return np.tanh(total) if self.offset is None else total + self.offset


def read_class_forests(file: WeightFile) -> list[Forest]:
    """Of several classes: the trees of each, which give its sum before the softmax."""
    count = len(file.classes)
    return [replace(_read_trees(file, file.weights[label::count]), offset=0.0) for label in range(count)]


def read_forest(file: WeightFile) -> Forest:
    if file.analysis_type != Regression.analysis_type:
        return _read_trees(file, list(file.weights))
    if file.leaves is not Leaves.RESPONSES:
        raise NotImplementedHere(f"a regression with BoostType={file.option('BoostType', 'AdaBoostR2')}")
    offset = float(np.float32(file.weights[0].attrib["boostWeight"]))
    return replace(_read_trees(file, list(file.weights)), offset=offset)


def _read_trees(file: WeightFile, trees: list[ET.Element]) -> Forest:
    if file.flag("DoPreselection") or not file.flag("UseWeightedTrees", True):
        raise NotImplementedHere("a BDT with DoPreselection or without UseWeightedTrees")
    gradient, width = file.leaves is Leaves.RESPONSES, len(file.inputs)
    if (file.weights.get("AnalysisType") or file.weights.get("TreeType")) == "1":  # regression trees
        output = Leaves.RESPONSES
    else:
        output = Leaves.PURITIES if gradient else file.leaves
    nodes: list[tuple[int, float, int, int]] = []
    leaves: list[float] = []
    linear: list[list[float]] = []

    def add(node: ET.Element) -> int:
        fields = node.attrib
        if fields["nType"] != "0":
            leaves.append(float(fields[output.value]))
            return ~(len(leaves) - 1)
        sides = {side.attrib["pos"]: add(side) for side in node}
        below, above = ("l", "r") if fields["cType"] == "1" else ("r", "l")
        if fields.get("NCoef", "0") != "0":
            linear.append([float(fields[f"fC{j}"]) for j in range(width + 1)])
            variable = ~(len(linear) - 1)
        elif not 0 <= (variable := int(fields["IVar"])) < width:
            raise ValueError(f"a node cuts on variable {variable} of {width}")
        nodes.append((variable, float(fields["Cut"]), sides[below], sides[above]))
        return len(nodes) - 1

    firsts, roots = np.array([(len(nodes), add(tree[0])) for tree in trees], np.int32).T.copy()
    table = np.array(nodes).reshape(-1, 4)
    return Forest(
        firsts=firsts,
        roots=roots,
        boost=np.array([1.0 if gradient else float(np.float32(tree.attrib["boostWeight"])) for tree in trees]),
        variable=table[:, 0].astype(np.int32),
        cut=table[:, 1].astype(np.float32),
        children=table[:, 2:].astype(np.int32, order="C"),
        leaves=np.array(leaves, np.float32),
        linear=np.array(linear).reshape(-1, width + 1),
        gradient=gradient,
    )


@jit.njit(nogil=True)
def _sum_trees(
    x: Array,
    firsts: Array,
    roots: Array,
    swept: Array,
    boost: Array,
    variable: Array,
    cut: Array,
    children: Array,
    leaves: Array,
    linear: Array,
) -> Array:
    total = np.zeros(len(x))
    columns = _aligned(x.shape[1])
    # For each subtree that waits for its parent, the leaf value that each event would reach in it.
    stack, rows = _aligned(_MOST_SWEPT_NODES + 1), np.arange(_MOST_SWEPT_NODES + 1)  # the order of the stack's rows
    for start in range(0, len(x), _BLOCK):
        count = min(_BLOCK, len(x) - start)
        for i in range(count):
            for j in range(x.shape[1]):
                columns[j, i] = x[start + i, j]
        sums = np.zeros(_BLOCK)
        for tree in range(len(roots)):
            first, root, weight = firsts[tree], roots[tree], boost[tree]
            if count < 8 or not swept[tree]:
                for i in range(count):
                    node = root
                    while node >= 0:
                        if variable[node] >= 0:
                            passes = columns[variable[node], i] >= cut[node]
                        else:
                            row = linear[~variable[node]]
                            fisher = row[-1]
                            for j in range(x.shape[1]):
                                fisher += row[j] * columns[j, i]
                            passes = fisher > cut[node]
                        node = children[node, np.intp(passes)]
                    sums[i] += weight * leaves[~node]
                continue
            top = -1
            for node in range(first, root + 1):
                j, edge, below, above = variable[node], cut[node], children[node, 0], children[node, 1]
                # Always into a free row: in place it would compile to masked stores, which are slow without AVX-512.
                free = rows[top + 1]
                if below < 0 and above < 0:
                    low, high = leaves[~below], leaves[~above]
                    for i in range(_BLOCK):
                        stack[free, i] = high if columns[j, i] >= edge else low
                elif above < 0:
                    lower, high = rows[top], leaves[~above]
                    for i in range(_BLOCK):
                        low = stack[lower, i]
                        stack[free, i] = high if columns[j, i] >= edge else low
                elif below < 0:
                    low, upper = leaves[~below], rows[top]
                    for i in range(_BLOCK):
                        high = stack[upper, i]
                        stack[free, i] = high if columns[j, i] >= edge else low
                else:
                    lower, upper = (rows[top - 1], rows[top]) if above > below else (rows[top], rows[top - 1])
                    for i in range(_BLOCK):
                        low, high = stack[lower, i], stack[upper, i]
                        stack[free, i] = high if columns[j, i] >= edge else low
                place = top + 1 - (below >= 0) - (above >= 0)  # the node takes the place of its subtrees
                rows[place], rows[top + 1], top = free, rows[place], place
            reached = rows[0]
            for i in range(_BLOCK):
                sums[i] += weight * stack[reached, i]
        total[start : start + count] = sums[:count]
    return total


@jit.njit(nogil=True)
def _aligned(rows: int) -> Array:
    """Rows of a block that start on a cache line, so that no vector load straddles two."""
    memory = np.zeros(rows * _BLOCK + 16, np.float32)
    skip = (64 - np.intp(memory.ctypes.data) % 64) // 4
    return memory[skip : skip + rows * _BLOCK].reshape(rows, _BLOCK)
