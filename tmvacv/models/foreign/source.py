"""Another library's model, in the terms that all of them share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tmvacv.errors import InputError
from tmvacv.models.probes import FLOAT_PRECISION, confirm
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import MOST_CLASSES, SeveralClasses, class_name
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TWO_CLASSES

NAME = "imported"  # of the method in a weight file


class SourceTree(NamedTuple):
    """Each array has an entry for each node, and node 0 is the root. A leaf has a `value`, and −1 for `below`.

    An event goes to `above` if its float32 value is at least the `cut`. Without a value it goes to `if_missing`.
    """

    below: Array
    above: Array
    variable: Array
    cut: Array
    value: Array
    if_missing: Array

    def is_sound(self, width: int) -> bool:
        """Whether no node has two parents, and all numbers of nodes and of variables exist."""
        nodes = self.below >= 0
        children, variable = np.append(self.below[nodes], self.above[nodes]), self.variable[nodes]
        exist = ((children > 0) & (children < len(nodes))).all() and ((variable >= 0) & (variable < width)).all()
        return bool(exist and np.bincount(children, minlength=1).max() <= 1)

    def scaled(self, factor: float, shift: float = 0.0) -> "SourceTree":
        return self._replace(value=self.value * factor + shift)


@dataclass(frozen=True, eq=False)
class SourceForest:
    """For each output its trees, which add up with its offset: to the log odds, the sum in a softmax, or the target.

    is_averaged: the mean of the trees is the signal's probability instead.
    takes_missing: whether the library takes NaN. learnt_missing: whether it trained on some, as far as its trees
        show; None if they cannot.
    also_missing: the float32 values that it takes for missing, from the first to before the second.
    """

    trees: Sequence[Sequence[SourceTree]]
    offsets: Sequence[float]
    is_averaged: bool = False
    takes_missing: bool = True
    learnt_missing: bool | None = None
    also_missing: tuple[float, float] | None = None

    def cut_ranges(self, width: int) -> Array:
        """Two rows: each variable's lowest and highest cut, or 0 if it has none."""
        low, high = np.full(width, np.inf), np.full(width, -np.inf)
        for tree in (tree for own in self.trees for tree in own):
            cuts = (tree.below >= 0) & np.isfinite(tree.cut)
            np.minimum.at(low, tree.variable[cuts], tree.cut[cuts])
            np.maximum.at(high, tree.variable[cuts], tree.cut[cuts])
        return np.where(low <= high, [low, high], 0)


class SourceNetwork(NamedTuple):
    """Each layer has a row for each neuron's outgoing weights, the bias last. `ranges`: of typical inputs."""

    layers: list[Array]
    neuron_type: str
    ranges: Array
    has_scaler: bool = False


@dataclass(frozen=True, eq=False)
class Source:
    """predict: the library's own prediction for float32 inputs: the signal's probability, each class's, or the target.

    missing: the value that stands for NaN, if the model knows one. precision: of its predictions.
    """

    library: str
    task: Task
    variables: list[str]
    model: SourceForest | SourceNetwork
    predict: Callable[[Array], Array]
    missing: float | None = None
    warnings: Sequence[str] = ()
    precision: float = FLOAT_PRECISION

    def confirm(self, found: Array, x: Array) -> float:
        """The largest difference of a weight file's predictions from the library's, unless it is too large."""
        return confirm(found, self.predict(x), "the weight file", self.library, self.precision)


def classification(labels: Sequence[Any]) -> Task:
    """Of two labels, the second is the signal."""
    if len(labels) == 2:
        return TWO_CLASSES
    if not 2 <= len(labels) <= MOST_CLASSES:
        raise InputError(f"the model has {len(labels)} classes, and a weight file takes 2 to {MOST_CLASSES}")
    names = [class_name(str(label).removesuffix(".0")) for label in labels]
    return SeveralClasses(names if len(set(names)) == len(names) else map(str, range(len(names))))


def softmax_classification(labels: Sequence[Any]) -> Task:
    """A softmax has an output for each class, even if there are only two."""
    return SeveralClasses("01") if len(labels) == 2 else classification(labels)


def about_labels(labels: Sequence[Any]) -> list[str]:
    """The libraries sort the labels, so "ttbar" comes after "signal"."""
    if len(labels) != 2 or labels[1] == 1:
        return []
    return [
        f'the score is high for the class "{labels[1]}" and low for "{labels[0]}"; check that the first is your signal'
    ]


def first_above(threshold: Array) -> Array:
    """The lowest float32 that fails the test x ≤ threshold, for thresholds in double precision."""
    with np.errstate(over="ignore"):
        rounded = threshold.astype(np.float32)
        return np.where(rounded > threshold, rounded, np.nextafter(rounded, np.float32(np.inf)))


def inexact(what: str, remedy: str = "") -> InputError:
    return InputError(f"{what} cannot be written as a weight file" + (f"; {remedy}" if remedy else ""))


def categorical(variable: str) -> InputError:
    return inexact(f'the categorical split on "{variable}"', "train with that variable as a number")
