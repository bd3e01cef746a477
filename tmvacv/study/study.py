"""The procedure: split, tune, train, average, measure, and write it all down."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tmvacv.errors import Error, InputError, RunError, inside
from tmvacv.evaluation.diagnostics import fold_scan as scans
from tmvacv.events.table import Events
from tmvacv.execution.choosing import DAY, choose_pool
from tmvacv.execution.pools import Local
from tmvacv.execution.progress import Progress
from tmvacv.execution.runner import Runner, together
from tmvacv.methods.method import Method
from tmvacv.report.outputs import draw_all
from tmvacv.run.changes import make_claim
from tmvacv.run.directory import NeedsNewFits, RunDirectory
from tmvacv.run.layout import SUMMARY
from tmvacv.run.result import Result
from tmvacv.splits.kfold import KFold
from tmvacv.splits.split import Split
from tmvacv.splits.view import Yardstick
from tmvacv.stats.metrics import Metric, parse_metric
from tmvacv.study import checks as plan
from tmvacv.study import outputs
from tmvacv.study.leaks import leak_warnings
from tmvacv.study.outputs import failure_texts
from tmvacv.study.procedure import Finished, Wishes, carry_out, check_options, count_fits
from tmvacv.support import values
from tmvacv.support.memory import free_bytes
from tmvacv.training.search import Search
from tmvacv.training.trainer import Trainer


class Study:
    """What to train, and how to measure it. All is checked here, before any training.

    events: the signal and background events.
    methods: a method for each name; a name has letters, digits and _.
    split: how the events are divided; by default five folds and a fifth for the test.
    search: how options that are given as ranges or choices get their values.
    seed: decides the split, the search and the networks' starting weights.
    metrics: more figures of merit to report, by name or as a Metric.
    average: "mean", or "weighted" by the log odds of the members' validation AUC.
    refit: also train one model on all non-test events.
    importance: measure each variable's importance, by permutation.
    fold_scan: numbers of folds to compare, or True for 2, 3, 5 and 10.
    learning_curve: fractions of the training events to train on, or True for 0.1, 0.2, 0.4, 0.7 and 1.

    `fits` has the number of fits for each method, and `warnings` what is known before the first.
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
    ) -> None:
        self.events = values.instance(events, Events, "events")
        self.split = values.instance(KFold() if split is None else split, Split, "split")
        self.search = values.instance(Search() if search is None else search, Search, "search")
        self.seed = values.whole(seed, "seed", at_least=0)
        extra = [parse_metric(metric, f"metrics[{i}]") for i, metric in enumerate(values.listed(metrics))]
        plan.check_metric_names([self.search.target, *extra])
        self._settings: dict[str, Any] = {
            "metrics": [metric.name for metric in extra],
            "average": values.one_of(average, ("mean", "weighted"), "average"),
            "refit": values.flag(refit, "refit"),
            "importance": values.flag(importance, "importance"),
            "fold_scan": scans.parse_fold_scan(fold_scan),
            "learning_curve": scans.parse_learning_curve(learning_curve),
        }
        with inside("split"):
            self.folds = self.split.realise(events, self.seed)
        self._spaces = plan.method_spaces(methods, events, self.search, self.folds)
        plan.check_search(self.search, self.folds)
        reported, unresolved = plan.reported_metrics([self.search.target, *extra], events, self.folds)
        wanted = self._settings
        divisions = scans.Divisions.of(
            events, self.split, self.folds, self.seed, wanted["fold_scan"], wanted["learning_curve"]
        )
        self._wishes = Wishes(
            reported, wanted["refit"], wanted["average"] == "weighted", wanted["importance"], divisions
        )
        self.fits = {
            name: count_fits(space, self.search, self.folds, self._wishes) for name, space in self._spaces.items()
        }
        if (total := sum(self.fits.values())) > plan.MOST_FITS:
            raise InputError(f"the study needs {total:,} fits, and the limit is {plan.MOST_FITS:,}; use fewer trials")
        self.warnings = [*events.notes, *self.folds.warnings, *plan.input_warnings(events, self._spaces)]
        self.warnings += [f"{text}, so that member cannot use it" for text in plan.constant_inputs(events, self.folds)]
        self.warnings += [*leak_warnings(events, self.folds), *divisions.warnings, *unresolved]

    def describe(self) -> dict[str, Any]:
        """The study as its file writes it, with every default filled in."""
        return {
            "version": 1,
            "events": dict(self.events.source),
            "split": self.split.describe(),
            "methods": {name: space.describe() for name, space in self._spaces.items()},
            "search": self.search.describe(),
            "seed": self.seed,
        } | self._settings

    def outline(self) -> dict[str, Any]:
        """The part of the summary that is known before the first fit."""
        return {"study": self.describe(), "events": outputs.describe_events(self.events, self.folds), "fits": self.fits}

    def check(self) -> None:
        """Also let TMVA read the options that only it can judge. Trains nothing."""
        runner = Runner(Local(self.events, DAY, 1), Progress({}, 1, quiet=True), None)
        runner.drive(lambda: self._check_options(runner))

    def hints(self) -> list[str]:
        """What bears on how long a run takes, or on whether this machine can do it."""
        hints = [f"{name}: {hint}" for name, space in self._spaces.items() if (hint := space.engine_hint())]
        try:
            plan.check_memory_of(self._spaces, self.events, self.folds, self._wishes.refit, free_bytes())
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

        If a method fails, the results of the others are written before the RunError is raised.
        """
        workers = values.whole(workers, "workers", at_least=1, at_most=1024)
        claim = make_claim(self.describe(), self.events)
        progress = Progress(self.fits, workers, quiet=quiet)
        path = Path(directory).absolute()
        pool = choose_pool(self.events, workers, cluster, time_limit, path / "logs", progress)
        progress.workers = pool.size
        if pool.memory and not (path / SUMMARY).exists():  # a finished study may need no fit
            plan.check_memory_of(self._spaces, self.events, self.folds, self._wishes.refit, pool.memory)
        with RunDirectory.claim(path, claim, overwrite=overwrite) as store:
            for warning in self.warnings:
                progress.warn(warning)
            summary, failed = self._train_and_publish(store, Runner(pool, progress, store))
            result = Result(store.path, summary)
            for warning in [*store.warnings, *draw_all(result, page=report, log=store.log)]:
                progress.warn(warning)
                result.warnings.append(warning)
        if failed:
            raise RunError(
                f"{'; '.join(failure_texts(failed).values())}. The results of {', '.join(result)} are saved in "
                f'"{path}"; correct or remove what failed, and run again'
            ) from next(iter(failed.values()))
        return result

    def _train_and_publish(self, store: RunDirectory, runner: Runner) -> tuple[Mapping[str, Any], dict[str, Exception]]:
        """The stored summary, and the error of each method that it lacks."""
        try:
            with runner.progress:
                finished, failed = runner.drive(lambda: self._carry_out(runner))
        except NeedsNewFits:
            return store.keep(["it would need fits that are not in the cache"]), {}
        if failed and store.needs_no_fits:
            return store.keep(list(failure_texts(failed).values())), {}
        if not finished or failed.keys() & store.stored.get("methods", {}).keys():  # no earlier result is given up
            foreign = [error for error in failed.values() if not isinstance(error, Error)]  # as from a user's metric
            raise foreign[0] if foreign else RunError("; ".join(failure_texts(failed).values()))
        found = [f"{name}: {warning}" for name, method in finished.items() for warning in method.warnings]
        found = [warning for warning in found if warning not in self.warnings]
        for warning in found:
            runner.progress.warn(warning)
        found += [f"{name} has no results: {text}" for name, text in failure_texts(failed).items()]
        summary = self.outline() | {"warnings": self.warnings + found} | outputs.describe_failures(finished, failed)
        summary |= outputs.describe_methods(finished, self.search.target)
        trees = outputs.score_trees(finished, self.events, self.folds)
        return store.publish(summary, outputs.weight_files(finished), trees), failed

    async def _check_options(self, runner: Runner) -> None:
        await together(check_options(name, space, self.folds.pool, runner) for name, space in self._spaces.items())

    async def _carry_out(self, runner: Runner) -> tuple[dict[str, Finished], dict[str, Exception]]:
        """The methods that are finished, and the error of each of the others."""
        await self._check_options(runner)
        yardstick = Yardstick(self.events, self.folds)

        async def attempt(name: str) -> Finished | Exception:
            try:
                trainer = Trainer(name, self._spaces[name], self.search, self.seed, yardstick, runner)
                return await carry_out(trainer, self._wishes)
            except Exception as error:
                return error

        outcomes = dict(zip(self._spaces, await together(map(attempt, self._spaces)), strict=True))
        return (
            {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Finished)},
            {name: outcome for name, outcome in outcomes.items() if isinstance(outcome, Exception)},
        )
