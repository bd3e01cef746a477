"""ApplyModel.C with the real root binary, beside apply and a stock Reader."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import ROOT
import uproot
from helpers import PROJECT, blobs, stock_scores, write_tree
from shared.jets import call_macro, expected, friend
from shared.studies import FAST, assert_reader_agrees, trained

import tmvacv as cv


@pytest.mark.slow
@pytest.mark.parametrize("role", ["average", "routed"])
def test_apply_model_macro_needs_only_root(role, jets, macros):
    folder, inputs, result = jets
    model, (x, ids), routed = result["BDT"].model(role), inputs["data"], role == "routed"
    Path("in put's").symlink_to(folder)
    arguments = [f"in put's/run/models/BDT/{role}.weights.xml", "in put's/data.root", "T", "out.root"]
    right_id, wrong_id = (["event"], []) if routed else ([], ["event"])
    wrong = call_macro(macros / "ApplyModel.C", *arguments, *wrong_id)
    assert wrong.returncode == 2 and not Path("out.root").exists()
    ran = call_macro(macros / "ApplyModel.C", *arguments, *right_id)
    assert ran.returncode == 0, ran.stderr
    np.testing.assert_allclose(friend("out.root")["score"], expected(model, x, ids % 3 if routed else None), atol=1e-12)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("ids", "text", "message"),
    [
        (2.0**60 + np.arange(4), "id", "has rounded"),
        (np.float32(2**30 + np.arange(4)), "id+1", "has rounded"),
        (np.arange(4) + 0.5, "id", "whole number"),
        (np.arange(4, dtype=np.float32), "id", None),
    ],
)
def test_apply_model_macro_routes_only_by_exact_ids(ids, text, message, jets, macros):
    model, one = jets[2]["BDT"].routed, np.ones(4, np.float32)
    model.save("routed.weights.xml")
    write_tree("in.root", **{"b-tag": one, "jet_pt": one, "k": one, "id": ids})
    ran = call_macro(macros / "ApplyModel.C", "routed.weights.xml", "in.root", "T", "out.root", text)
    if message:
        assert ran.returncode == 2 and message in ran.stderr and not Path("out.root").exists()
    else:
        x = np.tile([1, 0.5, 1.5], (4, 1))
        np.testing.assert_allclose(friend("out.root")["score"], expected(model, x, [0, 1, 2, 0]), atol=1e-12)


@pytest.mark.slow
def test_apply_model_macro_refuses_a_file_that_was_never_closed(jets, macros):
    code = (
        'import os, ROOT; file = ROOT.TFile("in.root", "NEW"); tree = ROOT.TNtuple("T", "", "k")\n'
        "tree.Fill(1); tree.AutoSave(); tree.Fill(2); file.Flush(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    jets[2]["BDT"].average.save("average.weights.xml")
    ran = call_macro(macros / "ApplyModel.C", "average.weights.xml", "in.root", "T", "out.root")
    assert ran.returncode == 2 and "never closed" in ran.stderr and not Path("out.root").exists()


def test_the_macro_has_the_same_checks():
    header, macro = (
        (PROJECT / name).read_text("utf-8") for name in ("tmvacv/_root/expressions.h", "macros/ApplyModel.C")
    )
    assert header[header.index("// Where the name") : header.index("// A formula, or the branch")] in macro


@pytest.mark.slow
def test_the_macro_refuses_a_packed_id_behind_an_alias(objects):
    model = PROJECT / "tests/released/format1/run/models/fisher/routed.weights.xml"
    shutil.copy(objects, "in.root")
    with ROOT.TFile("in.root", "UPDATE") as file:
        tree = file.Get("T")
        for name in cv.Model.load(model).variables:
            tree.SetAlias(name, "pair.a")
        tree.SetAlias("number", "h_id")
        tree.Write()
    call = f'{PROJECT}/macros/ApplyModel.C("{model}","in.root","T","out.root","number")'
    ran = subprocess.run(["root", "-l", "-b", "-q", call], capture_output=True, text=True, check=False)
    assert ran.returncode == 2 and '"h_id" is a Float16_t, which has rounded' in ran.stderr


@pytest.mark.slow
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


@pytest.mark.slow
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
