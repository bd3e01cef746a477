"""Compares one model's scores on events that it trained on and on others."""

from collections.abc import Sequence
from typing import NotRequired, TypedDict, cast

import numpy as np

from tmvacv.stats.fold_errors import mean_estimate
from tmvacv.stats.metrics.auc import AUC
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import LEVEL, REPLICAS, TwoSampleTest, both_tests
from tmvacv.stats.uncertainty import Estimate, Value
from tmvacv.support.values import Array
from tmvacv.tasks.task import Task

TESTS = ("ks", "ad")


class TestRecord(TypedDict):
    statistic: float | None
    pvalue: float | None
    pvalue_floor: NotRequired[float]
    effective_sizes: NotRequired[Sequence[float]]


class Overtraining(TypedDict):
    """It also has, under the name of each class, a TestRecord for each of TESTS."""

    compared: NotRequired[str]
    pvalue: float | None
    pvalue_floor: float | None
    overtrained: bool | None
    auc_gap: Value


def overtraining_tests(task: Task, comparisons: Sequence[tuple[Scored, Scored]], seed: int) -> Overtraining:
    """KS and AD for each class, between the seen and the unseen events of each comparison.

    Several comparisons are combined by Bonferroni: the smallest p-value times their number. So are
    the tests of all classes, for the verdict.
    """
    by_class = {name: _tests_of_class(comparisons, label, seed) for name, label in task.classes.items()}
    done = [
        (test["pvalue"], test["pvalue_floor"])
        for tests in by_class.values()
        for test in tests.values()
        if test["pvalue"] is not None
    ]
    verdict = Overtraining(pvalue=None, pvalue_floor=None, overtrained=None, auc_gap=Value(value=None, error=None))
    if done:
        pvalue, floor = (min(1.0, len(done) * min(column)) for column in zip(*done, strict=True))
        verdict.update({"pvalue": pvalue, "pvalue_floor": floor, "overtrained": pvalue < LEVEL})
    if comparisons:
        verdict["auc_gap"] = mean_estimate(_auc_gap(*pair) for pair in comparisons).record()
    return cast(Overtraining, {**by_class, **verdict})


def _tests_of_class(comparisons: Sequence[tuple[Scored, Scored]], label: int, seed: int) -> dict[str, TestRecord]:
    count = len(comparisons)
    results: list[dict[str, TwoSampleTest]] = []
    for pair in comparisons:
        (a, weight_a), (b, weight_b) = (_independent(events, label) for events in pair)
        if min(weight_a.sum(), weight_b.sum()) > 0:
            replicas = max(REPLICAS, 200 * count)  # keeps the floor below the level
            results.append(both_tests(a, b, weight_a, weight_b, replicas=replicas, seed=seed + len(results)))

    def combined(name: str) -> TestRecord:
        if not results:
            return TestRecord(statistic=None, pvalue=None)
        worst = min((result[name] for result in results), key=lambda test: (test.pvalue, -test.statistic))
        return TestRecord(
            statistic=worst.statistic,
            pvalue=min(1.0, worst.pvalue * count),
            pvalue_floor=worst.pvalue_floor * count,
            effective_sizes=worst.effective_sizes,
        )

    return {name: combined(name) for name in TESTS}


def _independent(events: Scored, label: int) -> tuple[Array, Array]:
    rows = events.first_rows[events.label[events.first_rows] == label]
    return events.score[rows], events.weight[rows]


def _auc_gap(seen: Scored, unseen: Scored) -> Estimate:
    a, b = AUC.estimate(seen), AUC.estimate(unseen)
    if seen.unit is not None:
        return a - b
    return Estimate(a.value - b.value, np.append(a.influence, -b.influence), min(a.freedom, b.freedom))
