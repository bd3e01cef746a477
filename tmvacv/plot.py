"""The report's plots. Each takes a Result, draws onto `ax` or onto a new figure, and returns the Axes."""

from tmvacv.report.plots.classes import confusion, importance_by_class, roc_of_classes
from tmvacv.report.plots.inputs import correlations, importance, surface, variable, yields
from tmvacv.report.plots.overtraining import overtraining
from tmvacv.report.plots.power import categories, comparison, cuts, roc, roc_of_methods
from tmvacv.report.plots.regression import prediction, profile
from tmvacv.report.plots.sculpting import spectator
from tmvacv.report.plots.search import fold_scan, history, learning_curve, parameter, selection
from tmvacv.report.plots.sensitivity import roc_of_backgrounds, stack, variations

__all__ = [
    "categories",
    "comparison",
    "confusion",
    "correlations",
    "cuts",
    "fold_scan",
    "history",
    "importance",
    "importance_by_class",
    "learning_curve",
    "overtraining",
    "parameter",
    "prediction",
    "profile",
    "roc",
    "roc_of_backgrounds",
    "roc_of_classes",
    "roc_of_methods",
    "selection",
    "spectator",
    "stack",
    "surface",
    "variable",
    "variations",
    "yields",
]
