"""The macros with the real root binary, and the friend trees of apply."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import awkward as ak
import numpy as np
import pytest
import uproot
from click.testing import CliRunner
from helpers import PROJECT, blobs, command, stock_scores, write_tree

import tmvacv as cv
from tmvacv.cli.main import tmvacv

VARIABLES = ["b-tag", "lead := jet_pt[0]/2", "TMath::Max(k^2, 1.5)"]
ODD = """it's "a"; `dir`"""


def write_events(path, count, seed, signal):
    random = np.random.default_rng(seed)
    x = blobs(count, seed, signal=signal)[0]
    jets, ids = random.integers(0, 3, count), 2**40 + seed * 10**6 + np.arange(count)
    k = random.integers(0, 5 + 2 * signal, count).astype(np.int32)
    columns = {"b-tag": x[:, 0], "jet_pt": ak.unflatten(np.repeat(x[:, 1], jets), jets), "k": k, "event": ids}
    with Path(path).open("w+b") as stream, uproot.recreate(stream) as file:
        file.mktree(
            "T", {key: "var * float32" if key == "jet_pt" else column.dtype for key, column in columns.items()}
        ).extend(columns)
    return np.column_stack([x[:, 0], np.where(jets, x[:, 1] / 2, np.nan), np.maximum(k**2, 1.5)]), ids


@pytest.fixture(scope="module")
def macros():
    return PROJECT / "macros"


def test_macros_are_installed():
    assert (Path(command("macros").stdout.strip()) / "CrossValidate.C").is_file()


def root(macro, *arguments, **keywords):
    """Calls the macro from another one, since ROOT's command line itself cannot take every path."""
    call = f"{Path(macro).stem}({', '.join(map(json.dumps, arguments))})"
    Path("call.C").write_text(f'#include "{macro}"\nint call() {{ return {call}; }}')
    return subprocess.run(["root", "-l", "-b", "-q", "call.C"], capture_output=True, text=True, check=False, **keywords)


@pytest.fixture(scope="module")
def work(tmp_path_factory, macros):
    """A study done by a user's macro with no study file, in a folder with an awkward name."""
    folder = tmp_path_factory.mktemp("macro") / ODD
    folder.mkdir()
    inputs = {
        name: write_events(folder / f"{name}.root", 600, seed, name == "sig")
        for seed, name in enumerate(["sig", "bkg", "data"])
    }
    paths = [json.dumps(f"{ODD}/{name}") for name in ("sig.root", "bkg.root", "run")]
    (folder.parent / "mine.C").write_text(
        f"""#include "{macros}/tmvacv.h"
        int mine() {{
           tmvacv::Study study{{{paths[0]}, {paths[1]}, "T", "T", "{", ".join(VARIABLES)}", "BDT", "!H:NTrees=10", 3}};
           study.eventId = "event";
           const auto result = tmvacv::Run(study, {paths[2]}, 2);
           printf("%d\\n%.12f\\n%.12f\\n%s\\n", bool(result), result.testAuc,
                  result.Number("methods.BDT.validation.auc.folds.2"), result.weightFile.c_str());
           return result.status;
        }}"""
    )
    ran = subprocess.run(
        ["root", "-l", "-b", "-q", "mine.C"], cwd=folder.parent, capture_output=True, text=True, check=False
    )
    assert ran.returncode == 0, ran.stderr
    return folder, inputs, cv.Result.load(folder / "run"), ran.stdout


def test_macro_gets_the_figures_and_the_weight_file(work):
    _, _, result, printed = work
    ok, test, fold, path = printed.splitlines()[-5:-1]
    method = result["BDT"]
    assert (ok, path) == ("1", str(method.average.path))
    assert (float(test), float(fold)) == pytest.approx(
        (method.test["average"]["auc"]["value"], method.validation["auc"]["folds"][2])
    )
    assert method.average.variables == [text.replace(" ", "").replace(":=", " := ") for text in VARIABLES]


def test_both_forms_from_the_command_line_and_their_exit_codes(work, macros):
    folder = work[0]
    Path("in").symlink_to(folder)
    line = f'{macros}/CrossValidate.C("in/sig.root","in/bkg.root","T","T","k; b-tag","Fisher","",2,"my run",2)'
    ran = subprocess.run(["root", "-l", "-b", "-q", line], capture_output=True, text=True, check=False)
    assert ran.returncode == 0 and "with 2 workers" in ran.stderr
    assert len(cv.Result.load("my run")["Fisher"].members) == 2
    missing = root(macros / "CrossValidate.C", "-none.yml", "run")
    assert missing.returncode == 2 and 'cannot read "-none.yml"' in missing.stderr
    lost = root(macros / "Checkerboard.C", env=os.environ | {"TMVACV_PYTHON": "no-such-python"})
    assert lost.returncode == 127 and "cannot start no-such-python" in lost.stderr
    assert "--events" in root(macros / "Checkerboard.C", "out", 1, 1, 5).stderr


def descendants(pid):
    children = [
        int(child) for task in Path(f"/proc/{pid}/task").glob("*/children") for child in task.read_text().split()
    ]
    return children + [grandchild for child in children for grandchild in descendants(child)]


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


@pytest.mark.skipif(not Path("/proc/thread-self/children").exists(), reason="needs Linux's list of child processes")
def test_no_worker_outlives_a_killed_macro(work, macros):
    Path("in").symlink_to(work[0])
    methods = "{quick: {type: BDT, NTrees: 1}, slow: {type: MLP, NCycles: 1000000}}"
    Path("study.yml").write_text(
        f"events: {{signal: in/sig.root, background: in/bkg.root, variables: [k]}}\nmethods: {methods}"
    )
    line = f'{macros}/CrossValidate.C("study.yml","run",2)'
    with subprocess.Popen(
        ["root.exe", "-l", "-b", "-q", line], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as process:
        while not Path("run/logs/quick.log").exists():
            assert process.poll() is None
            time.sleep(0.1)
        family = descendants(process.pid)
        process.send_signal(signal.SIGKILL)
    assert len(family) >= 3
    for _ in range(600):
        if not any(map(is_alive, family)):
            return
        time.sleep(0.1)
    pytest.fail("a process is left")


def friend(path):
    with Path(path).open("rb") as stream:
        return uproot.open(stream)["scores"].arrays(library="np")


def expected(model, x, fold=None):
    return np.where(np.isnan(x).any(axis=1), np.nan, stock_scores(model.path, VARIABLES, np.nan_to_num(x), fold))


def test_apply_writes_one_entry_for_each_and_says_what_was_trained_on(work, monkeypatch):
    folder, inputs, result, _ = work
    monkeypatch.setattr("tmvacv.applying._CHUNK", 250)
    files = [str(folder / f"{name}.root") for name in ("data", "sig")]
    ran = CliRunner().invoke(tmvacv, ["apply", str(result.directory), *files, "--tree", "T", "-o", "out.root"])
    x, ids = (np.concatenate(pair) for pair in zip(inputs["data"], inputs["sig"], strict=True))
    scores = friend("out.root")
    np.testing.assert_allclose(scores["BDT"], expected(result["BDT"].routed, x, ids % 3), atol=1e-12)
    np.testing.assert_allclose(scores["BDT_average"], expected(result["BDT"].average, x), atol=1e-12)
    trained = (~result.scores["is_test"] & (result.scores["label"] == 1)).sum()
    assert f"{trained} of 1,200 entries have the inputs of events that BDT_average trained on" in ran.stderr
    assert f"{np.isnan(x).any(axis=1).sum()} of 1,200 entries lack an input" in ran.stderr


def test_apply_with_a_weight_file_and_a_friend_for_each_input(work):
    folder, inputs, result, _ = work
    done = cv.apply(result["BDT"].routed.path, [folder / "data.root", folder / "sig.root"], "friends")
    assert [path.name for path in done.outputs] == ["data.scores.root", "sig.scores.root"] and len(done.warnings) == 1
    x, ids = inputs["sig"]
    np.testing.assert_allclose(friend(done.outputs[1])["score"], expected(result["BDT"].routed, x, ids % 3), atol=1e-12)
    assert len(cv.apply(result["BDT"].best.path, folder / "data.root", "a.root").warnings) == 1
    assert "trained on" in cv.apply(result["BDT"].best.path, folder / "sig.root", "b.root").warnings[1]


def test_apply_loses_no_file(work):
    folder, _, result, _ = work
    Path("kept.root").write_text("mine")
    result["BDT"].routed.save("routed.weights.xml")
    for arguments, message in [
        ((result.directory, folder / "sig.root", "kept.root"), "exists"),
        ((result.directory, folder / "sig.root", folder / "sig.root"), "is an input"),
        ((result.directory, [folder / "sig.root", result.directory / "scores.root"], "new.root"), "several trees"),
        (("routed.weights.xml", folder / "sig.root", "new.root"), "needs the expression for the event id"),
    ]:
        with pytest.raises(cv.InputError, match=message):
            cv.apply(*arguments)
    assert (
        sorted(path.name for path in Path().iterdir()) == ["kept.root", "routed.weights.xml"]
        and Path("kept.root").read_text() == "mine"
    )


@pytest.mark.parametrize("role", ["average", "routed"])
def test_apply_model_macro_needs_only_root(role, work, macros):
    folder, inputs, result, _ = work
    model, (x, ids), routed = result["BDT"].model(role), inputs["data"], role == "routed"
    Path("in put's").symlink_to(folder)
    arguments = [f"in put's/run/models/BDT/{role}.weights.xml", "in put's/data.root", "T", "out.root"]
    right_id, wrong_id = (["event"], []) if routed else ([], ["event"])
    wrong = root(macros / "ApplyModel.C", *arguments, *wrong_id)
    assert wrong.returncode == 2 and not Path("out.root").exists()
    ran = root(macros / "ApplyModel.C", *arguments, *right_id)
    assert ran.returncode == 0, ran.stderr
    np.testing.assert_allclose(friend("out.root")["score"], expected(model, x, ids % 3 if routed else None), atol=1e-12)


@pytest.mark.parametrize(
    ("ids", "text", "message"),
    [
        (2.0**60 + np.arange(4), "id", "has rounded"),
        (np.float32(2**30 + np.arange(4)), "id+1", "has rounded"),
        (np.arange(4) + 0.5, "id", "whole number"),
        (np.arange(4, dtype=np.float32), "id", None),
    ],
)
def test_apply_model_macro_routes_only_by_exact_ids(ids, text, message, work, macros):
    model, one = work[2]["BDT"].routed, np.ones(4, np.float32)
    model.save("routed.weights.xml")
    write_tree("in.root", **{"b-tag": one, "jet_pt": one, "k": one, "id": ids})
    ran = root(macros / "ApplyModel.C", "routed.weights.xml", "in.root", "T", "out.root", text)
    if message:
        assert ran.returncode == 2 and message in ran.stderr and not Path("out.root").exists()
    else:
        x = np.tile([1, 0.5, 1.5], (4, 1))
        np.testing.assert_allclose(friend("out.root")["score"], expected(model, x, [0, 1, 2, 0]), atol=1e-12)


def test_apply_model_macro_refuses_a_file_that_was_never_closed(work, macros):
    code = (
        'import os, ROOT; file = ROOT.TFile("in.root", "NEW"); tree = ROOT.TNtuple("T", "", "k")\n'
        "tree.Fill(1); tree.AutoSave(); tree.Fill(2); file.Flush(); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
    work[2]["BDT"].average.save("average.weights.xml")
    ran = root(macros / "ApplyModel.C", "average.weights.xml", "in.root", "T", "out.root")
    assert ran.returncode == 2 and "never closed" in ran.stderr and not Path("out.root").exists()


def test_apply_warns_when_a_wildcard_chain_would_have_another_order(work):
    import ROOT

    folder, _, result, _ = work
    Path("a.root").symlink_to(folder / "data.root")
    Path("B.root").symlink_to(folder / "sig.root")
    chain = ROOT.TChain("T")
    chain.Add("*.root")
    order = [Path(file.GetTitle()).name for file in chain.GetListOfFiles()]
    for files, output, warns in ((order, "1.root", False), (order[::-1], "2.root", True), (order[::-1], "each", False)):
        assert any("order" in text for text in cv.apply(result.directory, files, output).warnings) == warns
