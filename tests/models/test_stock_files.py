"""Weight files that stock TMVA made."""

import gzip
import re
import xml.etree.ElementTree as ET
from pathlib import Path

import numpy as np
import pytest
import uproot
from click.testing import CliRunner
from helpers import PUBLIC_DATA, blobs, needs_public_data, stock_scores
from shared.factory import VARIABLES

import tmvacv as cv
from tmvacv.cli.main import tmvacv

pytestmark = pytest.mark.slow


def weight_file(stock, title, seed=1):
    return stock / f"set{seed}" / "weights" / f"job_{title}.weights.xml"


@pytest.mark.parametrize("title", ["deep", "bdt_n", "bdt_d", "mlp", "svm", "fisher", "boosted", "bagged"])
def test_predict_gives_the_scores_in_the_factorys_test_tree(title, stock, empty_working_directory):
    tree = uproot.open(stock / "TMVA1.root")["set1/TestTree"].arrays(library="np")
    np.testing.assert_allclose(cv.Model.load(weight_file(stock, title)).predict(tree), tree[title], atol=2e-6)
    assert not list(empty_working_directory.iterdir())


def test_a_stock_product_kernel_is_pointed_out(stock):
    with pytest.warns(UserWarning, match="where a Reader gives a sum"):
        assert not cv.Model.load(weight_file(stock, "product")).reader_compatible


@pytest.mark.parametrize("title", ["deep", "bdt_n", "mlp", "svm", "fisher"])
def test_files_from_separate_trainings_average_into_one_reader_file(title, stock):
    paths = [str(weight_file(stock, title, seed)) for seed in (1, 2)]
    assert CliRunner().invoke(tmvacv, ["average", *paths, "-o", "new/mean.weights.xml"]).exit_code == 0
    Path("new/mean.weights.xml").rename("mean.weights.xml")
    cv.Model.average(paths, weights=[1, 3]).save("weighted.weights.xml")
    x = blobs(300, seed=7)[0]
    x[:, 2] = np.log(x[:, 2])
    if title == "bdt_n":  # on the cuts, which have been moved to the raw inputs, and just below them
        nodes = [node for node in ET.parse("mean.weights.xml").iter("Node") if node.get("nType") == "0"]
        for row, node in enumerate(nodes[:150]):
            cut = np.float32(node.get("Cut"))
            x[2 * row : 2 * row + 2, int(node.get("IVar"))] = cut, np.nextafter(cut, np.float32(-np.inf))
    members = [stock_scores(path, VARIABLES, x, spectators=["a*b"]) for path in paths]
    for name, weights in (("mean", None), ("weighted", [1, 3])):
        expected = np.average(members, axis=0, weights=weights)
        np.testing.assert_allclose(stock_scores(f"{name}.weights.xml", VARIABLES, x), expected, atol=1e-5)


@pytest.mark.parametrize(
    ("titles", "message"),
    [
        (("bdt_d", "bdt_d"), "VarTransform=D differs"),
        (("deep", "svm"), "another meaning"),
        (("boosted",) * 2, "is a Boost"),
    ],
)
def test_what_cannot_be_one_file_is_refused(titles, message, stock):
    with pytest.raises(cv.InputError, match=message):
        cv.Model.average([weight_file(stock, title, seed) for seed, title in enumerate(titles, 1)])


def test_spaces_may_stand_before_a_weight_file(stock):
    Path("m.xml").write_bytes(b"\n   " + weight_file(stock, "deep").read_bytes())
    x = blobs(20)[0]
    np.testing.assert_allclose(cv.Model.load("m.xml").predict(x), stock_scores("m.xml", VARIABLES, x, None, ["a*b"]))


@pytest.mark.parametrize(
    ("title", "changes", "message"),
    [
        ("deep", {"BDT::": "PyTorch::", "(?s)<Weights.*</Weights>": ""}, "a PyTorch file only points to a model"),
        ("deep", {' res="[^"]*"': "", '(?<="ROOT Release" value=")[^ ]*': "5.18/00"}, "old format, of ROOT 5.18/00"),
        ("deep", {' res="[^"]*"': ""}, "is damaged: an element lacks the attribute 'res'"),
        ("deep", {"(?s).*": "#GEN -*-*-*- general info"}, "old text format"),
        ("boosted", {'NMethods="3"': 'NMethods="4"'}, "TMVA::Reader refuses the weight file: Trying to read"),
        ("boosted", {'Coefficient Index="1"': 'Coefficient Index="999999999"'}, "TMVA::Reader crashes on the weight"),
    ],
)
def test_a_weight_file_that_cannot_be_scored_is_refused_with_the_cause(title, changes, message, stock):
    xml = weight_file(stock, title).read_text()
    for pattern, replacement in changes.items():
        xml = re.sub(pattern, replacement, xml)
    Path("m.xml").write_text(xml)
    with pytest.raises(cv.InputError, match=message):
        cv.Model.load("m.xml").predict([[0, 0, 0]])


@needs_public_data
@pytest.mark.parametrize(
    "name", ["bdt_decorrelated", "bdt_fisher_cuts", "bdt_grad", "cms_pileup_jet_id", "mlp", "svm_root5"]
)
def test_published_weight_files(name, tmp_path):
    (path,) = (PUBLIC_DATA / "weights").glob(f"{name}.weights.xml*")
    xml = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    # Today's Reader needs three attributes that the old SVM file lacks, and the name of its kernel.
    if name == "svm_root5":
        xml = xml.replace(b"<Options>", b'<Options><Option name="Kernel" modified="No">RBF</Option>')
    (tmp_path / "a.xml").write_bytes(xml.replace(b" fBparm=", b' fGammaList="" fOrder="3" fTheta="1" fBparm='))
    top = ET.fromstring(xml)
    low, high = (np.array([float(node.get(end)) for node in top.find("Variables")]) for end in ("Min", "Max"))
    x = np.float32(low + (high - low) * np.random.default_rng(0).random((500, len(low))) ** 2)
    variables, spectators = ([node.get("Expression") for node in top.find(tag)] for tag in ("Variables", "Spectators"))
    expected = stock_scores(tmp_path / "a.xml", variables, x, spectators=spectators)
    model = cv.Model.load(path)
    np.testing.assert_allclose(model.predict(x), expected, atol=2e-4 if name == "mlp" else 1e-6)
    cv.export_header(model, "model.h")  # which only a model that needs no Reader allows
