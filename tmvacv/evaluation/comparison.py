"""Ranks the methods, and tests each pair on the events that both were measured on."""

import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from tmvacv.evaluation.cross_validation import Validation
from tmvacv.stats.metrics import AnyMetric
from tmvacv.stats.overtraining import LEVEL
from tmvacv.study.procedure import Finished


def compare(finished: Mapping[str, Finished], metric: AnyMetric) -> dict[str, Any]:
    """The ranking never uses the test set, whose figures would otherwise be biased by the choice."""
    validations = {name: Validation(method.nested or method.trained) for name, method in finished.items()}
    blind = {
        name: np.mean([metric.value(scored) for scored in (method.nested or method.trained).validations(blind=True)])
        for name, method in finished.items()
    }
    ranking = sorted(finished, key=lambda name: -blind[name] if metric.maximize else blind[name])
    on_test = {
        name: Validation(method.trained).on_test_set(metric, method.trained.average)
        for name, method in finished.items()
    }
    pairs = []
    for better, worse in itertools.combinations(ranking, 2):
        optimistic = metric.chooses_cut or any(
            finished[n].trained.tuned and not finished[n].nested for n in (better, worse)
        )
        validation = _tested(validations[better].difference(validations[worse], metric)) | {"optimistic": optimistic}
        first, second = on_test[better], on_test[worse]
        test = _tested((first - second).figure()) if first and second else None
        pairs.append({"better": better, "worse": worse, "validation": validation, "test": test})
    basis = "nested" if any(method.nested for method in finished.values()) else "validation"
    return {"metric": metric.name, "maximize": metric.maximize, "basis": basis, "ranking": ranking, "pairs": pairs}


def _tested(difference: dict[str, Any]) -> dict[str, Any]:
    """A difference that has no error is not significant."""
    if difference["error"] is None:
        return difference | {"pvalue": 1.0 if difference["value"] == 0 else None, "significant": False}
    pvalue = math.erfc(abs(difference["value"]) / difference["error"] / math.sqrt(2))
    return difference | {"pvalue": pvalue, "significant": pvalue < LEVEL}
