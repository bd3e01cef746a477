"""Reads scikit-learn's forests, boosted trees and networks."""

import functools
import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import scipy

from tmvacv.errors import InputError
from tmvacv.models.foreign.source import (
    Source,
    SourceForest,
    SourceNetwork,
    SourceTree,
    about_labels,
    categorical,
    classification,
    first_above,
    inexact,
)
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TWO_CLASSES

_NEURONS = {"identity": "linear", "logistic": "sigmoid", "tanh": "tanh", "relu": "ReLU"}
_SCALERS = ("StandardScaler", "MinMaxScaler", "MaxAbsScaler", "RobustScaler")


def read_sklearn(model: Any) -> Source:
    *scalers, last = (
        [step for _, step in model.steps if step not in (None, "passthrough")] if _is_pipeline(model) else [model]
    )
    kind = type(last).__name__
    if scalers and not kind.startswith("MLP"):
        raise inexact(
            f"a pipeline that ends in a {kind}", "only a network may have steps before it; trees need no scaler"
        )
    if not (read := _READERS.get(kind)):
        raise inexact(f"a {kind}", f"of scikit-learn, tmvacv takes {', '.join(_READERS)}")
    if not hasattr(last, "n_features_in_"):
        raise InputError(f"the {kind} has not been fitted")
    if getattr(last, "n_outputs_", 1) > 1 and getattr(last, "out_activation_", None) != "softmax":
        raise inexact("a model with several targets", "train one for each")
    task = classification(last.classes_) if hasattr(last, "classes_") else Regression()
    read_model = read(last, task)
    for scaler in reversed(scalers):
        read_model = _behind(scaler, read_model)
    names = list(map(str, getattr(model, "feature_names_in_", [f"x{j}" for j in range(last.n_features_in_)])))
    predict, notes = functools.partial(_predict, model, task), about_labels(getattr(last, "classes_", ()))
    return Source("scikit-learn", task, names, read_model, predict, warnings=notes)


def _is_pipeline(model: Any) -> bool:
    return type(model).__name__ == "Pipeline"


def _predict(model: Any, task: Task, x: Array) -> Array:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "X does not have valid feature names")
        if isinstance(task, Regression):
            return model.predict(x.astype(float))
        return model.predict_proba(x.astype(float))[:, 1 if task is TWO_CLASSES else slice(None)]


def _tree(estimator: Any, value: Array) -> SourceTree:
    tree = estimator.tree_
    below, above = tree.children_left, tree.children_right
    if_missing = np.where(tree.missing_go_to_left, below, above)
    return SourceTree(below, above, tree.feature, first_above(tree.threshold), value, if_missing)


def _learnt_missing(trees: Sequence[SourceTree], counts: Sequence[Array]) -> bool:
    """Without missing values in the training, a node sends them to the child with more events."""
    return any(
        (count[tree.if_missing] < np.maximum(count[tree.below], count[tree.above]))[tree.below >= 0].any()
        for tree, count in zip(trees, counts, strict=True)
    )


def _random_forest(model: Any, task: Task) -> SourceForest:
    if task.outputs:
        raise inexact(
            f"a {type(model).__name__} with several classes",
            "a Reader would apply a softmax to it. Use boosted trees, or train a forest for each class",
        )
    estimators, is_averaged = getattr(model, "estimators_", [model]), task is TWO_CLASSES
    trees = []
    for estimator in estimators:
        value = estimator.tree_.value[:, 0]
        trees.append(
            _tree(estimator, value[:, 1] / value.sum(axis=1) if is_averaged else value[:, 0] / len(estimators))
        )
    is_random = "Extra" in type(model).__name__  # so is the side for missing values
    learnt = None if is_random else _learnt_missing(trees, [estimator.tree_.n_node_samples for estimator in estimators])
    return SourceForest([trees], [0.0], is_averaged, learnt_missing=learnt)


def _gradient_boosting(model: Any, task: Task) -> SourceForest:
    factor = model.learning_rate * (2 if model.loss == "exponential" else 1)
    trees = [[_tree(each, factor * each.tree_.value[:, 0, 0]) for each in own] for own in model.estimators_.T]
    if model.init == "zero":
        offsets = np.zeros(len(trees))
    elif model.init is not None:
        raise inexact(f"a {type(model).__name__} that starts from another estimator", "train without init")
    elif isinstance(task, Regression):
        offsets = model.init_.constant_.ravel()
    else:
        priors = model.init_.class_prior_
        offsets = np.log(priors) if task.outputs else scipy.special.logit(priors[1:])
    return SourceForest(trees, offsets.tolist(), takes_missing=False)


def _histogram_boosting(model: Any, task: Task) -> SourceForest:
    """scikit-learn has no public names for these trees."""
    if model.loss in ("poisson", "gamma"):
        raise inexact(f"the loss {model.loss}", "use squared_error")
    if model.is_categorical_ is not None:
        column = int(np.argmax(model.is_categorical_))
        raise categorical(model.feature_names_in_[column] if hasattr(model, "feature_names_in_") else f"x{column}")
    trees, counts, outputs = [], [], model.n_trees_per_iteration_
    for nodes in (predictor.nodes for predictors in model._predictors for predictor in predictors):
        below, above = (np.where(nodes["is_leaf"], -1, nodes[side].astype(int)) for side in ("left", "right"))
        cut, if_missing = first_above(nodes["num_threshold"]), np.where(nodes["missing_go_to_left"], below, above)
        trees.append(SourceTree(below, above, nodes["feature_idx"], cut, nodes["value"], if_missing))
        counts.append(nodes["count"])
    by_output = [trees[output::outputs] for output in range(outputs)]
    offsets = model._baseline_prediction.ravel().tolist()
    return SourceForest(by_output, offsets, learnt_missing=_learnt_missing(trees, counts))


def _adaboost(model: Any, task: Task) -> SourceForest:
    """With SAMME, the probabilities are the softmax of K/(K − 1)² × each class's share of the votes."""
    if not hasattr(model.estimators_[0], "tree_"):
        raise inexact(f"AdaBoost of a {type(model.estimators_[0]).__name__}", "boost decision trees")
    count, shares = len(model.classes_), model.estimator_weights_ / model.estimator_weights_.sum()
    trees = [
        [
            _tree(estimator, share * count / (count - 1) ** 2 * (estimator.tree_.value[:, 0].argmax(axis=1) == label))
            for estimator, share in zip(model.estimators_, shares, strict=False)  # it may have stopped early
        ]
        for label in range(count)
    ]
    if task.outputs:
        return SourceForest(trees, [0.0] * count, takes_missing=False)
    return SourceForest([[tree.scaled(2) for tree in trees[1]]], [-2.0], takes_missing=False)  # signal less background


def _network(model: Any, task: Task) -> SourceNetwork:
    if model.out_activation_ == "exp":
        raise inexact(f"the loss {model.loss}", "use squared_error")
    if len(model.coefs_) == 1:
        raise inexact("a network without a hidden layer")
    layers = [np.vstack(pair).astype(float) for pair in zip(model.coefs_, model.intercepts_, strict=True)]
    return SourceNetwork(layers, _NEURONS[model.activation], np.outer([-3, 3], np.ones(model.n_features_in_)))


def _behind(scaler: Any, model: SourceForest | SourceNetwork) -> SourceNetwork:
    """The network with this step of a pipeline built into its first layer."""
    kind = type(scaler).__name__
    if kind not in _SCALERS or getattr(scaler, "clip", False):
        raise inexact(f"the step {scaler} of a pipeline", f"a network may have a {' or '.join(_SCALERS)}")
    assert isinstance(model, SourceNetwork)
    first, *others = model.layers
    zero, one = scaler.inverse_transform(np.outer([0.0, 1.0], np.ones(len(first) - 1)))  # the inputs that become these
    weights = first[:-1] / (one - zero)[:, None]
    layers = [np.vstack([weights, first[-1] - zero @ weights]), *others]
    return SourceNetwork(layers, model.neuron_type, zero + model.ranges * (one - zero), has_scaler=True)


_FOR_BOTH_TASKS: dict[str, Callable[[Any, Task], SourceForest | SourceNetwork]] = {
    "RandomForest": _random_forest,
    "ExtraTrees": _random_forest,
    "DecisionTree": _random_forest,
    "GradientBoosting": _gradient_boosting,
    "HistGradientBoosting": _histogram_boosting,
    "MLP": _network,
}
_READERS = {name + ending: read for name, read in _FOR_BOTH_TASKS.items() for ending in ("Classifier", "Regressor")}
_READERS["AdaBoostClassifier"] = _adaboost
