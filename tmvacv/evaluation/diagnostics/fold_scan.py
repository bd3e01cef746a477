"""How many folds: the validation value for several k."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np

from tmvacv.errors import InputError
from tmvacv.evaluation.cross_validation import CrossValidation
from tmvacv.evaluation.diagnostics.diagnostic import Subject
from tmvacv.evaluation.diagnostics.scan import Scan, listed_or_default, training_events
from tmvacv.splits.folds import Folds
from tmvacv.stats.formats import plain_number, with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.uncertainty import Value
from tmvacv.support import values
from tmvacv.support.printing import Table

_FOLD_COUNTS = (2, 3, 5, 10)


class FoldScanPoint(Value):
    k: int
    training_events: int
    seconds: float


class FoldScanRecord(TypedDict):
    metric: str
    points: list[FoldScanPoint]
    recommended: int


def parse_fold_scan(given: Any) -> list[int]:
    listed = listed_or_default(given, _FOLD_COUNTS, "fold_scan")
    counts = sorted({values.whole(k, "fold_scan", at_least=2, at_most=100) for k in listed})
    if len(counts) == 1:
        raise InputError("needs at least two numbers of folds to compare, or true", "fold_scan")
    return counts


class FoldScan(Scan[FoldScanRecord]):
    key = "fold_scan"

    def points(self) -> list[int]:
        return self.settings.fold_scan

    def divide(self, point: int) -> Folds:
        return self.k_folds(point)

    async def measure(self, subject: Subject) -> FoldScanRecord | None:
        metric = subject.trained.metric
        points: list[FoldScanPoint] = []
        for k, trained in (await self.retrain(subject)).items():
            value = CrossValidation(trained).value(metric)
            if value["value"] is not None and np.isfinite(value["value"]):
                seconds = sum(member.fit.seconds for member in trained.members)
                points.append({"k": k, "training_events": training_events(trained.folds), "seconds": seconds, **value})
        if len(points) < 2:
            return None
        return FoldScanRecord(metric=metric.name, points=points, recommended=recommended_k(points, metric.maximize))

    @classmethod
    def table(cls, records: Mapping[str, FoldScanRecord], metric: str, full: bool) -> Table:
        rows = []
        for name, scan in records.items():
            for point in scan["points"]:
                remark = "recommended" if point["k"] == scan["recommended"] else ""
                rows.append([name, str(point["k"]), with_error(point), plain_number(point["seconds"]), remark])
        return Table(["fold scan", "k", metric_title(metric), "s to train", ""], rows)


def recommended_k(points: Sequence[FoldScanPoint], maximize: bool) -> int:
    """The smallest k whose members lose less than half the error for training on only (k − 1)/k of the events.

    The loss is taken from a fit of a − b/(k − 1), the shape of a learning curve that goes as 1/events.
    """
    k, value, error = np.array([(point["k"], point["value"], point["error"] or 0) for point in points]).T
    slope = np.polyfit(1 / (k - 1), -value if maximize else value, 1)[0]
    return int(min(k[slope / (k - 1) <= error / 2 + 1e-12 * np.abs(value).max()], default=k.max()))
