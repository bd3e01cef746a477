"""Studies on a Dask cluster on loopback, against the result of one local worker."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time

import distributed
import psutil
import pytest
from runs import (
    ENDLESS,
    PATIENCE,
    STUDY,
    cached_bytes,
    is_gone,
    last_words,
    results,
    run,
    running,
    until,
    worker_in_a_fit,
    workers_of,
    write_study,
)

import tmvacv as cv

pytestmark = pytest.mark.slow


# Each Dask worker starts with this, and notes every time that it is sent events.
PRELOAD = """
import os, sys
def note(event, arguments):
    if event == "pickle.find_class" and arguments == ("tmvacv.events.table", "Events"):
        with open("events_received", "a") as notes:
            print(os.getpid(), file=notes)
def dask_setup(worker):
    sys.addaudithook(note)
"""


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self._stack = folder, stack
        (folder / "preload.py").write_text(PRELOAD)
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", "scheduler.json")
        until(lambda: (folder / "scheduler.json").exists(), self.scheduler, pause=0.05)
        until(lambda: (folder / "scheduler.json").read_text().endswith("}"))
        self.address = json.loads((folder / "scheduler.json").read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, set_as_default=False))

    def _start(self, role, *more):
        loopback = ["--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"]
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *loopback, *more]
        with (self.folder / "output.log").open("a") as log:
            process = subprocess.Popen(
                command, cwd=self.folder, stdout=log, stderr=log, env=os.environ | {"TMPDIR": str(self.folder)}
            )
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def add_worker(self, threads=1, preload="preload.py"):
        return self._start("worker", self.address, "--nthreads", str(threads), "--no-nanny", "--preload", preload)

    def leftovers(self):
        """What runs have left on the scheduler."""
        return self.client.run_on_scheduler(
            lambda dask_scheduler: [
                name
                for name in [*dask_scheduler.plugins, *dask_scheduler.worker_plugins, *dask_scheduler.tasks]
                if "tmvacv" in name
            ]
        )


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("dask"), stack)


@pytest.fixture
def new_cluster(tmp_path_factory):
    """One that has had no worker yet."""
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("dask"), stack)


@pytest.fixture(scope="module")
def resident(cluster):
    """A worker that stays."""
    return cluster.add_worker()


def busy(client, among):
    return [address for address, tasks in client.processing().items() if tasks and address in among]


def test_workers_that_are_lost_stopped_or_late_change_nothing(study, calm, new_cluster, tmp_path):
    """The first worker is killed within a fit, and the second ends within one as a batch job does."""
    cluster = new_cluster
    leaving = [cluster.add_worker(), cluster.add_worker()]
    cluster.client.wait_for_workers(2, timeout=PATIENCE)
    alive = cluster.client.run(os.getpid)
    with running(study, tmp_path, "--cluster", cluster.address) as process:
        fitters = [until(lambda worker=worker: workers_of(worker.pid), process, pause=0.02)[0] for worker in leaving]
        until(lambda: cached_bytes(tmp_path) > 600, process)
        for fitter in fitters:
            fitter.suspend()
        for stop in (signal.SIGKILL, signal.SIGTERM):
            address, *_ = until(lambda: busy(cluster.client, alive), process, pause=0.05)
            os.kill(alive.pop(address), stop)
        until(lambda: all(map(is_gone, fitters)))
        late = cluster.add_worker()
        said = last_words(process)
    assert process.returncode == 0 and "distributed" not in said and "Traceback" not in said, said
    assert results(tmp_path) == results(calm) and cached_bytes(tmp_path) == cached_bytes(calm)
    received = (cluster.folder / "events_received").read_text().split()
    assert sorted(map(int, received)) == sorted(worker.pid for worker in [*leaving, late])
    assert not workers_of(late.pid) and not cluster.leftovers()


def test_a_client_runs_every_engine_without_the_input_files_and_stays_open(cluster, resident, tmp_path):
    methods = """methods:
  bdt: {type: BDT, NTrees: {choices: [3, 6]}}
  fast_bdt: {type: BDT, engine: fast, BoostType: Grad, NTrees: {choices: [3, 6]}}
  fast_svm: {type: SVM, engine: fast, C: {choices: [1, 2]}}
"""
    study = cv.load_study(write_study(tmp_path, STUDY.partition("methods:")[0] + methods))
    for name in ("sig.root", "bkg.root"):
        (tmp_path / name).unlink()
    there = run(study, tmp_path / "there", cluster=cluster.client)
    assert results(there) == results(run(study, tmp_path / "here"))
    assert "Factory" in (there / "logs" / "bdt.log").read_text()
    assert not workers_of(resident.pid)
    until(lambda: not cluster.leftovers(), pause=0.05)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_stopped_run_leaves_nothing_on_the_cluster(stop, cluster, resident, tmp_path):
    with running(write_study(tmp_path, ENDLESS), tmp_path / "run", "--cluster", cluster.address) as process:
        fitter = worker_in_a_fit(resident.pid, process)
        assert cluster.leftovers()
        process.send_signal(stop)
        assert "Traceback" not in last_words(process)
    until(lambda: is_gone(fitter) and not cluster.leftovers(), pause=0.05)
    assert not workers_of(resident.pid) and not is_gone(psutil.Process(resident.pid))


def test_a_hundred_workers_are_given_a_fit_each(tmp_path):
    """Here they are the threads of one Dask worker, all busy with other work, so that no fit starts."""
    text = STUDY.partition("methods:")[0] + "methods: {bdt: {type: BDT, tune: true}}\nsearch: {batch: 34}"
    with contextlib.ExitStack() as stack:
        cluster = Cluster(tmp_path, stack)
        worker = cluster.add_worker(threads=100)
        others = cluster.client.map(lambda _: time.sleep(PATIENCE), range(100))
        until(lambda: sum(map(len, cluster.client.call_stack().values())) == 100, worker, pause=0.1)
        with running(write_study(tmp_path, text), tmp_path / "run", "--cluster", cluster.address) as process:
            until(lambda: len(cluster.leftovers()) >= 2 + 100, process, pause=0.05)  # two plugins, and the fits
            assert not cached_bytes(tmp_path / "run") and not any(other.done() for other in others)


def test_a_worker_without_tmvacv_ends_the_run_with_one_message(study, tmp_path):
    with contextlib.ExitStack() as stack:
        cluster = Cluster(tmp_path, stack)
        with running(study, tmp_path / "run", "--cluster", cluster.address, "-q") as process:
            until(lambda: len(cluster.leftovers()) > 2, process, pause=0.05)
            cluster.add_worker(preload="import sys; sys.modules['tmvacv'] = None")
            said = last_words(process)
    assert process.returncode == 1 and said.count("\n") == 1 and "have tmvacv" in said, said


def test_a_lost_scheduler_ends_the_run_with_one_message(study, tmp_path):
    with contextlib.ExitStack() as stack:
        cluster = Cluster(tmp_path, stack)
        with running(study, tmp_path / "run", "--cluster", cluster.address) as process:
            until(lambda: len(cluster.leftovers()) > 2, process, pause=0.05)  # two plugins, and then the jobs
            cluster.client.close()
            cluster.scheduler.kill()
            said = last_words(process)
    assert process.returncode == 1 and "Traceback" not in said, said
    assert "the Dask scheduler is gone" in said and said.endswith("run again to resume\n")
