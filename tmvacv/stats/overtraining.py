"""Compares one function on events that it trained on and on others."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from tmvacv.stats.metrics import AUC
from tmvacv.stats.resampling import mean_estimate
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import REPLICAS, TwoSampleTest, both_tests
from tmvacv.stats.uncertainty import Estimate

LEVEL = 0.05
_SIDES = {"signal": 1, "background": 0}


def overtraining_figures(comparisons: Sequence[tuple[Scored, Scored]], seed: int) -> dict[str, Any]:
    """KS and AD for each class, between the seen and the unseen events of each comparison.

    Several comparisons are combined by Bonferroni: the smallest p-value times their number. So are
    the four tests, for the verdict.
    """
    count = len(comparisons)
    result: dict[str, Any] = {}
    for side, label in _SIDES.items():
        tests: list[dict[str, TwoSampleTest]] = []
        for pair in comparisons:
            (a, weight_a), (b, weight_b) = (_independent(events, label) for events in pair)
            if min(weight_a.sum(), weight_b.sum()) > 0:
                replicas = max(REPLICAS, 200 * count)  # keeps the floor below the level
                tests.append(both_tests(a, b, weight_a, weight_b, replicas=replicas, seed=seed + len(tests)))
        result[side] = {name: {"statistic": None, "pvalue": None} for name in ("ks", "ad")}
        for name in ("ks", "ad") if tests else ():
            worst = min((test[name] for test in tests), key=lambda test: (test.pvalue, -test.statistic))
            result[side][name] = {
                "statistic": worst.statistic,
                "pvalue": min(1.0, worst.pvalue * count),
                "pvalue_floor": worst.pvalue_floor * count,
                "effective_sizes": worst.effective_sizes,
            }
    done = [test for side in _SIDES for test in result[side].values() if test["pvalue"] is not None]
    for key in ("pvalue", "pvalue_floor"):
        result[key] = min(1.0, len(done) * min(test[key] for test in done)) if done else None
    result["overtrained"] = result["pvalue"] < LEVEL if done else None
    result["auc_gap"] = (
        mean_estimate(_gap(*pair) for pair in comparisons).figure() if count else {"value": None, "error": None}
    )
    return result


def _independent(events: Scored, label: int) -> tuple[Any, Any]:
    rows = events.first_rows[events.label[events.first_rows] == label]
    return events.score[rows], events.weight[rows]


def _gap(seen: Scored, unseen: Scored) -> Estimate:
    a, b = AUC.estimate(seen), AUC.estimate(unseen)
    if seen.unit is not None:
        return a - b
    return Estimate(a.value - b.value, np.append(a.influence, -b.influence), min(a.freedom, b.freedom))
