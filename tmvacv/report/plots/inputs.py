"""The events that went in, and what the classifiers make of them."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, TwoSlopeNorm
from matplotlib.ticker import MaxNLocator

from tmvacv.errors import InputError
from tmvacv.evaluation.diagnostics.importance import Importance, Importances, by_importance
from tmvacv.report.plots.regression import target_title
from tmvacv.report.style import (
    BLACK,
    BLUE,
    GREY,
    VERMILION,
    bin_edges,
    class_legend,
    coloured_classes,
    density,
    drawn,
    headroom,
    line_style,
    literal,
    named,
    require_task,
)
from tmvacv.run.result import Result
from tmvacv.stats.metrics.registry import built_in
from tmvacv.stats.scales import SCALES
from tmvacv.support import values
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.two_classes import TwoClasses

MOST_BARS, _MOST_IN_A_LEGEND = 25, 10
_DIVERGING = LinearSegmentedColormap.from_list("tmvacv", [VERMILION, "white", BLUE])


@drawn
def variable(result: Result, name: str, *, ax: Axes, legend: bool = True) -> Axes:
    """One input's distribution for each class, on the non-test events.

    result: a Result.
    name: the variable, or in a regression "target".
    legend: whether to draw one.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.variable(cv.Result.load("run"), "x")
    """
    stored = result.stored
    is_target = name == "target" and isinstance(result.task, Regression)
    column = stored.column("target") if is_target else stored.real(named(stored.inputs, name, "variable"))
    edges, outside, lacking = bin_edges(column[stored.pool]), [], []
    for index, (class_name, value) in enumerate(result.task.classes.items()):
        rows, weight = stored.pool_by_class[value]
        has_value = ~np.isnan(column[rows])
        lacking.append(1 - weight[has_value].sum() / weight.sum())
        heights = np.zeros(len(edges) - 1)
        if lacking[-1] < 1:
            heights, _ = density(column[rows[has_value]], weight[has_value], edges)
        ax.stairs(heights, edges, linewidth=1.3, label=literal(class_name, 16), **line_style(index))
        outside.append(1 - heights @ np.diff(edges) if heights.any() else 1 - lacking[-1])
    ax.set(
        xlim=(edges[0], edges[-1]), xlabel=target_title(result) if is_target else literal(name, 30), ylabel="Density"
    )
    ax.locator_params(nbins=4)
    ax.xaxis.set_major_locator(
        MaxNLocator(4, steps=[1, 2, 5, 10], integer=bool((edges % 1 == 0.5).all()), min_n_ticks=1)
    )
    notes = [_shares("missing", lacking, result)] if max(lacking) > 0.005 else []
    notes += [_shares("off the axis", outside, result)] if max(outside) > 0.02 else []
    if note := "\n".join(notes):
        headroom(ax, 0.05 + 0.12 * len(notes))
        height = 0.95 * ax.get_ylim()[1]  # below any legend
        ax.text(0.5, height, note, transform=ax.get_yaxis_transform(), ha="center", va="top", fontsize="x-small")
    if legend and len(outside) > 1:
        class_legend(ax, len(outside))
    return ax


def _shares(what: str, by_class: list[Any], result: Result) -> str:
    if isinstance(result.task, TwoClasses):
        return f"{what}: {max(by_class[0], 0):.0%} sig., {max(by_class[1], 0):.0%} bkg."
    return f"{what}: {'up to ' if result.task.outputs else ''}{max(by_class):.0%}"


@drawn
def correlations(result: Result, side: str = "signal", *, ax: Axes) -> Axes:
    """The inputs' weighted linear correlations in one class.

    result: a Result.
    side: "signal" or "background", or one of several classes; by default the first.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.correlations(cv.Result.load("run"), "background")
    """
    classes = list(result.task.classes)
    side = classes[0] if side == "signal" and side not in classes else values.one_of(side, classes, "side")
    matrix = 100 * result.stored.correlations(result.task.classes[side])
    names = [literal(name, 26) for name in result.stored.inputs]
    image = ax.imshow(matrix, cmap=_DIVERGING.reversed(), vmin=-100, vmax=100, interpolation="nearest")
    size = min(10, max(5, 330 / len(names)))
    step = 1 + len(names) // 80
    ax.set_xticks(range(0, len(names), step), names[::step], rotation=90, fontsize=size)
    ax.set_yticks(range(0, len(names), step), names[::step], fontsize=size)
    ax.tick_params(length=0, bottom=False, top=False, left=False, right=False)
    for (row, column), value in np.ndenumerate(matrix) if len(names) <= 12 else ():
        ax.text(column, row, "–" if np.isnan(value) else f"{round(value)}", ha="center", va="center", fontsize=8)
    ax.set_title(f"Correlations in {literal(side)}" if len(classes) > 1 else "Correlations")
    ax.figure.colorbar(image, ax=ax, shrink=0.8).set_label("Linear correlation [%]", loc="center")
    return ax


@drawn
def yields(result: Result, *, ax: Axes) -> Axes:
    """Each sample's sum of weights in each fold and in the test set.

    result: a Result.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.yields(cv.Result.load("run"))
    """
    stored, samples = result.stored, result.summary["events"]["samples"]
    split = result.summary["study"]["split"]
    place = np.where(stored.column("is_test"), split.get("k", 1), stored.column("fold")) + 1
    names = ["training", *(f"fold {i}" if "k" in split else "validation" for i in range(split.get("k", 1))), "test"]
    used = np.flatnonzero(np.bincount(place, minlength=len(names)))
    cell, parts = stored.column("sample") * len(names) + place, [names[i] for i in used]
    totals, squares = (
        np.bincount(cell, stored.column("weight") ** power, len(samples) * len(names)).reshape(-1, len(names))[:, used]
        for power in (1, 2)
    )
    labels, sizes = [literal(sample["name"], 22) for sample in samples], totals.mean(axis=1)
    scale = "log" if sizes.min() > 0 and totals.max() > 20 * sizes.min() else "linear"
    ax.set_title("Yields in each part of the split")
    if len(samples) > _MOST_IN_A_LEGEND:
        return _yields_in_rows(ax, totals.T, np.sqrt(squares.T), parts, labels, scale)
    for index, label in enumerate(labels):
        shift = 0.5 * (index - (len(samples) - 1) / 2) / len(samples)
        ax.errorbar(np.arange(len(used)) + shift, totals[index], np.sqrt(squares[index]), label=label, **_marker(index))
    step = 1 + len(used) // 25
    ax.set_xticks(range(0, len(used), step), parts[::step], rotation=90 if len(used) > 8 else 0)
    ax.set(xlim=(-0.6, len(used) - 0.4), ylabel="Sum of weights", yscale=scale)
    if scale == "linear":
        ax.set_ylim(bottom=min(0, ax.get_ylim()[0]))
    headroom(ax, 0.07 + 0.06 * -(-len(samples) // 2))
    ax.legend(loc="upper center", ncols=2)
    return ax


def _marker(index: int) -> dict[str, Any]:
    return {"color": line_style(index)["color"], "fmt": "os^vD"[index % 5]}


def _yields_in_rows(ax: Axes, totals: Array, errors: Array, parts: list[str], samples: list[str], scale: str) -> Axes:
    """Many samples could not be told apart by their markers, so each has a row with its name."""
    for index, part in enumerate(parts):
        label = part if index < _MOST_IN_A_LEGEND - 1 or index == len(parts) - 1 else None
        rows = np.arange(len(samples)) + 0.7 * (index - (len(parts) - 1) / 2) / len(parts)
        ax.errorbar(totals[index], rows, xerr=errors[index], label=label, ms=2, elinewidth=0.4, **_marker(index))
    ax.set_yticks(range(len(samples)), samples, fontsize=8)
    ax.set(xlabel="Sum of weights", xscale=scale, ylim=(len(samples) - 0.3, -4))
    ax.grid(axis="y", linewidth=0.4)
    ax.legend(loc="upper center", ncols=5, fontsize="small", columnspacing=0.5, handletextpad=0.1)
    return ax


def most_important(result: Result, method: str) -> tuple[Importances, str]:
    """The inputs that fit in a plot, in order, and the end of a title that says if there are more."""
    if not (table := Importance.record_in(result[method].summary)):
        raise InputError("this study did not measure the importance")
    shown = {name: table[name] for name in by_importance(table)[:MOST_BARS]}
    return shown, f" (first {len(shown)} of {len(table)})" if len(shown) < len(table) else ""


@drawn
def importance(result: Result, method: str, *, ax: Axes) -> Axes:
    """How much worse the AUC or the RMS gets when an input is shuffled: the mean, its spread, and each fold.

    result, method: a Result, and the name of one of its methods.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.importance(cv.Result.load("run"), "bdt")
    """
    table, some = most_important(result, method)
    names, metric = list(table), built_in(result.task.reference_metric)
    mean, spread = np.array([(table[name]["value"], table[name]["spread"]) for name in names], float).T
    ax.barh(
        range(len(names)), mean, xerr=np.nan_to_num(spread), color=BLUE, alpha=0.6, label="mean ± spread over folds"
    )
    folds = np.array([table[name]["folds"] for name in names], float)
    ax.plot(
        folds.ravel(),
        np.repeat(np.arange(len(names)), folds.shape[1]),
        ".",
        color=BLACK,
        markersize=3,
        label="each fold",
    )
    ax.set_yticks(range(len(names)), [literal(name, 30) for name in names], fontsize=8 if len(names) > 15 else None)
    ax.tick_params(axis="y", length=0)
    ax.axvline(0, color=GREY, linewidth=0.8)
    ax.set(
        xlabel=f"{metric.title} {'lost' if metric.maximize else 'added'} when shuffled",
        ylim=(len(names) - 0.5 + 0.16 * len(names), -0.7),
        title=f"{literal(method, 20)}: importance{some}",
    )
    ax.legend(loc="lower right")
    return ax


@drawn
def surface(result: Result, method: str, model: str = "average", *, ax: Axes) -> Axes:
    """The score of one model over the plane of a study's two inputs, with some of the events.

    result, method: a Result, and the name of one of its methods.
    model: "average", "best", "fold0", ...
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.surface(cv.Result.load("run"), "bdt", "fold0")
    """
    require_task(result, TwoClasses)
    stored = result.stored
    stored.refuse_categories()
    if len(stored.inputs) != 2:
        raise InputError(f"a decision surface needs two variables, and this study has {len(stored.inputs)}")
    (x_name, x), (y_name, y) = ((name, stored.real(column)) for name, column in stored.inputs.items())
    xs, ys = (np.linspace(edges[0], edges[-1], 140) for edges in (bin_edges(x), bin_edges(y)))
    grid = {name: axis.ravel() for name, axis in zip(stored.inputs, np.meshgrid(xs, ys), strict=True)}
    scores = result[method].model(model).predict(grid).reshape(len(ys), len(xs))
    scale = SCALES[result[method].summary["score"]]
    centre = float(np.median(scores)) if scale.threshold is None else scale.threshold
    reach = float(np.abs(scores - centre).max()) or 1
    extent = (xs[0], xs[-1], ys[0], ys[-1])
    image = ax.imshow(
        scores,
        extent=extent,
        origin="lower",
        aspect="auto",
        cmap=_DIVERGING,
        alpha=0.65,
        norm=TwoSlopeNorm(centre, centre - reach, centre + reach),
    )
    if scale.threshold is not None and scores.min() < centre < scores.max():
        ax.contour(xs, ys, scores, [centre], colors=BLACK, linewidths=0.8)
    for (class_name, label, colour), marker in zip(coloured_classes(result.task), "ox", strict=True):
        rows = stored.pool[stored.column("label")[stored.pool] == label]
        rows = rows[:: 1 + len(rows) // 400]
        ax.plot(x[rows], y[rows], marker, color=colour, markersize=2.5, markeredgewidth=0.7, label=class_name)
    name = "hold-out" if result.is_hold_out else model
    ax.set(
        xlim=extent[:2],
        ylim=extent[2:],
        xlabel=literal(x_name),
        ylabel=literal(y_name),
        title=f"{literal(method, 20)}, {name}",
    )
    ax.legend(
        loc="upper right",
        frameon=True,
        framealpha=0.85,
        edgecolor="none",
        fontsize="small",
        ncols=2,
        borderaxespad=0.6,
        markerscale=2,
        handletextpad=0.1,
        columnspacing=0.6,
    )
    ax.figure.colorbar(image, ax=ax).set_label("Score", loc="center")
    return ax
