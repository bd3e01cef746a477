"""A hold-out study again, with its training and validation events exchanged."""

from collections.abc import Mapping

from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Subject
from tmvacv.stats.formats import with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.uncertainty import ComparedValue
from tmvacv.support.printing import Table

Swapped = dict[str, ComparedValue]  # by metric


class SwapCheck(Diagnostic[Swapped]):
    key = "swap"

    @property
    def is_wanted(self) -> bool:
        return self.folds.swap is not None

    @property
    def fits(self) -> int:
        return 1

    async def measure(self, subject: Subject) -> Swapped:
        part, trained = self.folds.swap, subject.trained
        assert part is not None
        fit = await subject.trainer.fit(trained.setting, part, planned=True)
        swapped, (original,) = self.view.scored(part.validation, fit.values, trained.scale), trained.validation_sets()
        fitted = map(subject.validation.fit, subject.metrics)
        return {metric.name: metric.estimate(swapped).compared_with(metric.estimate(original)) for metric in fitted}

    @classmethod
    def table(cls, records: Mapping[str, Swapped], metric: str, full: bool) -> Table:
        rows = [
            [name, with_error(swapped[metric]), with_error(swapped[metric]["difference"], "+")]
            for name, swapped in records.items()
        ]
        note = "trained on the validation set and validated on the training set"
        return Table(["swap check", metric_title(metric), "change"], rows, notes=[note])
