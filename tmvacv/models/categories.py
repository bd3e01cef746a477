"""The models of all categories as one file that a stock Reader loads: a TMVA Category on the spectator `category`.

A routed one is flat, with a part for each category and fold. Our own attributes keep each category's name and cut.
"""

import copy
import itertools
import xml.etree.ElementTree as ET
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from tmvacv.errors import InputError
from tmvacv.events.variable import Variable
from tmvacv.models.routed import is_by_id, routed_file, routes_of
from tmvacv.models.tmva_xml.weight_file import WeightFile, declare, element


class Category(NamedTuple):
    """cut: None if the events came as arrays. columns: where its file's variables are among those of all."""

    name: str
    cut: str | None
    columns: list[int]
    file: WeightFile


def categories_file(cuts: Mapping[str, str | None], files: Sequence[WeightFile], order: Sequence[str]) -> WeightFile:
    """From an ordinary file for each category. `order` has the names of all variables."""
    variables = _all_variables(files, order)
    labels = {node.attrib["Title"]: node.attrib["Label"] for node in variables}
    declared = declare("Spectator", [Variable("category", "category")], np.array([0]), np.array([len(files) - 1]))
    declared += [copy.deepcopy(fold) for fold in files[0].spectators]
    declared[-1].set("SpecIndex", str(len(declared) - 1))
    spectators, parts = element("Spectators", declared, NSpec=len(declared)), list[ET.Element]()
    for index, ((name, cut), file) in enumerate(zip(cuts.items(), files, strict=True)):
        used = [labels[variable.attrib["Title"]] for variable in file.variables]
        routes = {f"&&fold=={fold}": part for fold, part in (routes_of(file) or {}).items()} or {"": file}
        for route, part in routes.items():
            if used != list(labels.values()):
                part = _gathering(part)
            node = replace(part, name=f"{file.name}_{len(parts)}", spectators=spectators).to_element(
                "SubMethod",
                Index=len(parts),
                Cut=f"category=={index}{route}",
                Variables=":".join(used),
                Category=name,
                **({"Selection": cut} if cut else {}),
            )
            parts.append(node)
    weights = element("Weights", parts, NSubMethods=len(parts))
    whole = files[0].wrapper("Category", files[0].name, {"VarTransform": "None"}, weights)
    return _with_steps(replace(whole, variables=variables, spectators=spectators), [])


def _gathering(file: WeightFile) -> WeightFile:
    """With a first step that multiplies its inputs by the unit matrix.

    Without that a BDT, or a transformation of only some inputs, takes the Reader's first variables for its own.
    """
    width = len(file.variables)

    def side(tag: str) -> ET.Element:
        named = [
            element(tag, Type="Variable", Label=node.get("Label"), Expression=node.get("Expression"))
            for node in file.variables
        ]
        return element(tag, named, **dict[str, Any]({f"N{tag}s": width}))

    matrix = element("Matrix", text=" ".join(map(str, np.eye(width, dtype=int).ravel())), Rows=width, Columns=width)
    step = element(
        "Transform", [element("Selection", [side("Input"), side("Output")]), matrix], Name="Decorrelation", Gathers=""
    )
    return _with_steps(file, [step, *file.transformations])


def _with_steps(file: WeightFile, steps: list[ET.Element]) -> WeightFile:
    return replace(file, transformations=element("Transformations", steps, NTransformations=len(steps)))


def _ordinary(part: ET.Element) -> WeightFile:
    file = replace(WeightFile.from_element(part), spectators=element("Spectators", NSpec=0))
    return _with_steps(file, [step for step in file.transformations if "Gathers" not in step.attrib])


def label_for_reader(name: str, index: int) -> str:
    """A part lists its variables by their labels, with colons between them. So TMath::Abs(x) needs a name."""
    return f"input_{index}_" if ":" in name else name


def _all_variables(files: Sequence[WeightFile], order: Sequence[str]) -> ET.Element:
    nodes: list[ET.Element] = []
    for name in order:
        if not (own := [node for file in files for node in file.variables if node.attrib["Title"] == name]):
            continue
        node = copy.deepcopy(own[0])
        node.set("VarIndex", str(len(nodes)))
        node.set("Min", min((each.attrib["Min"] for each in own), key=float))
        node.set("Max", max((each.attrib["Max"] for each in own), key=float))
        node.set("Label", label_for_reader(node.attrib["Label"], len(nodes)))
        nodes.append(node)
    variables = element("Variables", nodes)
    variables.attrib = files[0].variables.attrib | {"NVar": str(len(nodes))}
    return variables


def categories_of(file: WeightFile) -> list[Category]:
    """Empty for any other kind of file."""
    nodes = file.weights.findall("SubMethod[@Category]") if file.kind == "Category" else []
    labels, categories = [node.get("Label") for node in file.variables], []
    for name, group in itertools.groupby(nodes, lambda node: node.attrib["Category"]):
        first, *_ = own = list(group)
        *members, last = map(_ordinary, own)
        if members:
            last = routed_file(members, last, file.name, by_id=is_by_id(file))
        used = first.get("Variables", "").split(":")
        if not set(used) <= set(labels):
            raise InputError(f'the weight file is damaged: the category "{name}" has a variable that the file lacks')
        categories.append(Category(name, first.get("Selection"), [labels.index(label) for label in used], last))
    return categories
