"""Fits that crash, hang or take too much memory cost only their trials."""

import contextlib
import os
import signal
import threading
from dataclasses import dataclass

import numpy as np
import psutil
import pytest
from helpers import blob_events
from runs import PATIENCE, cached_bytes, results, run, running, until, workers_of
from shared.studies import small_study

import tmvacv as cv
from tmvacv.execution.slot import Slot
from tmvacv.jobs.booking import CheckBooking
from tmvacv.jobs.job import Job, Outcome
from tmvacv.methods.space import Space

pytestmark = pytest.mark.slow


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


@dataclass(frozen=True, eq=False)
class Probe(Job):
    """Gives its process's id."""

    needs: str = "os"

    def run(self, events, threads):
        __import__(self.needs)
        return Outcome(np.array([os.getpid()]))


def test_a_worker_is_replaced_before_leaks_add_up_and_a_missing_library_is_no_failed_fit():
    with contextlib.closing(Slot(blob_events(), None)) as slot:
        assert len({slot.run(Probe(), 1, 600).outcome.values[0] for _ in range(200)}) == 1  # only ROOT leaks
        slot.run(CheckBooking(Space(cv.Method("LD"), blob_events()).setting({}), np.arange(100)), 1, 600)
        ids = [slot.run(Probe(), 1, 600).outcome.values[0] for _ in range(200)]
        assert len(set(ids)) == 2 and not psutil.pid_exists(int(ids[0]))
        with pytest.raises(cv.RunError, match="cannot work: No module named 'absent'"):
            slot.run(Probe("absent"), 1, 600)
