"""The diagnostics."""

import pkgutil
from typing import Any

from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic

# As file:class, in the order in which a method gets them and their tables are printed.
_REGISTERED = [
    "classes:ByClass",
    "confusion:Confusion",
    "boxes:Boxes",
    "swap:SwapCheck",
    "bootstrap:BootstrapLosses",
    "fold_scan:FoldScan",
    "learning_curve:LearningCurve",
    "importance:Importance",
    "spectators:Spectators",
]

DIAGNOSTICS: list[type[Diagnostic[Any]]] = [pkgutil.resolve_name(f"{__package__}.{name}") for name in _REGISTERED]
