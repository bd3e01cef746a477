"""Integers, arrays, text constants and extreme magnitudes, from the input to a stock Reader."""

import subprocess

import numpy as np
import pandas as pd
import pytest
import ROOT
import uproot
from helpers import PROJECT, blobs, stock_scores, write_tree
from sklearn.metrics import roc_auc_score

import tmvacv as cv

FAST = {"engine": "fast", "BoostType": "Grad", "NTrees": 20, "Shrinkage": 0.3}


def trained(events, directory, report=False, **methods):
    study = cv.Study(events, methods, split=cv.KFold(2), importance=False)
    return study.run(directory, report=report, quiet=True)


def assert_reader_agrees(result, events, tolerance=1e-5):
    test = result.scores["is_test"]
    for name, method in result.items():
        stock = stock_scores(method.average.path, method.average.variables, events.x[test])
        np.testing.assert_allclose(stock, result.scores[f"{name}_average"][test], atol=tolerance, err_msg=name)


def test_an_integer_variable_gets_a_cut_at_each_value(tmp_path):
    """Even modes are signal. A placeholder stretches the range, so equal steps cannot part them."""
    random = np.random.default_rng(0)
    mode = random.choice([0, 1, 2, 3, -999], 2000, p=[0.24, 0.24, 0.24, 0.24, 0.04])
    label = (mode % 2 == 0) ^ (random.random(2000) < 0.1)
    file = ROOT.TFile(write_tree("e.root", mode=mode.astype(np.int32), x=random.normal(size=2000), y=label))
    loader = ROOT.TMVA.DataLoader("d")
    loader.AddVariable("mode", "I")
    loader.AddVariable("x", "F")
    loader.AddSignalTree(file.Get("T"))
    loader.AddBackgroundTree(file.Get("T"))
    loader.PrepareTrainingAndTestTree(ROOT.TCut("y"), ROOT.TCut("!y"), "")
    events, stumps = cv.Events.from_dataloader(loader), cv.BDT(NTrees=1, MaxDepth=4, UseYesNoLeaf=False)
    result = trained(events, tmp_path, bdt=stumps, likelihood=cv.Method("Likelihood"))
    best = roc_auc_score(label, mode % 2 == 0)
    assert result["bdt"].validation["auc"]["value"] > best - 0.02
    assert result.summary["study"]["events"]["integers"] == ["mode"]
    assert b'Internal="mode" Type="I"' in result["bdt"].routed.xml
    assert_reader_agrees(result, events)

    real = cv.Events.from_arrays(events.x, events.label, variables=["mode", "x"])
    as_real = cv.Study(real, {"bdt": stumps}, split=cv.KFold(2)).run(tmp_path, report=False, overwrite=True)
    assert as_real["bdt"].validation["auc"]["value"] < best - 0.05


def test_the_fast_bdt_tells_more_integers_apart_than_it_has_bins(tmp_path):
    random = np.random.default_rng(0)
    code = random.integers(600, size=30_000)
    events = cv.Events.from_arrays(code[:, None], code % 100 == 50, integers=["x0"])
    result = trained(events, tmp_path, m=cv.BDT(**FAST | {"MaxDepth": 8, "MinNodeSize": 0.01}))
    assert result["m"].validation["auc"]["value"] > 0.9999


def test_integers_without_effect_are_pointed_out():
    x, label, _ = blobs()
    x[:, 1:] = np.round(x[:, 1:] * [1, 1e5])
    events = cv.Events.from_arrays(x, label, integers=["x0", "x1", "x2", "x9"])
    real, unknown, wide = cv.Study(events, {"m": cv.BDT()}).warnings
    assert '"x0" has the value' in real and '"x9" is no variable' in unknown and wide.startswith('m: treats "x2" as')
    assert 'treats "x1", "x2" as real' in cv.Study(events, {"m": cv.BDT(VarTransform="N")}).warnings[2]


METHODS = {
    "tmva": cv.BDT(NTrees=20),
    "fast": cv.BDT(**FAST),
    "gauss": cv.BDT(VarTransform="G", **FAST),
    "mlp": cv.MLP(engine="fast", NCycles=30),
    "ld": cv.Method("LD"),
    "likelihood": cv.Method("Likelihood"),
}


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_any_magnitude_trains_like_an_ordinary_one(tmp_path):
    label = np.arange(1600) % 2
    x = np.tanh(np.random.default_rng(0).normal(0.6 * label[:, None] - 0.3, 1, (1600, 5)) / 2)
    extreme = cv.Events.from_arrays(x * [1e-37, 1e-41, 1e20, 3.3e38, 1] + [0, 0, 0, 0, 30_000], label)
    plain = trained(cv.Events.from_arrays(x, label), tmp_path / "plain", **METHODS)
    result = trained(extreme, tmp_path / "extreme", **METHODS)
    for name in METHODS:
        assert result[name].validation["auc"]["value"] == pytest.approx(
            plain[name].validation["auc"]["value"], abs=0.01
        )
    assert_reader_agrees(result, extreme, 2e-4)
    drawn = trained(extreme, tmp_path / "drawn", report=True, fast=METHODS["fast"])
    assert not [warning for warning in drawn.warnings if "could not" in warning]


def test_the_fast_bdt_resolves_an_input_over_the_whole_range_of_a_float(tmp_path):
    x, label, _ = blobs(2000)
    steep = np.column_stack([10.0 ** np.clip(2 * x[:, 0].astype(float) - 38, -45, 0), np.sign(x[:, 1])])
    events = cv.Events.from_arrays(steep, label)
    result = trained(events, tmp_path, m=cv.BDT(**FAST | {"NTrees": cv.Range(5, 20)}))
    assert result["m"].validation["auc"]["value"] > roc_auc_score(label, x[:, 0]) - 0.02
    best = max(trial["value"] for trial in result["m"].summary["search"]["trials"])
    assert best == pytest.approx(result["m"].validation["auc"]["value"])
    assert_reader_agrees(result, events)


def test_two_neighbouring_run_numbers_are_drawn(tmp_path):
    x, label, _ = blobs()
    events = cv.Events.from_arrays(np.column_stack([410_470 + (x[:, 0] > 0), x[:, 1]]), label)
    assert not [w for w in trained(events, tmp_path, report=True, m=cv.BDT(**FAST)).warnings if "could not" in w]
    with uproot.open(tmp_path / "TMVA.root") as file:
        assert np.count_nonzero(file["dataset/InputVariables_Id/x0__Signal_Id"].values()) == 2


def test_spaces_in_a_text_constant_reach_the_weight_file(tmp_path):
    x, label, _ = blobs()
    region = np.where(x[:, 0] > 0.5, "high  pt", np.where(x[:, 1] > 0, "high pt", "highpt"))
    pd.DataFrame({"a": x[:, 2], "region": region, "y": label}).to_csv("e.csv", index=False)
    events = cv.Events.read(samples="e.csv", label="y", variables=["a", 'region == "high  pt"'])
    assert events.x[:, 1].sum() == (x[:, 0] > 0.5).sum()
    result = trained(events, tmp_path, m=cv.BDT(VarTransform="N", **FAST))
    assert_reader_agrees(result, events)
    result["m"].average.save("alone.weights.xml")
    cv.apply("alone.weights.xml", "e.csv", "applied.root")
    subprocess.run(["tmvacv", "convert", "e.csv", "-o", "e.root"], check=True)
    call = f'{PROJECT}/macros/ApplyModel.C("alone.weights.xml", "e.root", "events", "macro.root")'
    subprocess.run(["root", "-l", "-b", "-q", call], check=True)
    for path in ("applied.root", "macro.root"):
        with uproot.open(path) as file:
            scores = file["scores/score"].array(library="np")
        np.testing.assert_allclose(scores[events.entry], result["m"].average.predict(events.x), atol=1e-6)


def test_an_array_variable_is_its_elements(tmp_path):
    x, label, _ = blobs()
    with uproot.recreate("e.root") as file:
        file.mktree("T", {"a": np.dtype(("f4", 3)), "y": label.dtype}).extend({"a": x, "y": label})
    file, loader = ROOT.TFile("e.root"), ROOT.TMVA.DataLoader("d")
    loader.AddVariablesArray("a", 3)
    loader.AddSignalTree(file.Get("T"))
    loader.AddBackgroundTree(file.Get("T"))
    loader.PrepareTrainingAndTestTree(ROOT.TCut("y==1"), ROOT.TCut("y==0"), "")
    events = cv.Events.from_dataloader(loader)
    np.testing.assert_array_equal(events.x, x[events.entry])
    factory = ROOT.TMVA.Factory("j", "Silent:!DrawProgressBar:AnalysisType=Classification")
    for name, options in (("plain", "NTrees=5"), ("normalised", "NTrees=5:VarTransform=N")):
        factory.BookMethod(loader, "BDT", name, options)
    factory.TrainAllMethods()
    cv.apply("d/weights/j_plain.weights.xml", "e.root", "out.root")
    expected = stock_scores("d/weights/j_plain.weights.xml", ["a"] * 3, x)
    call = f'{PROJECT}/macros/ApplyModel.C("d/weights/j_plain.weights.xml", "e.root", "T", "macro.root")'
    subprocess.run(["root", "-l", "-b", "-q", call], check=True)
    for path in ("out.root", "macro.root"):
        with uproot.open(path) as out:
            np.testing.assert_allclose(out["scores/score"].array(library="np"), expected, atol=1e-6)
    with pytest.warns(UserWarning, match="transforms an array"):
        normalised = cv.Model.load("d/weights/j_normalised.weights.xml")
    assert normalised.variables == ["a[0]", "a[1]", "a[2]"]
    assert np.mean(np.isclose(normalised.predict(x), expected)) > 0.95


def test_what_a_pandas_user_types():
    x, label, weight = blobs()
    frame = pd.DataFrame(x, columns=["pt", "eta", "phi"]).assign(y=label, w=weight)
    inputs = frame[frame.columns[:2]]

    def said(**keywords):
        return " ".join(cv.Events.from_arrays(inputs, **{"label": frame.y} | keywords).notes)

    assert not said(variables=inputs.columns, weight=frame.w, spectators=frame[["phi"]])
    assert "give variables=frame.columns" in said()
    assert "variables has another order" in said(variables=["eta", "pt"])
    assert "label has the index of x in another order" in said(variables=inputs.columns, label=frame.y.sort_values())
    events = cv.Events.read(samples=frame, label="y", variables=inputs.columns)
    assert [variable.name for variable in events.variables] == ["pt", "eta"]


def test_an_input_that_is_constant_for_one_member_is_named():
    x, label, _ = blobs()
    x[:, 1] = np.arange(600) % 30 == 0
    events = cv.Events.from_arrays(x, label, variables=["a", "flag", "c"], event_id=np.arange(600))
    assert cv.Study(events, {"m": cv.BDT()}, split=cv.KFold(3)).warnings == [
        '"flag" is 0 in all training events of fold 0, so that member cannot use it'
    ]


@pytest.mark.parametrize(
    ("placeholder", "method", "named"),
    [
        (-999, cv.BDT(BoostType="Grad", NTrees=20, Shrinkage=0.3), "TMVA's grid of 20 cuts"),
        (-1e9, cv.SVM(engine="fast", VarTransform="G"), "VarTransform=G"),
    ],
)
def test_an_input_that_a_placeholder_costs_is_named(placeholder, method, named, tmp_path):
    label = np.arange(2000) % 2
    x = np.random.default_rng(0).normal(size=(2000, 2)) + np.outer(label, [2, 0.5])
    results = []
    for value in (-6, placeholder):
        x[::51, 0] = value
        results.append(trained(cv.Events.from_arrays(x, label), tmp_path / str(value), m=method, fast=cv.BDT(**FAST)))
    near, far = ([warning for warning in result.warnings if "may not resolve" in warning] for result in results)
    assert not near and len(far) == 1 and far[0].startswith(f'm: {named} may not resolve "x0"')
    assert results[1]["m"].validation["auc"]["value"] < results[0]["m"].validation["auc"]["value"] - 0.05


def test_a_tree_of_unlimited_depth_trains_in_the_fast_engine(tmp_path):
    x, label, _ = blobs(600)
    result = trained(cv.Events.from_arrays(x, label), tmp_path, m=cv.BDT("MaxDepth=-1", **FAST))
    assert result["m"].validation["auc"]["value"] > 0.7
