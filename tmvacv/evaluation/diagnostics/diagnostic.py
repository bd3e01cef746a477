"""What every diagnostic offers, and what it is given."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, TypeVar

from tmvacv.evaluation.cross_validation import CrossValidation
from tmvacv.evaluation.settings import StudySettings
from tmvacv.methods.method import Method
from tmvacv.splits.view import View
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.support.printing import Table
from tmvacv.tasks.task import Task
from tmvacv.training.members import Trained
from tmvacv.training.trainer import Trainer

Record = TypeVar("Record")


@dataclass(frozen=True)
class Subject:
    """The method that a diagnostic measures.

    metrics: all that are reported for it. main_metrics: the few that stand for them.
    warnings: a diagnostic may add to these.
    """

    trainer: Trainer
    trained: Trained
    metrics: list[AnyMetric]
    main_metrics: list[AnyMetric]
    warnings: list[str]

    @functools.cached_property
    def validation(self) -> CrossValidation:
        """Diagnostics share it, as the members' instability is slow to measure."""
        return CrossValidation(self.trained)


class Diagnostic(Generic[Record]):
    """A subclass gives `key`, `measure` and `table`. If it fails, the method keeps its other results.

    It is made before any training, so it can say how many fits it needs and give `warnings` about its plan.
    """

    key: ClassVar[str]  # of its record in a method's summary
    tasks: ClassVar[tuple[type[Task], ...]] = (Task,)
    is_detail: ClassVar[bool] = False  # whether only the full printout has its table

    def __init__(self, view: View, settings: StudySettings) -> None:
        self.view, self.events, self.folds, self.settings = view, view.events, view.folds, settings
        self.warnings: list[str] = []

    @property
    def is_wanted(self) -> bool:
        return True

    def applies_to(self, method: Method) -> bool:
        return True

    @property
    def fits(self) -> int:
        return 0

    async def measure(self, subject: Subject) -> Record | None:
        raise NotImplementedError

    @classmethod
    def table(cls, records: Mapping[str, Record], metric: str, full: bool) -> Table:
        """For the methods that have a record, best first. `metric` is the one that the study optimised."""
        raise NotImplementedError

    @classmethod
    def record_in(cls, method_summary: Mapping[str, Any]) -> Record | None:
        return method_summary.get(cls.key)
