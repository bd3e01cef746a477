"""Weight files for existing Reader code, and for the frameworks that read them without a Reader."""

import re
import subprocess
import xml.etree.ElementTree as ET

import numpy as np
import pytest
import uproot
from helpers import PROJECT, blobs, stock_scores, succeeding
from shared import categories
from shared.cuts import on_cuts
from shared.exported import VARIABLES
from shared.forests import METHODS, PLAIN

import tmvacv as cv

pytestmark = pytest.mark.slow

SPECTATORS = ["mass", "twice := max(m,2)*2", "eventNumber"]


def without_a_reader(path, x):
    """By the rules of CMSSW's GBRForest, which knows no transformation, and cuts with > unless told the release."""
    top = ET.parse(path).getroot()
    options = {option.get("name"): option.text for option in top.find("Options")}
    release = top.find("GeneralInfo/Info[@name='ROOT Release']")
    includes_cut = release is not None and int(re.search(r"\[(\d+)\]", release.get("value"))[1]) >= 0x060200
    trees, is_grad = top.findall("Weights/BinaryTree"), options["BoostType"] == "Grad"
    assert trees and all(options.values())
    leaf = "res" if is_grad else "nType" if options["UseYesNoLeaf"] == "True" else "purity"

    def values(node):
        if not len(node):
            return np.full(len(x), float(node.get(leaf)))
        column, cut = x[:, int(node.get("IVar"))], np.float32(node.get("Cut"))
        goes_right = (column >= cut if includes_cut else column > cut) == (node.get("cType") == "1")
        return np.where(goes_right, values(node.find("Node[@pos='r']")), values(node.find("Node[@pos='l']")))

    leaves = [values(tree[0]) for tree in trees]
    weights = [float(tree.get("boostWeight")) for tree in trees]
    return np.tanh(np.sum(leaves, axis=0)) if is_grad else np.average(leaves, axis=0, weights=weights)


@pytest.mark.parametrize("role", ["average", "best", "fold2"])
@pytest.mark.parametrize("name", PLAIN)
def test_the_bdt_files_of_a_run_suit_the_frameworks(name, role, forests):
    import ROOT

    events, result = forests
    model = result[name].model(role)
    x = on_cuts(model, events.x)
    np.testing.assert_allclose(without_a_reader(model.path, x), stock_scores(model.path, model.variables, x), atol=1e-6)
    reader, slots = ROOT.TMVA.Reader("Silent"), np.zeros((3, 1), np.float32)
    for variable, slot in zip(model.variables, slots, strict=True):
        reader.AddVariable(variable, slot)
    assert isinstance(reader.BookMVA("m", str(model.path)), ROOT.TMVA.MethodBDT)  # what ATLAS's converter casts it to


@pytest.mark.parametrize("role", ["best", "average"])
def test_rreader_takes_them(role, exported):
    import ROOT

    model, x = exported["ada_n"].model(role), blobs(20)[0]
    reader = ROOT.TMVA.Experimental.RReader(str(model.path))
    scores = [reader.Compute(ROOT.std.vector["float"](row.tolist()))[0] for row in x]
    np.testing.assert_allclose(scores, stock_scores(model.path, VARIABLES, x), atol=1e-6)


@pytest.mark.parametrize("name", [name for name in METHODS if name not in PLAIN])
def test_export_builds_a_transformation_into_the_cuts(name, forests):
    events, result = forests
    model = result[name].average
    assert "It is one plain forest" in cv.export(model, "plain.xml").usage
    x = np.vstack([events.x, on_cuts(cv.Model.load("plain.xml"), events.x)])
    np.testing.assert_allclose(
        without_a_reader("plain.xml", x), stock_scores(model.path, model.variables, x), atol=1e-6
    )


def test_export_mends_a_released_file_that_names_no_root_release():
    model = cv.Model.load(PROJECT / "tests/released/format1/run/models/bdt/fold0.weights.xml")
    x = on_cuts(model, blobs(width=2)[0] - 2)
    cv.export(model, "mended.xml")
    expected = stock_scores(model.path, model.variables, x)
    assert not np.allclose(without_a_reader(model.path, x), expected, atol=1e-3)
    np.testing.assert_allclose(without_a_reader("mended.xml", x), expected, atol=1e-6)


@pytest.mark.parametrize("role", ["best", "average", "routed"])
@pytest.mark.parametrize("name", ["grad", "ada_n", "mlp", "svm", "knn"])
def test_reader_code_with_spectators_needs_no_change(name, role, exported):
    model, x = exported[name].model(role), blobs(100, seed=5)[0]
    routes = {"fold": np.arange(len(x)) % 4 - 1} if role == "routed" else {}
    listed = ",".join([*routes, *SPECTATORS])
    ran = succeeding(
        "export", exported.directory, "--method", name, "--model", role, "-o", "m.xml", "--spectators", listed
    )
    expected = stock_scores(model.path, VARIABLES, x, **routes)
    np.testing.assert_allclose(
        stock_scores("m.xml", VARIABLES, x, spectators=SPECTATORS, **routes), expected, atol=1e-6
    )
    np.testing.assert_allclose(cv.Model.load("m.xml").predict(x, **routes), expected, atol=1e-5)
    assert cv.Model.load("m.xml").routes_by_id == (role == "routed")
    is_plain = (name, role) in [("grad", "best"), ("ada_n", "best"), ("ada_n", "average")]
    assert ("It is one plain forest" in ran.stdout) == is_plain
    assert ("not for CMSSW" in ran.stdout) == (name in ("grad", "ada_n") and not is_plain)


def test_spectators_are_replaced_or_kept(exported):
    cv.export(exported["ld"].best, "two.xml", spectators=["a", "b"])
    assert cv.export("two.xml", "kept.xml").usage == "a Reader must declare the spectators a, b"
    assert "declare no spectator" in succeeding("export", "two.xml", "-o", "none.xml", "--spectators", "").stdout
    with pytest.raises(cv.InputError, match="a stock Reader would misread this model"):
        cv.export(exported["product"].best, "product.xml")
    with pytest.raises(cv.InputError, match="chooses the classifier, so write just fold"):
        cv.export(exported["ld"].routed, "routed.xml", spectators=["fold := event%3"])
    with pytest.raises(cv.InputError, match="is an input"):
        cv.export("two.xml", "two.xml", overwrite=True)


@pytest.mark.parametrize("role", ["average", "routed"])
def test_the_category_and_the_fold_follow_the_given_spectators(role, in_categories, jet_files, macros):
    done = cv.export(in_categories["bdt"].model(role), "m.xml", spectators=["mass"])
    assert f"the spectators mass, category{', fold' if role == 'routed' else '.'}" in done.usage
    sample, event_id = jet_files[0] / "sample1.root", "event" if role == "routed" else ""
    call = f'{macros}/ApplyModel.C("m.xml", "{sample}", "T", "macro.root", "{event_id}")'
    subprocess.run(["root", "-l", "-b", "-q", call], check=True, capture_output=True)
    x, category, ids = jet_files[1][1]
    model, inside = in_categories["bdt"].model(role), category >= 0
    fold = ids % 3 if event_id else None
    expected = stock_scores(model.path, model.variables, np.nan_to_num(x, nan=-5), fold, category=category)
    np.testing.assert_allclose(uproot.open("macro.root")["scores/score"].array()[inside], expected[inside], atol=1e-9)
    assert cv.Model.load("m.xml").categories == list(categories.CUTS)
