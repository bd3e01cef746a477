"""The confusion matrix: which share of each class's weight has each output as its highest."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NotRequired, TypedDict

from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Subject
from tmvacv.stats.formats import with_error
from tmvacv.stats.metrics.losses import ErrorRate, assigned_shares
from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Value
from tmvacv.support.printing import Table
from tmvacv.tasks.several_classes import SeveralClasses

Matrix = dict[str, dict[str, Value]]  # by the true class, and then by the assigned one


class Matrices(TypedDict):
    """test: of the average."""

    validation: Matrix
    test: NotRequired[Matrix]


@dataclass(frozen=True)
class ConfusionCell(BuiltIn):
    """For two labels."""

    true: int = 0
    assigned: int = 0

    def measure(self, events: Scored) -> Measured:
        in_class = events.in_class[self.true]
        share, hits = events.share[in_class], assigned_shares(events.score[in_class])[:, self.assigned]
        value, influence = float(share @ hits), 0.0 * events.share
        influence[in_class] = share * (hits - value)
        return value, influence

    def freedom(self, events: Scored) -> float:
        return events.freedom_of_class(self.true)


class Confusion(Diagnostic[Matrices]):
    key = "confusion"
    tasks = (SeveralClasses,)
    is_detail = True

    async def measure(self, subject: Subject) -> Matrices | None:
        trained, classes = subject.trained, self.events.task.classes
        if not ErrorRate().applies_to(trained.scale):  # the outputs cannot be compared
            return None
        cells = {a: {b: ConfusionCell(true=classes[a], assigned=classes[b]) for b in classes} for a in classes}
        validation = subject.validation
        matrices = Matrices(validation={a: {b: validation.value(cells[a][b]) for b in classes} for a in classes})
        if len(self.folds.test):
            test = trained.scored(self.folds.test, trained.average)
            matrices["test"] = {a: {b: cells[a][b].estimate(test).record() for b in classes} for a in classes}
        return matrices

    @classmethod
    def table(cls, records: Mapping[str, Matrices], metric: str, full: bool) -> Table:
        shown = {method: headline_matrix(matrices) for method, matrices in records.items()}
        matrix, where = next(iter(shown.values()))
        rows = [
            [method, true, *map(with_error, row.values())]
            for method, (own, _) in shown.items()
            for true, row in own.items()
        ]
        note = f"the share of each true class's weight whose highest output is that of the column, on the {where}"
        return Table(["confusion", "true class", *matrix], rows, notes=[note], left=2)


def headline_matrix(matrices: Matrices) -> tuple[Matrix, str]:
    """That of the test set if there is one, and which it is."""
    return (matrices["test"], "test set") if "test" in matrices else (matrices["validation"], "validation events")
