"""Real kills, crashes and full disks. Each disturbed run is compared with one that was left alone."""

import contextlib
import json
import os
import random
import re
import resource
import shutil
import signal
import sys
import threading
from dataclasses import dataclass

import numpy as np
import psutil
import pytest
import uproot
from click.testing import CliRunner
from helpers import blob_events, blobs, write_tree
from runs import (
    ENDLESS,
    PATIENCE,
    STUDY,
    arguments,
    cached_bytes,
    finished,
    is_gone,
    last_words,
    results,
    run,
    running,
    started,
    until,
    worker_in_a_fit,
    workers_of,
    write_study,
)

import tmvacv as cv
from tmvacv.cli.main import tmvacv
from tmvacv.execution.slot import Slot
from tmvacv.fitting import Job, Outcome
from tmvacv.store.changes import make_claim
from tmvacv.store.directory import RunDirectory


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"))


@pytest.fixture(scope="module")
def calm(study):
    return run(study, study.parent / "calm", quiet=True)


@pytest.fixture
def copy(calm, tmp_path):
    return shutil.copytree(calm, tmp_path / "copy")


@pytest.fixture(autouse=True)
def scratch(tmp_path_factory, monkeypatch):
    """A killed command cannot clear its workers' folders away."""
    monkeypatch.setenv("TMPDIR", str(folder := tmp_path_factory.mktemp("scratch")))
    return folder


def contents(directory):
    return {str(path.relative_to(directory)): path.read_bytes() for path in directory.rglob("*") if path.is_file()}


def assert_nothing_is_half_written(directory, calm):
    whole = contents(calm)
    for name, content in contents(directory).items():
        if name.endswith(".root") and ".partial-" not in name:
            assert uproot.open(directory / name).keys() == uproot.open(calm / name).keys()
        elif name == "summary.json":
            assert results(directory) == results(calm)
        elif ".partial-" not in name and not name.startswith(("cache", "logs")):
            assert content == whole[name], name


def assert_resumes(study, directory, calm):
    kept = (directory / "cache" / "jobs.bin").read_bytes()
    assert results(run(study, directory, quiet=True)) == results(calm)
    assert set(contents(directory)) == set(contents(calm))
    # The cache only grows, so a fit that was done twice would be in it twice; only a torn last record may go.
    assert cached_bytes(directory) == cached_bytes(calm)
    same = os.path.commonprefix([kept, (directory / "cache" / "jobs.bin").read_bytes()])
    assert len(same) > len(kept) - 20_000


def test_kills_at_random_moments_lose_nothing(study, calm, tmp_path):
    out, chance = tmp_path / "run", random.Random(7)
    sizes = sorted(chance.uniform(0.05, 0.9) * cached_bytes(calm) for _ in range(3))
    moments = [
        lambda: (out / "logs").exists(),
        lambda: cached_bytes(out) > 600,  # in the search, whose records are small
        *(lambda size=size: cached_bytes(out) > size for size in sizes),
        lambda: (out / "models").exists(),
        lambda: (out / "scores.root").exists(),
    ]
    for moment in moments:
        with running(study, out, "-j", chance.choice([1, 2])) as process:
            until(moment, process, pause=0.001)
            workers = workers_of(process.pid)
            process.kill()
        until(lambda workers=workers: all(map(is_gone, workers)))
        assert_nothing_is_half_written(out, calm)
    assert_resumes(study, out, calm)


def test_ctrl_c_stops_at_once_and_the_run_resumes_elsewhere(study, calm, tmp_path, scratch):
    with running(study, tmp_path / "run") as process:
        until(lambda: cached_bytes(tmp_path / "run") > 600, process)
        (worker,) = workers_of(process.pid)
        worker.suspend()  # as good as a fit that takes hours
        os.killpg(process.pid, signal.SIGINT)
        said = last_words(process)
    assert process.returncode == 130 and said.endswith("the same command resumes\n") and "Traceback" not in said
    assert is_gone(worker) and not list(scratch.iterdir())
    assert_resumes(study, (tmp_path / "run").rename(tmp_path / "moved"), calm)


@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGHUP], ids=lambda stop: stop.name)
def test_a_second_run_is_refused_and_no_worker_outlives_the_first(stop, tmp_path):
    study = write_study(tmp_path, ENDLESS)
    with running(study, tmp_path / "run") as process:
        worker = worker_in_a_fit(process.pid, process)
        for overwrite in (False, True):
            with pytest.raises(cv.InputError, match="another run is working in"):
                run(study, tmp_path / "run", overwrite=overwrite)
        process.send_signal(stop)
        assert process.wait(PATIENCE) == (-9 if stop == signal.SIGKILL else 130)
    until(lambda: is_gone(worker))


def test_a_signal_handler_that_exits_stops_the_run_too(tmp_path):
    script = """
import signal, sys, tmvacv as cv
signal.signal(signal.SIGUSR1, lambda *_: sys.exit(7))
cv.load_study(sys.argv[1]).run("run")
"""
    with started([sys.executable, "-c", script, write_study(tmp_path, ENDLESS)]) as process:
        worker = worker_in_a_fit(process.pid, process)
        process.send_signal(signal.SIGUSR1)
        assert process.wait(PATIENCE) == 7 and is_gone(worker)


def test_a_machine_that_goes_down_loses_only_its_last_fits(study, calm, tmp_path):
    """What had not reached the disk is cut off, or reads as zeros."""
    whole, chance = (calm / "cache" / "jobs.bin").read_bytes(), random.Random(3)
    for zeros in (0, 5000):
        out = tmp_path / str(zeros)
        shutil.copytree(calm, out, ignore=shutil.ignore_patterns("models", "*.root", "summary.json"))
        (out / "cache" / "jobs.bin").write_bytes(whole[: chance.randrange(len(whole) // 2, len(whole))] + bytes(zeros))
        assert results(run(study, out, quiet=True)) == results(calm)
        assert (out / "cache" / "jobs.bin").read_bytes().startswith(whole[: len(whole) // 4])


def on_small_disk(folder, kilobytes, command, keep):
    """Run a command while `folder` is a file system of that size, and copy what it leaves there to `keep`."""
    if not shutil.which("unshare") or finished(["unshare", "-rm", "true"]).returncode:
        pytest.skip("needs a mount namespace")
    script = (
        'd=$1 k=$2; mount -t tmpfs -o size=$3k tmpfs "$d" || exit 99; shift 3; "$@"; s=$?; cp -r "$d" "$k"; exit $s'
    )
    folder.mkdir(exist_ok=True)
    ran = finished(["unshare", "-rm", "sh", "-c", script, "sh", folder, keep, str(kilobytes), *command])
    assert ran.returncode == 1 and "Traceback" not in ran.stderr, ran.stderr
    return ran.stderr.splitlines()[-1]


@pytest.mark.parametrize("stage", ["fits", "results"])
def test_a_full_disk_loses_nothing(stage, study, calm, tmp_path):
    room = cached_bytes(calm) // 2048 + 8 if stage == "fits" else cached_bytes(calm) // 1024 + 90
    said = on_small_disk(tmp_path / "disk", room, arguments(study, tmp_path / "disk" / "run"), tmp_path / "kept")
    assert "No space left" in said and "make room and run again to resume" in said
    out = tmp_path / "kept" / "run"
    assert (cached_bytes(out) == cached_bytes(calm)) == (stage == "results")
    assert_nothing_is_half_written(out, calm)
    assert_resumes(study, out, calm)


def test_a_full_scratch_disk_is_not_taken_for_a_failed_trial(tmp_path, scratch):
    text = re.sub("mlp: .*", "bdt: {type: BDT, NTrees: {choices: [1, 100]}}", STUDY)
    said = on_small_disk(scratch, 64, arguments(write_study(tmp_path, text), tmp_path / "run"), tmp_path / "kept")
    assert "is that disk full?" in said and "run again to resume" in said
    assert "FAILED" not in (tmp_path / "run" / "logs" / "bdt.log").read_text()


def test_a_write_that_fails_leaves_the_earlier_results_whole(study, calm, copy):
    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    more = study.with_name("more.yml")
    more.write_text(STUDY + "metrics: [ams]\n")
    ran = finished(arguments(more, copy), preexec_fn=limit_files)
    assert ran.returncode == 1 and "make room" in ran.stderr
    assert contents(copy) == contents(calm)


def test_lost_workers_change_nothing(study, calm, tmp_path):
    (tmp_path / "run" / "logs").mkdir(parents=True)  # all that the earliest of kills leaves
    with running(study, tmp_path / "run") as process:
        for stop in (signal.SIGKILL, signal.SIGSEGV):
            size = cached_bytes(tmp_path / "run")
            until(lambda size=size: cached_bytes(tmp_path / "run") > size + 200, process)
            workers_of(process.pid)[0].send_signal(stop)
        assert process.wait(PATIENCE) == 0
    assert results(tmp_path / "run") == results(calm)


def failures(result, name):
    return [trial["failure"] for trial in result[name].summary["search"]["trials"]]


def small_study(methods, events=None, split=None):
    return cv.Study(events or blob_events(300), methods, split=split or cv.HoldOut(), importance=False)


def test_a_crash_an_exit_and_a_useless_score_cost_only_their_trials(tmp_path):
    def methods(bad_and_good):
        genetic = {"Formula": "(0)+(1)*x0", "ParRanges": "(-1,1);(-1,1)", "FitMethod": "GA", "Steps": 2, "Cycles": 1}
        return {
            "crash": cv.Method("FDA", PopSize=bad_and_good(0, 20), **genetic),
            "exit": cv.Method("CFMlpANN", NCycles=5, HiddenLayers=bad_and_good("500", "3")),
            "nan": cv.MLP(NCycles=3, NeuronType="linear", EstimatorType="MSE", LearningRate=bad_and_good(1e30, 0.01)),
            "constant": cv.BDT(NTrees=2, BoostType="Grad", Shrinkage=bad_and_good(1e-60, 0.1)),
        }

    hit = small_study(methods(cv.Choice)).run(tmp_path / "hit", report=False)
    for name, reason in {
        "crash": "the worker crashed with SIGSEGV",
        "exit": "the worker process exited with status 1",
        "nan": "a NaN score",
        "constant": "gives every event the score",
    }.items():
        assert reason in failures(hit, name)[0] and failures(hit, name)[1] is None
        assert any(text.startswith(f"{name}: 1 of 2 trials failed") and reason in text for text in hit.warnings)
        assert reason in (hit.directory / "logs" / f"{name}.log").read_text()
    sound = methods(lambda bad, good: good)
    del sound["crash"]  # TMVA's genetic fitter does not repeat
    assert results(run(small_study(sound), tmp_path / "calm"))[1].items() < results(hit.directory)[1].items()
    assert not workers_of()


@contextlib.contextmanager
def watchdog(most_bytes):
    """Kills each worker that takes too much memory, as the kernel does."""
    over, caught = threading.Event(), set()

    def watch():
        while not over.wait(0.03):
            for worker in set(workers_of()) - caught:
                with contextlib.suppress(psutil.Error):
                    if worker.memory_info().rss > most_bytes:
                        caught.add(worker)
                        worker.kill()

    thread = threading.Thread(target=watch)
    thread.start()
    try:
        yield caught
    finally:
        over.set()
        thread.join()


def test_a_kill_for_memory_costs_only_its_trial_and_the_next_run_tries_again(tmp_path):
    def network(layers):
        return small_study({"mlp": cv.MLP(engine="fast", NCycles=50, HiddenLayers=layers)})

    greedy = network(cv.Choice("6000,6000", "3"))
    with watchdog(500e6) as caught:
        hit = greedy.run(tmp_path / "hit", report=False)
    assert len(caught) == 2  # it had a second chance
    assert failures(hit, "mlp") == ["the hold-out: the worker process was killed, perhaps for lack of memory", None]
    assert results(hit.directory)[1] == results(run(network("3"), tmp_path / "calm"))[1]
    again = greedy.run(hit.directory, report=False, time_limit=0.01, overwrite=True)
    assert "time limit" in failures(again, "mlp")[0]


def test_a_fit_that_is_refused_its_memory_is_tried_again_on_resuming(tmp_path):
    study = small_study({"mlp": cv.MLP(engine="fast", NCycles=5, HiddenLayers=cv.Choice("9000000,9000000", "3"))})
    for _ in range(2):
        assert "it ran out of memory" in failures(study.run(tmp_path / "run", report=False), "mlp")[0]
    assert (tmp_path / "run" / "logs" / "mlp.log").read_text().count("FAILED") == 2


def test_a_hang_costs_only_its_trial_and_is_tried_again_only_with_more_time(tmp_path):
    def network(layers):
        return small_study({"mlp": cv.MLP(engine="fast", NCycles=1000, HiddenLayers=layers)})

    # The sound trial is cached first, so that no limit is too short for it on a busy machine.
    run(network(cv.Choice("3", "4")), tmp_path)
    expected, log = results(tmp_path)[1], tmp_path / "logs" / "mlp.log"
    for limit, attempts in ((0.2, 1), (0.1, 1), (0.3, 2)):
        hit = network(cv.Choice("900,900", "3", "4")).run(tmp_path, report=False, time_limit=limit, overwrite=True)
        assert "it passed the time limit" in failures(hit, "mlp")[0] and failures(hit, "mlp")[1:] == [None, None]
        assert log.read_text().count("FAILED") == attempts
        assert results(tmp_path)[1] == expected and not workers_of()


def test_one_failed_member_is_an_error_and_no_smaller_average(tmp_path):
    # Fold 1 holds most events, which leaves its member too few.
    ids = 3 * np.arange(600) + np.where(np.arange(600) < 150, np.arange(600) % 3, 1)
    study = small_study({"m": cv.Method("PDERS", NEventsMin=150)}, blob_events(event_id=ids), cv.KFold(3, test=0))
    with pytest.raises(cv.RunError, match=r"methods.m: the training failed in fold 1: NEventsMin"):
        run(study, tmp_path)
    assert (tmp_path / "logs" / "m.log").read_text().count("FAILED") == 1
    assert not (tmp_path / "models").exists() and not (tmp_path / "summary.json").exists()


def test_a_final_fit_that_fails_after_a_sound_search_is_an_error(study, calm, copy):
    refit = study.with_name("refit.yml")
    refit.write_text(STUDY + "refit: true\n")
    with pytest.raises(cv.RunError, match=r"methods.mlp: the training for .* failed: it passed the time limit"):
        run(refit, copy, time_limit=1e-6)
    assert results(copy) == results(calm)


@dataclass(frozen=True, eq=False)
class Probe(Job):
    """Gives its process's id."""

    needs: str = "os"

    def run(self, events, threads):
        __import__(self.needs)
        return Outcome(np.array([os.getpid()]))


def test_a_worker_is_replaced_before_leaks_add_up_and_a_missing_library_is_no_failed_fit():
    with contextlib.closing(Slot(blob_events(), None)) as slot:
        ids = [slot.run(Probe(), 1, 600).outcome.values[0] for _ in range(200)]
        assert len(set(ids)) == 2 and not psutil.pid_exists(int(ids[0]))
        with pytest.raises(cv.RunError, match="cannot work: No module named 'absent'"):
            slot.run(Probe("absent"), 1, 600)


def test_a_changed_input_is_refused_with_what_differs(calm, copy, tmp_path):
    study = write_study(tmp_path)
    columns = uproot.open(tmp_path / "bkg.root")["T"].arrays(library="np")
    for changed, message in (
        (columns | {"b": columns["b"][::-1]}, 'sample "background" has other values for "b"'),
        (columns | {"mass": columns["mass"] + 1}, 'sample "background" has other values for "mass"'),
        ({name: column[:-1] for name, column in columns.items()}, 'sample "background" had 600 events and now has 599'),
    ):
        write_tree(tmp_path / "bkg.root", **changed)
        ran = CliRunner().invoke(tmvacv, ["run", str(study), "-o", str(copy)])
        assert ran.exit_code == 2 and message in ran.stderr
    assert contents(copy) == contents(calm)


def test_a_finished_run_keeps_its_results_and_gets_back_what_it_lacks(study, calm, copy):
    (copy / "report").mkdir()
    (copy / "report" / "index.html").write_text("drawn before")
    (copy / "models" / "mlp" / "best.weights.xml").unlink()
    with (copy / "cache" / "jobs.bin").open("r+b") as cache:  # a damaged record is done again
        cache.seek(-100, 2)
        cache.write(b"\xff" * 8)
    assert results(run(study, copy)) == results(calm) and cached_bytes(copy) > cached_bytes(calm)
    assert (copy / "report" / "index.html").exists()

    summary = json.loads((copy / "summary.json").read_text())  # as if another version had written it
    summary["methods"]["mlp"]["validation"]["auc"]["value"] = 0.75
    (copy / "summary.json").write_text(json.dumps(summary))
    with pytest.raises(cv.InputError, match=r"gives others: methods.mlp.validation.auc.value was 0.75"):
        run(study, copy)
    (copy / "run.json").unlink()
    with pytest.raises(cv.InputError, match=r"run.json is missing"):
        run(study, copy)
    assert cv.Result.load(copy).summary == summary
    assert results(run(study, copy, overwrite=True)) == results(calm)


def test_extending_a_run_replaces_no_finished_model_and_no_file_of_the_users(tmp_path):
    first = {"a": cv.BDT(engine="fast", NTrees=3)}
    model = run(small_study(first), tmp_path / "run") / "models" / "a" / "average.weights.xml"
    users_copy = shutil.copy(model, model.with_name("paper_v1.weights.xml"))
    model.write_bytes(other := model.read_bytes() + b"\n")  # as from a training that does not repeat
    extended = small_study(first | {"b": cv.BDT(engine="fast", NTrees=4)})
    with pytest.raises(cv.InputError, match=r"gives others: models/a/average.weights.xml differs"):
        run(extended, tmp_path / "run")
    assert model.read_bytes() == other
    run(extended, tmp_path / "run", overwrite=True)
    assert model.read_bytes() == users_copy.read_bytes()


def test_the_same_models_from_another_version_of_root_are_no_change(tmp_path):
    first = {"a": cv.Method("Fisher")}
    model = run(small_study(first), tmp_path) / "models" / "a" / "average.weights.xml"
    older, stamps = re.subn(rb'(?<="ROOT Release" value=")[^"]+', b"6.28/04 [400388]", model.read_bytes())
    model.write_bytes(older)
    shutil.rmtree(tmp_path / "cache")
    run(small_study(first), tmp_path)
    assert stamps and model.read_bytes() == older
    assert "b" in small_study(first | {"b": cv.Method("LD")}).run(tmp_path, report=False)


def test_a_fold_scan_is_the_same_without_the_cache(tmp_path):
    study = cv.Study(blob_events(), {"a": cv.BDT(engine="fast", NTrees=3)}, fold_scan=[2, 3], importance=False)
    before = study.run(tmp_path / "run", report=False).summary
    shutil.rmtree(tmp_path / "run" / "cache")
    assert study.run(tmp_path / "run", report=False).summary == before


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
        return make_claim(study.describe(), study.events)

    first = claim(write_study(tmp_path, STUDY.partition("split:")[0] + more))
    with RunDirectory.claim(tmp_path / "run", first, overwrite=False):
        assert claim(tmp_path / "run" / "study.yml") == first


def test_a_run_directory_has_few_files_in_open_formats_and_no_path(study, calm):
    models = {f"models/mlp/{role}.weights.xml" for role in ("average", "best", "routed", "fold0", "fold1", "fold2")}
    others = {"study.yml", "run.json", "summary.json", "scores.root", "TMVA.root", "cache/jobs.bin"}
    assert set(contents(calm)) - {"logs/run.lock", "logs/mlp.log"} == models | others
    for name, content in contents(calm).items():
        assert b"SQLite format" not in content and str(calm).encode() not in content, name
        assert not re.search(rb"\x80[\x04\x05]\x95.{4}\0{4}", content, re.DOTALL), name  # how a pickle starts


def test_an_svm_that_cannot_fit_into_memory_is_refused_before_anything_starts(tmp_path):
    x, label, _ = blobs(100_000)
    np.savez(tmp_path / "events.npz", x=x, label=label)
    script = """
import numpy, resource, tmvacv as cv
resource.setrlimit(resource.RLIMIT_AS, (8 * 10**9, 8 * 10**9))
cv.Study(cv.Events.from_arrays(**numpy.load("events.npz")), {"svm": cv.SVM()}).run("run")
"""
    said = finished([sys.executable, "-c", script], cwd=tmp_path)
    assert re.search(r"methods.svm: TMVA's SVM needs 25 GB .* 64,00\d events.*engine: fast", said.stderr)
    assert not (tmp_path / "run").exists()
