"""The engines, by the type of classifier and their name."""

from tmvacv.engines import tmva
from tmvacv.engines.bdt.engine import FastBDT
from tmvacv.engines.engine import Engine
from tmvacv.engines.mlp.engine import FastMLP
from tmvacv.engines.svm.engine import FastSVM
from tmvacv.errors import InputError

ENGINES: list[Engine] = [
    *tmva.ENGINES,
    FastBDT(),
    FastSVM(),
    FastMLP(),
]


def engines_for(kind: str) -> dict[str, Engine]:
    return {engine.name: engine for engine in ENGINES if engine.kind == kind}


def find_engine(kind: str, name: str) -> Engine:
    if engine := engines_for(kind).get(name):
        return engine
    kinds = ", ".join(engine.kind for engine in ENGINES if engine.name == name)
    raise InputError(f"there is a {name} one for {kinds}, but none for {kind}", "engine")
