"""Looks for what makes the results wrong: copies in other folds or in the other class, and a label among the inputs."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tmvacv.events.columns import blocks
from tmvacv.events.table import Events
from tmvacv.splits.folds import Folds
from tmvacv.stats.metrics.auc import AUC, NEARLY_PERFECT
from tmvacv.stats.metrics.separation import Separation
from tmvacv.stats.ranking import Ranking
from tmvacv.stats.scored import Scored
from tmvacv.support.hashing import row_hashes
from tmvacv.support.values import Array

_EFFECT = "which makes validation and test figures too good"
_NEAR = 0.002  # the share of unrelated pairs of rows that counts as near
_UNRELATED_LAGS = (31, 47, 61)
_STRETCHES, _STRETCH = 200, 200  # how many, and their rows
_WINDOWS = 4


def leak_warnings(events: Events, folds: Folds) -> Iterator[str]:
    # Rows with one `side` are never separated by the split.
    side = np.arange(len(events)) if events.group is None else events.group
    if folds.keeps_parts:
        side = folds.fold
    side = np.where(folds.is_test, -2, side)
    if copies := _Copies.of(events.x):
        for labels in itertools.combinations(events.task.classes.values(), 2):
            yield from _in_both_classes(events, copies, *labels)
    if copies and (count := _separated_copies(copies, side)):
        yield (
            f"{count:,} rows have an exact duplicate in another fold or in the test set, {_EFFECT}; "
            "remove the duplicates, or give an event_id that they share"
        )
    samples = (np.flatnonzero(events.sample == i) for i in range(len(events.yields)))
    if count := sum(_separated_neighbours(events.x, rows, side) for rows in samples):
        yield (
            f"{count:,} pairs of neighbouring rows are near-duplicates but lie in different folds, {_EFFECT}; "
            "give an event_id that they share, or split with KFold and blocks: true"
        )
    if copies and (count := _shared_between_samples(events)):
        yield f"{count:,} events are in two samples of one class, with the same id and inputs, and so count twice"
    yield from (_telltale_inputs if events.target is None else _copies_of_the_target)(events, folds.pool)


def _shared_between_samples(events: Events) -> int:
    if events.event_id is None or len(events.yields) <= len(events.task.classes):
        return 0
    order = np.lexsort((events.sample, events.x[:, -1], events.x[:, 0], events.event_id, events.label))
    same = (np.diff(events.event_id[order]) == 0) & (np.diff(events.label[order]) == 0)
    pairs = np.flatnonzero(same & (np.diff(events.sample[order]) != 0))
    count = int((events.x[order[pairs]] == events.x[order[pairs + 1]]).all(axis=1).sum())
    distinct = len(np.unique(events.x[order[pairs[:1000]]], axis=0))
    return count if distinct > min(len(pairs), 1000) / 2 else 0  # else the inputs are discrete, and agree by chance


@dataclass(frozen=True, eq=False)
class _Copies:
    """Rows with equal inputs form a `group`. For each group: one `member`, and its `size`."""

    x: Array
    group: Array
    member: Array
    size: Array

    @classmethod
    def of(cls, x: Array) -> "_Copies | None":
        """None if all rows differ."""
        hashes = row_hashes(list(x.T))
        if np.diff(np.sort(hashes)).all():
            return None
        ranking = Ranking(hashes)
        return cls(x, ranking.ranks(), ranking.order[ranking.ends], np.diff(ranking.ends, prepend=-1))

    def beyond_chance(self, suspects: Array) -> Array:
        """Of these groups, those whose values are too rare to repeat by chance, as discrete inputs do."""
        if not suspects.any():
            return suspects
        groups = len(self.member)
        chance = np.full(groups, float(len(self.x)))
        for column in self.x.T:
            _, value, count = np.unique(column[self.member], return_inverse=True, return_counts=True)
            if len(count) > max(50, min(groups / 5, 1000)):  # discrete ones are often correlated
                chance *= count[value] / groups
            if chance.sum() < 0.01:  # further inputs could only lower it
                break
        rare = chance < 0.02
        # Such as all inputs at -999.
        is_flat = np.concatenate([block.min(axis=0) == block.max(axis=0) for block in blocks(self.x, self.member)])
        filler = (self.size > 10 * np.median(self.size)) | is_flat
        found = suspects & rare & ~filler
        return found & (self.size[found].sum() > 10 * chance[rare].sum())


def _separated_copies(copies: _Copies, side: Array) -> int:
    separated = np.bincount(copies.group, side != side[copies.member][copies.group]) > 0
    return int(copies.size[copies.beyond_chance(separated)].sum())


def _in_both_classes(events: Events, copies: _Copies, first: int, second: int) -> Iterator[str]:
    """With sWeights that is intended: one sample is both classes, under different weights."""
    partners, sizes = np.full((2, len(copies.size)), -1), np.zeros((2, len(copies.size)))
    for partner, size, label in zip(partners, sizes, (second, first), strict=True):
        rows = np.flatnonzero(events.label == label)
        partner[copies.group[rows]], size[:] = rows, np.bincount(copies.group[rows], minlength=len(size))
    in_both = (partners >= 0).all(axis=0)
    shared = in_both if _agree_across_classes(*sizes) else copies.beyond_chance(in_both)
    if events.event_id is not None:
        same_id = in_both & (events.event_id[partners[0]] == events.event_id[partners[1]])
        shared |= same_id & (same_id.sum() > max(in_both.sum() / 2, 50))
    background, signal = partners[:, shared]
    pairs = np.column_stack([events.sample[signal], events.sample[background]])
    for pair in np.unique(pairs, axis=0):
        rows = (pairs == pair).all(axis=1)
        samples = [events.yields[index] for index in pair]
        is_one_sample = all(2 * rows.sum() > sample.count for sample in samples)
        if not (is_one_sample and _are_sweights(events.weight[signal[rows]], events.weight[background[rows]])):
            yield (
                f"{rows.sum():,} events are in {'two' if events.task.outputs else 'both'} classes, in the samples "
                f'"{samples[0].name}" and "{samples[1].name}"; check the files, the wildcards and the cuts'
            )


def _agree_across_classes(background: Array, signal: Array) -> bool:
    """By chance, no more pairs of rows agree across the classes than within them (the Cauchy–Schwarz inequality).

    Each array has the rows of that class in each group.
    """
    return bool(signal @ background > 3 * np.sqrt((signal @ (signal - 1) + 20) * (background @ (background - 1) + 20)))


def _are_sweights(signal: Array, background: Array) -> bool:
    """An event's sWeight as signal rises as that as background falls. Or the background is unweighted."""
    if np.ptp(signal) == 0 or np.ptp(background) == 0:
        varying = background if np.ptp(signal) == 0 else signal
        return bool((varying <= 0).any() and np.ptp(np.abs(varying)) > 0)  # a generator's weights may be just ±1
    return bool(np.corrcoef(signal, background)[0, 1] < 0.5)


def _separated_neighbours(x: Array, rows: Array, side: Array) -> int:
    """A large sample is searched in full only if stretches from all over it show an excess."""
    if len(rows) < 2 * max(_UNRELATED_LAGS):
        return 0
    if len(rows) > 2 * _STRETCHES * _STRETCH:
        starts = np.linspace(0, len(rows) - _STRETCH, _STRETCHES).astype(int)
        some = rows[np.add.outer(starts, np.arange(_STRETCH)).ravel()]
        if _near_pairs(x, some, side[some]) < 2 * _NEAR * len(some):
            return 0
    found = _near_pairs(x, rows, side[rows])
    return found if found > 4 * _NEAR * len(rows) + 10 else 0


def _near_pairs(x: Array, rows: Array, side: Array) -> int:
    """Neighbours are compared with rows some way apart, which share any slow drift along the file."""
    lags = (1, *_UNRELATED_LAGS)
    squares = [np.zeros(len(rows) - lag) for lag in lags]
    differ = np.zeros(len(rows) - 1, bool)
    for j in range(x.shape[1]):
        column = x[rows, j].astype(np.float64)
        knots = np.unique(np.quantile(column[:: 1 + len(rows) // 20_000], np.linspace(0, 1, 101)))
        rank = np.interp(column, knots, np.linspace(0, 1, len(knots)))
        steps = np.diff(column)
        differ |= steps != 0
        is_sorted = min((steps > 0).mean(), (steps < 0).mean()) <= 0.05
        if not is_sorted and abs(np.corrcoef(rank, np.arange(len(rows)))[0, 1]) < 0.5:  # else neighbours must be alike
            for total, lag in zip(squares, lags, strict=True):
                total += np.square(rank[lag:] - rank[:-lag])
    near = (squares[0] < np.quantile(np.concatenate(squares[1:]), _NEAR)) & differ
    return int((near & (side[1:] != side[:-1])).sum())


def _telltale_inputs(events: Events, rows: Array) -> Iterator[str]:
    rows = rows[events.weight[rows] != 0]
    classes = events.rows_by_class(rows).values()
    if min(map(len, classes)) < 30:
        return
    rows = np.concatenate([chosen[:: 1 + len(chosen) * len(classes) // 20_000] for chosen in classes])
    signals = {f"{name} from the rest": label for label, name in enumerate(events.task.outputs)} or {"the classes": 1}
    label, weight = events.label[rows], np.abs(events.weight[rows])
    for variable, column in zip(events.variables, events.x[rows].T, strict=True):
        tried = {name: Scored(column, (label == signal).astype(np.int8), weight) for name, signal in signals.items()}
        for separated in sorted(tried, key=lambda name: -abs(AUC.value(tried[name]) - 0.5)):
            if evidence := _evidence(tried[separated]):
                yield (
                    f'the variable "{variable.name}" separates {separated} almost perfectly by itself ({evidence}); '
                    "remove it if it is a label, a weight or truth, or if the background is taken from its sidebands"
                )
                break


def _evidence(scored: Scored) -> str | None:
    auc, separation = AUC.value(scored), Separation().value(scored)
    if max(auc, 1 - auc) > NEARLY_PERFECT:
        return f"AUC {max(auc, 1 - auc):.3f}, separation {separation:.2f}"
    if (power := max(separation, _power_of_windows(scored))) > 0.9:
        return f"from both sides, with a separation of {power:.2f}"
    if (share := _signal_in_a_gap(scored.score, scored.label)) > 0.5:
        return f"{share:.0%} of the signal lies in a range with no background"
    return None


def _copies_of_the_target(events: Events, rows: Array) -> Iterator[str]:
    """A measured value may follow its true one closely. Only the target itself has the same order."""
    assert events.target is not None
    rows = rows[:: 1 + len(rows) // 10_000]
    target = Ranking(events.target[rows]).ranks()
    for variable, column in zip(events.variables, events.x[rows].T, strict=True):
        if len(rows) >= 30 and np.ptp(column) and abs(np.corrcoef(Ranking(column).ranks(), target)[0, 1]) > 1 - 1e-6:
            yield f'the variable "{variable.name}" gives the target by itself; remove it if it is truth'


def _signal_in_a_gap(column: Array, label: Array) -> float:
    """The largest share of the signal between two neighbouring values of the background, as between sidebands."""
    signal, background = np.sort(column[label == 1]), np.unique(column[label == 0])
    if len(background) < 200:  # few events leave wide gaps
        return 0.0
    inside = np.searchsorted(signal, background[1:]) - np.searchsorted(signal, background[:-1], side="right")
    return float(inside.max() / len(signal))


def _power_of_windows(scored: Scored) -> float:
    """The signal's efficiency less the background's, for the best selection of up to _WINDOWS intervals.

    Each interval costs what the statistics of the smaller class could fake.
    """
    gap = scored.curve.signal - scored.curve.background
    cost = 1 / (scored.freedom() + 1)
    before, power = np.zeros(len(gap)), 0.0  # the best sum of the windows that end before each place
    for count in range(1, _WINDOWS + 1):
        before = np.maximum.accumulate(gap + np.maximum.accumulate(before - gap))
        power = max(power, before[-1] - count * cost)
    return float(power)
