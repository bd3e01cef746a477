"""The same events from every kind of source."""

import subprocess
import sys
from pathlib import Path

import awkward as ak
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import pytest
import uproot
from shared.tables import COUNT, DATA, FILES, SIGNAL_FIRST, labelled

import tmvacv as cv

SOURCES = [*FILES, "RDataFrame", "DataFrame"]
WITH_LISTS = [kind for kind in SOURCES if "csv" not in kind]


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


@pytest.mark.slow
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


NAN = np.nan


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


@pytest.mark.slow
def test_rdataframe_gives_its_defined_columns_and_filtered_entries(source):
    frame = source("RDataFrame").Filter("k > 4").Define("half", "k / 2").Define("hard", "jet_pt[jet_pt > 40]")
    events = labelled(frame, ["half", "Sum$(hard)"])
    rows = SIGNAL_FIRST[DATA["k"][SIGNAL_FIRST] > 4]
    jets = DATA["jet_pt"][rows]
    np.testing.assert_allclose(events.x.T, [DATA["k"][rows] // 2, ak.sum(jets[jets > 40], axis=1).to_list()], rtol=1e-6)
    with pytest.raises(cv.InputError, match="no event is left"):
        labelled(frame.Filter("k > 99"), ["half"])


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
