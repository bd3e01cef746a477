"""Cuts on the score with their efficiencies, yields and significance."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tmvacv.errors import InputError, inside
from tmvacv.run.result import Result
from tmvacv.run.summary import parts_of
from tmvacv.run.yields import why_no_yields
from tmvacv.sensitivity.discriminant import Discriminant, as_result
from tmvacv.sensitivity.measures import (
    SIDES,
    after_cut,
    fraction,
    relative_change,
    shape_change,
    yield_of,
    yields_by_process,
)
from tmvacv.stats.formats import is_optimistic
from tmvacv.stats.metrics.binned_significance import BinnedSignificance
from tmvacv.stats.metrics.registry import built_in
from tmvacv.stats.metrics.significance import ApproximateMedianSignificance, CutSignificance, Significance
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Estimate
from tmvacv.support import values
from tmvacv.support.files import plain
from tmvacv.support.log import log

Point = dict[str, Any]
BEST = "best"
_MOST_POINTS, _REACHED = 100, 0.1


class Goal(NamedTuple):
    """What a cut is chosen for: a side's efficiency, or the `BEST` significance."""

    kind: str
    efficiency: float = 1

    def __str__(self) -> str:
        return self.kind if self.kind == BEST else f"{self.kind}_efficiency={self.efficiency:g}"


DEFAULT_GOALS = (
    Goal("signal", 0.8),
    Goal("signal", 0.5),
    Goal("background", 0.1),
    Goal("background", 0.01),
    Goal(BEST),
)


def working_points(
    run: Result | str | os.PathLike[str],
    *,
    signal_efficiency: float | Sequence[float] = (),
    background_efficiency: float | Sequence[float] = (),
    metric: str | None = None,
    methods: Sequence[str] = (),
    signal: str | None = None,
    veto: Mapping[str, float] | None = None,
) -> dict[str, list[Point]]:
    """Find cuts on the score, and measure what passes them with the routed model on all events.

    The cuts are chosen on the non-test events, so an efficiency is close to the one that you ask for, and not equal.

    run: a Result or a run directory.
    signal_efficiency, background_efficiency: a cut is found for each of these. If you give no efficiency and no
        metric, they are 0.8 and 0.5 for the signal and 0.1 and 0.01 for the background, and the best cut is added.
    metric: the significance to give; its best cut is added. By default the study's, or else "ams".
    methods: only these.
    signal: of several classes, the one whose output is cut on; by default the first.
    veto: an upper limit for the output of another class, as in {"bottom": 0.2}.

    Returns for each method a list with a dict for each cut and category.

    >>> (point,) = cv.working_points("run", signal_efficiency=0.8)["bdt"]
    >>> round(point["signal_efficiency"]["value"], 1), point["model"], list(point["yields"])
    (0.8, 'routed', ['signal', 'background'])
    """
    result = as_result(run)
    goals = [
        Goal(side, values.number(each, f"{side}_efficiency", above=0, at_most=1))
        for side, given in zip(SIDES, (signal_efficiency, background_efficiency), strict=True)
        for each in values.listed(given)
    ]
    if len(goals) > _MOST_POINTS:
        raise InputError(f"the limit is {_MOST_POINTS} efficiencies, got {len(goals):,}")
    goals += [Goal(BEST)] if metric else []
    significance = study_significance(result) if metric is None else _significance(metric)
    found = {}
    for method in values.listed(methods) or result.ranking:
        scores = Discriminant(result, method, signal, veto)
        unscored = scores.leave_out_unscored()
        found[method] = find_points(scores, significance, goals or DEFAULT_GOALS)
    for warning in [*unscored, *scores.variation_warnings()]:  # they are the same for every method
        log.warning(warning)
    return found


def _significance(name: str) -> Significance:
    with inside("metric"):
        if not isinstance(metric := built_in(name), Significance):
            raise InputError(
                f'"{name}" is no significance; choose ams, significance, significance_sb, punzi@SIGMAS or '
                "binned_significance"
            )
    return metric


def study_significance(result: Result) -> Significance:
    """The one that the study optimised, or else AMS."""
    name, method = result.summary["comparison"]["metric"], parts_of(result[result.ranking[0]].summary)[0]
    if {"cut", "edges"} & method["validation"][name].keys():  # a user's metric has neither
        return _significance(name)
    return ApproximateMedianSignificance()


@dataclass(frozen=True)
class Cut:
    """For one goal in one category. `metric` is fixed to it. A veto or equal scores may keep it from the goal."""

    goal: Goal
    value: float
    metric: Significance
    is_reached: bool = True

    @classmethod
    def chosen(cls, goal: Goal, metric: Significance, validation: Scored) -> "Cut":
        curve = validation.curve
        if goal.kind == BEST:
            if not isinstance(metric, CutSignificance):
                metric = metric.chosen_on(validation)
                return cls(goal, metric.fitted["edges"][0], metric)
            point = metric.best_point(validation)
        elif goal.kind == "signal":  # negative weights can make an efficiency step back
            point = int(np.searchsorted(np.maximum.accumulate(curve.signal), goal.efficiency - 1e-12))
        else:
            point = int(np.searchsorted(np.maximum.accumulate(curve.background), goal.efficiency + 1e-12)) - 1
        point = int(np.clip(point, 1, curve.loosest))
        cut, efficiency = curve.short_cut(point), (curve.signal if goal.kind == "signal" else curve.background)[point]
        fixed = replace(metric, cut=cut) if isinstance(metric, CutSignificance) else metric.chosen_on(validation)
        return cls(goal, cut, fixed, goal.kind == BEST or abs(efficiency / goal.efficiency - 1) < _REACHED)

    def estimates(self, events: Scored, wholes: Mapping[str, Estimate]) -> Iterator[tuple[str, Estimate]]:
        """One at a time, as each holds an array as long as the events."""
        passes = events.score >= self.value
        for side, label in SIDES.items():
            passing = yield_of(events, passes & (events.label == label))
            yield f"{side}_efficiency", fraction(passing, wholes[side])
            yield f"{side}_yield", passing
        is_cut = isinstance(self.metric, CutSignificance)
        yield "significance", self.metric.estimate(events if is_cut else after_cut(events, self.value))


def find_points(scores: Discriminant, metric: Significance, goals: Sequence[Goal]) -> list[Point]:
    """By category, and within that by goal."""
    cuts = [[Cut.chosen(goal, metric, part) for goal in goals] for part, _ in scores.validation().by_category]
    points = [
        [_point(scores, index, events, cut) for cut in own]
        for index, ((events, _), own) in enumerate(zip(scores.nominal.by_category, cuts, strict=True))
    ]
    if (category := scores.nominal.category) is not None:
        for own, records in zip(zip(*cuts, strict=True), zip(*points, strict=True), strict=True):
            passing = after_cut(scores.nominal, np.array([cut.value for cut in own])[category])
            combined = replace(metric, categories=tuple(cut.metric for cut in own)).estimate(passing).record()
            for record in records:
                record["combined_significance"] = combined | (
                    {"optimistic": True} if is_optimistic(record["significance"]) else {}
                )
    for name in scores.variations:
        parts = zip(scores.varied(name).by_category, scores.nominal.by_category, cuts, points, strict=True)
        for (varied, _), (nominal, _), own_cuts, own_points in parts:
            for point, changes in zip(own_points, changes_at(varied, nominal, own_cuts), strict=True):
                point.setdefault("variations", {})[name] = changes
    return [plain(point) for own in points for point in own]


def wholes_of(events: Scored) -> dict[str, Estimate]:
    return {side: yield_of(events, events.label == label) for side, label in SIDES.items()}


def _point(scores: Discriminant, category: int, events: Scored, cut: Cut) -> Point:
    point: Point = {"category": scores.categories[category]} if scores.categories else {}
    point |= {"cut": cut.value, "chosen_for": str(cut.goal), "model": scores.model, "branch": scores.branch}
    point |= {key: estimate.record() for key, estimate in cut.estimates(events, wholes_of(events))}
    if cut.goal.kind == BEST and isinstance(cut.metric, CutSignificance):
        # Such a cut lies where the background is low by chance.
        for key in ("background_efficiency", "background_yield", "significance"):
            point[key]["optimistic"] = True
    point |= {"metric": cut.metric.name, **cut.metric.fitted}
    point |= {} if cut.is_reached else {"out_of_reach": True}
    if reason := why_no_yields(scores.result.summary):
        point["no_yields"] = reason
    passing = after_cut(events, cut.value)
    if isinstance(cut.metric, BinnedSignificance):
        point["without_uncertainties"] = replace(cut.metric, is_exact=True).estimate(passing).record()
    yields = yields_by_process(passing, scores.process, len(scores.processes))
    point["yields"] = dict(zip(scores.processes, yields, strict=True))
    if scores.output:
        labels, passes = scores.labels[events.sample], passing.score > -np.inf
        point |= {"signal": scores.output, "veto": scores.veto}
        point["efficiencies"] = {
            name: fraction(yield_of(events, passes & (labels == label)), yield_of(events, labels == label)).record()
            for name, label in scores.result.task.classes.items()
        }
    return point


def changes_at(varied: Scored, nominal: Scored, cuts: list[Cut]) -> Iterator[Point]:
    """For each cut, a variation's values, each with its relative `change`."""
    nominal = replace(nominal, units=varied.units)
    wholes, before = wholes_of(varied), wholes_of(nominal)

    def compared(own: Estimate, original: Estimate) -> Point:
        return {**own.record(), "change": relative_change(own, original)}

    uncut: Point = {f"{side}_yield": compared(wholes[side], before[side]) for side in SIDES}
    uncut |= {f"{side}_shape": shape_change(varied, nominal, label) for side, label in SIDES.items()}
    for cut in cuts:
        with np.errstate(all="ignore"):  # a variation may empty a class of a category
            pairs = zip(cut.estimates(varied, wholes), cut.estimates(nominal, before), strict=True)
            changes = {key: compared(own, original) for (key, own), (_, original) in pairs}
        yield changes | {"before_cut": uncut}
