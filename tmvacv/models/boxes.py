"""Boxes as a forest. Box i adds 1/2ⁱ to the score, so a score of at least 1/2ⁱ means "in one of the first i boxes"."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tmvacv.models.tmva_xml.classifiers import Tree, write_forest
from tmvacv.models.tmva_xml.weight_file import WeightFile


class Face(NamedTuple):
    """A box has the events with `variable >= cut` if this is a lower face, and else those with `variable < cut`."""

    variable: int
    cut: float
    is_lower: bool


Box = Sequence[Face]


def lowest_score(boxes: int) -> float:
    """Of an event in one of this many first boxes."""
    return 0.5**boxes


def write_boxes(boxes: Sequence[Box], width: int) -> WeightFile:
    """A last tree gives 0, and brings the trees' weights to a sum of 1."""
    trees = [_tree(box, 1.0, lowest_score(number)) for number, box in enumerate(boxes, 1)]
    trees.append(_tree([], 0.0, lowest_score(len(boxes))))
    return write_forest(trees, {"NTrees": len(trees), "UseYesNoLeaf": False}, width).read_as(None, None, "rank")


def _tree(box: Box, inside: float, boost: float) -> Tree:
    def nodes(depth: int) -> list[tuple[int, int, float, float]]:
        if depth == len(box):
            return [(depth, -1, 0.0, inside)]
        face, outside = box[depth], [(depth + 1, -1, 0.0, 0.0)]
        sides = [*outside, *nodes(depth + 1)] if face.is_lower else [*nodes(depth + 1), *outside]
        return [(depth, face.variable, face.cut, 0.0), *sides]

    depth, variable, cut, value = map(np.array, zip(*nodes(0), strict=True))
    return Tree(depth, variable, cut, value, value, boost)


def read_boxes(file: WeightFile) -> list[Box]:
    boxes: list[Box] = []
    for (node,) in file.weights[:-1]:
        box = []
        while len(node):
            below, above = node
            is_lower = not len(below) and float(below.attrib["purity"]) == 0
            box.append(Face(int(node.attrib["IVar"]), float(node.attrib["Cut"]), is_lower))
            node = above if is_lower else below
        boxes.append(box)
    return boxes
