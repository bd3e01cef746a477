"""The figures that follow from a method's final members, with no further fit."""

import functools
from typing import Any

import numpy as np

from tmvacv.evaluation.cross_validation import Validation
from tmvacv.stats import criteria
from tmvacv.stats.metrics import AnyMetric, Builtin
from tmvacv.stats.overtraining import overtraining_figures
from tmvacv.stats.two_sample import effective_size
from tmvacv.support.values import Array
from tmvacv.training.members import Trained
from tmvacv.training.search import best_trial

_COMPARED_REPLICAS = 5


def assess(trained: Trained, metrics: list[AnyMetric], main: list[AnyMetric]) -> dict[str, Any]:
    """`main` are the few of the `metrics` for which the ways to average are compared."""
    setting, validation, count = trained.setting, Validation(trained), len(trained.members)
    return {
        "type": setting.kind,
        "engine": setting.engine,
        "parameters": setting.parameters,
        "member_parameters": [member.setting.parameters for member in trained.members],
        "member_weights": trained.merits if trained.weighted else np.full(count, 1 / count),
        "best_member": trained.best,
        "score": trained.scale.name,
        "search": _search(trained),
        "validation": validation.figures(metrics),
        "test": _on_test_set(trained, validation, metrics),
        "averaging": _ways_to_average(trained, validation, main),
        "criteria": _criteria(trained),
    }


def _search(trained: Trained) -> dict[str, Any] | None:
    if not trained.trainer.space.axes:
        return None
    return {
        "ranges": trained.trainer.space.described_axes(),
        "chosen": trained.point,
        "best_trial": best_trial(trained.trials, trained.trainer.search),
        "fold_optima": trained.optima,
        "trials": [
            {"parameters": trial.point, "value": trial.value, "folds": trial.folds, "failure": trial.failure}
            | {"pruned": trial.expected is not None}
            for trial in trained.trials
        ],
    }


def _on_test_set(trained: Trained, validation: Validation, metrics: list[AnyMetric]) -> dict[str, Any]:
    models = {"average": trained.average, "best": trained.scores[trained.best]}
    models |= {"refit": trained.refit.scores} if trained.refit else {}
    result: dict[str, Any] = {}
    for role, scores in models.items():
        for metric in metrics:
            if estimate := validation.on_test_set(metric, scores):
                result.setdefault(role, {})[metric.name] = estimate.figure() | validation.cut_of(metric)
    return result


def _ways_to_average(trained: Trained, validation: Validation, metrics: list[AnyMetric]) -> dict[str, Any]:
    """Each way on the test set, and its paired difference from the one that the average file uses."""
    if len(trained.members) == 1:
        return {}
    scores, scale = trained.scores, trained.scale
    ways = {"mean": scores.mean(axis=0), "weighted": np.average(scores, axis=0, weights=trained.merits)}
    ways |= {"margin": scale.from_margin(scale.margin(scores).mean(axis=0))} if scale.bounded else {}
    ways |= {"median": np.median(scores, axis=0)}
    result: dict[str, Any] = {}
    for metric in metrics:
        used = validation.on_test_set(metric, trained.average)
        for way, combined in ways.items():
            if used and (estimate := validation.on_test_set(metric, combined)):
                result.setdefault(way, {})[metric.name] = estimate.figure() | {"difference": (estimate - used).figure()}
    return result


def _criteria(trained: Trained) -> dict[str, Any]:
    """For the best member on its training events, and only what has a meaning for this method."""
    yardstick, method = trained.trainer.yardstick, trained.trainer.space.method
    rows = yardstick.folds.members[trained.best].train
    seen = yardstick.scored(rows, trained.scores[trained.best, rows], trained.scale)
    size = effective_size(seen.loss_weight)
    result: dict[str, float] = {}
    if method.free_parameters is not None:
        log_likelihood, count = -size * Builtin("binomial_loss").value(seen), method.free_parameters
        result |= {"aic": criteria.aic(log_likelihood, count), "bic": criteria.bic(log_likelihood, count, size)}
    if method.type in ("Fisher", "LD") and trained.scale.threshold is not None:
        dimension = len(yardstick.events.variables) + 1
        result["vc_bound"] = criteria.vc_bound(Builtin("error_rate").value(seen), dimension, size)
    return result | {"effective_events": size} if result else {}


async def overtraining_test(trained: Trained) -> dict[str, Any]:
    trainer = trained.trainer
    folds = trainer.yardstick.folds
    comparisons: list[tuple[Array, Array, Array]] = []  # scores for every event, seen rows, unseen rows
    if len(folds.test):
        comparisons = [(trained.average, np.unique(np.concatenate([part.train for part in folds.members])), folds.test)]
        compared = "the average on the events that it trained on and on the test set"
    elif folds.keeps_parts:
        comparisons = [
            (trained.scores[i], part.train, part.validation) for i, part in enumerate(folds.parts[: folds.k])
        ]
        compared = "each member on its training events and on its validation events"
    elif folds.kind == "Bootstrap":
        for fit, part in zip(trained.fits[:_COMPARED_REPLICAS], folds.parts, strict=False):
            comparisons.append(
                ((await trainer.score(trained.setting, fit)).values, np.unique(part.train), part.validation)
            )
        compared = f"each of {len(comparisons)} replicas on the events that it drew and on the others"
    else:
        compared = "nothing: the model has trained on every event, so reserve a test set"
    scored = functools.partial(trainer.yardstick.scored, scale=trained.scale)
    pairs = [(scored(seen, scores[seen]), scored(unseen, scores[unseen])) for scores, seen, unseen in comparisons]
    return {"compared": compared} | overtraining_figures(pairs, trainer.seed)
