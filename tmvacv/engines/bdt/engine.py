"""What the fast BDT can do."""

import functools

import numpy as np

from tmvacv.engines.engine import Honoured, Staged
from tmvacv.engines.fast import COMMON, FastEngine, Solver
from tmvacv.errors import InputError
from tmvacv.events.table import Events
from tmvacv.options.family import Options
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TwoClasses

_OPTIONS: Honoured = {
    **COMMON,
    **dict.fromkeys(["NTrees", "MaxDepth", "NNodesMax", "MinNodeSize", "nEventsMin", "nCuts", "SeparationType"]),
    **dict.fromkeys(["Shrinkage", "AdaBoostBeta", "UseYesNoLeaf", "NodePurityLimit", "SkipNormalization"]),
    **dict.fromkeys(["UseBaggedBoost", "BaggedSampleFraction", "UseBaggedGrad", "GradBaggingFraction"]),
    **dict.fromkeys(["UseNTrainEvents", "UseRandomisedTrees", "UseNvars", "UsePoissonNvars"]),
    **dict.fromkeys(["UseFisherCuts", "DoPreselection"], (False,)),
    **dict.fromkeys(["RegressionLossFunctionBDTG", "HuberQuantile"]),
    "BoostType": ("Grad", "AdaBoost", "RealAdaBoost", "Bagging", "ArcX4"),
    "NegWeightTreatment": ("InverseBoostNegWeights", "Pray", "IgnoreNegWeightsInTraining", "NoNegWeightsInTraining"),
    "PruneMethod": ("NoPruning",),
    "PruneStrength": None,  # it has an effect only with a PruneMethod
    "SigToBkgFraction": (1,),
}
_NEAR_ZERO = 1e-30


class FastBDT(FastEngine):
    kind = "BDT"
    tasks = (TwoClasses, SeveralClasses, Regression)
    options = _OPTIONS
    untunable = ("nCuts",)  # wide ranges of it give the same bins
    staged = Staged("NTrees", default=800, reach=1.5, points=30)
    bins_integers = True
    flattens = True

    def solver(self) -> Solver:
        from tmvacv.engines.bdt import boosting

        return boosting

    def check(self, options: Options) -> None:
        super().check(options)
        if options.get("NegWeightTreatment") == "Pray" and "AdaBoost" in options.get("BoostType", "AdaBoost"):
            remedy = "remove the option, or use engine: tmva"  # boosted negative weights grow without bound
            raise InputError(f"the fast engine cannot honour Pray with AdaBoost; {remedy}", "NegWeightTreatment")

    def once_misread_columns(self, events: Events) -> tuple[int, ...]:
        return _columns_near_zero(events)


@functools.lru_cache(maxsize=1)
def _columns_near_zero(events: Events) -> tuple[int, ...]:
    """tmvacv 0.1.0 took such values for 0."""
    found = np.zeros(events.x.shape[1], bool)
    for start in range(0, len(events), 4096):
        size = np.abs(events.x[start : start + 4096])
        if (is_near := (size > 0) & (size < _NEAR_ZERO)).any():
            found |= is_near.any(axis=0)
    return tuple(np.flatnonzero(found).tolist())
