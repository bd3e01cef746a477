"""Trees in many folders, under odd paths, and with lists, objects and packed numbers."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import ROOT
import uproot
from click.testing import CliRunner
from helpers import PROJECT, PUBLIC_DATA, needs_public_data, write_tree

import tmvacv as cv
from tmvacv.cli.main import tmvacv

COUNT = 40
OBJECTS = """
void write_objects(const char *path)
{
   TFile file(path, "recreate");
   TTree &tree = *new TTree("T", "");
   TClonesArray jets("TVector3");
   std::vector<float> v, one;
   std::vector<int> pick;
   std::vector<std::vector<double>> nested;
   std::string text;
   TLorentzVector p4;
   struct { float a; int b; } pair;
   float x, fixed[3], large;
   int n, mask;
   Double32_t d, mantissa, coarse, fine;
   Float16_t h, small;
   tree.Branch("Jet", &jets, 32000, 99);
   tree.Branch("v", &v); tree.Branch("one", &one); tree.Branch("pick", &pick); tree.Branch("nested", &nested);
   tree.Branch("text", &text); tree.Branch("p4", &p4); tree.Branch("pair", &pair, "a/F:b/I");
   tree.Branch("x", &x); tree.Branch("n", &n); tree.Branch("mask", &mask); tree.Branch("fixed", fixed, "fixed[3]/F");
   tree.Branch("float_id", &large, "leaf_id/F"); tree.Branch("d_id", &d, "d_id/d"); tree.Branch("h_id", &h, "h_id/f");
   tree.Branch("bits_id", &mantissa, "bits_id/d[0,0,8]"); tree.Branch("small_id", &small, "small_id/f");
   tree.Branch("coarse_id", &coarse, "coarse_id/d[0,4096,8]"); tree.Branch("fine_id", &fine, "fine_id/d[0,256,8]");
   tree.SetAlias("alias_id", "float_id+1"); tree.SetAlias("lead", "Alt$(v,-1)");
   for (int i = 0; i < 40; ++i) {
      n = i % 4; x = i % 7 + 0.5; mask = i % 3 << 20; text = i % 2 ? "a b" : "ab"; pair = {i % 5 * 1.f, i % 3};
      jets.Clear(); v.clear(); nested.assign(n, {1, 2}); one.assign(i % 2, i); pick = {0, 1};
      for (int j = 0; j < n; ++j) { new (jets[j]) TVector3(i + j, 0, 0); v.push_back(i + j); }
      for (int j = 0; j < 3; ++j) fixed[j] = i % 6 + j;
      p4.SetXYZT(1 + i % 5, 0, 0, 9);
      large = d = 100000001 + i; h = 10000 + i; mantissa = coarse = 1000 + i; small = fine = i;
      tree.Fill();
   }
   tree.Write();
}"""


@pytest.fixture(scope="module")
def objects(tmp_path_factory):
    path = str(tmp_path_factory.mktemp("objects") / "objects.root")
    assert ROOT.gInterpreter.Declare(OBJECTS)
    ROOT.write_objects(path)
    return path


def read(given, variables=("x",), **keywords):
    return cv.Events.read(given, given, variables, **keywords)


def stock(path, text):
    with ROOT.TFile(path) as file:
        tree = file.Get("T")
        return [tree.GetV1()[i] for i in range(tree.Draw(text, "", "goff"))]


@pytest.mark.parametrize(
    ("text", "remedy"),
    [
        ("Alt$(v,-1)", "Alt$(v[0],-1)"),
        ("lead", "Alt$(v[0],-1)"),
        ("2*Alt$(abs(Jet.fX)+n, 0)", "Alt$(abs(Jet.fX[0])+n,0)"),
        ("Alt$(fixed,0)", "Alt$(fixed[0],0)"),
        ("Sum$(Alt$(v,0))", "Sum$(v)"),
        ("Sum$(fixed[pick])", "pick[0]"),
    ],
)
def test_a_list_read_as_its_first_element_is_refused(text, remedy, objects):
    assert stock(objects, text) == stock(objects, re.sub(r"\b(v|fX|pick|fixed(?!\[))\b", r"\1[0]", text))
    for keywords in ({"variables": [text]}, {"cut": f"{text}>0"}):
        with pytest.raises(cv.InputError, match="only the first element.*" + re.escape(remedy)):
            read(objects, **keywords)


def test_alt_is_taken_where_nothing_is_lost(objects):
    for text in ("Alt$(one,-1)", "Sum$(v*Alt$(one,1))", "Alt$(v[1],-1)", "Sum$(nested)"):
        events = read(objects, [text])
        assert events.x[:COUNT, 0].tolist() == stock(objects, text) and not events.notes
    assert read(objects, ["Alt$(v,-1)"], cut="n==1").x[:3, 0].tolist() == [1, 5, 9]
    assert "only the first element" in read(objects, cut="n==1 && Alt$(v,0)>3").notes[0]
    assert "as in pair.a" in read(objects, ["pair"]).notes[0]


@pytest.mark.parametrize("text", ["d_id", "h_id", "bits_id", "coarse_id", "float_id", "alias_id", "d_id%1000"])
def test_a_rounded_id_is_refused(text, objects):
    assert len(set(stock(objects, text))) < COUNT
    write_tree("main.root", "Main", x=np.arange(COUNT))
    for sample in (objects, cv.Sample("main.root", friends=objects)):
        with pytest.raises(cv.InputError, match="has rounded"):
            read(sample, event_id=text)


def test_a_packed_id_is_taken_while_it_is_exact(objects):
    for text in ("small_id", "fine_id"):
        assert read(objects, event_id=text).event_id[:COUNT].tolist() == list(range(COUNT))


def test_rounded_ids_in_tables():
    x = np.arange(200.0)
    for ids in (np.float16(3000 + x), np.float32(1e8 + x)):
        pd.DataFrame({"x": x, "the id": ids}).to_parquet("a.parquet")
        with pytest.raises(cv.InputError, match="has rounded"):
            read("a.parquet", event_id="theid+1")
    assert read(pd.DataFrame({"x": x, "id": np.float16(x)}), event_id="id").event_id[:200].tolist() == x.tolist()
    widened = pd.DataFrame({"x": x, "id": np.float32(1e8 + x).astype(np.int64), "exact": 10**8 + np.arange(200)})
    assert "as if a float had rounded" in read(widened, event_id="id").notes[0]
    assert not read(widened, event_id="exact").notes


def test_the_macro_has_the_same_checks():
    header, macro = (
        (PROJECT / name).read_text("utf-8") for name in ("tmvacv/_root/expressions.h", "macros/ApplyModel.C")
    )
    assert header[header.index("// Where the name") : header.index("// A formula, or the branch")] in macro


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


def test_a_space_in_a_text_constant_does_not_hide_a_nan():
    frame = pd.DataFrame({"text": ["a b", "ab", "a b"], "x": [np.nan, np.nan, np.e]})
    events = read(frame, ["Entry$"], spectators=['s := text=="a b" ? log(x) : -5'])
    np.testing.assert_allclose(events.spectators["s"][:3], [np.nan, -5, 1])


@needs_public_data
def test_objects_without_a_dictionary_do_not_crash():
    path = str(PUBLIC_DATA / "nanoaod" / "objects_without_dictionary.root")
    code = "import sys, tmvacv as cv; s = cv.Sample(sys.argv[1], tree='Events')\n"
    code += "print(cv.Events.read(s, s, ['Sum$(abs(Muon.pt))']).x[0, 0]); cv.Events.read(s, s, ['triggerBits[2]'])"
    ran = subprocess.run([sys.executable, "-c", code, path], capture_output=True, text=True, check=False)
    assert ran.returncode == 1 and "InputError" in ran.stderr
    if ROOT.gROOT.GetVersionInt() < 64000:  # later versions refuse every member of a collection with such a bitset
        assert float(ran.stdout) == pytest.approx(28.07075) and "std::bitset" in ran.stderr


def write_folders(path, kind="mktree"):
    """Not in the order of their names, and one of them is empty."""
    with uproot.recreate(path) as file:
        for folder, x in (("DF_2", [3.0, 4, 5]), ("DF_10", [1.0, 2]), ("DF_3", []), ("other", [99.0])):
            if x or kind == "mktree":
                getattr(file, kind)(f"{folder}/cand", {"x": np.array(x)})
                file.mktree(f"{folder}/extra", {"z": -np.array(x)})


@pytest.mark.parametrize("kind", ["mktree", "mkrntuple"])
def test_a_wildcard_reads_the_trees_sorted_by_name(kind):
    write_folders("a.root", kind)
    write_folders("b.root", kind)
    sample = cv.Sample("?.root", tree="DF_*/cand")
    events = read(sample, cut="x!=3")
    assert events.x[:8, 0].tolist() == [1, 2, 4, 5] * 2 and events.entry[:8].tolist() == [0, 1, 3, 4, 5, 6, 8, 9]
    assert events.source["signal"][0]["tree"] == "DF_*/cand" and not events.notes
    with sample.sources(Path())[0] as source:
        part = source.read([], [("x", "variable")], last_is_id=False, start=1, stop=4)
    assert (part.values[:, 0].tolist(), part.entries.tolist(), part.total) == ([2, 3, 4], [1, 2, 3], 5)
    for tree, message in ((None, r'with the wildcard "DF_\*/cand"'), ("*", r'has no tree "\*"')):
        with pytest.raises(cv.InputError, match=message):
            read(cv.Sample("a.root", tree=tree))
    if kind == "mkrntuple":
        assert CliRunner().invoke(tmvacv, ["convert", "a.root", "--tree", "DF_*/cand", "-o", "c.root"]).exit_code == 0
        assert uproot.open("c.root")["events/x"].array().tolist() == [1, 2, 3, 4, 5]


def test_friends_take_wildcards():
    write_folders("a.root")
    sample = cv.Sample("a.root", tree="DF_*/cand", friends=cv.Sample("a.root", tree="DF_*/extra"))
    assert read(sample, ["x", "extra.z"]).x[:5].tolist() == [[i, -i] for i in range(1, 6)]


def test_differently_named_trees_are_pointed_out():
    for index, name in enumerate(["nominal", "JES_up"]):
        write_tree(f"p{index}.root", name, x=np.arange(3.0))
    write_tree("whole.root", z=np.arange(6.0))
    for sample in ("p?.root", cv.Sample("p?.root", friends="whole.root"), cv.Sample("whole.root", friends="p?.root")):
        (note,) = read(sample).notes
        assert '"nominal"' in note and '"JES_up"' in note
    assert not read(cv.Sample("p?.root", tree="*")).notes


@pytest.mark.parametrize("name", ["run#1", "a?b", "a:b c", "a*", "a[1]", "a$b", "a|b", "a.root"])
def test_odd_characters_in_a_path(name):
    Path(name).mkdir()
    write_tree("main", x=np.arange(4.0))
    write_tree("friend", "F", z=-np.arange(4.0))
    main, friend = Path("main").rename(f"{name}/{name}.root"), Path("friend").rename(f"{name}/{name} friend")
    for given in (main, f"{name}/*.root", cv.Sample(main, friends=friend)):
        assert read(given).x[:4, 0].tolist() == [0, 1, 2, 3]
        assert read(given, cut="x>1").x[:2, 0].tolist() == [2, 3]
    assert read(given, ["z"]).x[:4, 0].tolist() == [0, -1, -2, -3]


def test_a_file_with_no_entries_adds_none():
    write_tree("a.root", x=np.arange(3.0), id=np.arange(3))
    with uproot.recreate("b.root") as file:
        file.mktree("T", {"x": "f8", "id": "i8"})
    for cut in (None, "Alt$(x,0)>=0"):
        assert read("?.root", cut=cut, event_id="id").event_id.tolist() == [0, 1, 2] * 2


def test_init_offers_what_can_be_used(objects):
    ran = CliRunner().invoke(tmvacv, ["init", "--signal", objects, "--background", objects])
    assert (ran.exit_code, ran.stderr) == (0, "")
    source, text = cv.load_study("study.yml").events.source, Path("study.yml").read_text()
    assert source["variables"] == ["pair.a", "pair.b", "x", "n", "mask"] and source["integers"] == ["pair.b", "n"]
    suggested = re.findall(r'# - "(.*)"  # a suggestion', text)
    assert {"@Jet.size()", "Alt$(Jet.fX[0],0)", "Alt$(v[0],0)", "Sum$(nested)", "p4.Pt()", "fixed[0]"} <= set(suggested)
    events = read(objects, suggested)
    np.testing.assert_array_equal(events.x[:COUNT].T, np.float32([stock(objects, text) for text in suggested]))
    Path("study.yml").write_text(text.replace("# engine", "engine"))
    assert cv.load_study("study.yml").describe()["methods"]["bdt"]["engine"] == "fast"


def test_init_takes_lists_if_there_is_nothing_else_and_names_what_it_cannot_read():
    pd.DataFrame({"pt": [[1.5, 2], [], [3.0]] * 20, "charge": [[1, -1], [], [-1]] * 20}).to_parquet("a.parquet")
    assert CliRunner().invoke(tmvacv, ["init", "--signal", "a.parquet", "--background", "a.parquet"]).exit_code == 0
    events = cv.load_study("study.yml").events
    assert events.x[:3].tolist() == [[1.5, 1], [0, 0], [3, -1]] and events.source["integers"] == ["Alt$(charge[0],0)"]
    Path("a.csv").write_text("x,y\n" + "1.5,2\n3.5,4\n" * 20 + "2.5,3 GeV\n")
    ran = CliRunner().invoke(tmvacv, ["init", "csv", "--signal", "a.csv", "--background", "a.csv"])
    assert '"3 GeV"' in ran.stderr and cv.load_study("csv/study.yml").events.source["variables"] == ["x"]


def test_a_remainder_by_zero_is_nan_or_refused_in_a_cut():
    hits, tracks = np.arange(COUNT, dtype=np.int32), np.arange(COUNT, dtype=np.int32) % 4
    path = write_tree("a.root", hits=hits, tracks=tracks)
    events = cv.Events.read(path, path, ["hits%tracks"], non_finite="drop")
    assert events.x[events.label == 1, 0].tolist() == (hits[tracks > 0] % tracks[tracks > 0]).tolist()
    assert len(cv.Events.read(path, path, ["hits"], cut="tracks!=0 && hits%tracks==1")) == (events.x == 1).sum()
    for key in ("cut", "event_id"):
        with pytest.raises(cv.InputError, match='"hits%tracks" takes % of 0 at entry 0'):
            cv.Events.read(path, path, ["hits"], **{key: "hits%tracks"})


def test_a_list_of_texts_is_compared_and_counted_but_not_summed():
    with ROOT.TFile("a.root", "RECREATE"):
        tree, names = ROOT.TTree("T", ""), ROOT.std.vector["std::string"]()
        tree.Branch("names", names)
        for i in range(COUNT):
            names.assign(1 + i % 3, "a" if i % 2 else "bb")
            tree.Fill()
        tree.Write()
    variables = ['names[0]=="a"', "Length$(names)", "names[0].size()", 'Sum$(names=="a")']
    expected = [[i % 2, 1 + i % 3, 2 - i % 2, i % 2 * (1 + i % 3)] for i in range(COUNT)]
    assert cv.Events.read("a.root", "a.root", variables).x[:COUNT].tolist() == expected
    for summed in ("Max$(names)", "Sum$(names)"):
        with pytest.raises(cv.InputError, match="takes text"):
            cv.Events.read("a.root", "a.root", [summed])
