"""What every task says about itself."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tmvacv.errors import RunError
from tmvacv.support.values import Array

NEGATIVE_WEIGHTS = ("keep", "ignore", "absolute")


def output_branches(model: str, outputs: Sequence[str]) -> list[str]:
    return [f"{model}_{output}" for output in outputs] or [model]


class Task:
    """What is learnt from the events. Each engine, metric and diagnostic lists the tasks that it serves.

    name: as a message calls it.
    analysis_type: as a weight file calls it.
    classes: the label of each class, by its name.
    outputs: the names of a model's outputs, if it has more than one.
    reference_metric: measures the members' instability, their weights in an average, and each input's importance.
    main_metrics: those that stand for all metrics where there is room for only a few.
    """

    name: str
    analysis_type: str
    classes: Mapping[str, int]
    outputs: tuple[str, ...] = ()
    reference_metric: str
    main_metrics: tuple[str, ...]

    @property
    def tmva_classes(self) -> Mapping[str, int]:
        """The classes as a weight file names and orders them."""
        return {name.capitalize(): label for name, label in self.classes.items()}

    @property
    def written_labels(self) -> Mapping[str, int]:
        """The value that stands for each class in a user's label."""
        return self.classes

    @property
    def names(self) -> tuple[str, ...]:
        """The user's words for what is learnt. A model holds them."""
        return self.outputs

    def branches(self, model: str) -> list[str]:
        """The names of a model's outputs in a tree."""
        return output_branches(model, self.outputs)

    def shaped(self, flat: Array) -> Array:
        """Scores are events × outputs, and a single output has no second axis."""
        return flat.reshape(-1, len(self.outputs)) if self.outputs else flat

    def columns(self, model: str, scores: Array) -> dict[str, Array]:
        """A model's scores by their branch."""
        return dict(zip(self.branches(model), scores.reshape(len(scores), len(self.outputs) or 1).T, strict=True))

    def records_by_class(self, record: Mapping[str, Any]) -> dict[str, Any]:
        """The entries that a record of the summary has for the classes."""
        return {name: record[name] for name in self.classes}

    def class_entries(self, by_class: Mapping[str, Any]) -> dict[str, Any]:
        """The reverse: what to put into such a record."""
        return dict(by_class)

    def merits(self, values: Array) -> Array:
        """How much members with these values of the reference metric count in a weighted average."""
        auc = np.clip(values, 0.501, 0.999)
        return np.log(auc / (1 - auc))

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
