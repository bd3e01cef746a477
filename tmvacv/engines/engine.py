"""What every engine is given, and what it must offer."""

import importlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, cast

import numpy as np

from tmvacv._root import session
from tmvacv.errors import InputError
from tmvacv.events.table import Events
from tmvacv.methods.space import Setting
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.support.memory import free_bytes
from tmvacv.support.values import Array

WIDEST_INTEGER = 20_000


@dataclass(frozen=True, eq=False)
class Training:
    """Transformed float32 inputs, labels and training weights.

    identity: equal for equal arrays, so that an engine may keep what it derives from them.
    threads: how many it may use; they must not change the result.
    integers: the columns to treat as whole numbers.
    """

    x: Array
    label: Array
    weight: Array
    seed: int
    identity: bytes = b""
    threads: int = 1
    integers: tuple[int, ...] = ()


class Engine(Protocol):
    def fit(self, setting: Setting, training: Training) -> WeightFile:
        """The trained classifier. The file calls the inputs v0, v1, ..."""


class StagedEngine(Engine, Protocol):
    def stages(self, setting: Setting, training: Training, values: Sequence[Any], x: Array) -> Iterator[Array]:
        """The scores of `x` for each of the rising `values` of the family's staged option, from one training."""


def treats_integers(setting: Setting) -> bool:
    """Whether the classifier gives each value of an integer variable a bin of its own."""
    return setting.kind in ("BDT", "Likelihood")


def integer_columns(setting: Setting, events: Events, rows: Array) -> tuple[int, ...]:
    """The integer variables that a training on these rows can treat as such."""
    if not treats_integers(setting):
        return ()
    columns = [j for j, variable in enumerate(events.variables) if variable.is_integer]
    if setting.engine == "fast":
        return tuple(columns)
    # TMVA makes a bin for every whole number from the lowest to the highest value, after the transformation.
    transformed = {j for step in setting.steps for j in step.columns or columns}
    return tuple(j for j in columns if j not in transformed and np.ptp(events.x[rows, j]) <= WIDEST_INTEGER)


def memory_needed(setting: Setting, events: int) -> int:
    """In bytes. Only TMVA's SVM, which holds its whole kernel matrix, needs more than a few copies of the events."""
    return int(6.1 * events**2) if (setting.kind, setting.engine) == ("SVM", "tmva") else 0


def check_memory(setting: Setting, events: int, limit: int | None = None) -> None:
    """Refuse a fit that cannot fit into `limit` bytes, by default into this machine's free memory."""
    needed = memory_needed(setting, events)
    limit = limit or (free_bytes() if needed else 0)
    if needed > limit:
        raise InputError(
            f"TMVA's SVM needs {needed / 1e9:.3g} GB to train on {events:,} events, and a worker has "
            f"{limit / 1e9:.3g} GB free; use engine: fast, which needs far less, or cut the events to about "
            f"{int(0.9 * events * (limit / needed) ** 0.5):,} in each training"
        )


def engine_for(setting: Setting) -> Engine:
    """With ROOT or numba started, so that a process's first fit is timed like its others."""
    if setting.engine == "tmva":
        session.compiled("factory.h")
        return cast(Engine, _module("tmva"))
    from tmvacv.support.arithmetic import start_numba

    start_numba()
    return fast_engine(setting)


def fast_engine(setting: Setting) -> StagedEngine:
    return cast(
        StagedEngine, _module({"BDT": "bdt.boosting", "MLP": "mlp.backpropagation", "SVM": "svm.smo"}[setting.kind])
    )


def _module(name: str) -> object:
    """Loaded on first use: each needs a library that takes a second to import."""
    return importlib.import_module(f"tmvacv.engines.{name}")
