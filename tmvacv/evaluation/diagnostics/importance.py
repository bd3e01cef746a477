"""The importance of each input: how much worse each fit gets on its validation events when that input is shuffled."""

from collections.abc import Mapping
from typing import NotRequired, TypedDict

import numpy as np

from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Subject
from tmvacv.execution.runner import together
from tmvacv.jobs.job import Outcome
from tmvacv.jobs.permutation import Permute
from tmvacv.options.setting import Setting
from tmvacv.splits.folds import Part
from tmvacv.stats.formats import with_error
from tmvacv.stats.uncertainty import Value
from tmvacv.support.hashing import derived_seed
from tmvacv.support.printing import Table
from tmvacv.support.values import Array
from tmvacv.training.trainer import Trainer

_PERMUTED_PER_CLASS = 1500
_REPLICAS_USED = 10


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
        settings = [trained.setting] * _REPLICAS_USED
        if folds.keeps_parts:
            settings = [member.setting for member in trained.members[: folds.k]]
        fits = zip(settings, trained.fits, folds.parts, strict=False)
        table = np.array(await together(self._losses(subject.trainer, *fit) for fit in fits))
        importances, classes = {}, self.events.task.outputs
        by_variable = table.reshape(len(table), len(self.events.variables), -1).transpose(1, 2, 0)
        for variable, by_output in zip(self.events.variables, by_variable, strict=True):
            importances[variable.name] = _over_folds(by_output.mean(axis=0))
            if classes:
                importances[variable.name]["classes"] = dict(zip(classes, map(_over_folds, by_output), strict=True))
        return importances

    async def _losses(self, trainer: Trainer, setting: Setting, fit: Outcome, part: Part) -> Array:
        seed = derived_seed(trainer.seed, "importance", part.name)
        shuffled = np.random.default_rng(seed).permutation(part.validation[self.events.weight[part.validation] != 0])
        by_class = self.events.rows_by_class(shuffled).values()
        most = _PERMUTED_PER_CLASS if len(by_class) > 1 else 2 * _PERMUTED_PER_CLASS
        rows = np.concatenate([in_class[:most] for in_class in by_class])
        yields = self.view.blind_yields if self.events.task.outputs else ()
        job = Permute(fit.xml, await trainer.transformation(setting), rows, seed, yields)
        return (await trainer.require(job, f"the importance in {part.name}")).values

    @classmethod
    def table(cls, records: Mapping[str, Importances], metric: str, full: bool) -> Table:
        def cell(record: InputImportance) -> str:
            return with_error(Value(value=record["value"], error=record["spread"]))

        first = next(iter(records.values()))
        rows = []
        for name in by_importance(first):
            rows.append([name, *(cell(losses[name]) for losses in records.values())])
            for label in first[name].get("classes", ()):
                rows.append(
                    [f"{name}, for {label}", *(cell(losses[name]["classes"][label]) for losses in records.values())]
                )
        note = "AUC lost (or RMS added) when the variable is shuffled ± its spread over folds"
        return Table(["importance", *records], rows, notes=[note])


def _over_folds(losses: Array) -> InputImportance:
    spread = losses.std(ddof=1) if len(losses) > 1 else None
    return InputImportance(value=losses.mean(), spread=spread, folds=losses.tolist())


def by_importance(losses: Importances) -> list[str]:
    return sorted(losses, key=lambda name: -(losses[name]["value"] or 0))
