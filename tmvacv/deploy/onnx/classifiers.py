"""Each kind of classifier in ONNX: from float32 inputs to events × outputs in double precision."""

import functools

import numpy as np

from tmvacv.deploy.onnx.graph import Graph, Value
from tmvacv.deploy.onnx.transformations import transformed
from tmvacv.models.scorers.compiling import Columns, Mean, Rescaled, Softmax, Sum, only_for_a_reader
from tmvacv.models.scorers.forest import Forest
from tmvacv.models.scorers.network import Network
from tmvacv.models.scorers.support_vectors import Gaussian, Machine, Polynomial
from tmvacv.models.scorers.transformations import Chain, Function
from tmvacv.support.values import Array


def scores(graph: Graph, function: Function, x: Value, width: int) -> Value:
    if isinstance(function, Mean):
        return _mean(graph, function, x, width)
    if isinstance(function, Sum):
        return _sum(graph, function, x)
    if isinstance(function, Columns):
        return graph.op("Concat", *(scores(graph, column, x, width) for column in function.functions), axis=1)
    if isinstance(function, Softmax):
        return graph.op("Softmax", scores(graph, function.sums, x, width), axis=1)
    if isinstance(function, Rescaled):
        return graph.op(
            "Add", _times(graph, scores(graph, function.function, x, width), function.scale), function.shift
        )
    if isinstance(function, Forest):
        return _forest(graph, function, graph.cast(x, np.float64), width)
    if isinstance(function, Network):
        return _network(graph, function, graph.cast(x, np.float64))
    if isinstance(function, Machine):
        return _machine(graph, function, graph.cast(x, np.float64))
    raise only_for_a_reader(function)


def _times(graph: Graph, value: Value, factor: float) -> Value:
    return value if factor == 1 else graph.op("Mul", value, float(factor))


def _mean(graph: Graph, mean: Mean, x: Value, width: int) -> Value:
    if not isinstance(mean.transform, Chain):
        raise only_for_a_reader(mean.transform)
    x, total = transformed(graph, mean.transform, x, width), sum(weight for weight, _ in mean.members)
    terms = [_times(graph, scores(graph, member, x, width), weight / total) for weight, member in mean.members]
    return functools.reduce(functools.partial(graph.op, "Add"), terms)


def _sum(graph: Graph, total: Sum, x: Value) -> Value:
    terms = [
        _times(graph, scores(graph, term, graph.op("Gather", x, list(columns), axis=1), len(columns)), weight)
        for weight, columns, term in total.terms
    ]
    return graph.op("Add", functools.reduce(functools.partial(graph.op, "Add"), terms), total.constant)


def _forest(graph: Graph, forest: Forest, x: Value, width: int) -> Value:
    if len(forest.linear):  # each Fisher cut becomes a further input, which is 1 where it is passed
        cuts = np.empty(len(forest.linear))
        cuts[~forest.variable[forest.variable < 0]] = forest.cut[forest.variable < 0]
        fisher = graph.op("Add", graph.op("MatMul", x, forest.linear[:, :-1].T), forest.linear[:, -1])
        x = graph.op("Concat", x, graph.cast(graph.op("Greater", fisher, cuts), np.float64), axis=1)
    trees = forest.trees()
    below, above, variable, cut, value = map(np.concatenate, zip(*trees, strict=True))
    sizes, is_leaf = [len(tree.below) for tree in trees], below < 0
    tree, node = np.repeat(np.arange(len(trees)), sizes), np.concatenate([np.arange(size) for size in sizes])
    total = graph.op(
        "TreeEnsembleRegressor",
        x,
        domain="ai.onnx.ml",
        n_targets=1,
        nodes_treeids=tree.tolist(),
        nodes_nodeids=node.tolist(),
        nodes_modes=np.where(is_leaf, b"LEAF", b"BRANCH_LT").tolist(),
        nodes_featureids=np.where(variable < 0, width + ~variable, variable).tolist(),
        nodes_values=np.where(variable < 0, 0.5, cut).tolist(),
        nodes_truenodeids=np.maximum(below, 0).tolist(),
        nodes_falsenodeids=np.maximum(above, 0).tolist(),
        target_treeids=tree[is_leaf].tolist(),
        target_nodeids=node[is_leaf].tolist(),
        target_ids=[0] * int(is_leaf.sum()),
        target_weights=value[is_leaf].tolist(),
    )
    total = graph.cast(total, np.float64)
    if forest.offset is not None:
        return graph.op("Add", total, forest.offset)
    return graph.op("Tanh", total) if forest.gradient else total


def _network(graph: Graph, network: Network, signal: Value) -> Value:
    for layer in network.layers:
        signal = graph.op("Add", graph.op("MatMul", signal, layer[:-1]), layer[-1])
        activation = network.last if layer is network.layers[-1] else network.hidden
        if activation == "radial":
            signal = graph.op("Exp", _times(graph, graph.op("Mul", signal, signal), -0.5))
        elif activation != "linear":
            signal = graph.op(activation.capitalize(), signal)
    return signal


def _machine(graph: Graph, machine: Machine, x: Value) -> Value:
    kernels = [_kernel(graph, kernel, machine.vectors.astype(float), x) for kernel in machine.kernels]
    kernel = functools.reduce(functools.partial(graph.op, "Mul" if machine.product else "Add"), kernels)
    decision = graph.op("MatMul", kernel, machine.coefficients.astype(float)[:, None])
    return graph.op("Sigmoid", graph.op("Sub", float(machine.offset), decision))


def _kernel(graph: Graph, kernel: Gaussian | Polynomial, vectors: Array, x: Value) -> Value:
    """Events × support vectors."""
    op = graph.op
    if isinstance(kernel, Polynomial):
        return op("Pow", op("Add", op("MatMul", x, vectors), float(kernel.theta)), float(kernel.order))
    # −Σ γ (x − z)² is multiplied out, about the vectors' centre so that its terms stay small.
    gammas, centre = kernel.gammas.astype(float)[:, None] * float(kernel.gamma), vectors.mean(axis=1)
    x, z = op("Sub", x, centre), vectors - centre[:, None]
    mixed = op("Sub", op("MatMul", x, 2 * gammas * z), (gammas * z * z).sum(axis=0))
    return op("Exp", op("Sub", mixed, op("MatMul", op("Mul", x, x), gammas)))
