"""Sums of models, as one plain forest or network. They add before any softmax."""

import itertools
import re
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from tmvacv.models.scorers.network import read_discriminant, read_layers
from tmvacv.models.tmva_xml.classifiers import discriminant_weights, network_weights
from tmvacv.models.tmva_xml.weight_file import Sealed, WeightFile, parse_xml
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression

_TREE = re.compile(rb"<BinaryTree [^>]*>")
_RESPONSE = re.compile(rb' res="([^"]*)"')


def merged_file(members: Sequence[WeightFile], name: str, weights: Sequence[float] | None = None) -> WeightFile:
    """The mean of Grad BDTs, MLPs or LDs that share their variables and their transformation."""
    shares = np.ones(len(members)) if weights is None else np.array(weights)
    return replace(_sum(members, shares / shares.sum(), 0.0), name=name)


def rescaled_file(file: WeightFile, scale: float, shift: float) -> WeightFile:
    """A regression that predicts scale × what this one does + shift."""
    return _sum([file], np.array([scale]), shift)


def _sum(members: Sequence[WeightFile], factors: Array, shift: float) -> WeightFile:
    first = members[0]
    if first.kind == "BDT":
        return _sum_of_forests(members, factors, shift)
    opened = [replace(m, weights=parse_xml(m.weights.xml)) if isinstance(m.weights, Sealed) else m for m in members]
    networks = [read_discriminant(m).layers if first.kind == "LD" else read_layers(m) for m in opened]
    *hidden, last = _side_by_side([[*layers[:-1], layers[-1] * f] for layers, f in zip(networks, factors, strict=True)])
    last[-1] += shift
    if first.kind == "LD":
        return replace(first, weights=discriminant_weights(last))
    sizes = {"HiddenLayers": ",".join(str(layer.shape[1]) for layer in hidden)}
    # With CalculateErrors a Reader would look for the inverse Hessian.
    options = sizes | ({"CalculateErrors": "False"} if first.flag("CalculateErrors") else {})
    return replace(first.with_options(options), weights=network_weights([*hidden, last]))


def _side_by_side(networks: list[list[Array]]) -> list[Array]:
    """One network whose outputs are the sums of theirs. They share the inputs, and no hidden neuron."""
    merged = []
    for index, layers in enumerate(zip(*networks, strict=True)):
        weights, biases = [layer[:-1] for layer in layers], [layer[-1] for layer in layers]
        if index == len(networks[0]) - 1:
            rows = [np.vstack(weights) if index else np.sum(weights, axis=0), np.sum(biases, axis=0)]
        else:
            rows = [scipy.linalg.block_diag(*weights) if index else np.hstack(weights), np.concatenate(biases)]
        merged.append(np.vstack(rows))
    return merged


def _sum_of_forests(members: Sequence[WeightFile], factors: Array, shift: float) -> WeightFile:
    """It works on the text, as a forest has too many nodes to take apart.

    Tree t belongs to class t mod K, which still holds when forests follow one another. In a regression the first
    tree's boost weight is added to the sum, and no other is read.
    """
    bodies, offset = [], shift
    for member, factor in zip(members, factors, strict=True):
        text = member.weights.xml if isinstance(member.weights, Sealed) else ET.tostring(member.weights)
        offset += factor * float(text.partition(b'boostWeight="')[2].partition(b'"')[0])
        pieces = _RESPONSE.split(text[text.index(b"<BinaryTree") : text.rindex(b"</Weights>")])
        pieces[1::2] = [b' res="%.9g"' % response for response in (factor * np.array(pieces[1::2], float)).tolist()]
        bodies.append(b"".join(pieces))
    numbers = itertools.count()
    first_weight = offset if members[0].analysis_type == Regression.analysis_type else 1

    def renumbered(_: re.Match[bytes]) -> bytes:
        number = next(numbers)
        return b'<BinaryTree type="DecisionTree" boostWeight="%.9g" itree="%d">' % (
            1 if number else first_weight,
            number,
        )

    body, trees = _TREE.subn(renumbered, b"".join(bodies))
    weights = Sealed(b'<Weights NTrees="%d" AnalysisType="1">\n%b</Weights>' % (trees, body))
    rounds = trees // (len(members[0].outputs) or 1)
    return replace(members[0].with_options({"NTrees": str(rounds)}), weights=weights)
