"""Reads branches that hold one number for each entry, as they are stored."""

from typing import Any

import numpy as np

from tmvacv._root.session import LOCK, compiled
from tmvacv.support.values import Array

NUMBERS = {
    "TLeafB": "i1",
    "TLeafS": "i2",
    "TLeafI": "i4",
    "TLeafL": "i8",
    "TLeafF": "f4",
    "TLeafD": "f8",
    "TLeafO": "?",
}


def plain_leaf(tree: Any, name: str) -> Any:
    """The leaf of such a branch, or None."""
    with LOCK:
        leaf = compiled("branches.h").PlainLeaf(tree, name)
    return leaf if leaf and leaf.ClassName() in NUMBERS else None


def copied(leaf: Any, start: int, stop: int) -> Array | None:
    """None if the branch is damaged."""
    kind = NUMBERS[leaf.ClassName()]
    numbers = np.empty(stop - start, kind.replace("i", "u") if leaf.IsUnsigned() else kind)
    with LOCK:
        is_whole = start == stop or compiled("branches.h").CopyLeaf(leaf, start, stop, numbers, numbers.itemsize)
    return numbers if is_whole else None
