"""Sums of models, as one plain classifier. Their margins add: what goes into the last tanh, sigmoid or softmax."""

import copy
import re
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import scipy

from tmvacv.models.against_rest import against_rest_file, files_by_class
from tmvacv.models.scorers.network import read_layers
from tmvacv.models.tmva_xml.classifiers import machine_weights, network_weights
from tmvacv.models.tmva_xml.weight_file import Sealed, WeightFile, parse_xml
from tmvacv.options.bdt_leaves import Leaves
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression

_TREE = re.compile(rb"<BinaryTree [^>]*>")
_BOOST = re.compile(rb' boostWeight="([^"]*)"')
_RESPONSE = re.compile(rb' res="([^"]*)"')


def merged_file(members: Sequence[WeightFile], name: str, weights: Sequence[float] | None = None) -> WeightFile:
    """The mean margin of BDTs, MLPs, SVMs, Fishers or LDs that share their variables and their transformation."""
    if classes := files_by_class(members[0]):
        own = [files_by_class(member) for member in members]
        return against_rest_file({c: merged_file([files[c] for files in own], name, weights) for c in classes})
    shares = np.ones(len(members)) if weights is None else np.array(weights)
    return replace(_sum(members, shares / shares.sum(), 0.0), name=name).without_pdfs()  # they are one member's


def rescaled_file(file: WeightFile, scale: float, shift: float) -> WeightFile:
    """A regression that predicts scale × what this one does + shift."""
    return _sum([file], np.array([scale]), shift)


def _sum(members: Sequence[WeightFile], factors: Array, shift: float) -> WeightFile:
    first = members[0]
    if first.kind == "BDT":
        return _sum_of_forests(members, factors, shift)
    opened = [replace(m, weights=parse_xml(m.weights.xml)) if isinstance(m.weights, Sealed) else m for m in members]
    if first.kind == "SVM":
        return _sum_of_machines(opened, factors)
    if first.kind in ("Fisher", "LD"):
        return _sum_of_discriminants(opened, factors, shift)
    networks = map(read_layers, opened)
    *hidden, last = _side_by_side([[*layers[:-1], layers[-1] * f] for layers, f in zip(networks, factors, strict=True)])
    last[-1] += shift
    sizes = {"HiddenLayers": ",".join(str(layer.shape[1]) for layer in hidden)}
    # With CalculateErrors a Reader would look for the inverse Hessian.
    options = sizes | ({"CalculateErrors": "False"} if first.flag("CalculateErrors") else {})
    return replace(first.with_options(options), weights=network_weights([*hidden, last]))


def _sum_of_discriminants(members: Sequence[WeightFile], factors: Array, shift: float) -> WeightFile:
    total = factors @ np.array([[float(node.attrib["Value"]) for node in member.weights] for member in members])
    total[0] += shift
    weights = copy.deepcopy(members[0].weights)
    for node, value in zip(weights, total, strict=True):
        node.set("Value", f"{value:.16e}")
    return replace(members[0], weights=weights)


def _sum_of_machines(members: Sequence[WeightFile], factors: Array) -> WeightFile:
    """They share their kernel, and many of their support vectors."""
    from tmvacv.models.scorers.support_vectors import read_machine  # loads numba

    machines = [read_machine(member) for member in members]
    vectors, places = np.unique(np.vstack([machine.vectors.T for machine in machines]), axis=0, return_inverse=True)
    terms = np.concatenate([-factor * machine.coefficients for machine, factor in zip(machines, factors, strict=True)])
    offset = float(factors @ [machine.offset for machine in machines])
    kernel = {key: members[0].weights.attrib[key] for key in ("fGamma", "fGammaList", "fTheta", "fOrder")}
    return replace(members[0], weights=machine_weights(vectors, np.bincount(places.ravel(), terms), offset, kernel))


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

    Tree t belongs to class t mod K, which still holds when forests follow one another. Of summed trees only one boost
    weight is read: in a regression, the first is added to the sum. The score of any other forest is a mean with these
    weights, and is its own margin.
    """
    first, bodies, boosts = members[0], [], []
    is_summed = first.leaves is Leaves.RESPONSES
    for member, factor in zip(members, factors, strict=True):
        text = member.weights.xml if isinstance(member.weights, Sealed) else ET.tostring(member.weights)
        body = text[text.index(b"<BinaryTree") : text.rindex(b"</Weights>")]
        bodies.append(_with_scaled_responses(body, factor) if is_summed else body)
        boosts.append(np.array(_BOOST.findall(body), float))
    if is_summed:
        boost = np.ones(sum(map(len, boosts)))
        if first.analysis_type == Regression.analysis_type:
            boost[0] = sum((factor * own[0] for own, factor in zip(boosts, factors, strict=True)), shift)
    else:
        boost = np.concatenate([factor * own / own.sum() for own, factor in zip(boosts, factors, strict=True)])
    heads = (b'<BinaryTree type="DecisionTree" boostWeight="%.9g" itree="%d">' % (w, i) for i, w in enumerate(boost))
    body = _TREE.sub(lambda _: next(heads), b"".join(bodies))
    weights = Sealed(b'<Weights NTrees="%d" AnalysisType="%d">\n%b</Weights>' % (len(boost), is_summed, body))
    rounds = len(boost) // (len(first.outputs) or 1)
    return replace(first.with_options({"NTrees": str(rounds)}), weights=weights)


def _with_scaled_responses(trees: bytes, factor: float) -> bytes:
    pieces = _RESPONSE.split(trees)
    pieces[1::2] = [b' res="%.9g"' % response for response in (factor * np.array(pieces[1::2], float)).tolist()]
    return b"".join(pieces)
