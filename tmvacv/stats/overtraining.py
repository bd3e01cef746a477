"""Compares one model's scores on events that it trained on and on others."""

from collections.abc import Iterable, Sequence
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


def overtraining_tests(
    task: Task, comparisons: Iterable[tuple[Scored, Scored]], seed: int, count: int = 1
) -> Overtraining:
    """KS and AD for each class, between the seen and the unseen events of each of `count` comparisons.

    Several comparisons are combined by Bonferroni: the smallest p-value times their number. So are
    the tests of all classes, for the verdict.
    """
    results: dict[str, list[dict[str, TwoSampleTest]]] = {name: [] for name in task.classes}
    replicas = max(REPLICAS, 200 * count)  # keeps the floor below the level

    def tested(pair: tuple[Scored, Scored]) -> Estimate:
        for name, label in task.classes.items():
            (a, weight_a), (b, weight_b) = (_independent(events, label) for events in pair)
            if min(weight_a.sum(), weight_b.sum()) > 0:
                drawn = seed + len(results[name])
                results[name].append(both_tests(a, b, weight_a, weight_b, replicas=replicas, seed=drawn))
        return _auc_gap(*pair)

    gap = mean_estimate(map(tested, comparisons)).record() if count else Value(value=None, error=None)
    by_class = {
        name: {test: _combined([each[test] for each in found], count) for test in TESTS}
        for name, found in results.items()
    }
    done = [
        (test["pvalue"], test["pvalue_floor"])
        for tests in by_class.values()
        for test in tests.values()
        if test["pvalue"] is not None
    ]
    verdict = Overtraining(pvalue=None, pvalue_floor=None, overtrained=None, auc_gap=gap)
    if done:
        pvalue, floor = (min(1.0, len(done) * min(column)) for column in zip(*done, strict=True))
        verdict.update({"pvalue": pvalue, "pvalue_floor": floor, "overtrained": pvalue < LEVEL})
    return cast(Overtraining, {**by_class, **verdict})


def _combined(tests: list[TwoSampleTest], comparisons: int) -> TestRecord:
    if not tests:
        return TestRecord(statistic=None, pvalue=None)
    worst = min(tests, key=lambda test: (test.pvalue, -test.statistic))
    return TestRecord(
        statistic=worst.statistic,
        pvalue=min(1.0, worst.pvalue * comparisons),
        pvalue_floor=worst.pvalue_floor * comparisons,
        effective_sizes=worst.effective_sizes,
    )


def _independent(events: Scored, label: int) -> tuple[Array, Array]:
    rows = events.first_rows[events.label[events.first_rows] == label]
    return events.score[rows], events.weight[rows]


def _auc_gap(seen: Scored, unseen: Scored) -> Estimate:
    a, b = AUC.estimate(seen), AUC.estimate(unseen)
    if seen.unit is not None:
        return a - b
    return Estimate(a.value - b.value, np.append(a.influence, -b.influence), min(a.freedom, b.freedom))
