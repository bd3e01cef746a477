"""Boosted and bagged decision trees."""

from collections.abc import Mapping
from typing import Any, ClassVar

from tmvacv.options.bdt_rules import DEFAULTS, REPLACED, RULES, gives_purities
from tmvacv.options.family import Family, Options
from tmvacv.options.ranges import Choice, Range
from tmvacv.options.rules import Choices, Facts
from tmvacv.options.types import COMMON, FLAG, Option, number, whole, word
from tmvacv.support import values


def _percent(value: Any) -> float:
    return values.number(value.strip().rstrip("%") if isinstance(value, str) else value, above=0, below=50)


_OPTIONS = COMMON | {
    "BoostType": word("AdaBoost", "RealAdaBoost", "AdaCost", "Bagging", "AdaBoostR2", "Grad", "ArcX4"),
    "NTrees": whole(at_least=1),
    "MaxDepth": whole(at_least=1),
    "MinNodeSize": Option(_percent, numeric=True),
    "nCuts": whole(at_least=-1),
    "Shrinkage": number(at_least=0),
    "AdaBoostBeta": number(at_least=0),
    "AdaBoostR2Loss": word("Linear", "Quadratic", "Exponential"),
    "UseBaggedBoost": FLAG,
    "BaggedSampleFraction": number(at_least=0),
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
    "GradBaggingFraction": number(at_least=0),
    "UseNTrainEvents": whole(at_least=0),
    "NNodesMax": whole(at_least=0),
}


class Trees(Family):
    kind = "BDT"
    option_types = _OPTIONS
    option_rules = RULES
    rule_defaults = DEFAULTS
    only_cuts = True
    has_margin = True
    needed_to_merge: ClassVar[Options] = {"DoPreselection": False}
    shared_to_merge = ("BoostType", "UseYesNoLeaf")
    switches = ("BoostType", "UseRandomisedTrees", "UseBaggedBoost", "UseBaggedGrad")
    synonyms: ClassVar[Mapping[str, str]] = {
        "BaggedSampleFraction": "GradBaggingFraction",
        "GradBaggingFraction": "BaggedSampleFraction",
    }

    hints: ClassVar[Mapping[str, str]] = {
        **dict.fromkeys(["n_estimators", "num_boost_round", "num_iterations", "max_iter"], "NTrees"),
        **dict.fromkeys(["learning_rate", "eta"], "Shrinkage"),
        **dict.fromkeys(
            ["min_child_weight", "min_child_samples", "min_data_in_leaf", "min_samples_leaf"], "MinNodeSize"
        ),
        **dict.fromkeys(["subsample", "bagging_fraction"], "BaggedSampleFraction"),
        "max_bin": "nCuts",
    }

    def defaults_for(self, given: Options, facts: Facts) -> Options:
        """In a regression TMVA's own defaults differ, and its BoostType, AdaBoostR2, cannot be averaged."""
        if facts.is_flat:  # TMVA's steps of 1 would overshoot
            return {"BoostType": "Grad", "Shrinkage": 0.1}
        if not facts.is_regression:
            return {}
        defaults = {"MaxDepth": 50} if "BoostType" in given else {"BoostType": "Grad", "Shrinkage": 0.1, "MaxDepth": 4}
        return _not_overridden(defaults | {"MinNodeSize": 0.2}, given)

    def ranges(self, given: Options, facts: Facts) -> Options:
        # An option string without BoostType comes from a macro that meant TMVA's default.
        boost: str | Choice = Choice("Grad", "AdaBoost")
        if "AdaBoostBeta" in given and not (facts.is_regression or facts.is_flat):
            boost = "AdaBoost"
        elif "Shrinkage" in given or facts.is_regression or facts.has_several_classes or facts.is_flat:
            boost = "Grad"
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
        } | ({"UseNvars": Range(1, facts.variables)} if facts.variables > 1 else {})
        if facts.is_regression:
            ranges |= {"MaxDepth": Range(2, 8), "MinNodeSize": Range(0.1, 5, log=True)}
        return _not_overridden(ranges, given)

    def finish(self, chosen: Options, variables: int, balance: bool) -> dict[str, Any]:
        # Left alone, TMVA balances the classes itself.
        keep_priors = not balance and not {"SkipNormalization", "SigToBkgFraction"} & chosen.keys()
        return dict(chosen) | ({"SkipNormalization": True} if keep_priors else {})

    def scale(self, choices: Choices) -> str:
        return "probability" if gives_purities(choices) else "signed"

    def has_softmax(self, choices: Choices) -> bool:
        return bool(choices["BoostType"] == "Grad")


def _not_overridden(ours: Options, given: Options) -> Options:
    """Without those that an old option of the user's stands for."""
    overridden = [new for old, new in REPLACED.items() if given.get(old)]
    return {name: value for name, value in ours.items() if name not in overridden}
