"""Studies on several workers and on executors, against the result of one worker."""

import multiprocessing
import os
import sys
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor, ThreadPoolExecutor

import pytest
from helpers import blobs, model_files
from runs import cached_bytes, finished, is_gone, results, run, until, workers_of
from shared.tuned import tuned_study

import tmvacv as cv

pytestmark = pytest.mark.slow


def test_result_is_the_same_for_any_number_of_workers(tuned, tmp_path, empty_working_directory, capfd):
    alone = tuned_study(*blobs(900)).run(tmp_path, report=False, workers=1)
    assert model_files(alone) == model_files(tuned)
    assert {**alone.summary, "timing": None} == {**tuned.summary, "timing": None}
    assert not list(empty_working_directory.iterdir())
    printed = capfd.readouterr()
    assert printed.out == "" and "42 fits done" in printed.err and "Factory" not in printed.err
    assert "Factory" in (tmp_path / "logs" / "bdt.log").read_text()


def test_a_pyroot_script_needs_no_main_guard(study, calm, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(f"""\
import ROOT, tmvacv as cv
print(ROOT.TH1D("mine", "", 1, 0, 1).GetName())
cv.load_study({str(study)!r}).run("run", workers=2, report=False)
""")
    ran = finished([sys.executable, script], cwd=tmp_path)
    assert (ran.returncode, ran.stdout) == (0, "mine\n") and "with 2 workers" in ran.stderr, ran.stderr
    assert results(tmp_path / "run") == results(calm)


class Counting(Executor):
    """A user's own executor, of unknown size. It counts how often the events pass through."""

    def __init__(self, inner):
        self.inner, self.events = inner, 0

    def submit(self, function, *given):
        self.events += any(isinstance(item, cv.Events) for item in given)
        return self.inner.submit(function, *given)


def test_threads_give_the_local_result(study, calm, tmp_path):
    with ThreadPoolExecutor(2) as executor:
        assert results(run(study, tmp_path, cluster=executor)) == results(calm)
        assert not workers_of()


def test_processes_get_the_events_once_and_a_broken_pool_loses_nothing(study, calm, tmp_path):
    def pool():
        return ProcessPoolExecutor(2, multiprocessing.get_context("spawn"))

    with pool() as executor, ThreadPoolExecutor(1) as aside:
        broken = aside.submit(run, study, tmp_path, cluster=executor)
        until(lambda: cached_bytes(tmp_path) or broken.done())
        workers = workers_of()
        workers[0].parent().kill()
        with pytest.raises(cv.RunError, match=r"the executor broke .* run again to resume"):
            broken.result()
    until(lambda: all(map(is_gone, workers)))
    with pool() as executor:
        list(executor.map(exec, ["import tmvacv, time; time.sleep(0.3)"] * 2))
        counting = Counting(executor)
        assert results(run(study, tmp_path, cluster=counting, workers=2)) == results(calm)
        assert 1 <= counting.events <= 12  # for some 40 jobs; an executor cannot aim them at the process in need
        until(lambda: not workers_of())


def test_a_pool_that_breaks_between_two_jobs_is_called_broken_too(study, tmp_path):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as executor:
        assert isinstance(executor.submit(os._exit, 1).exception(), BrokenExecutor)
        with pytest.raises(cv.RunError, match=r"^the executor broke .* run again to resume"):
            run(study, tmp_path, cluster=executor)


def test_a_finished_study_asks_the_cluster_for_nothing(study, copy):
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    before = results(copy)
    assert results(run(study, copy, cluster=executor)) == before
