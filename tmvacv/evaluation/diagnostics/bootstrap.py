"""The bootstrap's estimates of each loss."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Subject
from tmvacv.execution.runner import together
from tmvacv.stats.bootstrap import bootstrap_estimates
from tmvacv.stats.fold_errors import cross_validated_error
from tmvacv.stats.formats import with_error
from tmvacv.stats.metrics.losses import ErrorRate, Loss
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.uncertainty import Value, value_record
from tmvacv.support.printing import Table
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TwoClasses

_TITLES = {
    "training": "training",
    "plain": "plain",
    "leave_one_out": "leave-one-out",
    "point632": ".632",
    "point632_plus": ".632+",
}
Losses = dict[str, dict[str, Any]]  # for each loss: a value for each of _TITLES, and their "errors"


class BootstrapLosses(Diagnostic[Losses]):
    key = "bootstrap"
    tasks = (TwoClasses, SeveralClasses)

    @property
    def is_wanted(self) -> bool:
        return self.folds.kind == "Bootstrap"

    async def measure(self, subject: Subject) -> Losses:
        trained, pool = subject.trained, self.folds.pool
        scorings = await together(subject.trainer.score(trained.setting, fit) for fit in trained.fits)
        lacked = [np.isin(pool, part.validation) for part in self.folds.parts]
        whole, records = trained.scored(pool, trained.average), {}
        for loss in (metric for metric in subject.metrics if isinstance(metric, Loss)):
            replicas = zip((scoring.values[pool] for scoring in scorings), lacked, strict=True)
            estimates = bootstrap_estimates(whole, replicas, loss)
            errors = {
                kind: value_record(estimate.value, cross_validated_error(estimate), whole.freedom())["error"]
                for kind, estimate in estimates.items()
            }
            records[loss.name] = {kind: estimate.value for kind, estimate in estimates.items()} | {"errors": errors}
        return records

    @classmethod
    def table(cls, records: Mapping[str, Losses], metric: str, full: bool) -> Table:
        rows = [
            [name, metric_title(loss)]
            + [with_error(Value(value=estimates[kind], error=estimates["errors"][kind])) for kind in _TITLES]
            for name, losses in records.items()
            for loss, estimates in losses.items()
            if full or loss in (ErrorRate.family, metric)
        ]
        return Table(["bootstrap", "", *_TITLES.values()], rows, left=2)
