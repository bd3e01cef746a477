"""Writes the <Transformations> of a weight file, for inputs called v0, v1, ..."""

import copy
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from typing import Any

from tmvacv.models.tmva_xml.weight_file import element, parse_xml
from tmvacv.options.transforms import ALL_CLASSES, REFERENCES, Step
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TWO_CLASSES


def pin_reference_classes(xml: bytes, steps: Sequence[Step]) -> bytes:
    """TMVA's fitted <Transformations>, with each step's chosen class in the place of every class.

    A file holds the parameters for signal, background and both, and not which were chosen: a
    Reader applies D_Signal as plain D, and a Likelihood picks by its hypothesis.
    """
    block = parse_xml(xml)[0]
    for node, step in zip(block, steps, strict=True):
        chosen = -1 if step.reference == ALL_CLASSES else REFERENCES.index(step.reference)
        groups = [node.findall(tag) for tag in ("Class", "Matrix", "Statistics", "Eigenvectors")]
        for slots in filter(None, groups + [list(variable) for variable in node.iterfind("Variable")]):
            for slot in slots:
                slot.text, slot[:] = slots[chosen].text, copy.deepcopy(list(slots[chosen]))
    return ET.tostring(block)


def write_normalisation(step: Step, x: Array, label: Array) -> bytes:
    """The <Transformations> that TMVA would fit for one step N."""
    chosen = x if step.reference == ALL_CLASSES else x[label == TWO_CLASSES.tmva_classes[step.reference]]
    return write_ranges(step.columns or range(x.shape[1]), chosen.min(axis=0), chosen.max(axis=0))


def chained(*blocks: bytes) -> bytes:
    """One <Transformations> that does these, one after the other."""
    steps = [step for block in blocks if block for step in parse_xml(block)]
    return ET.tostring(element("Transformations", steps, NTransformations=len(steps)))


def write_ranges(columns: Sequence[int], low: Array, high: Array) -> bytes:
    """The <Transformations> that maps each of these columns from `low` … `high` to −1 … 1."""

    def side(tag: str) -> ET.Element:
        variables = [element(tag, Type="Variable", Label=f"v{j}", Expression=f"v{j}") for j in columns]
        return element(tag, variables, **dict[str, Any]({f"N{tag}s": len(variables)}))

    def slot(index: int) -> ET.Element:
        ranges = [element("Range", Index=i, Min=f"{low[j]:.9g}", Max=f"{high[j]:.9g}") for i, j in enumerate(columns)]
        return element("Class", [element("Ranges", ranges)], ClassIndex=index)

    parts = [element("Selection", [side("Input"), side("Output")]), *map(slot, range(len(REFERENCES)))]
    return ET.tostring(element("Transformations", [element("Transform", parts, Name="Normalize")], NTransformations=1))
