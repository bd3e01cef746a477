"""What every task says about itself."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tmvacv.errors import RunError
from tmvacv.support.values import Array

NEGATIVE_WEIGHTS = ("keep", "ignore", "absolute")


class Task:
    """What is learnt from the events. Each engine, metric and diagnostic lists the tasks that it serves.

    name: as a message calls it.
    classes: the label of each class, by its name.
    reference_metric: measures the members' instability, their weights in an average, and each input's importance.
    main_metrics: those that stand for all metrics where there is room for only a few.
    """

    name: str
    classes: Mapping[str, int]
    reference_metric: str
    main_metrics: tuple[str, ...]

    def branches(self, model: str) -> list[str]:
        """The names of a model's outputs in a tree."""
        return [model]

    def columns(self, model: str, scores: Array) -> dict[str, Array]:
        """A model's scores by their branch. Scores are events × outputs, and a single output has no second axis."""
        return dict(zip(self.branches(model), scores.reshape(len(scores), -1).T, strict=True))

    def records_by_class(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """The entries that a record of the summary has for the classes."""
        return {name: record[name] for name in self.classes}

    def training_weights(self, weight: Array, label: Array, *, negative: str, balance: bool) -> Array:
        """Physical weights scaled to a mean of 1 over the events that count; the classes weigh alike if `balance`."""
        result = {"keep": weight.copy(), "ignore": np.maximum(weight, 0), "absolute": np.abs(weight)}[negative]
        for name, value in self.classes.items():
            in_class = label == value
            if (total := result[in_class].sum()) <= 0:
                raise RunError(f"the {name} weights of the training events sum to {total:g}")
            if balance:
                result[in_class] /= total
        return result * (np.count_nonzero(result) / result.sum())
