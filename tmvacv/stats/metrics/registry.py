"""The built-in metrics, by name."""

import pkgutil

from tmvacv.stats.metrics.metric import BuiltIn
from tmvacv.support import values

# As file:class, in the order in which a study reports them.
_REGISTERED = [
    "auc:AreaUnderCurve",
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
]

METRICS: list[type[BuiltIn]] = [pkgutil.resolve_name(f"{__package__}.{name}") for name in _REGISTERED]
_FAMILIES = {metric.family: metric for metric in METRICS}
REPORTED = [metric(argument) for metric in METRICS for argument in metric.reported]


def is_built_in(name: str) -> bool:
    return name.partition("@")[0].strip().lower() in _FAMILIES


def built_in(name: str) -> BuiltIn:
    family, at, argument = values.text(name).partition("@")
    return _FAMILIES[values.one_of(family, _FAMILIES)].parse(name, argument if at else None)


def metric_title(name: str) -> str:
    """For a name in a summary, that of a user's metric too."""
    family, at, argument = name.partition("@")
    return _FAMILIES[family](float(argument) if at else None).title if family in _FAMILIES else name.replace("_", " ")
