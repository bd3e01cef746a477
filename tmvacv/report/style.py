"""How the plots look, and how users' names stay text in them."""

import functools
import inspect
import itertools
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from typing import Any, TypeVar, cast

import matplotlib
import matplotlib.style
import mplhep
import numpy as np
from matplotlib.axes import Axes
from matplotlib.legend import Legend

from tmvacv.errors import InputError, suggest
from tmvacv.report.histograms import Histogram
from tmvacv.run.result import Result
from tmvacv.support.values import Array
from tmvacv.tasks.task import Task

# Okabe and Ito's palette, which stays distinct for colour-blind readers.
BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY = "#0072B2", "#D55E00", "#009E73", "#E69F00", "#CC79A7", "#56B4E9"
BLACK, GREY = "#000000", "#8C8C8C"
PALETTE = (BLUE, VERMILION, GREEN, ORANGE, PURPLE, SKY, BLACK)
DASHES = ("-", "--", "-.", ":")
SIZE = (6.4, 5.2)

_OURS = {
    "font.size": 11,
    "font.family": ["TeX Gyre Heros", "DejaVu Sans"],
    "axes.labelsize": 12,
    "axes.titlesize": 12,
    "axes.titlelocation": "left",
    "axes.linewidth": 1,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 6),
    "legend.fontsize": 10,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "figure.figsize": SIZE,
    "savefig.bbox": "standard",
    **{f"{axis}tick.labelsize": 10 for axis in "xy"},
    **{f"{axis}tick.major.size": 5 for axis in "xy"},
    **{f"{axis}tick.major.pad": 4 for axis in "xy"},
    **{f"{axis}tick.minor.visible": False for axis in "xy"},  # they double the time to draw
    **{f"{axis}tick.minor.size": 2.5 for axis in "xy"},
}

Item = TypeVar("Item")
Plot = TypeVar("Plot", bound=Callable[..., Axes])


def house_style() -> AbstractContextManager[None]:
    return matplotlib.style.context(["default", mplhep.style.ROOT, _OURS])


def drawn(function: Plot) -> Plot:
    """Without `ax` the plot gets a new figure in our style; with one it keeps yours."""

    @functools.wraps(function)
    def draw(*arguments: Any, ax: Axes | None = None, **keywords: Any) -> Axes:
        if ax is None and arguments and isinstance(arguments[-1], Axes):
            *rest, ax = arguments
            arguments = tuple(rest)
        if ax is not None:
            return function(*arguments, ax=ax, **keywords)
        import matplotlib.pyplot as plt

        with house_style():
            return function(*arguments, ax=plt.figure(layout="constrained").add_subplot(), **keywords)

    signature = inspect.signature(function)
    optional = [p.replace(default=None) if p.name == "ax" else p for p in signature.parameters.values()]
    draw.__signature__ = signature.replace(parameters=optional)  # type: ignore[attr-defined]
    return cast(Plot, draw)


def literal(text: str, most: int = 40) -> str:
    """A user's text as a label: never mathematics, never hidden from a legend, and short enough to fit."""
    if len(text) > most:
        text = text[: most // 2] + "…" + text[-(most - most // 2 - 1) :]
    return (" " if text.startswith("_") else "") + text.replace("$", r"\$")


def coloured_classes(task: Task) -> list[tuple[str, int, str]]:
    """Each class's name, label and colour."""
    return [(name, label, colour) for (name, label), colour in zip(task.classes.items(), itertools.cycle(PALETTE))]


def require_task(result: Result, kind: type[Task]) -> None:
    if not isinstance(result.task, kind):
        raise InputError(f"this plot is for {kind.name}, and not for {result.task.name}")


def named(items: Mapping[str, Item], name: str, what: str) -> Item:
    if name not in items:
        raise InputError(f'there is no {what} "{name}"; {suggest(name, items)}')
    return items[name]


def class_legend(ax: Axes, classes: int) -> Legend:
    """At the top, with room made for it."""
    columns = min(classes, 4)
    headroom(ax, 0.03 + 0.07 * -(-classes // columns))
    return ax.legend(loc="upper center", ncols=columns, columnspacing=0.8, handlelength=1.6, handletextpad=0.4)


def line_style(index: int) -> dict[str, Any]:
    return {"color": PALETTE[index % len(PALETTE)], "linestyle": DASHES[(index + index // 28) % len(DASHES)]}


def lower_panel(ax: Axes, share: float = 0.3) -> Axes:
    """Split the place of `ax`, and return a new Axes under it with the same x axis."""
    if (place := ax.get_subplotspec()) is None:
        left, bottom, width, height = ax.get_position().bounds
        ax.set_position((left, bottom + share * height, width, (1 - share) * height))
        panel = ax.figure.add_axes((left, bottom, width, 0.9 * share * height), sharex=ax)
    else:
        constrained = getattr(ax.figure, "get_constrained_layout", bool)()
        grid = place.subgridspec(2, 1, height_ratios=[1 - share, share], hspace=0 if constrained else 0.08)
        ax.set_subplotspec(grid[0])
        panel = ax.figure.add_subplot(grid[1], sharex=ax)
    ax.tick_params(labelbottom=False)
    return panel


def headroom(ax: Axes, share: float) -> None:
    """Keep this share of the height free at the top, for a legend."""
    scale = ax.yaxis.get_transform()
    low, high = scale.transform(np.array(ax.get_ylim()))
    ax.set_ylim(*scale.inverted().transform(np.array([low, low + (high - low) / (1 - share)])))


def density(values: Array, weight: Array, edges: Array) -> tuple[Array, Array]:
    """A histogram of unit area, and its errors. What lies outside is counted in the area but not shown."""
    histogram, norm = Histogram.of(values, weight, len(edges) - 1, edges[0], edges[-1]), weight.sum() * np.diff(edges)
    return histogram.sums / norm, np.sqrt(histogram.squares) / norm


def bulk(values: Array) -> tuple[float, float]:
    """The range of the values, short of far tails."""
    return _bulk_of_sorted(np.sort(values))


def _bulk_of_sorted(ordered: Array) -> tuple[float, float]:
    low, high = (_quantile(ordered, share) for share in (0.005, 0.995))
    reach = 0.1 * (high - low) or np.inf
    return max(low - reach, ordered[0]), min(high + reach, ordered[-1])


def _quantile(ordered: Array, share: float) -> float:
    below, rest = divmod(share * (len(ordered) - 1), 1)
    return np.quantile(ordered[int(below) : int(below) + 2], rest)


def bin_edges(values: Array, bins: int = 30) -> Array:
    """Equal bins over the bulk of the values, leaving out far tails and a placeholder such as −999."""
    values = np.sort(values[np.isfinite(values)][:: 1 + len(values) // 200_000]).astype(np.float64)
    distinct = values[np.diff(values, prepend=-np.inf) > 0]
    if len(distinct) > 3:
        inner = distinct[-2] - distinct[1]
        lonely = [
            end
            for end, gap in ((distinct[0], distinct[1] - distinct[0]), (distinct[-1], distinct[-1] - distinct[-2]))
            if _is_placeholder(end, gap, inner)
        ]
        values, distinct = values[~np.isin(values, lonely)], distinct[~np.isin(distinct, lonely)]
    if not len(distinct):
        return np.array([0.0, 1.0])
    low, high = _bulk_of_sorted(values)
    if (distinct == np.round(distinct)).all() and np.abs(distinct).max() < 2**52:  # as many integers in each bin
        low, high = (distinct[0], distinct[-1]) if np.ptp(distinct) <= bins else (np.floor(low), np.ceil(high))
        step = np.ceil((high - low) / bins) or 1
        return low - 0.5 + step * np.arange((high - low) // step + 2)
    return np.linspace(low, high, bins + 1) if high > low else low + np.array([-0.5, 0.5]) * (abs(low) or 1)


def _is_placeholder(value: float, gap: float, inner: float) -> bool:
    return gap > 3 * inner or (abs(value) in (99, 999, 9999, 99999) and gap > abs(value) / 2)
