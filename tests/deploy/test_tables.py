"""Scores for the rows of tables, and for every other kind of file."""

import gzip
import subprocess
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import uproot
from click.testing import CliRunner
from helpers import PROJECT, stock_scores, succeeding, write_tree
from shared.tables import DATA, FILES, labelled

import tmvacv as cv
from tmvacv.cli.main import tmvacv

NAN = np.nan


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
    monkeypatch.setattr("tmvacv.deploy.friend_trees._CHUNK", 100)
    monkeypatch.setattr("tmvacv.deploy.friend_trees._SMALL_FILE", 0)
    ran = succeeding("apply", trained[0].directory, *map(source, FILES), "-o", "out.root")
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
    succeeding("apply", model, "main.root", "--friend", "friend.root", "-o", "out")
    succeeding("apply", model, "a.csv.gz", "--separator", ":", "-o", "out")
    for name in ("main", "a"):
        scores = uproot.open(f"out/{name}.scores.root")["scores/score"].array(library="np")
        np.testing.assert_allclose(scores, expected_scores(trained, "average"), atol=1e-6)
    with pytest.raises(cv.InputError, match="is an input"):
        cv.apply(model, "main.root", "friend.root", friends="friend.root", overwrite=True)


@pytest.mark.slow
def test_from_csv_to_scores_in_a_root_macro(trained, source):
    assert "240 entries" in succeeding("convert", source("table.csv"), "-o", "table.root").stdout
    assert CliRunner().invoke(tmvacv, ["convert", str(source("table.csv")), "-o", "table.root"]).exit_code == 2
    call = f'{PROJECT}/macros/ApplyModel.C("{trained[0]["lda"].routed.path}","table.root","events","out.root","event")'
    ran = subprocess.run(["root", "-l", "-b", "-q", call], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stderr
    scores = uproot.open("out.root")["scores/score"].array(library="np")
    np.testing.assert_allclose(scores, expected_scores(trained, "routed"), atol=1e-12)
