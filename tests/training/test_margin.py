"""`average: margin`: the average is one plain classifier, and every number is that file's."""

import numpy as np
import pytest
import uproot
from helpers import blob_events, run_once, stock_scores
from scipy.special import expit, logit
from shared import categories, tasks
from sklearn.metrics import roc_auc_score

import tmvacv as cv

pytestmark = pytest.mark.slow

GRAD = {"BoostType": "Grad", "NTrees": 15, "Shrinkage": 0.4}
# Each with its score as a margin, and the reverse.
ODDS, TANH, SAME = (logit, expit), (np.arctanh, np.tanh), (np.asarray, np.asarray)
METHODS = {
    "grad": (cv.BDT(**GRAD, engine="fast"), TANH),
    "stock_grad": (cv.BDT(**GRAD, VarTransform="D"), TANH),
    "ada": (cv.BDT(NTrees=12, engine="fast"), SAME),
    "stock_real": (cv.BDT(NTrees=12, BoostType="RealAdaBoost", UseFisherCuts=True), SAME),
    "bagged": (cv.BDT(NTrees=12, BoostType="Bagging", engine="fast"), SAME),
    "mlp": (cv.MLP(engine="fast", NCycles=20, HiddenLayers="4,3"), ODDS),
    "stock_mlp": (cv.MLP(NCycles=20, HiddenLayers="4"), ODDS),
    "svm": (cv.SVM(engine="fast", Kernel="MultiGauss", GammaList=[1, 2, 3]), ODDS),
    "stock_svm": (cv.SVM(Kernel="Polynomial", Order=2), ODDS),
    "fisher": (cv.Method("Fisher", CreateMVAPdfs=True, NbinsMVAPdf=20), SAME),
    "ld": (cv.Method("LD"), SAME),
}
STUDY = {"split": cv.KFold(3), "average": "margin", "importance": False}


@pytest.fixture(scope="module")
def merged(tmp_path_factory):
    events = blob_events()
    study = cv.Study(events, {name: method for name, (method, _) in METHODS.items()}, **STUDY)
    return events, run_once(study, "margin", tmp_path_factory)


@pytest.mark.parametrize("name", METHODS)
def test_the_average_is_one_classifier_with_the_mean_margin(name, merged):
    (events, result), (method, (margin, score)) = merged, METHODS[name]
    average, routed, test = result[name].average, result[name].routed, result.scores["is_test"].astype(bool)
    assert average.file.kind == method.type and average.path.name == "average.weights.xml"
    members = [stock_scores(member.path, member.variables, events.x) for member in result[name].members]
    scores = stock_scores(average.path, average.variables, events.x)
    np.testing.assert_allclose(scores, score(np.mean(margin(members), axis=0)), atol=2e-5)
    np.testing.assert_allclose(stock_scores(routed.path, routed.variables, events.x, fold=[-1] * len(test)), scores)
    np.testing.assert_allclose(result.scores[f"{name}_average"][test], scores[test], atol=1e-6)
    np.testing.assert_allclose(result.stored.of_model(name, "average").scores, scores, atol=1e-6)
    auc = roc_auc_score(events.label[test], scores[test], sample_weight=events.weight[test])
    assert result[name].test["average"]["auc"]["value"] == pytest.approx(auc, abs=3e-4)
    assert result[name].summary["averaging"]["margin"]["auc"]["value"] == result[name].test["average"]["auc"]["value"]


def test_the_average_does_not_take_over_the_pdfs_of_a_member(merged):
    fisher, x = merged[1]["fisher"], merged[0].x[:5]
    assert (stock_scores(fisher.best.path, fisher.best.variables, x, call="GetProba") >= 0).all()
    assert (stock_scores(fisher.average.path, fisher.average.variables, x, call="GetProba") == -1).all()


def test_a_transformed_forest_earns_a_warning(merged):
    warned = [warning.split(":")[0] for warning in merged[1].warnings if "CMSSW" in warning]
    assert warned == ["stock_grad"]


def test_members_whose_scores_are_rounded_to_one_keep_their_margins():
    events = blob_events(300)
    steep = cv.BDT(engine="fast", BoostType="Grad", NTrees=100, Shrinkage=20, MinNodeSize=0.5, MaxDepth=2)
    result = cv.Study(events, {"m": steep}, **STUDY).run("run", report=False, quiet=True)
    average = result["m"].average
    assert (np.abs(result["m"].best.predict(events.x)) == 1).any()
    scores = stock_scores(average.path, average.variables, events.x)
    np.testing.assert_allclose(result.stored.of_model("m", "average").scores, scores, atol=1e-6)


def test_categories_and_their_report(jet_files):
    events = categories.read_events(jet_files[0])
    result = cv.Study(events, {"m": cv.BDT(**GRAD, engine="fast")}, **STUDY).run("run", quiet=True)
    assert {part["m"].average.file.kind for part in result.categories.values()} == {"BDT"}
    average, rows = result["m"].average, result.scores["is_test"].astype(bool) & (events.category >= 0)
    scores = stock_scores(average.path, average.variables, events.x[rows], category=events.category[rows])
    np.testing.assert_allclose(result.scores["m_average"][rows], scores, atol=1e-6)
    assert "mean − margin" in result.table(full=True) and not [w for w in result.warnings if "report" in w]
    assert uproot.open("run/TMVA.root").keys()


def test_several_classes_against_the_rest():
    events = tasks.events_of("classes")
    methods = {"svm": cv.SVM(engine="fast"), "grad": cv.BDT(**GRAD, engine="fast")}
    result = cv.Study(events, methods, **STUDY).run("run", report=False, quiet=True)
    test, one = result.scores["is_test"].astype(bool), result["svm"].model("average_other")
    assert one.file.kind == "SVM" and result["grad"].average.file.kind == "BDT"
    scores = stock_scores(one.path, one.variables, events.x[test])
    np.testing.assert_allclose(result.scores["svm_average_other"][test], scores, atol=1e-6)


@pytest.mark.parametrize(
    ("method", "select", "message"),
    [
        (cv.Method("KNN"), "mean", "methods.m: the members of a KNN make no one classifier"),
        (cv.BDT(DoPreselection=True), "mean", "m.DoPreselection: must be False with average: margin"),
        (cv.MLP(NeuronInputType="abssum"), "mean", "m.NeuronInputType: must be sum"),
        (cv.BDT(tune=True), "per_fold", "m.BoostType: must be the same for all members"),
        (cv.SVM(Gamma=cv.Range(1, 2)), "per_fold", "m.Gamma: must be the same for all members"),
        (cv.MLP(layers=cv.Range(1, 2)), "per_fold", "share their NeuronType and their number of layers"),
    ],
)
def test_what_cannot_be_merged_is_refused_before_training(method, select, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Study(blob_events(), {"m": method}, search=cv.Search(select=select), **STUDY)
