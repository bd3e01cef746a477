"""The importance of each input: how much worse each fit gets on its validation events when that input is shuffled."""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

import numpy as np

from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Subject
from tmvacv.execution.runner import together
from tmvacv.stats.formats import with_error
from tmvacv.stats.uncertainty import Value
from tmvacv.support.printing import Table
from tmvacv.support.values import Array
from tmvacv.training.importance import shuffling_losses


class InputImportance(TypedDict):
    """The mean over the folds, and their standard deviation. classes: the same for each of several classes."""

    value: float | None
    spread: float | None
    folds: list[float]
    classes: NotRequired[dict[str, "InputImportance"]]


Importances = dict[str, InputImportance]  # by variable


class Importance(Diagnostic[Importances]):
    key = "importance"
    is_detail = True

    @property
    def is_wanted(self) -> bool:
        return self.settings.importance

    async def measure(self, subject: Subject) -> Importances | None:
        trained, folds = subject.trained, self.folds
        if not folds.measures_each_part:  # one event cannot be shuffled
            return None
        parts = folds.first_parts
        settings = (
            [member.setting for member in trained.members] if folds.keeps_parts else [trained.setting] * len(parts)
        )
        fits = zip(settings, trained.fits, parts, strict=False)
        table = np.array(await together(shuffling_losses(subject.trainer, *fit) for fit in fits))
        importances, classes = {}, self.events.task.outputs
        for variable, by_output in zip(trained.view.events.variables, table.transpose(1, 2, 0), strict=True):
            importances[variable.name] = _over_folds(by_output.mean(axis=0))
            if classes:
                importances[variable.name]["classes"] = dict(zip(classes, map(_over_folds, by_output), strict=True))
        return importances

    @classmethod
    def table(cls, records: Mapping[str, Importances], metric: str, full: bool) -> Table:
        def cell(record: InputImportance | None, label: str | None) -> str:
            if record is None:  # the method does not use this variable
                return "-"
            record = record["classes"][label] if label else record
            return with_error(Value(value=record["value"], error=record["spread"]))

        listed = {name: losses[name] for losses in records.values() for name in by_importance(losses)}
        rows = [
            [f"{name}, for {label}" if label else name, *(cell(losses.get(name), label) for losses in records.values())]
            for name, record in listed.items()
            for label in [None, *record.get("classes", ())]
        ]
        note = "AUC lost (or RMS added) when the variable is shuffled ± its spread over folds"
        return Table(["importance", *records], rows, notes=[note])


def _over_folds(losses: Array) -> InputImportance:
    spread = losses.std(ddof=1) if len(losses) > 1 else None
    return InputImportance(value=losses.mean(), spread=spread, folds=losses.tolist())


def by_importance(losses: Importances) -> list[str]:
    return sorted(losses, key=lambda name: -(losses[name]["value"] or 0))
