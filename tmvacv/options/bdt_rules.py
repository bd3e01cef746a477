"""What a BDT's options do to each other, after TMVA's MethodBDT and DecisionTree."""

from operator import itemgetter

from tmvacv.options.bdt_leaves import Leaves, leaves_for
from tmvacv.options.rules import Caveat, Choices, Condition, Fault, Idle, Rule

# Each old option, and the one that replaced it.
REPLACED = {
    "nEventsMin": "MinNodeSize",
    "NNodesMax": "MaxDepth",
    "GradBaggingFraction": "BaggedSampleFraction",
    "UseNTrainEvents": "BaggedSampleFraction",
}
_COSTS = ("Css", "Cts_sb", "Ctb_ss", "Cbb")
DEFAULTS = {
    "BoostType": "AdaBoost",
    "MaxDepth": 3,
    "MinNodeSize": 5.0,
    "nCuts": 20,
    "Shrinkage": 1.0,
    "AdaBoostBeta": 0.5,
    "AdaBoostR2Loss": "Quadratic",
    "BaggedSampleFraction": 0.6,
    "GradBaggingFraction": 0.6,
    "UseNvars": 1,  # it grows with the root of the number of variables, and never exceeds that number
    "NegWeightTreatment": "InverseBoostNegWeights",
    "NodePurityLimit": 0.5,
    "SeparationType": "GiniIndex",
    "RegressionLossFunctionBDTG": "Huber",
    "HuberQuantile": 0.7,
    "MinLinCorrForFisher": 0.8,
    "PruneMethod": "NoPruning",
    "PruneStrength": 0.0,
    "PruningValFraction": 0.5,
    **dict.fromkeys([*_COSTS, "SigToBkgFraction"], 1.0),
    **dict.fromkeys(["nEventsMin", "UseNTrainEvents", "NNodesMax"], 0),
    **dict.fromkeys(["UsePoissonNvars", "UseYesNoLeaf"], True),
    **dict.fromkeys(["UseBaggedBoost", "UseBaggedGrad", "UseRandomisedTrees", "DoBoostMonitor"], False),
    **dict.fromkeys(["UseFisherCuts", "UseExclusiveVars", "DoPreselection", "SkipNormalization"], False),
}


def _boost_is(*types: str) -> Condition:
    return lambda o: o["BoostType"] in types


def _bagged(o: Choices) -> bool:
    return bool(o["BoostType"] == "Bagging" or o["UseBaggedBoost"] or o["UseBaggedGrad"])


def _bag_is_empty(name: str) -> Condition:
    """For an option that gives the bag's share of the events."""
    return lambda o: name in o.given and not o.idle(name) and o[name] * o.facts.events < 2


def gives_purities(o: Choices) -> bool:
    return _leaves(o) is Leaves.PURITIES


def _votes(o: Choices) -> bool:
    return _leaves(o) is Leaves.VOTES


def _leaves(o: Choices) -> Leaves:
    return leaves_for({name: o[name] for name in ("BoostType", "UseYesNoLeaf")})


def _pruned(o: Choices) -> bool:
    return o["BoostType"] != "Grad" and not o["UseRandomisedTrees"] and o["PruneMethod"] != "NoPruning"


def _automatic(o: Choices) -> bool:
    """Whether TMVA sets events aside to find the strength of pruning. It does so even for randomised trees."""
    return o["BoostType"] != "Grad" and o["PruneMethod"] != "NoPruning" and o["PruneStrength"] < 0


def _already_balanced(o: Choices) -> bool:
    """Whether TMVA's normalisation would find the weights as it wants them."""
    loses_events = o["DoPreselection"] or _automatic(o) or o["NegWeightTreatment"] == "PairNegWeightsGlobal"
    return o.facts.balance and not loses_events and o.always("SigToBkgFraction", lambda ratio: ratio == 1)


def _knows_no_signal(o: Choices) -> bool:
    return o.facts.is_regression or (o.facts.has_several_classes and o["BoostType"] == "Grad")


def _too_many_inputs(o: Choices) -> bool:
    return bool(o["UseNvars"] > o.facts.variables)


_WITH_BOOST = "with BoostType={BoostType}"
_UNBAGGED = "without UseBaggedBoost"
_IDLE = [
    Idle("Shrinkage", _WITH_BOOST, lambda o: o["BoostType"] != "Grad", left_out=True),
    Idle("AdaBoostBeta", _WITH_BOOST, _boost_is("Grad", "Bagging", "ArcX4"), left_out=True),
    Idle("UseNvars", "without UseRandomisedTrees", lambda o: not o["UseRandomisedTrees"], left_out=True),
    Idle("BaggedSampleFraction GradBaggingFraction", _UNBAGGED, lambda o: not _bagged(o), left_out=True),
    *(
        Idle(REPLACED[old], f"with {old}={{{old}}}, its old form, which counts", itemgetter(old), left_out=True)
        for old in ("nEventsMin", "NNodesMax", "UseNTrainEvents")
    ),
    Idle("GradBaggingFraction", "with UseNTrainEvents={UseNTrainEvents}, which counts", itemgetter("UseNTrainEvents")),
    Idle("UseNTrainEvents", _UNBAGGED, lambda o: not _bagged(o)),
    Idle("UseBaggedBoost UseBaggedGrad", _WITH_BOOST, _boost_is("Bagging"), as_if=True),
    Idle("UseBaggedBoost", "with UseBaggedGrad, which counts", lambda o: o.always("UseBaggedGrad", bool), as_if=True),
    Idle("UseBaggedGrad", "with UseBaggedBoost, which counts", itemgetter("UseBaggedBoost"), as_if=True),
    Idle(
        "AdaBoostR2Loss RegressionLossFunctionBDTG HuberQuantile",
        "in classification",
        lambda o: not o.facts.is_regression,
    ),
    Idle("AdaBoostR2Loss", _WITH_BOOST),
    Idle(
        "HuberQuantile",
        "with RegressionLossFunctionBDTG={RegressionLossFunctionBDTG}",
        lambda o: o["RegressionLossFunctionBDTG"] != "Huber",
    ),
    Idle("SkipNormalization", "in {facts.task.name}", _knows_no_signal, silent=True),
    Idle("SigToBkgFraction", "in {facts.task.name}", _knows_no_signal),
    Idle("UseFisherCuts", "in a regression", lambda o: o.facts.is_regression),
    Idle("DoBoostMonitor", "on the score, and its plots are not kept"),
    Idle(" ".join(_COSTS), _WITH_BOOST, lambda o: o["BoostType"] != "AdaCost"),
    Idle("UsePoissonNvars", "without UseRandomisedTrees", lambda o: not o["UseRandomisedTrees"]),
    Idle(
        "nCuts", "with UseFisherCuts, which always takes 20", lambda o: o["UseFisherCuts"] and not o.facts.is_regression
    ),
    Idle("nCuts", "below 1, where every cut is tried", lambda o: o.always("nCuts", lambda n: n < 1), silent=True),
    Idle("MinLinCorrForFisher UseExclusiveVars", "without UseFisherCuts", lambda o: not o["UseFisherCuts"]),
    Idle("UseYesNoLeaf", _WITH_BOOST, _boost_is("RealAdaBoost", "AdaCost"), as_if=False),
    Idle(
        "UseYesNoLeaf SeparationType NodePurityLimit PruneMethod PruneStrength PruningValFraction",
        _WITH_BOOST,
        _boost_is("Grad"),
    ),
    Idle("NodePurityLimit", "where leaves give purities", lambda o: gives_purities(o) and not _pruned(o)),
    Idle("PruneStrength PruningValFraction", "without a PruneMethod", lambda o: o["PruneMethod"] == "NoPruning"),
    Idle(
        "PruneMethod PruneStrength",
        "with UseRandomisedTrees",
        lambda o: o["UseRandomisedTrees"] and o.always("PruneStrength", lambda strength: strength >= 0),
    ),
    Idle(
        "PruneStrength",
        "below 0, where TMVA finds the strength itself",
        lambda o: o.always("PruneStrength", lambda strength: strength < 0),
        silent=True,
    ),
    Idle("PruningValFraction", "unless PruneStrength is negative", lambda o: not _automatic(o)),
    Idle(
        "SigToBkgFraction",
        "with SkipNormalization and BoostType={BoostType}",
        lambda o: o["BoostType"] in ("Grad", "Bagging", "ArcX4") and o["SkipNormalization"],
    ),
    Idle("SkipNormalization", "on classes that are balanced already; see the key balance", _already_balanced),
    Idle("NegWeightTreatment", "without negative weights", lambda o: not o.facts.negative_weights, silent=True),
    Idle(
        "NegWeightTreatment",
        _WITH_BOOST,
        lambda o: (
            o["BoostType"] in ("Grad", "Bagging", "ArcX4")
            and o.always("NegWeightTreatment", lambda treatment: treatment != "PairNegWeightsGlobal")
        ),
        silent=True,
    ),
]
_FAULTS = [
    Fault(
        "BoostType",
        "a regression needs Grad, as the members of {BoostType} cannot be averaged in one file",
        lambda o: o.facts.is_regression and o["BoostType"] != "Grad",
    ),
    Fault(
        "DoPreselection",
        "is for a signal and a background; remove it",
        lambda o: o["DoPreselection"] and _knows_no_signal(o),
    ),
    Fault(
        "NegWeightTreatment",
        "PairNegWeightsGlobal is for a signal and a background; choose another",
        lambda o: _knows_no_signal(o) and o["NegWeightTreatment"] == "PairNegWeightsGlobal",
    ),
    Fault(
        "BoostType",
        "TMVA has no ArcX4; add engine: fast",
        lambda o: not o.facts.fast and o["BoostType"] == "ArcX4",
        hangs=True,
    ),
    Fault("BoostType", "AdaBoostR2 is for regression; choose AdaBoost or Grad", _boost_is("AdaBoostR2")),
    Fault(
        "SeparationType",
        "RegressionVariance is for regression; choose GiniIndex",
        lambda o: o["SeparationType"] == "RegressionVariance" and o["BoostType"] != "Grad",
    ),
    Fault("Shrinkage", "must be above 0", lambda o: o["Shrinkage"] == 0),
    Fault("AdaBoostBeta", "must be above 0", lambda o: o["AdaBoostBeta"] == 0),
    *(
        Fault(name, "leaves a tree fewer than two events", _bag_is_empty(name))
        for name in ("BaggedSampleFraction", "GradBaggingFraction")
    ),
    Fault("UseNTrainEvents", "leaves a tree one event", lambda o: _bagged(o) and o["UseNTrainEvents"] == 1),
    Fault(
        "UseNvars",
        "TMVA never finishes drawing {UseNvars} of {facts.variables} variables; lower it, or set UsePoissonNvars",
        lambda o: not o.facts.fast and _too_many_inputs(o) and not o["UsePoissonNvars"],
        hangs=True,
    ),
    Fault("NNodesMax", "1 leaves no room for a cut; give MaxDepth instead", lambda o: o["NNodesMax"] == 1),
    Fault(
        "nEventsMin",
        "two leaves of {nEventsMin} need more than the {facts.events:,} training events; give MinNodeSize instead",
        lambda o: 2 * o["nEventsMin"] > o.facts.events,
    ),
    Fault("NodePurityLimit", "1 makes every leaf background", lambda o: _votes(o) and o["NodePurityLimit"] == 1),
    Fault(
        "Css",
        "AdaCost gives its trees no weight unless Css or Cbb is above 0",
        lambda o: o["BoostType"] == "AdaCost" and max(o["Css"], o["Cbb"]) <= 0 <= min(o["Cts_sb"], o["Ctb_ss"]),
    ),
    Fault(
        "PruneStrength",
        "TMVA cannot prune with PruneMethod={PruneMethod} and a strength of 0, which is its default",
        lambda o: _pruned(o) and o["PruneStrength"] == 0,
    ),
    Fault(
        "PruneStrength",
        "is in percent with PruneMethod=CostComplexity, and TMVA can crash above 100",
        lambda o: _pruned(o) and o["PruneMethod"] == "CostComplexity" and o["PruneStrength"] > 100,
    ),
    Fault(
        "PruneStrength",
        "a negative one, which TMVA is to find itself, needs PruneMethod=CostComplexity",
        lambda o: _automatic(o) and o["PruneMethod"] == "ExpectedError",
    ),
    Fault(
        "PruningValFraction",
        "TMVA rounds {PruningValFraction} up to 1, which leaves no events to train on; give at most 0.5",
        lambda o: _automatic(o) and o["PruningValFraction"] >= 2 / 3,
    ),
    Fault(
        "DoPreselection",
        "gives the events that it rejects -1, where the purities of these trees run from 0 to 1; use BoostType=Grad "
        "or AdaBoost with UseYesNoLeaf, or say score: rank to do without the error rate and the losses",
        lambda o: o["DoPreselection"] and gives_purities(o) and o.facts.score != "rank",
    ),
]
_CAVEATS = [
    Caveat(
        "MaxDepth is 50, as by default in TMVA's regression; such trees overtrain and make large files, so try 3 to 8",
        lambda o: o.facts.is_regression and o["MaxDepth"] == 50,
    ),
    Caveat(
        "in a regression TMVA cannot try every cut, and takes nCuts=20",
        lambda o: o.facts.is_regression and not o.facts.fast and o["nCuts"] < 0,
    ),
    Caveat("UseNvars={UseNvars} is more than the {facts.variables} variables that there are", _too_many_inputs),
    Caveat(
        "randomised trees are not pruned, so PruneMethod with a negative PruneStrength only costs training events",
        lambda o: o["UseRandomisedTrees"] and _automatic(o),
    ),
    Caveat(
        "with NodePurityLimit=0 every leaf that holds any signal votes for signal",
        lambda o: _votes(o) and o["NodePurityLimit"] == 0,
    ),
    Caveat(
        f"AdaCost's {', '.join(_COSTS)} are meant to lie from 0 to 1; beyond that the boosting may stop at once",
        lambda o: o["BoostType"] == "AdaCost" and not all(o.always(name, lambda c: 0 <= c <= 1) for name in _COSTS),
    ),
]
RULES: list[Rule] = [*_IDLE, *_FAULTS, *_CAVEATS]
