"""How a cut on the score reshapes a spectator."""

import numpy as np
from matplotlib.axes import Axes

from tmvacv.evaluation.diagnostics.spectators import Spectators, Tie
from tmvacv.report.style import (
    BLACK,
    DASHES,
    GREEN,
    ORANGE,
    PURPLE,
    bin_edges,
    coloured_classes,
    density,
    drawn,
    headroom,
    literal,
    lower_panel,
    named,
    require_task,
)
from tmvacv.run.result import Result
from tmvacv.stats.formats import with_error
from tmvacv.stats.sculpting import KEPT_SHARES, cut_keeping
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TwoClasses

_BINS = 20


@drawn
def spectator(result: Result, method: str, name: str, *, ax: Axes) -> Axes:
    """How cuts on the out-of-fold score reshape a spectator in the background, and the mean score along it.

    result, method: a Result, and the name of one of its methods.
    name: the spectator.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.spectator(cv.Result.load("run"), "bdt", "r")
    """
    require_task(result, TwoClasses)
    stored = result.stored
    column = stored.real(stored.column(named(result.summary["events"]["spectators"], name, "spectator")))
    ties = named(Spectators.record_in(result[method].summary) or {}, name, "spectator")
    rows = stored.validated(method)
    rows = rows[np.isfinite(column[rows])]
    events, column = stored.scored(method, stored.column(method), rows), column[rows]
    edges = bin_edges(column, _BINS)
    centres, background = (edges[1:] + edges[:-1]) / 2, ~events.is_signal
    _spectra(ax, column[background], events.score[background], events.weight[background], edges, ties["background"])
    ax.set(
        xlim=(edges[0], edges[-1]),
        ylabel="Background density",
        title=f"{literal(method, 18)}: sculpting of {literal(name, 24)}",
    )
    headroom(ax, 0.26)
    ax.legend(loc="upper center", ncols=2, columnspacing=1, handlelength=1.6, fontsize="small")
    panel, index_of = lower_panel(ax, 0.42), np.digitize(column, edges)
    for (class_name, label, colour), marker in zip(coloured_classes(result.task), "os", strict=True):
        bins = [(events.label == label) & (index_of == i) for i in range(1, len(edges))]
        means = np.array([_mean(events.score[in_bin], events.weight[in_bin]) for in_bin in bins])
        correlation = with_error(ties[class_name]["correlation"], "+")
        panel.errorbar(
            centres,
            means[:, 0],
            means[:, 1],
            fmt=marker,
            color=colour,
            markersize=3.5,
            elinewidth=1,
            label=f"{class_name}, ρ = {correlation}",
        )
    panel.set_xlabel(literal(name))
    panel.set_ylabel("Mean score", loc="center")
    headroom(panel, 0.22)
    panel.legend(loc="upper center", ncols=2, fontsize="small", columnspacing=0.6, handletextpad=0.1)
    return ax


def _spectra(ax: Axes, column: Array, score: Array, weight: Array, edges: Array, tie: Tie) -> None:
    """Before any cut, and after each. Few events pass the tightest, so its bins are twice as wide."""
    measured = {cut["efficiency"]: cut["statistic"] for cut in tie.get("cuts", ())}
    for index, share in enumerate((1, *KEPT_SHARES) if weight.sum() > 0 else ()):
        passes = score >= (cut_keeping(score, weight, share) if share < 1 else -np.inf)
        own = edges[::2] if share == KEPT_SHARES[-1] and len(edges) == _BINS + 1 else edges
        label = "all" if share == 1 else f"highest-scoring {share:.0%}"
        label += "" if measured.get(share) is None else f", KS {measured[share]:.3f}"
        heights, errors = density(column[passes], weight[passes], own)
        colour, places = (BLACK, GREEN, ORANGE, PURPLE)[index], own[:-1] + (0.3 + 0.15 * index) * np.diff(own)
        ax.stairs(heights, own, label=label, linewidth=1.5, color=colour, linestyle=DASHES[index])
        ax.errorbar(places, heights, errors, fmt="none", color=colour, elinewidth=0.8)


def _mean(score: Array, weight: Array) -> tuple[float, float]:
    if len(score) < 3 or weight.sum() <= np.sqrt(np.square(weight).sum()):
        return np.nan, np.nan
    mean = float(np.average(score, weights=weight))
    return mean, float(np.sqrt(np.square(weight * (score - mean)).sum()) / weight.sum())
