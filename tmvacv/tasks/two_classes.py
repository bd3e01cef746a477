"""Signal against background."""

from types import MappingProxyType

from tmvacv.tasks.task import Task


class TwoClasses(Task):
    """One score, which is higher for signal."""

    name = "two classes"
    analysis_type = "Classification"
    classes = MappingProxyType({"signal": 1, "background": 0})
    reference_metric = "auc"
    main_metrics = ("auc", "error_rate")


TWO_CLASSES = TwoClasses()
