"""What the fold scan and the learning curve share: the chosen options, trained again on other folds."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tmvacv.errors import InputError, MethodError
from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Record, Subject
from tmvacv.evaluation.settings import StudySettings
from tmvacv.execution.runner import together
from tmvacv.splits.folds import Folds
from tmvacv.splits.kfold import KFold
from tmvacv.splits.view import View
from tmvacv.support import values
from tmvacv.training.members import Member, Trained


class Scan(Diagnostic[Record]):
    """A point that cannot be divided or trained costs only itself, and gives a warning."""

    def __init__(self, view: View, settings: StudySettings) -> None:
        super().__init__(view, settings)
        self._divisions: dict[Any, Folds] = {}
        for point in self.points():
            try:
                self._divisions[point] = self.divide(point)
            except InputError as error:
                self.warnings.append(f"{self.key} leaves out {point}: {error}")

    def points(self) -> Sequence[Any]:
        raise NotImplementedError

    def divide(self, point: Any) -> Folds:
        raise NotImplementedError

    @property
    def is_wanted(self) -> bool:
        return bool(self._divisions)

    @property
    def fits(self) -> int:
        return sum(len(folds.parts) for folds in self._divisions.values())

    def k_folds(self, k: int) -> Folds:
        split = self.settings.split
        blocks = isinstance(split, KFold) and split.blocks
        return KFold(k, blocks=blocks).divide(self.events, self.folds.is_test, self.settings.seed)

    async def retrain(self, subject: Subject) -> dict[Any, Trained]:
        trainer, trained = subject.trainer, subject.trained

        async def on(folds: Folds) -> Trained | MethodError:
            try:
                members = await together(Member.train(trainer, trained.setting, part) for part in folds.parts)
            except MethodError as error:
                return error
            return Trained.of(trained.view.with_folds(folds), trained.metric, members)

        retrained = {}
        for point, outcome in zip(self._divisions, await together(map(on, self._divisions.values())), strict=True):
            if isinstance(outcome, MethodError):
                subject.warnings.append(f"{self.key} leaves out {point}: {outcome.problem}")
            else:
                retrained[point] = outcome
        return retrained


def training_events(folds: Folds) -> int:
    return round(np.mean([len(part.train) for part in folds.parts]))


def listed_or_default(given: Any, default: Sequence[Any], place: str) -> Sequence[Any]:
    """The points that a user lists, the default ones for true, or none for false."""
    if isinstance(given, Sequence | np.ndarray) and not isinstance(given, str):
        return list(given)
    return default if values.flag(given, place) else ()
