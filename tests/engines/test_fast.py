"""The fast engines beside TMVA and libsvm."""

import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from helpers import blob_events, blobs, stock_scores
from scipy.special import expit
from shared.studies import FAST, quiet_run, trained
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

import tmvacv as cv

GRAD = "BoostType=Grad:NTrees=60:Shrinkage=0.15:MinNodeSize=2.5%"
OPTIONS = {
    "grad": ("BDT", GRAD),
    "bagged": ("BDT", f"{GRAD}:UseBaggedBoost:BaggedSampleFraction=0.5"),
    "randomised": ("BDT", f"{GRAD}:UseRandomisedTrees:UseNvars=2:!UsePoissonNvars"),
    "ada": ("BDT", "NTrees=60:MinNodeSize=2.5%"),
    "svm": ("SVM", "Gamma=1:C=2"),
    "mlp": ("MLP", "NCycles=40:HiddenLayers=N+3"),
}


@pytest.fixture(scope="module", params=["weighted", "rare signal", "negative weights"])
def both_engines(request, tmp_path_factory):
    x, label, weight = blobs(5000, signal=0.12 if request.param == "rare signal" else 0.5, width=4)
    weight *= np.where(label, 1e-2, 30)
    if request.param == "negative weights":
        weight[::8] *= -1
    methods = {
        f"{name}_{engine}": cv.Method(kind, options, engine=engine)
        for name, (kind, options) in OPTIONS.items()
        for engine in ("tmva", "fast")
    }
    events = cv.Events.from_arrays(x, label, weight=weight)
    return quiet_run(events, methods, tmp_path_factory.mktemp("both") / "run", split=cv.KFold(2, test=0))


@pytest.mark.slow
@pytest.mark.parametrize("name", OPTIONS)
def test_quality_and_scale_are_those_of_tmva(name, both_engines):
    x, label, weight = blobs(20_000, seed=5, width=4)
    ours, theirs = (both_engines[f"{name}_{engine}"].average.predict(x) for engine in ("fast", "tmva"))
    assert roc_auc_score(label, ours, sample_weight=weight) > roc_auc_score(label, theirs, sample_weight=weight) - 0.003
    assert np.corrcoef(ours, theirs)[0, 1] > 0.93
    assert abs(ours.mean() - theirs.mean()) < 0.25 * theirs.std()  # the classes were balanced alike
    assert 0.75 < ours.std() / theirs.std() < 1.3


def test_trees_keep_to_their_number_depth_and_node_size(tmp_path):
    x, label, _ = blobs(2000)
    methods = {
        kind: cv.BDT(engine="fast", BoostType=kind, NTrees=7, MaxDepth=4, MinNodeSize=10)
        for kind in ("Grad", "AdaBoost")
    }
    result = quiet_run(cv.Events.from_arrays(x, label), methods, tmp_path / "run", split=cv.KFold(2, test=0))
    trained = x[result.scores["fold"] != 0]

    def leaves(node, rows, depth=0):
        if not len(node):
            return [(depth, len(rows))]
        above = rows[:, int(node.get("IVar"))] >= np.float32(node.get("Cut"))
        return leaves(node[0], rows[~above], depth + 1) + leaves(node[1], rows[above], depth + 1)

    for name in methods:
        trees = ET.parse(result[name].members[0].path).findall(".//BinaryTree")
        assert len(trees) == 7
        depths, sizes = zip(*leaves(trees[0][0], trained), strict=True)
        assert 3 <= max(depths) <= 4
        assert 0.09 * len(trained) <= min(sizes) < 0.2 * len(trained)


def test_inputs_that_sit_on_a_cut_go_the_same_way_in_a_reader(tmp_path):
    random = np.random.default_rng(0)
    steps = np.array([-999, -1e-30, 0, 1e-30, 1, 1 + 2**-23, 2**24, 2**24 + 2], np.float32)
    index = random.integers(len(steps), size=(1500, 2))
    x, label = steps[index], random.random(len(index)) < 0.2 + 0.6 * (index[:, 0] % 2)
    bdt = cv.BDT(engine="fast", BoostType="Grad", NTrees=cv.Choice(20, 40), Shrinkage=0.3)
    method = quiet_run(cv.Events.from_arrays(x, label), {"bdt": bdt}, tmp_path / "run")["bdt"]
    # The trial was measured on the grower's own sums, and the members through their files.
    np.testing.assert_allclose(
        method.summary["search"]["trials"][0]["folds"], method.validation["auc"]["folds"], atol=1e-3
    )
    scores = stock_scores(method.average.path, method.average.variables, np.column_stack([steps, steps]))
    assert ((scores > 0) == np.arange(len(steps)) % 2).all()


def test_an_svm_larger_than_its_working_set_is_libsvms(tmp_path):
    x, label, weight = blobs(6000, signal=0.3)
    events = cv.Events.from_arrays(x, label, weight=weight)
    svm = cv.SVM(engine="fast", VarTransform="None", Gamma=0.5, C=5, Tol=1e-4)
    result = quiet_run(events, {"svm": svm}, tmp_path / "run", split=cv.KFold(2, test=0))
    train = result.scores["fold"] != 0
    cost = weight[train] / np.bincount(label[train], weight[train])[label[train]] * train.sum() / 2
    oracle = SVC(C=5, gamma=0.5, tol=1e-5).fit(x[train], label[train], sample_weight=cost)
    np.testing.assert_allclose(result["svm"].members[0].predict(x), expit(oracle.decision_function(x)), atol=2e-3)


@pytest.mark.slow
@pytest.mark.parametrize("chain", ["N", "N_Signal(_V2_,_V0_)"])
def test_our_normalisation_is_tmvas(chain, tmp_path):
    events = blob_events()
    # A second step that leaves the first alone has TMVA fit both.
    methods = {
        name: cv.MLP(engine="fast", NCycles=2, VarTransform=steps)
        for name, steps in (("ours", chain), ("tmvas", f"{chain},D"))
    }
    result = quiet_run(events, methods, tmp_path / "run")
    ours, theirs = (
        [
            [float(node.get(end)) for end in ("Index", "Min", "Max")]
            for node in ET.parse(result[name].best.path).iter("Range")
        ]
        for name in methods
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-7)


@pytest.mark.slow
def test_fast_engines_train_without_root_and_lightgbm(tmp_path, monkeypatch):
    for module in ("ROOT", "lightgbm"):
        (tmp_path / f"{module}.py").write_text(f"raise SystemExit('{module} was imported')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=":")
    script = """
import numpy as np, tmvacv as cv
x = np.random.default_rng(0).normal(size=(400, 2))
events = cv.Events.from_arrays(x, x[:, 0] + np.sin(9 * x[:, 1]) > 0)
methods = {"b": cv.BDT(NTrees=9, engine="fast"), "m": cv.MLP(NCycles=90, engine="fast"), "s": cv.SVM(engine="fast")}
result = cv.Study(events, methods).run("run", report=False)
print(min(result[name].average.predict(x[x[:, 0] > 1.5]).mean() for name in methods))
"""
    assert float(subprocess.check_output([sys.executable, "-c", script], stderr=subprocess.DEVNULL)) > 0.55


def test_a_tree_of_unlimited_depth_trains_in_the_fast_engine(tmp_path):
    x, label, _ = blobs(600)
    result = trained(cv.Events.from_arrays(x, label), tmp_path, m=cv.BDT("MaxDepth=-1", **FAST))
    assert result["m"].validation["auc"]["value"] > 0.7
