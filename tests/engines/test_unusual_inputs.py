"""Integers and extreme magnitudes, from the input to a stock Reader."""

import numpy as np
import pytest
import ROOT
from helpers import blobs, write_tree
from shared.studies import FAST, assert_reader_agrees, trained
from sklearn.metrics import roc_auc_score

import tmvacv as cv


@pytest.mark.slow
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


METHODS = {
    "tmva": cv.BDT(NTrees=20),
    "fast": cv.BDT(**FAST),
    "gauss": cv.BDT(VarTransform="G", **FAST),
    "mlp": cv.MLP(engine="fast", NCycles=30),
    "ld": cv.Method("LD"),
    "likelihood": cv.Method("Likelihood"),
}


@pytest.mark.slow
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
