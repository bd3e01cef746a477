"""report/index.html: the conclusion first, and then the evidence."""

from dataclasses import dataclass, field

import jinja2
import numpy as np
import yaml

from tmvacv.evaluation.diagnostics.bootstrap import BootstrapLosses
from tmvacv.evaluation.diagnostics.boxes import Boxes
from tmvacv.evaluation.diagnostics.classes import ByClass
from tmvacv.evaluation.diagnostics.confusion import Confusion
from tmvacv.evaluation.diagnostics.fold_scan import FoldScan
from tmvacv.evaluation.diagnostics.importance import Importance
from tmvacv.evaluation.diagnostics.learning_curve import LearningCurve
from tmvacv.evaluation.diagnostics.registry import DIAGNOSTICS
from tmvacv.evaluation.diagnostics.spectators import Spectators
from tmvacv.evaluation.diagnostics.swap import SwapCheck
from tmvacv.events.task_keys import samples_by_place
from tmvacv.report.conclusion import conclusion
from tmvacv.report.cuts import Cuts, cuts_of
from tmvacv.report.gallery import Caption, Gallery, Picture, TolerantGallery
from tmvacv.report.input_pages import InputPages
from tmvacv.report.method_plots import MethodPlots
from tmvacv.report.plots import inputs, power
from tmvacv.report.snippets import snippets
from tmvacv.report.style import SIZE
from tmvacv.run import combinations, overview, tables
from tmvacv.run.identity import name_of
from tmvacv.run.result import Result
from tmvacv.support.files import write
from tmvacv.support.printing import Block, as_html
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.two_classes import TwoClasses

# The table of any other diagnostic stands in the comparison, under its key.
_PLACED = (ByClass, Confusion, FoldScan, LearningCurve, Importance, Spectators, SwapCheck, BootstrapLosses, Boxes)
_COLUMNS = {
    "validation": "validation: each event is scored by a model that did not train on it, as the routed model does.",
    "nested": "nested: the same, with the options chosen again without those events.",
    "test, average": "average: the mean of the members. A member is the model of one fold.",
    "test, best": "best: the member that is best on its own validation events. That is mostly luck, so on the test "
    "set it may be the worst.",
    "test, refit": "refit: one model, trained on all non-test events.",
}
_OF_ONE_MODEL = {"test, best": "This split gives one model, which is both the average and the best one."}


@dataclass
class Section:
    """An explanation, tables by their heading, and plots. `folded` tables show on request."""

    text: str
    tables: dict[str, Block] = field(default_factory=dict)
    pictures: list[Picture] = field(default_factory=list)
    folded: dict[str, Block] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.tables, self.folded = ({h: b for h, b in blocks.items() if b} for blocks in (self.tables, self.folded))


def write_page(result: Result) -> list[str]:
    """Returns a warning for each part that could not be made."""
    gallery, summary = TolerantGallery(result.directory / "report"), result.summary
    cuts = {name: cuts_of(result, name) for name in result.ranking}
    if result.categories:
        sections = {"Categories": _categories(result, gallery)}
        for name, part in result.categories.items():
            own = _sections(part, TolerantGallery(gallery.folder, name), cuts)
            sections |= {f"{name}: {title}": section for title, section in own.items()}
    else:
        sections = _sections(result, gallery, cuts)
    found = dict.fromkeys(warning for own in cuts.values() for warning in own.warnings)
    lacking = [warning for warning in found if warning not in result.warnings]
    samples = [sample for listed in samples_by_place(summary["study"]["events"]).values() for sample in listed]
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("tmvacv.report", "."), autoescape=True, undefined=jinja2.StrictUndefined
    )
    html = environment.get_template("page.html").render(
        title=name_of(result.directory),
        headline=overview.headline(summary),
        conclusion=conclusion(result, cuts[result.ranking[0]].answer),
        warnings=result.warnings + lacking,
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
    return lacking + [picture.failure for each in sections.values() for picture in each.pictures if picture.failure]


def _sections(result: Result, gallery: Gallery, cuts: dict[str, Cuts]) -> dict[str, Section]:
    sections = {"Comparison" if len(result) > 1 else "Performance": _comparison(result, gallery)}
    for name in result.ranking:
        sections[f"Method {name}"] = _method(result, name, gallery, cuts[name].tables.get(gallery.category, {}))
    return sections | {"Events": _events(result, gallery)}


def _ranking(result: Result) -> dict[str, Block]:
    """The tables that rank the methods."""
    start = "Ranking of the methods" if len(result) > 1 else "Performance"
    meanings = _COLUMNS if len(result.stored.roles(result.ranking[0])) > 1 else _OF_ONE_MODEL
    found: dict[str, Block] = {}
    for table in tables.power(result.summary):
        found[f"{'The same in' if found else f'{start}:'} {table.head[0]}"] = table
        table.notes.extend(meanings[column] for column in table.head if column in meanings)
    return found | {
        "Differences between the methods": tables.differences(result.summary, every_pair=len(result) < 6),
        "Gain from combining methods": combinations.gain_table(result.summary),
        "How alike the combined methods are": combinations.likeness_table(result.summary),
    }


def _categories(result: Result, gallery: Gallery) -> Section:
    summary, size = result.summary, (SIZE[0], max(SIZE[1], 0.3 * len(result.categories) * len(result)))
    caption = Caption("Ranking in each category", "Each method's metric, with its standard error.")
    pictures = [gallery.plot("categories", caption, power.categories, result, size=size)]
    blocks = {
        "The categories": overview.categories(summary),
        "Ranking in each category": tables.across_categories(summary),
        **_ranking(result),
        "Overtraining tests": tables.overtraining(summary),
        "Samples and their yields": overview.yields(summary),
        "The systematic variations": overview.variations(summary),
    }
    text = (
        "Each category is tuned and trained on its own events, with the study's folds and test set. Its sections "
        "follow below."
    )
    return Section(text, blocks, pictures)


def _comparison(result: Result, gallery: Gallery) -> Section:
    summary, pictures = result.summary, []
    if len(result) > 1:
        tall = (SIZE[0], max(SIZE[1], 0.35 * len(result)))
        caption = Caption("Ranking of the methods", "Each method's metric, with its standard error.")
        pictures = [gallery.plot("comparison", caption, power.comparison, result, size=tall)]
    if len(result) > 1 and isinstance(result.task, TwoClasses):
        caption = Caption("ROC curves of the methods", "Below is each one's difference from the best.")
        pictures.append(gallery.plot("roc", caption, power.roc_of_methods, result))
    blocks = _ranking(result) | {
        "AUC of each class": tables.of_diagnostic(summary, ByClass, full=False),
        "Overtraining tests": tables.overtraining(summary),
        "Stability and cost": tables.costs(summary),
        "Swap check": tables.of_diagnostic(summary, SwapCheck),
        "Bootstrap estimates": tables.of_diagnostic(summary, BootstrapLosses),
    }
    blocks |= {kind.key: tables.of_diagnostic(summary, kind) for kind in DIAGNOSTICS if kind not in _PLACED}
    folded = {
        "Ways to average the members": tables.averaging(summary),
        "Information criteria": tables.criteria(summary),
    }
    text = (
        "Errors are standard errors. Methods are ranked on validation events and compared in pairs on the same "
        "events, so what two methods share cancels in the error of their difference."
    )
    if result.task.outputs:
        text += " The AUC is the mean over each class against the rest."
        text += " A Grad BDT or an MLP is averaged before the softmax."
    return Section(text, blocks, pictures, folded)


def _method(result: Result, name: str, gallery: Gallery, cuts: dict[str, Block]) -> Section:
    method = result[name].summary
    folded: dict[str, Block] = {
        f"Every metric of {name}": tables.every_metric(name, method, result.summary),
        "The order in which the variables were removed": tables.selection(name, method),
    }
    if areas := ByClass.record_in(method):
        folded["AUC of every pair of classes"] = ByClass.table({name: areas}, "auc", full=True)
    if matrices := Confusion.record_in(method):
        folded["Confusion matrix"] = Confusion.table({name: matrices}, "auc", full=True)
    options: dict[str, Block] = {f"Options of {name}: {method['type']}": tables.parameters(name, method)}
    if boxes := Boxes.record_in(method):
        options[f"Boxes of {name}, as TCut strings"] = Boxes.table({name: boxes}, "", full=True)
    return Section("", options | cuts, MethodPlots(result, name, gallery).all(), folded)


def _events(result: Result, gallery: Gallery) -> Section:
    result.stored.release_if_large()
    summary, names = result.summary, list(result.stored.inputs)
    caption = Caption("Yields in the folds", "Each sample's share of the split, with its statistical error.")
    size = SIZE[0], max(SIZE[1], 1.5 + 0.17 * len(summary["events"]["samples"]))
    pictures = [gallery.plot("yields", caption, inputs.yields, result, size=size)]
    if isinstance(result.task, Regression):
        caption = Caption("The target", "On the non-test events.")
        pictures.append(gallery.plot("target", caption, inputs.variable, result, "target"))
    caption = Caption(
        "Distributions of the input variables",
        f"On the non-test events, {'each class ' if len(result.task.classes) > 1 else ''}with unit area. "
        "Far tails and placeholders such as −999 are off the axis.",
    )
    if len(names) > 2:
        pictures += gallery.pages("inputs", caption, InputPages(result).figure, names)
    else:
        pictures += gallery.grids("inputs", caption, inputs.variable, result, items=names)
    if len(names) > 1:
        side = float(np.clip(2.5 + 0.16 * len(names), SIZE[1], 11))
        text = "Weighted linear correlations."
        text += "" if result.stored.missing is None else " Each pair is compared on the events that have both."
        for name in result.task.classes:
            caption = Caption(
                "Correlations of the inputs" + (f" in {name}" if len(result.task.classes) > 1 else ""), text
            )
            size = side + 1.2, side
            pictures.append(gallery.plot(f"correlations_{name}", caption, inputs.correlations, result, name, size=size))
    blocks = {
        "Samples and their yields": overview.yields(summary),
        "The systematic variations": [] if gallery.category else overview.variations(summary),
        "Events in each fold": overview.fold_sizes(summary),
        "Spectators and sculpting": tables.of_diagnostic(summary, Spectators),
    }
    return Section(
        "", blocks, pictures, {"Importance ranking of every variable": tables.of_diagnostic(summary, Importance)}
    )
