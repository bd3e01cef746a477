"""The same events from every kind of source, and tables as people save them."""

import gzip
import re
import subprocess
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import ROOT
import uproot
from click.testing import CliRunner
from helpers import PROJECT, PUBLIC_DATA, needs_public_data, stock_scores, write_tree

import tmvacv as cv
from tmvacv.cli.main import tmvacv

COUNT = 240
FILES = ["tree.root", "ntuple.root", "table.parquet", "table.csv", "table.csv.gz"]
SOURCES = [*FILES, "RDataFrame", "DataFrame"]
WITH_LISTS = [kind for kind in SOURCES if "csv" not in kind]


def drawn():
    random = np.random.default_rng(0)
    label, jets = np.arange(COUNT) % 3 == 0, random.integers(0, 4, COUNT)
    return {
        "x": random.normal(label, 1),
        "b-tag": random.random(COUNT),
        "k": random.integers(1, 9, COUNT).astype(np.int32),
        "gap": np.where(np.arange(COUNT) % 10 == 4, np.nan, random.uniform(1, 9, COUNT)),
        "w": random.normal(1, 0.6, COUNT),
        "event": 2**62 + 1 + random.permutation(COUNT),
        "is_signal": label,
        "process": ak.Array(np.where(label, "s", "b").tolist()),
        "jet_pt": ak.unflatten(random.exponential(50, jets.sum()).astype(np.float32), jets),
    }


DATA = drawn()
SIGNAL_FIRST = np.argsort(~DATA["is_signal"], kind="stable")


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sources [1]")
    with uproot.recreate(folder / "tree.root") as file:
        file.mktree("T", {name: ak.Array(column).type.content for name, column in DATA.items()}).extend(DATA)
    with uproot.recreate(folder / "ntuple.root") as file:
        file.mkrntuple("T", DATA)
    table = pa.table(
        {name: column if isinstance(column, np.ndarray) else column.to_list() for name, column in DATA.items()}
    )
    pyarrow.parquet.write_table(table, folder / "table.parquet", row_group_size=70)
    for name in ("table.csv", "table.csv.gz"):
        table.to_pandas().drop(columns="jet_pt").to_csv(folder / name)
    with ROOT.TFile(str(folder / "tree.root")) as file:
        live = {"DataFrame": table.to_pandas, "RDataFrame": lambda: ROOT.RDataFrame(file.Get("T"))}
        yield lambda kind: live[kind]() if kind in live else folder / kind


def labelled(given, variables, **keywords):
    return cv.Events.read(samples=given, variables=variables, **{"label": "is_signal"} | keywords)


@pytest.mark.parametrize("kind", SOURCES)
def test_every_source_gives_the_same_events(kind, source):
    x, k, rows = DATA["x"], DATA["k"], SIGNAL_FIRST[DATA["k"][SIGNAL_FIRST] != 3]
    expected = {"x": x, "b-tag": DATA["b-tag"], "k^2": k**2, "k/2": k / 2, "sqrt(x)": np.sqrt(abs(x))}
    expected |= {"log(x)": np.log(np.where(x > 0, x, 1)), "Entry$": np.arange(COUNT)}
    sample = cv.Sample(source(kind), weight="w*k", scale=0.5)
    events = labelled(sample, list(expected), cut="k!=3", event_id="event", spectators=["s := x"])
    arrays = cv.Events.from_arrays(
        np.column_stack(list(expected.values()))[rows],
        DATA["is_signal"][rows],
        variables=list(expected),
        weight=(DATA["w"] * k * 0.5)[rows],
        event_id=DATA["event"][rows],
    )
    np.testing.assert_array_equal(events.x, arrays.x)
    assert events.fingerprint == arrays.fingerprint
    assert events.entry.tolist() == rows.tolist() and events.spectators["s"].tolist() == x[rows].tolist()


@pytest.mark.parametrize("kind", SOURCES)
def test_bare_columns_are_read_as_expressions_are(kind, source):
    sample = cv.Sample(source(kind), weight="w")
    events = cv.Events.read(sample, sample, ["x", "b-tag", "k", "is_signal"], event_id="event")
    np.testing.assert_array_equal(
        events.x[:COUNT].T, np.float32([DATA[variable.name] for variable in events.variables])
    )
    assert events.event_id[:COUNT].tolist() == DATA["event"].tolist()
    assert events.weight[:COUNT].tolist() == DATA["w"].tolist()


def test_bare_columns_need_no_root(source):
    code = "import sys, tmvacv as cv\nfor f in sys.argv[1:]: cv.Events.read(f, f, ['x', 'k'], event_id='event')\n"
    code += "print('ROOT' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code, *map(source, FILES)], text=True) == "False\n"


@pytest.mark.parametrize("kind", WITH_LISTS)
def test_lists_mean_the_same_everywhere(kind, source):
    events = labelled(source(kind), ["jet_pt[0]", "Alt$(jet_pt[1],-1)", "Sum$(jet_pt)", "Length$(jet_pt)"])
    jets = [pts for pts in DATA["jet_pt"][SIGNAL_FIRST].to_list() if pts]
    np.testing.assert_array_equal(events.x, np.float32([[pts[0], [*pts, -1][1], sum(pts), len(pts)] for pts in jets]))
    with pytest.raises(cv.InputError, match=r"several values per event; use jet_pt\[0\]"):
        labelled(source(kind), ["jet_pt"])


@pytest.mark.parametrize("kind", ["tree.root", "ntuple.root", "table.parquet", "table.csv", "DataFrame"])
def test_label_column_and_a_cut_for_each_class_agree(kind, source):
    by_cut = cv.Events.read(*(cv.Sample(source(kind), cut=f'process=="{process}"') for process in "sb"), ["x"])
    assert by_cut.x[:, 0].tolist() == np.float32(DATA["x"][SIGNAL_FIRST]).tolist()
    for label in ("is_signal", 'process=="s"', '"b" != process'):
        assert labelled(source(kind), ["x"], label=label).fingerprint == by_cut.fingerprint


def test_labelled_samples_may_each_hold_one_class(source):
    frame = source("DataFrame")
    events = labelled([frame[~frame.is_signal], frame[frame.is_signal]], ["x"])
    assert [(sample.name, sample.count) for sample in events.yields] == [("signal[1]", 80), ("background[0]", 160)]
    assert events.fingerprint == labelled(frame, ["x"]).fingerprint


@pytest.mark.parametrize("kind", ["tree.root", "table.csv"])
@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"label": "k"}, r'label: "k" is neither 1 nor 0 in \d+ entries'),
        ({"label": "gap>5"}, "neither 1 nor 0 in 24 entries"),
        ({"label": "k>99"}, "signal: no event is left: of its entries, 240 fail the label"),
        ({"label": None}, "either signal and background, or samples and label"),
        ({"variables": ["gap"]}, 'variable "gap" in 8 of 80 events; correct them, or set non_finite'),
        ({"variables": ["log(gap)"]}, r'variable "log\(gap\)" in 8 of 80 events'),
        ({"variables": ["gapp"]}, 'no (branch|column) "gapp"; did you mean "gap"'),
        ({"variables": ["2*gapp"]}, 'no (branch|column) "gapp"; did you mean "gap"'),
        ({"variables": ["process"]}, "is text"),
        ({"variables": ["process/2"]}, "takes text .* for a number"),
        ({"variables": ["x; k"]}, "two terms with no operator"),
        ({"variables": ["x k"]}, "two terms with no operator"),
        ({"variables": ["x, k"]}, "stray comma"),
        ({"cut": "k=2"}, "has a lone ="),
        ({"cut": "process=='s'"}, "has the character '"),
        ({"cut": "x>−1"}, "has the character −"),
        ({"cut": "x>0,5"}, "write decimals with a point"),
        ({"cut": "k>2 && (0<x<1)"}, "chains comparisons"),
    ],
)
def test_bad_requests_get_one_message_from_any_source(kind, keywords, message, source):
    with pytest.raises(cv.InputError, match=message):
        labelled(source(kind), **{"variables": ["x"]} | keywords)


NAN = np.nan
WITH_NAN = {
    "log(x)": [1, NAN, 0],
    "max(0,x)/x": [1, NAN, 0],
    "x>1": [1, NAN, 0],
    "n>0 ? log(x) : -5": [1, -5, 0],
    "TMath::IsNaN(x) ? -5 : log(x)": [1, -5, 0],
    "x!=x ? -5 : log(x)": [1, -5, 0],
    "Alt$(log10(jet[0]),-5)": [2, -5, NAN],
    "Sum$(log10(jet))": [NAN, 0, NAN],
    "Length$(jet)": [2, 0, 2],
}


@pytest.mark.parametrize(("text", "expected"), WITH_NAN.items())
def test_an_expression_is_nan_just_where_it_reads_one(text, expected):
    frame = pd.DataFrame({"x": [np.e, NAN, -1], "n": [1, 0, 1], "jet": [[100, NAN], [], [NAN, 1]]})
    events = cv.Events.read(frame, frame, ["Entry$"], spectators=[f"s := {text}"])
    np.testing.assert_allclose(events.spectators["s"][:3], expected)


def test_nan_fails_its_own_comparison_in_a_cut_and_can_be_dropped(source):
    sound = ~np.isnan(DATA["gap"])
    for cut, kept in (("log(gap)<9", sound), ("abs(gap)<99 || k>4", sound | (DATA["k"] > 4))):
        assert sorted(labelled(source("tree.root"), ["x"], cut=cut).entry) == np.flatnonzero(kept).tolist()
    events = labelled(cv.Sample(source("table.csv"), weight="log(gap)"), ["x"], non_finite="drop")
    assert sorted(events.entry) == np.flatnonzero(sound).tolist()


def test_frames_with_unusual_columns():
    numbered = pd.DataFrame(np.arange(12.0).reshape(4, 3), index=pd.Index([7, 8, 9, 10], name="event"))
    events = cv.Events.read(numbered, numbered, ["0", "2"], event_id="event")
    assert events.x[:4, 1].tolist() == [2, 5, 8, 11] and set(events.weight) == {1} and events.event_id[3] == 10
    columns = {
        "jet pt": [4, 6],
        "η": np.int8([-2, 3]),
        "n": pd.array([1, None], "Int64"),
        "c": pd.Categorical(["s", "b"]),
    }
    frame = pd.DataFrame(columns)
    texts = ["jet pt", "jetpt/4", "abs(η)", "n", 'c=="s"']
    spectators = cv.Events.read(frame, frame, ["η"], spectators=texts).spectators
    np.testing.assert_array_equal(
        [column[:2] for column in spectators.values()], [[4, 6], [1, 1.5], [2, 3], [1, NAN], [1, 0]]
    )


def test_members_of_records_have_dotted_names():
    rows = [{"met": {"pt": 10.0 + i}, "jets": [{"pt": 2.0 * i + j} for j in range(i)]} for i in range(3)]
    pyarrow.parquet.write_table(pa.Table.from_pylist(rows), "a.parquet")
    with uproot.recreate("a.root") as file:
        file.mkrntuple("T", ak.Array(rows))
    events = cv.Events.read("a.parquet", "a.root", ["met.pt", "Sum$(jets.pt)"])
    assert events.x.tolist() == [[10, 0], [11, 2], [12, 9]] * 2


def test_rdataframe_gives_its_defined_columns_and_filtered_entries(source):
    frame = source("RDataFrame").Filter("k > 4").Define("half", "k / 2").Define("hard", "jet_pt[jet_pt > 40]")
    events = labelled(frame, ["half", "Sum$(hard)"])
    rows = SIGNAL_FIRST[DATA["k"][SIGNAL_FIRST] > 4]
    jets = DATA["jet_pt"][rows]
    np.testing.assert_allclose(events.x.T, [DATA["k"][rows] // 2, ak.sum(jets[jets > 40], axis=1).to_list()], rtol=1e-6)
    with pytest.raises(cv.InputError, match="no event is left"):
        labelled(frame.Filter("k > 99"), ["half"])


def test_friends_go_with_their_entries():
    for name, (start, stop) in {"a": (0, 30), "b": (30, 100)}.items():
        write_tree(f"main_{name}.root", x=np.arange(start, stop, dtype=float))
        write_tree(f"friend_{name}.root", "F", z=-np.arange(start, stop, dtype=float))
    write_tree("other.root", "F", z=2 * np.arange(100.0))
    sample = cv.Sample("main_*.root", friends=["friend_*.root", cv.Sample("other.root", name="twice")])
    study = cv.Study(cv.Events.read(sample, sample, ["x", "F.z", "twice.z"]), {"lda": cv.Method("LD")})
    assert study.events.x[:100].tolist() == [[i, -i, 2 * i] for i in range(100)]
    Path("study.yml").write_text(str(study.describe()).replace("None", "null"))
    assert cv.load_study("study.yml").events.fingerprint == study.events.fingerprint
    Path("a.csv").write_text("z\n1\n")
    for friend, message in [
        ("friend_a.root", "signal.friends: .* gives 30 entries for the sample's 100"),
        (cv.Sample(["friend_b.root", "friend_a.root"]), "in another order"),
        ("a.csv", "only TTrees have friends"),
        ("none.root", "signal.friends.files: no file matches"),
    ]:
        with pytest.raises(cv.InputError, match=message):
            cv.Events.read(cv.Sample("main_*.root", friends=friend), sample, ["x"])


def test_friend_saved_with_an_index_is_matched_by_it():
    ids = np.random.default_rng(0).permutation(60)
    write_tree("main.root", id=np.arange(50))
    with ROOT.TFile(write_tree("plain.root", "F", id=ids, z=-1.0 * ids)) as plain, ROOT.TFile("friend.root", "NEW"):
        tree = plain.Get("F").CloneTree()
        tree.BuildIndex("id")
        tree.Write()
    sample = cv.Sample("main.root", friends="friend.root")
    assert cv.Events.read(sample, sample, ["z"]).x[:50, 0].tolist() == [-i for i in range(50)]


def test_a_url_goes_to_root_as_it_is():
    names = ["root://server//store/a[1]*.root?token=$HOME", "https://server/b.root"]
    assert cv.Sample(names).paths(Path("elsewhere")) == names
    url = Path(write_tree("a.root", x=np.arange(5.0))).absolute().as_uri()
    events = cv.Events.read(url, url, ["x"])
    assert events.source["signal"][0]["files"] == [url] and events.x[:5, 0].tolist() == [0, 1, 2, 3, 4]


def test_an_example_that_this_root_lacks_is_not_looked_for_elsewhere():
    write_tree("mine.root", x=np.arange(5.0))
    with pytest.raises(cv.InputError, match=r'signal.files: ROOT \S+ has no example file "mine.root"'):
        cv.Events.read("root-tutorial:mine.root", "mine.root", ["x"])


@pytest.mark.parametrize("kind", [kind for kind in FILES if kind != "table.csv"])
def test_a_file_that_is_cut_short_is_refused(kind, source):
    whole = source(kind).read_bytes()
    Path(kind).write_bytes(whole[: len(whole) * 3 // 4])
    with pytest.raises(cv.InputError, match=f"{kind}.*(cut short|[Tt]runcated)"):
        labelled(kind, ["x"])


@pytest.mark.parametrize(
    ("kind", "keywords", "message"),
    [
        ("ntuple.root", {"tree": "t"}, 'tree: .* has no tree "t"; did you mean "T"'),
        ("table.csv", {"tree": "T"}, "tree: is for ROOT files"),
        ("tree.root", {"decimal": ","}, "decimal: is for CSV files"),
    ],
)
def test_keys_that_do_not_fit_the_file_are_refused(kind, keywords, message, source):
    with pytest.raises(cv.InputError, match=message):
        labelled(cv.Sample(source(kind), **keywords), ["x"])


CLEAN = "id,pt,eta\n1,1234.5,-0.25\n2,20,1e-3\n3,0.125,2\n"


def read_csv(content, **keywords):
    Path("a.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
    sample = cv.Sample("a.csv", **keywords)
    return cv.Events.read(sample, sample, ["pt", "eta"], event_id="id")


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").rstrip(),
        CLEAN.replace(",", ";").replace(".", ","),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        "# " + CLEAN.replace(",", "   ").replace("\n", " \n "),
        "\n,,\n" + CLEAN.replace("\n", "\n\n , ,\n"),
        CLEAN.replace("\n", ",,\n"),
        re.sub(r"[^,\n]+", lambda cell: f'"{cell[0].replace(".", ",")}"', CLEAN),
        CLEAN.replace("-0", "−0").replace("20", "+20").replace("0.125", ".125\u00a0"),
        CLEAN.replace("\n", ',"a, ""b""\nc"\n').replace('"a, ""b""\nc"', "note", 1),
    ],
)
def test_csv_is_read_as_people_save_it(content):
    events = read_csv(content)
    np.testing.assert_array_equal(events.x[:3], np.float32([[1234.5, -0.25], [20, 1e-3], [0.125, 2]]))
    assert events.event_id.tolist() == [1, 2, 3] * 2


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("id,pt,eta\n", "no row below its first line"),
        (CLEAN.partition("\n")[2], "its first line must name the columns"),
        (CLEAN.encode("utf-16"), "not text in UTF-8"),
        ('id,pt,eta,note\n1,2,3,ok\n2,3,4,"see log\n3,4,5,ok\n', "a quote .* in row 3 takes the rows below"),
        ('id,note,pt,eta\n1,ok,2,3\n2,",3,4\n3,",4,5\n', "a quote .* in row 3 takes the rows below"),
        (CLEAN[:-4], "row 4 has 2 cells.* cut short"),
        (CLEAN.replace(".", ","), "row 2 has 5 cells.* decimal commas"),
        (CLEAN + "\n" + CLEAN, 'row 6: "id" in the column "id" is not a plain number'),
        ("n," + CLEAN.replace("\n", "\n7,", 3).replace("7,2", "#7,2"), "row 3 starts with #"),
        (CLEAN.replace("\n", ",\n") + "6,1254.6,1.75,Total", 'ends in a row "Total"'),
        ("id\tpt\teta\n1\t1.234\t2\n2\t987\t3\n", "numbers such as 1.234; say whether"),
        (CLEAN.replace("20", "20 GeV"), 'row 3: "20 GeV" in the column "pt"'),
        (CLEAN.replace("1234.5", '"1,234.5"'), 'row 2: "1,234.5"'),
        (CLEAN.replace("20", ""), 'NaN or infinite values: variable "pt" in 1 of 3'),
        (CLEAN.replace("eta", "pt", 1).replace("\n", ",eta\n"), '2 columns called "pt"'),
        (CLEAN.replace("pt", "PT"), 'no column "pt"; did you mean "PT"'),
        (CLEAN.replace("\n2,", "\n1.23457e+08,"), "row 3: .* has lost its last digits"),
        ("id;pt;eta\n1;1,234;2\n2;5,678;3\n", "signal.decimal: .* numbers such as 1,234; say whether"),
        ("id;pt;eta\n1;1,5;2.5\n2;5;3\n", "numbers such as 1,5 and 2.5"),
        ("id;pt;eta;a,b\n1;1;2;3\n", "signal.separator: .* say which it is"),
    ],
)
def test_csv_in_doubt_is_refused_with_the_cause(content, message):
    with pytest.raises(cv.InputError, match=message):
        read_csv(content)


def test_separator_and_decimal_settle_the_doubt():
    events = read_csv("id;pt;eta;a,b\n1;1,250;2;0\n2;5,500;3;0\n", separator=";", decimal=",")
    assert events.x[:2].tolist() == [[1.25, 2], [5.5, 3]]


def test_placeholder_that_squeezes_a_normalised_input_is_pointed_out():
    x = np.column_stack([np.where(DATA["k"] > 6, -999, DATA["b-tag"]), DATA["x"]])
    events = cv.Events.from_arrays(x, DATA["is_signal"], variables=["mass", "x"])
    methods = {"mlp": cv.MLP(), "gaussian": cv.MLP(VarTransform="G"), "bdt": cv.BDT()}
    (warning,) = (text for text in cv.Study(events, methods).warnings if "squeezes" in text)
    assert warning.startswith(f'mlp: VarTransform=N squeezes "mass" (-999 in {(DATA["k"] > 6).sum()} events), as')


def run(*arguments):
    ran = CliRunner().invoke(tmvacv, list(map(str, arguments)), catch_exceptions=False)
    assert ran.exit_code == 0, ran.stderr
    return ran


@pytest.mark.parametrize(
    ("kind", "label"), [(kind, "is_signal") for kind in FILES[:3]] + [("table.csv", "process"), ("table.csv", "k>4")]
)
def test_init_from_a_labelled_file_leaves_out_what_gives_the_class_away(kind, label, source):
    run("init", "out", "--samples", source(kind), "--label", label)
    Path("out/study.yml").write_text(Path("out/study.yml").read_text().replace("# non_finite", "non_finite"))
    events = cv.load_study("out/study.yml").events
    assert set(events.source["variables"]) - {"njet_pt"} == {"x", "b-tag", "k", "gap"} - {label[0]}
    assert events.weight.tolist() == DATA["w"][events.entry].tolist()
    assert events.event_id.tolist() == DATA["event"][events.entry].tolist()
    assert events.label.tolist() == (DATA["k"] > 4 if label == "k>4" else DATA["is_signal"])[events.entry].tolist()


def test_init_leaves_out_what_only_simulation_has():
    truth = ["Generator_x1", "LHE_HT", "nLHEPart", "nGenJet", "MET_fiducialGenPt", "Pileup_nPU", "genTtbarId"]
    write_tree("a.root", **dict.fromkeys([*truth, "MET_pt", "nJet"], DATA["x"]))
    run("init", "--signal", "a.root", "--background", "a.root")
    assert cv.load_study("study.yml").events.source["variables"] == ["MET_pt", "nJet"]


def test_init_sees_a_class_that_starts_late_and_a_column_that_counts_rows(monkeypatch):
    monkeypatch.setattr("tmvacv.events.survey._ENTRIES", 50)
    y = np.where(DATA["is_signal"][SIGNAL_FIRST], 1, -1)
    frame = pd.DataFrame({"n": np.arange(COUNT), "x": np.where(y > 0, 0, DATA["x"]), "y": y, "twin": 5 * y})
    frame.to_csv("a.csv", sep=";", decimal=",", index=False)
    run("init", "--samples", "a.csv", "--label", "y", "--decimal", ",")
    events = cv.load_study("study.yml").events
    assert events.source["variables"] == ["x"] and events.label.sum() == 80
    refused = CliRunner().invoke(tmvacv, ["init", "other", "--samples", "a.csv", "--label", "twin"])
    assert refused.exit_code == 2 and "give an expression that is 1 for signal" in refused.stderr


@pytest.fixture(scope="module")
def trained(source, tmp_path_factory):
    """A run on the CSV file, and what a stock Reader gives for each of its rows."""
    variables = ["x", "b-tag", "k/2", "log(gap)"]
    events = labelled(source("table.csv"), variables, event_id="event", non_finite="drop")
    study = cv.Study(events, {"lda": cv.Method("LD")}, split=cv.KFold(2), importance=False)
    result = study.run(tmp_path_factory.mktemp("run"), report=False)
    x = np.column_stack([DATA["x"], DATA["b-tag"], DATA["k"] / 2, np.log(DATA["gap"])])
    return result, x, variables


def expected_scores(trained, role):
    result, x, variables = trained
    fold = DATA["event"] % 2 if role == "routed" else None
    return np.where(
        np.isnan(x[:, -1]), NAN, stock_scores(result["lda"].model(role).path, variables, np.nan_to_num(x), fold)
    )


def test_apply_takes_every_kind_of_file(trained, source, monkeypatch):
    monkeypatch.setattr("tmvacv.applying._CHUNK", 100)
    ran = run("apply", trained[0].directory, *map(source, FILES), "-o", "out.root")
    assert "120 of 1,200 entries lack an input or have a NaN one" in ran.stderr
    scores = uproot.open("out.root")["scores"].arrays(library="np")
    for branch, role in (("lda", "routed"), ("lda_average", "average")):
        np.testing.assert_allclose(scores[branch], np.tile(expected_scores(trained, role), len(FILES)), atol=1e-6)


def test_apply_takes_friends_and_csv_options(trained):
    write_tree("main.root", x=DATA["x"], k=DATA["k"])
    write_tree("friend.root", "F", **{name: DATA[name] for name in ("b-tag", "gap")})
    columns = {name: DATA[name] for name in ("x", "b-tag", "k", "gap")}
    Path("a.csv.gz").write_bytes(gzip.compress(pd.DataFrame(columns).to_csv(sep=":", decimal=",").encode()))
    model = trained[0]["lda"].average.path
    run("apply", model, "main.root", "--friend", "friend.root", "-o", "out")
    run("apply", model, "a.csv.gz", "--separator", ":", "-o", "out")
    for name in ("main", "a"):
        scores = uproot.open(f"out/{name}.scores.root")["scores/score"].array(library="np")
        np.testing.assert_allclose(scores, expected_scores(trained, "average"), atol=1e-6)
    with pytest.raises(cv.InputError, match="is an input"):
        cv.apply(model, "main.root", "friend.root", friends="friend.root", overwrite=True)


def test_from_csv_to_scores_in_a_root_macro(trained, source):
    assert "240 entries" in run("convert", source("table.csv"), "-o", "table.root").stdout
    assert CliRunner().invoke(tmvacv, ["convert", str(source("table.csv")), "-o", "table.root"]).exit_code == 2
    call = f'{PROJECT}/macros/ApplyModel.C("{trained[0]["lda"].routed.path}","table.root","events","out.root","event")'
    ran = subprocess.run(["root", "-l", "-b", "-q", call], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    scores = uproot.open("out.root")["scores/score"].array(library="np")
    np.testing.assert_allclose(scores, expected_scores(trained, "routed"), atol=1e-12)


@pytest.mark.parametrize("kind", ["ntuple.root", "table.parquet"])
def test_convert_keeps_every_value(kind, source):
    run("convert", source(kind), "-o", "out.root")
    stored = uproot.open("out.root")["events"].arrays()
    for name, column in DATA.items():
        np.testing.assert_equal(stored[name].to_list(), column.tolist())


@needs_public_data
def test_higgsml_csv_files_give_the_events_of_the_root_file():
    folder = PUBLIC_DATA / "higgsml"
    run("init", "--signal", folder / "signal.csv", "--background", folder / "background.csv")
    events = cv.load_study("study.yml").events
    names = events.source["variables"]
    assert len(names) == 30 and all(name.startswith(("DER_", "PRI_")) for name in names)
    trees = [cv.Sample(folder / "higgsml.root", tree=side, weight="Weight") for side in ("signal", "background")]
    theirs = cv.Events.read(*trees, names, event_id="EventId")
    assert np.array_equal(events.x, theirs.x) and np.array_equal(events.event_id, theirs.event_id)
    np.testing.assert_allclose(events.weight, theirs.weight, rtol=1e-7)


@needs_public_data
def test_nanoaod_as_rntuple():
    path = PUBLIC_DATA / "nanoaod" / "ttbar2015_rntuple.root"
    events = cv.Events.read(path, path, ["nJet/2", "Sum$(Jet_pt*(abs(Jet_eta)<2.4))"], event_id="event")
    pt, eta, ids = (uproot.open(path)["Events"][name].array() for name in ("Jet_pt", "Jet_eta", "event"))
    np.testing.assert_allclose(events.x[:10].T, [ak.num(pt) / 2, ak.sum(pt[abs(eta) < 2.4], axis=1)], rtol=1e-6)
    assert events.event_id[:10].tolist() == ids.tolist()
