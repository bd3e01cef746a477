"""The engines, by the type of classifier and their name."""

import pkgutil

from tmvacv.engines import tmva
from tmvacv.engines.engine import Engine
from tmvacv.errors import InputError

# As file:class. TMVA itself is an engine for each of its types.
_REGISTERED = [
    "bdt.engine:FastBDT",
    "svm.engine:FastSVM",
    "mlp.engine:FastMLP",
    "boosters:XGBoost",
    "boosters:LightGBM",
    "textbook.qda:QDA",
    "textbook.logistic:Logistic",
    "textbook.rbf_network:RBFNetwork",
    "textbook.bump_hunter:BumpHunter",
    "combination:Combination",
]

ENGINES: list[Engine] = [*tmva.ENGINES, *(pkgutil.resolve_name(f"{__package__}.{name}")() for name in _REGISTERED)]


def engines_for(kind: str) -> dict[str, Engine]:
    return {engine.name: engine for engine in ENGINES if engine.kind == kind}


def find_engine(kind: str, name: str) -> Engine:
    if engine := engines_for(kind).get(name):
        return engine
    kinds = ", ".join(engine.kind for engine in ENGINES if engine.name == name)
    raise InputError(f"there is a {name} one for {kinds}, but none for {kind}", "engine")
