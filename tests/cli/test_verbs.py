"""The verbs, as a user types them."""

import json

import pytest
from helpers import blobs, command, succeeding, write_tree
from shared.example import STUDY, study_file

import tmvacv as cv


@pytest.mark.slow
def test_init_check_run_show(example, tmp_path, empty_working_directory):
    checked = command("check", example / "study.yml")
    assert (checked.returncode, checked.stderr) == (0, "")
    assert "1,000 signal" in checked.stdout and "fold 4" in checked.stdout and "80 fits in all" in checked.stdout
    ran = command("run", example / "study.yml", "-o", tmp_path, "-j", 2, "--no-report")
    assert ran.returncode == 0, ran.stderr
    assert "80 fits done" in ran.stderr and "\r" not in ran.stderr and "\x1b" not in ran.stderr
    assert succeeding("show", tmp_path).stdout == ran.stdout and len(ran.stdout.splitlines()) < 40
    summary = json.loads(succeeding("show", tmp_path, "--json").stdout)
    assert summary["methods"]["svm"]["validation"]["auc"]["value"] == pytest.approx(
        cv.toys.Checkerboard().bayes_auc, abs=0.02
    )
    assert not list(empty_working_directory.iterdir())
    assert cv.load_study(tmp_path / "study.yml").describe() == cv.load_study(example / "study.yml").describe()
    assert command("init", example).returncode == 2


@pytest.mark.slow
def test_failed_run_exits_1_with_the_reason(example):
    text = STUDY.replace("NTrees: 010", "UseBaggedBoost: true, UseNTrainEvents: 2")  # a bag is soon empty
    ran = command("run", study_file(example, text), "-o", "run")
    assert ran.returncode == 1 and "eventsample Size == 0" in ran.stderr and "Traceback" not in ran.stderr


def two_variable_study(folder, methods):
    x, label, _ = blobs()
    write_tree(folder / "events.root", a=x[:, 0], b=x[:, 1], y=label)
    samples = "signal: {files: events.root, cut: y==1}, background: {files: events.root, cut: y==0}"
    (folder / "study.yml").write_text(f"events: {{{samples}, variables: [a, b]}}\nmethods: {methods}\n")
    return folder / "study.yml"


def test_check_says_when_fast_would_apply(tmp_path):
    methods = "{a: {type: BDT}, b: {type: MLP, Sampling: 0.5}, c: {type: SVM, engine: fast}}"
    output = succeeding("check", two_variable_study(tmp_path, methods)).stdout
    assert "a: engine: fast takes these options" in output and "b: engine: fast would refuse Sampling" in output
    assert "c: engine" not in output
