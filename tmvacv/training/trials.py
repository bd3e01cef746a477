"""Validates the points that a search proposes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tmvacv.errors import InputError, RunError
from tmvacv.execution.runner import together
from tmvacv.jobs.fit import Job, Outcome, Try
from tmvacv.methods.space import Point, Setting
from tmvacv.options.types import as_string
from tmvacv.splits.assignment import derived_seed
from tmvacv.splits.folds import Part
from tmvacv.stats.metrics import Builtin
from tmvacv.support.values import Array
from tmvacv.training.plan import Judge, Shortcuts
from tmvacv.training.search import Trial, run_search
from tmvacv.training.trainer import Trainer


async def tune(trainer: Trainer, parts: Sequence[Part]) -> list[Trial]:
    """Search on these parts. At least one of the trials is complete."""
    shortcuts = Shortcuts.of(trainer.space, trainer.search, trainer.yardstick.folds)
    # With nothing to show, failures that were recalled get another chance: their cause may be mended.
    for recall_failures in (True, False):
        validator = _Validator(trainer, shortcuts, parts, Judge(trainer.search.sign), recall_failures)
        seed = derived_seed(trainer.seed, "search")
        trials = await run_search(shortcuts.space, trainer.search, validator.validate, seed, stepwise=shortcuts.prune)
        if not all(trial.failure for trial in trials):
            return trials
        trainer.runner.progress.repeat(trainer.name, len(trials) * len(parts))
    what = f"all {len(trials)} trials failed, the first in" if len(trials) > 1 else "the training failed in"
    raise RunError(f"methods.{trainer.name}: {what} {trials[0].failure}. See logs/{trainer.name}.log")


@dataclass(frozen=True)
class _Validator:
    trainer: Trainer
    shortcuts: Shortcuts
    parts: Sequence[Part]
    judge: Judge
    recall_failures: bool

    async def validate(self, points: Sequence[Point], first: int) -> list[Trial]:
        stops = self.judge.allows_stopping  # asked first, so that no trial is judged by one that ran beside it
        trials = await together(self._trial(point, number, stops) for number, point in enumerate(points, first))
        self.judge.learn(trials)
        return trials

    async def _trial(self, point: Point, number: int, stops: bool) -> Trial:
        """`stops`: leave out the stages that the first round shows to be far past the best."""
        trainer, shortcuts = self.trainer, self.shortcuts
        stages, table, done = shortcuts.stages, list[Array](), 0
        point = point | ({shortcuts.axis: stages[-1]} if shortcuts.axis else {})
        try:
            setting = trainer.space.trainable(point)
        except InputError as error:
            return self._cut_short(Trial(point, failure=f"the options: {error}"), 0)
        for upto in shortcuts.rounds(len(self.parts)):
            parts, first, done = self.parts[done:upto], not done, upto
            reach = shortcuts.reach if stops and done == 1 else math.inf  # several parts stop only on their mean
            outcomes = await together(self._outcome(setting, part, number, stages, reach) for part in parts)
            for part, outcome in zip(parts, outcomes, strict=True):
                if outcome.failure:
                    return self._cut_short(Trial(point, failure=f"{part.name}: {outcome.failure}"), done)
            table += self._figures(setting, parts, outcomes)
            figures = np.array([row[: min(map(len, table))] for row in table])  # folds × stages
            merits = np.where(np.isfinite(figures), trainer.search.sign * figures, -np.inf)
            merit = merits.mean(axis=0)
            if merit.max() == -np.inf:
                problem = f"the metric: {trainer.search.target.name} is not a finite number"
                return self._cut_short(Trial(point, failure=problem), done)
            best = int(merit.argmax())
            folds = tuple(figures[:, best].tolist())
            if shortcuts.axis:
                point = point | {shortcuts.axis: stages[best]}
            if stops and first:
                stages = stages[: max(best + 1, shortcuts.worth_scoring(merit))]
            if done < len(self.parts) and (expected := self.judge.hopeless(folds)) is not None:
                return self._cut_short(Trial(point, folds, expected=expected), done)
        if len(stages) == best + 1 < len(shortcuts.stages):  # over all parts it was still rising where it stopped
            trainer.runner.progress.repeat(trainer.name, len(self.parts))
            return await self._trial(point, number, stops=False)
        if not stops and shortcuts.reach < math.inf:
            self.judge.harmed.append(shortcuts.stopping_harms(merits))
        return Trial(point, folds)

    def _cut_short(self, trial: Trial, done: int) -> Trial:
        self.trainer.runner.progress.skip(self.trainer.name, len(self.parts) - done)
        return trial

    @property
    def _measured_by_workers(self) -> bool:
        trainer = self.trainer
        by_fold = isinstance(trainer.search.target, Builtin) and trainer.yardstick.folds.kind != "LeaveOneOut"
        return by_fold and self.shortcuts.drops_models

    async def _outcome(
        self, setting: Setting, part: Part, number: int, stages: tuple[float, ...], reach: float
    ) -> Outcome:
        trainer = self.trainer
        job: Job = (fit := await trainer.job(setting, part))
        if self.shortcuts.drops_models:
            metric = trainer.search.target if self._measured_by_workers else None
            assert metric is None or isinstance(metric, Builtin)
            job = Try(**vars(fit), metric=metric, yields=trainer.yardstick.blind_yields, stages=stages, reach=reach)
        title = f"trial {number}, {part.name}: {as_string(setting.options)}"
        outcome = await trainer.runner.do(job, trainer.name, title, planned=True, recall_failure=self.recall_failures)
        return Outcome(outcome.values, failure=outcome.failure)  # any model stays in the cache

    def _figures(self, setting: Setting, parts: Sequence[Part], outcomes: list[Outcome]) -> list[Array]:
        """For each fold, the metric at each stage."""
        values = [outcome.values for outcome in outcomes]
        if self._measured_by_workers:
            return values
        validations = self.trainer.yardstick.validations(parts, values, setting.scale, blind=True)
        return [np.array([self.trainer.search.target.value(scored)]) for scored in validations]
