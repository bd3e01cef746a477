"""Score distributions on training events and on unseen ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from tmvacv.errors import InputError
from tmvacv.report.style import (
    GREY,
    bulk,
    class_legend,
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
from tmvacv.stats.formats import pvalue_statement, with_error
from tmvacv.stats.overtraining import Overtraining, TestRecord, gap_of, tested_groups
from tmvacv.stats.scored import Scored
from tmvacv.stats.two_sample import effective_size
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import SeveralClasses

_TOP = 2.3  # of the ratio panel


@drawn
def overtraining(result: Result, method: str, model: str | None = None, *, output: str | None = None, ax: Axes) -> Axes:
    """The scores of one model on training and unseen events, with their ratio, the tests and the AUC gap.

    Of a regression it shows the residuals.

    result, method: a Result, and the name of one of its methods.
    model: "average", "best", "fold0", ...; by default the average, or without a test set the first member.
    output: of several classes, the one whose output is shown; by default the first.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.overtraining(cv.Result.load("run"), "bdt", "best")
    """
    stored, role = result.stored, model or result.stored.role_for_average(method)
    if output is not None:
        require_task(result, SeveralClasses)
        named(result.task.classes, output, "class")
    output, classes = output or next(iter(result.task.outputs), None), coloured_classes(result.task)
    if not stored.has_unseen(method, role):
        raise InputError(f"the {role} of {method} has trained on every event; reserve a test set to see this plot")
    tests, (seen, unseen) = stored.overtraining(method, role), stored.seen_and_unseen(method, role)
    groups = [(events, events.label == label) for label in result.task.classes.values() for events in (seen, unseen)]
    size = min(effective_size(events.weight[in_class]) for events, in_class in groups)
    ends = [end for events, in_class in groups for end in bulk(_compared(events, output)[in_class])]
    low, high = min(ends), max(ends)
    edges = np.linspace(low, high, 1 + int(np.clip(np.sqrt(size) * 0.8, 8, 40)))
    centres, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    where, panel = "test" if len(stored.test) else "validation", lower_panel(ax, 0.25)
    for index, (class_name, label, colour) in enumerate(classes):
        marker, shift = "osD"[index % 3], ((len(classes) - 1) / 2 - index) * min(0.2, 0.7 / len(classes))
        start = f"{class_name}, " if len(classes) > 1 else ""
        # Several classes get one entry each, which shows their points.
        labels = (None, literal(class_name, 16)) if output else (f"{start}training", f"{start}{where}")
        (train, train_error), (held, held_error) = (
            density(_compared(s, output)[s.label == label].clip(low, high), s.weight[s.label == label], edges)
            for s in (seen, unseen)
        )
        ax.stairs(train, edges, color=colour, label=labels[0])
        ax.stairs(
            train + train_error, edges, baseline=train - train_error, fill=True, color=colour, alpha=0.25, linewidth=0
        )
        points: dict[str, Any] = {"fmt": marker, "color": colour, "markersize": 3.5, "elinewidth": 1}
        ax.errorbar(centres + shift * width, held, held_error, label=labels[1], **points)
        filled = (train > 0) & (held_error > 0)
        ratio = held[filled] / train[filled]
        error = np.hypot(held_error[filled], ratio * train_error[filled]) / train[filled]
        panel.errorbar((centres + shift * width)[filled], ratio, error, **points)
        above = (held > 0) & (held > _TOP * train)  # also where no training event is, the plainest sign of all
        panel.plot((centres + shift * width)[above], np.full(above.sum(), 0.93 * _TOP), "^", color=colour, markersize=4)
    name = "hold-out" if result.is_hold_out else role.replace("fold", "member ")
    ax.set(
        xlim=(edges[0], edges[-1]),
        ylim=(0, None),
        ylabel="Density",
        title=f"{literal(method, 24)}, {name}: training {'(lines) ' if output else ''}against {where} events",
    )
    if seen.target is None:  # an analysis cuts in the tails
        ax.set(ylim=(min(0.5 / (size * width), 0.1), 1.5 * ax.get_ylim()[1]), yscale="log")
    verdict = _verdict(tests, output)
    headroom(ax, 0.07 * (verdict.count("\n") + 1))
    if output:
        legend = class_legend(ax, len(classes))
    else:
        headroom(ax, 0.11 * len(classes))
        legend = ax.legend(loc="upper center", ncols=2, borderaxespad=0.4)
    ax.annotate(
        verdict,
        (0.5, 0),
        (0, -2),
        xycoords=legend,
        textcoords="offset points",
        ha="center",
        va="top",
        fontsize="small",
    )
    panel.axhline(1, color=GREY, linewidth=1)
    cut_off = any(
        values.min() < low or values.max() > high for values in (_compared(s, output) for s in (seen, unseen))
    )
    quantity = f"Output {literal(output, 16)}" if output else "Score" if seen.target is None else "Prediction − target"
    panel.set(
        xlabel=f"{quantity} (the outer bins hold the tails)" if cut_off else quantity, ylim=(0, _TOP), yticks=[0, 1, 2]
    )
    panel.set_ylabel(f"{where.capitalize()} /\ntraining", loc="center", fontsize="small")
    return ax


def _compared(events: Scored, output: str | None) -> Array:
    return events.compared[:, events.classes.index(output)] if output else events.compared


def _verdict(tests: Overtraining, output: str | None) -> str:
    def line(name: str, group: Mapping[str, TestRecord]) -> str:
        parts = [
            f"{kind.upper()} {test['statistic']:.3g} ({pvalue_statement(test)})"
            for kind, test in group.items()
            if test["pvalue"] is not None
        ]
        return f"{name}: {', '.join(parts) or 'not tested'}"

    groups = tested_groups(tests)
    if output:
        by_class = {name: group["outputs"][output] for name, group in groups.items()}
        worst = min(by_class, key=lambda name: min(test["pvalue"] or 1 for test in by_class[name].values()))
        groups = {f"least alike in {literal(worst, 16)}": by_class[worst]}
    metric, gap = gap_of(tests)
    verdict = {True: "overtrained", False: "passes the tests", None: "not tested"}[tests["overtrained"]]
    start = (
        f"{'all outputs together:' if output else 'combined'} {pvalue_statement(tests)}, " if tests["pvalue"] else ""
    )
    whole = f"{start}{metric.title} gap {with_error(gap, '+')}; {verdict}"
    return "\n".join([*(line(*item) for item in groups.items()), whole])
