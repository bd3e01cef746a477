"""Saves plots as PNG and PDF, for the page to show."""

import base64
import io
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

from tmvacv.report.style import SIZE, house_style
from tmvacv.support.files import write

_COLUMNS, _PANELS = 4, 16


@dataclass(frozen=True)
class Picture:
    name: str
    caption: str
    png: str  # in base 64, so that the page stands alone
    wide: bool
    failure: str = ""


@dataclass(frozen=True)
class Gallery:
    folder: Path

    def plot(
        self, name: str, caption: str, draw: Callable[..., Any], *arguments: Any, size: tuple[float, float] = SIZE
    ) -> Picture:
        return self.figure(name, caption, size, lambda figure: draw(*arguments, ax=figure.add_subplot()))

    def grids(
        self, name: str, caption: str, draw: Callable[..., Any], *arguments: Any, items: Sequence[str]
    ) -> Iterator[Picture]:
        """A small panel for each item, on as many figures as it takes, each with one legend."""
        pages = -(-len(items) // _PANELS)
        for page in range(pages):
            shown = items[page * _PANELS : (page + 1) * _PANELS]
            columns = _COLUMNS if len(items) > 2 else 1
            rows = -(-len(shown) // columns)

            def fill(figure: Figure, shown: Sequence[str] = shown, rows: int = rows, columns: int = columns) -> None:
                for index, item in enumerate(shown, 1):
                    ax = draw(
                        *arguments,
                        item,
                        ax=figure.add_subplot(rows, columns, index),
                        legend=False,
                    )
                figure.legend(*ax.get_legend_handles_labels(), loc="outside upper left", ncols=5, columnspacing=0.6)

            size = (2 * SIZE[0], 2.5 * rows + 0.4) if len(items) > 2 else SIZE
            yield self.figure(f"{name}_{page + 1}" if pages > 1 else name, caption, size, fill)

    def figure(self, name: str, caption: str, size: tuple[float, float], fill: Callable[[Figure], Any]) -> Picture:
        # No pyplot: it would choose a window system, and keep every figure alive.
        with house_style(), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing")  # a box in a label is plain to see
            figure = Figure(size, dpi=110, layout="constrained")
            FigureCanvasAgg(figure)
            fill(figure)
            engine = figure.get_layout_engine()
            assert engine is not None
            engine.execute(figure)  # once, and not again for each format
            figure.set_layout_engine(None)
            png, pdf = io.BytesIO(), io.BytesIO()
            figure.savefig(png, format="png", dpi=110)
            figure.savefig(pdf, format="pdf", metadata={"CreationDate": None})
        write(self.folder / f"{name}.png", png.getvalue())
        write(self.folder / f"{name}.pdf", pdf.getvalue())
        return Picture(name, caption, base64.b64encode(png.getvalue()).decode(), size[0] > 1.3 * SIZE[0])


class TolerantGallery(Gallery):
    """A plot that fails becomes a picture with its `failure`."""

    def figure(self, name: str, caption: str, size: tuple[float, float], fill: Callable[[Figure], Any]) -> Picture:
        try:
            return super().figure(name, caption, size, fill)
        except OSError:
            raise
        except Exception as error:
            return Picture(name, caption, "", False, f"the plot {name} could not be drawn: {error}")
