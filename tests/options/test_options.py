"""Options as keywords and as TMVA's strings."""

import re

import pytest
from helpers import blob_events

import tmvacv as cv
from tmvacv._root.factory import declared_options
from tmvacv._root.session import root
from tmvacv.methods.space import Space


def space(method, **keywords):
    return Space(method, blob_events(50, **keywords))


def parameters(method, **keywords):
    searched = space(method, **keywords)
    return searched.setting(searched.centre()).parameters


@pytest.mark.parametrize("kind", ["BDT", "MLP", "SVM"])
def test_we_know_exactly_the_options_that_tmva_declares(kind):
    theirs, ours = declared_options(kind), cv.Method(kind).family.declared()
    assert set(ours) - {"layers", "neurons"} == set(theirs)
    for name, default in theirs.items():
        if default:
            value = cv.Method(kind, **{name: default}).options.get(name)
            assert cv.Method(kind).family.tmva_defaults().get(name, value) == value


def test_pasted_string_equals_keywords():
    pasted = cv.BDT('"!H:V=kFALSE:ntrees=1e2: MinNodeSize=2.5%:"\n  "grad:UseBaggedBoost::MaxDepth=2";', MaxDepth=4)
    typed = cv.BDT(H=False, V=False, NTrees=100, MinNodeSize=2.5, BoostType="Grad", UseBaggedBoost=True, MaxDepth=4)
    assert pasted.options == typed.options


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: cv.BDT(NTrees="abc"), 'NTrees: expected a whole number, got "abc"'),
        (lambda: cv.BDT(NTrees=2.5), "expected a whole number"),
        (lambda: cv.BDT(NTrees=True), "expected a whole number"),
        (lambda: cv.BDT("NTrees=0"), "must be at least 1"),
        (lambda: cv.BDT("NTree=10"), 'NTree: BDT has no such option; did you mean "NTrees"'),
        (lambda: cv.BDT("NTrees"), "needs a value"),
        (lambda: cv.BDT(NTrees=5, ntrees=6), "given twice"),
        (lambda: cv.BDT(BoostType="Gradient"), 'did you mean "Grad"'),
        (lambda: cv.BDT(MinNodeSize="60%"), "must be below 50"),
        (lambda: cv.BDT(Shrinkage="0,1"), "write decimals with a point"),
        (lambda: cv.BDT("Shrinkage=0,1"), "write decimals with a point"),
        (lambda: cv.BDT("NTrees=1e12"), "must be at most"),
        (lambda: cv.BDT(MaxDepth=[2, 3]), "make them choices"),
        (lambda: cv.BDT(MaxDepth=cv.Range(2, 6.5)), "expected a whole number"),
        (lambda: cv.BDT(BoostType=cv.Range(1, 2)), "takes no range"),
        (lambda: cv.BDT(Shrinkage=cv.Range(0.1, 1)), "no effect with BoostType=AdaBoost"),
        (lambda: cv.BDT("nEventsMin=150", MinNodeSize=cv.Range(1, 5)), "MinNodeSize: .* nEventsMin=150, its old"),
        (lambda: cv.BDT(NegWeightTreatment=cv.Choice("Pray", "IgnoreNegWeightsInTraining")), "list the method twice"),
        (lambda: cv.SVM(Tune=True), 'Tune: .* write "tune" in lower case'),
        (lambda: cv.BDT(Boost_Num=3), "Boost method"),
        (lambda: cv.BDT(VarTransform="N,Q"), 'VarTransform: "Q" is not known'),
        (lambda: cv.BDT(VarTransform=cv.Choice("N", "D(x9)")), '"x9" is not a variable'),
        (lambda: cv.BDT(engine="quick"), "engine"),
        (lambda: cv.MLP(HiddenLayers="2*N"), "expected a number of neurons"),
        (lambda: cv.MLP(HiddenLayers="N-3"), "leaves no neuron"),
        (lambda: cv.MLP(HiddenLayers=5, layers=2), "either this or layers"),
        (lambda: cv.SVM(Kernel="Gauss"), "Kernel"),
        (lambda: cv.SVM(Kernel="MultiGauss", GammaList="1,2"), "has 2 values for 3 variables"),
        (lambda: cv.SVM(Kernel=cv.Choice("RBF", "Sum")), "KernelList: Kernel=Sum needs one"),
        (lambda: cv.SVM(Kernel="Sum", KernelList="RBF*Polynomial"), r'joins its kernels with "\+"'),
        (lambda: cv.SVM(C=cv.Range(0, 1, log=True)), "must start above 0"),
        (lambda: cv.SVM(C=cv.Range(2, 1)), "low must be below high"),
        (lambda: cv.Method("BTD"), "type"),
        (lambda: cv.Method("Cuts"), "no score"),
        (lambda: cv.Method("KNN", nkNN="many"), "expected a whole number"),
    ],
)
def test_bad_options_are_refused_before_training(make, message):
    with pytest.raises(cv.InputError, match=message):
        space(make())


def test_networks_and_svms_normalise_unless_told_otherwise():
    assert parameters(cv.MLP())["VarTransform"] == parameters(cv.SVM())["VarTransform"] == "N"
    assert "VarTransform" not in parameters(cv.SVM(VarTransform="None")) | parameters(cv.BDT())


def test_tune_fills_in_only_what_is_missing_and_matters():
    assert list(space(cv.SVM(Kernel="MultiGauss", C=3, tune=True)).axes) == [f"GammaList[{j}]" for j in range(3)]
    assert set(space(cv.BDT(BoostType="Grad", NTrees=50, tune=True)).axes) == {
        "MaxDepth",
        "MinNodeSize",
        "nCuts",
        "Shrinkage",
    }
    assert "layers" not in space(cv.MLP(HiddenLayers="N", tune=True)).axes
    old = space(cv.BDT("BoostType=Grad:nEventsMin=150:NNodesMax=5:UseBaggedGrad:GradBaggingFraction=0.5", tune=True))
    assert list(old.axes) == ["NTrees", "nCuts", "Shrinkage"]
    assert "nCuts" not in space(cv.BDT(engine="fast", tune=True)).axes


def test_the_order_of_options_steers_nothing():
    options = {"Shrinkage": cv.Range(0.1, 1), "BoostType": "Grad", "MaxDepth": cv.Range(2, 5), "NTrees": 9}
    one, other = space(cv.BDT(**options)), space(cv.BDT(**dict(reversed(options.items()))))
    assert list(one.axes) == list(other.axes)
    assert repr(one.setting(one.centre())) == repr(other.setting(other.centre()))


def test_an_option_without_effect_is_pointed_out():
    assert "GammaList has no effect with Kernel=RBF" in space(cv.SVM(GammaList=[1, 2, 3])).warnings[0]


def test_physical_priors_stop_a_bdt_from_balancing():
    assert parameters(cv.BDT(), balance=False) == {"SkipNormalization": True}


@pytest.mark.slow
def test_tmva_judges_the_options_that_we_cannot():
    study = cv.Study(blob_events(), {"bayes": cv.Method("Likelihood", "NSmoothh=3")})
    with pytest.raises(cv.InputError, match=r"methods.bayes: TMVA refuses the options: .*NSmoothh"):
        study.check()


def test_tmva_judges_every_choice():
    study = cv.Study(blob_events(), {"bayes": cv.Method("Likelihood", PDFInterpol=cv.Choice("Spline1", "Spline4"))})
    with pytest.raises(cv.InputError, match=r"TMVA refuses the options: .*Spline4"):
        study.check()


@pytest.mark.parametrize(
    ("kind", "string", "means", "warning"),
    [
        ("BDT", "MaxDepth=3:maxdepth=4", {"MaxDepth": 4}, "MaxDepth is given twice: 4 counts, and not 3"),
        ("BDT", "Grad:BoostType=Bagging", {"BoostType": "Bagging"}, "Bagging counts, and not Grad"),
        ("BDT", "NNodesMax=15:MaxDepth=5", {"NNodesMax": 15}, "MaxDepth has no effect with NNodesMax=15"),
        ("BDT", "MinNodeSize=1%:nEventsMin=9", {"nEventsMin": 9}, "MinNodeSize has no effect with nEventsMin=9"),
        (
            "BDT",
            "Bagging:GradBaggingFraction=0.9:BaggedSampleFraction=0.3",
            {"BoostType": "Bagging", "BaggedSampleFraction": 0.3},
            "BaggedSampleFraction counts",
        ),
        (
            "BDT",
            "Bagging:GradBaggingFraction=0.2:BaggedSampleFraction=0.3:GradBaggingFraction=0.2",
            {"BoostType": "Bagging", "GradBaggingFraction": 0.2},
            "GradBaggingFraction counts",
        ),
        ("BDT", "NTrees=100MaxDepth=2", {"NTrees": 100}, "NTrees=100MaxDepth=2 counts as 100"),
        ("BDT", "MaxDepth=-1", {"MaxDepth": 100_000}, "MaxDepth=-1 counts as 100000"),
        ("KNN", "nkNN=0", {"nkNN": 10}, "nkNN=0 counts as 10"),
        ("SVM", "MaxIter=0:VarTransform=None", {"MaxIter": 1}, "MaxIter=0 counts as 1"),
        ("SVM", "Order=0:VarTransform=None", {}, "Order has no effect"),
        ("MLP", "ResetStep=0:VarTransform=None", {"ResetStep": 0}, "ResetStep has no effect"),
        ("BDT", "MaxDepth=3.7", {"MaxDepth": 3}, "counts as 3"),
        ("BDT", "Shrinkage=0:NTrees=9", {"NTrees": 9}, "Shrinkage has no effect"),
        ("BDT", "~MinNodeSize=2.5%%:NTrees=:UseNvars=0:nCuts=-5", {"MinNodeSize": 2.5, "nCuts": -1}, None),
        ("MLP", "HiddenLayers=N*2,2*N:VarTransform=G,", {"HiddenLayers": "N,2", "VarTransform": "G"}, "counts as N,2"),
        ("SVM", "Tune=Gamma:VarTransform=None", {"Tune": "Gamma"}, "Tune has no effect"),
    ],
)
def test_a_string_that_tmva_trains_with_means_what_it_does_there(kind, string, means, warning):
    method = cv.Method(kind, string)
    assert parameters(method) == means
    assert [warning in said for said in space(method).warnings] == ([True] if warning else [])


@pytest.mark.parametrize("spelling", ["kBDT", "TMVA::Types::kBDT", "ROOT.TMVA.Types.kBDT", "Types::EMVA::kBDT", "bdt"])
def test_a_type_may_be_spelt_as_in_a_macro(spelling):
    assert cv.Method(spelling).type == "BDT"


def test_every_method_of_tmva_is_taken_or_named_as_unsupported():
    names = [name for name in dir(root().TMVA.Types.EMVA) if re.fullmatch(r"k[A-Z]\w+", name) and name != "kMaxMethod"]
    assert {"kKNN", "kDNN", "kPyKeras"} <= set(names)
    for name in names:
        try:
            assert cv.Method(name).type == name[1:]
        except cv.InputError as refusal:
            assert f"TMVA's {name[1:]} is not supported" in str(refusal)


@pytest.mark.parametrize(("given", "hint"), [("BTD", '"BDT"'), ("BDTG", '"BDT"'), ("ANN", "choose from BDT, MLP")])
def test_an_unknown_type_gets_no_far_fetched_hint(given, hint):
    with pytest.raises(cv.InputError, match=hint):
        cv.Method(given)
