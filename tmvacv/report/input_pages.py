"""The inputs' distributions, sixteen to a page.

A study may have hundreds. Most of a panel's time would go into making its Axes and measuring its labels, so the pages
share their Axes, and the margins follow from the number of digits.
"""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tmvacv.report.gallery import COLUMNS, LEGEND_COLUMNS, add_legend, grid_size, new_figure
from tmvacv.report.plots import inputs
from tmvacv.run.result import Result

# In inches.
_DIGIT = 0.078
_LEFT, _RIGHT, _BELOW, _ABOVE = 0.3, 0.16, 0.48, 0.18  # of each panel; the left one without the tick labels
_LEGEND, _LEGEND_ROW = 0.32, 0.22  # its first row, and each further one
_FACTOR = 0.5  # the room for a 1e-7 at the end of the x axis


class InputPages:
    def __init__(self, result: Result) -> None:
        self._result = result
        self._figure: Figure | None = None

    def figure(self, names: Sequence[str]) -> Figure:
        """A page with these variables. It replaces the previous one."""
        figure, self._figure = self._figure, None  # one that fails is not used again
        if figure is None or len(figure.axes) != len(names):
            figure = new_figure(grid_size(len(names)), layout=None)
            for _ in names:
                figure.add_axes((0, 0, 1, 1))
        for ax, name in zip(figure.axes, names, strict=True):
            for artist in [*ax.patches, *ax.texts]:
                artist.remove()
            ax.relim()
            ax.set_autoscaley_on(True)
            inputs.variable(self._result, name, ax=ax, legend=False)
        if not figure.legends:
            add_legend(figure, figure.axes[0])
        _place(figure, _LEGEND + _LEGEND_ROW * ((len(self._result.task.classes) - 1) // LEGEND_COLUMNS))
        self._figure = figure
        return figure


def _place(figure: Figure, legend: float) -> None:
    page_width, page_height = figure.get_size_inches()
    lefts = [_LEFT + _DIGIT * max(map(_digits, figure.axes[column::COLUMNS]), default=3) for column in range(COLUMNS)]
    width = (page_width - sum(lefts)) / COLUMNS - _RIGHT
    pitch = (page_height - legend) / -(-len(figure.axes) // COLUMNS)
    height = pitch - _BELOW - _ABOVE
    for index, ax in enumerate(figure.axes):
        row, column = divmod(index, COLUMNS)
        left = sum(lefts[: column + 1]) + column * (width + _RIGHT)
        bottom = page_height - legend - (row + 1) * pitch + _BELOW
        ax.set_position((left / page_width, bottom / page_height, width / page_width, height / page_height))
        ax.xaxis.set_label_coords(1 - _FACTOR / width if _has_factor(ax) else 1, -0.27 / height)
        ax.yaxis.set_label_coords((0.23 - lefts[column]) / width, 1)


def _has_factor(ax: Axes) -> bool:
    formatter = ax.xaxis.get_major_formatter()
    formatter.set_locs(list(ax.get_xticks()))
    return bool(formatter.get_offset())


def _digits(ax: Axes) -> int:
    return max(map(len, ax.yaxis.get_major_formatter().format_ticks(list(ax.get_yticks()))))
