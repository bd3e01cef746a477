"""Writes classifiers that TMVA did not train as its weight XML, for inputs called v0, v1, ..."""

import itertools
import xml.etree.ElementTree as ET
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tmvacv.events.variable import Variable
from tmvacv.models.tmva_xml.weight_file import Sealed, WeightFile, declare, element
from tmvacv.options.bdt_leaves import Leaves, leaves_for
from tmvacv.options.types import as_text
from tmvacv.support.values import Array


class Tree(NamedTuple):
    """Each array has an entry for each node. A node comes first, then all below its cut, and then all above.

    variable: −1 for a leaf. value: a leaf's response or purity. output: its vote of ±1, where leaves vote.
    """

    depth: Array
    variable: Array
    cut: Array
    value: Array
    output: Array
    boost: float = 1.0


def plain_file(kind: str, options: Mapping[str, Any], width: int, weights: ET.Element) -> WeightFile:
    inputs = [Variable(f"v{j}", f"v{j}") for j in range(width)]
    variables = element("Variables", declare("Variable", inputs, np.zeros(width), np.ones(width)), NVar=width)
    # A Reader takes the release for the version of the format.
    info = {"TMVA Release": "4.2.1 [262657]", "AnalysisType": "Classification"}
    texts = {name: as_text(value) for name, value in options.items() if "MVAPdf" not in name}  # it has no PDFs
    return WeightFile(kind, "member", info, texts, frozenset(texts), variables, weights)


def write_forest(trees: Sequence[Tree], options: Mapping[str, Any], width: int) -> WeightFile:
    kind, leaves = options.get("BoostType", "AdaBoost"), leaves_for(options)
    yes_no_leaf = options.get("UseYesNoLeaf", True) and leaves is not Leaves.PURITIES
    scoring = {"BoostType": "AdaBoost" if kind in ("RealAdaBoost", "ArcX4") else kind, "UseYesNoLeaf": yes_no_leaf}
    lines = [f'<Weights NTrees="{len(trees)}" AnalysisType="{int(leaves is Leaves.RESPONSES)}">']
    depth, variable, cut, value, output = map(np.concatenate, list(zip(*trees, strict=True))[:5])
    is_signal = (output if leaves is Leaves.VOTES else value - 0.5) > 0
    nodes = iter(_node_formats(depth, variable, None if leaves is Leaves.RESPONSES else is_signal))
    for index, tree in enumerate(trees):
        lines.append(f'<BinaryTree type="DecisionTree" boostWeight="{tree.boost:.9g}" itree="{index}">')
        lines += [*itertools.islice(nodes, len(tree.depth)), "</BinaryTree>"]
    text = "\n".join(lines) % tuple(np.where(variable < 0, value, cut).astype(np.float32).tolist())
    return plain_file("BDT", {**options, **scoring}, width, _sealed([text]))


def _node_formats(depth: Array, variable: Array, is_signal: Array | None) -> list[str]:
    """For the nodes of all trees in a row, each with a place for one number. Few differ, and each is made once."""
    side = np.where(depth == 0, 0, np.where(depth > np.roll(depth, 1), 1, 2))
    closed = np.where(variable < 0, depth - np.append(depth[1:], 0), 0)  # the nodes that end with this leaf
    vote = np.full(len(depth), 0) if is_signal is None else is_signal & (variable < 0)
    fields = np.array([side, depth, variable + 1, closed, vote])
    _, first, kinds = np.unique(
        np.ravel_multi_index(fields, fields.max(axis=1) + 1), return_index=True, return_inverse=True
    )
    formats = []
    for pos, level, column, ends, votes_signal in fields[:, first].T.tolist():
        start = f'<Node pos="{"slr"[pos]}" depth="{level}" NCoef="0" cType="1" rms="0" IVar="{column - 1}"'
        if column:
            rest = 'Cut="%.9g" res="0" purity="0.5" nType="0">'
        elif is_signal is None:
            rest = 'Cut="0" res="%.9g" purity="0.5" nType="-99"/>'
        else:
            rest = f'Cut="0" res="0" purity="%.9g" nType="{1 if votes_signal else -1}"/>'
        formats.append(f"{start} {rest}" + "\n</Node>" * ends)
    return [formats[kind] for kind in kinds.tolist()]


def _sealed(lines: Sequence[str]) -> Sealed:
    """The lines hold numbers only, so nothing needs escaping."""
    return Sealed("\n".join([*lines, "</Weights>"]).encode())


def network_weights(layers: Sequence[Array]) -> ET.Element:
    """Each layer has a row for each neuron's outgoing weights, the bias last."""
    nodes = [
        element(
            "Layer",
            [element("Neuron", text=_row(row), NSynapses=len(row)) for row in layer],
            Index=index,
            NNeurons=len(layer),
        )
        for index, layer in enumerate([*layers, np.empty((layers[-1].shape[1], 0))])
    ]
    return element("Weights", [element("Layout", nodes, NLayers=len(nodes))])


def constant_discriminant(width: int, score: int = 0) -> ET.Element:
    """The weights of an LD that gives every event this score."""
    nodes = [element("Coefficient", IndexOut=0, IndexCoeff=i, Value=0 if i else score) for i in range(width + 1)]
    return element("Weights", nodes, NOut=1, NCoeff=len(nodes))


def write_network(layers: Sequence[Array], options: Mapping[str, Any], *, sigmoid: bool = True) -> WeightFile:
    """`sigmoid`: whether the last sums go through one."""
    scoring = {
        "HiddenLayers": [layer.shape[1] for layer in layers[:-1]],
        "NeuronType": options.get("NeuronType", "sigmoid"),
        "EstimatorType": "CE" if sigmoid else "MSE",
    }
    if "CalculateErrors" in options:
        scoring["CalculateErrors"] = False  # a Reader would look for the inverse Hessian
    return plain_file("MLP", {**options, **scoring}, len(layers[0]) - 1, network_weights(layers))


def write_machine(vectors: Array, coefficients: Array, offset: float, options: Mapping[str, Any]) -> WeightFile:
    """The decision value is offset + Σ coefficient × kernel, positive for signal."""
    defaults = {"Gamma": 1, "GammaList": "", "Theta": 1, "Order": 3}
    kernel = {f"f{name}": as_text(options.get(name, default)) for name, default in defaults.items()}
    weights = machine_weights(vectors, coefficients, offset, kernel)
    return plain_file("SVM", {"Kernel": "RBF", **options}, vectors.shape[1], weights)


def machine_weights(vectors: Array, coefficients: Array, offset: float, kernel: Mapping[str, str]) -> Sealed:
    """`kernel` has the attributes that hold the kernel's parameters."""
    count, width = vectors.shape
    rows = np.column_stack([np.arange(count), -np.sign(coefficients), np.abs(coefficients), np.zeros(count), vectors])
    parameters = " ".join(f'{name}="{value}"' for name, value in kernel.items())
    lines = [f'<Weights fBparm="{offset:.9g}" {parameters} NSupVec="{count}">']
    start = f'<SupportVector Rows="1" Columns="{width + 4}">'
    lines += [f"{start}{_row(row)}</SupportVector>" for row in rows.astype(np.float32)]
    for ends in (vectors.max(axis=0), vectors.min(axis=0)):
        lines.append("<SVMaxMin " + " ".join(f'Var{j}="{end:.9g}"' for j, end in enumerate(ends)) + "/>")
    return _sealed(lines)


def _row(values: Array) -> str:
    return " ".join(["%.9g"] * len(values)) % tuple(values.tolist())
