"""Ranks the methods, and tests each pair on the events that both were measured on."""

import itertools
import math
from collections.abc import Mapping
from typing import NotRequired, TypedDict

from tmvacv.evaluation.cross_validation import CrossValidation
from tmvacv.evaluation.test_set import on_test_set
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.stats.two_sample import LEVEL
from tmvacv.stats.uncertainty import Value
from tmvacv.training.members import Trained


class Difference(Value):
    pvalue: float | None
    significant: bool


class Pair(TypedDict):
    better: str
    worse: str
    validation: Difference
    test: Difference | None


class Comparison(TypedDict):
    """basis: "nested" or "validation", the values that the ranking goes by."""

    metric: str
    maximize: bool
    basis: str
    ranking: list[str]
    pairs: list[Pair]
    categories: NotRequired[dict[str, "Comparison"]]


def compare(methods: Mapping[str, Trained], nested: Mapping[str, Trained], metric: AnyMetric) -> Comparison:
    """The ranking never uses the test set, whose values would otherwise be biased by the choice."""
    ranked = {**methods, **nested}
    validations = {name: CrossValidation(trained) for name, trained in ranked.items()}
    blind = {name: validation.blind_value(metric) for name, validation in validations.items()}
    ranking = sorted(ranked, key=lambda name: -blind[name] if metric.maximize else blind[name])
    on_test = {
        name: on_test_set(trained, trained.average, [CrossValidation(trained).fit(metric)])[0]
        for name, trained in methods.items()
        if len(trained.folds.test)
    }
    pairs = []
    for better, worse in itertools.combinations(ranking, 2):
        validation = _tested(validations[better].difference(validations[worse], metric))
        validation["optimistic"] = metric.needs_fitting or ranked[better].is_tuned or ranked[worse].is_tuned
        test = _tested((on_test[better] - on_test[worse]).record()) if on_test else None
        pairs.append(Pair(better=better, worse=worse, validation=validation, test=test))
    basis = "nested" if nested else "validation"
    return Comparison(metric=metric.name, maximize=metric.maximize, basis=basis, ranking=ranking, pairs=pairs)


def _tested(difference: Value) -> Difference:
    """A difference that has no error is not significant."""
    value, error = difference["value"], difference["error"]
    if value is None or error is None:
        return {**difference, "pvalue": 1.0 if value == 0 else None, "significant": False}
    pvalue = math.erfc(abs(value) / error / math.sqrt(2))
    return {**difference, "pvalue": pvalue, "significant": pvalue < LEVEL}
