"""Which metrics a study reports."""

from tmvacv.splits.view import View
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.stats.metrics.registry import REPORTED

_FEW_AT_WORKING_POINT = 10


def reported_metrics(asked: list[AnyMetric], view: View) -> tuple[list[AnyMetric], list[str]]:
    """The standard metrics that these events can resolve, and those `asked` for, with a warning if they cannot."""
    events, folds = view.events, view.folds
    sets = [part.validation for part in folds.parts[: max(folds.k, 5)]] if folds.measures_each_part else [folds.pool]
    if len(folds.test):
        sets.append(folds.test)

    def fewest(metric: AnyMetric) -> float:
        return min(metric.events_at_working_point(events.label[rows], events.weight[rows]) for rows in sets)

    standard = [m for m in REPORTED if isinstance(events.task, m.tasks) and fewest(m) >= _FEW_AT_WORKING_POINT]
    warnings = [
        f"{metric.name} rests on {fewest(metric):.1f} effective events in a fold or in the test set, so it comes "
        "out too good and its error is rough; choose a looser working point, or fewer folds"
        for metric in asked
        if fewest(metric) < _FEW_AT_WORKING_POINT
    ]
    return list({metric.name: metric for metric in [*standard, *asked]}.values()), list(dict.fromkeys(warnings))
