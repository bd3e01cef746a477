"""A regression: its predictions, and their bias and resolution."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm

from tmvacv.events.variable import parse_variables
from tmvacv.report.plots.power import headline_events
from tmvacv.report.style import (
    BLUE,
    GREY,
    VERMILION,
    bin_edges,
    bulk,
    drawn,
    headroom,
    literal,
    lower_panel,
    named,
    require_task,
)
from tmvacv.run.result import Result
from tmvacv.run.scores import average_branch
from tmvacv.stats.metrics.residuals import Bias, Resolution
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression

_MOST_BINS, _FEWEST_IN_A_BIN = 12, 50


def target_title(result: Result) -> str:
    return literal(parse_variables(result.task.names, "target")[0].name, 30)


@drawn
def prediction(result: Result, method: str, *, ax: Axes) -> Axes:
    """A regression's prediction against its target, on the test set or else on the validation events.

    result, method: a Result, and the name of one of its methods.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.prediction(cv.Result.load("regression"), "bdt")
    """
    require_task(result, Regression)
    events, where = headline_events(result, method)
    ends = [*bulk(events.truth), *bulk(events.score)]
    edges = np.linspace(min(ends), max(ends), 1 + int(np.clip(np.sqrt(len(events.score)), 20, 80)))
    sums = np.histogram2d(events.truth, events.score, (edges, edges), weights=events.weight)[0]
    image = ax.pcolormesh(
        edges, edges, np.ma.masked_less_equal(sums.T, 0), cmap="viridis", norm=LogNorm(), rasterized=True
    )
    ax.plot(edges[[0, -1]], edges[[0, -1]], "--", color=VERMILION, linewidth=1, label="prediction = target")
    ax.set(
        xlabel=f"Target: {target_title(result)}", ylabel="Prediction", title=f"{literal(method, 24)}: on the {where}"
    )
    ax.legend(loc="upper left")
    ax.figure.colorbar(image, ax=ax).set_label("Sum of weights", loc="center")
    return ax


@drawn
def profile(result: Result, method: str, name: str = "target", *, ax: Axes) -> Axes:
    """A regression's bias and resolution, in bins with equal numbers of events.

    result, method: a Result, and the name of one of its methods.
    name: what to bin in: "target", a spectator or a variable.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.profile(cv.Result.load("regression"), "bdt", "eta")
    """
    require_task(result, Regression)
    stored, panel = result.stored, lower_panel(ax, 0.5)
    branch = named(
        dict.fromkeys(stored.inputs) | result.summary["events"]["spectators"] | {"target": "target"}, name, "column"
    )
    column = stored.column(branch) if branch else stored.inputs[name]
    column = column if name == "target" else stored.real(column)
    series = [("validation, routed", method, stored.validated(method), BLUE, "o")]
    series += [("test, average", average_branch(method), stored.test, VERMILION, "s")] if len(stored.test) else []
    low, high = bin_edges(column)[[0, -1]]
    for label, model, rows, colour, marker in series:
        points = []
        for in_bin in _equal_bins(column, rows[(low <= column[rows]) & (column[rows] <= high)]):
            events = stored.scored_with_units(method, stored.scores(model), in_bin)
            if events.weight.sum() > 0:
                first, second = (metric.estimate(events).record() for metric in (Bias(), Resolution()))
                place = np.quantile(column[in_bin], [0.5, 0, 1])
                points.append([*place, first["value"], first["error"], second["value"], second["error"]])
        middle, start, end, bias, bias_error, width, width_error = np.array(points, float).reshape(-1, 7).T
        for axes, value, error in ((ax, bias, bias_error), (panel, width, width_error)):
            reach = middle - start, end - middle
            axes.errorbar(
                middle, value, error, reach, fmt=marker, color=colour, markersize=4, elinewidth=1, label=label
            )
    along = target_title(result) if name == "target" else literal(name, 30)
    ax.axhline(0, color=GREY, linewidth=1)
    ax.set_title(f"{literal(method, 18)}: prediction − target along {'the target' if name == 'target' else along}")
    ax.set_ylabel("Bias", loc="center")
    headroom(ax, 0.18)
    ax.legend(loc="upper center", ncols=2)
    panel.set(xlabel=along, ylim=(0, 1.1 * panel.get_ylim()[1]))
    panel.set_ylabel("Resolution", loc="center")
    return ax


def _equal_bins(column: Array, rows: Array) -> list[Array]:
    """The rows in each. Events with one value stay together, and a few different values get a bin each."""
    if not len(rows):
        return []
    values, count = column[rows], int(np.clip(len(rows) // _FEWEST_IN_A_BIN, 1, _MOST_BINS))
    if len(starts := np.unique(values)) > _MOST_BINS:
        starts = np.unique(np.quantile(values, np.arange(count) / count, method="lower"))
    index = np.searchsorted(starts, values, side="right") - 1
    return [rows[index == i] for i in range(len(starts))]
