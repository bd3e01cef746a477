"""A number to predict."""

import numpy as np

from tmvacv.support.values import Array
from tmvacv.tasks.task import Task


class Regression(Task):
    """target: its expression, as a variable is written. As in TMVA, all events form one class."""

    name = "regression"
    analysis_type = "Regression"
    reference_metric = "rms"
    main_metrics = ("rms", "bias", "resolution")

    def __init__(self, target: str = "target") -> None:
        self.target = target
        self.classes = {"regression": 0}

    @property
    def names(self) -> tuple[str, ...]:
        return (self.target,)

    def merits(self, values: Array) -> Array:
        """The inverse variance of each member's residuals."""
        return np.square(values.max() / values) if values.min() > 0 else np.ones(len(values))
