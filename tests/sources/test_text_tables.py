"""Headers, titles and endings of text tables, and the keys format and columns."""

import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import ROOT
import uproot
import yaml
from click.testing import CliRunner
from helpers import write_tree

import tmvacv as cv
from tmvacv.cli.main import tmvacv

ROWS = [[2.5, 7], [-0.25, 8], [30, 9], [0.125, 4]]


def rows(separator, end=""):
    return "".join(f"{x}{separator}{k}{end}\n" for x, k in ROWS)


def read(content, variables=("x", "k"), path="a.txt", **keywords):
    if content is not None:
        Path(path).write_text(content)
    sample = cv.Sample(path, **keywords)
    return cv.Events.read(sample, sample, variables)


@pytest.mark.parametrize(
    ("content", "skipped"),
    [
        ("My events\nx,k\n" + rows(","), 'line 1 ("My events")'),
        ("My events\nx k\n" + rows(" "), 'line 1 ("My events")'),
        ("Run 3, signal\n\nx,k\n" + rows(","), "line 1"),
        ("My events,,\n,,\nx,k,\n" + rows(",", ","), "line 1"),
        ("run,2024\nlumi,139.5\nx,k\n" + rows(","), 'line 1 ("run,2024") and 1 more'),
        ("4\nx k\n" + rows(" "), 'line 1 ("4")'),
        ("# a, b, c\nx;k\n" + rows(";").replace(".", ","), "line 1"),
        ("# ATLAS data\n# version 2\n# x k\n" + rows(" "), "and 1 more"),
        ("# x k\n# version 2\n# GeV mm\n" + rows(" "), "line 2"),
        ("x,k\n# a note, here\n" + rows(","), "line 2"),
        ("# made by\n" * 300 + "x/F:k/I\n" + rows(" "), "and 299 more"),
        ("# x k\n" + rows("\t"), None),
        ("# x k\n" + rows(","), None),
        ("x/F,k/I\n" + rows(","), None),
        ("x,k,0,1\n" + rows(",", ",0.5,1.5"), None),
    ],
)
def test_lines_above_the_events_are_skipped_with_a_note(content, skipped):
    events = read(content)
    assert events.x[:4].tolist() == ROWS and len(events) == 8
    warnings = [text for text in events.notes if "skipped" in text]
    assert len(warnings) == bool(skipped) and all(skipped in text for text in warnings)


@pytest.mark.parametrize(
    ("path", "content", "variables"),
    [
        ("a.dat", "x/F:k/I\n" + rows(" \t "), ["x", "k", "x*k"]),
        ("a.dat", "x:k\n" + rows(" "), ["x", "k"]),
        ("a.csv", "x/D:k/I\n" + rows(","), ["x", "k"]),
        ("a.txt", "# note\nx/D:k/I\n" + rows(" ") + "# more\n" + rows(" "), ["x", "k"]),
        ("a.txt", "p[2]/D:name/C\n" + rows(" ", " 12") + "1 2 ab\n", ["p[1]", "Sum$(p)", 'name=="12"']),
    ],
)
def test_headers_of_readfile_give_its_values(path, content, variables):
    events = read(content, variables, path)
    tree = ROOT.TTree("stock", "")
    tree.SetDirectory(ROOT.nullptr)
    count = tree.ReadFile(path)
    assert len(events) == 2 * count
    for column, text in zip(events.x.T, variables, strict=True):
        tree.Draw(text, "", "goff")
        assert column[:count].tolist() == [tree.GetV1()[i] for i in range(count)]


def test_names_that_only_look_like_types_or_events_stay():
    assert read("S/B,k\n" + rows(","), ["S/B", "k"]).x[:4].tolist() == ROWS
    assert read("x/F,k/I\n" + rows(","), ["x/F", "k/I"]).x[:4].tolist() == ROWS
    assert read(",x:y,k\n" + "".join(f"0,{x},{k}\n" for x, k in ROWS), ["x:y", "k"]).x[:4].tolist() == ROWS
    assert read("# x,k [GeV]\n" + rows(","), ["x", "k [GeV]"]).x[:4].tolist() == ROWS
    assert read("0,1,label\n" + rows(",", ",s"), ["0", "1"]).x[:4].tolist() == ROWS


@pytest.mark.parametrize(
    "content",
    [
        rows(",", ",g"),
        rows(" ", " g"),
        "1,2,g\n" + rows(",", ",g"),
        "NA,7,g\n" + rows(",", ",g"),
        "?,7,rare\n" + rows(",", ",g"),
        "nan,nan,true\n" + rows(",", ",false"),
        "# made on a Monday\n" + rows(",", ",g"),
        rows(";", ";2024-01-31").replace(".", ","),
    ],
)
def test_first_event_is_never_taken_for_the_names(content):
    with pytest.raises(cv.InputError, match=r"starts with an event.* give their 3 names as columns"):
        read(content)


@pytest.mark.parametrize("columns", [["x", "k"], "x, k", "x/F:k/I"])
@pytest.mark.parametrize(
    "content", [rows(","), "# a note\n" + rows("\t"), "a b\n" + rows("  "), rows(";").replace(".", ",")]
)
def test_columns_name_a_table_without_a_header(content, columns):
    events = read(content, columns=columns)
    assert events.x.tolist() == 2 * ROWS and bool(events.notes) == (content[0] in "#a")


@pytest.mark.parametrize(
    ("content", "keywords", "message"),
    [
        (rows(",", ",1"), {"columns": "x,k"}, "columns: names 2 columns, but the rows of .* have 3"),
        ("k,x\n" + rows(","), {"columns": "x,k"}, 'has "x" in another place than line 1'),
        ("1.5\n" + rows(","), {"columns": "x,k"}, "row 1 has 1 cells"),
        (rows(","), {"columns": "x,x"}, 'has "x" twice'),
        ("x,k\nGeV,mm\n" + rows(","), {}, 'row 2: "GeV" in the column "x"'),
        ("x,k\n" + rows(",") + "# the end\n", {}, "row 6 starts with #"),
        ("x,k\n" + rows(","), {"format": "hdf5"}, "format: .* choose from root, csv, parquet"),
        ("x,k\n" + rows(","), {"path": "a.out"}, 'set format to "csv"'),
        (rows(","), {"path": "a.out", "columns": "x,k"}, 'set format to "csv"'),
    ],
)
def test_a_table_in_doubt_is_refused_with_the_cause(content, keywords, message):
    with pytest.raises(cv.InputError, match=message):
        read(content, **keywords)


def test_published_endings_and_format():
    frame = pd.DataFrame(ROWS, columns=["x", "k"])
    for path in ("a.data", "a.csv.zip", "a.csv.xz", "a.data.gz", "table", "csv.root"):
        frame.to_csv(path, index=False)
    for path in ("a.parquet.gzip", "part-0"):
        frame.to_parquet(path, compression="gzip")
    for path in ("root.data", "root.txt"):
        write_tree(path, x=frame.x.to_numpy(), k=frame.k.to_numpy())
    formats = dict.fromkeys(["a.data", "a.csv.zip", "a.csv.xz", "a.data.gz", "a.parquet.gzip", "root.data"])
    formats |= {"table": "csv", "csv.root": "CSV", "part-0": "parquet", "root.txt": "root"}
    for path, kind in formats.items():
        events = read(None, path=path, format=kind)
        assert events.x[:4].tolist() == ROWS and ("format" in events.source["signal"][0]) == bool(kind)
    with zipfile.ZipFile("a.csv.zip", "a") as archive:
        archive.writestr("more.csv", "x,k\n1,2\n")
    with pytest.raises(cv.InputError, match="holds 2 files"):
        read(None, path="a.csv.zip")


@pytest.mark.slow
def test_format_columns_and_notes_reach_the_verbs():
    x = np.random.default_rng(0).normal(size=200).round(3)
    Path("events").write_text("# simulated\n" + "".join(f"{value},{'sb'[i % 2]}\n" for i, value in enumerate(x)))
    flags = ["--format", "csv", "--columns", "x,class"]
    events = cv.Events.from_arrays(x[:, None], x > 0.5, variables=["x"])
    study = cv.Study(events, {"m": cv.Method("LD")}, split=cv.KFold(2), importance=False)
    model = study.run("run", report=False, quiet=True)["m"].average
    model.save("x.weights.xml")
    for arguments in (
        ["init", "--samples", "events", "--label", "class", *flags],
        ["check", "study.yml"],
        ["convert", "events", "-o", "events.root", *flags],
        ["apply", "x.weights.xml", "events", "-o", "scores.root", *flags],
    ):
        ran = CliRunner().invoke(tmvacv, arguments)
        assert ran.exit_code == 0 and 'skipped line 1 ("# simulated")' in ran.stderr, ran.stderr
    assert uproot.open("events.root")["events/x"].array(library="np").tolist() == x.tolist()
    np.testing.assert_allclose(
        uproot.open("scores.root")["scores/score"].array(library="np"), model.predict(x[:, None])
    )
    study = cv.load_study("study.yml")
    Path("again.yml").write_text(yaml.safe_dump(study.describe()))
    assert cv.load_study("again.yml").events.fingerprint == study.events.fingerprint


def test_events_that_start_with_a_hash_are_not_skipped_as_comments():
    with pytest.raises(cv.InputError, match="row 2 starts with #"):
        read("process,x,k\n#gamma+jets,1.5,2\n#gamma+jets,2.5,3\n" + "".join(f"top,{x},{k}\n" for x, k in ROWS))


def test_most_names_may_be_numbers():
    assert read("x,k,410.5,420.5,430.5\n" + rows(",", ",1.5,2.5,3.5")).x[:4].tolist() == ROWS
