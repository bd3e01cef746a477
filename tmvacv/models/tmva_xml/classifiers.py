"""Writes classifiers that TMVA did not train as its weight XML, for inputs called v0, v1, ..."""

import xml.etree.ElementTree as ET
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tmvacv.events.variable import Variable
from tmvacv.models.tmva_xml.weight_file import Sealed, WeightFile, declare, element
from tmvacv.options.bdt_leaves import Leaves, leaves_for
from tmvacv.options.types import as_text
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class Tree:
    """Node 0 is the root. A child of zero or more is a node, and else leaf number ~child.

    `leaves` has responses, or purities if there are `votes`, which are true for signal.
    """

    variable: list[int]
    cut: Array
    below: list[int]
    above: list[int]
    leaves: Array
    boost: float = 1.0
    votes: Array | None = None

    def with_leaves(self, leaves: Array, boost: float = 1.0, votes: Array | None = None) -> "Tree":
        return replace(self, leaves=leaves, boost=boost, votes=votes)


def plain_file(kind: str, options: Mapping[str, Any], width: int, weights: ET.Element) -> WeightFile:
    inputs = [Variable(f"v{j}", f"v{j}") for j in range(width)]
    variables = element("Variables", declare("Variable", inputs, np.zeros(width), np.ones(width)), NVar=width)
    # A Reader takes the release for the version of the format.
    info = {"TMVA Release": "4.2.1 [262657]", "AnalysisType": "Classification"}
    texts = {name: as_text(value) for name, value in options.items()}
    return WeightFile(kind, "member", info, texts, frozenset(texts), variables, weights)


def write_forest(trees: Sequence[Tree], options: Mapping[str, Any], width: int) -> WeightFile:
    kind, leaves = options.get("BoostType", "AdaBoost"), leaves_for(options)
    yes_no_leaf = options.get("UseYesNoLeaf", True) and leaves is not Leaves.PURITIES
    scoring = {"BoostType": kind.removeprefix("Real"), "UseYesNoLeaf": yes_no_leaf}
    lines = [f'<Weights NTrees="{len(trees)}" AnalysisType="{int(leaves is Leaves.RESPONSES)}">']
    for index, tree in enumerate(trees):
        lines += [f'<BinaryTree type="DecisionTree" boostWeight="{tree.boost:.9g}" itree="{index}">', _nodes(tree)]
        lines.append("</BinaryTree>")
    return plain_file("BDT", {**options, **scoring}, width, _sealed(lines))


def _nodes(tree: Tree) -> str:
    cuts, leaves = (numbers.astype(np.float32).tolist() for numbers in (tree.cut, tree.leaves))

    def node(number: int, side: str, depth: int) -> str:
        start = f'<Node pos="{side}" depth="{depth}" NCoef="0" cType="1" rms="0"'
        if number >= 0:
            cut = f'IVar="{tree.variable[number]}" Cut="{cuts[number]:.9g}" res="0" purity="0.5" nType="0"'
            below, above = node(tree.below[number], "l", depth + 1), node(tree.above[number], "r", depth + 1)
            return f"{start} {cut}>\n{below}\n{above}\n</Node>"
        if tree.votes is None:
            return f'{start} IVar="-1" Cut="0" res="{leaves[~number]:.9g}" purity="0.5" nType="-99"/>'
        vote = 1 if tree.votes[~number] else -1
        return f'{start} IVar="-1" Cut="0" res="0" purity="{leaves[~number]:.9g}" nType="{vote}"/>'

    return node(0 if tree.variable else ~0, "s", 0)


def _sealed(lines: Sequence[str]) -> Sealed:
    """The lines hold numbers only, so nothing needs escaping."""
    return Sealed("\n".join([*lines, "</Weights>"]).encode())


def write_network(layers: Sequence[Array], options: Mapping[str, Any]) -> WeightFile:
    """Each layer has a row for each neuron's outgoing weights, the bias last."""
    nodes = [
        element(
            "Layer",
            [element("Neuron", text=_row(row), NSynapses=len(row)) for row in layer],
            Index=index,
            NNeurons=len(layer),
        )
        for index, layer in enumerate([*layers, np.empty((1, 0))])
    ]
    scoring = {
        "HiddenLayers": [layer.shape[1] for layer in layers[:-1]],
        "NeuronType": options.get("NeuronType", "sigmoid"),
        "EstimatorType": "CE",
    }
    weights = element("Weights", [element("Layout", nodes, NLayers=len(nodes))])
    return plain_file("MLP", {**options, **scoring}, len(layers[0]) - 1, weights)


def write_machine(vectors: Array, coefficients: Array, offset: float, options: Mapping[str, Any]) -> WeightFile:
    """The decision value is offset + Σ coefficient × kernel, positive for signal."""
    count, width = vectors.shape
    rows = np.column_stack([np.arange(count), -np.sign(coefficients), np.abs(coefficients), np.zeros(count), vectors])
    lines = [
        f'<Weights fBparm="{offset:.9g}" fGamma="{options.get("Gamma", 1)}" '
        f'fGammaList="{as_text(options.get("GammaList", ""))}" fTheta="{options.get("Theta", 1)}" '
        f'fOrder="{options.get("Order", 3)}" NSupVec="{count}">'
    ]
    start = f'<SupportVector Rows="1" Columns="{width + 4}">'
    lines += [f"{start}{_row(row)}</SupportVector>" for row in rows.astype(np.float32)]
    for ends in (vectors.max(axis=0), vectors.min(axis=0)):
        lines.append("<SVMaxMin " + " ".join(f'Var{j}="{end:.9g}"' for j, end in enumerate(ends)) + "/>")
    return plain_file("SVM", {"Kernel": "RBF", **options}, width, _sealed(lines))


def _row(values: Array) -> str:
    return " ".join(["%.9g"] * len(values)) % tuple(values.tolist())
