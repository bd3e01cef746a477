"""Cross-validation, tuning and fold averaging for ROOT's TMVA.

The examples use the files that the command `tmvacv init` writes into an empty folder, and this run:

>>> import tmvacv as cv
>>> events = cv.Events.read("signal.root", "background.root", ["x", "y"], spectators=["r := x*y"], event_id="event")
>>> bdt = cv.BDT(engine="fast", BoostType="Grad", NTrees=30, MinNodeSize=1, MaxDepth=cv.Range(5, 7))
>>> result = cv.Study(events, {"bdt": bdt}, fold_scan=[2, 3], learning_curve=[0.5, 1]).run("run", report=False)

Those for several classes and for a regression use these:

>>> import numpy as np
>>> pt, eta, noise = np.random.default_rng(1).normal(size=(3, 900))
>>> inputs, small = np.column_stack([pt, eta]), {"bdt": cv.BDT(engine="fast", BoostType="Grad", NTrees=20, MaxDepth=2)}
>>> flavour = np.digitize(pt + eta + noise, [-1, 1])
>>> jets = cv.Events.from_arrays(inputs, flavour, classes=["light", "charm", "bottom"], variables=["pt", "eta"])
>>> result = cv.Study(jets, small).run("classes", report=False)
>>> showers = cv.Events.from_arrays(inputs, target=pt + eta**2 + noise, variables=["pt", "eta"])
>>> result = cv.Study(showers, small).run("regression", report=False)

And those for categories and for the selection of variables use this:

>>> parts = {"central": abs(eta) < 0.7, "forward": abs(eta) >= 0.7}
>>> jets = cv.Events.from_arrays(inputs, flavour == 2, variables=["pt", "eta"], categories=parts)
>>> lean = cv.BDT(engine="fast", NTrees=20, select_variables=True)
>>> result = cv.Study(jets, {"bdt": lean}).run("categories", report=False)
"""

import importlib
from types import ModuleType

from tmvacv._root import libstdcxx  # noqa: F401  # isort: skip  # it must come first
from tmvacv import stats, toys
from tmvacv.deploy.cpp.export import define_score, export_header
from tmvacv.deploy.exporting import export
from tmvacv.deploy.friend_trees import apply
from tmvacv.deploy.templates.fit_inputs import templates
from tmvacv.errors import Error, InputError, RunError
from tmvacv.evaluation.factory_output import overtraining
from tmvacv.events.sample import Sample
from tmvacv.events.table import Events
from tmvacv.methods.method import BDT, MLP, SVM, Method
from tmvacv.models.model import Model
from tmvacv.options.ranges import Choice, Range
from tmvacv.report.outputs import write_report
from tmvacv.run.result import Result
from tmvacv.sensitivity.working_points import working_points
from tmvacv.splits.kfold import KFold
from tmvacv.splits.single import Bootstrap, HoldOut, LeaveOneOut
from tmvacv.stats.metrics.custom import Metric
from tmvacv.study.study import Study
from tmvacv.study.study_file import load_study
from tmvacv.training.search import Search
from tmvacv.version import __version__

__all__ = [
    "BDT",
    "MLP",
    "SVM",
    "Bootstrap",
    "Choice",
    "Error",
    "Events",
    "HoldOut",
    "InputError",
    "KFold",
    "LeaveOneOut",
    "Method",
    "Metric",
    "Model",
    "Range",
    "Result",
    "RunError",
    "Sample",
    "Search",
    "Study",
    "__version__",
    "apply",
    "define_score",
    "export",
    "export_header",
    "load_study",
    "overtraining",
    "stats",
    "templates",
    "toys",
    "working_points",
    "write_report",
]


def __getattr__(name: str) -> ModuleType:
    if name == "plot":  # loaded on first use, as matplotlib is slow to import
        return importlib.import_module("tmvacv.plot")
    raise AttributeError(f"module 'tmvacv' has no attribute {name!r}")
