import json
import os
import pty
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from helpers import command, write_tree

import tmvacv as cv
from tmvacv.cli.main import tmvacv

STUDY = """\
events:
  signal: {files: signal.root, tree: events}
  background: background.root
  variables: [x, y]
split: {k: 2}
methods:
  bdt: {type: BDT, NTrees: 010, AdaBoostBeta: 5e-1}
"""


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("example") / "my study"
    assert command("init", folder).returncode == 0
    return folder


def study_file(example, text):
    for name in ("signal.root", "background.root"):
        shutil.copy(example / name, name)
    Path("study.yml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return "study.yml"


def test_init_check_run_show(example, tmp_path, empty_working_directory):
    checked = command("check", example / "study.yml")
    assert (checked.returncode, checked.stderr) == (0, "")
    assert "1,000 signal" in checked.stdout and "fold 4" in checked.stdout and "80 fits in all" in checked.stdout
    ran = command("run", example / "study.yml", "-o", tmp_path, "-j", 2)
    assert ran.returncode == 0, ran.stderr
    assert "80 fits done" in ran.stderr and "\r" not in ran.stderr and "\x1b" not in ran.stderr
    assert command("show", tmp_path).stdout == ran.stdout and len(ran.stdout.splitlines()) < 40
    summary = json.loads(command("show", tmp_path, "--json").stdout)
    assert summary["methods"]["svm"]["validation"]["auc"]["value"] == pytest.approx(
        cv.toys.Checkerboard().bayes_auc, abs=0.02
    )
    assert not list(empty_working_directory.iterdir())
    assert cv.load_study(tmp_path / "study.yml").describe() == cv.load_study(example / "study.yml").describe()
    assert command("init", example).returncode == 2


def test_terminal_gets_a_bar_with_the_time_left(example):
    ours, theirs = pty.openpty()
    arguments = ["-m", "tmvacv", "run", study_file(example, STUDY.replace("010", "300")), "-o", "run"]
    with subprocess.Popen([sys.executable, *arguments], stderr=theirs, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(theirs)
        screen = b""
        while process.poll() is None:
            try:
                screen += os.read(ours, 4096)
            except OSError:
                break
    assert process.returncode == 0 and b"s left" in screen and b"\r\x1b[" in screen


def test_failed_run_exits_1_with_the_reason(example):
    text = STUDY.replace("NTrees: 010", "UseBaggedBoost: true, UseNTrainEvents: 2")  # a bag is soon empty
    ran = command("run", study_file(example, text), "-o", "run")
    assert ran.returncode == 1 and "eventsample Size == 0" in ran.stderr and "Traceback" not in ran.stderr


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
    "text",
    [
        STUDY,
        STUDY.replace("\n", "\r\n").encode("utf-8-sig"),
        STUDY.encode("utf-16"),
        STUDY.replace("type: BDT, NTrees", "type: bdt, ntrees") + "search:\nseed: ~\n",
        STUDY.replace("bdt: {type: BDT, NTrees: 010,", "bdt: {<<: {type: BDT, NTrees: 3}, NTrees: 10,"),
    ],
)
def test_study_file_is_read_as_people_save_it(text, example):
    method = cv.load_study(study_file(example, text)).describe()["methods"]["bdt"]
    assert (method["type"], method["NTrees"], method["AdaBoostBeta"]) == ("BDT", 10, 0.5)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("010", "abc", 'methods.bdt.NTrees: expected a whole number, got "abc"'),
        ("010", "{low: 5, hihg: 9}", 'methods.bdt.NTrees.hihg: is not a key here; did you mean "high"?'),
        ("NTrees: 010", "NTrees=10", 'line 7: "NTrees=10" stands alone between commas; write "NTrees: 10"'),
        ("5e-1", "0,5", '"5" stands alone between commas'),
        ("type: BDT, ", "", "methods.bdt.type: is missing"),
        ("type: BDT", "VarTransform: null, type: BDT", "methods.bdt.VarTransform: has no value; write None"),
        ("type: BDT", "Type: BDT", "methods.bdt.type: write this key in lower case"),
        ("010", "{Choices: [5, 9]}", 'methods.bdt.NTrees.Choices: is not a key here; did you mean "choices"?'),
        ("[x, y]", "[max(x,y), y]", 'events.variables[0]: "max(x" has unbalanced brackets'),
        ("[x, y]", "[x, y]\n  cut: ! x>1", "line 5: a value that starts with ! needs quotes"),
        ("[x, y]", "[x, y]\n  variables: [x]", 'line 5: the key "variables" is repeated'),
        ("[x, y]", "[x, z]", 'events.signal: variable "z"'),
        (" [x, y]", "\n    - x\n     - y", "line 5: the next item is indented further"),
        ("events:\n  signal: ", "events:\u00a0\n  signal: ", "replace the no-break spaces"),
        ("[x, y]", "x, y", 'variable "x, y" has a stray comma'),
        ("  variables", "\tvariables", "indent with spaces"),
        ("background.root", "[background.root, {files: b.root}]", "events.background[1].files: no file matches"),
        ("k: 2", "k: 1", "split.k: must be at least 2, got 1"),
        ("k: 2", "test: 20", "split.test: must be below 1, got 20"),
        ("split", "splits", 'splits: is not a key here; did you mean "split"?'),
        ("split", "version: 2\nsplit", "version: this tmvacv reads version 1 only"),
        (STUDY, "", "is not a study"),
        (STUDY, "a: &a [*a]", "nested too deeply"),
    ],
)
def test_bad_study_exits_2_with_one_message(old, new, message, example):
    ran = CliRunner().invoke(tmvacv, ["run", study_file(example, STUDY.replace(old, new)), "-o", "run"])
    assert (ran.exit_code, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert message in ran.stderr
    assert not Path("run").exists()
