"""Looks for what makes cross-validated figures too good: copies in other folds, and a label among the inputs."""

from collections.abc import Iterator

import numpy as np

from tmvacv.events.table import Events
from tmvacv.splits.folds import Folds
from tmvacv.stats import figures
from tmvacv.stats.scored import Scored
from tmvacv.values import Array

_EFFECT = "which makes validation and test figures too good"
_NEAR = 0.002  # the share of unrelated pairs of rows that counts as near
_UNRELATED_LAGS = (31, 47, 61)


def leak_warnings(events: Events, folds: Folds) -> Iterator[str]:
    # Rows with one `side` are never separated by the split.
    side = np.arange(len(events)) if events.event_id is None else events.event_id
    if folds.keeps_parts:
        side = folds.fold
    side = np.where(folds.is_test, -2, side)
    if count := _separated_copies(events, side):
        yield (
            f"{count:,} rows have an exact duplicate in another fold or in the test set, {_EFFECT}; "
            "remove the duplicates, or give an event_id that they share"
        )
    if count := sum(
        _separated_neighbours(events.x[events.sample == i], side[events.sample == i]) for i in range(len(events.yields))
    ):
        yield (
            f"{count:,} pairs of neighbouring rows are near-duplicates but lie in different folds, {_EFFECT}; "
            "give an event_id that they share, or split with KFold and blocks: true"
        )
    if count := _shared_between_samples(events):
        yield f"{count:,} events are in two samples of one class, with the same id and inputs, and so count twice"
    yield from _telltale_inputs(events, folds.pool)


def _shared_between_samples(events: Events) -> int:
    if events.event_id is None or len(events.yields) < 3:
        return 0
    order = np.lexsort((events.sample, events.x[:, -1], events.x[:, 0], events.event_id, events.label))
    same = (np.diff(events.event_id[order]) == 0) & (np.diff(events.label[order]) == 0)
    pairs = np.flatnonzero(same & (np.diff(events.sample[order]) != 0))
    count = int((events.x[order[pairs]] == events.x[order[pairs + 1]]).all(axis=1).sum())
    distinct = len(np.unique(events.x[order[pairs[:1000]]], axis=0))
    return count if distinct > min(len(pairs), 1000) / 2 else 0  # else the inputs are discrete, and agree by chance


def _separated_copies(events: Events, side: Array) -> int:
    rows = np.ascontiguousarray(events.x).view(np.dtype((np.void, events.x[0].nbytes))).ravel()
    _, first, group, copies = np.unique(rows, return_index=True, return_inverse=True, return_counts=True)
    separated = np.bincount(group, side != side[first][group]) > 0
    if not separated.any():
        return 0
    # Discrete inputs repeat by chance. Count a row only if its values are too rare for that.
    distinct = events.x[first]
    chance = np.full(len(first), float(len(events)))
    for column in distinct.T:
        _, value, count = np.unique(column, return_inverse=True, return_counts=True)
        if len(count) > max(50, min(len(first) / 5, 1000)):  # discrete ones are often correlated, and prove nothing
            chance *= count[value] / len(first)
    rare = chance < 0.02
    filler = (copies > 10 * np.median(copies)) | (np.ptp(distinct, axis=1) == 0)  # such as all inputs at -999
    found = int(copies[separated & rare & ~filler].sum())
    return found if found > 10 * chance[rare].sum() else 0


def _separated_neighbours(x: Array, side: Array) -> int:
    """Neighbours are compared with rows some way apart, which share any slow drift along the file."""
    if len(x) < 2 * max(_UNRELATED_LAGS):
        return 0
    lags = (1, *_UNRELATED_LAGS)
    squares = [np.zeros(len(x) - lag) for lag in lags]
    for column in x.T:
        knots = np.unique(np.quantile(column[:: 1 + len(x) // 20_000], np.linspace(0, 1, 101)))
        rank = np.interp(column, knots, np.linspace(0, 1, len(knots)))
        steps = np.diff(column)
        is_sorted = min((steps > 0).mean(), (steps < 0).mean()) <= 0.05
        if not is_sorted and abs(np.corrcoef(rank, np.arange(len(x)))[0, 1]) < 0.5:  # else neighbours must be alike
            for total, lag in zip(squares, lags, strict=True):
                total += np.square(rank[lag:] - rank[:-lag])
    near = (squares[0] < np.quantile(np.concatenate(squares[1:]), _NEAR)) & (x[1:] != x[:-1]).any(axis=1)
    found, expected = int((near & (side[1:] != side[:-1])).sum()), _NEAR * len(x)
    return found if found > 4 * expected + 10 else 0


def _telltale_inputs(events: Events, rows: Array) -> Iterator[str]:
    classes = [rows[events.label[rows] == label] for label in (1, 0)]
    if min(map(len, classes)) < 30:
        return
    rows = np.concatenate([own[:: 1 + len(own) // 10_000] for own in classes])
    for variable, column in zip(events.variables, events.x[rows].T, strict=True):
        scored = Scored(column, events.label[rows], np.abs(events.weight[rows]))
        auc, separation = figures.auc(scored)[0], figures.separation(scored)[0]
        if max(auc, 1 - auc) > 0.99 or separation > 0.9:
            yield (
                f'the variable "{variable.name}" separates the classes almost perfectly by itself (AUC '
                f"{max(auc, 1 - auc):.3f}, separation {separation:.2f}); remove it if it is a label, a weight or truth"
            )
