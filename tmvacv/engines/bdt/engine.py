"""What the fast BDT can do."""

import functools

from tmvacv.engines.bdt.ranks import columns_near_zero
from tmvacv.engines.engine import Honoured, Staged
from tmvacv.engines.fast import COMMON, FastEngine, Solver
from tmvacv.errors import InputError
from tmvacv.events.table import Events
from tmvacv.options.family import Options

_OPTIONS: Honoured = {
    **COMMON,
    **dict.fromkeys(["NTrees", "MaxDepth", "MinNodeSize", "nCuts", "Shrinkage", "AdaBoostBeta", "UseYesNoLeaf"]),
    **dict.fromkeys(["UseBaggedBoost", "BaggedSampleFraction", "UseBaggedGrad", "GradBaggingFraction"]),
    **dict.fromkeys(["UseRandomisedTrees", "UseNvars", "SkipNormalization"]),
    **dict.fromkeys(["UsePoissonNvars", "DoBoostMonitor", "UseFisherCuts", "DoPreselection"], (False,)),
    "BoostType": ("Grad", "AdaBoost", "RealAdaBoost", "Bagging"),
    "SeparationType": ("GiniIndex",),
    "NegWeightTreatment": ("InverseBoostNegWeights", "Pray", "IgnoreNegWeightsInTraining", "NoNegWeightsInTraining"),
    "PruneMethod": ("NoPruning",),
}


class FastBDT(FastEngine):
    kind = "BDT"
    library = "LightGBM"
    options = _OPTIONS
    untunable = ("nCuts",)  # wide ranges of it give the same bins
    staged = Staged("NTrees", default=800, reach=1.5, points=30)
    bins_integers = True

    def solver(self) -> Solver:
        from tmvacv.engines.bdt import boosting

        return boosting

    def check(self, options: Options) -> None:
        super().check(options)
        if options.get("NegWeightTreatment") == "Pray" and "AdaBoost" in options.get("BoostType", "AdaBoost"):
            remedy = "remove the option, or use engine: tmva"  # boosted negative weights grow without bound
            raise InputError(f"the fast engine cannot honour Pray with AdaBoost; {remedy}", "NegWeightTreatment")
        if options.get("nCuts", 1) < 1:
            remedy = "give a number above 0, or use engine: tmva"
            raise InputError(f"the fast engine cannot try every cut; {remedy}", "nCuts")

    def ranked_columns(self, events: Events) -> tuple[int, ...]:
        return _columns_near_zero(events)


@functools.lru_cache(maxsize=1)
def _columns_near_zero(events: Events) -> tuple[int, ...]:
    return columns_near_zero(events.x)
