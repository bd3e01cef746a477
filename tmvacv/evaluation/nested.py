"""Nested cross-validation: the whole search again inside each fold, so that it cannot bias that fold's value."""

from dataclasses import replace

from tmvacv.execution.runner import together
from tmvacv.splits.folds import Folds, Part
from tmvacv.training.members import Member, Trained
from tmvacv.training.plan import TrainingPlan
from tmvacv.training.trainer import Trainer
from tmvacv.training.trials import tune


class NestedSearch:
    def __init__(self, plan: TrainingPlan, folds: Folds) -> None:
        self._plan, self._folds = plan, replace(folds, parts=folds.parts[: folds.k])
        # For each outer fold, the folds that its search validates on. With nothing to choose there is no search.
        numbers = range(folds.k if plan.chooses else 0)
        self._inner = {outer: [inner for inner in numbers if inner != outer] for outer in numbers}

    @property
    def fits(self) -> int:
        return sum(self._plan.trials * len(inner) + 1 for inner in self._inner.values())

    async def train(self, trainer: Trainer, trained: Trained) -> Trained:
        """A member for each fold, whose options were searched without that fold."""
        members = await together(self._member(trainer, outer) for outer in self._inner)
        view = trained.view.with_folds(self._folds)
        return Trained.of(view, trained.metric, members or trained.members[: self._folds.k])

    async def _member(self, trainer: Trainer, outer: int) -> Member:
        part = self._folds.parts[outer]
        fold = self._folds.fold[part.train]
        parts = [Part.holding_out(f"fold {i} without fold {outer}", part.train, fold == i) for i in self._inner[outer]]
        tuning = await tune(trainer, replace(self._plan, parts=parts))
        return await Member.train(trainer, trainer.space.setting(tuning.chosen), part)
