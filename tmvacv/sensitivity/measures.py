"""Yields and efficiencies after a cut, and their changes. An event that fails the cut has the score −∞."""

from dataclasses import replace

import numpy as np

from tmvacv.stats.ranking import Ranking
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import effective_size
from tmvacv.stats.uncertainty import Estimate, Value, value_record
from tmvacv.support.values import Array

SIDES = {"signal": 1, "background": 0}


def after_cut(events: Scored, cut: float | Array) -> Scored:
    return replace(events, score=np.where(events.score >= cut, events.score, -np.inf))


def yield_of(events: Scored, rows: Array) -> Estimate:
    """Its error is √Σw², with the rows of one event added up first."""
    influence = events.per_unit(events.weight * rows)
    return Estimate(float(influence.sum()), influence, _freedom(influence), rounding=0)


def fraction(part: Estimate, whole: Estimate) -> Estimate:
    """The ratio of two estimates on the same events, such as an efficiency."""
    if not whole.value:
        return Estimate(np.nan, np.full(len(part.influence), np.nan))
    ratio = part.value / whole.value
    influence = (part.influence - ratio * whole.influence) / whole.value
    return Estimate(ratio, influence, min(part.freedom, whole.freedom))


def relative_change(varied: Estimate, nominal: Estimate) -> Value:
    ratio = fraction(varied, nominal)
    return value_record(ratio.value - 1, ratio.error, ratio.freedom, rounding=1e-9)


def _freedom(weights: Array) -> float:
    return effective_size(np.abs(weights)) - 1 if weights.any() else 0


def yields_by_process(events: Scored, process: Array, count: int) -> list[Value]:
    """Of the events that pass. `process` has the index for each sample."""
    assert events.sample is not None and events.unit is not None
    passes = events.score > -np.inf
    keys, place = np.unique(events.unit[passes] * count + process[events.sample[passes]], return_inverse=True)
    weights = np.bincount(place, events.weight[passes], len(keys))
    sums, sizes, squares = (np.bincount(keys % count, w, count) for w in (weights, np.abs(weights), weights**2))
    return [
        value_record(float(total), float(np.sqrt(square)), size**2 / square - 1 if square else 0, rounding=0)
        for total, size, square in zip(sums, sizes, squares, strict=True)
    ]


def shape_change(varied: Scored, nominal: Scored, label: int) -> Value:
    """The largest change in a class's efficiency that any cut has: the KS distance, with its sign."""
    pairs = [(events, events.label == label) for events in (varied, nominal)]
    wholes = [yield_of(events, rows) for events, rows in pairs]
    if not all(whole.value for whole in wholes):
        return value_record(np.nan, np.nan)
    scores = np.concatenate([events.score[rows] for events, rows in pairs])
    shares = [events.weight[rows] / whole.value for (events, rows), whole in zip(pairs, wholes, strict=True)]
    ranking = Ranking(-scores)
    gaps = ranking.running(np.concatenate([shares[0], -shares[1]])[ranking.order])
    cut = scores[ranking.order[ranking.ends[np.abs(gaps).argmax()]]]
    after, before = (
        fraction(yield_of(events, rows & (events.score >= cut)), whole)
        for (events, rows), whole in zip(pairs, wholes, strict=True)
    )
    change = after - before
    return value_record(change.value, change.error, wholes[1].freedom, rounding=1e-9)
