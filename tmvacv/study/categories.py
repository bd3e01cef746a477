"""A study in categories: each one's events, and a method's procedures in all of them, joined into one result."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tmvacv.errors import InputError, MethodError, first_few, inside
from tmvacv.evaluation import test_set
from tmvacv.evaluation.cross_validation import CrossValidation
from tmvacv.evaluation.overtraining import overtraining_of
from tmvacv.evaluation.settings import StudySettings
from tmvacv.events.checks import check_target_varies
from tmvacv.events.columns import constant_columns
from tmvacv.events.variable import Variable
from tmvacv.execution.runner import Runner, together
from tmvacv.run.summary import MethodSummary
from tmvacv.splits.folds import check_rows
from tmvacv.splits.view import View
from tmvacv.study.procedure import Finished, Procedure, usable_metrics
from tmvacv.study.reported_metrics import reported_metrics
from tmvacv.training.model_files import join_model_files
from tmvacv.training.stitched import stitched
from tmvacv.training.trainer import Trainer


def category_views(whole: View) -> dict[str, View]:
    """Each has the study's folds and test set, and the variables that vary among its other events."""
    events, views = whole.events, {}
    assert events.category is not None
    if not whole.folds.keeps_parts:
        raise InputError(f"need a KFold or HoldOut split, and not {whole.folds.kind}", "events.categories")
    for index, name in enumerate(events.categories):
        view = whole.select(events.category == index, range(len(events.variables)))
        with inside(f"events.categories.{name}"):
            _check_size(view, has_test_set=bool(len(whole.folds.test)))
            check_target_varies(view.events.target, view.folds.pool, "all of its events")
            constant = constant_columns(view.events.x, view.folds.pool)
            if len(constant) == len(events.variables):
                raise InputError("every variable is constant in it, so there is nothing to learn from")
        views[name] = view.with_variables([j for j in range(len(events.variables)) if j not in constant])
    return views


def _check_size(view: View, has_test_set: bool) -> None:
    events, folds, remedy = view.events, view.folds, "join it with another category, or leave it out"
    if not len(events):
        unseen = "" if events.missing is None else ". A cut sees a NaN or an absent element, and not its placeholder"
        raise InputError(f"has 0 events; correct its cut, or leave it out{unseen}")
    try:
        check_rows(events, folds.pool, "the non-test set", remedy, training=True)
        if has_test_set:
            check_rows(events, folds.test, "the test set", remedy)
        for part in [*folds.parts, *filter(None, [folds.swap])]:
            check_rows(events, part.validation, part.name, remedy)
            check_rows(events, part.train, f"the training set of {part.name}", remedy, training=True)
    except InputError as error:
        counts = ", ".join(
            f"{len(rows):,} {name}" for name, rows in events.rows_by_class(np.arange(len(events))).items()
        )
        raise InputError(f"is too small to train, with {counts} events: {error.problem}") from None


def category_notes(whole: View, views: Mapping[str, View]) -> Iterator[str]:
    events = whole.events
    if outside := len(events) - sum(len(view.events) for view in views.values()):
        rows = "elements" if events.elements_of else "events"
        yield f"{outside:,} of {len(events):,} {rows} are in no category; they are not trained on, and score NaN"
    for name, view in views.items():
        if constant := [f'"{v.name}"' for v in events.variables if v not in view.events.variables]:
            verb = "is" if len(constant) == 1 else "are"
            yield f"in {name}: {first_few(constant)} {verb} constant, and left out there"


def joined_warnings(by_category: Mapping[str, Sequence[str]]) -> list[str]:
    """Each warning once, with the categories that have it, unless all do."""
    where: dict[str, list[str]] = {}
    for name, warnings in by_category.items():
        for warning in warnings:
            where.setdefault(warning, []).append(name)
    return [
        text if len(names) == len(by_category) else f"in {', '.join(names)}: {text}" for text, names in where.items()
    ]


class InCategories:
    """Stands for a method's Procedure. `view` has the events of all categories, and `variables` the method's order."""

    def __init__(
        self, procedures: Mapping[str, Procedure], view: View, variables: Sequence[Variable], settings: StudySettings
    ) -> None:
        self._procedures, self._view, self._variables, self._settings = procedures, view, variables, settings
        self._first = next(iter(procedures.values()))
        self.name, self.fits = self._first.name, sum(procedure.fits for procedure in procedures.values())

    async def check_options(self, runner: Runner) -> None:
        await together(procedure.check_options(runner) for procedure in self._procedures.values())

    async def run(self, runner: Runner, earlier: Mapping[str, Finished]) -> Finished:
        async def attempt(category: str) -> Finished | Exception:
            own = {name: method.categories[category] for name, method in earlier.items()}
            try:
                return await self._procedures[category].run(runner, own)
            except MethodError as error:  # the others go on, so that their fits are in the cache for the next run
                return MethodError(self.name, f"in the category {category}, {error.problem}")

        finished = {}
        for category, outcome in zip(self._procedures, await together(map(attempt, self._procedures)), strict=True):
            if isinstance(outcome, Exception):
                raise outcome
            finished[category] = outcome
        return await self._joined(finished, runner)

    async def _joined(self, categories: dict[str, Finished], runner: Runner) -> Finished:
        settings, parts = self._settings, list(categories.values())
        used = {variable for part in parts for variable in part.trained.view.events.variables}
        variables = [variable for variable in self._variables if variable in used]
        view = self._view.with_variables([self._view.events.variables.index(variable) for variable in variables])
        trainer = Trainer(self.name, self._first.space, view, settings.seed, runner)
        trained = stitched(view, [part.trained for part in parts])
        files = await join_model_files(trainer, trained, [part.files for part in parts])
        failures = {f"{name}.{key}": cause for name, part in categories.items() for key, cause in part.failures.items()}
        metrics = usable_metrics(
            reported_metrics([settings.search.target, *settings.metrics], view)[0], trained, failures
        )
        validation = CrossValidation(trained)
        summary = MethodSummary(
            type=trained.setting.kind,
            engine=trained.setting.engine,
            parameters={},
            member_parameters=[],
            member_weights=[],
            best_member=None,
            score=trained.scale.name,
            search=None,
            validation=validation.records(metrics),
            test=test_set.model_values(trained, [validation.fit(metric) for metric in metrics]),
            averaging={},
            criteria={},
            overtraining=await overtraining_of(trainer, trained),
            models=files.paths,
            variables=list(map(str, variables)),
            categories={name: part.summary for name, part in categories.items()},
        )
        if files.class_paths:
            summary["class_models"] = files.class_paths
        nested = stitched(view, [part.nested for part in parts if part.nested]) if parts[0].nested else None
        if nested:
            summary["nested"] = CrossValidation(nested).records(metrics)
        warnings = joined_warnings({name: part.warnings for name, part in categories.items()})
        warnings = list(dict.fromkeys(warnings + files.warnings))
        return Finished(trainer, trained, nested, files, summary, warnings, failures, categories)
