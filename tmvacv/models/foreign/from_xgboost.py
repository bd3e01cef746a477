"""Reads an XGBoost model, from the JSON that XGBoost saves."""

import functools
import json
import math
from typing import Any

import numpy as np
import scipy

from tmvacv.errors import InputError
from tmvacv.models.foreign.source import Source, SourceForest, SourceTree, categorical, inexact, softmax_classification
from tmvacv.models.probes import xgboost_precision
from tmvacv.stats.scales import softmax
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TWO_CLASSES

_LOGISTIC = ("binary:logistic", "reg:logistic")  # their base score is a probability, and any other is a margin
_TWO_CLASSES = (*_LOGISTIC, "binary:logitraw")
_SEVERAL_CLASSES = ("multi:softprob", "multi:softmax")
_REGRESSIONS = tuple(
    f"reg:{loss}error" for loss in ("squared", "absolute", "pseudohuber", "squaredlog", "quantile", "expectile")
)


def load_xgboost(content: bytes) -> Any:
    import xgboost

    try:
        return xgboost.Booster(model_file=bytearray(content))
    except (xgboost.core.XGBoostError, UnicodeDecodeError) as error:  # its message may quote the file
        cause = str(error).splitlines()[0].rpartition(": ")[2]
        raise InputError(f"XGBoost {xgboost.__version__} cannot read it: {cause}") from None


def read_xgboost(model: Any) -> Source:
    """From a Booster, or from one of XGBoost's estimators for scikit-learn."""
    is_estimator = hasattr(model, "get_booster")
    booster, warnings = _rounds_in_use(model.get_booster() if is_estimator else model, is_estimator)
    learner = json.loads(booster.save_raw("json"))["learner"]
    parameters, objective = learner["learner_model_param"], learner["objective"]["name"]
    names = booster.feature_names or [f"f{j}" for j in range(booster.num_features())]
    task = _task(objective, parameters)
    base = np.array(parameters["base_score"].strip("[]").split(","), np.float32).astype(float)
    offsets = np.broadcast_to(scipy.special.logit(base) if objective in _LOGISTIC else base, len(task.outputs) or 1)
    trees = _trees(learner["gradient_booster"], len(offsets), names)
    # Without missing values in the training, all nodes send them to the same side.
    goes_below = np.concatenate([(tree.if_missing == tree.below)[tree.below >= 0] for own in trees for tree in own])
    forest = SourceForest(trees, offsets.tolist(), learnt_missing=bool(goes_below.any() and not goes_below.all()))
    missing = model.missing if is_estimator and model.missing is not None and not math.isnan(model.missing) else None
    if objective == "reg:logistic":
        warnings.append("reg:logistic is read as two classes: EvaluateMVA gives 2p − 1, where XGBoost predicts p")
    predict = functools.partial(_predict, booster, objective)
    return Source("XGBoost", task, names, forest, predict, missing, warnings, xgboost_precision(len(trees[0])))


def _rounds_in_use(booster: Any, is_estimator: bool) -> tuple[Any, list[str]]:
    """After early stopping an estimator predicts with the rounds up to the best one, and a Booster with all."""
    rounds, best = booster.num_boosted_rounds(), int(booster.attr("best_iteration") or -1) + 1
    if not 0 < best < rounds:
        return booster, []
    if is_estimator or booster.attr("scikit_learn"):
        return booster[:best], []
    return booster, [
        f"the model has all {rounds} rounds, as in Booster.predict, although early stopping found {best} to be best; "
        f"for those, give booster[:{best}]"
    ]


def _task(objective: str, parameters: dict[str, str]) -> Task:
    if int(parameters.get("num_target", 1)) > 1:
        raise inexact("a model with several targets", "train one for each")
    if objective in _TWO_CLASSES:
        return TWO_CLASSES
    if objective in _SEVERAL_CLASSES:
        return softmax_classification(range(int(parameters["num_class"])))
    if objective in _REGRESSIONS:
        return Regression()
    raise inexact(f"XGBoost's objective {objective}", "use binary:logistic, multi:softprob or reg:squarederror")


def _trees(booster: dict[str, Any], outputs: int, names: list[str]) -> list[list[SourceTree]]:
    if booster["name"] == "gblinear":
        raise inexact("XGBoost's booster gblinear")
    model = booster.get("gbtree", booster)["model"]
    weights = booster.get("weight_drop") or model.get("weight_drop") or [1.0] * len(model["trees"])  # with dropout
    trees: list[list[SourceTree]] = [[] for _ in range(outputs)]
    for tree, output, weight in zip(model["trees"], model["tree_info"], weights, strict=True):
        trees[output].append(_tree(tree, names).scaled(weight))
    if not all(trees):
        raise InputError("the model has no trees")
    return trees


def _tree(tree: dict[str, Any], names: list[str]) -> SourceTree:
    if int(tree["tree_param"]["size_leaf_vector"]) > 1:
        raise inexact("XGBoost's multi_output_tree", "train with multi_strategy=one_output_per_tree")
    below, above, variable = (np.array(tree[key]) for key in ("left_children", "right_children", "split_indices"))
    if nodes := tree["categories_nodes"]:
        raise categorical(names[variable[nodes[0]]])
    numbers = np.array(tree["split_conditions"], np.float32)  # a node's cut, or a leaf's value
    return SourceTree(
        below, above, variable, numbers, numbers.astype(float), np.where(tree["default_left"], below, above)
    )


def _predict(booster: Any, objective: str, x: Array) -> Array:
    link = {"binary:logitraw": scipy.special.expit, "multi:softmax": softmax}.get(objective)
    predicted = booster.inplace_predict(x, predict_type="margin" if link else "value", validate_features=False)
    return link(predicted) if link else predicted
