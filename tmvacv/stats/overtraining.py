"""Compares one model's scores on events that it trained on and on others."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NotRequired, TypedDict, cast

import numpy as np

from tmvacv.stats.fold_errors import mean_estimate
from tmvacv.stats.metrics.metric import BuiltIn
from tmvacv.stats.metrics.registry import built_in
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import LEVEL, REPLICAS, TwoSampleTest, both_tests
from tmvacv.stats.uncertainty import Estimate, Value
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.task import Task

TESTS = ("ks", "ad")
_RESIDUALS = "residuals"
_REPLICAS_PER_TEST = 50  # keeps the floor of the combined p-value below the level

GAP_WITHOUT_VERDICT = (
    "A gap can be significant where the tests are not: it adds up a small gain in all events, while each test looks "
    "for any change in one distribution. The model then does fit its training events a little better. That is common, "
    "and harmless if it never scores them."
)

Tests = dict[str, TwoSampleTest]  # by kind
Sample = tuple[Array, Array]  # values and weights


class TestRecord(TypedDict):
    statistic: float | None
    pvalue: float | None
    pvalue_floor: NotRequired[float]
    effective_sizes: NotRequired[Sequence[float]]


class Overtraining(TypedDict):
    """It also has the records that `tested_groups` and `gap_of` find."""

    compared: NotRequired[str]
    pvalue: float | None
    pvalue_floor: float | None
    overtrained: bool | None


def tested_groups(record: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
    """For each class, or for the residuals, a TestRecord under each of TESTS.

    One of several classes has the same for each output under "outputs", and its own records combine those.
    """
    return record.get("classes") or {key: record[key] for key in ("signal", "background", _RESIDUALS) if key in record}


def gap_of(record: Mapping[str, Any]) -> tuple[BuiltIn, Value]:
    """The task's reference metric, and its value on training events less that on unseen ones."""
    key = next(key for key in record if key.endswith("_gap"))
    return built_in(key.removesuffix("_gap")), record[key]


def has_unexplained_gap(record: Overtraining) -> bool:
    """Whether the tests find nothing, while the metric is better on training events by over two errors."""
    metric, gap = gap_of(record)
    gain = (gap["value"] or 0) * (1 if metric.maximize else -1)
    return record["overtrained"] is False and gain > 2 * (gap["error"] or np.inf)


def overtraining_tests(
    task: Task, comparisons: Iterable[tuple[Scored, Scored]], seed: int, count: int = 1
) -> Overtraining:
    """KS and AD for each class and output, between the seen and the unseen events of each of `count` comparisons.

    Tests are combined by Bonferroni: the smallest p-value times their number. That holds for the comparisons, for
    the outputs, and lastly for all classes and both kinds, which gives the verdict.
    """
    outputs, metric = task.outputs or ("",), built_in(task.reference_metric)
    tester = _Tester(len(TESTS) * len(task.classes) * len(outputs) * count, count)
    results: dict[tuple[str, str], list[Tests]] = defaultdict(list)

    def tested(pair: tuple[Scored, Scored]) -> Estimate:
        for name, label in task.classes.items():
            for output, seen, unseen in zip(outputs, *(_samples(events, label) for events in pair), strict=True):
                if min(seen[1].sum(), unseen[1].sum()) > 0:
                    results[name, output].append(tester.test(seen, unseen, seed + len(results[name, output])))
        return _gap(metric, *pair)

    def of_class(name: str) -> dict[str, Any]:
        record = _combined([tests for output in outputs for tests in results[name, output]], count * len(outputs))
        each = {output: _combined(results[name, output], count) for output in task.outputs}
        return {**record, "outputs": each} if each else record

    gap = mean_estimate(map(tested, comparisons)).record() if count else Value(value=None, error=None)
    groups = {_RESIDUALS if isinstance(task, Regression) else name: of_class(name) for name in task.classes}
    records = [tests[kind] for tests in groups.values() for kind in TESTS if tests[kind]["pvalue"] is not None]
    verdict = Overtraining(pvalue=None, pvalue_floor=None, overtrained=None)
    if records:
        pvalue, floor = (min(1.0, len(records) * min(r[key] for r in records)) for key in ("pvalue", "pvalue_floor"))
        verdict = Overtraining(pvalue=pvalue, pvalue_floor=floor, overtrained=pvalue < LEVEL)
    return cast(Overtraining, {**task.class_entries(groups), **verdict, f"{metric.name}_gap": gap})


class _Tester:
    """Many tests need many replicas to reach the level together. Only one that could decide the verdict gets them."""

    def __init__(self, tests: int, comparisons: int) -> None:
        self._tests, self._is_decided = tests, False
        self._few, self._many = (max(REPLICAS, _REPLICAS_PER_TEST * n) for n in (4 * comparisons, tests))

    def test(self, seen: Sample, unseen: Sample, seed: int) -> Tests:
        def with_replicas(replicas: int) -> tuple[Tests, float]:
            found = both_tests(seen[0], unseen[0], seen[1], unseen[1], replicas=replicas, seed=seed)
            return found, min(test.pvalue for test in found.values())

        found, least = with_replicas(self._few)
        if self._many > self._few and not self._is_decided and least <= LEVEL / self._tests + 3 / self._few:
            found, least = with_replicas(self._many)
            self._is_decided = least * self._tests < LEVEL
        return found


def _combined(results: list[Tests], number: int) -> dict[str, TestRecord]:
    if not results:
        return {kind: TestRecord(statistic=None, pvalue=None) for kind in TESTS}
    worst = {kind: min((tests[kind] for tests in results), key=lambda t: (t.pvalue, -t.statistic)) for kind in TESTS}
    return {
        kind: TestRecord(
            statistic=test.statistic,
            pvalue=min(1.0, test.pvalue * number),
            pvalue_floor=test.pvalue_floor * number,
            effective_sizes=test.effective_sizes,
        )
        for kind, test in worst.items()
    }


def _samples(events: Scored, label: int) -> Iterator[Sample]:
    """For each output, of the independent events of one class."""
    rows = events.first_rows[events.label[events.first_rows] == label]
    compared = events.compared[rows]
    return ((values, events.weight[rows]) for values in (compared.T if events.classes else [compared]))


def _gap(metric: BuiltIn, seen: Scored, unseen: Scored) -> Estimate:
    a, b = metric.estimate(seen), metric.estimate(unseen)
    if seen.unit is not None:
        return a - b
    return Estimate(a.value - b.value, np.append(a.influence, -b.influence), min(a.freedom, b.freedom), a.rounding)
