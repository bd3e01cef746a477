"""Reads a LightGBM model, from the text that LightGBM saves."""

import re
from typing import Any

import numpy as np

from tmvacv.errors import InputError
from tmvacv.models.foreign.source import (
    Source,
    SourceForest,
    SourceTree,
    about_labels,
    categorical,
    first_above,
    inexact,
    softmax_classification,
)
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TWO_CLASSES

_REGRESSIONS = ("regression", "regression_l1", "huber", "fair", "quantile", "mape")
_END = "end of trees"
_ZERO = np.float32(1e-35)  # LightGBM reads every value up to this size as 0
# The bits of a node's decision_type. The last two say what is missing; with neither, a NaN is read as 0.
_CATEGORICAL, _MISSING_BELOW, _ZERO_IS_MISSING, _NAN_IS_MISSING = 1, 2, 4, 8


def load_lightgbm(text: str) -> Any:
    import lightgbm

    if _END not in text:
        raise InputError(f'the LightGBM model is cut short: it lacks the line "{_END}"')
    # With the trees' sizes LightGBM reads in threads, where any fault ends the process. Editors change the sizes.
    lines = [line for line in text.partition(_END)[0].splitlines() if not line.startswith("tree_sizes=")]
    try:
        return lightgbm.Booster(model_str="\n".join([*lines, _END, ""]))
    except lightgbm.basic.LightGBMError as error:
        raise InputError(f"LightGBM {lightgbm.__version__} cannot read it: {error}") from None


def read_lightgbm(model: Any) -> Source:
    """From a Booster, or from one of LightGBM's estimators for scikit-learn. Either ends at its best round."""
    booster = model.booster_ if hasattr(model, "get_params") else model
    head, *blocks = map(_fields, re.split(r"\nTree=\d+\n", booster.model_to_string().partition(_END)[0]))
    if not blocks:
        raise InputError("the model has no trees")
    names, outputs = booster.feature_name(), int(head["num_tree_per_iteration"])
    task, factor = _task(head.get("objective", "custom"), getattr(model, "classes_", range(outputs)))
    if "average_output" in head:  # a random forest
        factor /= len(blocks) // outputs
    trees = [_tree(block, names).scaled(factor) for block in blocks]
    kinds = np.bitwise_or.reduce(_numbers(" ".join(block["decision_type"] for block in blocks), int), initial=0)
    forest = SourceForest(
        [trees[output::outputs] for output in range(outputs)],
        [0.0] * outputs,  # the first trees hold them
        learnt_missing=None if kinds & _ZERO_IS_MISSING else bool(kinds & _NAN_IS_MISSING),
        also_missing=(float(-_ZERO), float(first_above(np.array(_ZERO)))) if kinds & _ZERO_IS_MISSING else None,
    )
    return Source(
        "LightGBM", task, names, forest, booster.predict, warnings=about_labels(getattr(model, "classes_", ()))
    )


def _fields(block: str) -> dict[str, str]:
    return {key: value for key, _, value in (line.partition("=") for line in block.splitlines())}


def _numbers(text: str, kind: type) -> Array:
    return np.array(text.split(), kind)


def _task(objective: str, labels: Any) -> tuple[Task, float]:
    """With the factor that turns the sum of the trees into its margin."""
    name, *parameters = objective.split()
    if name == "binary":
        return TWO_CLASSES, float(parameters[0].removeprefix("sigmoid:"))
    if name == "cross_entropy":
        return TWO_CLASSES, 1.0
    if name == "multiclass":
        return softmax_classification(labels), 1.0
    if name in _REGRESSIONS and "sqrt" not in parameters:
        return Regression(), 1.0
    raise inexact(f'LightGBM\'s objective "{objective}"', "use binary, multiclass or regression")


def _tree(block: dict[str, str], names: list[str]) -> SourceTree:
    if block.get("is_linear") == "1":
        raise inexact("LightGBM's linear_tree", "train without that option")
    kind, variable = _numbers(block["decision_type"], int), _numbers(block["split_feature"], int)
    if len(on_categories := variable[kind & _CATEGORICAL > 0]):
        raise categorical(names[on_categories[0]])
    threshold, leaves = _numbers(block["threshold"], float), _numbers(block["leaf_value"], float)
    cut = np.where(
        np.abs(threshold) <= _ZERO,
        np.where(threshold < 0, -_ZERO, first_above(np.array(_ZERO))),
        first_above(threshold),
    )
    # It numbers nodes and leaves apart: child −1 is leaf 0. Here the leaves follow the nodes.
    children = np.array([_numbers(block[side], int) for side in ("left_child", "right_child")])
    below, above = np.where(children < 0, len(cut) + ~children, children)
    missing_below = np.where(kind & (_ZERO_IS_MISSING | _NAN_IS_MISSING), kind & _MISSING_BELOW, threshold >= 0)

    def padded(of_nodes: Array) -> Array:
        return np.concatenate([of_nodes, np.full(len(leaves), -1, of_nodes.dtype)])

    value, if_missing = np.concatenate([np.zeros(len(cut)), leaves]), np.where(missing_below, below, above)
    return SourceTree(padded(below), padded(above), padded(variable), padded(cut), value, padded(if_missing))
