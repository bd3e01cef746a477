"""Each kernel against its formula and against libsvm, for each engine, whichever class is the larger."""

import functools
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from helpers import blobs, stock_scores
from scipy.special import expit
from sklearn.svm import SVC

import tmvacv as cv
from tmvacv.models.scorers.compiling import compile_file
from tmvacv.models.scorers.shuffling import scores_with_each_replaced
from tmvacv.models.tmva_xml.weight_file import WeightFile

pytestmark = pytest.mark.slow

GAMMAS = np.array([0.2, 0.9, 0.05])


def rbf(a, b):
    return np.exp(-0.4 * np.square(a[:, None] - b).sum(axis=2))


def multi(a, b):
    return np.exp(-np.square(a[:, None] - b) @ GAMMAS)


def polynomial(a, b):
    return (a @ b.T + 0.7) ** 3


GAUSS, MULTI, POLY = {"Gamma": 0.4}, {"GammaList": list(GAMMAS)}, {"Order": 3, "Theta": 0.7}
KERNELS = {
    "rbf": (rbf, {"Kernel": "RBF", **GAUSS}),
    "multi": (multi, {"Kernel": "MultiGauss", **MULTI}),
    "poly": (polynomial, {"Kernel": "Polynomial", **POLY}),
    "summed": (
        lambda a, b: rbf(a, b) + polynomial(a, b),
        {"Kernel": "Sum", "KernelList": "RBF+Polynomial", **GAUSS, **POLY},
    ),
    "product": (
        lambda a, b: multi(a, b) * polynomial(a, b),
        {"Kernel": "Prod", "KernelList": "MultiGauss*Polynomial", **MULTI, **POLY},
    ),
    "gaussians": (
        lambda a, b: rbf(a, b) * multi(a, b),
        {"Kernel": "Prod", "KernelList": ["RBF", "MultiGauss"], **GAUSS, **MULTI},
    ),
}


@pytest.fixture(scope="module", params=["tmva 0.2", "tmva 0.8", "fast 0.2", "fast 0.8"])
def run(request, tmp_path_factory):
    engine, signal = request.param.split()
    x, label, weight = blobs(500, signal=float(signal))
    x = (x - x.mean(axis=0)) / x.std(axis=0) / 2
    weight = weight * np.where(label, 1e-3, 50)
    weight[::25] *= -1
    events = cv.Events.from_arrays(x, label, weight=weight)
    svm = functools.partial(cv.SVM, engine=engine)
    methods = {
        name: svm(VarTransform="None", C=2, Tol=1e-4, MaxIter=20000, **options)
        for name, (_, options) in KERNELS.items()
    }
    methods["gauss_product"] = svm(VarTransform="G", Kernel="Prod", KernelList="RBF*Polynomial", Order=2, C=0.1)
    return events, cv.Study(events, methods, split=cv.KFold(2), importance=False).run(
        tmp_path_factory.mktemp("svm") / "run", report=False, quiet=True
    )


@pytest.mark.parametrize("name", KERNELS)
def test_score_is_the_kernel_formula(name, run):
    events, result = run
    member = result[name].members[0]
    weights = ET.parse(member.path).find("Weights")
    rows = np.array([node.text.split() for node in weights.findall("SupportVector")], float)
    decision = KERNELS[name][0](events.x.astype(float), rows[:, 4:]) @ (rows[:, 1] * rows[:, 2])
    expected = expit(float(weights.get("fBparm")) - decision)
    np.testing.assert_allclose(member.predict(events.x), expected, atol=5e-5)
    if name != "product":
        np.testing.assert_allclose(stock_scores(member.path, member.variables, events.x), expected, atol=5e-5)


@pytest.mark.parametrize("name", KERNELS)
def test_training_matches_libsvm_with_balanced_costs(name, run):
    events, result = run
    scores, x, kernel = result.scores, events.x.astype(float), KERNELS[name][0]
    train = ~scores["is_test"] & (scores["fold"] != 0) & (events.weight > 0)
    label, weight = events.label[train], events.weight[train]
    cost = weight / np.bincount(label, weight)[label] * len(label) / 2
    oracle = SVC(C=2, kernel="precomputed", tol=1e-6).fit(kernel(x[train], x[train]), label, sample_weight=cost)
    expected = expit(oracle.decision_function(kernel(x, x[train])))
    # TMVA's solver works in float32, and stops short of the optimum on the ill-conditioned polynomial.
    tolerance = 1e-3 if result[name].summary["engine"] == "fast" else 2e-2 if name == "poly" else 5e-3
    np.testing.assert_allclose(result[name].members[0].predict(x), expected, atol=tolerance)


@pytest.mark.parametrize("name", ["product", "gauss_product"])
def test_product_kernel_works_through_tmvacv_and_is_refused_by_a_reader(name, run, capfd):
    events, result = run
    method, scores = result[name], result.scores
    assert not list(result.directory.glob(f"models/{name}/*.weights.xml"))
    assert sum(warning.startswith(f"{name}:") and "as a sum" in warning for warning in result.warnings) == 1
    members = np.array([member.predict(events.x) for member in method.members])
    np.testing.assert_allclose(method.average.predict(events.x), members.mean(axis=0), atol=1e-12)
    np.testing.assert_allclose(method.routed.predict(events.x, fold=scores["fold"]), scores[name], atol=1e-9)
    for model, fold in ((method.best, None), (method.average, None), (method.routed, [0])):
        assert not model.reader_compatible
        with pytest.raises(Exception, match="BookMVA"):
            stock_scores(model.path, model.variables, events.x[:1], fold)
        assert "AStockReaderWouldMisreadThisFile" in capfd.readouterr().out


def test_user_is_told_that_negative_weights_are_left_out(run):
    assert any("leaves out those 20 events" in warning for warning in run[1].warnings)
    with pytest.raises(cv.InputError, match="negative weights wreck an SVM"):
        cv.SVM(negative_weights="keep")


def test_routing_by_id_is_refused_when_folds_did_not_come_from_ids(run):
    with pytest.raises(cv.InputError, match="did not come from event ids"):
        run[1]["rbf"].routed.predict(run[0].x[:1], event_id=[5])


@pytest.mark.parametrize("mix", [np.eye(3), np.ones((3, 3)) + np.eye(3)], ids=["apart", "mixed"])
@pytest.mark.parametrize("name", ["rbf", "multi", "summed"])
def test_replacing_each_input_gives_the_scores_of_those_events(name, mix, run):
    model, x, others = run[1][name].members[0], run[0].x[:40].copy(), run[0].x[40:80]
    x[0, 1] = 0 if name == "summed" else -999

    def transform(rows):
        return (rows @ mix / mix.max()).astype(np.float32)

    member = compile_file(WeightFile.parse(model.path.read_bytes()))
    variants = [np.where(np.arange(3) == j, others, x) for j in (-1, 0, 1, 2)]
    expected = [stock_scores(model.path, model.variables, transform(rows)) for rows in variants]
    np.testing.assert_allclose(list(scores_with_each_replaced(transform, member, x, others)), expected, atol=5e-5)
