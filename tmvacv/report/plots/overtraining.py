"""Score distributions on training events and on unseen ones."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from tmvacv.errors import InputError
from tmvacv.report.style import GREY, bulk, coloured_classes, density, drawn, headroom, literal, lower_panel
from tmvacv.run.result import Result
from tmvacv.stats.formats import pvalue_statement, with_error
from tmvacv.stats.overtraining import Overtraining, TestRecord, overtraining_tests
from tmvacv.stats.two_sample import effective_size
from tmvacv.tasks.task import Task

_TOP = 2.3  # of the ratio panel


@drawn
def overtraining(result: Result, method: str, model: str | None = None, *, ax: Axes) -> Axes:
    """The scores of one model on training and unseen events, with their ratio, the tests and the AUC gap.

    result, method: a Result, and the name of one of its methods.
    model: "average", "best", "fold0", ...; by default the average, or without a test set the first member.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.overtraining(cv.Result.load("run"), "bdt", "best")
    """
    stored, role = result.stored, model or result.stored.role_for_average(method)
    shown = stored.of_model(method, role)
    if not len(shown.unseen):
        raise InputError(f"the {role} of {method} has trained on every event; reserve a test set to see this plot")
    scored = stored.scored if role == "average" else stored.scored_with_units
    seen, unseen = (scored(method, shown.scores, rows) for rows in (shown.seen, shown.unseen))
    del shown  # it has the scores of every event
    tests = result[method].overtraining
    if role != "average":
        tests = overtraining_tests(result.task, [(seen, unseen)], result.summary["study"]["seed"])
    groups = [(events, events.label == label) for label in result.task.classes.values() for events in (seen, unseen)]
    size = min(effective_size(events.weight[in_class]) for events, in_class in groups)
    ends = [end for events, in_class in groups for end in bulk(events.score[in_class])]
    low, high = min(ends), max(ends)
    edges = np.linspace(low, high, 1 + int(np.clip(np.sqrt(size) * 0.8, 8, 40)))
    centres, width = (edges[1:] + edges[:-1]) / 2, edges[1] - edges[0]
    where, panel = "test" if len(stored.test) else "validation", lower_panel(ax, 0.25)
    for (class_name, label, colour), marker, shift in zip(
        coloured_classes(result.task), "os", (0.1, -0.1), strict=True
    ):
        (train, train_error), (held, held_error) = (
            density(s.score[s.label == label].clip(low, high), s.weight[s.label == label], edges)
            for s in (seen, unseen)
        )
        ax.stairs(train, edges, color=colour, label=f"{class_name}, training")
        ax.stairs(
            train + train_error, edges, baseline=train - train_error, fill=True, color=colour, alpha=0.25, linewidth=0
        )
        points: dict[str, Any] = {"fmt": marker, "color": colour, "markersize": 3.5, "elinewidth": 1}
        ax.errorbar(centres + shift * width, held, held_error, label=f"{class_name}, {where}", **points)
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
        title=f"{literal(method, 24)}, {name}: training against {where} events",
    )
    headroom(ax, 0.38)
    legend = ax.legend(loc="upper center", ncols=2, borderaxespad=0.4)
    ax.annotate(
        _verdict(result.task, tests),
        (0.5, 0),
        (0, -2),
        xycoords=legend,
        textcoords="offset points",
        ha="center",
        va="top",
        fontsize="small",
    )
    panel.axhline(1, color=GREY, linewidth=1)
    cut_off = any(events.score.min() < low or events.score.max() > high for events in (seen, unseen))
    panel.set(xlabel="Score (the outer bins hold the tails)" if cut_off else "Score", ylim=(0, _TOP), yticks=[0, 1, 2])
    panel.set_ylabel(f"{where.capitalize()} /\ntraining", loc="center", fontsize="small")
    return ax


def _verdict(task: Task, tests: Overtraining) -> str:
    def line(name: str, of_class: Mapping[str, TestRecord]) -> str:
        parts = [
            f"{kind.upper()} {test['statistic']:.3g} ({pvalue_statement(test)})"
            for kind, test in of_class.items()
            if test["pvalue"] is not None
        ]
        return f"{name}: {', '.join(parts) or 'not tested'}"

    lines = [line(*item) for item in task.records_by_class(tests).items()]
    verdict = {True: "overtrained", False: "passes the tests", None: "not tested"}[tests["overtrained"]]
    return "\n".join([*lines, f"AUC gap {with_error(tests['auc_gap'], '+')}; {verdict}"])
