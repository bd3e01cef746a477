"""How a cut on the score changes the distribution of a spectator."""

from typing import NotRequired

import numpy as np

from tmvacv.stats.overtraining import TestRecord
from tmvacv.stats.ranking import Ranking
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import LEVEL, both_tests, effective_size
from tmvacv.support.values import Array

KEPT_SHARES = (0.5, 0.1, 0.01)
FEWEST_PASSING = 10  # effective events
_MEAN_OF_KS = 0.8687  # of Kolmogorov's distribution


class AfterCut(TestRecord):
    """The `statistic` is the KS distance between the spectator's distributions after the cut and before it.

    efficiency: the share of the weight that the cut is meant to keep. effective_events: those that pass.
    by_chance: the mean distance that a random choice of so many events gives.
    """

    efficiency: float
    cut: NotRequired[float]
    effective_events: float
    by_chance: float | None


def cut_keeping(score: Array, weight: Array, share: float) -> float:
    """The tightest cut `score >= cut` that keeps at least this share of the weight."""
    order = np.argsort(-score)
    return float(score[order[np.argmax(np.cumsum(weight[order]) >= share * weight.sum() * (1 - 1e-12))]])


def after_cut(events: Scored, spectator: Array, share: float, seed: int) -> AfterCut:
    record = AfterCut(efficiency=share, effective_events=0, statistic=None, pvalue=None, by_chance=None)
    if (weight := events.weight).sum() <= 0:
        return record
    record["cut"] = cut_keeping(events.score, weight, share)
    passes = events.score >= record["cut"]
    record["effective_events"] = effective_size(weight[passes])
    if record["effective_events"] < FEWEST_PASSING or not (test := two_sides(events, spectator, passes, seed)):
        return record
    ranking, moves = Ranking(spectator), weight * passes / weight[passes].sum() - weight / weight.sum()
    distance = float(np.abs(ranking.running(moves[ranking.order])).max())
    return {**record, **test, "statistic": distance, "by_chance": _MEAN_OF_KS * float(np.linalg.norm(moves))}


def two_sides(events: Scored, spectator: Array, passes: Array, seed: int) -> TestRecord | None:
    """The KS test of the spectator, between the independent events that pass and those that fail."""
    rows, weight = np.sort(events.first_rows), events.weight
    high, low = rows[passes[rows]], rows[~passes[rows]]
    if min(weight[high].sum(), weight[low].sum()) <= 0:
        return None
    test = both_tests(spectator[high], spectator[low], weight[high], weight[low], seed=seed)["ks"]
    return TestRecord(statistic=test.statistic, pvalue=test.pvalue, pvalue_floor=test.pvalue_floor)


def significant(cuts: list[AfterCut]) -> list[AfterCut]:
    """Those that pass the level for all of them together, by Bonferroni's rule."""
    return [cut for cut in cuts if cut["pvalue"] is not None and cut["pvalue"] * len(cuts) < LEVEL]
