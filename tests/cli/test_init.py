"""The study file that init drafts from a user's files."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from helpers import succeeding, write_tree
from shared.objects import ENTRIES, drawn_by_root, read_twice
from shared.tables import COUNT, DATA, FILES, SIGNAL_FIRST

import tmvacv as cv
from tmvacv.cli.main import tmvacv


def test_init_fills_the_study_from_files():
    random = np.random.default_rng(0)
    for side, label in (("sig", 1), ("bkg", 0)):
        columns = {name: random.normal(size=200) for name in ("pt", "b-tag", "puWeight", f"only_{side}")}
        write_tree(
            f"{side}.root", **columns, Weight=random.random(200), eventNumber=np.arange(200), Type=np.full(200, label)
        )
    assert (
        CliRunner().invoke(tmvacv, ["init", "out", "--signal", "sig.root", "--background", "bk*.root"]).exit_code == 0
    )
    source = cv.load_study("out/study.yml").events.source
    assert (source["variables"], source["event_id"], source["signal"][0]["weight"]) == (
        ["pt", "b-tag"],
        "eventNumber",
        "Weight",
    )


@pytest.mark.parametrize(
    ("kind", "label"), [(kind, "is_signal") for kind in FILES[:3]] + [("table.csv", "process"), ("table.csv", "k>4")]
)
def test_init_from_a_labelled_file_leaves_out_what_gives_the_class_away(kind, label, source):
    succeeding("init", "out", "--samples", source(kind), "--label", label)
    Path("out/study.yml").write_text(Path("out/study.yml").read_text().replace("# non_finite", "non_finite"))
    events = cv.load_study("out/study.yml").events
    assert set(events.source["variables"]) - {"njet_pt"} == {"x", "b-tag", "k", "gap"} - {label[0]}
    assert events.weight.tolist() == DATA["w"][events.entry].tolist()
    assert events.event_id.tolist() == DATA["event"][events.entry].tolist()
    assert events.label.tolist() == (DATA["k"] > 4 if label == "k>4" else DATA["is_signal"])[events.entry].tolist()


def test_init_leaves_out_what_only_simulation_has():
    truth = ["Generator_x1", "LHE_HT", "nLHEPart", "nGenJet", "MET_fiducialGenPt", "Pileup_nPU", "genTtbarId"]
    write_tree("a.root", **dict.fromkeys([*truth, "MET_pt", "nJet"], DATA["x"]))
    succeeding("init", "--signal", "a.root", "--background", "a.root")
    assert cv.load_study("study.yml").events.source["variables"] == ["MET_pt", "nJet"]


def test_init_sees_a_class_that_starts_late_and_a_column_that_counts_rows(monkeypatch):
    monkeypatch.setattr("tmvacv.cli.init_survey._ENTRIES", 50)
    y = np.where(DATA["is_signal"][SIGNAL_FIRST], 1, -1)
    frame = pd.DataFrame({"n": np.arange(COUNT), "x": np.where(y > 0, 0, DATA["x"]), "y": y, "twin": 5 * y})
    frame.to_csv("a.csv", sep=";", decimal=",", index=False)
    succeeding("init", "--samples", "a.csv", "--label", "y", "--decimal", ",")
    events = cv.load_study("study.yml").events
    assert events.source["variables"] == ["x"] and events.label.sum() == 80
    refused = CliRunner().invoke(tmvacv, ["init", "other", "--samples", "a.csv", "--label", "twin"])
    assert refused.exit_code == 2 and "give an expression that is 1 for signal" in refused.stderr


def test_init_offers_what_can_be_used(objects):
    ran = CliRunner().invoke(tmvacv, ["init", "--signal", objects, "--background", objects])
    assert (ran.exit_code, ran.stderr) == (0, "")
    source, text = cv.load_study("study.yml").events.source, Path("study.yml").read_text()
    assert source["variables"] == ["pair.a", "pair.b", "x", "n", "mask"] and source["integers"] == ["pair.b", "n"]
    suggested = re.findall(r'# - "(.*)"  # a suggestion', text)
    assert {"@Jet.size()", "Alt$(Jet.fX[0],0)", "Alt$(v[0],0)", "Sum$(nested)", "p4.Pt()", "fixed[0]"} <= set(suggested)
    events = read_twice(objects, suggested)
    np.testing.assert_array_equal(
        events.x[:ENTRIES].T, np.float32([drawn_by_root(objects, text) for text in suggested])
    )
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
