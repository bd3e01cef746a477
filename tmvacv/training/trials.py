"""Validates the points that a search proposes, and chooses among them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tmvacv.errors import InputError, MethodError
from tmvacv.execution.runner import together
from tmvacv.jobs.job import Outcome
from tmvacv.jobs.staged_fit import StagedFit
from tmvacv.methods.space import Point
from tmvacv.options.setting import Setting
from tmvacv.options.types import as_string
from tmvacv.splits.folds import Part
from tmvacv.stats.metrics.metric import BuiltIn
from tmvacv.support.hashing import derived_seed
from tmvacv.support.values import Array
from tmvacv.training.plan import TrainingPlan
from tmvacv.training.pruning import Pruner, checkpoints
from tmvacv.training.samplers import run_search
from tmvacv.training.search import Trial, Tuning
from tmvacv.training.trainer import Trainer


async def tune(trainer: Trainer, plan: TrainingPlan) -> Tuning:
    """Search on the plan's parts. At least one of the trials is complete."""
    seed = derived_seed(trainer.seed, "search")
    # With nothing to show, failures that were recalled get another chance: their cause may be mended.
    for recall_failures in (True, False):
        validator = _Validator(trainer, plan, Pruner(plan.search.sign), recall_failures)
        trials = await run_search(plan.space, plan.search, validator.validate, seed, stepwise=plan.prunes)
        if not all(trial.failure for trial in trials):
            return Tuning.of(trainer.space, plan.search, trials)
        if recall_failures:
            trainer.progress.repeat(trainer.name, len(trials) * len(plan.parts))
    what = f"all {len(trials)} trials failed, the first in" if len(trials) > 1 else "the training failed in"
    raise MethodError(trainer.name, f"{what} {trials[0].failure}. See logs/{trainer.name}.log")


@dataclass(frozen=True)
class _Validator:
    trainer: Trainer
    plan: TrainingPlan
    pruner: Pruner
    recall_failures: bool

    async def validate(self, points: Sequence[Point], first: int) -> list[Trial]:
        stops = self.pruner.allows_stopping  # asked first, so that no trial is judged by one that ran beside it
        trials = await together(self._trial(point, number, stops) for number, point in enumerate(points, first))
        self.pruner.learn(trials)
        return trials

    async def _trial(self, point: Point, number: int, stops: bool) -> Trial:
        """`stops`: leave out the stages that the first checkpoint shows to be far past the best."""
        search, stages, all_parts = self.plan.search, self.plan.stages, self.plan.parts
        values = stages.values if stages else ()
        if stages:
            point = point | {stages.option: values[-1]}
        try:
            setting = self.trainer.space.trainable(point)
        except InputError as error:
            return self._cut_short(Trial(point, failure=f"the options: {error}"), 0)
        rows: list[Array] = []  # for each fold so far, the metric at each stage
        ends = checkpoints(len(all_parts)) if self.plan.prunes else [len(all_parts)]
        for start, done in zip([0, *ends], ends, strict=False):
            parts = all_parts[start:done]
            # Several parts stop only on their mean.
            reach = stages.reach if stages and stages.reach and stops and done == 1 else math.inf
            outcomes = await together(self._outcome(setting, part, number, values, reach) for part in parts)
            for part, outcome in zip(parts, outcomes, strict=True):
                if outcome.failure:
                    return self._cut_short(Trial(point, failure=f"{part.name}: {outcome.failure}"), done)
            rows += self._metric_by_fold(setting, parts, outcomes)
            table = np.array([row[: min(map(len, rows))] for row in rows])
            merits = np.where(np.isfinite(table), search.sign * table, -np.inf)
            merit = merits.mean(axis=0)
            if merit.max() == -np.inf:
                problem = f"the metric: {search.target.name} is not a finite number"
                if (self.trainer.events.weight < 0).any():
                    problem += "; negative weights may outweigh the others in a fold"
                return self._cut_short(Trial(point, failure=problem), done)
            best = int(merit.argmax())
            folds = tuple(table[:, best].tolist())
            if stages:
                point = point | {stages.option: values[best]}
                if stops and not start:
                    values = values[: max(best + 1, stages.worth_scoring(merit))]
            if done < len(all_parts) and (expected := self.pruner.hopeless(folds)) is not None:
                return self._cut_short(Trial(point, folds, expected=expected), done)
        if stages and len(values) == best + 1 < len(stages.values):  # it was still rising where it stopped
            self.trainer.progress.repeat(self.trainer.name, len(all_parts))
            return await self._trial(point, number, stops=False)
        if stages and stages.reach and not stops:
            self.pruner.harmed.append(stages.stopping_harms(merits))
        return Trial(point, folds)

    def _cut_short(self, trial: Trial, done: int) -> Trial:
        self.trainer.progress.skip(self.trainer.name, len(self.plan.parts) - done)
        return trial

    @property
    def _metric_for_workers(self) -> BuiltIn | None:
        """None if the workers give scores, which are measured here."""
        target = self.plan.search.target
        is_possible = self.plan.drops_models and self.trainer.folds.measures_each_part
        return target if is_possible and isinstance(target, BuiltIn) else None

    async def _outcome(
        self, setting: Setting, part: Part, number: int, stages: tuple[float, ...], reach: float
    ) -> Outcome:
        trainer = self.trainer
        job = await trainer.fit_job(setting, part)
        if self.plan.drops_models:
            yields = trainer.view.blind_yields
            job = StagedFit(**vars(job), metric=self._metric_for_workers, yields=yields, stages=stages, reach=reach)
        title = f"trial {number}, {part.name}: {as_string(setting.options)}"
        outcome = await trainer.attempt(job, title, planned=True, recall_failure=self.recall_failures)
        return Outcome(outcome.values, failure=outcome.failure)  # any model stays in the cache

    def _metric_by_fold(self, setting: Setting, parts: Sequence[Part], outcomes: list[Outcome]) -> list[Array]:
        values = [outcome.values for outcome in outcomes]
        if self._metric_for_workers:
            return values
        view, metric = self.trainer.view, self.plan.search.target
        values = [view.events.task.shaped(flat) for flat in values]
        return [np.array([metric.value(one)]) for one in view.validation_sets(parts, values, setting.scale, blind=True)]
