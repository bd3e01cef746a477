"""report/index.html: the conclusion first, and then the evidence."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import jinja2
import numpy as np
import yaml

from tmvacv.evaluation.diagnostics.fold_scan import FoldScan
from tmvacv.evaluation.diagnostics.importance import Importance
from tmvacv.evaluation.diagnostics.learning_curve import LearningCurve
from tmvacv.evaluation.diagnostics.registry import DIAGNOSTICS
from tmvacv.evaluation.diagnostics.spectators import Spectators
from tmvacv.report.conclusion import conclusion, snippets
from tmvacv.report.gallery import Gallery, Picture, TolerantGallery
from tmvacv.report.input_pages import InputPages
from tmvacv.report.plots import inputs, overtraining, power, search
from tmvacv.report.style import SIZE
from tmvacv.run import overview, tables
from tmvacv.run.result import Result
from tmvacv.stats.formats import with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.uncertainty import value_record
from tmvacv.support.files import write
from tmvacv.support.printing import Block, Table, as_html

# The tables of all other diagnostics stand in the comparison.
_SHOWN_ELSEWHERE = (FoldScan, LearningCurve, Importance, Spectators)


@dataclass(frozen=True)
class Section:
    """An explanation, tables and plots. `folded` tables show on request."""

    text: str
    blocks: list[Block] = field(default_factory=list)
    pictures: list[Picture] = field(default_factory=list)
    folded: dict[str, Block] = field(default_factory=dict)


def write_page(result: Result) -> list[str]:
    """Returns a warning for each plot that could not be drawn."""
    gallery, summary = TolerantGallery(result.directory / "report"), result.summary
    sections = {"Comparison" if len(result) > 1 else "Figures": _comparison(result, gallery)}
    sections |= {f"Method {name}": _method(result, name, gallery) for name in result.ranking}
    sections["Events"] = _events(result, gallery)
    samples = [sample for name in result.task.classes for sample in summary["study"]["events"][name]]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tmvacv.report", "."), autoescape=True, undefined=jinja2.StrictUndefined
    )
    html = environment.get_template("page.html").render(
        title=result.directory.name,
        headline=overview.headline(summary),
        conclusion=conclusion(result),
        warnings=result.warnings,
        sections=sections,
        as_html=as_html,
        best=result.ranking[0],
        snippets=snippets(result, result.ranking[0]),
        versions=summary["versions"],
        fingerprint=summary["events"]["fingerprint"],
        samples=samples,
        study=yaml.safe_dump(summary["study"], sort_keys=False, allow_unicode=True, default_flow_style=None),
    )
    write(gallery.folder / "index.html", html)
    return [picture.failure for section in sections.values() for picture in section.pictures if picture.failure]


def _comparison(result: Result, gallery: Gallery) -> Section:
    summary, pictures = result.summary, []
    if len(result) > 1:
        tall = (SIZE[0], max(SIZE[1], 0.35 * len(result)))
        pictures = [
            gallery.plot(
                "comparison",
                "Each method's figure of merit, with its standard error.",
                power.comparison,
                result,
                size=tall,
            ),
            gallery.plot(
                "roc", "One curve for each method; below, its difference from the best.", power.roc_of_methods, result
            ),
        ]
    blocks: list[Block] = [*tables.power(summary), tables.differences(summary, every_pair=len(result) < 6)]
    blocks += [tables.overtraining(summary), tables.costs(summary)]
    blocks += [tables.of_diagnostic(summary, kind) for kind in DIAGNOSTICS if kind not in _SHOWN_ELSEWHERE]
    blocks += [tables.averaging(summary), tables.criteria(summary)]
    text = (
        "Errors are standard errors. A member is the classifier of one fold, and the average is the mean of the "
        "members' scores. Methods are ranked on validation events and compared in pairs on the same events, so what "
        "two methods share cancels in the error of their difference. KS and AD are the Kolmogorov-Smirnov and "
        "Anderson-Darling tests; the AUC gap is the AUC on training events minus that on unseen ones."
    )
    return Section(text, blocks, pictures)


def _method(result: Result, name: str, gallery: Gallery) -> Section:
    method, stored = result[name].summary, result.stored

    def plot(kind: str, caption: str, draw: Callable[..., Any], *arguments: Any) -> Picture:
        stored.release_if_large()
        return gallery.plot(f"{name}-{kind}", caption, draw, result, name, *arguments)

    pictures = [plot("roc", "The ROC curves of all trainings.", power.roc)]
    role = stored.role_for_average(name)
    if len(stored.part(name, role).seen_and_unseen(stored.test)[1]):
        caption = (
            "Lines with bands are training events and points are unseen ones; a triangle is a ratio above the axis. "
            "The tests are unbinned and weighted."
        )
        if role != "average":
            caption += " This is one member; the verdict in the table combines all of them."
        pictures.append(plot("overtraining", caption, overtraining.overtraining))
    caption = (
        "The best cut is chosen on validation events, and keeps enough background events to be measured. "
        "Each of those events is scored by a model that did not train on it"
    )
    caption += ", and the test events by the average." if len(stored.test) else "."
    if power.cut_metric(result).family == "ams":
        caption += " AMS is the approximate median significance."
    pictures.append(plot("cuts", caption, power.cuts))
    if len(stored.inputs) == 2:
        pictures.append(plot("surface", "The decision surface; the line is the boundary.", inputs.surface))
    if Importance.record_in(method):
        caption = "Measured on each fold's validation events. Correlated inputs stand in for one another."
        pictures.append(plot("importance", caption, inputs.importance))
    for index, spectator in enumerate(Spectators.record_in(method) or ()):
        caption = "If the shapes differ, a cut on the score sculpts the background. ρ is the linear correlation."
        pictures.append(plot(f"spectator_{index}", caption, inputs.spectator, spectator))
    if LearningCurve.record_in(method):
        caption = "If the validation curve is still moving at the right, more events would help."
        pictures.append(plot("learning_curve", caption, search.learning_curve))
    if FoldScan.record_in(method):
        caption = (
            "Fewer folds leave fewer events to train on. The smallest k at which that costs "
            "less than half an error is recommended, or else the largest."
        )
        pictures.append(plot("fold_scan", caption, search.fold_scan))
    if method["search"]:
        caption = "Each trial is one set of options, measured on the validation events."
        if any(trial["pruned"] for trial in method["search"]["trials"]):
            caption += " A pruned one was given up after its first folds, and its figure is foretold from those."
        pictures.append(plot("history", caption, search.history))
        caption = "The trials' validation figure against each tuned option."
        if len(method["search"]["ranges"]) > 1:
            caption += " The other options vary from trial to trial."
        pictures += gallery.grids(
            f"{name}-search", caption, search.parameter, result, name, items=list(method["search"]["ranges"])
        )
    folded: dict[str, Block] = {
        "Every metric": tables.every_metric(name, method),
        "Yields after the best cut": _after_cut(result, name),
    }
    return Section(f"{method['type']}, with these options:", [tables.parameters(name, method)], pictures, folded)


def _after_cut(result: Result, name: str) -> Table:
    stored, metric = result.stored, power.cut_metric(result)
    cut = result[name].validation[metric.name]["cut"]
    rows = []
    for index, sample in enumerate(result.summary["events"]["samples"]):
        in_sample = (stored.column("sample") == index) & np.isfinite(stored.column(name))
        weight, passes = stored.column("weight")[in_sample], stored.column(name)[in_sample] >= cut
        scale = sample["sum_of_weights"] / weight.sum() if weight.sum() else 1
        error = abs(scale) * np.sqrt(np.square(weight[passes]).sum())
        after = value_record(scale * weight[passes].sum(), error, freedom=passes.sum() - 1)
        rows.append([sample["name"], f"{sample['sum_of_weights']:,.6g}", with_error(after), f"{passes.sum():,}"])
    note = f"The cut is best for {metric_title(metric.name)}. Each event is scored by a model that did not train on it."
    return Table(["sample", "before", f"score ≥ {cut:.4g}", "events left"], rows, notes=[note])


def _events(result: Result, gallery: Gallery) -> Section:
    result.stored.release_if_large()
    summary, names = result.summary, list(result.stored.inputs)
    pictures = [
        gallery.plot("yields", "Each sample's share of the split, with its statistical error.", inputs.yields, result)
    ]
    caption = (
        "The inputs on the non-test events, each class with unit area. "
        "Far tails and placeholders such as −999 are off the axis."
    )
    if len(names) > 2:
        pictures += gallery.pages("inputs", caption, InputPages(result).figure, names)
    else:
        pictures += gallery.grids("inputs", caption, inputs.variable, result, items=names)
    if len(names) > 1:
        side = float(np.clip(2.5 + 0.16 * len(names), SIZE[1], 11))
        caption = "Weighted linear correlations between the inputs."
        pictures += [
            gallery.plot(f"correlations_{name}", caption, inputs.correlations, result, name, size=(side + 1.2, side))
            for name in result.task.classes
        ]
    blocks = [overview.yields(summary), overview.fold_sizes(summary), tables.of_diagnostic(summary, Spectators)]
    folded = {"Importance of every variable": table} if (table := tables.of_diagnostic(summary, Importance)) else {}
    return Section("", blocks, pictures, folded)
