"""Faults of a machine are not taken for faults of a fit, and nothing on a machine steers one."""

import asyncio
import os
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import dask
import distributed
import pytest
from helpers import blob_events

import tmvacv as cv
from tmvacv.execution import host, pools
from tmvacv.execution.dask import batch, htcondor
from tmvacv.execution.dask import pool as dask_pool


def study(method):
    return cv.Study(blob_events(100), {"m": method}, split=cv.KFold(2), importance=False)


def test_a_worker_that_cannot_start_ends_the_run_and_fails_no_trial(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/bin/false")
    with pytest.raises(cv.RunError, match=r"cannot start; .* run again to resume"):
        study(cv.SVM(engine="fast")).run(tmp_path, report=False, quiet=True)
    assert not (tmp_path / "logs" / "m.log").exists()


def test_an_executor_that_is_shut_down_ends_the_run_with_one_message(tmp_path):
    executor = ThreadPoolExecutor(1)
    executor.shutdown()
    with pytest.raises(cv.RunError, match=r"^the executor takes no work .* run again to resume"):
        study(cv.SVM(engine="fast")).run(tmp_path, cluster=executor, report=False, quiet=True)


@pytest.mark.slow
def test_a_users_rootlogon_does_not_reach_a_worker(tmp_path, monkeypatch):
    method = study(cv.Method("LD"))  # which starts ROOT here, before there is a logon script
    (tmp_path / ".rootlogon.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    monkeypatch.setenv("HOME", str(tmp_path))
    method.check()
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(("share", "together"), [(0.4, True), (0.6, False)])
def test_fits_run_side_by_side_only_if_the_memory_holds_both(share, together, monkeypatch):
    meeting = threading.Barrier(2, timeout=300 if together else 0.2)

    def work(*_):
        try:
            meeting.wait()
        except threading.BrokenBarrierError:
            return "alone"
        return "together"

    async def both():
        job = SimpleNamespace(memory=lambda: int(share * pool.memory))
        return await asyncio.gather(pool.work(job), pool.work(job))

    monkeypatch.setattr(host, "work", work)
    pool = pools.Local(blob_events(100), 60, 2)
    assert asyncio.run(both()) == ["together" if together else "alone"] * 2
    pool.close()


def test_a_dask_worker_with_another_version_does_no_fit():
    with pytest.raises(cv.RunError, match=f"has tmvacv {cv.__version__}, and the study 0.0.1"):
        dask_pool._work("run", "0.0.1", b"", 60)


@pytest.mark.slow
def test_jobs_that_are_refused_or_never_report_are_pointed_out(tmp_path, monkeypatch, capfd):
    """The scripts that stand in for Slurm take one job, start nothing, and refuse the others."""
    programs = {
        "sbatch": f'mkdir "{tmp_path}/taken" 2>/dev/null && echo 1 || {{ echo "too many jobs" >&2; exit 1; }}',
        "squeue": "",
        "scancel": "",
    }
    for name, text in programs.items():
        (tmp_path / name).write_text(f"#!/bin/sh\n{text}\n")
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr(dask_pool, "_SECONDS_BETWEEN_NOTICES", 0)
    monkeypatch.setattr(dask_pool, "_SECONDS_BETWEEN_SUBMISSIONS", 0)
    batch._jobqueue()  # now, or its defaults would be lost with our settings
    settings = {"jobqueue.slurm.interface": "lo", "distributed.deploy.lost-worker-timeout": "0s"}
    with dask.config.set(settings), pytest.raises(cv.RunError, match="all jobs have left the queue"):
        study(cv.SVM(engine="fast")).run(tmp_path / "run", cluster="slurm", workers=2, report=False)
    said = capfd.readouterr().err
    assert said.count("warning: slurm refuses 1 of 2 jobs: too many jobs") == 1
    assert "no worker for" in said and "set jobqueue.slurm.log-directory" in said and "idle" not in said


def test_a_cluster_that_is_mostly_idle_is_pointed_out_once(tmp_path, monkeypatch, capfd):
    monkeypatch.setattr(dask_pool, "_SECONDS_BETWEEN_NOTICES", 0)
    loopback = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": "127.0.0.1:0", "processes": False}
    with (
        distributed.LocalCluster(n_workers=1, threads_per_worker=30, **loopback) as workers,
        distributed.Client(workers, set_as_default=False) as client,
        pytest.raises(cv.RunError, match="time limit"),  # which only spares the training
    ):
        study(cv.SVM(engine="fast")).run(tmp_path, cluster=client, time_limit=1e-6, report=False)
    assert capfd.readouterr().err.count("most of the 30 workers are idle") == 1


@pytest.mark.parametrize("folder", ["/afs/site/public", "/eos/project"])
def test_a_key_is_not_put_where_its_mode_would_not_protect_it(folder, monkeypatch):
    monkeypatch.setattr(Path, "cwd", lambda: Path(folder))
    monkeypatch.setattr(os, "access", lambda *_: True)
    assert htcondor.input_folder({}) == Path.home()
