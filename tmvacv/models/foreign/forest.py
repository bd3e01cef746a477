"""Writes another library's forest as a BDT.

A Reader takes no NaN, and TMVA's nodes have no branch for missing values. So further cuts separate the placeholder,
and lead it to a copy of the subtree that a missing value would reach.
"""

import functools
import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tmvacv.errors import InputError
from tmvacv.models.foreign.source import SourceForest, SourceTree, first_above
from tmvacv.models.tmva_xml.classifiers import Tree, write_forest
from tmvacv.models.tmva_xml.weight_file import DEEPEST, WeightFile
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.task import Task

MOST_NODES = 5_000_000  # their text is about as large as a weight file may be
_MOST_NODES_TO_ISOLATE = 300_000
_FAR = 10  # times the outermost cut

Interval = tuple[float, float]  # the float32 values from the first to before the second
_ALL: Interval = (-math.inf, math.inf)


@dataclass(frozen=True, eq=False)
class WrittenForest:
    """missing: for each variable, the values that go where a NaN would; empty without a placeholder.

    is_widened: whether these include the values beyond the placeholder.
    """

    file: WeightFile
    placeholder: float | None = None
    missing: Sequence[Interval] = ()
    is_widened: bool = False

    def with_nan(self, x: Array) -> Array:
        """The inputs that mean the same to the library."""
        if not self.missing:
            return x
        low, high = np.transpose(self.missing)
        return np.where((x >= low) & (x < high), np.float32(np.nan), x)


class _TooLarge(Exception):
    pass


def written_forest(forest: SourceForest, task: Task, width: int, placeholder: float | None = None) -> WrittenForest:
    trees = _in_tmvas_terms(forest, task)
    if (nodes := sum(len(tree.below) for tree in trees)) > MOST_NODES:
        raise InputError(f"the forest has {nodes:,} nodes, and the limit is {MOST_NODES:,}")
    if not all(tree.is_sound(width) for tree in trees):
        raise InputError("the model is damaged: the nodes of a tree do not fit together")

    def written(missing: Sequence[Interval], most_nodes: int, is_widened: bool = False) -> WrittenForest:
        shared = [forest.also_missing] if forest.also_missing else []
        holes = [[interval, *shared] for interval in missing] or [shared] * width
        unfolded = []
        for tree in trees:
            unfolded.append(_unfolded(tree, holes, most_nodes))
            most_nodes -= len(unfolded[-1].depth)
        if isinstance(task, Regression):
            unfolded[0] = unfolded[0]._replace(boost=forest.offsets[0])  # where TMVA keeps it
        boosting = {"BoostType": "Bagging", "UseYesNoLeaf": False} if forest.is_averaged else {"BoostType": "Grad"}
        options = {"NTrees": len(forest.trees[0]), **boosting}
        return WrittenForest(write_forest(unfolded, options, width), placeholder, missing, is_widened)

    try:
        if placeholder is None or not forest.takes_missing:
            return written((), MOST_NODES)
        single = np.array(placeholder, np.float32)
        isolated = [(float(single), float(first_above(single)))] * width
        try:
            return written(isolated, max(_MOST_NODES_TO_ISOLATE, nodes))
        except _TooLarge:
            widened = _widened(isolated[0], forest.cut_ranges(width))
            return written(widened, MOST_NODES, is_widened=widened != isolated)
    except _TooLarge:
        raise InputError(
            f"with its branches for missing values the forest has over {MOST_NODES:,} nodes, which is the limit; "
            "train it with the placeholder as an ordinary number, or with shallower trees"
        ) from None


def _in_tmvas_terms(forest: SourceForest, task: Task) -> list[SourceTree]:
    """Tree t belongs to output t mod K. The score of two classes is 2p − 1, the tanh of half the log odds."""
    if forest.is_averaged:
        return [tree.scaled(2, -1) for tree in forest.trees[0]]
    trees = [tree for in_round in zip(*forest.trees, strict=True) for tree in in_round]
    if isinstance(task, Regression):
        return trees
    offsets = itertools.chain(forest.offsets, itertools.repeat(0.0))
    factor = 1.0 if task.outputs else 0.5
    return [tree.scaled(factor, factor * offset) for tree, offset in zip(trees, offsets, strict=False)]


def _widened(placeholder: Interval, cut_ranges: Array) -> list[Interval]:
    """Where the placeholder is far from a variable's cuts, all beyond it counts as missing. That saves a cut."""
    (low, high), (lowest, highest) = placeholder, cut_ranges
    is_near = highest > low / _FAR if low > 0 else lowest < low / _FAR
    beyond = (low, math.inf) if low > 0 else (-math.inf, high)
    return [beyond if low and not near else placeholder for near in is_near]


def _unfolded(tree: SourceTree, holes: Sequence[Sequence[Interval]], most_nodes: int) -> Tree:
    """holes: for each variable, the values that count as missing. A cut that no event can pass or fail is left out."""
    below, above, variable, cut, value, if_missing = (field.tolist() for field in tree)
    nodes: list[tuple[int, int, float, float]] = []
    reachable: dict[int, Interval] = {}  # the values that the cuts so far leave to each variable

    @functools.cache
    def branches(node: int) -> list[tuple[float, float, int]]:
        """From which value to before which an event goes to which child."""
        own, starts, children = holes[variable[node]], list[float](), list[int]()
        for start in sorted({-math.inf, cut[node], *itertools.chain(*own)}):
            is_missing = any(first <= start < last for first, last in own)
            child = if_missing[node] if is_missing else above[node] if start >= cut[node] else below[node]
            if children[-1:] != [child]:
                starts.append(start)
                children.append(child)
        return list(zip(starts, [*starts[1:], math.inf], children, strict=True))

    def add(node: int, depth: int) -> None:
        if depth > DEEPEST:
            raise InputError(f"a tree is deeper than the limit of {DEEPEST} levels")
        if len(nodes) > most_nodes:
            raise _TooLarge
        if below[node] < 0:
            nodes.append((depth, -1, 0.0, value[node]))
            return
        j = variable[node]
        low, high = reachable.get(j, _ALL)
        for start, end, child in branches(node):
            if start < high and end > low:
                if end < high:  # more branches follow, above this cut
                    nodes.append((depth, j, end, 0.0))
                    depth += 1
                reachable[j] = max(start, low), min(end, high)
                add(child, depth)
        reachable[j] = low, high

    add(0, 0)
    depths, variables, cuts, values = map(np.array, zip(*nodes, strict=True))
    return Tree(depths, variables, cuts, values, values)
