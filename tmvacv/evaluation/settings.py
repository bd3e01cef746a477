"""What a study asks of every method."""

from dataclasses import dataclass

from tmvacv.splits.split import Split
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.training.search import Search


@dataclass(frozen=True)
class StudySettings:
    """The arguments of Study, checked."""

    split: Split
    search: Search
    seed: int
    metrics: list[AnyMetric]
    average: str
    refit: bool
    importance: bool
    fold_scan: list[int]
    learning_curve: list[float]
