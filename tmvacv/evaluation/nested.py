"""Nested cross-validation: all choices again inside each fold, so that they cannot bias that fold's value."""

from dataclasses import replace

from tmvacv.execution.runner import together
from tmvacv.splits.folds import Folds, Part
from tmvacv.training.elimination import Elimination
from tmvacv.training.members import Member, Trained
from tmvacv.training.plan import TrainingPlan
from tmvacv.training.trainer import Trainer
from tmvacv.training.trials import tune


class NestedSearch:
    def __init__(self, plan: TrainingPlan, elimination: Elimination | None, folds: Folds) -> None:
        self._plan, self._elimination = plan, elimination
        self._folds = folds.with_parts(folds.k)
        # For each outer fold, the folds that its search validates on. With nothing to choose there is no search.
        numbers = range(folds.k if plan.chooses or elimination else 0)
        self._inner = {outer: [inner for inner in numbers if inner != outer] for outer in numbers}

    @property
    def fits(self) -> int:
        rounds = self._trials(self._plan) + (self._elimination.fits(1) if self._elimination else 0)
        return sum(rounds * len(inner) + 1 for inner in self._inner.values())

    @staticmethod
    def _trials(plan: TrainingPlan) -> int:
        return plan.trials if plan.chooses else 0

    async def train(self, trainer: Trainer, trained: Trained) -> Trained:
        """A member for each fold, whose variables and options were chosen without that fold.

        `trainer` has all variables to choose from.
        """
        members = await together(self._member(trainer, outer) for outer in self._inner)
        view = trained.view.with_folds(self._folds)
        return Trained.of(view, trained.metric, members or trained.members[: self._folds.k])

    async def _member(self, trainer: Trainer, outer: int) -> Member:
        part, plan = self._folds.parts[outer], self._plan
        fold = self._folds.fold[part.train]
        parts = [Part.holding_out(f"fold {i} without fold {outer}", part.train, fold == i) for i in self._inner[outer]]
        if self._elimination:
            trainer = (await self._elimination.choose(trainer, parts)).trainer
            plan = TrainingPlan.of(trainer.space, plan.search, self._folds)
            trainer.progress.repeat(trainer.name, (self._trials(plan) - self._trials(self._plan)) * len(parts))
        point = (await tune(trainer, replace(plan, parts=parts))).chosen if plan.chooses else trainer.space.centre()
        return await Member.train(trainer, trainer.space.setting(point), part)
