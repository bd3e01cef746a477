"""The diagnostics, in the order in which a method gets them and their tables are printed."""

from typing import Any

from tmvacv.evaluation.diagnostics import bootstrap, fold_scan, importance, learning_curve, spectators, swap
from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic

DIAGNOSTICS: list[type[Diagnostic[Any]]] = [
    swap.SwapCheck,
    bootstrap.BootstrapLosses,
    fold_scan.FoldScan,
    learning_curve.LearningCurve,
    importance.Importance,
    spectators.Spectators,
]
