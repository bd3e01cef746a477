"""Saves plots as PNG and PDF, for the page to show."""

import base64
import functools
import gc
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal, NamedTuple

from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from tmvacv.report.style import SIZE, house_style
from tmvacv.support.files import write

COLUMNS, _PANELS, _DPI = 4, 16, 110
LEGEND_COLUMNS = 7  # above a grid


class Caption(NamedTuple):
    """The heading has the words that a reader would search for."""

    heading: str = ""
    text: str = ""


@dataclass(frozen=True)
class Picture:
    """png, pdf: in base 64, so that the page stands alone. size: in pixels."""

    name: str
    heading: str
    caption: str
    png: str = ""
    pdf: str = ""
    size: tuple[int, int] = (0, 0)
    failure: str = ""

    @property
    def wide(self) -> bool:
        return self.size[0] > 1.3 * SIZE[0] * _DPI


def new_figure(size: tuple[float, float], layout: Literal["constrained"] | None = "constrained") -> Figure:
    # No pyplot: it would choose a window system, and keep every figure alive.
    figure = Figure(size, dpi=_DPI, layout=layout)
    FigureCanvasAgg(figure)
    return figure


def grid_size(panels: int) -> tuple[float, float]:
    return 2 * SIZE[0], 2.5 * -(-panels // COLUMNS) + 0.4


def add_legend(figure: Figure, like: Axes) -> None:
    handles, labels = like.get_legend_handles_labels()
    if len(handles) > 1:
        columns = LEGEND_COLUMNS if figure.get_figwidth() > SIZE[0] else 5
        figure.legend(handles, labels, loc="outside upper left", ncols=columns, columnspacing=0.6)


@dataclass(frozen=True)
class Gallery:
    """category: if the plots are of one, it goes into their files' names and their headings."""

    folder: Path
    category: str = ""

    def plot(
        self, name: str, caption: Caption, draw: Callable[..., Any], *arguments: Any, size: tuple[float, float] = SIZE
    ) -> Picture:
        return self.figure(name, caption, size, lambda figure: draw(*arguments, ax=figure.add_subplot()))

    def grids(
        self, name: str, caption: Caption, draw: Callable[..., Any], *arguments: Any, items: Sequence[str]
    ) -> Iterator[Picture]:
        """A small panel for each item, on as many figures as it takes, each with one legend."""

        def page(shown: Sequence[str]) -> Figure:
            size, columns = (grid_size(len(shown)), COLUMNS) if len(items) > 2 else (SIZE, 1)
            figure, rows = new_figure(size), -(-len(shown) // columns)
            for index, item in enumerate(shown, 1):
                ax = draw(*arguments, item, ax=figure.add_subplot(rows, columns, index), legend=False)
            add_legend(figure, ax)
            return figure

        return self.pages(name, caption, page, items)

    def pages(
        self, name: str, caption: Caption, make: Callable[[Sequence[str]], Figure], items: Sequence[str]
    ) -> Iterator[Picture]:
        for page, start in enumerate(range(0, len(items), _PANELS), 1):
            numbered = f"{name}_{page}" if len(items) > _PANELS else name
            yield self.save(numbered, caption, functools.partial(make, items[start : start + _PANELS]))

    def figure(self, name: str, caption: Caption, size: tuple[float, float], fill: Callable[[Figure], Any]) -> Picture:
        def make() -> Figure:
            fill(figure := new_figure(size))
            return figure

        return self.save(name, caption, make)

    def save(self, name: str, caption: Caption, make: Callable[[], Figure]) -> Picture:
        if self.category:
            name, caption = (
                f"{self.category}.{name}",
                caption._replace(heading=f"{caption.heading}, in {self.category}"),
            )
        with house_style(), warnings.catch_warnings(), _collecting_at_the_end():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # a box in a label is plain to see
            png, pdf, size = _rendered(make())
        write(self.folder / f"{name}.png", png)
        write(self.folder / f"{name}.pdf", pdf)
        return Picture(name, *caption, base64.b64encode(png).decode(), base64.b64encode(pdf).decode(), size)


def _rendered(figure: Figure) -> tuple[bytes, bytes, tuple[int, int]]:
    """As PNG and as PDF, and its size in pixels."""
    # matplotlib measures all tick labels whenever it places a label or a title. Spare it that where nothing can move.
    for axis in (axis for ax in figure.axes for axis in (ax.xaxis, ax.yaxis) if not axis.label.get_text()):
        axis.set_label_coords(0.5, 0.5)
    if engine := figure.get_layout_engine():
        engine.execute(figure)  # once, and not again for each format
        figure.set_layout_engine(None)
    for ax in figure.axes:
        if ax.title.get_position()[1] == 1:
            ax.set_title(ax.get_title("center"), loc="center", y=1)
    png, pdf = io.BytesIO(), io.BytesIO()
    figure.savefig(png, format="png", dpi=_DPI)
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
    return png.getvalue(), pdf.getvalue(), figure.canvas.get_width_height()


@contextmanager
def _collecting_at_the_end() -> Iterator[None]:
    """A figure makes so many objects that Python would search all of its memory for garbage, again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


class TolerantGallery(Gallery):
    """A plot that fails becomes a picture with its `failure`."""

    def save(self, name: str, caption: Caption, make: Callable[[], Figure]) -> Picture:
        try:
            return super().save(name, caption, make)
        except OSError:
            raise
        except Exception as error:
            return Picture(name, *caption, failure=f"the plot {name} could not be drawn: {error}")
