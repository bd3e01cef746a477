"""All that happens to one method: the plan, and the steps that carry it out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, cast

from tmvacv.errors import MethodError
from tmvacv.evaluation import test_set, warnings
from tmvacv.evaluation.criteria import criteria_of
from tmvacv.evaluation.cross_validation import CrossValidation
from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Subject
from tmvacv.evaluation.nested import NestedSearch
from tmvacv.evaluation.overtraining import overtraining_of
from tmvacv.evaluation.settings import StudySettings
from tmvacv.execution.runner import Runner
from tmvacv.methods.space import Space
from tmvacv.run.summary import MethodSummary
from tmvacv.splits.view import View
from tmvacv.stats.metrics.custom import AnyMetric, Metric, tolerant
from tmvacv.training.elimination import Elimination
from tmvacv.training.members import Trained, train_members
from tmvacv.training.model_files import ModelFiles, build_model_files
from tmvacv.training.plan import TrainingPlan
from tmvacv.training.trainer import Trainer
from tmvacv.training.trials import tune


@dataclass(frozen=True, eq=False)
class Finished:
    """failures: why a diagnostic or a user's metric is left out, by its key in the summary."""

    trainer: Trainer
    trained: Trained
    nested: Trained | None
    files: ModelFiles
    summary: MethodSummary
    warnings: list[str]
    failures: dict[str, str]
    categories: dict[str, "Finished"] = field(default_factory=dict)

    @property
    def contents(self) -> dict[str, bytes]:
        """Of all its model files, by their path."""
        parts = [self, *self.categories.values()]
        return {path: xml for part in parts for path, xml in part.files.contents.items()}


class Learnt(NamedTuple):
    """entries: what the summary says of the choices that led to the members."""

    trainer: Trainer
    trained: Trained
    entries: dict[str, Any]
    warnings: list[str]


class Procedure:
    """`metrics` are reported for it as far as its score allows."""

    def __init__(
        self,
        name: str,
        space: Space,
        view: View,
        settings: StudySettings,
        metrics: list[AnyMetric],
        diagnostics: list[Diagnostic[Any]],
        category: str = "",
    ) -> None:
        self.name, self.space, self._view, self._settings, self._metrics = name, space, view, settings, metrics
        self._diagnostics, self._category = diagnostics, category
        self._training, self._elimination = self._plan_for(space), None
        if wanted := space.method.select_variables:
            self._elimination = Elimination(len(view.events.variables), wanted, settings.search)
        self._nested = NestedSearch(self._training, self._elimination, view.folds) if settings.search.nested else None

    def _plan_for(self, space: Space) -> TrainingPlan:
        return TrainingPlan.of(space, self._settings.search, self._view.folds, refit=self._settings.refit)

    @property
    def fits(self) -> int:
        choosing = self._elimination.fits(len(self._view.folds.first_parts)) if self._elimination else 0
        return choosing + sum(step.fits for step in [self._training, self._nested, *self._diagnostics] if step)

    def trainer(self, runner: Runner) -> Trainer:
        return Trainer(self.name, self.space, self._view, self._settings.seed, runner, self._category)

    async def check_options(self, runner: Runner) -> None:
        await self.trainer(runner).check_options()

    async def run(self, runner: Runner, earlier: Mapping[str, Finished]) -> Finished:
        """`earlier` has the methods that a combination can take."""
        trainer, trained, entries, about_training = await self._learn(runner, earlier)
        files = await build_model_files(trainer, trained)

        task, failures = self._view.events.task, dict[str, str]()
        metrics = usable_metrics(self._metrics, trained, failures)
        main = [metric for metric in metrics if metric.name in (*task.main_metrics, trained.metric.name)]
        subject = Subject(trainer, trained, metrics, main, [*files.warnings, *about_training])
        summary, found = await self._summary(subject, files), subject.warnings
        found += warnings.about_power(self.space, trained, summary["validation"][task.reference_metric])
        found += warnings.about_overtraining(summary["overtraining"], trained.folds.routes)

        if nested := await self._learn_nested(runner, trained, earlier):
            entries["nested"] = CrossValidation(nested).records(metrics)
        entries |= {step.key: await _record_of(step, subject, failures) for step in self._diagnostics}
        found += [f"{key} is left out: {cause}" for key, cause in failures.items()]
        return Finished(trainer, trained, nested, files, cast(MethodSummary, {**summary, **entries}), found, failures)

    async def _learn(self, runner: Runner, earlier: Mapping[str, Finished]) -> Learnt:
        trainer, plan, settings = self.trainer(runner), self._training, self._settings
        chosen = await self._elimination.choose(trainer, trainer.folds.first_parts) if self._elimination else None
        if chosen:
            trainer, plan = chosen.trainer, self._plan_for(chosen.trainer.space)
            runner.progress.repeat(self.name, plan.fits - self._training.fits)  # a grid may depend on the variables
        tuning = await tune(trainer, plan)
        trained = await train_members(trainer, plan, tuning, refit=settings.refit, averaging=settings.average)
        entries: dict[str, Any] = {"search": tuning.record(trainer.space)}
        if self._category or self.space.method.variables or chosen:
            entries["variables"] = list(map(str, trained.view.events.variables))
        if chosen:
            entries["selection"] = chosen.record
        found = [*(chosen.warnings if chosen else ()), *warnings.about_training(trainer.space, tuning, trained)]
        return Learnt(trainer, trained, entries, found)

    async def _learn_nested(self, runner: Runner, trained: Trained, earlier: Mapping[str, Finished]) -> Trained | None:
        return await self._nested.train(self.trainer(runner), trained) if self._nested else None

    async def _summary(self, subject: Subject, files: ModelFiles) -> MethodSummary:
        trained = subject.trained
        overtraining = await overtraining_of(subject.trainer, trained)  # first, while little else is in memory
        validation = CrossValidation(trained)
        summary = MethodSummary(
            type=trained.setting.kind,
            engine=trained.setting.engine,
            parameters=trained.setting.parameters,
            member_parameters=[member.setting.parameters for member in trained.members],
            member_weights=trained.member_weights.tolist(),
            best_member=trained.best,
            score=trained.scale.name,
            search=None,
            validation=validation.records(subject.metrics),
            test=test_set.model_values(trained, [validation.fit(metric) for metric in subject.metrics]),
            averaging=test_set.ways_to_average(trained, [validation.fit(metric) for metric in subject.main_metrics]),
            criteria=await criteria_of(subject.trainer, trained),
            overtraining=overtraining,
            models=files.paths,
        )
        return {**summary, "class_models": files.class_paths} if files.class_paths else summary


def usable_metrics(metrics: list[AnyMetric], trained: Trained, failures: dict[str, str]) -> list[AnyMetric]:
    """A user's metric that is only reported may fail, and costs only itself."""
    return [
        tolerant(metric, failures) if isinstance(metric, Metric) and metric != trained.metric else metric
        for metric in metrics
        if metric.applies_to(trained.scale)
    ]


async def _record_of(diagnostic: Diagnostic[Any], subject: Subject, failures: dict[str, str]) -> Any:
    """A diagnostic is not worth the method's other results."""
    try:
        return await diagnostic.measure(subject)
    except Exception as error:
        failures[diagnostic.key] = error.problem if isinstance(error, MethodError) else str(error)
        return None
