"""Friedman and Fisher's PRIM: a box is peeled down to the best figure of merit, and then pasted out again."""

import itertools
from collections.abc import Callable
from typing import Self

import numpy as np

from tmvacv.engines.engine import Training
from tmvacv.engines.textbook.engine import Textbook
from tmvacv.errors import RunError
from tmvacv.models.boxes import Box, Face, write_boxes
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.stats.metrics.registry import built_in
from tmvacv.stats.metrics.significance import Counts, Significance
from tmvacv.support.values import Array

_BINS = 256
_MOST_FACES = 100  # a tree takes a level for each
_SIGMAS = 2.0  # a face stays if it gains this many of its standard errors
_LEAST_GAIN = 0.005  # that a further box must add to the squared figure of merit
_LOOSE = 0.5  # of the remaining background; a further box with more would leave nothing to tell apart
_FIRST, _LAST = 0, 1
# What is summed over events: the expected signal and background, their Σw², and the number of events.
_S, _B, _S_SQUARES, _B_SQUARES, _COUNT = range(5)

Merit = Callable[[Array], Array]  # of such sums, along the first axis


class BumpHunter(Textbook):
    kind = "BumpHunter"

    def fit(self, setting: Setting, training: Training) -> WeightFile:
        options, counted = setting.options, training.weight != 0
        x, terms = training.x[counted], _terms(training)[:, counted]
        cuts = [_round_cuts(column) for column in x.T]
        bins = np.array(
            [np.searchsorted(own, column, "right") for own, column in zip(cuts, x.T, strict=True)], np.uint8
        )
        merit, fewest = _merit(options["FigureOfMerit"], terms), options["MinBoxSize"] / 100 * len(x)
        boxes, squares = list[Box](), []
        while len(boxes) < options["NBoxes"] and terms[_S].sum() > 0:
            search, total = _Search(bins, terms, merit).run(options["PeelFraction"], fewest), terms.sum(axis=1)
            is_loose = bool(boxes) and terms[_B, search.misses == 0].sum() > _LOOSE * total[_B]
            if is_loose or not search.faces():
                search = _Search(bins, terms, _excess(total)).run(options["PeelFraction"], fewest)
            if not search.faces():
                break
            is_outside = search.misses > 0
            squares.append(np.square(merit(terms[:, ~is_outside].sum(axis=1))))
            if squares[-1] < _LEAST_GAIN * sum(squares):
                break
            boxes.append(search.box(cuts))
            bins, terms = bins[:, is_outside], terms[:, is_outside]
        if not boxes:
            raise RunError("no box is significantly richer in signal than the other events; check the inputs")
        return write_boxes(boxes, x.shape[1])


def _terms(training: Training) -> Array:
    """Each class is scaled to its expected yield."""
    weight = training.weight * (training.yields / np.bincount(training.label, training.weight))[training.label]
    by_class = np.array([weight * (training.label == 1), weight * (training.label == 0)])
    return np.vstack([by_class, np.square(by_class), np.ones(len(weight))])


def _merit(name: str, terms: Array) -> Merit:
    """The background counts one standard error too high, or the best box would be where it is low by chance."""
    metric, total = built_in(name), terms.sum(axis=1)
    assert isinstance(metric, Significance)
    one_event = total[_B_SQUARES] / np.abs(terms[_B]).sum()

    def merit(sums: Array) -> Array:
        s, b = np.maximum(sums[_S], 0), np.maximum(sums[_B], 0)
        b = b + np.sqrt(np.abs(sums[_B_SQUARES]) + one_event**2)
        return metric.total(Counts(s[..., None], b[..., None], np.zeros(1)), total[_S])

    return merit


def _excess(total: Array) -> Merit:
    """The significance of a box's signal above the share that it has in all events.

    It is the goal if no one box is better than no cut, as when the signal is in several places.
    """
    ratio = total[_S] / total[_B] if total[_B] > 0 else 0.0

    def excess(sums: Array) -> Array:
        variance = np.abs(sums[_S_SQUARES] + ratio**2 * sums[_B_SQUARES])
        return (sums[_S] - ratio * sums[_B]) / np.sqrt(np.maximum(variance, 1e-300))

    return excess


def _round_cuts(values: Array) -> Array:
    """One between each two neighbouring quantiles, with few digits."""
    ordered = np.sort(values)
    quantiles = np.unique(ordered[np.linspace(0, len(ordered) - 1, _BINS).astype(int)]).tolist()
    return np.array(list(itertools.starmap(_round_cut, itertools.pairwise(quantiles))), np.float32)


def _round_cut(low: float, high: float) -> float:
    """A float32 must not round it down: a TCut, which compares doubles, would then lose the events on the cut."""
    places = np.linspace(low, high, 6)[[3, 2, 4, 1, 5]].tolist()  # from the middle outwards
    rounded = (float(f"{place:.{digits}g}") for digits in range(1, 10) for place in places)
    return next((cut for cut in (0.0, *rounded) if low < cut <= float(np.float32(cut)) <= high), high)


class _Search:
    """For one box. bins: variables × events.

    ends: the first and the last bin of each variable in the box. misses: in how many variables an event is outside.
    """

    def __init__(self, bins: Array, terms: Array, merit: Merit) -> None:
        self._bins, self._terms, self._merit = bins, terms, merit
        self._open = np.array([0, _BINS - 1])
        self.ends = np.tile(self._open, (len(bins), 1))
        self.misses = np.zeros(bins.shape[1], np.int32)

    def run(self, fraction: float, fewest: float) -> Self:
        self._peel(fraction, fewest)
        self._paste()
        self._drop_weak_faces()
        return self

    def box(self, cuts: list[Array]) -> Box:
        """`cuts` has those between the bins of each variable."""
        return [Face(j, cuts[j][self.ends[j, end] - (end == _FIRST)], end == _FIRST) for j, end in self.faces()]

    def faces(self) -> list[tuple[int, int]]:
        """Each is a variable, and one of its ends."""
        return [(j, end) for j, end in np.argwhere(self.ends != self._open).tolist()]

    def _histogram(self, j: int, rows: Array) -> Array:
        bins = self._bins[j, rows].astype(np.intp)
        return np.array([np.bincount(bins, term, _BINS) for term in self._terms[:, rows]])

    def _is_outside(self, j: int) -> Array:
        return (self._bins[j] < self.ends[j, _FIRST]) | (self._bins[j] > self.ends[j, _LAST])

    def _move(self, j: int, end: int, to: int) -> None:
        self.misses -= self._is_outside(j)
        self.ends[j, end] = to
        self.misses += self._is_outside(j)

    def _peel(self, fraction: float, fewest: float) -> None:
        """Take off the slice with the least signal, until `fewest` events are left. Then go back to the best box."""
        rows, variables = np.arange(len(self.misses)), range(len(self.ends))
        sums = np.stack([self._histogram(j, rows) for j in variables], axis=1)  # terms × variables × bins
        totals, ends = sums[:, 0].sum(axis=1), self.ends.copy()
        best = self._merit(totals)
        while True:
            running = np.stack([sums.cumsum(axis=2), sums[..., ::-1].cumsum(axis=2)], axis=2)  # from either end
            depths = (running[_COUNT] < fraction * len(rows)).sum(axis=2)
            slices = np.take_along_axis(running, depths[None, ..., None], axis=3)[..., 0]
            s, b = np.maximum(slices[[_S, _B]] / np.maximum(totals[[_S, _B], None, None], 1e-300), 0)
            # Half an average event of each class keeps a slice of a few events from looking pure.
            purity = (s + 0.5 / len(rows)) / (s + b + 1 / len(rows))
            purity[len(rows) - slices[_COUNT] < max(fewest, 1)] = np.inf
            if purity.min() == np.inf:
                break
            j, end = np.unravel_index(purity.argmin(), purity.shape)
            ends[j, end] = depths[j, end] + 1 if end == _FIRST else _BINS - 2 - depths[j, end]
            stays = (self._bins[j, rows] >= ends[j, _FIRST]) & (self._bins[j, rows] <= ends[j, _LAST])
            sums -= np.stack([self._histogram(k, rows[~stays]) for k in variables], axis=1)
            rows, totals = rows[stays], totals - slices[:, j, end]
            if (merit := self._merit(totals)) > best and (ends != self._open).sum() <= _MOST_FACES:
                best, self.ends = merit, ends.copy()
        self.misses = np.sum([self._is_outside(j) for j in variables], axis=0, dtype=np.int32)

    def _widened(self, j: int, end: int) -> Array:
        """The sums in the box as it is, and with this face moved out by one bin after another."""
        sums = self._histogram(j, np.flatnonzero(self.misses == self._is_outside(j)))
        first, last = self.ends[j]
        beyond = sums[:, :first][:, ::-1] if end == _FIRST else sums[:, last + 1 :]
        return np.column_stack([sums[:, first : last + 1].sum(axis=1), beyond]).cumsum(axis=1)

    def _paste(self) -> None:
        """Move each face out to where the figure of merit is highest, until none moves."""
        has_moved = True
        while has_moved:
            has_moved = False
            for j, end in self.faces():
                if steps := int(self._merit(self._widened(j, end)).argmax()):
                    self._move(j, end, self.ends[j, end] + (-steps if end == _FIRST else steps))
                    has_moved = True

    def _drop_weak_faces(self) -> None:
        """Peeling leaves many faces that only follow fluctuations. The weakest goes first."""
        while faces := self.faces():
            strengths = [self._strength(*face) for face in faces]
            if min(strengths) >= _SIGMAS:
                break
            j, end = faces[int(np.argmin(strengths))]
            self._move(j, end, self._open[end])
            self._paste()

    def _strength(self, j: int, end: int) -> float:
        """What the face gains, over the error of that from the events which it alone rejects."""
        sums = self._widened(j, end)
        inside, without = sums[:, 0], sums[:, -1]
        halfway, shifts = (inside + without) / 2, np.zeros((len(sums), 2))
        shifts[[_S, _B], [0, 1]] = np.sqrt(np.abs(without - inside)[[_S_SQUARES, _B_SQUARES]])
        error = np.linalg.norm(self._merit(halfway[:, None] + shifts) - self._merit(halfway))
        return float((self._merit(inside) - self._merit(without)) / error) if error else 0.0
