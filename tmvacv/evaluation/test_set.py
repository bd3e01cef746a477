"""The values on the reserved events, which choose nothing."""

import numpy as np

from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.stats.scales import SOFTMAX
from tmvacv.stats.uncertainty import ComparedValue, Estimate, Value
from tmvacv.support.values import Array
from tmvacv.training.members import Trained


def on_test_set(trained: Trained, scores: Array, fitted: list[AnyMetric]) -> list[Estimate]:
    """For a model with these scores for all events. The metrics have been fitted to the validation events."""
    scored = trained.scored(trained.folds.test, scores)
    return [metric.estimate(scored) for metric in fitted]


def model_values(trained: Trained, fitted: list[AnyMetric]) -> dict[str, dict[str, Value]]:
    """For each model, each metric."""
    if not len(trained.folds.test):
        return {}
    models = {"average": trained.average, "best": trained.best_scores}
    if trained.refit:
        models["refit"] = trained.refit.scores
    return {
        role: {
            metric.name: {**estimate.record(), **metric.fitted}
            for metric, estimate in zip(fitted, on_test_set(trained, scores, fitted), strict=True)
        }
        for role, scores in models.items()
    }


def ways_to_average(trained: Trained, fitted: list[AnyMetric]) -> dict[str, dict[str, ComparedValue]]:
    """For each way, each metric and its paired difference from the way that the average file uses."""
    if len(trained.members) == 1 or not len(trained.folds.test):
        return {}
    scores, scale = trained.scores, trained.scale
    ways = {"mean": scale.mean(scores), "weighted": scale.mean(scores, trained.merits)}
    if trained.averaging == "margin":
        ways["margin"] = trained.average
    elif scale.bounded and scale != SOFTMAX:  # whose mean is that of the margins
        ways["margin"] = scale.from_margin(scale.margin(scores).mean(axis=0))
    ways["median"] = np.median(scores, axis=0)
    in_file = on_test_set(trained, trained.average, fitted)
    return {
        way: {
            metric.name: estimate.compared_with(used)
            for metric, estimate, used in zip(fitted, on_test_set(trained, combined, fitted), in_file, strict=True)
        }
        for way, combined in ways.items()
    }
