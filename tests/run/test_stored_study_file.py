"""The study file that a run directory holds."""

import numpy as np
import pytest
import ROOT
import yaml
from helpers import blob_events, blobs, write_tree
from runs import STUDY, cached_bytes, results, run, write_study
from shared.studies import QUICK

import tmvacv as cv
from tmvacv.run.directory import RunDirectory
from tmvacv.run.identity import identity_of


@pytest.mark.slow
def test_a_runs_study_file_resumes_it_however_large_and_however_it_was_written(tmp_path):
    x, label, _ = blobs(600)
    folder = tmp_path.joinpath(*["f" * 250] * 14)  # 3,500 letters, so that few files pass the limit for a study file
    folder.mkdir(parents=True)
    for index, rows in enumerate(np.arange(600).reshape(150, 4)):
        columns = np.column_stack([x[rows, :2], label[rows]])
        np.savetxt(folder / f"{index}.csv", columns, delimiter=",", header="a,b,y", comments="")
    events = cv.Events.read(samples=folder / "*.csv", label="y", variables=["a", "b"])
    first = results(run(cv.Study(events, {"m": QUICK}, metrics=["ams@0.123456789"]), tmp_path / "run", quiet=True))
    assert (tmp_path / "run" / "study.yml").stat().st_size > 1_000_000
    again = results(run(tmp_path / "run" / "study.yml", tmp_path / "run", quiet=True))
    assert again[0]["methods"] == first[0]["methods"] and again[1:] == first[1:]


def test_a_long_expression_that_an_earlier_version_has_folded_is_read(copy):
    study = yaml.safe_load((copy / "study.yml").read_text())
    study["events"]["variables"][0] = "a" + " - 0" * 60
    (copy / "study.yml").write_text(yaml.safe_dump(study))
    assert "\n    - 0" in (copy / "study.yml").read_text()
    assert cv.load_study(copy / "study.yml").events.variables[0].expression.count("-") == 60


@pytest.mark.parametrize("needs", ['the metric "mine"', 'the events of "signal"'])
def test_a_study_file_says_when_only_the_script_can_resume(needs, tmp_path):
    x, label, _ = blobs(300)
    events, metrics = blob_events(300), []
    if "metric" in needs:
        events = cv.Events.read(samples=write_tree("e.root", a=x[:, 0], y=label), label="y", variables=["a"])
        metrics = [cv.Metric("mine", lambda label, score, weight: score.std(), maximize=True)]
    run(cv.Study(events, {"m": QUICK}, metrics=metrics, importance=False), tmp_path, quiet=True)
    with pytest.raises(cv.InputError, match=f"{needs} can only come from the Python script"):
        cv.load_study(tmp_path / "study.yml")


def test_the_study_file_of_a_run_finds_a_chain_with_relative_paths(tmp_path):
    chain = ROOT.TChain("T")
    write_tree("signal.root", x=np.arange(100.0))
    chain.Add("signal.root")
    events = cv.Events.read(chain, write_tree("background.root", x=np.arange(100.0) / 2 - 0.1), ["x"])
    cv.Study(events, {"m": QUICK}).run(tmp_path, report=False, quiet=True)
    assert cv.load_study(tmp_path / "study.yml").events.fingerprint == events.fingerprint


def test_a_run_directorys_own_study_file_resumes_it(calm, copy):
    assert "batch: null" in (copy / "study.yml").read_text()
    (copy / "summary.json").unlink()
    assert results(run(copy / "study.yml", copy)) == results(calm) and cached_bytes(copy) == cached_bytes(calm)
    assert (copy / "study.yml").read_text() == (calm / "study.yml").read_text()


@pytest.mark.parametrize(
    "more",
    [
        "split: {type: HoldOut}\nmethods: {a: {type: BDT, tune: true}, b: {type: SVM, Kernel: MultiGauss, tune: true}}",
        "split: {type: Bootstrap, replicas: 5}\nmethods: {a: {type: MLP, tune: true}, b: Fisher}\nmetrics: [ams]",
        "split: {type: LeaveOneOut}\nmethods: {a: {type: BDT, options: '!H:MinNodeSize=2.5%:VarTransform=D,G'}}",
        "methods: {a: {type: SVM, engine: fast, tune: true}, b: {type: BDT, engine: fast, tune: true}}\n"
        "search: {nested: true, batch: 3, prune: false}\nfold_scan: true\nlearning_curve: true\nrefit: true",
    ],
    ids=["hold-out", "bootstrap", "leave-one-out", "extras"],
)
def test_the_study_file_of_any_run_directory_is_the_same_study(more, tmp_path):
    def claim(path):
        study = cv.load_study(path)
        return identity_of(study.describe(), study.events)

    first = claim(write_study(tmp_path, STUDY.partition("split:")[0] + more))
    with RunDirectory.open(tmp_path / "run", first, overwrite=False):
        assert claim(tmp_path / "run" / "study.yml") == first
