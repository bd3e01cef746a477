"""The fast engines beside TMVA and libsvm, and the shortcuts that a search takes with them."""

import subprocess
import sys
import xml.etree.ElementTree as ET

import numpy as np
import pytest
from helpers import blob_events, blobs, command, model_files, stock_scores, write_tree
from scipy.special import expit
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

import tmvacv as cv
from tmvacv.execution.runner import Runner
from tmvacv.fitting import Fit, Try
from tmvacv.methods.space import Space

QUIET = {"report": False, "quiet": True}
GRAD = "BoostType=Grad:NTrees=60:Shrinkage=0.15:MinNodeSize=2.5%"
OPTIONS = {
    "grad": ("BDT", GRAD),
    "bagged": ("BDT", f"{GRAD}:UseBaggedBoost:BaggedSampleFraction=0.5"),
    "randomised": ("BDT", f"{GRAD}:UseRandomisedTrees:UseNvars=2:!UsePoissonNvars"),
    "ada": ("BDT", "NTrees=60:MinNodeSize=2.5%"),
    "svm": ("SVM", "Gamma=1:C=2"),
    "mlp": ("MLP", "NCycles=40:HiddenLayers=N+3"),
}


def run(events, methods, folder, *, workers=1, **keywords):
    keywords = {"split": cv.KFold(3), "importance": False} | keywords
    return cv.Study(events, methods, **keywords).run(folder, workers=workers, **QUIET)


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
    return run(events, methods, tmp_path_factory.mktemp("both") / "run", split=cv.KFold(2, test=0))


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
    result = run(cv.Events.from_arrays(x, label), methods, tmp_path / "run", split=cv.KFold(2, test=0))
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
    method = run(cv.Events.from_arrays(x, label), {"bdt": bdt}, tmp_path / "run")["bdt"]
    # The trial was measured on LightGBM's own sums, and the members through their files.
    np.testing.assert_allclose(
        method.summary["search"]["trials"][0]["folds"], method.validation["auc"]["folds"], atol=1e-3
    )
    scores = stock_scores(method.average.path, method.average.variables, np.column_stack([steps, steps]))
    assert ((scores > 0) == np.arange(len(steps)) % 2).all()


def test_an_svm_larger_than_its_working_set_is_libsvms(tmp_path):
    x, label, weight = blobs(6000, signal=0.3)
    events = cv.Events.from_arrays(x, label, weight=weight)
    svm = cv.SVM(engine="fast", VarTransform="None", Gamma=0.5, C=5, Tol=1e-4)
    result = run(events, {"svm": svm}, tmp_path / "run", split=cv.KFold(2, test=0))
    train = result.scores["fold"] != 0
    cost = weight[train] / np.bincount(label[train], weight[train])[label[train]] * train.sum() / 2
    oracle = SVC(C=5, gamma=0.5, tol=1e-5).fit(x[train], label[train], sample_weight=cost)
    np.testing.assert_allclose(result["svm"].members[0].predict(x), expit(oracle.decision_function(x)), atol=2e-3)


@pytest.mark.parametrize("chain", ["N", "N_Signal(_V2_,_V0_)"])
def test_our_normalisation_is_tmvas(chain, tmp_path):
    events = blob_events()
    # A second step that leaves the first alone has TMVA fit both.
    methods = {
        name: cv.MLP(engine="fast", NCycles=2, VarTransform=steps)
        for name, steps in (("ours", chain), ("tmvas", f"{chain},D"))
    }
    result = run(events, methods, tmp_path / "run")
    ours, theirs = (
        [
            [float(node.get(end)) for end in ("Index", "Min", "Max")]
            for node in ET.parse(result[name].best.path).iter("Range")
        ]
        for name in methods
    )
    np.testing.assert_allclose(ours, theirs, rtol=1e-7)


STAGED = {
    "grad": ("BDT", "NTrees", (3, 10, 30), {"BoostType": "Grad", "Shrinkage": 0.2, "UseBaggedBoost": True}),
    "ada": ("BDT", "NTrees", (3, 10, 30), {"UseRandomisedTrees": True}),
    "real": ("BDT", "NTrees", (3, 10, 30), {"BoostType": "RealAdaBoost"}),
    "mlp": ("MLP", "NCycles", (2, 5, 20), {}),
    "svm": ("SVM", "C", (0.01, 1.0, 100.0), {"Tol": 1e-4}),
}


@pytest.mark.parametrize("name", STAGED)
def test_one_fit_finds_the_value_that_separate_fits_do(name, tmp_path):
    kind, axis, stages, fixed = STAGED[name]
    methods = {f"at{i}": cv.Method(kind, engine="fast", **fixed, **{axis: value}) for i, value in enumerate(stages)}
    methods["all"] = cv.Method(kind, engine="fast", **fixed, **{axis: cv.Choice(*stages)})
    result = run(blob_events(1500), methods, tmp_path / "run", search=cv.Search(prune=False))
    separate = [result[f"at{i}"].validation["auc"] for i in range(len(stages))]
    best = int(np.argmax([figure["value"] for figure in separate]))
    (trial,) = result["all"].summary["search"]["trials"]
    assert result["all"].parameters[axis] == trial["parameters"][axis] == stages[best]
    np.testing.assert_allclose(trial["folds"], separate[best]["folds"], atol=2e-4)
    assert result["all"].validation["auc"]["folds"] == separate[best]["folds"]


@pytest.mark.parametrize("split", [cv.KFold(3), cv.KFold(10)], ids=["3 folds", "10 folds"])
def test_a_figure_that_rises_after_a_plateau_is_not_stopped_on_it(split, tmp_path):
    costs = cv.Choice(0.001, 0.01, 0.1, 1, 10, 100)
    methods = {
        "one_trial": cv.SVM(engine="fast", Gamma=5, C=costs),
        "six_trials": cv.SVM(engine="fast", Gamma=cv.Choice(1, 1.5, 2, 2.5, 3, 5), C=costs),
    }
    result = run(cv.toys.Checkerboard().draw(1200), methods, tmp_path / "run", split=split)
    for name in methods:
        assert result[name].parameters["C"] >= 10 and result[name].validation["auc"]["value"] > 0.9


def test_stopping_past_the_best_number_of_trees_saves_trees_and_keeps_the_optimum(tmp_path, monkeypatch):
    trees, do = [], Runner.do

    async def counting(self, job, *more, **keywords):
        outcome = await do(self, job, *more, **keywords)
        if isinstance(job, Try):
            trees.append(job.stages[len(outcome.values) - 1])
        return outcome

    monkeypatch.setattr(Runner, "do", counting)
    ranges = {"NTrees": cv.Range(5, 300), "Shrinkage": cv.Choice(0.3, 0.35, 0.4, 0.45, 0.5, 0.28, 0.25, 0.2)}
    methods = {"bdt": cv.BDT(engine="fast", BoostType="Grad", MinNodeSize=0.5, **ranges)}
    stopped = run(blob_events(2000), methods, tmp_path / "stopped")["bdt"]
    assert trees[:12] == [300] * 12 and np.median(trees[12:]) < 60
    whole = run(blob_events(2000), methods, tmp_path / "whole", search=cv.Search(prune=False))["bdt"]
    assert stopped.validation["auc"]["value"] > whole.validation["auc"]["value"] - 0.001


def test_pruning_spares_fits_keeps_the_best_and_follows_no_worker(tmp_path):
    bdt = cv.BDT(
        engine="fast",
        BoostType="Grad",
        NTrees=30,
        MaxDepth=cv.Range(1, 9),
        MinNodeSize=0.2,
        Shrinkage=cv.Range(0.01, 1, log=True),
    )
    pruned, again, whole = (
        run(
            blob_events(3000),
            {"bdt": bdt},
            tmp_path / f"{workers}{prune}",
            workers=workers,
            split=cv.KFold(5),
            search=cv.Search(20, sampler="random", prune=prune),
        )
        for workers, prune in ((1, None), (3, None), (2, False))
    )
    assert pruned["bdt"].summary == again["bdt"].summary and model_files(pruned) == model_files(again)
    trials, all_folds = (result["bdt"].summary["search"]["trials"] for result in (pruned, whole))
    assert sum(trial["pruned"] for trial in trials) >= 8 and not any(trial["pruned"] for trial in all_folds)
    for trial, full in zip(trials, all_folds, strict=True):
        assert trial["folds"] == full["folds"][: len(trial["folds"])]
        assert trial["pruned"] == (len(trial["folds"]) < 5)
    assert pruned["bdt"].validation["auc"]["value"] > whole["bdt"].validation["auc"]["value"] - 0.001
    drawn = {line.get_label(): len(line.get_xdata()) for line in cv.plot.history(pruned, "bdt").get_lines()}
    assert drawn["trial"] <= sum(not trial["pruned"] for trial in trials) and drawn["pruned"] > 0


@pytest.mark.parametrize(
    ("method", "count", "width"),
    [(cv.BDT("BoostType=Grad:NTrees=5:UseBaggedBoost", engine="fast"), 210_000, 20), (cv.SVM(engine="fast"), 9000, 5)],
    ids=["bdt", "svm"],
)
def test_threads_do_not_change_a_fit(method, count, width):
    x, label, weight = blobs(count, width=width)
    events, rows = cv.Events.from_arrays(x, label, weight=weight), np.arange(count)
    job = Fit(Space(method, events).setting({}), b"", rows[50:], rows[:50], 1)
    assert job.run(events, 1).xml == job.run(events, 3).xml


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("BDT", {"UseFisherCuts": True}, "UseFisherCuts: the fast engine cannot honour True"),
        ("BDT", {"PruneStrength": 5}, "PruneStrength: the fast engine cannot honour this option"),
        ("BDT", {"SeparationType": cv.Choice("GiniIndex", "CrossEntropy")}, "SeparationType: .* CrossEntropy"),
        ("BDT", {"nCuts": -1}, "nCuts: the fast engine cannot try every cut"),
        ("BDT", {"nCuts": cv.Range(10, 40)}, "nCuts: the fast engine rounds it too coarsely to tune"),
        ("BDT", {"NegWeightTreatment": "Pray"}, "NegWeightTreatment: .* Pray with AdaBoost"),
        ("MLP", {"TrainingMethod": "BFGS"}, "TrainingMethod: .* choose BP, or use engine: tmva"),
        ("MLP", {"UseRegulator": True}, "UseRegulator"),
        ("Fisher", {}, "engine: there is a fast one for BDT, SVM, MLP, but none for Fisher"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused_by_name(kind, options, message):
    with pytest.raises(cv.InputError, match=f"methods.m.{message}"):
        cv.Study(blob_events(), {"m": cv.Method(kind, engine="fast", **options)})


def test_a_default_that_is_not_honoured_gets_a_warning():
    for options, count in (("UseRandomisedTrees", 1), ("UseRandomisedTrees:!UsePoissonNvars", 0)):
        warnings = cv.Study(blob_events(), {"m": cv.BDT(options, engine="fast")}).warnings
        assert sum("UsePoissonNvars" in warning for warning in warnings) == count


def study_file(folder, methods):
    x, label, _ = blobs()
    write_tree(folder / "events.root", a=x[:, 0], b=x[:, 1], y=label)
    samples = "signal: {files: events.root, cut: y==1}, background: {files: events.root, cut: y==0}"
    (folder / "study.yml").write_text(f"events: {{{samples}, variables: [a, b]}}\nmethods: {methods}\n")
    return folder / "study.yml"


def test_check_says_when_fast_would_apply(tmp_path):
    methods = "{a: {type: BDT}, b: {type: MLP, UseRegulator: true}, c: {type: SVM, engine: fast}}"
    output = command("check", study_file(tmp_path, methods)).stdout
    assert "a: engine: fast takes these options" in output and "b: engine: fast would refuse UseRegulator" in output
    assert "c: engine" not in output


def test_fast_engines_train_without_root(tmp_path, monkeypatch):
    (tmp_path / "ROOT.py").write_text("raise SystemExit('ROOT was imported')")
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
