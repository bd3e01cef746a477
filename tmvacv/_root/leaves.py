"""What a tree offers as variables."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

_INTEGER = r"U?(Char|Short|Int|Long|Long64)_t|Bool_t|bool|(unsigned )?(char|short|int|long|long long)|u?int\d+_t"
_REAL = r"(Float|Double|Float16|Double32)_t|float|double"
_LIST = r"(?:vector|(?:ROOT::VecOps::)?RVec)<(.*?) ?>"


@dataclass(frozen=True)
class Offer:
    """An expression that gives one number for each entry.

    origin: the list or object that it is taken from, if it is not simply a column.
    """

    expression: str
    is_integer: bool = False
    origin: str | None = None


def list_offer(name: str, is_integer: bool) -> Offer:
    return Offer(f"Alt$({name}[0],0)", is_integer, name)


def offers(tree: Any) -> Iterator[Offer]:
    leaves = list(tree.GetListOfLeaves())
    namesakes = Counter(leaf.GetBranch().GetName().rpartition(".")[2] for leaf in leaves)
    for leaf in leaves:
        branch = leaf.GetBranch()
        name = str(branch.GetName())
        is_member = leaf.ClassName() == "TLeafElement" and namesakes[name.rpartition(".")[2]] > 1  # of a split object
        if is_member or branch.GetNleaves() > 1:
            name = str(leaf.GetFullName())
        if leaf.ClassName() != "TLeafC" and name.rpartition(".")[2] not in ("fUniqueID", "fBits"):
            yield from _of_leaf(leaf, name.rstrip("."))


def _of_leaf(leaf: Any, name: str) -> Iterator[Offer]:
    kind, depth = str(leaf.GetTypeName()), 0
    while element := re.fullmatch(_LIST, kind):
        kind, depth = element[1], depth + 1
    is_integer = bool(re.fullmatch(_INTEGER, kind))
    if "LorentzVector" in kind and not depth:
        yield from (Offer(f"{name}.{method}()", origin=name) for method in ("Pt", "Eta", "Phi", "M"))
    if not (is_integer or re.fullmatch(_REAL, kind)):
        return
    is_fixed, is_counted = leaf.GetLenStatic() > 1, bool(leaf.GetLeafCount())
    name = re.sub(r"(\[\w*\])+$", "", name) if is_fixed or is_counted else name
    if leaf.GetBranch().GetListOfBranches().GetEntries():  # the count of a split collection
        yield Offer(f"@{name}.size()", True, name)
    elif depth + is_counted + is_fixed > 1:
        yield Offer(f"Sum$({name})", is_integer, name)
    elif depth or is_counted:
        yield list_offer(name, is_integer)
    elif is_fixed:
        yield Offer(name + "[0]" * len(re.findall(r"\[\d+\]", str(leaf.GetTitle())) or [1]), is_integer, name)
    else:
        yield Offer(name, is_integer)
