"""The report's code runs as it is, and gives the routed scores of `apply`."""

import shutil
import subprocess
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import uproot
from helpers import write_tree
from shared.studies import quiet_run
from shared.tasks import columns
from shared.varied import BDT

import tmvacv as cv
from tmvacv.report.snippets import snippets

pytestmark = pytest.mark.slow


def assert_both_print(result, method, expected, capsys):
    shutil.copytree(result.directory / "models", "models")
    code, expected = snippets(result, method), expected[~np.isnan(expected)]
    Path("score.C").write_text(code["C++"])
    capsys.readouterr()
    exec(code["PyROOT"], {})
    for output in (capsys.readouterr().out, subprocess.check_output(["root", "-l", "-b", "-q", "score.C"], text=True)):
        scores = [float(line.split()[1]) for line in output.splitlines() if line[:1].isdigit()]
        np.testing.assert_allclose(scores, expected, rtol=1e-5, atol=1e-5)


def applied(result, method):
    cv.apply(result.directory, "data.root", "out.root", methods=[method])
    with uproot.open("out.root") as file:
        return file["scores"][method].array()


def test_with_categories_and_a_placeholder(in_categories, jet_files, capsys):
    shutil.copy(jet_files[0] / "sample2.root", "data.root")
    assert_both_print(in_categories, "bdt", applied(in_categories, "bdt").to_numpy(), capsys)


@pytest.mark.parametrize(("task", "name"), [("classes", "fast_bdt"), ("regression", "fast_mlp")])
def test_with_other_tasks_and_a_missing_input(task, name, request, capsys):
    result, new = request.getfixturevalue(task), columns(20, seed=3) | {"event": 2**60 + np.arange(20)}
    result = cv.Result.load(result.directory)
    result.summary["study"]["events"]["event_id"], new["b"][7] = "event", np.nan
    write_tree("data.root", "events", **new)
    assert_both_print(result, name, result[name].routed.predict(new, event_id=new["event"]).ravel(), capsys)


def test_with_a_row_for_each_element(tmp_path, capsys):
    random = np.random.default_rng(0)
    counts = random.integers(0, 4, 300)
    is_b = random.integers(0, 2, counts.sum())
    tree = {"pt": ak.unflatten(random.normal(is_b), counts), "is_b": ak.unflatten(is_b, counts)}
    tree |= {"met": ak.Array(random.normal(size=300)), "event": ak.Array(np.arange(300))}
    with uproot.recreate("data.root") as file:
        file.mktree("T", {key: column.type.content for key, column in tree.items()}).extend(tree)
    sample = cv.Sample("data.root", tree="T")
    events = cv.Events.read(samples=sample, label="is_b", variables=["met", "pt"], event_id="event", rows="element")
    result = quiet_run(events, {"bdt": BDT}, tmp_path)
    assert_both_print(result, "bdt", ak.flatten(applied(result, "bdt")).to_numpy(), capsys)
