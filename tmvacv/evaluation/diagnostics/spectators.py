"""How the out-of-fold score is tied to each spectator: their correlation, and how a cut reshapes the spectator.

A cut that carves a peak leaves no linear correlation. So the spectator is also compared between the events above and
below the class's median score, with the KS test.
"""

from collections.abc import Mapping
from typing import TypedDict

import numpy as np

from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Subject
from tmvacv.stats.formats import pvalue, with_error
from tmvacv.stats.overtraining import TestRecord
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import both_tests, effective_size
from tmvacv.stats.uncertainty import Estimate, Value
from tmvacv.support.hashing import derived_seed
from tmvacv.support.printing import Table
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TwoClasses


class Tie(TypedDict):
    correlation: Value
    sculpting: TestRecord | None


Ties = dict[str, dict[str, Tie]]  # by spectator, and then by class


class Spectators(Diagnostic[Ties]):
    key = "spectators"
    tasks = (TwoClasses,)

    async def measure(self, subject: Subject) -> Ties:
        trained, pool = subject.trained, self.folds.pool
        ties: Ties = {}
        for name, column in self.events.spectators.items():
            ties[name] = {}
            usable = pool[np.isfinite(column[pool] + trained.routed[pool])]
            for class_name, rows in self.events.rows_by_class(usable).items():
                scored = trained.scored(rows, trained.routed)
                seed = derived_seed(subject.trainer.seed, name, class_name)
                ties[name][class_name] = Tie(
                    correlation=_correlation(scored, column[rows]), sculpting=_sculpting(scored, column[rows], seed)
                )
        return ties

    @classmethod
    def table(cls, records: Mapping[str, Ties], metric: str, full: bool) -> Table:
        rows = []
        for name, ties in records.items():
            for spectator, by_class in ties.items():
                correlations = [with_error(tie["correlation"], "+") for tie in by_class.values()]
                test = by_class["background"]["sculpting"]
                sculpting = [f"{test['statistic']:.3f}", pvalue(test)] if test else ["-", "-"]
                rows.append([name, spectator, *correlations, *sculpting])
        head = ["score against", "", "sig correlation", "bkg correlation", "bkg sculpting", "p"]
        note = "sculpting: KS distance of the spectator between the background's higher and lower scores"
        return Table(head, rows, notes=[note], left=2)


def _correlation(events: Scored, spectator: Array) -> Value:
    weight = events.weight
    if weight.sum() <= 0 or np.ptp(events.score) == 0 or np.ptp(spectator) == 0:
        return Value(value=None, error=None)
    share = weight / weight.sum()
    with np.errstate(invalid="ignore"):  # negative weights can outweigh a variance
        a, b = ((v - share @ v) / np.sqrt(share @ np.square(v - share @ v)) for v in (events.score, spectator))
    value = share @ (a * b)
    influence = share * (a * b - value * (a * a + b * b) / 2)
    assert events.unit is not None
    return Estimate(value, np.bincount(events.unit, influence), effective_size(weight) - 1).record()


def _sculpting(events: Scored, spectator: Array, seed: int) -> TestRecord | None:
    if not len(spectator):
        return None
    rows, weight = np.sort(events.first_rows), events.weight
    is_above = events.score[rows] > np.median(events.score)
    high, low = rows[is_above], rows[~is_above]
    if min(weight[high].sum(), weight[low].sum()) <= 0:
        return None
    test = both_tests(spectator[high], spectator[low], weight[high], weight[low], seed=seed)["ks"]
    return TestRecord(statistic=test.statistic, pvalue=test.pvalue, pvalue_floor=test.pvalue_floor)
