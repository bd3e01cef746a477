"""The built-in metrics, by name."""

import pkgutil

from tmvacv.stats.metrics.metric import BuiltIn
from tmvacv.support import values
from tmvacv.tasks.task import Task

# As file:class, in the order in which a study reports them.
_REGISTERED = [
    "auc:AreaUnderCurve",
    "auc:PairAreaUnderCurve",
    "losses:CrossEntropy",
    "losses:ErrorRate",
    "losses:QuadraticLoss",
    "losses:ExponentialLoss",
    "losses:BinomialLoss",
    "losses:HingeLoss",
    "separation:Separation",
    "efficiency:SignalEfficiency",
    "efficiency:BackgroundEfficiency",
    "significance:SignalOverRootBackground",
    "significance:ApproximateMedianSignificance",
    "significance:SignalOverRootTotal",
    "significance:Punzi",
    "binned_significance:BinnedSignificance",
    "residuals:RootMeanSquare",
    "residuals:MeanAbsoluteError",
    "residuals:Bias",
    "residuals:Resolution",
]

METRICS: list[type[BuiltIn]] = [pkgutil.resolve_name(f"{__package__}.{name}") for name in _REGISTERED]
_FAMILIES = {metric.family: metric for metric in METRICS}
REPORTED = [metric(argument) for metric in METRICS for argument in metric.reported]


def is_built_in(name: str) -> bool:
    return _family_of(name) is not None


def is_reserved(name: str, task: type[Task]) -> bool:
    """Whether a user's metric for this kind of task may not have the name."""
    metric = _family_of(name)
    return metric is not None and task in metric.tasks and not metric.may_be_redefined


def _family_of(name: str) -> type[BuiltIn] | None:
    return _FAMILIES.get(name.partition("@")[0].strip().lower())


def built_in(name: str) -> BuiltIn:
    family, at, argument = values.text(name).partition("@")
    return _FAMILIES[values.one_of(family, _FAMILIES)].parse(name, argument if at else None)


def metric_title(name: str) -> str:
    """For a name in a summary, that of a user's metric too."""
    family, _, argument = name.partition("@")
    return _FAMILIES[family].stored(argument or None).title if family in _FAMILIES else name.replace("_", " ")
