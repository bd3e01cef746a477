"""A weighted sum of classifiers and a constant: a TMVA Boost if they share their inputs, and else our own file."""

import copy
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tmvacv.models.average import average_file
from tmvacv.models.tmva_xml.classifiers import constant_discriminant, plain_file
from tmvacv.models.tmva_xml.weight_file import Sealed, WeightFile, element

_TAG = "Term"


class Term(NamedTuple):
    """columns: where its file's inputs are among those of the sum."""

    weight: float
    columns: Sequence[int]
    file: WeightFile


def boost_of(terms: Sequence[Term], constant: float, width: int) -> WeightFile:
    """For terms without a transformation, on all inputs. A Boost takes a mean, so the constant is a member with 1."""
    one = plain_file("LD", {"V": False}, width, constant_discriminant(width, 1))
    listed = [*terms, Term(constant, range(width), one)] if constant else terms
    files = [
        replace(file, variables=one.variables, info=one.info, weights=_sealed(file.weights)) for *_, file in listed
    ]
    return average_file(files, one.name, [term.weight for term in listed])


def parse_sum(xml: bytes) -> WeightFile:
    """To be averaged and written again, but not scored."""
    file = WeightFile.parse(xml)
    for member in file.weights.iterfind("Method"):
        member[:] = map(_sealed, member)
    return file


def _sealed(weights: ET.Element) -> Sealed:
    """Indented, a forest would take much more room."""
    return Sealed(ET.tostring(weights).rstrip())


def file_of_terms(terms: Sequence[Term], constant: float, width: int) -> WeightFile:
    """Each term keeps its own inputs and transformation. Only tmvacv reads this file."""
    nodes = [
        term.file.to_element(_TAG, Weight=repr(term.weight), Columns=" ".join(map(str, term.columns))) for term in terms
    ]
    return plain_file("Boost", {}, width, element("Weights", nodes, Constant=repr(constant))).barred_from_reader()


def has_terms(file: WeightFile) -> bool:
    """In any of its parts, too."""
    return file.weights.find(f".//{_TAG}") is not None


def terms_of(file: WeightFile) -> tuple[list[Term], float]:
    """And the constant. Any other kind of file has no terms."""
    terms = [
        Term(
            float(node.attrib["Weight"]), list(map(int, node.attrib["Columns"].split())), WeightFile.from_element(node)
        )
        for node in file.weights.iterfind(_TAG)
    ]
    return terms, float(file.weights.get("Constant", 0))


def mean_of_sums(members: Sequence[WeightFile], name: str, weights: Sequence[float] | None = None) -> WeightFile:
    """One sum with the terms of all members, which have the same constant."""
    shares = np.ones(len(members)) if weights is None else np.array(weights)
    nodes: list[ET.Element] = []
    for member, share in zip(members, (shares / shares.sum()).tolist(), strict=True):
        for node in map(copy.copy, member.weights):
            node.attrib = node.attrib | {"Weight": repr(share * float(node.attrib["Weight"]))}
            if node.tag != _TAG:
                node.attrib |= {"Index": str(len(nodes)), "MethodName": f"{name}_{len(nodes)}"}
            nodes.append(node)
    first = members[0]
    if has_terms(first):
        return replace(first, weights=element("Weights", nodes, **first.weights.attrib))
    counted = first.with_options({"Boost_Num": str(len(nodes))})
    return replace(counted, weights=element("Weights", nodes, NMethods=len(nodes)))
