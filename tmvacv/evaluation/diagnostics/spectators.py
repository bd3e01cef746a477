"""How the out-of-fold score is tied to each spectator: their correlation, and how a cut reshapes the spectator.

A cut that carves a peak leaves no linear correlation. So the spectator is also compared between the events that pass a
cut and the others: at each class's median score, and at several cuts in the background.
"""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

import numpy as np

from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Subject
from tmvacv.events.placeholder import is_present
from tmvacv.events.roles import is_id
from tmvacv.stats.correlation import score_correlation
from tmvacv.stats.formats import pvalue, with_error
from tmvacv.stats.overtraining import TestRecord
from tmvacv.stats.sculpting import FEWEST_PASSING, KEPT_SHARES, AfterCut, after_cut, significant, two_sides
from tmvacv.stats.uncertainty import Value
from tmvacv.support.hashing import derived_seed
from tmvacv.support.printing import Table
from tmvacv.tasks.two_classes import TwoClasses

_HEAD = ("score against", "", "sig correlation", "bkg correlation")


class Tie(TypedDict):
    """sculpting: between the higher and the lower half of the scores. cuts: for the background, unless it is an id."""

    correlation: Value
    sculpting: TestRecord | None
    cuts: NotRequired[list[AfterCut]]


Ties = dict[str, dict[str, Tie]]  # by spectator, and then by class


class Spectators(Diagnostic[Ties]):
    key = "spectators"
    tasks = (TwoClasses,)

    async def measure(self, subject: Subject) -> Ties:
        trained, events, pool = subject.trained, self.events, self.folds.pool
        ties: Ties = {}
        for name, column in events.spectators.items():
            ties[name] = {}
            usable = pool[is_present(column[pool], events.missing) & np.isfinite(trained.routed[pool])]
            for class_name, rows in events.rows_by_class(usable).items():
                scored, values = trained.scored(rows, trained.routed), column[rows]
                seed = derived_seed(subject.trainer.seed, name, class_name)
                halves = two_sides(scored, values, scored.score > np.median(scored.score), seed) if len(rows) else None
                ties[name][class_name] = tie = Tie(correlation=score_correlation(scored, values), sculpting=halves)
                if class_name == "background" and not is_id(name, column, events.event_id):
                    tie["cuts"] = [after_cut(scored, values, share, seed) for share in KEPT_SHARES]
        return ties

    @classmethod
    def table(cls, records: Mapping[str, Ties], metric: str, full: bool) -> Table:
        def distance(cut: AfterCut, cuts: list[AfterCut]) -> str:
            if cut["statistic"] is None:
                return "-"
            return f"{'! ' if cut in significant(cuts) else ''}{cut['statistic']:.3f} ({cut['by_chance']:.3f})"

        if not any("cuts" in by_class["background"] for ties in records.values() for by_class in ties.values()):
            return _table_of_halves(records)
        rows = []
        for name, ties in records.items():
            for spectator, by_class in ties.items():
                cuts = by_class["background"].get("cuts", [])
                distances = [distance(cut, cuts) for cut in cuts] or ["-"] * len(KEPT_SHARES)
                rows.append([name, spectator, *_correlations(by_class), *distances])
        shares = [f"{share:.0%}" for share in KEPT_SHARES]
        head = [*_HEAD, f"sculpting at {shares[0]}", *shares[1:]]
        notes = [
            "sculpting: KS distance between the background's spectrum before a cut that keeps this share, and after it",
            f"(the distance by chance); ! significant; - an id, or fewer than {FEWEST_PASSING} effective events pass",
        ]
        return Table(head, rows, notes=notes, left=2)


def _table_of_halves(records: Mapping[str, Ties]) -> Table:
    """For ids alone, and for the runs of tmvacv 0.1, which measured nothing else."""
    rows = []
    for name, ties in records.items():
        for spectator, by_class in ties.items():
            test = by_class["background"]["sculpting"]
            sculpting = [f"{test['statistic']:.3f}", pvalue(test)] if test else ["-", "-"]
            rows.append([name, spectator, *_correlations(by_class), *sculpting])
    note = "sculpting: KS distance of the spectator between the background's higher and lower scores"
    return Table([*_HEAD, "bkg sculpting", "p"], rows, notes=[note], left=2)


def _correlations(by_class: Mapping[str, Tie]) -> list[str]:
    return [with_error(tie["correlation"], "+") for tie in by_class.values()]
