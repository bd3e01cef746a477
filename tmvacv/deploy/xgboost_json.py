"""A forest in XGBoost's JSON format, which XGBoost has confirmed."""

import json
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from tmvacv.deploy.trial_events import trial_events
from tmvacv.models.model import Model
from tmvacv.models.plain_forest import plain_forest
from tmvacv.models.probes import confirm, xgboost_precision
from tmvacv.models.score_scale import scale_of
from tmvacv.models.scorers.forest import LinkedTree, read_class_forests, read_forest
from tmvacv.models.tmva_xml.weight_file import WeightFile, internal_name
from tmvacv.support import jit
from tmvacv.support.values import Array

_VERSION = [2, 1, 0]
_NO_PARENT = 2**31 - 1
_EMPTY_LEAF = 1e-6  # of the mean weight of an event; SHAP divides by the weight in a node


class _Sum(NamedTuple):
    """XGBoost's margin: the base score, plus a factor times the leaves. Tree t belongs to output t mod K."""

    objective: dict[str, Any]
    trees: list[LinkedTree]
    factor: float = 1.0
    base_score: float = 0.0


def xgboost_file(model: Model, events: tuple[Array, Array] | None) -> tuple[bytes, float]:
    """With its largest difference from the model. events: inputs and weights, which give each node its cover."""
    import xgboost

    total, outputs = _as_sum(plain_forest(model.file)), len(model.file.outputs) or 1
    trees = [_tree(tree, index, total.factor, _covers(tree, events), model) for index, tree in enumerate(total.trees)]
    forest = {
        "gbtree_model_param": {"num_parallel_tree": "1", "num_trees": str(len(trees))},
        "iteration_indptr": list(range(0, len(trees) + 1, outputs)),
        "tree_info": [index % outputs for index in range(len(trees))],
        "trees": trees,
    }
    learner = {
        "attributes": {},
        "feature_names": _feature_names([variable.name for variable in model.file.inputs]),
        "feature_types": ["float"] * len(model.variables),
        "gradient_booster": {"name": "gbtree", "model": forest},
        "learner_model_param": {
            "base_score": np.format_float_scientific(np.float32(total.base_score)),  # XGBoost 2 misreads more digits
            "boost_from_average": "0",
            "num_class": str(len(model.file.outputs)),
            "num_feature": str(len(model.variables)),
            "num_target": "1",
        },
        "objective": total.objective,
    }
    content = json.dumps({"learner": learner, "version": _VERSION}, separators=(",", ":"), ensure_ascii=False).encode()
    x, _ = trial_events(model, None if model.missing is None else np.nan)
    found = xgboost.Booster(model_file=bytearray(content)).inplace_predict(x)
    expected = model.predict(x) if model.classes or not scale_of(model.file).bounded else model.predict_proba(x)[:, 1]
    return content, confirm(found, expected, "XGBoost", "the model", xgboost_precision(len(trees) // outputs))


def _as_sum(file: WeightFile) -> _Sum:
    def objective(name: str) -> dict[str, Any]:
        return {"name": name, "reg_loss_param": {"scale_pos_weight": "1"}}

    if file.outputs:
        by_class = [forest.trees() for forest in read_class_forests(file)]
        softmax = {"name": "multi:softprob", "softmax_multiclass_param": {"num_class": str(len(by_class))}}
        return _Sum(softmax, [tree for in_round in zip(*by_class, strict=True) for tree in in_round])
    forest = read_forest(file)
    if forest.offset is not None:
        return _Sum(objective("reg:squarederror"), forest.trees(), base_score=forest.offset)
    if forest.gradient:  # (1 + tanh(sum))/2 is the logistic function of twice the sum
        return _Sum(objective("binary:logistic"), forest.trees(), factor=2, base_score=0.5)
    # A mean of votes or of purities needs no function.
    if scale_of(file).name == "signed":
        return _Sum(objective("reg:squarederror"), forest.trees(), factor=0.5, base_score=0.5)
    return _Sum(objective("reg:squarederror"), forest.trees())


def _feature_names(names: Sequence[str]) -> list[str]:
    """XGBoost refuses a name with [, ] or <, and ROOT's RBDT needs one without spaces."""
    plain = [internal_name(name) if re.search(r'[][<\s"\\]', name) else name for name in names]
    return plain if len(set(plain)) == len(plain) else [f"{name}_{j}" for j, name in enumerate(plain)]


def _tree(tree: LinkedTree, index: int, factor: float, covers: Array, model: Model) -> dict[str, Any]:
    count, is_leaf = len(tree.below), tree.below < 0
    parents, nodes = np.full(count, _NO_PARENT), np.flatnonzero(~is_leaf)
    parents[tree.below[nodes]] = parents[tree.above[nodes]] = nodes
    # A NaN goes where the placeholder goes.
    missing_below = ~is_leaf & (np.float32(np.inf if model.missing is None else model.missing) < tree.cut)
    values = (factor * tree.value).astype(np.float32)
    return {
        "id": index,
        "tree_param": {
            "num_deleted": "0",
            "num_feature": str(len(model.file.variables)),
            "num_nodes": str(count),
            "size_leaf_vector": "1",
        },
        "left_children": tree.below.tolist(),
        "right_children": tree.above.tolist(),
        "parents": parents.tolist(),
        "split_indices": tree.variable.tolist(),
        "split_conditions": np.where(is_leaf, values, tree.cut).tolist(),
        "split_type": [0] * count,
        "default_left": missing_below.astype(int).tolist(),
        "base_weights": values.tolist(),
        "loss_changes": [0.0] * count,
        "sum_hessian": covers.tolist(),
        **{key: [] for key in ("categories", "categories_nodes", "categories_segments", "categories_sizes")},
    }


def _covers(tree: LinkedTree, events: tuple[Array, Array] | None) -> Array:
    """The weight of the events in each node. Without events, all leaves have the same."""
    x, weight = events or (np.empty((0, 1), np.float32), np.empty(0))
    return _weights_in_nodes(tree.below, tree.above, tree.variable, tree.cut, x, weight, _EMPTY_LEAF if events else 1.0)


@jit.njit(nogil=True)
def _weights_in_nodes(
    below: Array, above: Array, variable: Array, cut: Array, x: Array, weight: Array, least: float
) -> Array:
    total = np.full(len(below), least)
    for i in range(len(x)):
        node = 0
        while below[node] >= 0:
            node = below[node] + (x[i, variable[node]] >= cut[node])
        total[node] += weight[i]
    for node in range(len(below) - 1, -1, -1):
        if below[node] >= 0:
            total[node] = total[below[node]] + total[above[node]]
    return total
