"""Boosted and bagged decision trees."""

from collections.abc import Mapping
from typing import Any, ClassVar

from tmvacv import values
from tmvacv.errors import InputError
from tmvacv.methods.family import Family, Options
from tmvacv.methods.options import COMMON, FLAG, Option, number, whole, word
from tmvacv.methods.ranges import Choice, Range


def _percent(value: Any) -> float:
    return values.number(value.strip().removesuffix("%") if isinstance(value, str) else value, above=0, below=50)


_OPTIONS = COMMON | {
    "BoostType": word("AdaBoost", "RealAdaBoost", "AdaCost", "Bagging", "AdaBoostR2", "Grad"),
    "NTrees": whole(at_least=1),
    "MaxDepth": whole(at_least=1),
    "MinNodeSize": Option(_percent, numeric=True),
    "nCuts": whole(at_least=-1),
    "Shrinkage": number(above=0),
    "AdaBoostBeta": number(above=0),
    "AdaBoostR2Loss": word("Linear", "Quadratic", "Exponential"),
    "UseBaggedBoost": FLAG,
    "BaggedSampleFraction": number(above=0),
    "UseRandomisedTrees": FLAG,
    "UseNvars": whole(at_least=1),
    "UsePoissonNvars": FLAG,
    "UseYesNoLeaf": FLAG,
    "NegWeightTreatment": word(
        "InverseBoostNegWeights", "IgnoreNegWeightsInTraining", "NoNegWeightsInTraining", "PairNegWeightsGlobal", "Pray"
    ),
    **dict.fromkeys(["Css", "Cts_sb", "Ctb_ss", "Cbb", "PruneStrength"], number()),
    "NodePurityLimit": number(at_least=0, at_most=1),
    "SeparationType": word(
        "CrossEntropy",
        "GiniIndex",
        "GiniIndexWithLaplace",
        "MisClassificationError",
        "SDivSqrtSPlusB",
        "RegressionVariance",
    ),
    "RegressionLossFunctionBDTG": word("Huber", "AbsoluteDeviation", "LeastSquares"),
    "HuberQuantile": number(at_least=0, at_most=1),
    "DoBoostMonitor": FLAG,
    "UseFisherCuts": FLAG,
    "MinLinCorrForFisher": number(),
    "UseExclusiveVars": FLAG,
    "DoPreselection": FLAG,
    "SigToBkgFraction": number(above=0),
    "PruneMethod": word("NoPruning", "ExpectedError", "CostComplexity"),
    "PruningValFraction": number(at_least=0, below=1),
    "SkipNormalization": FLAG,
    # Deprecated in TMVA, and still in many macros.
    "nEventsMin": whole(at_least=0),
    "UseBaggedGrad": FLAG,
    "GradBaggingFraction": number(above=0),
    "UseNTrainEvents": whole(at_least=0),
    "NNodesMax": whole(at_least=0),
}
# In TMVA each of these, unless it is 0, overrides the option that replaced it.
_REPLACED = {
    "nEventsMin": "MinNodeSize",
    "NNodesMax": "MaxDepth",
    "GradBaggingFraction": "BaggedSampleFraction",
    "UseNTrainEvents": "BaggedSampleFraction",
}


class Trees(Family):
    kind = "BDT"
    switches: ClassVar[Options] = {
        "BoostType": "AdaBoost",
        "UseRandomisedTrees": False,
        "UseBaggedBoost": False,
        "UseBaggedGrad": False,
    }

    def declared(self) -> Mapping[str, Option]:
        return _OPTIONS

    def matters(self, name: str, switches: Options) -> bool:
        boost = switches["BoostType"]
        bagged = boost == "Bagging" or switches["UseBaggedBoost"] or switches["UseBaggedGrad"]
        return {
            "Shrinkage": boost == "Grad",
            "AdaBoostBeta": boost not in ("Grad", "Bagging"),
            "UseNvars": switches["UseRandomisedTrees"],
            "BaggedSampleFraction": bagged,
            "GradBaggingFraction": bagged,
        }.get(name, True)

    def ranges(self, given: Options, variables: int) -> Options:
        # An option string without BoostType comes from a macro that meant TMVA's default.
        boost = (
            "AdaBoost" if "AdaBoostBeta" in given else "Grad" if "Shrinkage" in given else Choice("Grad", "AdaBoost")
        )
        bagging = given.get("BoostType") == "Bagging"
        ranges = {
            "BoostType": boost,
            "NTrees": Range(100, 800, log=True),
            "MaxDepth": Range(4, 14) if bagging else Range(2, 6),
            "MinNodeSize": Range(0.1, 5, log=True) if bagging else Range(0.5, 10, log=True),
            "nCuts": Range(20, 200, log=True),
            "Shrinkage": Range(0.02, 0.4, log=True),
            "AdaBoostBeta": Range(0.05, 1, log=True),
            "BaggedSampleFraction": Range(0.3, 1),
        } | ({"UseNvars": Range(1, variables)} if variables > 1 else {})
        overridden = [new for old, new in _REPLACED.items() if given.get(old)]
        return {name: span for name, span in ranges.items() if name not in overridden}

    def check(self, given: Options, variables: int) -> None:
        for old, new in _REPLACED.items():
            if given.get(old) and new in given:
                raise InputError(f"is the old form of {new}, and would override it; keep one", old)

    def finish(self, chosen: Options, variables: int, balance: bool) -> dict[str, Any]:
        # Left alone, TMVA balances the classes itself.
        keep_priors = not balance and not {"SkipNormalization", "SigToBkgFraction"} & chosen.keys()
        return dict(chosen) | ({"SkipNormalization": True} if keep_priors else {})

    def scale(self, chosen: Options, balance: bool) -> str:
        boost = chosen.get("BoostType", "AdaBoost")
        purities = boost in ("RealAdaBoost", "AdaCost") or not chosen.get("UseYesNoLeaf", True)
        return "probability" if purities and boost != "Grad" else "signed"
