"""Each of several classes by itself: the AUC of its output against the rest, and against each other class."""

from collections.abc import Mapping
from typing import TypedDict

from tmvacv.evaluation import test_set
from tmvacv.evaluation.cross_validation import ValidationValue
from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Subject
from tmvacv.stats.formats import starred, with_error
from tmvacv.stats.metrics.auc import AreaUnderCurve
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.stats.uncertainty import Value
from tmvacv.support.printing import Table
from tmvacv.tasks.several_classes import SeveralClasses


class Areas(TypedDict):
    """As in a method's summary, with "auc" as the only metric."""

    validation: dict[str, ValidationValue]
    test: dict[str, dict[str, Value]]


class ClassRecord(Areas):
    """Against the rest, and `against` each other class."""

    against: dict[str, Areas]


Classes = dict[str, ClassRecord]


class ByClass(Diagnostic[Classes]):
    key = "classes"
    tasks = (SeveralClasses,)

    async def measure(self, subject: Subject) -> Classes:
        names = self.events.task.outputs
        others = {name: [other for other in names if other != name] for name in names}
        arguments = [*names, *(f"{name}/{other}" for name in names for other in others[name])]
        metrics: list[AnyMetric] = [AreaUnderCurve(argument) for argument in arguments]
        validation = subject.validation.records(metrics)
        test = test_set.model_values(subject.trained, metrics)

        def areas(argument: str) -> Areas:
            name = AreaUnderCurve(argument).name
            by_model = {role: {"auc": values[name]} for role, values in test.items()}
            return Areas(validation={"auc": validation[name]}, test=by_model)

        return {name: {**areas(name), "against": {o: areas(f"{name}/{o}") for o in others[name]}} for name in names}

    @classmethod
    def table(cls, records: Mapping[str, Classes], metric: str, full: bool) -> Table:
        rows = []
        for method, classes in records.items():
            for name, record in classes.items():
                for other, areas in {"the rest": record, **(record["against"] if full else {})}.items():
                    on_test = [with_error(areas["test"]["average"]["auc"])] if areas["test"] else []
                    rows.append([method, name, other, starred(areas["validation"]["auc"]), *on_test])
        head = ["AUC by class", "output", "against", "validation", "test, average"]
        return Table(head[: len(rows[0])], rows, left=3)
