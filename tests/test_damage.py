"""Damaged files, failed methods and failed extras cost no more than themselves."""

import json
import shutil

import numpy as np
import pytest
import ROOT
import uproot
import yaml
from helpers import blob_events, blobs, write_tree
from runs import STUDY, cached_bytes, results, run, write_study

import tmvacv as cv
from tmvacv.jobs.cache import Cache
from tmvacv.jobs.job import Outcome
from tmvacv.support.memory import free_bytes

QUICK = cv.BDT(engine="fast", BoostType="Grad", NTrees=5)
BROKEN = cv.BDT(NTrees=50, BoostType="Bagging", UseNTrainEvents=2)  # a bag is soon empty


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), STUDY.replace("trials: 12", "trials: 2"))


@pytest.fixture(scope="module")
def calm(study):
    return run(study, study.parent / "calm", quiet=True)


@pytest.fixture
def copy(calm, tmp_path):
    return shutil.copytree(calm, tmp_path / "copy")


def test_any_damaged_byte_of_the_cache_costs_one_record(tmp_path):
    path, random = tmp_path / "jobs.bin", np.random.default_rng(0)
    outcomes = {random.bytes(32): Outcome(np.tile([0, 1.0, -1, 0.5], n), random.bytes(3 * n), n) for n in (2, 0, 3, 1)}
    cache = Cache(path)
    for key, outcome in outcomes.items():
        cache.put(key, outcome)
    cache.close()
    whole = path.read_bytes()
    for place in range(len(whole)):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0x11]) + whole[place + 1 :])
        cache = Cache(path)
        cache.put(added := random.bytes(32), Outcome(xml=b"later"))
        cache.close()
        cache = Cache(path)
        found = {key: cache.get(key) for key in outcomes}
        assert sum(outcome is None for outcome in found.values()) == 1 and cache.get(added).xml == b"later"
        assert all(outcome.xml == outcomes[key].xml for key, outcome in found.items() if outcome)
        cache.close()


DAMAGE = {
    "cut short": lambda content: content[: len(content) // 2],
    "zeros": lambda content: content[:300] + bytes(len(content) // 3) + content[300 + len(content) // 3 :],
}


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize(
    "name", ["summary.json", "run.json", "study.yml", "scores.root", "models/mlp/best.weights.xml"]
)
def test_the_same_command_mends_any_damaged_file(name, damage, study, calm, copy):
    (copy / name).write_bytes(DAMAGE[damage]((copy / name).read_bytes()))
    assert results(run(study, copy, quiet=True)) == results(calm) and cached_bytes(copy) == cached_bytes(calm)
    assert all((copy / text).read_bytes() == (calm / text).read_bytes() for text in ("run.json", "study.yml"))


def test_a_model_with_a_changed_digit_is_mended_and_kept(study, calm, copy):
    model = copy / "models" / "mlp" / "fold0.weights.xml"
    model.write_bytes(changed := model.read_bytes().replace(b" 0.", b" 1.", 1))
    assert results(run(study, copy, quiet=True))[2][str(model.relative_to(copy)) + ".changed"] == changed
    assert model.read_bytes() == (calm / model.relative_to(copy)).read_bytes()


def test_a_different_study_is_refused_whichever_file_is_lost(study, copy):
    other = study.with_name("other.yml")
    other.write_text(study.read_text() + "seed: 2\n")
    (copy / "run.json").write_text("")
    with pytest.raises(cv.InputError, match="seed was 1 and is now 2"):
        run(other, copy)
    (copy / "summary.json").write_text("")
    with pytest.raises(cv.InputError, match="may be another study's"):
        run(other, copy)


def test_damaged_scores_are_named_and_a_weight_file_applies_without_them(study, copy):
    (copy / "scores.root").write_bytes((copy / "scores.root").read_bytes()[:2000])
    with pytest.raises(cv.InputError, match=r'scores.root" is missing or damaged .* run the study again'):
        cv.write_report(cv.Result.load(copy))
    done = cv.apply(copy / "models" / "mlp" / "average.weights.xml", study.with_name("sig.root"), "out.root")
    assert done.entries == 600 and "cannot tell which entries this model trained on" in done.warnings[0]


def test_the_results_are_there_before_anything_is_drawn_and_a_failed_plot_is_a_warning(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise ValueError(f"summary is {'there' if (tmp_path / 'summary.json').exists() else 'missing'}")

    monkeypatch.setattr("tmvacv.report.tmvagui.write_tmvagui_file", fail)
    monkeypatch.setattr("tmvacv.report.plots.power.roc", fail)
    result = cv.Study(blob_events(), {"m": QUICK}, importance=False).run(tmp_path, quiet=True)
    assert "TMVA.root could not be written: summary is there" in result.warnings[-2]
    assert result.warnings[-1] == "the plot m-roc could not be drawn: summary is there"
    page = (tmp_path / "report" / "index.html").read_text()
    assert result.warnings[-1] in page and 'href="m-cuts.pdf"' in page


def test_a_failed_method_leaves_the_results_of_the_others(tmp_path):
    def attempt(**methods):
        return cv.Study(blob_events(), methods, split=cv.KFold(2)).run(tmp_path, report=False, quiet=True)

    for _ in range(2):
        with pytest.raises(cv.RunError, match=r"methods.bad: .*eventsample.* The results of good are saved"):
            attempt(bad=BROKEN, good=QUICK)
    saved = cv.Result.load(tmp_path)
    assert list(saved) == ["good"] and list(saved.summary["failures"]) == ["bad"] and "bad" not in saved.scores
    assert any(warning.startswith("bad has no results") for warning in saved.warnings)
    mended = attempt(bad=cv.BDT(engine="fast", NTrees=3), good=QUICK)
    assert list(mended) == ["bad", "good"] and "failures" not in mended.summary
    assert mended["good"].summary == saved["good"].summary


def test_a_reported_metric_that_fails_is_a_warning(tmp_path):
    metric = cv.Metric("mine", lambda *_: 1 / 0, maximize=True)
    result = cv.Study(blob_events(), {"m": QUICK}, metrics=[metric]).run(tmp_path, report=False, quiet=True)
    assert "m: mine is left out: its function raised ZeroDivisionError: division by zero" in result.warnings
    assert result["m"].validation["mine"]["value"] is None and result["m"].validation["auc"]["value"] > 0.7


def test_an_importance_that_fails_is_left_out_and_tried_again(study, calm, tmp_path, monkeypatch):
    async def fail(diagnostic, subject):
        raise cv.RunError("no luck")

    shutil.copytree(calm / "cache", tmp_path / "cache")
    with monkeypatch.context() as patch:
        patch.setattr("tmvacv.evaluation.diagnostics.importance.Importance.measure", fail)
        assert "mlp: importance is left out: no luck" in cv.Result.load(run(study, tmp_path, quiet=True)).warnings
    assert results(run(study, tmp_path, quiet=True)) == results(calm)


def test_the_importance_takes_the_events_that_have_a_weight(tmp_path):
    x, label, _ = blobs(60_000)
    weight = np.where(label, np.cumsum(label) % 1500 == 0, 1.0)
    result = cv.Study(cv.Events.from_arrays(x, label, weight=weight), {"m": QUICK}, split=cv.KFold(2, test=0)).run(
        tmp_path, report=False, quiet=True
    )
    assert result["m"].summary["importance"]["x0"]["value"] > 0


def test_results_of_another_version_are_kept_with_a_warning_and_no_new_fit(study, copy):
    summary = json.loads((copy / "summary.json").read_text())
    summary["versions"]["tmvacv"], summary["methods"]["mlp"]["validation"]["ams"]["cut"] = "0.1.0", 0.125
    (copy / "summary.json").write_text(json.dumps(summary))

    def again(**settings):
        return cv.load_study(study).run(copy, report=False, quiet=True, **settings)

    (copy / "scores.root").unlink()
    assert "methods.mlp.validation.ams.cut was 0.125 and is now" in again().warnings[-1]
    shutil.rmtree(copy / "cache")
    assert "keeps its results from tmvacv 0.1.0" in again().warnings[-1] and not cached_bytes(copy)
    assert cv.Result.load(copy).summary == summary and len(cv.Result.load(copy).scores["mlp"]) == 1200
    assert again(overwrite=True)["mlp"].validation["ams"]["cut"] != 0.125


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


def test_free_memory_is_what_other_processes_and_the_control_group_leave(tmp_path):
    def write(name, text):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    write("proc/meminfo", "MemTotal:  64000000 kB\nMemFree:  1000 kB\nMemAvailable:  3000000 kB\n")
    assert free_bytes(tmp_path) == 3_072_000_000
    write("proc/self/cgroup", "0::/job/step\n")
    write("sys/fs/cgroup/job/step/memory.max", "max\n")
    for name, text in (("max", "2000"), ("current", "1500"), ("stat", "anon 1200\nfile_mapped 7\nfile 300\n")):
        write(f"sys/fs/cgroup/job/memory.{name}", text)
    assert free_bytes(tmp_path) == 800


@pytest.mark.parametrize(
    ("name", "word"),
    [("run.json", '"methods"'), ("run.json", "KFold"), ("summary.json", '"tmvacv"'), ("summary.json", '"models"')],
)
def test_a_changed_letter_is_mended_and_stops_no_weight_file(name, word, study, calm, copy):
    text = (copy / name).read_text()
    assert word in text
    (copy / name).write_text(text.replace(word, word[:2] + "#" + word[3:]))
    assert cv.apply(copy / "models/mlp/average.weights.xml", study.with_name("sig.root"), "out.root").entries == 600
    assert results(run(study, copy, quiet=True)) == results(calm)
    assert (copy / "run.json").read_bytes() == (calm / "run.json").read_bytes()


def test_scores_that_only_root_cannot_read_are_mended(study, copy):
    with uproot.open(copy / "scores.root") as file:
        start = file.file.fSeekInfo + 200
    with (copy / "scores.root").open("r+b") as stream:
        stream.seek(start)
        stream.write(bytes(512))
    assert "damaged: scores.root" in cv.load_study(study).run(copy, report=False, quiet=True).warnings[-1]


def test_the_study_file_of_a_run_finds_a_chain_with_relative_paths(tmp_path):
    chain = ROOT.TChain("T")
    write_tree("signal.root", x=np.arange(100.0))
    chain.Add("signal.root")
    events = cv.Events.read(chain, write_tree("background.root", x=np.arange(100.0) / 2 - 0.1), ["x"])
    cv.Study(events, {"m": QUICK}).run(tmp_path, report=False, quiet=True)
    assert cv.load_study(tmp_path / "study.yml").events.fingerprint == events.fingerprint
