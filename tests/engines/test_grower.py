"""The fast BDT's trees beside those of TMVA and LightGBM, and its sums beside exact ones."""

import xml.etree.ElementTree as ET

import lightgbm
import numpy as np
import pytest
from helpers import stock_scores
from sklearn.metrics import roc_auc_score

import tmvacv as cv
from tmvacv.engines.bdt import grower
from tmvacv.engines.bdt.binning import bin_events
from tmvacv.engines.bdt.splitting import NEWTON
from tmvacv.engines.engine import Training
from tmvacv.engines.registry import find_engine
from tmvacv.models.scorers.compiling import compile_file
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.stats.scales import SCALES
from tmvacv.tasks.two_classes import TWO_CLASSES

# With few whole values, every program tries the same cuts. Eleven variables fill one word of bins and part of another.
RANDOM = np.random.default_rng(1)
X = RANDOM.integers(12, size=(1500, 11)).astype(np.float32)
LABEL = (RANDOM.logistic(size=len(X)) < 0.3 * (X[:, 0] - X[:, 9]) + np.sin(X[:, 10]) + (X[:, 3] > 8)).astype(int)
STEEP = RANDOM.lognormal(0, 1, len(X))
SIGNED = STEEP * np.where(RANDOM.random(len(X)) < 0.1, -0.5, 1)


def balanced(weight, label=LABEL):
    return TWO_CLASSES.training_weights(weight, label, negative="keep", balance=True)


def setting(options, engine="fast"):
    return Setting("BDT", engine, dict(cv.BDT(options).options), (), "keep", SCALES["rank"])


def training(x=X, label=LABEL, weight=STEEP, **more):
    return Training(x, np.arange(len(x)), label, balanced(weight, label), 1, **more)


def forest(options, engine="fast", **more):
    return find_engine("BDT", engine).fit(setting(options, engine), training(**more)).to_bytes()


def scores(xml, x=X):
    return compile_file(WeightFile.parse(xml))(x)


@pytest.mark.parametrize(
    ("options", "weight"),
    [
        ("MinNodeSize=5", STEEP),
        ("MinNodeSize=12:AdaBoostBeta=0.2", STEEP),
        ("MinNodeSize=5", SIGNED),
        ("BoostType=RealAdaBoost:AdaBoostBeta=0.3", STEEP),
        ("NodePurityLimit=0.6", STEEP),
        ("nEventsMin=150:MinNodeSize=1", STEEP),
        ("NNodesMax=5", STEEP),
        ("NNodesMax=10:nCuts=-1", STEEP),
        ("SeparationType=CrossEntropy", STEEP),
        ("SeparationType=GiniIndexWithLaplace", STEEP),
        ("SeparationType=SDivSqrtSPlusB:NTrees=3:!UseYesNoLeaf", STEEP),
        ("SeparationType=MisClassificationError:MaxDepth=1", STEEP),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_adaboost_gives_the_scores_of_tmva(options, weight):
    options, same = f"NTrees=8:MaxDepth=4:{options}", {"weight": weight, "integers": tuple(range(11))}
    theirs = scores(forest(options.replace(":nCuts=-1", ""), "tmva", **same))
    assert len(np.unique(theirs)) > 3
    np.testing.assert_allclose(scores(forest(options, **same)), theirs, atol=1e-5)


def test_grad_gives_the_scores_of_lightgbm():
    shape = {"max_depth": 3, "learning_rate": 0.2, "lambda_l2": 1, "min_data_in_leaf": 0, "min_data_in_bin": 1}
    plain = {"objective": "binary", "boost_from_average": False, "verbosity": -1, "num_threads": 1}
    oracle = lightgbm.train(shape | plain, lightgbm.Dataset(X, LABEL, weight=balanced(STEEP)), 20)
    ours = scores(forest("BoostType=Grad:NTrees=20:Shrinkage=0.2:MinNodeSize=0.0001"))
    np.testing.assert_allclose(ours, 2 * oracle.predict(X) - 1, atol=1e-4)


def test_a_leaf_of_grad_has_min_node_size_of_the_events_and_of_their_weight():
    weight, shares = balanced(STEEP**2), []
    for tree in ET.XML(forest("BoostType=Grad:NTrees=20:MaxDepth=6:MinNodeSize=4", weight=weight)).iter("BinaryTree"):
        waiting = [(tree[0], np.ones(len(X), bool))]
        while waiting:
            node, inside = waiting.pop()
            shares.append((inside.mean(), weight[inside].sum() / weight.sum()))
            above = X[:, int(node.get("IVar"))] >= float(node.get("Cut"))
            waiting += zip(node, (inside & ~above, inside & above), strict=False)
    np.testing.assert_allclose(np.min(shares, axis=0), 0.0404, atol=0.0005)


@pytest.mark.parametrize(
    "options",
    [
        "BoostType=Grad:UseBaggedBoost:UseNTrainEvents=700",
        "UseRandomisedTrees:UseBaggedBoost",
        "BoostType=RealAdaBoost:nEventsMin=20:NNodesMax=50",
        "BoostType=Bagging:MaxDepth=30:MinNodeSize=0.01",  # too many nodes to number with a byte
    ],
)
def test_a_reader_gives_the_scores_of_the_stages(options, tmp_path):
    stages = find_engine("BDT", "fast").stages(setting(options), training(), [2, 5], X[:100])
    for trees, staged in zip([2, 5], stages, strict=True):
        (tmp_path / "m.xml").write_bytes(forest(f"{options}:NTrees={trees}"))
        read = stock_scores(tmp_path / "m.xml", [f"v{j}" for j in range(11)], X[:100])
        np.testing.assert_allclose(staged, read, atol=1e-6)


@pytest.mark.parametrize(
    ("poisson", "share"), [("!UsePoissonNvars", 2 / 11), ("UsePoissonNvars", (2 + np.exp(-2)) / 11)]
)
def test_randomised_trees_offer_a_variable_as_often_as_tmva(poisson, share):
    """One variable separates the classes, so a stump takes it whenever it may."""
    options = f"BoostType=Bagging:NTrees=20000:MaxDepth=1:UseRandomisedTrees:UseNvars=2:{poisson}"
    x = X[:100]
    trees = find_engine("BDT", "fast").fit(setting(options), training(x, (x[:, 7] > 5).astype(int), np.ones(100)))
    assert trees.to_bytes().count(b'IVar="7"') / 20000 == pytest.approx(share, abs=0.007)


def test_extreme_boosts_leave_the_weights_finite():
    label = (X[:, 0] + X[:, 1] > 11).astype(int)
    xml = forest("NTrees=60:MaxDepth=8:MinNodeSize=0.1:UseBaggedBoost:AdaBoostBeta=10", label=label)
    assert roc_auc_score(label, scores(xml)) > 0.9


def test_the_bag_has_the_share_of_the_events_that_is_asked_for():
    """With one leaf, a tree's purity scatters as that of so many events."""
    options = "BoostType=Bagging:NTrees=400:!UseYesNoLeaf:MaxDepth=1:MinNodeSize=49.99:UseNTrainEvents=100"
    xml = forest(options, x=np.zeros((len(X), 1), np.float32), weight=np.ones(len(X)))
    assert np.std([float(node.get("purity")) for node in ET.XML(xml).iter("Node")]) == pytest.approx(0.05, rel=0.2)


@pytest.mark.parametrize(
    "options", ["BoostType=Grad:UseRandomisedTrees", "BoostType=Grad", "AdaBoost", "UseBaggedBoost"]
)
def test_threads_change_nothing(options, monkeypatch):
    monkeypatch.setattr(grower, "_THREADED_VALUES", 500)
    assert len({forest(f"{options}:NTrees=6:MaxDepth=5", threads=threads) for threads in (1, 2, 7)}) == 1


def test_to_fill_only_the_offered_variables_changes_nothing():
    binned, weight, counts = bin_events(X, np.arange(len(X)), 64), STEEP.astype(np.float32), np.ones(len(X), np.uint16)
    growers = [grower.Grower(binned, grower.Shape(5, 0.01, 2, poisson=True), NEWTON, 1) for _ in range(2)]
    assert growers[0]._shape.fills_each_node
    growers[1]._shape = growers[1]._shape._replace(fills_each_node=False)
    for seed in range(30):
        one, other = (each.grow(weight * np.float32(LABEL - 0.5), weight, weight, counts, seed) for each in growers)
        np.testing.assert_array_equal(one.nodes[:, :2], other.nodes[:, :2])
        np.testing.assert_array_equal(one.first, other.first)


@pytest.mark.parametrize("negative", [0, 0.3])
def test_a_million_light_events_keep_their_sum_beside_a_few_heavy_ones(negative):
    random, count = np.random.default_rng(0), 1_000_000
    x = random.integers(2, size=(count, 1)).astype(np.float32)
    weight = random.uniform(0.5, 1.5, count) * np.where(random.random(count) < negative, -1, 1)
    weight[np.flatnonzero(x)[:10]] = 4e8  # each of the others is then a fraction of the unit
    gradient, weight = (weight * (0.5 - x[:, 0])).astype(np.float32), weight.astype(np.float32)
    one_cut = grower.Grower(bin_events(x, np.arange(count), 64), grower.Shape(1, 1e-5), NEWTON, 0)
    tree = one_cut.grow(gradient, np.abs(weight), weight, np.ones(count, np.uint16), 0)
    for sums, terms in ((tree.first, gradient), (tree.second, np.abs(weight))):
        np.testing.assert_allclose(sums[1:], np.bincount(x[:, 0] > 0, terms), rtol=0.02)


def test_bins_hold_equal_counts_beside_a_frequent_value():
    x = np.random.default_rng(0).normal(size=(10_000, 1)).astype(np.float32)
    x[:6000], x[6000:7000] = -999, 0
    bins = bin_events(x, np.arange(len(x)), 32).columns[0]
    counts = np.sort(np.bincount(bins))
    assert len(counts) == 32 and counts[-2:].tolist() == [1000, 6000] and counts[-3] < 110
    assert (np.diff(bins[np.argsort(x[:, 0])].astype(int)) >= 0).all()


def test_every_cut_is_tried_among_up_to_a_thousand_values():
    x = np.arange(1000, dtype=np.float32)[:, None] * np.float32(1e-40)
    for edge in (255, 256, 511, 777):
        label = (np.arange(1000) >= edge).astype(int)
        xml = forest("NTrees=1:MaxDepth=1:nCuts=-1", x=x, label=label, weight=np.ones(1000))
        np.testing.assert_array_equal(scores(xml, x), 2 * label - 1)
