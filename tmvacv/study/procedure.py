"""All that happens to one method."""

from collections.abc import Awaitable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tmvacv.errors import InputError
from tmvacv.evaluation import nested as rechecks
from tmvacv.evaluation.cross_validation import Validation
from tmvacv.evaluation.diagnostics import fold_scan as scans
from tmvacv.evaluation.diagnostics import spectators as inspection
from tmvacv.evaluation.overtraining import assess, overtraining_test
from tmvacv.evaluation.warnings import findings
from tmvacv.execution.runner import Runner
from tmvacv.jobs.fit import CheckBooking
from tmvacv.methods.space import Space
from tmvacv.splits.folds import Folds
from tmvacv.stats.metrics import AnyMetric, Metric
from tmvacv.support.values import Array
from tmvacv.training.members import Trained, train
from tmvacv.training.model_files import Delivery, deliver
from tmvacv.training.plan import Shortcuts
from tmvacv.training.search import Search, count_trials
from tmvacv.training.trainer import Trainer


@dataclass(frozen=True)
class Wishes:
    """What the user wants of every method, beyond its search."""

    metrics: list[AnyMetric]
    refit: bool
    weighted: bool
    importance: bool
    divisions: scans.Divisions


@dataclass(frozen=True, eq=False)
class Finished:
    trained: Trained
    nested: Trained | None
    delivery: Delivery
    summary: dict[str, Any]
    warnings: list[str]
    failures: dict[str, str]  # of extras, by their key in the summary

    def columns(self, name: str) -> dict[str, Array]:
        is_test = self.trained.trainer.yardstick.folds.is_test
        return {name: self.trained.routed, f"{name}_average": np.where(is_test, self.trained.average, np.nan)}

    def timing(self) -> dict[str, float]:
        members = self.trained.members
        return {
            "training_seconds": float(np.mean([member.fit.seconds for member in members])),
            "scoring_microseconds": 1e6 * sum(member.scoring.seconds for member in members) / len(members[0].scores),
        }


def count_fits(space: Space, search: Search, folds: Folds, wishes: Wishes) -> int:
    """Pruning may spare some of them."""
    shortcuts = Shortcuts.of(space, search, folds)
    trials = count_trials(shortcuts.space, search)
    fits = (trials + shortcuts.trains_again(search)) * len(folds.parts) + wishes.divisions.fits
    if shortcuts.chooses(search):
        fits += search.nested * folds.k * (trials * (folds.k - 1) + 1)
    return fits + (wishes.refit or not folds.keeps_parts) + (folds.swap is not None)


async def check_options(name: str, space: Space, rows: Array, runner: Runner) -> None:
    """Have TMVA read the options that we cannot check ourselves."""
    for setting in space.for_tmva_to_check():
        outcome = await runner.do(CheckBooking(setting, rows), name, "booking")
        if outcome.failure:
            raise InputError(f"TMVA refuses the options: {outcome.failure}", f"methods.{name}")


async def carry_out(trainer: Trainer, wishes: Wishes) -> Finished:
    folds, target = trainer.yardstick.folds, trainer.search.target
    trained = await train(trainer, refit=wishes.refit, weighted=wishes.weighted)
    delivery = await deliver(trained)
    failures: dict[str, str] = {}
    metrics = [
        _tolerant(metric, failures) if isinstance(metric, Metric) and metric != target else metric
        for metric in wishes.metrics
        if metric.applies_to(trained.scale)
    ]
    main = [metric for metric in metrics if metric.name in ("auc", "error_rate", target.name)]
    summary = assess(trained, metrics, main) | {
        "overtraining": await overtraining_test(trained),
        "models": delivery.paths,
    }
    warnings = [*delivery.warnings, *findings(trained, summary)]

    nested = await rechecks.nested(trained) if trainer.search.nested else None
    if nested:
        summary["nested"] = Validation(nested).figures(metrics)

    async def add(key: str, extra: Awaitable[Any]) -> None:
        """An extra is not worth the method's results."""
        try:
            summary[key] = await extra
        except Exception as error:
            summary[key], failures[key] = None, str(error).removeprefix(f"methods.{trainer.name}: ")

    if folds.swap:
        await add("swap", rechecks.swap_check(trained, metrics))
    if folds.kind == "Bootstrap":
        await add("bootstrap", rechecks.bootstrap_losses(trained, metrics))
    if wishes.divisions.by_k:
        await add("fold_scan", scans.fold_scan(trained, wishes.divisions, warnings))
    if wishes.divisions.by_fraction:
        await add("learning_curve", scans.learning_curve(trained, wishes.divisions, main, warnings))
    if wishes.importance:
        await add("importance", inspection.importance(trained))
    summary["spectators"] = inspection.spectator_ties(trained)
    warnings += [f"{key} is left out: {cause}" for key, cause in failures.items()]
    return Finished(trained, nested, delivery, summary, warnings, failures)


def _tolerant(metric: Metric, failures: dict[str, str]) -> Metric:
    """A user's metric that is only reported: where its function fails, it has no value."""

    def function(label: Array, score: Array, weight: Array) -> float:
        try:
            return float(metric.function(label, score, weight))
        except Exception as error:
            failures.setdefault(metric.name, f"its function raised {type(error).__name__}: {error}")
            return np.nan

    return replace(metric, function=function)
