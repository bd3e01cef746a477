"""The options that the fast engines honour. Any other is refused by name."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tmvacv.errors import InputError
from tmvacv.options.family import Options
from tmvacv.options.ranges import Tunable

# For each option the values that are honoured, or None for all.
_Honoured = Mapping[str, tuple[Any, ...] | None]

_COMMON: _Honoured = {
    **dict.fromkeys(["V", "H", "VerbosityLevel", "VarTransform", "IgnoreNegWeightsInTraining"]),
    "CreateMVAPdfs": (False,),
}
HONOURED: dict[str, _Honoured] = {
    "BDT": {
        **_COMMON,
        **dict.fromkeys(["NTrees", "MaxDepth", "MinNodeSize", "nCuts", "Shrinkage", "AdaBoostBeta", "UseYesNoLeaf"]),
        **dict.fromkeys(["UseBaggedBoost", "BaggedSampleFraction", "UseBaggedGrad", "GradBaggingFraction"]),
        **dict.fromkeys(["UseRandomisedTrees", "UseNvars", "SkipNormalization"]),
        **dict.fromkeys(["UsePoissonNvars", "DoBoostMonitor", "UseFisherCuts", "DoPreselection"], (False,)),
        "BoostType": ("Grad", "AdaBoost", "RealAdaBoost", "Bagging"),
        "SeparationType": ("GiniIndex",),
        "NegWeightTreatment": (
            "InverseBoostNegWeights",
            "Pray",
            "IgnoreNegWeightsInTraining",
            "NoNegWeightsInTraining",
        ),
        "PruneMethod": ("NoPruning",),
    },
    "SVM": {
        **_COMMON,
        **dict.fromkeys(["Kernel", "KernelList", "Gamma", "GammaList", "Order", "Theta", "C", "Tol", "MaxIter"]),
    },
    "MLP": {
        **_COMMON,
        **dict.fromkeys(["NCycles", "HiddenLayers", "layers", "neurons", "NeuronType"]),
        **dict.fromkeys(["LearningRate", "DecayRate", "RandomSeed"]),
        **dict.fromkeys(["UseRegulator", "EpochMonitoring", "CalculateErrors"], (False,)),
        "TestRate": None,  # how often TMVA fills a monitoring histogram
        "TrainingMethod": ("BP",),
        "BPMode": ("sequential",),
        "EstimatorType": ("CE",),
        "NeuronInputType": ("sum",),
    },
}


class Staged(NamedTuple):
    """An option whose smaller values one training passes through.

    reach: how many times the best value so far it is worth going on to. points: of a range, to score.
    """

    option: str
    default: Any
    reach: float
    points: int


STAGED = {"BDT": Staged("NTrees", 800, 1.5, 30), "MLP": Staged("NCycles", 500, 3, 20), "SVM": Staged("C", 1.0, 20, 10)}
# Wide ranges of it give the same bins, so a search would report an optimum that means nothing.
UNTUNABLE = "nCuts"


def check_fast_search(given: Options) -> None:
    if isinstance(given.get(UNTUNABLE), Tunable):
        raise InputError(
            "the fast engine rounds it too coarsely to tune; give one value, or use engine: tmva", UNTUNABLE
        )


def check_fast(kind: str, options: Options) -> None:
    if kind not in HONOURED:
        raise InputError(f"there is a fast one for {', '.join(HONOURED)}, but none for {kind}", "engine")
    honoured = HONOURED[kind]
    for name, value in options.items():
        if name not in honoured:
            raise InputError("the fast engine cannot honour this option; remove it, or use engine: tmva", name)
        if (allowed := honoured[name]) and value not in allowed:
            remedy = f"choose {' or '.join(map(str, allowed))}, or use engine: tmva"
            raise InputError(f"the fast engine cannot honour {value}; {remedy}", name)
    if options.get("NegWeightTreatment") == "Pray" and "AdaBoost" in options.get("BoostType", "AdaBoost"):
        remedy = "remove the option, or use engine: tmva"  # boosted negative weights grow without bound
        raise InputError(f"the fast engine cannot honour Pray with AdaBoost; {remedy}", "NegWeightTreatment")
    if options.get("nCuts", 1) < 1:
        raise InputError("the fast engine cannot try every cut; give a number above 0, or use engine: tmva", "nCuts")
