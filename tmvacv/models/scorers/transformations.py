"""Applies the input transformations of a weight file, with TMVA's arithmetic."""

import functools
import xml.etree.ElementTree as ET
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import scipy  # loads its parts on first use

from tmvacv.events.variable import Variable
from tmvacv.models.tmva_xml.weight_file import child, numbers
from tmvacv.support.values import Array

Function = Callable[[Array], Array]

GRID = 10_000  # TMVA tabulates a distribution function at this many points
ROOT_OF_TWO, LARGEST_ERF = 1.414213562, 0.99999999  # as in its Gauss transformation


class NotImplementedHere(Exception):
    """The file uses something that only TMVA itself can evaluate."""


@dataclass(frozen=True, eq=False)
class Normalise:
    """Maps each variable's range to −1 … 1, in float32."""

    low: Array
    scale: Array

    def __call__(self, x: Array) -> Array:
        return (x - self.low) * self.scale * np.float32(2) - np.float32(1)


@dataclass(frozen=True, eq=False)
class Rotate:
    """Decorrelation or principal components: (x − mean) · matrix."""

    mean: Array
    matrix: Array

    def __call__(self, x: Array) -> Array:
        return (x - self.mean) @ self.matrix


@dataclass(frozen=True, eq=False)
class Flatten:
    """Makes each variable uniform or `gaussian`, through its distribution function's bin edges and heights."""

    edges: list[Array]
    heights: list[Array]
    gaussian: bool

    @functools.cached_property
    def tables(self) -> list[Array]:
        tables = []
        for edges, heights in zip(self.edges, self.heights, strict=True):
            grid = edges[0] + (np.arange(GRID) + 0.5) * ((edges[-1] - edges[0]) / GRID)
            centres = edges[:-1] + np.diff(edges) / 2
            left = np.clip(np.searchsorted(centres, grid) - 1, 0, len(centres) - 2)
            line = heights[left] + (grid - centres[left]) * np.diff(heights)[left] / np.diff(centres)[left]
            in_bin = heights[np.searchsorted(edges, grid, side="right") - 1]
            tables.append(
                np.maximum(np.where(line <= 1e-12, in_bin, line), 1e-12).astype(np.float32).astype(np.float64)
            )
        return tables

    def __call__(self, x: Array) -> Array:
        result = np.empty(x.shape)
        for j, (edges, table) in enumerate(zip(self.edges, self.tables, strict=True)):
            place = (x[:, j].astype(np.float64) - edges[0]) / ((edges[-1] - edges[0]) / GRID) - 0.5
            left = np.clip(place, 0, GRID - 2).astype(np.intp)
            result[:, j] = table[left] + (place - left) * (table[left + 1] - table[left])
        result = result.clip(1e-9, 1 - 1e-9)
        if not self.gaussian:
            return result
        return ROOT_OF_TWO * scipy.special.erfinv((2 * result - 1).clip(-LARGEST_ERF, LARGEST_ERF))


@dataclass(frozen=True, eq=False)
class Chain:
    """From float32 inputs to float32 transformed ones. A step is its source and target columns, and its function."""

    steps: list[tuple[list[int], list[int], Normalise | Rotate | Flatten]]

    def __call__(self, x: Array) -> Array:
        x = x.copy() if self.steps else x
        with np.errstate(invalid="ignore", over="ignore"):  # infinite inputs
            for source, target, function in self.steps:
                x[:, target] = function(x[:, source])
        return x


def read_chain(block: ET.Element, variables: Sequence[Variable]) -> Chain:
    steps = []
    for node in block:
        read = _READERS.get(node.attrib["Name"])
        if read is None:
            raise NotImplementedHere(f"the transformation {node.attrib['Name']}")
        if source := _columns(node, "Input", variables):  # else it is for the target alone
            steps.append((source, _columns(node, "Output", variables), read(node)))
    return Chain(steps)


def read_target_scale(block: ET.Element) -> tuple[float, float]:
    """What takes a regression's output back to the target's unit: a factor, and then a shift."""
    scale, shift = 1.0, 0.0
    for node in block:
        if "Target" in (kinds := _kinds(node)):
            if node.attrib["Name"] != "Normalize":
                raise NotImplementedHere(f"the transformation {node.attrib['Name']} of a target")
            low, high = (float(ends[kinds.index("Target")]) for ends in _ranges(node))
            scale, shift = scale * (high - low) / 2, shift + scale * (high + low) / 2
    return scale, shift


def _kinds(node: ET.Element) -> list[str]:
    """Of each column that a step takes: Variable, Target or Spectator."""
    return [entry.attrib["Type"] for entry in node.findall("Selection/Input/Input")]


def _columns(node: ET.Element, side: str, variables: Sequence[Variable]) -> list[int]:
    if node.find("Selection") is None:
        return list(range(len(variables)))
    entries = node.findall(f"Selection/{side}/{side}")
    if node.attrib["Name"] == "Normalize":  # it takes each column by itself
        entries = [entry for entry in entries if entry.attrib["Type"] != "Target"]
    if any(entry.attrib["Type"] != "Variable" for entry in entries):
        raise NotImplementedHere("a transformation of spectators or targets")
    columns: list[int] = []
    for label in (entry.attrib["Label"] for entry in entries):
        named = [j for j, variable in enumerate(variables) if label == variable.name]
        named = named or [j for j, variable in enumerate(variables) if label == variable.expression]
        columns.append(min(set(named) - set(columns)))  # the elements of an array share one label
    return columns


# Each transformation lists its parameters by class. A Reader takes the last, for all classes.


def _ranges(node: ET.Element) -> Array:
    """Two rows: the low and the high end for each column."""
    ranges = [entry for entry in node.findall("Class")[-1].iter() if "Min" in entry.attrib]
    return np.array([[float(entry.attrib[end]) for entry in ranges] for end in ("Min", "Max")], np.float32)


def _normalise(node: ET.Element) -> Normalise:
    low, high = np.delete(_ranges(node), [j for j, kind in enumerate(_kinds(node)) if kind == "Target"], axis=1)
    with np.errstate(divide="ignore"):
        return Normalise(low, (1 / (high - low).astype(np.float64)).astype(np.float32))


def _decorrelate(node: ET.Element) -> Rotate:
    entry = node.findall("Matrix")[-1]
    matrix = numbers(entry).reshape(int(entry.attrib["Rows"]), -1)
    return Rotate(np.zeros(len(matrix)), matrix.T)


def _principal_components(node: ET.Element) -> Rotate:
    mean = numbers(node.findall("Statistics")[-1])
    return Rotate(mean, numbers(node.findall("Eigenvectors")[-1]).reshape(len(mean), -1))


def _flatten(node: ET.Element) -> Flatten:
    edges, heights = [], []
    for variable in node.iterfind("Variable"):
        pdf = child(variable[-1], "PDF")
        histogram, binning = child(pdf, "Histogram"), pdf.find("HistogramBinning")
        heights.append(numbers(histogram).astype(np.float32).astype(np.float64))
        even = np.linspace(float(histogram.attrib["XMin"]), float(histogram.attrib["XMax"]), len(heights[-1]) + 1)
        edges.append(even if binning is None else numbers(binning))
        is_plain = pdf.attrib["InterpolMethod"] == "1" and int(pdf.attrib["MaxNSmooth"]) <= 0
        if not is_plain or len(edges[-1]) < 3 or (np.diff(edges[-1][:-1] + edges[-1][1:]) <= 0).any():
            raise NotImplementedHere("a smoothed or degenerate Gauss transformation")
    return Flatten(edges, heights, node.attrib["FlatOrGauss"] != "Flat")


_READERS: dict[str, Callable[[ET.Element], Normalise | Rotate | Flatten]] = {
    "Normalize": _normalise,
    "Decorrelation": _decorrelate,
    "PCA": _principal_components,
    "Gauss": _flatten,
}
