"""Several classes: ROC curves, the confusion matrix, and each input's importance for each class."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes

from tmvacv.errors import InputError
from tmvacv.evaluation.diagnostics.classes import Areas, ByClass
from tmvacv.evaluation.diagnostics.confusion import Confusion, headline_matrix
from tmvacv.report.plots.inputs import most_important
from tmvacv.report.plots.power import EFFICIENCIES, headline_events, rejection
from tmvacv.report.style import drawn, line_style, literal, named, require_task
from tmvacv.run.result import Result
from tmvacv.stats.formats import with_error
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import SeveralClasses

_MOST_WITH_ERRORS = 6  # columns whose cells have room for one


@drawn
def roc_of_classes(result: Result, method: str, output: str | None = None, *, ax: Axes) -> Axes:
    """The ROC curve of each of several classes against the rest, or those of one class against each other class.

    result, method: a Result, and the name of one of its methods.
    output: that one class.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.roc_of_classes(cv.Result.load("classes"), "bdt", "charm")
    """
    require_task(result, SeveralClasses)
    labels, records = result.task.classes, ByClass.record_in(result[method].summary) or {}
    events, where = headline_events(result, method)
    shown: dict[str, Areas] = dict(records if output is None else named(records, output, "class")["against"])
    for name, areas in shown.items():
        two, _ = events.against(labels[name]) if output is None else events.against(labels[output], labels[name])
        auc = (areas["test"].get("average") or areas["validation"])["auc"]
        label = f"{'against ' if output else ''}{literal(name, 16)}: {with_error(auc)}"
        ax.plot(EFFICIENCIES, rejection(two), label=label, **line_style(labels[name]))
    signal = literal(output, 16) if output else "the class"
    ax.set(
        xlim=(0, 1),
        ylim=(0, 1.05),
        xlabel=f"Efficiency for {signal}",
        ylabel="Rejection of the other class" if output else "Rejection of the rest",
        title=f"{literal(method, 16)}: {f'output {signal}' if output else 'each class against the rest'}, {where}",
    )
    many = len(shown) > 10
    ax.legend(loc="lower left", title="AUC", alignment="left", ncols=1 + many, fontsize="x-small" if many else None)
    return ax


@drawn
def confusion(result: Result, method: str, *, ax: Axes) -> Axes:
    """The share of each class's weight that has each output as its highest.

    result, method: a Result, and the name of one of its methods.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.confusion(cv.Result.load("classes"), "bdt")
    """
    require_task(result, SeveralClasses)
    if not (matrices := Confusion.record_in(result[method].summary)):
        raise InputError(f"the outputs of {method} are ranks, so none of them is the highest")
    matrix, where = headline_matrix(matrices)
    shares, errors = _percent([[(cell["value"], cell["error"]) for cell in row.values()] for row in matrix.values()])
    _heat_map(ax, shares, errors, list(matrix), list(matrix), 100, "Share of the true class [%]")
    ax.set(xlabel="Highest output", ylabel="True class", title=f"{literal(method, 20)}: confusion on the {where}")
    return ax


@drawn
def importance_by_class(result: Result, method: str, *, ax: Axes) -> Axes:
    """The AUC of each class against the rest that is lost when an input is shuffled, with its spread over the folds.

    result, method: a Result, and the name of one of its methods.
    ax: where to draw; by default a new figure. The Axes is returned.

    >>> ax = cv.plot.importance_by_class(cv.Result.load("classes"), "bdt")
    """
    require_task(result, SeveralClasses)
    table, some = most_important(result, method)
    names = list(table)
    lost, spread = _percent([[(c["value"], c["spread"]) for c in table[name]["classes"].values()] for name in names])
    _heat_map(ax, lost, spread, names, result.task.outputs, max(lost.max(), 1e-3), "AUC lost when shuffled [%]")
    ax.set(xlabel="Class, against the rest", title=f"{literal(method, 20)}: importance by class{some}")
    return ax


def _percent(cells: list[list[tuple[float | None, float | None]]]) -> Array:
    """A matrix of the values, and one of their errors."""
    return 100 * np.array(cells, np.float64).transpose(2, 0, 1)


def _heat_map(
    ax: Axes, values: Array, errors: Array, rows: Sequence[str], columns: Sequence[str], top: float, unit: str
) -> None:
    image = ax.imshow(values, cmap="Blues", vmin=0, vmax=top, aspect="auto", interpolation="nearest")
    size, is_roomy = min(10, 130 / max(values.shape)), len(columns) <= _MOST_WITH_ERRORS
    for (row, column), value in np.ndenumerate(values):
        text = f"{value:z.1f}" if len(columns) <= 2 * _MOST_WITH_ERRORS else f"{value:z.0f}"
        if is_roomy and np.isfinite(errors[row, column]):
            text += f"{chr(10) if len(rows) <= _MOST_WITH_ERRORS else ' '}± {errors[row, column]:.1f}"
        ax.text(
            column, row, text, ha="center", va="center", fontsize=size, color="white" if value > 0.6 * top else "black"
        )
    is_long = sum(map(len, columns)) > 40
    ax.set_xticks(range(len(columns)), [literal(name, 16) for name in columns], rotation=90 if is_long else 0)
    ax.set_yticks(range(len(rows)), [literal(name, 24) for name in rows])
    ax.tick_params(length=0, labelsize=max(size, 8))
    ax.figure.colorbar(image, ax=ax).set_label(unit, loc="center")
