"""The Study: it checks and plans, runs each method's procedure, and writes it all down."""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from tmvacv.errors import Error, InputError, RunError, inside
from tmvacv.evaluation.diagnostics.fold_scan import parse_fold_scan
from tmvacv.evaluation.diagnostics.learning_curve import parse_learning_curve
from tmvacv.evaluation.settings import StudySettings
from tmvacv.events.categories import NONE
from tmvacv.events.reading import first_notes
from tmvacv.events.table import Events
from tmvacv.execution.choosing import DAY, choose_pool
from tmvacv.execution.pools import Local
from tmvacv.execution.progress import Progress
from tmvacv.execution.runner import NeedsNewFits, Runner, together
from tmvacv.methods.method import Method
from tmvacv.methods.space import Space
from tmvacv.report.outputs import draw_all
from tmvacv.run.directory import RunDirectory
from tmvacv.run.identity import identity_of
from tmvacv.run.layout import SUMMARY
from tmvacv.run.result import Result
from tmvacv.run.scores import score_trees
from tmvacv.run.summary import Outline, Summary
from tmvacv.run.yields import why_no_yields
from tmvacv.sensitivity.varied_scores import VariationScorer
from tmvacv.splits.kfold import KFold
from tmvacv.splits.split import Split
from tmvacv.splits.view import View
from tmvacv.stats.metrics.custom import Metric, parse_metric
from tmvacv.stats.metrics.significance import Significance
from tmvacv.stats.scales import SOFTMAX
from tmvacv.study import checks
from tmvacv.study.categories import InCategories, category_notes, category_views, joined_warnings
from tmvacv.study.input_warnings import dropped_entries
from tmvacv.study.leaks import leak_warnings
from tmvacv.study.procedure import Finished, Procedure
from tmvacv.study.scope import Scope
from tmvacv.study.summarising import events_record, summarise
from tmvacv.support import values
from tmvacv.support.log import log
from tmvacv.support.memory import free_bytes
from tmvacv.training.search import Search


class Study:
    """What to train, and how to measure it. All is checked here, before any training.

    events: they also say what is learnt: two classes, several, or a target.
    methods: a method for each name; a name has letters, digits and _.
    split: how the events are divided; by default five folds and a fifth for the test.
    search: how options that are given as ranges or choices get their values.
    seed: decides the split, the search and the networks' starting weights.
    metrics: more metrics to report, by name or as a Metric.
    average: "mean"; or "weighted" by the log odds of the members' validation AUC, or by their 1/RMS²; or "margin",
        which makes the average one plain forest or network, as CMSSW, ATLAS's converter and XGBoost need.
    refit: also train one model on all non-test events.
    importance: measure each variable's importance, by permutation.
    fold_scan: numbers of folds to compare, or True for 2, 3, 5 and 10.
    learning_curve: fractions of the training events to train on, or True for 0.1, 0.2, 0.4, 0.7 and 1.
    name: the report's title. By default it is the name of the study file, or else of the run directory.

    `fits` has the number of fits for each method, and `warnings` those that are known before any training.

    >>> events = cv.toys.Gaussians().draw(1000)
    >>> cv.Study(events, {"bdt": cv.BDT(MaxDepth=cv.Range(2, 4)), "mlp": cv.MLP()}).fits
    {'bdt': 15, 'mlp': 5}
    """

    def __init__(
        self,
        events: Events,
        methods: Mapping[str, Method],
        *,
        split: Split | None = None,
        search: Search | None = None,
        seed: int = 1,
        metrics: Sequence[str | Metric] = (),
        average: str = "mean",
        refit: bool = False,
        importance: bool = True,
        fold_scan: bool | Sequence[int] = False,
        learning_curve: bool | Sequence[float] = False,
        name: str | None = None,
    ) -> None:
        self.name = None if name is None else str(name).strip()
        self.events = values.instance(events, Events, "events")
        self.split = values.instance(KFold() if split is None else split, Split, "split")
        self.search = values.instance(Search() if search is None else search, Search, "search")
        self.seed = values.whole(seed, "seed", at_least=0)
        extra = [parse_metric(metric, f"metrics[{i}]") for i, metric in enumerate(values.listed(metrics))]
        checks.check_metrics([self.search.target, *extra], events.task, "metrics")
        self._settings = settings = StudySettings(
            split=self.split,
            search=self.search,
            seed=self.seed,
            metrics=extra,
            average=values.one_of(average, ("mean", "weighted", "margin"), "average"),
            refit=values.flag(refit, "refit"),
            importance=values.flag(importance, "importance"),
            fold_scan=parse_fold_scan(fold_scan),
            learning_curve=parse_learning_curve(learning_curve),
        )
        with inside("split"):
            self.folds = self.split.realise(events, self.seed)
        if events.variations and not self.folds.routes:
            raise InputError(
                "need a KFold split, as only its routed model may score training events",
                "events.variations",
            )
        self._view = whole = View(events, self.folds)
        checks.check_methods(methods, events)
        self._methods, self._variables = dict(methods), {}
        for name, method in methods.items():
            with inside(f"methods.{name}"):
                self._variables[name] = checks.method_variables(method, events)
        self._categories = category_views(whole) if events.categories else {}
        views = self._categories or {"": whole}
        self._scopes = [Scope(name, view, methods, self._variables, settings) for name, view in views.items()]
        self.fits = {procedure.name: procedure.fits for procedure in self._procedures()}
        if (total := sum(self.fits.values())) > checks.MOST_FITS:
            raise InputError(f"the study needs {total:,} fits, and the limit is {checks.MOST_FITS:,}; use fewer trials")
        self.warnings = [*events.notes, *self.folds.warnings, *dropped_entries(events)]
        self.warnings += category_notes(whole, self._categories) if self._categories else []
        self.warnings += joined_warnings({scope.category: scope.warnings() for scope in self._scopes})
        self.warnings += leak_warnings(events, self.folds)
        if any(isinstance(metric, Significance) for metric in (self.search.target, *extra)):
            self.warnings += filter(None, [why_no_yields(self.outline())])

    @property
    def search(self) -> Search:
        return self._search

    @search.setter
    def search(self, given: Search) -> None:
        self._search = given.for_task(self.events.task)
        checks.check_metrics([self._search.target], self.events.task, "search.metric")

    def _procedures(self) -> list[Procedure | InCategories]:
        settings = replace(self._settings, search=self.search, seed=self.seed)  # a script may have changed these

        def procedure(name: str) -> Procedure | InCategories:
            each = {scope.category: scope.procedure(name, settings) for scope in self._scopes}
            return (
                InCategories(each, self._categorised, self._variables[name], settings) if self._categories else each[""]
            )

        return [procedure(name) for name in self._methods]

    @functools.cached_property
    def _categorised(self) -> View:
        """The events that are in a category."""
        assert self.events.category is not None
        keep = self.events.category != NONE
        return self._view if keep.all() else self._view.select(keep, range(len(self.events.variables)))

    @property
    def _for_workers(self) -> Events:
        """A variation may hold a tree or a frame, which cannot be sent."""
        return replace(self.events, variations={}) if self.events.variations else self.events

    @property
    def _spaces(self) -> dict[str, Space]:
        """With categories, those of the first."""
        return {name: space for name, (space, _) in self._scopes[0].methods.items()}

    def _check_memory(self, limit: int) -> None:
        for scope in self._scopes:
            for name, (space, view) in scope.methods.items():
                with inside(f"methods.{name}"):
                    checks.check_memory(space, view, self._settings.refit, limit)

    def describe(self) -> dict[str, Any]:
        """Returns the study as its file writes it, with every default filled in.

        >>> cv.load_study("study.yml").describe()["split"]
        {'type': 'KFold', 'k': 5, 'test': 0.2, 'repeats': 1, 'blocks': False}
        """
        settings = self._settings
        return {
            "version": 1,
            "events": dict(self.events.source),
            "split": self.split.describe(),
            "methods": {name: space.describe() for name, space in self._spaces.items()},
            "search": self.search.describe(),
            "seed": self.seed,
            "metrics": [metric.name for metric in settings.metrics],
            "average": settings.average,
            "refit": settings.refit,
            "importance": settings.importance,
            "fold_scan": settings.fold_scan,
            "learning_curve": settings.learning_curve,
        }

    def outline(self) -> Outline:
        """The part of the summary that is known before the first fit."""
        return Outline(study=self.describe(), events=events_record(self._view, self._categories), fits=self.fits)

    def check(self) -> None:
        """Let TMVA read the options that only it can judge. It trains nothing; a bad option raises an InputError.

        >>> cv.load_study("study.yml").check()
        """
        runner = Runner(Local(self._for_workers, DAY, 1), Progress({}, 1, quiet=True), None)
        runner.drive(lambda: _check_options(self._procedures(), runner))

    def hints(self) -> list[str]:
        """Returns advice on how long a run takes, and on whether this machine can do it.

        >>> cv.Study(cv.toys.Gaussians().draw(1000), {"bdt": cv.BDT()}).hints()
        ['bdt: engine: fast takes these options, and trains many times as fast; its scores need their own cuts']
        """
        hints = [f"{name}: {hint}" for name, space in self._spaces.items() if (hint := space.engine_hint())]
        if classes := len(self.events.task.outputs):
            hints += [
                f"{name}: learns each class against the rest, so a fit is {classes} trainings, and a Reader needs a "
                "file for each class. A Grad BDT or an MLP learns them together"
                for name, space in self._spaces.items()
                if space.scales != {SOFTMAX} and not space.method.of
            ]
        try:
            self._check_memory(free_bytes())
        except InputError as refusal:
            hints.append(f"on this machine, run would refuse {refusal}")
        return hints

    def run(
        self,
        directory: str | os.PathLike[str],
        *,
        workers: int = 1,
        cluster: Any = None,
        time_limit: float = DAY,
        report: bool = True,
        overwrite: bool = False,
        quiet: bool = False,
    ) -> Result:
        """Do the study in a new or empty directory. Running it there again reuses every finished fit.

        directory: gets the models, the scores, the summary and the report.
        workers: the number of processes that train, or of batch jobs. It never changes the result.
        cluster: "slurm", "htcondor", a Dask scheduler's address, a Dask Client or a concurrent.futures.Executor.
        time_limit: in seconds; a fit that takes longer is stopped, and has failed.
        report: draw report/index.html.
        overwrite: replace the results of a different study in that directory.
        quiet: print warnings only, and no progress.

        Returns the Result. If a method fails, the others' results are written and then a RunError is raised.

        >>> study = cv.Study(cv.toys.Gaussians().draw(1000), {"mlp": cv.MLP(engine="fast", NCycles=20)})
        >>> study.run("gaussians", report=False, quiet=True).ranking
        ['mlp']
        """
        workers = values.whole(workers, "workers", at_least=1, at_most=1024)
        log.disabled = False  # logging's dictConfig disables every logger that it does not name
        identity = identity_of(self.describe(), self.events, self.name)
        if own := [m.name for m in (self.search.target, *self._settings.metrics) if isinstance(m, Metric)]:
            identity["own_metrics"] = own
        progress = Progress(self.fits, workers, quiet=quiet)
        path = Path(directory).absolute()
        pool = choose_pool(self._for_workers, workers, cluster, time_limit, path / "logs", progress)
        progress.workers = pool.size
        if pool.memory and not (path / SUMMARY).exists():  # a finished study may need no fit
            self._check_memory(pool.memory)
        with RunDirectory.open(path, identity, overwrite=overwrite) as run_directory:
            for warning in self.warnings:
                log.warning(warning)
            summary, failed = self._train_and_publish(run_directory, Runner(pool, progress, run_directory))
            result = Result(path, summary)
            varied = VariationScorer(self.events, self.folds, result)
            varied.write_all(quiet=quiet)
            result.warnings += varied.warnings  # the page has them too
            found = [*run_directory.warnings, *draw_all(result, page=report, log=run_directory.log)]
            for warning in [*varied.warnings, *found]:
                log.warning(warning)
            result.warnings += found
        if causes := [*_causes(failed).values(), *first_notes(varied.failures)]:
            raise RunError(
                f"{'; '.join(causes)}. The results of {', '.join(result)} are saved in "
                f'"{path}"; correct or remove what failed, and run again'
            ) from next(iter(failed.values()), None)
        return result

    def _train_and_publish(self, directory: RunDirectory, runner: Runner) -> tuple[Summary, dict[str, Exception]]:
        """The stored summary, and the error of each method that it lacks."""
        try:
            with runner.progress:
                finished, failed = runner.drive(lambda: self._run_methods(runner))
        except NeedsNewFits:
            return directory.keep(["it would need fits that are not in the cache"]), {}
        causes = _causes(failed)
        if failed and directory.needs_no_fits:
            return directory.keep(list(causes.values())), {}
        if not finished or failed.keys() & directory.stored_methods:  # no earlier result is given up
            foreign = [error for error in failed.values() if not isinstance(error, Error)]  # as from a user's metric
            raise foreign[0] if foreign else RunError("; ".join(causes.values()))
        found = [f"{name}: {warning}" for name, method in finished.items() for warning in method.warnings]
        found = [warning for warning in found if warning not in self.warnings]
        for warning in found:
            log.warning(warning)
        found += [f"{name} has no results: {cause}" for name, cause in causes.items()]
        summary = summarise(self.outline(), finished, causes, self.warnings + found, self.search.target)
        files = {path: xml for method in finished.values() for path, xml in method.contents.items()}
        trees = score_trees(self.events, self.folds, {name: method.trained for name, method in finished.items()})
        return directory.publish(summary, files, trees), failed

    async def _run_methods(self, runner: Runner) -> tuple[dict[str, Finished], dict[str, Exception]]:
        """The methods that are finished, and the error of each of the others."""
        procedures = self._procedures()
        await _check_options(procedures, runner)

        finished, failed = dict[str, Finished](), dict[str, Exception]()

        async def attempt(procedure: Procedure | InCategories) -> None:
            try:
                finished[procedure.name] = await procedure.run(runner, finished)
            except Exception as error:
                failed[procedure.name] = error

        await together(attempt(each) for each in procedures if not self._methods[each.name].of)
        await together(attempt(each) for each in procedures if self._methods[each.name].of)
        return (
            {name: finished[name] for name in self._methods if name in finished},
            {name: failed[name] for name in self._methods if name in failed},
        )


async def _check_options(procedures: list[Procedure | InCategories], runner: Runner) -> None:
    await together(procedure.check_options(runner) for procedure in procedures)


def _causes(failed: Mapping[str, Exception]) -> dict[str, str]:
    return {
        name: str(error) if isinstance(error, Error) else f"methods.{name}: {type(error).__name__}: {error}"
        for name, error in failed.items()
    }
