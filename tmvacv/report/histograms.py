"""Weighted histograms, and their form for uproot to write."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import uproot
from uproot.writing import identify

from tmvacv.support.values import Array

BINS = 40  # as in TMVA's own files
_BLOCK = 2**15  # values that fit the processor's cache


@dataclass(frozen=True)
class Histogram:
    """Σw and Σw² in equal bins. `moments` are Σw, Σw², Σwx and Σwx² of all `entries`."""

    edges: Array
    sums: Array
    squares: Array
    moments: Array
    entries: int

    @classmethod
    def of(cls, values: Array, weight: Array, bins: int, low: float, high: float) -> "Histogram":
        """It has the bins of np.histogram, in a third of the time."""
        edges = np.histogram_bin_edges(np.empty(0), bins, (low, high))
        # Bin 0 and the last one are for what lies outside. The highest edge belongs to the bin below it.
        lower = np.r_[-np.inf, edges[:-1], np.nextafter(edges[-1], np.inf)]
        scale = bins / (edges[-1] - edges[0])
        sums, squares, moments = np.zeros(bins + 2), np.zeros(bins + 2), np.zeros(2)
        for start in range(0, len(values), _BLOCK):
            x, w = values[start : start + _BLOCK].astype(np.float64), weight[start : start + _BLOCK]
            # Rounding may move a value into the next bin, so take the nearest edge, and compare with that.
            index = np.fmin(np.fmax((x - edges[0]) * scale + 1.5, 1), bins + 1).astype(np.intp)
            index -= ~(x >= lower.take(index))
            sums += np.bincount(index, w, bins + 2)
            squares += np.bincount(index, w * w, bins + 2)
            moments += np.einsum("i,i", w, x), np.einsum("i,i,i", w, x, x)
        return cls(edges, sums[1:-1], squares[1:-1], np.r_[sums.sum(), squares.sum(), moments], len(values))


def span(values: Array) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    return low, high + 1e-5 * ((high - low) or abs(low) or 1)  # the upper edge is not in the last bin


def as_text(name: str) -> str:
    """ROOT draws titles as LaTeX, in which an @ makes the next brace an ordinary one."""
    return name.replace("{", "@{").replace("}", "@}")


def filled(title: str, histogram: Histogram, kind: type = np.float64) -> Any:
    heights = np.maximum(histogram.sums, 0)  # TMVAGui's KS test draws toys from it, and fails on a negative bin
    axis = identify.to_TAxis("xaxis", title, len(heights), histogram.edges[0], histogram.edges[-1])
    squares = np.pad(histogram.squares, 1)
    return identify.to_TH1x(
        None, title, np.pad(heights, 1).astype(kind), histogram.entries, *histogram.moments, squares, axis
    )


def filled_plane(titles: tuple[str, str], x: Array, y: Array, weight: Array) -> Any:
    """A TH2F. `titles` are those of its axes."""
    ranges = span(x), span(y)
    cells = (
        np.pad(np.histogram2d(x.astype(np.float64), y, BINS, ranges, weights=weight)[0].T, 1).ravel().astype(np.float32)
    )
    axes = [identify.to_TAxis(f"{n}axis", t, BINS, *ends) for n, t, ends in zip("xy", titles, ranges, strict=True)]
    return identify.to_TH2x(None, "", cells, len(x), *np.zeros(7), None, *axes)


def graph(title: str, x: Array, y: Array) -> Any:
    return uproot.as_TGraph({"x": x, "y": y}, title=title)


def curve(title: str, heights: Array, low: float, high: float) -> Any:
    centres = low + (np.arange(len(heights)) + 0.5) * (high - low) / len(heights)
    moments = heights.sum(), heights.sum(), heights @ centres, heights @ centres**2
    axis = identify.to_TAxis("xaxis", "", len(heights), low, high)
    return identify.to_TH1x(None, title, np.pad(heights, 1), len(heights), *moments, None, axis)


def labelled_matrix(title: str, matrix: Array, labels: Sequence[str]) -> Any:
    def axis(name: str) -> Any:
        strings = identify.to_THashList([identify.to_TObjString(label) for label in labels])
        for index, string in enumerate(strings, 1):
            string.bases[0].members["@fUniqueID"] = index  # how a TAxis finds a bin's label
        return identify.to_TAxis(name, "", len(labels), 0, len(labels), fLabels=strings)

    cells = np.pad(matrix, 1).ravel()
    return identify.to_TH2x(None, title, cells, matrix.size, *np.zeros(7), None, axis("xaxis"), axis("yaxis"))
