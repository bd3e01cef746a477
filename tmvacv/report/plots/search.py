"""The search for options, the scan over k and the learning curve."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullFormatter

from tmvacv.errors import InputError, suggest
from tmvacv.evaluation.diagnostics.fold_scan import FoldScan
from tmvacv.evaluation.diagnostics.learning_curve import LearningCurve
from tmvacv.options.types import as_text
from tmvacv.report.style import BLACK, BLUE, GREEN, GREY, ORANGE, VERMILION, drawn, headroom, literal
from tmvacv.run.result import Result
from tmvacv.stats.formats import plain_number
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.uncertainty import Value
from tmvacv.support.values import Array
from tmvacv.training.search import SearchRecord

_FEW_TRIALS = 8
T = TypeVar("T")


def _required(record: T | None, method: str, key: str) -> T:
    if not record:
        raise InputError(f"{method} has no {key} in this study")
    return record


def _metric(result: Result) -> str:
    return literal(metric_title(result.summary["comparison"]["metric"]))


def _log_axis(ax: Axes, low: float, high: float) -> None:
    """A logarithmic x axis with plain numbers, and enough of them on a short range."""
    ax.set_xscale("log")
    ax.xaxis.set_major_locator(
        LogLocator(subs=(1,) if high > 60 * low else (1, 2, 5)) if high > 4 * low else MaxNLocator(4)
    )
    ax.xaxis.set_major_formatter(FuncFormatter(lambda value, _: plain_number(value, "g")))
    ax.xaxis.set_minor_formatter(NullFormatter())


def _draw_trials(
    result: Result, search: SearchRecord, ax: Axes, x: Array, value: Array, pruned: Array
) -> Callable[[Array], Array]:
    """Trials far behind the others go to the edge, so that the good ones can be told apart. Returns that clipping."""
    sign = 1 if result.summary["comparison"]["maximize"] else -1
    merit = sign * np.array([trial["value"] for trial in search["trials"] if trial["value"] is not None], float)
    reach = 5 * (merit.max() - np.median(merit)) if len(merit) >= _FEW_TRIALS else 0
    edge = merit.max() - (reach or np.inf)
    far, pruned = sign * value < edge, pruned.astype(bool)
    ax.plot(x[~far & ~pruned], value[~far & ~pruned], "o", color=BLUE, markersize=4, label="trial")
    if any(trial["pruned"] for trial in search["trials"]):
        ax.plot(x[~far & pruned], value[~far & pruned], "o", color=BLUE, markersize=4, fillstyle="none", label="pruned")
    if merit.min() < edge:
        marker = "v" if sign > 0 else "^"
        ax.plot(x[far], np.full(far.sum(), sign * edge), marker, color=GREY, markersize=5, label="off the axis")
    ax.margins(y=0.08)
    return lambda values: sign * np.maximum(sign * values, edge)


@drawn
def history(result: Result, method: str, *, ax: Axes) -> Axes:
    """Each trial's metric in the order tried, and the best so far.

    result, method: a Result, and the name of one of its methods.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.history(cv.Result.load("run"), "bdt")
    """
    search = _required(result[method].summary["search"], method, "search")
    value = np.array([trial["value"] for trial in search["trials"]], float)
    running = (np.fmax if result.summary["comparison"]["maximize"] else np.fmin).accumulate(value)
    pruned = np.array([trial["pruned"] for trial in search["trials"]])
    clipped = _draw_trials(result, search, ax, np.arange(len(value)), value, pruned)
    ax.step(range(len(value)), clipped(running), where="post", color=BLACK, linewidth=1, label="best so far")
    if (failed := np.flatnonzero(np.isnan(value))).size:
        ax.plot(
            failed, np.full(len(failed), 0.03), "x", color=VERMILION, transform=ax.get_xaxis_transform(), label="failed"
        )
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.set(xlabel="Trial", ylabel=f"Validation {_metric(result)}", title=f"{literal(method, 24)}: course of the search")
    headroom(ax, 0.12)
    ax.legend(loc="upper left", ncols=5, columnspacing=0.6, handletextpad=0.3)
    return ax


@drawn
def parameter(result: Result, method: str, name: str, *, ax: Axes, legend: bool = True) -> Axes:
    """The trials' metric against one tuned option, with each fold's optimum and the chosen value.

    result, method: a Result, and the name of one of its methods.
    name: the option.
    legend: whether to draw one.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.parameter(cv.Result.load("run"), "bdt", "MaxDepth")
    """
    search = _required(result[method].summary["search"], method, "search")
    if name not in search["ranges"]:
        raise InputError(f'{method} did not tune "{name}"; {suggest(name, search["ranges"])}')
    span, trials = search["ranges"][name], search["trials"]
    choices = span.get("choices")

    def place(value: Any) -> Any:
        return choices.index(value) if choices else value

    def points(numbers: Sequence[int]) -> Any:
        drawn_trials = [trials[n] for n in numbers if name in trials[n]["parameters"]]
        rows = [(place(trial["parameters"][name]), trial["value"], trial["pruned"]) for trial in drawn_trials]
        return np.array(rows, float).reshape(-1, 3).T

    clipped = _draw_trials(result, search, ax, *points(range(len(trials))))
    if 1 < len(search["fold_optima"]) <= 100:
        x, value, _ = points(search["fold_optima"])
        ax.plot(x, clipped(value), "D", color=ORANGE, fillstyle="none", markersize=8, label="best in a fold")
    ax.axvline(
        place(search["chosen"][name]) if name in search["chosen"] else np.nan,
        ymax=0.85 if legend else 1,
        color=GREEN,
        linestyle="--",
        linewidth=1.2,
        label="chosen",
    )
    if choices:
        ax.set_xticks(
            range(len(choices)),
            [literal(as_text(choice), 12) for choice in choices],
            rotation=30 if len(choices) > 3 else 0,
        )
        ax.set_xlim(-0.5, len(choices) - 0.5)
    else:
        if span["log"]:
            _log_axis(ax, span["low"], span["high"])
        else:
            ax.xaxis.set_major_locator(MaxNLocator(5, integer=isinstance(span["low"], int)))
        ax.update_datalim([(span["low"], 0), (span["high"], 0)], updatey=False)
        ax.autoscale_view()
    ax.locator_params(axis="y", nbins=4)
    ax.set(xlabel=literal(_axis_title(result, name), 32), ylabel=_metric(result))
    if legend:
        headroom(ax, 0.15)
        ax.legend(loc="upper center", ncols=5, columnspacing=0.6, handletextpad=0.3)
    return ax


def _axis_title(result: Result, name: str) -> str:
    if name.startswith("GammaList["):
        return f"Gamma of {result.stored.variables[int(name[10:-1])].name}"
    return f"{name} [%]" if name == "MinNodeSize" else name


def _errorbars(ax: Axes, x: Sequence[float], records: Sequence[Value], **style: Any) -> None:
    value, error = np.array([(record["value"], record["error"]) for record in records], float).reshape(-1, 2).T
    ax.errorbar(x, value, error, capsize=3, **style)


@drawn
def learning_curve(result: Result, method: str, metric: str | None = None, *, ax: Axes) -> Axes:
    """Training and validation values against the number of training events.

    result, method: a Result, and the name of one of its methods.
    metric: a main one such as "auc", or that of the search. By default "error_rate", if there is one.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.learning_curve(cv.Result.load("run"), "bdt", "auc")
    """
    points = _required(LearningCurve.record_in(result[method].summary), method, LearningCurve.key)
    known = list(points[0]["training"])
    metric = metric or ("error_rate" if "error_rate" in known else result.summary["comparison"]["metric"])
    if metric not in known:
        raise InputError(f'the learning curve has no "{metric}"; {suggest(metric, known)}')
    sizes = [point["training_events"] for point in points]
    _errorbars(ax, sizes, [point["training"][metric] for point in points], fmt="s--", color=GREY, label="training")
    _errorbars(ax, sizes, [point["validation"][metric] for point in points], fmt="o-", color=BLUE, label="validation")
    _log_axis(ax, min(sizes), max(sizes))
    title = literal(metric_title(metric))
    ax.set(
        xlabel="Training events", ylabel=title[0].upper() + title[1:], title=f"{literal(method, 24)}: learning curve"
    )
    headroom(ax, 0.12)
    ax.legend(loc="upper right", ncols=2)
    return ax


@drawn
def fold_scan(result: Result, method: str, *, ax: Axes) -> Axes:
    """The cross-validated value for each number of folds, with its cost and the recommended k.

    result, method: a Result, and the name of one of its methods.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.fold_scan(cv.Result.load("run"), "bdt")
    """
    scan = _required(FoldScan.record_in(result[method].summary), method, FoldScan.key)
    points = scan["points"]
    _errorbars(ax, range(len(points)), points, fmt="o", color=BLUE, label="estimate")
    chosen = [point["k"] for point in points].index(scan["recommended"])
    ax.plot(
        chosen, points[chosen]["value"] or 0, "D", color=ORANGE, fillstyle="none", markersize=12, label="recommended"
    )
    ax.set_xticks(range(len(points)), [f"{point['k']}\n{plain_number(point['seconds'])} s" for point in points])
    ax.set(
        xlim=(-0.5, len(points) - 0.5),
        xlabel="Folds, and the time to train them",
        ylabel=f"Validation {_metric(result)}",
    )
    ax.set_title(f"{literal(method, 24)}: how many folds")
    headroom(ax, 0.12)
    ax.legend(loc="upper left", ncols=2)
    return ax


@drawn
def selection(result: Result, method: str, *, ax: Axes) -> Axes:
    """The validation metric against the number of variables, with the names of those that each step removes.

    result, method: a Result, and the name of one of its methods.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.selection(cv.Result.load("categories").categories["central"], "bdt")
    """
    result.stored.refuse_categories()
    record = _required(result[method].summary.get("selection"), method, "selection of variables")
    steps = record["path"][::-1]
    value, error = np.array([(step["value"], step["difference"]["error"]) for step in steps], float).T
    counts = [step["count"] for step in steps]
    ax.errorbar(range(len(steps)), value, np.nan_to_num(error), fmt="o-", color=BLUE, markersize=4, label="step")
    kept = counts.index(record["kept"])
    ax.plot(kept, value[kept], "*", color=VERMILION, markersize=15, label=f"kept: {record['kept']} variables")
    ax.set_xticks(range(len(steps)), list(map(str, counts)), fontsize=8 if len(steps) > 15 else None)
    ax.set(xlabel="Number of variables", ylabel=f"Validation {_metric(result)}")
    ax.set_title(f"{literal(method, 24)}: selection of variables")
    low, high = ax.get_ylim()
    ax.set_ylim(low - 0.75 * (high - low), high + 0.2 * (high - low))  # room for the names, and for the legend
    for place, step in enumerate(steps):
        first, *others = step["removed"] or record["last"]
        text = literal(first, 26) + (f" +{len(others)}" if others else "")
        ax.text(place, 0.03, text, transform=ax.get_xaxis_transform(), rotation=90, ha="center", fontsize=8)
    ax.legend(loc="upper center", ncols=2)
    return ax
