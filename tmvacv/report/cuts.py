"""The working points that the page shows."""

from collections.abc import Sequence
from dataclasses import dataclass

from tmvacv.errors import InputError
from tmvacv.run.result import Result
from tmvacv.sensitivity import tables
from tmvacv.sensitivity.discriminant import ROUTED, Discriminant
from tmvacv.sensitivity.working_points import BEST, DEFAULT_GOALS, Point, find_points, study_significance
from tmvacv.stats.formats import with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.support.printing import Block
from tmvacv.tasks.regression import Regression


@dataclass(frozen=True)
class Cuts:
    """Of one method. tables: for each category, or for "", by their heading. answer: for the conclusion."""

    tables: dict[str, dict[str, Block]]
    answer: str = ""
    warnings: Sequence[str] = ()


def cuts_of(result: Result, method: str) -> Cuts:
    if isinstance(result.task, Regression):
        return Cuts({})
    result.stored.release_if_large()
    scores = Discriminant(result, method)
    try:
        warnings = [*scores.leave_out_unscored(), *scores.variation_warnings()]
        points = find_points(scores, study_significance(result), DEFAULT_GOALS)
    except InputError as error:
        return Cuts({}, "", [f"the report has no working points of {method}: {error}"])
    notes = tables.notes_on(scores, points)
    notes += ["tmvacv cuts --signal CLASS gives these for another class, and takes a veto."] if scores.output else []
    found: dict[str, dict[str, Block]] = {}
    for category, own in tables.by_category(points).items():
        table = tables.points_table(scores, own)
        table.notes.extend(notes)
        found[category] = {f"Working points of {method}: cuts, efficiencies, yields and significance": table}
        if scores.variations:
            found[category][f"Systematic variations of {method}"] = tables.variations_table(scores, own)
    return Cuts(found, _answer(scores, [point for point in points if point["chosen_for"] == BEST]), warnings)


def _answer(scores: Discriminant, best: list[Point]) -> str:
    first = best[0]
    significance = first.get("combined_significance", first["significance"])
    value = f"the {metric_title(first['metric'])} is {with_error(significance)}"
    if scores.categories:
        text = f"With each category's own {'bins' if 'edges' in first else 'best cut'}, {value} for all together."
    elif "edges" in first:
        text = f"In {len(first['edges']) - 1} bins of the score, {value}."
    else:
        signal, background = (with_error(first[f"{side}_yield"]) for side in ("signal", "background"))
        text = f"The best cut is {scores.branch} ≥ {first['cut']!r}. It keeps {signal} signal and {background} "
        text += f"background events, and {value}."
    if first["significance"].get("optimistic"):
        text += " That is optimistic, as most of these events chose the cut."
    text += f" These numbers are for {scores.description}."
    if first["metric"] == scores.result.summary["comparison"]["metric"] and scores.model == ROUTED:
        text += " So they are what an analysis with the routed model gets, and differ from the value above."
    return text + (f" But {first['no_yields']}." if "no_yields" in first else "")
