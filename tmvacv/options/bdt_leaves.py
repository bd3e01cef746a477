"""What the leaves of a BDT give."""

from collections.abc import Mapping
from enum import Enum
from typing import Any


class Leaves(Enum):
    """Each value is the attribute of a <Node> that holds the leaf's output."""

    RESPONSES = "res"  # they are summed, and the score is the sum's tanh
    VOTES = "nType"  # ±1
    PURITIES = "purity"  # from 0 to 1


def leaves_for(options: Mapping[str, Any]) -> Leaves:
    boost_type = options.get("BoostType", "AdaBoost")
    if boost_type == "Grad":
        return Leaves.RESPONSES
    if boost_type in ("RealAdaBoost", "AdaCost") or not options.get("UseYesNoLeaf", True):
        return Leaves.PURITIES
    return Leaves.VOTES
