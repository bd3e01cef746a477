"""The score in physical yields: the stack, each background's ROC curve, and the variations."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from tmvacv.errors import InputError
from tmvacv.events.variations import pairs_among
from tmvacv.report.style import (
    BLACK,
    DASHES,
    GREEN,
    GREY,
    ORANGE,
    PALETTE,
    PURPLE,
    SKY,
    VERMILION,
    bulk,
    drawn,
    headroom,
    line_style,
    literal,
    lower_panel,
)
from tmvacv.run.result import Result
from tmvacv.sensitivity.discriminant import Discriminant
from tmvacv.sensitivity.histograms import Template, by_process
from tmvacv.sensitivity.measures import SIDES
from tmvacv.stats.metrics.binned_significance import automatic_edges
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import effective_size
from tmvacv.support.values import Array

_FILLS = (ORANGE, SKY, GREEN, PURPLE, "#F0E442", VERMILION, "#B5B5B5")
_MOST_CURVES, _MOST_PAIRS, _VARIATION_BINS = 14, 4, 10


def _scores(result: Result, method: str, signal: str | None) -> Discriminant:
    result.stored.refuse_categories()
    return Discriminant(result, method, signal)


def _title(scores: Discriminant, subject: str) -> str:
    return f"{literal(scores.method, 20)}, {scores.model}: {subject}"


def _quantity(scores: Discriminant) -> str:
    return f"Output {literal(scores.output, 16)}" if scores.output else "Score"


def _backgrounds(scores: Discriminant, most: int) -> dict[str, list[int]]:
    """The processes by their label, the largest first. Beyond `most` labels the small ones share the last."""
    sizes = np.bincount(scores.process[scores.nominal.sample], scores.nominal.weight, len(scores.processes))
    order = [int(index) for index in np.argsort(-sizes) if sizes[index] and not scores.is_signal[index]]
    own, rest = (order, []) if len(order) <= most else (order[: most - 1], order[most - 1 :])
    names = [literal(scores.processes[index], 22) for index in own]
    groups = {name + " " * names[:place].count(name): [own[place]] for place, name in enumerate(names)}
    return groups | ({f"{len(rest)} other samples": rest} if rest else {})


@drawn
def stack(result: Result, method: str, signal: str | None = None, *, ax: Axes) -> Axes:
    """The routed score of all events in expected yields: the backgrounds stacked, and the signal as a line.

    result, method: a Result, and the name of one of its methods.
    signal: of several classes, the one whose output is shown; by default the first.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.stack(cv.Result.load("run"), "bdt")
    """
    scores = _scores(result, method, signal)
    events = scores.nominal
    ends = [end for in_class in events.in_class for end in bulk(events.score[in_class])]
    count = int(np.clip(np.sqrt(effective_size(events.weight[~events.is_signal])) / 2, 8, 30))
    edges = np.histogram_bin_edges(np.empty(0), count, (min(ends), max(ends)))
    templates, total = by_process(scores, events, edges), Template.of(np.empty(0), np.empty(0), edges)
    groups = _backgrounds(scores, len(_FILLS))
    colours = dict(zip(groups, _FILLS, strict=False))
    # On a logarithmic axis a small background shows only below the large ones.
    for label in sorted(groups, key=lambda label: sum(templates[index].sums.sum() for index in groups[label])):
        below, total = total, sum((templates[index] for index in groups[label]), total)
        ax.stairs(total.sums, edges, baseline=below.sums, fill=True, color=colours[label], label=label, linewidth=0)
    error = np.sqrt(total.squares)
    band: dict[str, Any] = {"facecolor": "none", "edgecolor": "#444444", "hatch": "/////", "linewidth": 0, "fill": True}
    ax.stairs(total.sums + error, edges, baseline=total.sums - error, label="statistical error", **band)
    own = sum(template.sums for template, is_signal in zip(templates, scores.is_signal, strict=True) if is_signal)
    ax.stairs(own, edges, color=BLACK, linewidth=2, label=f"{literal(scores.output or 'signal', 16)}, not stacked")
    heights = np.r_[own, total.sums]
    low = max(heights[heights > 0].min() / 3, heights.max() * 1e-7)
    ax.set(xlim=(edges[0], edges[-1]), yscale="log", ylim=(low, 1.5 * heights.max()), ylabel="Expected events per bin")
    ax.set(xlabel=f"{_quantity(scores)} (the outer bins hold the tails)", title=_title(scores, "yields"))
    handles, labels = ax.get_legend_handles_labels()
    headroom(ax, 0.04 + 0.055 * -(-len(labels) // 2))
    ax.legend(handles[::-1], labels[::-1], loc="upper center", ncols=2)
    return ax


@drawn
def roc_of_backgrounds(result: Result, method: str, *, ax: Axes) -> Axes:
    """Each background's efficiency against the signal's, on a logarithmic axis, for the routed score of all events.

    result, method: a Result, and the name of one of its methods.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.roc_of_backgrounds(cv.Result.load("run"), "bdt")
    """
    scores = _scores(result, method, None)
    events, groups = scores.nominal, _backgrounds(scores, _MOST_CURVES)
    process, efficiencies, lowest = scores.process[events.sample], np.linspace(0, 1, 401), 0.1
    chosen = {label: np.isin(process, members) for label, members in groups.items()}
    if len(groups) > 1:
        chosen = {"all backgrounds": ~events.is_signal} | chosen
    for index, (label, rows) in enumerate(chosen.items(), -(len(groups) > 1)):
        if events.weight[rows].sum() > 0:
            curve = events.only(rows | events.is_signal).curve.background_at(efficiencies)
            style = {"color": GREY, "linewidth": 4, "alpha": 0.6} if index < 0 else line_style(index)
            text = label if (curve > 0).any() else f"{label}: none passes"
            ax.plot(efficiencies, np.where(curve > 0, curve, np.nan), label=text, **style)
            lowest = min(lowest, max(curve[curve > 0].min(initial=1), 0.3 / effective_size(events.weight[rows])))
    ax.set(xlim=(0, 1), yscale="log", ylim=(lowest, 1.2), xlabel="Signal efficiency", ylabel="Background efficiency")
    ax.set_title(_title(scores, "ROC curve of each background"))
    if len(chosen) > 3:
        headroom(ax, 0.045 * -(-len(chosen) // 2))
        for is_minor in (False, True):  # no efficiency is above 1
            ax.set_yticks([tick for tick in ax.get_yticks(minor=is_minor) if lowest <= tick <= 1], minor=is_minor)
    ax.legend(loc="upper left", ncols=2 if len(chosen) > 3 else 1, fontsize="small", columnspacing=0.8)
    return ax


@drawn
def variations(result: Result, method: str, signal: str | None = None, *, ax: Axes) -> Axes:
    """The ratio of the varied to the nominal yield in bins of the routed score, for the four largest pairs.

    result, method: a Result with variations, and the name of one of its methods.
    signal: of several classes, the one whose output is shown; by default the first.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> varied = {"x_up": {"replace": {"x": "1.02*x"}}}
    >>> events = cv.Events.read("signal.root", "background.root", ["x", "y"], variations=varied)
    >>> result = cv.Study(events, {"bdt": cv.BDT(engine="fast", NTrees=30)}).run("varied", report=False, quiet=True)
    >>> ax = cv.plot.variations(result, "bdt")
    """
    scores = _scores(result, method, signal)
    if not scores.variations:
        raise InputError("this study has no variations")
    edges = automatic_edges(scores.validation().curve, _VARIATION_BINS)

    def sides(events: Scored) -> list[Template]:
        return [Template.of(events.score[rows], events.weight[rows], edges) for rows in events.in_class]

    nominal = sides(scores.nominal)
    expected = np.array([np.where(side.sums > 0, side.sums, np.nan) for side in nominal])
    ratios: dict[str, Array] = {
        name: np.array([side.sums for side in sides(scores.varied(name))]) / expected for name in scores.variations
    }
    groups = {name: pair for pair in pairs_among(list(ratios)).values() for name in pair}
    by_size = sorted(ratios, key=lambda name: -np.nanmean(np.abs(ratios[name] - 1)))
    shown = list(dict.fromkeys(groups.get(name, (name,)) for name in by_size))[:_MOST_PAIRS]
    largest = {
        name: {"color": colour, "linestyle": dash}
        for group, colour in zip(shown, PALETTE, strict=False)
        for name, dash in zip(group, DASHES, strict=False)
    }
    panels, places = [ax, lower_panel(ax, 0.45)], np.arange(len(edges))
    for row, (panel, side) in enumerate(zip(panels, SIDES, strict=True)):
        error = np.nan_to_num(np.sqrt(nominal[row].squares) / expected[row])
        band: dict[str, Any] = {"color": GREY, "alpha": 0.25, "linewidth": 0, "label": "statistical error"}
        panel.stairs(1 + error, places, baseline=1 - error, fill=True, **band).sticky_edges.y.clear()
        for name, style in largest.items():
            panel.stairs(ratios[name][row], places, baseline=None, label=literal(name, 16), **dict[str, Any](style))
        panel.set_ylabel(f"{side.capitalize()}\nvaried / nominal", loc="center", fontsize="small")
    panel.set_xticks(places, [f"{edge:.4g}" for edge in edges], rotation=45)
    panel.set(xlim=(0, len(edges) - 1), xlabel=f"{_quantity(scores)}, in automatic bins")
    some = f"{len(largest)} largest of {len(ratios)} variations" if len(largest) < len(ratios) else "variations"
    ax.set_title(_title(scores, some))
    headroom(ax, 0.06 + 0.1 * -(-(len(largest) + 1) // 3))
    ax.legend(loc="upper center", ncols=3, fontsize="small", columnspacing=0.8)
    return ax
