"""ROOT histograms for uproot to write."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from uproot.writing import identify

from tmvacv.support.values import Array


def filled(title: str, values: Array, weight: Array, bins: int, low: float, high: float) -> Any:
    values = values.astype(np.float64)  # a narrow range has too few floats for the bins' edges
    heights, squares = (np.histogram(values, bins, (low, high), weights=weight**power)[0] for power in (1, 2))
    heights = np.maximum(heights, 0)  # TMVAGui's KS test draws toys from the histogram, and fails on a negative bin
    moments = weight.sum(), np.square(weight).sum(), weight @ values, weight @ np.square(values)
    axis = identify.to_TAxis("xaxis", title, bins, low, high)
    return identify.to_TH1x(None, title, np.pad(heights, 1), len(values), *moments, np.pad(squares, 1), axis)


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
