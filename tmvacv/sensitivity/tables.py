"""The tables of working points, and of how variations move them."""

from collections.abc import Sequence

from tmvacv.sensitivity.discriminant import Discriminant
from tmvacv.sensitivity.measures import SIDES
from tmvacv.sensitivity.working_points import BEST, Point
from tmvacv.stats.formats import is_optimistic, starred, with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.metrics.significance import Punzi
from tmvacv.stats.uncertainty import TOO_FEW, Value
from tmvacv.support.printing import Table

_SHORT = {"signal_efficiency=": "sig. eff. ", "background_efficiency=": "bkg. eff. "}


def by_category(points: Sequence[Point]) -> dict[str, list[Point]]:
    """Under "" for a study that has none."""
    found: dict[str, list[Point]] = {}
    for point in points:
        found.setdefault(point.get("category", ""), []).append(point)
    return found


def _heading(point: Point) -> str:
    if point["chosen_for"] == BEST:
        return "all bins" if "edges" in point else "best cut"
    kind, sign, efficiency = point["chosen_for"].partition("=")
    return f"{_SHORT[kind + sign]}{efficiency}{' (missed)' if 'out_of_reach' in point else ''}"


def _corner(scores: Discriminant, point: Point) -> str:
    return f"{scores.method}, {scores.model}" + (f", in {point['category']}" if "category" in point else "")


def _short(value: Value) -> str:
    """The whole reason for a missing error would widen every column."""
    if value["error"]:
        return starred(value)
    is_rough = value["value"] and value.get("no_error") == TOO_FEW
    return with_error(Value(value=value["value"], error=None)) + (" (few events)" if is_rough else "")


def points_table(scores: Discriminant, points: Sequence[Point]) -> Table:
    """For the points of one category. Its notes are those of `notes_on`."""
    first, title = points[0], metric_title(points[0]["metric"])
    rows = {f"{side} efficiency": [point[f"{side}_efficiency"] for point in points] for side in SIDES}
    if scores.output:
        others = [name for name in first["efficiencies"] if name != scores.output]
        rows |= {f"efficiency for {name}": [point["efficiencies"][name] for point in points] for name in others}
    for side, label in SIDES.items():
        rows[f"{side} yield"] = [point[f"{side}_yield"] for point in points]
        names = [name for name, is_signal in zip(scores.processes, scores.is_signal, strict=True) if is_signal == label]
        if names != [side]:
            rows |= {f"· {name}": [point["yields"][name] for point in points] for name in names}
    rows[title] = [point["significance"] for point in points]
    if "edges" in first:
        rows["without the background's errors"] = [point["without_uncertainties"] for point in points]
    if "combined_significance" in first:
        rows[f"{title}, all categories"] = [point["combined_significance"] for point in points]
    cells = [[f"cut: {scores.branch} ≥", *(repr(point["cut"]) for point in points)]]
    cells += [[name, *map(_short, values)] for name, values in rows.items()]
    notes = [f"bin edges: {', '.join(map(repr, first['edges']))}"] if "edges" in first else []
    return Table([_corner(scores, first), *map(_heading, points)], cells, notes=notes)


def notes_on(scores: Discriminant, points: Sequence[Point]) -> list[str]:
    notes = [f"All numbers are for {scores.description}.", "Cuts and edges are chosen on the non-test events."]
    if scores.output:
        vetoes = "".join(f" The output {name} must be below {limit!r}." for name, limit in scores.veto.items())
        notes.append(f"All other classes are background.{vetoes}")
    if any("out_of_reach" in point for point in points):
        notes.append(
            "missed: no cut comes close to this efficiency, because of a veto, equal scores or too few events."
        )
    if scores.categories and points[0]["metric"].startswith(Punzi.family):
        notes.append(
            "In a category the Punzi figure has the efficiency for its own signal, so the values do not add up."
        )
    values = [value for point in points for value in (*point["yields"].values(), point["significance"])]
    notes.append("Errors are the simulation's statistical ones. The weights are taken as expected yields.")
    if "edges" in points[0]:
        notes.append("The binned significance allows for the statistical uncertainty of the simulated background.")
    if any(value["error"] is None for value in values):
        notes.append("A value without an error rests on fewer than 5 effective events, or has no spread.")
    if any(map(is_optimistic, values)):
        notes.append(
            "* optimistic: most of these events chose the cut, which favours a background that is low by chance."
        )
    if "no_yields" in points[0]:
        notes.append(f"Warning: {points[0]['no_yields']}.")
    return notes


def _percent(change: Value) -> str:
    if change["value"] is None:
        return "-"
    if change["error"] is None:
        return f"{100 * change['value']:+z.1f}{' (few events)' if change.get('no_error') == TOO_FEW else ''}"
    return with_error(Value(value=100 * change["value"], error=100 * change["error"]), "+")


def variations_table(scores: Discriminant, points: Sequence[Point]) -> Table:
    """For the points of one category."""
    rows, cuts = [], [point for point in points if not ("edges" in point and point["chosen_for"] == BEST)]
    for name, first in points[0]["variations"].items():
        varied = {bool(scores.labels[index] == scores.signal_label) for index in scores.varied_samples(name)}
        for side in (side for side, label in SIDES.items() if label in varied):
            changes = [first["before_cut"][f"{side}_shape"], first["before_cut"][f"{side}_yield"]["change"]]
            changes += [point["variations"][name][f"{side}_yield"]["change"] for point in cuts]
            rows.append([name, side, *map(_percent, changes)])
    notes = [
        "The change of the yield in %, at the nominal cuts. Shape: the largest change in the efficiency that any cut "
        "has, in percentage points.",
        "Each varied event is paired with its original; a change without an error is the same for every event.",
    ]
    head = [_corner(scores, points[0]), "", "shape", "no cut", *map(_heading, cuts)]
    return Table(head, rows, notes=notes, left=2)
