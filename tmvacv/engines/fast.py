"""What the fast engines share."""

from collections.abc import Iterator, Sequence
from typing import Any, Protocol

from tmvacv.engines.engine import Engine, Honoured, Training
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array

COMMON: Honoured = dict.fromkeys(["V", "H", "VerbosityLevel", "VarTransform", "IgnoreNegWeightsInTraining"])


class Solver(Protocol):
    """A module with compiled code, which takes a second to import."""

    def fit(self, setting: Setting, training: Training) -> WeightFile: ...

    def stages(self, setting: Setting, training: Training, values: Sequence[Any], x: Array) -> Iterator[Array]: ...


class FastEngine(Engine):
    name = "fast"
    needs_read_back = False  # its files have a few forms, which the tests give to a Reader; ROOT need not start

    def solver(self) -> Solver:
        raise NotImplementedError

    def start(self) -> None:
        from tmvacv.support.arithmetic import start_numba

        start_numba()
        self.solver()

    def fit(self, setting: Setting, training: Training) -> WeightFile:
        return self.solver().fit(setting, training)

    def stages(self, setting: Setting, training: Training, values: Sequence[Any], x: Array) -> Iterator[Array]:
        return self.solver().stages(setting, training, values, x)
