"""What options do to each other: our rules against real trainings, and what a study makes of them."""

import functools
import itertools

import numpy as np
import pytest
from shared.standardised import EVENTS, LABEL, SIGNED, SIGNED_EVENTS, WEIGHT, X

import tmvacv as cv
from tmvacv.engines.engine import Training
from tmvacv.engines.registry import find_engine
from tmvacv.methods.space import Space
from tmvacv.models.scorers.compiling import compile_file
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.stats.scales import SCALES
from tmvacv.tasks.two_classes import TWO_CLASSES
from tmvacv.training.samplers import listed_points

TREES = "NTrees=5:MaxDepth=4:"
NETWORK = "NCycles=14:HiddenLayers=2:TestRate=2:"
BOOSTS = ["AdaBoost", "Grad", "Bagging", "RealAdaBoost"]
PRUNING = "CostComplexity:PruneStrength="
EARLY = "ConvergenceTests=1:ConvergenceImprove=0.1"
# Each option with its two values is trained in each company.
EXPERIMENTS = [
    (
        "BDT",
        [TREES + boost for boost in [*BOOSTS, "AdaCost", "!UseYesNoLeaf"]],
        "Shrinkage=0.2/0.6 AdaBoostBeta=0.2/0.6 UseYesNoLeaf=T/F NodePurityLimit=0.5/0.7 Css=1/0.5 UseBaggedBoost=F/T "
        "SeparationType=GiniIndex/MisClassificationError BaggedSampleFraction=0.4/0.9 UseNTrainEvents=100/200 "
        "SkipNormalization=F/T SigToBkgFraction=1/2",
    ),
    (
        "BDT",
        [TREES, TREES + "Grad"],
        "HuberQuantile=0.2/0.9 AdaBoostR2Loss=Linear/Exponential RegressionLossFunctionBDTG=Huber/LeastSquares "
        "DoBoostMonitor=F/T UsePoissonNvars=T/F UseNvars=1/2 PruneStrength=5/90 nCuts=-1/0 CreateMVAPdfs=F/T",
    ),
    (
        "BDT",
        [TREES + "MinLinCorrForFisher=0.1" + more for more in ("", ":UseFisherCuts")],
        "nCuts=5/50 MinLinCorrForFisher=0.1/0.9 UseExclusiveVars=F/T",
    ),
    (
        "BDT",
        [TREES + PRUNING + more for more in ("50", "-1", "50:Grad")],
        "PruneStrength=5/90 PruneStrength=-1/-2 PruningValFraction=0.2/0.5 PruneMethod=NoPruning/CostComplexity",
    ),
    ("BDT", ["NTrees=5", "NTrees=5:NNodesMax=5:nEventsMin=20"], "MaxDepth=1/4 MinNodeSize=1/20"),
    (
        "BDT",
        [TREES + more for more in ("UseBaggedGrad", "UseBaggedBoost:UseNTrainEvents=200")],
        "UseBaggedBoost=F/T UseBaggedGrad=F/T GradBaggingFraction=0.4/0.9",
    ),
    ("BDT", [f"{TREES}SkipNormalization:{boost}" for boost in BOOSTS], "SigToBkgFraction=1/2"),
    (
        "MLP",
        [NETWORK + more for more in ("", "BFGS", "BFGS:UseRegulator", "batch")],
        "LearningRate=0.02/0.1 DecayRate=0.01/0.1 BPMode=sequential/batch BatchSize=10/50 Tau=2/3 ResetStep=2/50 "
        "UseRegulator=F/T UpdateLimit=0/100",
    ),
    (
        "MLP",
        [NETWORK + more for more in ("", "Sampling=0.5", EARLY)],
        "TestRate=2/3 SamplingEpoch=0.5/1 SamplingTraining=T/F SamplingTesting=F/T SamplingImportance=0.5/2 "
        "ConvergenceImprove=1e-9/0.5 WeightRange=0.3/1 EstimatorType=MSE/CE CalculateErrors=F/T EpochMonitoring=F/T",
    ),
    ("MLP", [NETWORK + more for more in ("", "!SamplingTraining", "SamplingEpoch=0")], "Sampling=0.5/0.8"),
    ("SVM", ["RBF", "Polynomial"], "Gamma=0.1/1 Order=1/2 Theta=0.5/1 Loss=hinge/other MaxIter=1/100 Tol=0.01/0.3"),
    (
        "KNN",
        ["nkNN=9:" + more for more in ("", "UseKernel", "UseKernel:Poln", "UseKernel:!UseWeight")],
        "BalanceDepth=2/6 SigmaFact=1/3 Kernel=Gaus/Poln UseKernel=F/T",
    ),
    (
        "PDERS",
        ["NEventsMin=20:NEventsMax=40:KernelEstimator=Gauss"],
        "VolumeRangeMode=Adaptive/RMS KernelEstimator=Box/Gauss GaussSigma=0.1/0.5 NormTree=F/T DeltaFrac=1/3",
    ),
    (
        "Likelihood",
        ["NAvEvtPerBin=20", "Nbins=8", "NAvEvtPerBin=20:PDFInterpol=KDE"],
        "NSmooth=0/5 NAvEvtPerBin=10/20 KDEborder=None/Mirror",
    ),
]


@functools.cache
def scores(kind, string, engine="tmva", signed=False):
    """From an engine that is given every option, whatever our rules say."""
    setting = Setting(kind, engine, dict(cv.Method(kind, string).options), (), "keep", SCALES["rank"])
    weight = TWO_CLASSES.training_weights(SIGNED if signed else WEIGHT, LABEL, negative="keep", balance=True)
    file = find_engine(setting.kind, setting.engine).fit(setting, Training(X, np.arange(len(X)), LABEL, weight, 1))
    return compile_file(WeightFile.parse(file.to_bytes()))(X[:100])


def is_tuned(kind, company, name, values, events=EVENTS, **keywords):
    try:
        return name in Space(cv.Method(kind, company, **keywords, **{name: cv.Choice(values)}), events).axes
    except cv.InputError as refusal:
        assert "cannot be tuned" in str(refusal)
        return False


def disagreements(kind, companies, changes, engine="tmva", signed=False):
    found = []
    for company, change in itertools.product(companies, changes.split()):
        name, _, values = change.partition("=")
        one, other = (scores(kind, f"{company}:{name}={value}", engine, signed) for value in values.split("/"))
        events = SIGNED_EVENTS if signed else EVENTS
        if is_tuned(kind, company, name, values.split("/"), events, engine=engine) == np.allclose(one, other, 0, 1e-5):
            found.append(f"{company} with {change}")
    return found


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "companies", "changes"), EXPERIMENTS, ids=[row[0] for row in EXPERIMENTS])
def test_an_option_is_tuned_exactly_where_it_changes_the_scores(kind, companies, changes):
    assert disagreements(kind, companies, changes) == []


@pytest.mark.parametrize("signed", [False, True])
def test_negative_weights_decide_whether_their_treatment_is_tuned(signed):
    changes = "NegWeightTreatment=InverseBoostNegWeights/Pray NegWeightTreatment=Pray/PairNegWeightsGlobal"
    assert disagreements("BDT", [TREES + boost for boost in BOOSTS], changes, signed=signed) == []


def test_the_same_rules_hold_for_the_fast_engine():
    changes = "Shrinkage=0.2/0.6 AdaBoostBeta=0.2/0.6 UseYesNoLeaf=T/F UseBaggedBoost=F/T SkipNormalization=F/T"
    assert disagreements("BDT", [TREES + boost for boost in BOOSTS], changes, "fast") == []


def test_randomised_trees_are_not_pruned():
    # They do not repeat, so scores cannot be compared. But pruning at a strength of 0 is fatal.
    assert scores("BDT", TREES + "CostComplexity:UseRandomisedTrees").std() > 0
    assert not is_tuned("BDT", "UseRandomisedTrees", "PruneMethod", ["NoPruning", "CostComplexity"])


def warnings(method):
    return Space(method, EVENTS, np.arange(300)).warnings


def test_idle_options_share_a_line_and_still_reach_tmva():
    method = cv.BDT("Grad:SeparationType=CrossEntropy:CostComplexity:PruneStrength=5:NodePurityLimit=0.5")
    assert warnings(method) == ["PruneStrength, SeparationType and PruneMethod have no effect with BoostType=Grad"]
    assert Space(method, EVENTS).setting({}).options == method.options  # as the keys of cached fits have them


@pytest.mark.parametrize(
    "method",
    [
        cv.BDT("!H:!V:Grad:Shrinkage=0.1:UseBaggedBoost:BaggedSampleFraction=0.5:SeparationType=GiniIndex:Pray"),
        cv.BDT("UseFisherCuts:nCuts=20:PruneMethod=NoPruning"),
        cv.BDT("Bagging:UseBaggedBoost"),
        cv.MLP("H:!UseRegulator:EstimatorType=CE"),
        cv.Method("KNN", "SigmaFact=1.0:Kernel=Gaus:UseKernel=F"),
        cv.Method("LD", "CreateMVAPdfs:NbinsMVAPdf=50"),
    ],
    ids=repr,
)
def test_repeating_what_tmva_does_earns_no_warning(method):
    assert warnings(method) == []


def test_an_idle_range_stays_at_its_middle_and_in_the_description():
    space = Space(cv.BDT(UseFisherCuts=True, tune=True), EVENTS)
    assert space.warnings == ["nCuts has no effect with UseFisherCuts, which always takes 20, so it is not tuned"]
    assert "nCuts" not in space.axes and space.setting(space.centre()).options["nCuts"] == 63
    assert space.describe()["nCuts"] == {"low": 20, "high": 200, "log": True, "step": None}


def test_an_option_is_varied_only_in_the_trials_where_it_has_an_effect():
    space = Space(cv.BDT(nCuts=cv.Choice(5, 50), UseFisherCuts=cv.Choice(True, False)), EVENTS)
    tried = [(point["UseFisherCuts"], point.get("nCuts")) for point in listed_points(space, cv.Search())]
    assert tried == [(True, None), (False, 5), (False, 50)] and space.warnings == []


@pytest.mark.parametrize("kind", ["BDT", "MLP"])
def test_all_flags_can_be_tuned_at_once(kind):
    """Rules that decide over each other would never end."""
    declared = cv.Method(kind).family.declared()
    flags = [name for name, option in declared.items() if name.startswith(("Use", "Sampling")) and not option.numeric]
    ranges = {"BDT": {}, "MLP": {"Sampling": cv.Range(0.5, 1), "ConvergenceTests": cv.Range(-1, 5)}}[kind]
    space = Space(cv.Method(kind, **dict.fromkeys(flags, cv.Choice(True, False)), **ranges), EVENTS)
    assert len(space.centre()) >= 4


@pytest.mark.parametrize(
    ("method", "name"),
    [
        (cv.BDT("AdaBoostR2"), "BoostType"),
        (cv.BDT("RegressionVariance", BoostType=cv.Choice("AdaBoost", "Bagging")), "SeparationType"),
        (
            cv.BDT(
                UseRandomisedTrees=cv.Choice(False, True),
                UsePoissonNvars=cv.Choice(True, False),
                UseNvars=cv.Range(1, 4),
            ),
            "UseNvars",
        ),
        (cv.BDT("CostComplexity"), "PruneStrength"),
        (cv.BDT("CostComplexity", PruneStrength=cv.Choice(0, 500)), "PruneStrength"),  # each for its own reason
        (cv.BDT("ExpectedError:PruneStrength=-1"), "PruneStrength"),
        (cv.BDT(PRUNING + "-1:PruningValFraction=0.7"), "PruningValFraction"),
        (cv.BDT(NNodesMax=1), "NNodesMax"),
        (cv.BDT(nEventsMin=100), "nEventsMin"),  # enough for all events, but not for a fold
        (cv.BDT("Grad:Shrinkage=0"), "Shrinkage"),
        (cv.BDT("Bagging:BaggedSampleFraction=0.001"), "BaggedSampleFraction"),
        (cv.BDT(NbinsMVAPdf=20), "NbinsMVAPdf"),
        (cv.BDT("DoPreselection:!UseYesNoLeaf"), "DoPreselection"),
        (cv.MLP("GA"), "TrainingMethod"),
        (cv.MLP("BFGS:Tau=1"), "Tau"),
        (cv.MLP("Sampling=0.05:SamplingTesting"), "Sampling"),
        (cv.MLP(score="signed"), "score"),
        (cv.SVM("MultiGauss:GammaList=0,0,0"), "GammaList"),
        (cv.Method("KNN", "UseLDA"), "UseLDA"),
        (cv.Method("KNN", nkNN=250), "nkNN"),
        (cv.Method("PDERS", DeltaFrac=0), "DeltaFrac"),
        (cv.Method("Likelihood", NAvEvtPerBin=0), "NAvEvtPerBin"),
    ],
    ids=repr,
)
def test_a_combination_that_cannot_train_is_refused(method, name):
    with pytest.raises(cv.InputError) as refusal:
        cv.Study(EVENTS, {"m": method})
    assert refusal.value.place == f"methods.m.{name}"


@pytest.mark.parametrize(
    ("method", "name"),
    [
        (cv.BDT(BoostType=cv.Choice("Grad", "AdaBoostR2")), "BoostType"),
        (cv.BDT("CostComplexity", PruneStrength=cv.Range(0, 50)), "PruneStrength"),
        (cv.BDT("CostComplexity", PruneStrength=cv.Range(1, 500)), "PruneStrength"),
        (cv.BDT(PruneMethod=cv.Choice("NoPruning", "ExpectedError"), PruneStrength=cv.Range(-1, 9)), "PruneStrength"),
        (cv.BDT(NNodesMax=cv.Range(0, 20)), "NNodesMax"),
        (cv.BDT(DoPreselection=cv.Choice(False, True), UseYesNoLeaf=cv.Choice(True, False)), "DoPreselection"),
        (cv.MLP(TrainingMethod=cv.Choice("BP", "BFGS"), Tau=cv.Choice(3, 1)), "Tau"),
        (cv.Method("KNN", nkNN=cv.Range(5, 250)), "nkNN"),
    ],
    ids=repr,
)
def test_a_fault_that_only_some_trials_meet_is_a_warning(method, name):
    said = cv.Study(EVENTS, {"m": method}).warnings
    assert any(warning.startswith(f"m: some trials may fail on {name}") for warning in said)


def test_what_trains_all_the_same_gets_only_a_warning():
    fast = cv.BDT("UseRandomisedTrees:!UsePoissonNvars:UseNvars=4", engine="fast")
    assert "fewer than 3 bins" in warnings(cv.Method("Likelihood", NAvEvtPerBin=100))[0]
    assert warnings(fast) == ["UseNvars=4 is more than the 3 variables that there are"]


@pytest.mark.parametrize("score", [None, "rank"])
@pytest.mark.parametrize("boosts", list(itertools.permutations(["Grad", "AdaBoost"])))
@pytest.mark.parametrize("votes", list(itertools.permutations([True, False])))
def test_members_on_two_scales_are_refused_in_any_order(boosts, votes, score):
    method = cv.BDT(BoostType=cv.Choice(boosts), UseYesNoLeaf=cv.Choice(votes), score=score)
    with pytest.raises(cv.InputError, match="score's range"):
        cv.Study(EVENTS, {"m": method}, search=cv.Search(select="per_fold"))
