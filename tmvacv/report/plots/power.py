"""How well the classifiers separate: ROC curves, cuts, and the methods side by side."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from tmvacv.errors import InputError
from tmvacv.report.style import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PURPLE,
    VERMILION,
    drawn,
    headroom,
    line_style,
    literal,
    lower_panel,
    require_task,
)
from tmvacv.run.result import Result
from tmvacv.run.scores import average_branch
from tmvacv.stats.formats import with_error
from tmvacv.stats.metrics.auc import AUC
from tmvacv.stats.metrics.registry import built_in, metric_title
from tmvacv.stats.metrics.significance import ApproximateMedianSignificance, CutSignificance
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import effective_size
from tmvacv.stats.uncertainty import Value
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TwoClasses

EFFICIENCIES = np.linspace(0, 1, 401)


def rejection(scored: Scored) -> Array:
    """Background rejection at each of EFFICIENCIES."""
    return 1 - scored.curve.background_at(EFFICIENCIES)


def headline_events(result: Result, method: str) -> tuple[Scored, str]:
    """The average on the test set or, without one, the out-of-fold scores; and which it is."""
    stored = result.stored
    if len(stored.test):
        return stored.scored(method, stored.scores(average_branch(method)), stored.test), "test set"
    return stored.scored(method, stored.scores(method), stored.validated(method)), "validation events"


def _roc_axes(ax: Axes, curves: list[tuple[str | None, Array, dict[str, Any]]], reference: str) -> Axes:
    """The first curve is the one that the others are set against."""
    panel = lower_panel(ax) if len(curves) > 1 else ax
    for label, curve, style in curves:
        ax.plot(EFFICIENCIES, curve, label=label, **style)
        if panel is not ax:
            panel.plot(EFFICIENCIES, curve - curves[0][1], **style)
    ax.set(xlim=(0, 1), ylim=(0, 1.05), ylabel="Background rejection")
    ax.legend(loc="lower left", ncols=1 + len(ax.get_legend_handles_labels()[0]) // 11)
    panel.set_xlabel("Signal efficiency")
    if panel is not ax:
        panel.set_ylabel(f"Difference\nfrom {reference}", loc="center", fontsize="small")
    return ax


def _member_roc(result: Result, method: str, role: str) -> tuple[float, Array]:
    model = result.stored.of_model(method, role)
    events = result.stored.scored(method, model.scores, model.unseen)
    return AUC.value(events), rejection(events)


@drawn
def roc(result: Result, method: str, hold_out: Result | None = None, *, ax: Axes) -> Axes:
    """The ROC curves of all of a method's trainings.

    result, method: a Result, and the name of one of its methods.
    hold_out: the Result of a hold-out study, whose method of this name is drawn too.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.roc(cv.Result.load("run"), "bdt")
    """
    require_task(result, TwoClasses)
    stored, trained = result.stored, result[method]
    events, where = headline_events(result, method)
    roles = stored.roles(method)
    if result.is_hold_out:
        name = "hold-out"
    elif not trained.test:
        name = "all folds"
    else:
        name = "average" if len(roles) > 1 else "model"
    pooled = Value(value=trained.validation["auc"]["pooled"], error=None)
    auc = trained.test["average"]["auc"] if trained.test else pooled
    curves: list[Any] = [
        (f"{name}: AUC {with_error(auc)}", rejection(events), {"color": BLUE, "linewidth": 2.2, "zorder": 3})
    ]
    del events  # millions of them may be held only once
    if members := [_member_roc(result, method, role) for role in roles[2:]]:
        best, aucs = trained.summary["best_member"] or 0, [auc for auc, _ in members]
        curves.append(
            (f"best member (fold {best}): {aucs[best]:.4f}", members[best][1], {"color": VERMILION, "linestyle": "--"})
        )
        label: str | None = f"the {len(members)} members: {min(aucs):.4f} to {max(aucs):.4f}"
        for _, curve in members:
            curves.append((label, curve, {"color": GREY, "linewidth": 0.7, "zorder": 1}))
            label = None
    if hold_out is not None:
        other = headline_events(hold_out, method)[0]
        curves.append((f"hold-out: {AUC.value(other):.4f}", rejection(other), {"color": GREEN, "linestyle": "-."}))
    ax.set_title(f"{literal(method, 24)}: ROC curves on the {where}")
    return _roc_axes(ax, curves, name)


@drawn
def roc_of_methods(result: Result, *, ax: Axes) -> Axes:
    """One ROC curve for each method.

    result: a Result.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.roc_of_methods(cv.Result.load("run"))
    """
    require_task(result, TwoClasses)
    curves: list[Any] = []
    for index, method in enumerate(result.ranking):
        events, where = headline_events(result, method)
        curves.append((f"{literal(method, 20)}: AUC {AUC.value(events):.4f}", rejection(events), line_style(index)))
    ax.set_title(f"ROC curves on the {where}")
    return _roc_axes(ax, curves, literal(result.ranking[0], 12))


@drawn
def comparison(result: Result, *, ax: Axes) -> Axes:
    """Each method's metric with its error, from validation and from the test set.

    result: a Result.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.comparison(cv.Result.load("run"))
    """
    metric, methods = result.summary["comparison"]["metric"], [result[name] for name in result.ranking]
    tuned = any(method.validation[metric]["optimistic"] for method in methods)
    series: list[tuple[str, list[Any], str, str]] = [
        ("validation (optimistic if tuned)" if tuned else "validation", [m.validation for m in methods], GREY, "s"),
        ("nested validation", [m.summary.get("nested") for m in methods], GREEN, "D"),
        ("average, on the test set", [m.test.get("average") for m in methods], BLUE, "o"),
    ]
    series = [each for each in series if each[1][0]]
    for index, (label, by_method, colour, marker) in enumerate(series):
        value, error = (
            np.array([values[metric][key] for values in by_method if values], float) for key in ("value", "error")
        )
        place = np.arange(len(methods)) + 0.2 * (index - (len(series) - 1) / 2)
        ax.errorbar(value, place, xerr=error, fmt=marker, color=colour, label=label, capsize=3)
    ax.set_yticks(range(len(methods)), [literal(method.name, 24) for method in methods])
    ax.set(ylim=(len(methods) - 0.5, -0.5), xlabel=literal(metric_title(metric)), title="The methods, best first")
    headroom(ax, 0.07 * len(series))
    ax.legend(loc="upper left")
    return ax


@drawn
def categories(result: Result, *, ax: Axes) -> Axes:
    """Each method's metric with its error in each category, from validation and from the test set.

    result: a Result with categories.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.categories(cv.Result.load("categories"))
    """
    if not (parts := result.categories):
        raise InputError("this study has no categories")
    metric, step = result.summary["comparison"]["metric"], 0.7 / len(result)
    for index, name in enumerate(result.ranking):
        methods = [part[name] for part in parts.values()]
        series: list[tuple[str, list[Any], str]] = [("validation", [method.validation for method in methods], "none")]
        series += [("test", [method.test["average"] for method in methods], "full")] if methods[0].test else []
        for shift, (label, records, fill) in enumerate(series):
            value, error = np.array([(each[metric]["value"], each[metric]["error"]) for each in records], float).T
            place = np.arange(len(parts)) - 0.35 + step * (index + (shift + 1) / (len(series) + 1))
            style = {"color": line_style(index)["color"], "fillstyle": fill, "capsize": 3}
            ax.errorbar(value, place, xerr=error, fmt="o", label=f"{literal(name, 16)}, {label}", **style)
    ax.set_yticks(range(len(parts)), [literal(name, 24) for name in parts])
    ax.set(ylim=(len(parts) - 0.5, -0.5), xlabel=literal(metric_title(metric)), title="The categories")
    headroom(ax, min(0.5, 0.03 + 0.06 * len(result)))
    ax.legend(loc="upper center", ncols=2)
    return ax


def cut_metric(result: Result) -> CutSignificance:
    """The significance whose best cut is quoted: the one that the study optimised, or else AMS."""
    name = result.summary["comparison"]["metric"]
    has_cut = "cut" in next(iter(result.values())).validation[name]
    if has_cut and isinstance(metric := built_in(name), CutSignificance):
        return metric
    return ApproximateMedianSignificance()


@drawn
def cuts(result: Result, method: str, *, ax: Axes) -> Axes:
    """Efficiencies and significance against the cut on the score, with the best cut.

    result, method: a Result, and the name of one of its methods.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.cuts(cv.Result.load("run"), "bdt")
    """
    require_task(result, TwoClasses)
    stored, metric = result.stored, cut_metric(result)
    samples = [(stored.scored(method, stored.column(method), stored.validated(method)), "validation", "-")]
    if len(stored.test):
        samples.append((headline_events(result, method)[0], "test", "--"))
    panel, background = lower_panel(ax, 0.42), ~samples[0][0].is_signal
    lowest = min(1 / effective_size(samples[0][0].weight[background]), 0.1)
    for events, name, dash in samples:
        curve = events.curve
        shown = np.unique(
            np.r_[np.linspace(1, len(curve.cut) - 1, 600), np.geomspace(1, len(curve.cut) - 1, 200)].astype(int)
        )
        ax.plot(curve.cut[shown], curve.signal[shown], dash, color=BLUE, label=f"signal, {name}")
        ax.plot(curve.cut[shown], curve.background[shown], dash, color=VERMILION, label=f"background, {name}")
        scan = metric.scan(events)
        panel.plot(curve.cut[shown], scan[shown], dash, color=PURPLE if dash == "--" else BLACK, label=name)
    cut = result[method].validation[metric.name]["cut"]
    curve = samples[0][0].curve
    cut = curve.short_cut(int(np.count_nonzero(curve.cut >= cut)) - 1)
    panel.axvline(cut, ymax=0.75, color=ORANGE, label=f"best cut: {cut!r}")
    ax.set(yscale="log", ylim=(lowest, 1.2), ylabel="Efficiency", title=f"{literal(method, 24)}: keeping score ≥ cut")
    ax.vlines(cut, lowest, 1, color=ORANGE)
    headroom(ax, 0.24)
    ax.legend(loc="upper center", ncols=2)
    panel.set(xlabel="Cut on the score", ylim=(0, None))
    panel.set_ylabel(metric.title, loc="center")
    headroom(panel, 0.25)
    panel.legend(loc="upper left", ncols=3, columnspacing=1)
    return ax
