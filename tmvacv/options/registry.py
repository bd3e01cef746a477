"""The types of classifier, by the names that users give them."""

import re

from tmvacv.errors import InputError
from tmvacv.options import others, textbook
from tmvacv.options.bdt import Trees
from tmvacv.options.boosters import LightGBM, XGBoost
from tmvacv.options.combination import Combination
from tmvacv.options.family import Family
from tmvacv.options.mlp import Network
from tmvacv.options.svm import SupportVectors
from tmvacv.support import values

FAMILIES: list[Family] = [
    Trees(),
    Network(),
    SupportVectors(),
    XGBoost(),
    LightGBM(),
    textbook.QDA(),
    textbook.Logistic(),
    textbook.RBFNetwork(),
    textbook.BumpHunter(),
    Combination(),
    *map(others.Other, others.KINDS),
]


def find_family(given: str) -> Family:
    families = {family.kind: family for family in FAMILIES}
    # A macro writes TMVA::Types::kBDT, and a Python script ROOT.TMVA.Types.kBDT.
    name = re.sub(r"^(\w+(::|\.))*Types(::|\.)(EMVA(::|\.))?", "", str(given).strip())
    for kind in [*families, *others.UNSUPPORTED]:
        if name.lower() in (kind.lower(), f"k{kind.lower()}"):
            if kind in others.UNSUPPORTED:
                raise InputError(f"TMVA's {kind} is not supported: {others.UNSUPPORTED[kind]}", "type")
            return families[kind]
    raise InputError(f"{values.shown(given)} is not known; {_nearest_kind(name, list(families))}", "type")


def _nearest_kind(name: str, kinds: list[str]) -> str:
    """The names are so short that only swapped letters, or a title such as BDTG, allow a guess."""
    for kind in kinds:
        if sorted(name.lower()) == sorted(kind.lower()) or (len(kind) > 2 and name.lower().startswith(kind.lower())):
            return f'did you mean "{kind}"?'
    return "choose from " + ", ".join(kinds)
