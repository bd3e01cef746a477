"""Lets an engine for two classes learn several: each in turn is the signal, and all others are the background."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tmvacv.engines.engine import Engine, Training
from tmvacv.errors import RunError
from tmvacv.models.against_rest import against_rest_file
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TWO_CLASSES


@dataclass(frozen=True)
class AgainstRest:
    """balance: whether a class weighs as much as all the rest together."""

    engine: Engine
    balance: bool

    def fit(self, setting: Setting, training: Training) -> WeightFile:
        by_class = {}
        for name, two in self._trainings(training):
            try:
                by_class[name] = self.engine.fit(setting, two)
            except RunError as error:
                raise RunError(f"{name} against the rest: {error}") from None
        return against_rest_file(by_class)

    def stages(self, setting: Setting, training: Training, values: Sequence[Any], x: Array) -> Iterator[Array]:
        """One class after the other, as a training may take much of the memory."""
        by_class = [list(self.engine.stages(setting, two, values, x)) for _, two in self._trainings(training)]
        return map(np.column_stack, zip(*by_class, strict=True))

    def _trainings(self, training: Training) -> Iterator[tuple[str, Training]]:
        for name, signal in training.task.classes.items():
            label = (training.label == signal).astype(training.label.dtype)
            weight = TWO_CLASSES.training_weights(training.weight, label, negative="keep", balance=self.balance)
            yields = sum(training.yields) - training.yields[signal], training.yields[signal]
            yield name, replace(training, label=label, weight=weight, task=TWO_CLASSES, yields=yields)
