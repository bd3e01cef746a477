"""Options with which TMVA would crash, or train something other than was meant."""

import pytest
from helpers import blob_events

import tmvacv as cv

EVENTS = blob_events(600)


def warnings(kind, options, **keywords):
    return cv.Study(EVENTS, {"m": cv.Method(kind, options, **keywords)}).warnings


@pytest.mark.parametrize(
    ("kind", "shared", "doubtful", "sound", "caveat"),
    [
        (
            "BDT",
            "CostComplexity:PruneStrength=-1",
            "UseRandomisedTrees",
            "!UseRandomisedTrees",
            "randomised trees are not pruned",
        ),
        ("BDT", "", "NodePurityLimit=0", "NodePurityLimit=0.4", "every leaf that holds any signal votes for signal"),
        ("BDT", "AdaCost", "Css=2", "Css=0.5", "are meant to lie from 0 to 1"),
        ("MLP", "", "ConvergenceTests=0", "ConvergenceTests=3", "stops the training at its first test"),
        ("MLP", "ConvergenceTests=3", "NCycles=5", "NCycles=50", "when TestRate=10 is above NCycles=5"),
        ("MLP", "ConvergenceTests=3", "ConvergenceImprove=-1", "", "a fifth of the training events is set aside"),
        ("MLP", "", "NeuronInputType=sqsum", "NeuronInputType=sum", "the score cannot fall below 0.5"),
        ("SVM", "Kernel=Prod", "KernelList=RBF*Polynomial", "KernelList=RBF*MultiGauss", "Kernel=Prod as a sum"),
    ],
)
def test_a_doubtful_option_gets_its_caveat_before_any_training(kind, shared, doubtful, sound, caveat):
    assert sum(caveat in warning for warning in warnings(kind, f"{shared}:{doubtful}")) == 1
    assert not warnings(kind, f"{shared}:{sound}")


@pytest.mark.parametrize(
    ("kind", "options", "culprit"),
    [
        ("BDT", "AdaBoostBeta=0", "AdaBoostBeta"),
        ("BDT", "Grad:UseBaggedGrad:GradBaggingFraction=0.001", "GradBaggingFraction"),
        ("BDT", "Bagging:UseNTrainEvents=1", "UseNTrainEvents"),
        ("BDT", "NodePurityLimit=1", "NodePurityLimit"),
        ("BDT", "AdaCost:Css=0:Cbb=0", "Css"),
        ("MLP", "BFGS:ResetStep=0", "ResetStep"),
        ("SVM", "Polynomial:Order=0", "Order"),
        ("KNN", "nkNN=1:UseKernel", "nkNN"),
        ("KNN", "UseKernel:SigmaFact=0", "SigmaFact"),
        ("PDERS", "NEventsMin=500", "NEventsMin"),
        ("Likelihood", "MinNSmooth=5:MaxNSmooth=2", "MinNSmooth"),
    ],
)
def test_an_option_that_gives_no_usable_score_is_refused(kind, options, culprit):
    with pytest.raises(cv.InputError) as refusal:
        warnings(kind, options)
    assert refusal.value.place == f"methods.m.{culprit}"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: cv.BDT("IgnoreNegWeightsInTraining", negative_weights="keep"), "the TMVA options say to ignore them"),
        (lambda: cv.BDT(IgnoreNegWeightsInTraining=cv.Choice(True, False)), "cannot be tuned"),
        (
            lambda: cv.BDT(BaggedSampleFraction=cv.Range(0.3, 1), GradBaggingFraction=0.5),
            "is the same option as GradBaggingFraction, which would override it",
        ),
        (lambda: cv.Method("Likelihood", PDFInterpol="KDE:Nbins=3"), "holds a colon, which ends an option"),
        (lambda: cv.Range(1, 10, step=4), "does not lead from 1 to 10"),
        (lambda: cv.Range(1, 10, step=3, log=True), "cannot go with log"),
    ],
)
def test_options_of_which_a_part_would_be_ignored_are_refused(make, message):
    with pytest.raises(cv.InputError, match=message):
        make()


def test_a_score_that_ignores_the_classes_sizes_has_no_error_rate_without_balance():
    method, search = {"m": cv.Method("PDERS")}, cv.Search(metric="error_rate")
    with pytest.raises(cv.InputError, match="its score is a rank"):
        cv.Study(blob_events(balance=False), method, search=search)
    assert cv.Study(EVENTS, method, search=search).fits
