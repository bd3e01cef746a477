"""report/index.html: the conclusion first, and then the evidence."""

from dataclasses import dataclass, field

import jinja2
import numpy as np
import yaml

from tmvacv.evaluation.diagnostics.classes import ByClass
from tmvacv.evaluation.diagnostics.confusion import Confusion
from tmvacv.evaluation.diagnostics.fold_scan import FoldScan
from tmvacv.evaluation.diagnostics.importance import Importance
from tmvacv.evaluation.diagnostics.learning_curve import LearningCurve
from tmvacv.evaluation.diagnostics.registry import DIAGNOSTICS
from tmvacv.evaluation.diagnostics.spectators import Spectators
from tmvacv.events.task_keys import samples_by_place
from tmvacv.report.conclusion import conclusion
from tmvacv.report.gallery import Gallery, Picture, TolerantGallery
from tmvacv.report.input_pages import InputPages
from tmvacv.report.method_plots import MethodPlots
from tmvacv.report.plots import inputs, power
from tmvacv.report.snippets import snippets
from tmvacv.report.style import SIZE
from tmvacv.run import overview, tables
from tmvacv.run.result import Result
from tmvacv.stats.formats import with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.uncertainty import value_record
from tmvacv.support.files import write
from tmvacv.support.printing import Block, Table, as_html
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.two_classes import TwoClasses

# The tables of all other diagnostics stand in the comparison.
_SHOWN_ELSEWHERE = (ByClass, Confusion, FoldScan, LearningCurve, Importance, Spectators)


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
    if result.categories:
        sections = {"Categories": _categories(result, gallery)}
        for name, part in result.categories.items():
            own = _sections(part, TolerantGallery(gallery.folder, name))
            sections |= {f"{name}: {title}": section for title, section in own.items()}
    else:
        sections = _sections(result, gallery)
    samples = [sample for listed in samples_by_place(summary["study"]["events"]).values() for sample in listed]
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


def _sections(result: Result, gallery: Gallery) -> dict[str, Section]:
    sections = {"Comparison" if len(result) > 1 else "Figures": _comparison(result, gallery)}
    sections |= {f"Method {name}": _method(result, name, gallery) for name in result.ranking}
    return sections | {"Events": _events(result, gallery)}


def _categories(result: Result, gallery: Gallery) -> Section:
    summary, size = result.summary, (SIZE[0], max(SIZE[1], 0.3 * len(result.categories) * len(result)))
    caption = "Each method's metric in each category, with its standard error."
    pictures = [gallery.plot("categories", caption, power.categories, result, size=size)]
    blocks: list[Block] = [overview.categories(summary), tables.across_categories(summary), *tables.power(summary)]
    blocks += [tables.differences(summary, every_pair=len(result) < 6), tables.overtraining(summary)]
    text = (
        "Each category is tuned and trained on its own events, with the study's folds and test set. Its sections "
        "follow below."
    )
    return Section(text, [*blocks, overview.yields(summary)], pictures)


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
            )
        ]
    if len(result) > 1 and isinstance(result.task, TwoClasses):
        caption = "One curve for each method; below, its difference from the best."
        pictures.append(gallery.plot("roc", caption, power.roc_of_methods, result))
    blocks: list[Block] = [*tables.power(summary), tables.differences(summary, every_pair=len(result) < 6)]
    blocks += [tables.of_diagnostic(summary, ByClass, full=False), tables.overtraining(summary), tables.costs(summary)]
    blocks += [tables.of_diagnostic(summary, kind) for kind in DIAGNOSTICS if kind not in _SHOWN_ELSEWHERE]
    blocks += [tables.averaging(summary), tables.criteria(summary)]
    reference = metric_title(result.task.reference_metric)
    text = (
        "Errors are standard errors. A member is the model of one fold, and the average is the mean of the "
        "members' scores. Methods are ranked on validation events and compared in pairs on the same events, so what "
        "two methods share cancels in the error of their difference. KS and AD are the Kolmogorov-Smirnov and "
        f"Anderson-Darling tests; the {reference} gap is the {reference} on training events minus that on unseen ones."
    )
    if result.task.outputs:
        text += " The AUC is the mean over each class against the rest."
        text += " A Grad BDT or an MLP is averaged before the softmax."
    return Section(text, blocks, pictures)


def _method(result: Result, name: str, gallery: Gallery) -> Section:
    method = result[name].summary
    folded: dict[str, Block] = {"Every metric": tables.every_metric(name, method)}
    if isinstance(result.task, TwoClasses):
        folded["Yields after the best cut"] = _after_cut(result, name)
    if steps := tables.selection(name, method):
        folded["The order in which the variables were removed"] = steps
    if areas := ByClass.record_in(method):
        folded["AUC of every pair of classes"] = ByClass.table({name: areas}, "auc", full=True)
    if matrices := Confusion.record_in(method):
        folded["Confusion matrix"] = Confusion.table({name: matrices}, "auc", full=True)
    pictures = MethodPlots(result, name, gallery).all()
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
    if isinstance(result.task, Regression):
        pictures.append(gallery.plot("target", "The target on the non-test events.", inputs.variable, result, "target"))
    caption = (
        f"The inputs on the non-test events, {'each class ' if len(result.task.classes) > 1 else ''}with unit area. "
        "Far tails and placeholders such as −999 are off the axis."
    )
    if len(names) > 2:
        pictures += gallery.pages("inputs", caption, InputPages(result).figure, names)
    else:
        pictures += gallery.grids("inputs", caption, inputs.variable, result, items=names)
    if len(names) > 1:
        side = float(np.clip(2.5 + 0.16 * len(names), SIZE[1], 11))
        caption = "Weighted linear correlations between the inputs."
        caption += "" if result.stored.missing is None else " Each pair is compared on the events that have both."
        pictures += [
            gallery.plot(f"correlations_{name}", caption, inputs.correlations, result, name, size=(side + 1.2, side))
            for name in result.task.classes
        ]
    blocks = [overview.yields(summary), overview.fold_sizes(summary), tables.of_diagnostic(summary, Spectators)]
    folded = {"Importance of every variable": table} if (table := tables.of_diagnostic(summary, Importance)) else {}
    return Section("", blocks, pictures, folded)
