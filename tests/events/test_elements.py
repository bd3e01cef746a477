"""With rows: element there is a row for each jet."""

import shutil
import subprocess
import sys

import awkward as ak
import numpy as np
import pyarrow as pa
import pyarrow.parquet
import pytest
import uproot
from helpers import PROJECT, PUBLIC_DATA, needs_public_data, stock_scores
from shared.jets import call_macro

import tmvacv as cv

pytestmark = pytest.mark.slow
QUIET = {"report": False, "quiet": True}
VARIABLES = ["pt", "ratio := pt/Sum$(pt)", "met", "eta>0 ? tag : -tag"]
TAGGER = {"label": "flavour==5", "variables": VARIABLES, "cut": "pt>25&&met>-1", "rows": "element"}
BDT = {"m": cv.BDT(engine="fast", BoostType="Grad", Shrinkage=0.3, NTrees=10)}


def jet_columns(count=700, seed=0):
    random = np.random.default_rng(seed)
    lengths = random.integers(0, 5, count)
    flavour = random.choice([0, 4, 5], lengths.sum()).astype(np.int32)
    flat = {"pt": 20 + 30 * random.exponential(size=len(flavour)), "eta": random.normal(size=len(flavour))}
    flat["tag"] = random.normal(flavour / 3) * np.sign(flat["eta"])
    columns = {name: ak.unflatten(np.float32(column), lengths) for name, column in flat.items()}
    columns["flavour"] = ak.unflatten(flavour, lengths)
    columns["muon"] = ak.unflatten(np.ones(2 * count), 2)
    return columns | {"met": np.float32(random.normal(size=count)), "event": 10**10 + np.arange(count)}


def write(path, columns):
    with uproot.recreate(path) as file:
        file.mktree("T", {name: ak.Array(column).type.content for name, column in columns.items()}).extend(columns)
    return path


FACTORY = """
import os, sys, ROOT
file, output = ROOT.TFile("jets.root"), ROOT.TFile("factory.root", "RECREATE")
data = ROOT.TMVA.DataLoader("d")
for variable in sys.argv[1:]:
    data.AddVariable(variable)
data.AddSignalTree(file.Get("T")); data.AddBackgroundTree(file.Get("T"))
cuts = ROOT.TCut("flavour==5&&pt>25&&met>-1"), ROOT.TCut("flavour!=5&&pt>25&&met>-1")
data.SetWeightExpression("abs(eta)")
data.PrepareTrainingAndTestTree(*cuts, "NormMode=None:nTrain_Signal=50:nTrain_Background=50")
factory = ROOT.TMVA.Factory("job", output, "Silent:Transformations=I")
factory.BookMethod(data, "LD", "ld", "")
factory.TrainAllMethods(); factory.TestAllMethods(); factory.EvaluateAllMethods()
output.Close()
os._exit(0)
"""


def test_the_rows_are_those_of_a_stock_factory():
    variables = [*VARIABLES[:3], "s := eta>0 ? tag : -tag"]
    sample = cv.Sample(write("jets.root", jet_columns()), weight="abs(eta)")
    events = cv.Events.read(samples=sample, **TAGGER | {"variables": variables})
    subprocess.run([sys.executable, "-c", FACTORY, *variables], check=True, capture_output=True)
    with uproot.open("factory.root") as file:
        trees = [file[f"d/{name}Tree"].arrays(library="np") for name in ("Train", "Test")]
    theirs = np.array(
        [np.r_[trees[0][key], trees[1][key]] for key in ("pt", "ratio", "met", "s", "weight", "classID")]
    ).T
    ours = np.column_stack([events.x, events.weight, 1 - events.label])
    np.testing.assert_allclose(ours[np.lexsort(ours.T[::-1])], theirs[np.lexsort(theirs.T[::-1])], rtol=1e-6)


def test_every_format_gives_each_row_its_entry_and_place():
    columns = jet_columns()
    pyarrow.parquet.write_table(
        pa.table({name: ak.to_list(column) for name, column in columns.items()}), "jets.parquet"
    )
    with uproot.recreate("ntuple.root") as file:
        file["T"] = columns
    for path in (write("jets.root", columns), "jets.parquet", "ntuple.root"):
        keywords = TAGGER | {"label": "flavour", "classes": [0, 4, 5]}
        events = cv.Events.read(samples=path, **keywords, spectators=["eta"], event_id="event")
        assert len(events) == ak.sum((columns["pt"] > 25) & (columns["met"] > -1))
        assert events.yields[0].entries == ak.count(columns["pt"])
        np.testing.assert_array_equal(events.x[:, 0], columns["pt"][events.entry, events.element])
        np.testing.assert_array_equal(events.spectators["eta"], columns["eta"][events.entry, events.element])
        np.testing.assert_array_equal(
            np.array([0, 4, 5])[events.label], columns["flavour"][events.entry, events.element]
        )
        np.testing.assert_array_equal(events.event_id, 10**10 + events.entry)


@pytest.mark.parametrize("event_id", [None, "event"])
@pytest.mark.parametrize("split", [cv.KFold(3, repeats=2), cv.KFold(blocks=True), cv.HoldOut(), cv.Bootstrap(3)])
def test_the_rows_of_an_entry_are_never_parted(split, event_id):
    events = cv.Events.read(samples=write("jets.root", jet_columns()), **TAGGER, event_id=event_id)
    folds = cv.Study(events, BDT, split=split).folds
    assert not set(events.entry[folds.test]) & set(events.entry[folds.pool])
    for part in folds.parts:
        assert not set(events.entry[part.train]) & set(events.entry[part.validation])


@pytest.mark.parametrize("event_id", [None, "event"])
def test_the_rows_of_an_entry_count_as_one_event(event_id, tmp_path):
    """Four copies of each row say no more than one."""
    random = np.random.default_rng(0)
    label = random.integers(0, 2, 1000)
    x, errors = random.normal(label), []
    for copies in (1, 4):
        lists = {"x": ak.unflatten(np.repeat(x, copies), [copies] * 1000), "label": label, "event": np.arange(1000)}
        keywords = {"label": "label", "variables": ["x"], "rows": "element", "event_id": event_id}
        events = cv.Events.read(samples=write(f"{copies}.root", lists), **keywords)
        method = cv.Study(events, {"m": cv.Method("LD")}).run(tmp_path / str(copies), **QUIET)["m"]
        tests = method.overtraining["signal"]["ks"]
        errors.append(
            [method.validation["auc"]["error"], method.test["average"]["auc"]["error"], *tests["effective_sizes"]]
        )
    assert errors[1] == pytest.approx(errors[0], rel=1e-3)


def test_the_overtraining_tests_see_every_sample_of_a_class(tmp_path):
    """The entry numbers of two files are equal, and their events are not."""
    random = np.random.default_rng(0)
    files = [write(f"{i}.root", {"x": ak.unflatten(random.normal(i, size=1000), 2)}) for i in range(3)]
    events = cv.Events.read(files[0], [cv.Sample(path) for path in files[1:]], ["x"], rows="element")
    tests = cv.Study(events, {"m": cv.Method("LD")}).run(tmp_path / "run", **QUIET)["m"].overtraining
    assert sum(tests["signal"]["ks"]["effective_sizes"]) == pytest.approx(500)
    assert sum(tests["background"]["ks"]["effective_sizes"]) == pytest.approx(1000)


def test_one_element_of_a_list_is_repeated():
    columns = jet_columns()
    keywords = TAGGER | {"variables": ["pt", "pt[0]", "eta[1]"], "cut": "pt[0]>25", "missing": -9}
    events = cv.Events.read(samples=write("jets.root", columns), **keywords)
    leading, second = ak.firsts(columns["pt"]), ak.fill_none(ak.firsts(columns["eta"][:, 1:]), -9)
    assert len(events) == ak.sum(ak.num(columns["pt"])[leading > 25])
    np.testing.assert_array_equal(events.x[:, 1], leading[events.entry].to_numpy())
    np.testing.assert_array_equal(events.x[:, 2], second[events.entry].to_numpy())


@pytest.mark.parametrize("bins", [None, {"met": [-9, 0, 9]}])
def test_a_method_without_a_list_still_scores_each_element(bins, tmp_path):
    columns = jet_columns()
    events = cv.Events.read(samples=write("jets.root", columns), **TAGGER, bins=bins)
    result = cv.Study(events, {"m": cv.Method("LD", variables=["met"])}).run(tmp_path / "run", **QUIET)
    alone = shutil.copy(result["m"].average.path, tmp_path)
    for model, branch in ((tmp_path / "run", "m"), (alone, "score")):
        cv.apply(model, "jets.root", "scores.root", overwrite=True)
        with uproot.open("scores.root") as file:
            assert ak.all(ak.num(file["scores"][branch].array()) == ak.num(columns["pt"]))


@pytest.mark.parametrize("event_id", [None, "event"])
def test_apply_writes_a_list(event_id, tmp_path):
    import ROOT

    columns, bins = jet_columns(1500), {"aeta := abs(eta)": [0, 0.7, 2.5]}
    events = cv.Events.read(samples=write("jets.root", columns), **TAGGER, event_id=event_id, bins=bins)
    result = cv.Study(events, BDT, split=cv.KFold(3), importance=False).run(tmp_path, **QUIET)
    assert cv.apply(tmp_path, "jets.root", "scores.root").entries == 1500
    with uproot.open("scores.root") as file:
        lists, scores = file["scores"].arrays(), result.scores
    assert ak.all(ak.num(lists["m"]) == ak.num(columns["pt"]))
    np.testing.assert_allclose(lists["m"][scores["entry"], scores["element"]].to_numpy(), scores["m"], atol=1e-6)
    np.testing.assert_array_equal(lists["category"][scores["entry"], scores["element"]], scores["category"])
    rows = np.flatnonzero(scores["category"] >= 0)[:50]
    model = result["m"].routed
    expected = stock_scores(
        model.path, model.variables, events.x[rows], scores["fold"][rows], category=scores["category"][rows]
    )
    np.testing.assert_allclose(scores["m"][rows], expected, atol=1e-6)
    chain = ROOT.TChain("T")
    chain.Add("jets.root")
    chain.AddFriend("scores", "scores.root")
    assert chain.Draw("pt", "m>0&&pt>30", "goff") == ak.sum((lists["m"] > 0) & (columns["pt"] > 30))
    if event_id:
        ran = call_macro(PROJECT / "macros" / "ApplyModel.C", str(model.path), "jets.root", "T", "macro.root", "event")
        assert ran.returncode == 2 and "rows: element" in ran.stderr


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"variables": ["pt", "muon"]}, "all lists must be equally long"),
        ({"cut": "muon>0"}, 'cut "muon>0" has 2 values in entry'),
        ({"event_id": "flavour"}, 'event_id "flavour" has several values'),
        ({"rows": "entry", "cut": None, "label": "met>0"}, "or set rows: element"),
        ({"variables": ["met", "pt[0]"], "spectators": ["eta"]}, "no variable is a list"),
        ({"variables": ["pt", "Iteration$"]}, "has no list to count"),
        ({"rows": "jet"}, "choose from entry, element"),
        ({"label": "flavour"}, "is neither 1 nor 0"),
    ],
)
def test_what_gives_no_rows_is_refused(keywords, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Events.read(samples=write("jets.root", jet_columns()), **TAGGER | keywords)


@needs_public_data
def test_a_regression_of_jets_in_nanoaod():
    """One list is the index into another, and −1 where a jet has no partner."""
    path = PUBLIC_DATA / "nanoaod" / "ttbar2015.root"
    keywords = {"target": "GenJet_pt[Jet_genJetIdx]/Jet_pt", "cut": "Jet_genJetIdx>=0&&Jet_genJetIdx<nGenJet"}
    variables = ["Jet_pt", "Muon_pt[Jet_muonIdx1]", "PV_npvs"]
    events = cv.Events.read(
        samples=cv.Sample(path, tree="Events"), variables=variables, rows="element", missing=-1, **keywords
    )
    with uproot.open(path) as file:
        tree = file["Events"].arrays(["Jet_pt", "Jet_genJetIdx", "GenJet_pt", "Jet_muonIdx1", "Muon_pt"])
    matched = (tree.Jet_genJetIdx >= 0) & (tree.Jet_genJetIdx < ak.num(tree.GenJet_pt))
    expected = ak.flatten(tree.GenJet_pt[tree.Jet_genJetIdx[matched]] / tree.Jet_pt[matched])
    np.testing.assert_allclose(events.target, expected.to_numpy(), rtol=1e-6)
    muon = tree.Muon_pt[ak.mask(tree.Jet_muonIdx1, tree.Jet_muonIdx1 >= 0)][matched]
    np.testing.assert_array_equal(events.x[:, 1], ak.fill_none(ak.flatten(muon), -1).to_numpy())
