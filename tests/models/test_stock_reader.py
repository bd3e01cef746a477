"""Every kind of model, for every method and transformation, against the stock Reader."""

import gzip

import numpy as np
import pytest
from helpers import blobs, stock_scores

import tmvacv as cv

pytestmark = pytest.mark.slow


K = 3
VARIABLES = ["TMath::Abs(eta) + 1", "lead := Alt$(jet_pt[0],0)/2", 'odd := x<3&&y>"a"']
CHAINS = ["None", "N", "D", "P", "G", "U", "N,D,G", "D_Signal", "G_Background+P_Signal", "N(lead,odd),D(_V0_,lead)"]
BASES = {
    "bdt": lambda **more: cv.BDT(BoostType="Grad", NTrees=8, Shrinkage=0.3, **more),
    "mlp": lambda **more: cv.MLP(NCycles=8, HiddenLayers="N+1", **more),
    "svm": lambda **more: cv.SVM(Gamma=0.5, **more),
}
METHODS = {
    f"{kind}_{i}": base(VarTransform=chain) for kind, base in BASES.items() for i, chain in enumerate(CHAINS)
} | {
    "ada": cv.BDT("!H:!V:NTrees=10:MinNodeSize=2.5%:BoostType=AdaBoost:AdaBoostBeta=0.5:SeparationType=GiniIndex"),
    "real_ada": cv.BDT(NTrees=10, BoostType="RealAdaBoost"),
    "purity": cv.BDT(NTrees=10, UseYesNoLeaf=False),
    "bagging": cv.BDT(NTrees=4, BoostType="Bagging", MaxDepth=30, MinNodeSize=0.1, nCuts=-1),
    "randomised": cv.BDT(NTrees=10, UseRandomisedTrees=True, UseNvars=2, UseBaggedBoost=True),
    "fisher_cuts": cv.BDT(NTrees=5, UseFisherCuts=True, MinLinCorrForFisher=0.1),
    "preselection": cv.BDT(NTrees=5, DoPreselection=True),
    "deprecated": cv.BDT("NTrees=5:nEventsMin=30:UseNTrainEvents=200:BoostType=Grad:UseBaggedGrad:NNodesMax=7"),
    "pdfs": cv.BDT("NTrees=20:CreateMVAPdfs:PDFInterpolMVAPdf=Spline2:NbinsMVAPdf=20:NsmoothMVAPdf=2"),
    "tanh": cv.MLP(NCycles=8, NeuronType="tanh", HiddenLayers="4, N-1"),
    "relu": cv.MLP(NCycles=8, NeuronType="ReLU", layers=2, neurons=6),
    "radial": cv.MLP(NCycles=8, NeuronType="radial"),
    "abssum": cv.MLP(NCycles=1, NeuronInputType="abssum", LearningRate=1e-4),
    "bfgs": cv.MLP(NCycles=8, TrainingMethod="BFGS", UseRegulator=True),
    "mse": cv.MLP(NCycles=8, EstimatorType="MSE"),
    "early_stop": cv.MLP(NCycles=30, ConvergenceTests=2, TestRate=2),
    "multi": cv.SVM(Kernel="MultiGauss", GammaList=[0.5, 2, 1]),
    "multi_default": cv.SVM(Kernel="MultiGauss"),
    "poly": cv.SVM(Kernel="Polynomial", Order=3, Theta=0.5),
    "summed": cv.SVM(Kernel="Sum", KernelList="RBF+MultiGauss+Polynomial", GammaList="1,2,3", Order=2),
    "gaussians": cv.SVM(Kernel="Prod", KernelList="RBF*MultiGauss", Gamma=0.3, GammaList="1,2,3"),
    "fisher": cv.Method("Fisher", VarTransform="G"),
    "ld": cv.Method("LD"),
    "knn": cv.Method("KNN", nkNN=15, VarTransform="D"),
    "likelihood": cv.Method("Likelihood", "!TransformOutput:PDFInterpol=Spline2:NSmoothSig[0]=2:NAvEvtPerBin=20"),
    "likelihood_d": cv.Method("Likelihood", VarTransform="D", NAvEvtPerBin=20),
}
FOR_BOTH_ENGINES = [f"{kind}_{i}" for kind in BASES for i in (0, 1, 6)] + ["svm_9", "ada", "real_ada", "purity"]
FOR_BOTH_ENGINES += ["tanh", "relu", "radial", "multi", "multi_default", "poly", "summed", "gaussians"]
METHODS |= {
    f"fast_{name}": cv.Method(METHODS[name].type, engine="fast", **METHODS[name].options) for name in FOR_BOTH_ENGINES
} | {
    "fast_bagging": cv.BDT(engine="fast", NTrees=4, BoostType="Bagging", MaxDepth=30, MinNodeSize=0.1),
    "fast_randomised": cv.BDT(engine="fast", NTrees=10, UseRandomisedTrees=True, UseNvars=2, UseBaggedBoost=True),
    "fast_stumps": cv.BDT(engine="fast", NTrees=3, BoostType="Grad", MaxDepth=1, UseBaggedBoost=True),
    "fast_linear": cv.MLP(engine="fast", NCycles=8, NeuronType="linear", VarTransform="N_Signal(lead,odd)"),
}


@pytest.fixture(scope="module")
def events():
    x, label, weight = blobs(700)
    ids = 2**40 + 7 * np.random.default_rng(1).permutation(len(x))
    return cv.Events.from_arrays(x, label, weight=weight, event_id=ids, variables=VARIABLES)


@pytest.fixture(scope="module")
def result(events, tmp_path_factory):
    study = cv.Study(events, METHODS, split=cv.KFold(K), importance=False)
    return study.run(tmp_path_factory.mktemp("models") / "run", report=False, workers=2, quiet=True)


@pytest.mark.parametrize("name", METHODS)
def test_stock_reader_agrees_on_members_average_best_and_routed(name, events, result):
    rows = np.arange(0, len(events), 5)
    x, folder = events.x[rows], result.directory / "models" / name
    tolerance = 2e-4 if name.endswith("tanh") else 1e-5  # TMVA's tanh may be an approximation
    same = {"atol": tolerance, "rtol": 0}
    members = np.array([stock_scores(folder / f"fold{i}.weights.xml", VARIABLES, x) for i in range(K)])
    assert np.abs(members[0] - members[1]).max() > 1e-3

    average = stock_scores(folder / "average.weights.xml", VARIABLES, x)
    np.testing.assert_allclose(average, members.mean(axis=0), **same)
    best = int(np.argmax(result[name].validation["auc"]["folds"]))
    np.testing.assert_allclose(stock_scores(folder / "best.weights.xml", VARIABLES, x), members[best], **same)
    fold = np.array([int(event_id) % K for event_id in events.event_id[rows]])
    routed = stock_scores(folder / "routed.weights.xml", VARIABLES, x, fold)
    np.testing.assert_allclose(routed, members[fold, np.arange(len(x))], **same)
    np.testing.assert_allclose(
        stock_scores(folder / "routed.weights.xml", VARIABLES, x, -1 + 0 * fold), average, **same
    )

    method, scores = result[name], result.scores
    np.testing.assert_allclose(method.average.predict(x), average, **same)
    np.testing.assert_allclose([member.predict(x) for member in method.members], members, **same)
    np.testing.assert_allclose(method.routed.predict(x, event_id=events.event_id[rows]), routed, **same)
    np.testing.assert_allclose(scores[name][rows], routed, **same)
    np.testing.assert_allclose(
        scores[f"{name}_average"][rows], np.where(scores["is_test"][rows], average, np.nan), **same
    )


@pytest.mark.parametrize("name", METHODS)
def test_score_stays_on_its_declared_scale(name, result):
    low, high = {"signed": (-1, 1), "probability": (0, 1), "discriminant": (-np.inf, np.inf)}[
        result[name].summary["score"]
    ]
    scores = result.scores[name]
    assert low <= scores.min() and scores.max() <= high
    if name.removeprefix("fast_") not in ("abssum", "radial", "mse", "relu"):  # too few cycles to have learnt much
        assert result[name].validation["error_rate"]["value"] < 0.42


@pytest.mark.parametrize(("index", "label"), [(CHAINS.index("D_Signal"), 1), (CHAINS.index("D"), None)])
def test_transformation_is_fitted_to_its_class_of_the_non_test_events(index, label, events, result):
    import xml.etree.ElementTree as ET

    rows = ~result.scores["is_test"] & (events.label == label if label else True)
    weight = events.weight / np.where(
        events.label, *(events.weight[rows & (events.label == c)].sum() or 1 for c in (1, 0))
    )
    stored = ET.parse(result[f"bdt_{index}"].average.path).findall(".//Matrix")[-1]
    matrix = np.array(stored.text.split(), float).reshape(3, 3)
    covariance = np.cov(events.x[rows] @ matrix.T, rowvar=False, aweights=weight[rows], ddof=0)
    np.testing.assert_allclose(covariance, np.eye(3), atol=1e-4)


@pytest.mark.parametrize("name", ["bdt_4", "knn", "ada"])
def test_predict_is_silent_and_leaves_no_files(name, events, result, empty_working_directory, capfd):
    cv.Model.load(result[name].average.path).predict(events.x[:5])
    assert not list(empty_working_directory.iterdir())
    assert capfd.readouterr() == ("", "")


def test_predict_takes_named_columns_and_marks_missing_inputs(events, result):
    model, x = result["ada"].average, events.x[:4].copy()
    expected = model.predict(x)
    named = {"odd": x[:, 2], "lead": x[:, 1], "TMath::Abs(eta) + 1": x[:, 0], "unused": x[:, 0]}
    np.testing.assert_array_equal(model.predict(named), expected)
    x[1, 2] = expected[1] = np.nan
    np.testing.assert_array_equal(model.predict(x), expected)
    assert model.predict(x[:0]).shape == (0,)


@pytest.mark.parametrize(
    ("role", "keywords", "message"),
    [
        ("routed", {}, "needs either event_id or fold"),
        ("routed", {"fold": K}, "expected −1 to 2, got 3"),
        ("routed", {"event_id": [-4, 1]}, "must not be negative"),
        ("routed", {"event_id": np.array([2**30, 1], np.float32)}, "pass int64"),
        ("average", {"event_id": [1, 2]}, "only a routed model"),
    ],
)
def test_predict_refuses_a_route_that_would_be_wrong(role, keywords, message, events, result):
    with pytest.raises(cv.InputError, match=message):
        getattr(result["ada"], role).predict(events.x[:2], **keywords)


def test_load_reads_gzip_and_names_bad_files(events, result, tmp_path):
    xml = result["ada"].best.path.read_bytes()
    (tmp_path / "a.xml.gz").write_bytes(gzip.compress(xml))
    np.testing.assert_array_equal(
        cv.Model.load(tmp_path / "a.xml.gz").predict(events.x), result["ada"].best.predict(events.x)
    )
    with pytest.raises(cv.InputError, match="expected events × 3"):
        result["ada"].best.predict(events.x[:, :2])
    for content, message in ((xml[:2000], "cut short"), (b"<html/>", "not a TMVA weight file")):
        (tmp_path / "b.xml").write_bytes(content)
        with pytest.raises(cv.InputError, match=message):
            cv.Model.load(tmp_path / "b.xml")
