"""The working points that the page shows."""

from dataclasses import dataclass

from tmvacv.errors import InputError
from tmvacv.run.layout import variation_file
from tmvacv.run.result import Result
from tmvacv.sensitivity import tables
from tmvacv.sensitivity.discriminant import Discriminant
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
    warning: str = ""


def cuts_of(result: Result, method: str) -> Cuts:
    if isinstance(result.task, Regression):
        return Cuts({})
    result.stored.release_if_large()
    scores = Discriminant(result, method)
    lacking = [name for name in scores.variations if not (result.directory / variation_file(name)).exists()]
    scores.variations = [name for name in scores.variations if name not in lacking]
    try:
        points = find_points(scores, study_significance(result), DEFAULT_GOALS)
    except InputError as error:
        return Cuts({}, warning=f"the report has no working points of {method}: {error}")
    notes = tables.notes_on(scores, points)
    notes += ["tmvacv cuts --signal CLASS gives these for another class, and takes a veto."] if scores.output else []
    found: dict[str, dict[str, Block]] = {}
    for category, own in tables.by_category(points).items():
        table = tables.points_table(scores, own)
        table.notes.extend(notes)
        found[category] = {f"Working points of {method}: cuts, efficiencies, yields and significance": table}
        if scores.variations:
            found[category][f"Systematic variations of {method}"] = tables.variations_table(scores, own)
    warning = f"the report lacks the variations {', '.join(lacking)}; run the study again" if lacking else ""
    return Cuts(found, _answer(scores, [point for point in points if point["chosen_for"] == BEST]), warning)


def _answer(scores: Discriminant, best: list[Point]) -> str:
    first, title = best[0], metric_title(best[0]["metric"])
    text = f"For {scores.description}. "
    if scores.categories:
        own = "bins" if "edges" in first else "best cut"
        together = with_error(first["combined_significance"])
        text += f"With each category's own {own}, all together give the {title} {together}."
    elif "edges" in first:
        text += f"In {len(first['edges']) - 1} bins the {title} is {with_error(first['significance'])}."
    else:
        signal, background = (with_error(first[f"{side}_yield"]) for side in ("signal", "background"))
        text += (
            f"The cut {scores.branch} ≥ {first['cut']!r} keeps {signal} signal and {background} background events, "
            f"for the best {title} of {with_error(first['significance'])}."
        )
    if first["significance"].get("optimistic"):
        text += " That is optimistic, as most of these events chose the cut."
    return text + (f" But {first['no_yields']}." if "no_yields" in first else "")
