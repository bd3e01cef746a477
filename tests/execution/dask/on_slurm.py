"""Studies on a real Slurm with two cores. "make test-cluster" starts one, and runs these."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest
import yaml
from runs import (
    ENDLESS,
    WITH_TMVA,
    arguments,
    cached_bytes,
    finished,
    is_gone,
    last_words,
    results,
    run,
    running,
    until,
    write_study,
)
from shared.ports import assert_only_the_key_lets_in, secret_in


@pytest.fixture(autouse=True)
def configure(tmp_path, monkeypatch):
    def write(**slurm):
        loopback = {"interface": "lo", "memory": "2GiB", "death-timeout": 5}
        quick = {"deploy": {"lost-worker-timeout": "1s"}}
        (tmp_path / "dask.yaml").write_text(yaml.dump({"jobqueue": {"slurm": loopback | slurm}, "distributed": quick}))

    assert "SLURM_CONF" in os.environ, 'these tests are for the Slurm of "make test-cluster"'
    monkeypatch.setenv("DASK_CONFIG", str(tmp_path / "dask.yaml"))
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    write()
    return write


def queue(states="PENDING,RUNNING"):
    return subprocess.check_output(["squeue", "--noheader", "--format=%A", f"--states={states}"], text=True).split()


def processes(word):
    return [found for found in psutil.process_iter(["cmdline"]) if word in " ".join(found.info["cmdline"] or [])]


def nothing_is_left():
    return not queue() and all(map(is_gone, processes("execution.worker") + processes("dask_worker")))


def test_a_study_gives_the_local_result_though_its_jobs_are_cancelled(tmp_path, empty_working_directory):
    study = write_study(tmp_path, WITH_TMVA)
    with running(study, tmp_path / "there", "--cluster", "slurm", "-j", 2) as process:
        until(lambda: cached_bytes(tmp_path / "there") > 10_000 and len(queue("RUNNING")) == 2, process, pause=0.05)
        first = queue()
        subprocess.run(["scancel", *first], check=True)
        until(lambda: set(queue()) - set(first), process, pause=0.2)
        said = last_words(process)
    assert process.returncode == 0 and "Traceback" not in said and "distributed" not in said, said
    assert not queue()
    until(nothing_is_left, pause=0.2)
    assert not list(empty_working_directory.iterdir())
    assert results(tmp_path / "there") == results(run(study, tmp_path / "here", workers=2))


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=lambda stop: stop.name)
def test_a_stopped_run_leaves_no_job(stop, tmp_path):
    with running(write_study(tmp_path, ENDLESS), tmp_path / "run", "--cluster", "slurm", "-j", 3) as process:
        until(lambda: len(processes("execution.worker")) == 2, process, pause=0.2)
        assert len(queue("PENDING")) == 1
        process.send_signal(stop)
        assert "Traceback" not in last_words(process)
    if stop == signal.SIGINT:  # after kill -9 the jobs must find out by themselves
        assert process.returncode == 130 and not queue()
    until(lambda: nothing_is_left() and not list(tmp_path.glob(".tmvacv-keys-*")), pause=0.2)


def test_a_client_without_the_key_is_refused_and_other_users_cannot_find_it(configure, tmp_path):
    """The job has a /tmp of its own, as on another machine, and logs each command and its environment."""
    logs = tmp_path / "job-logs"
    empty_tmp = f'unshare --mount sh -c \'mount -t tmpfs tmpfs "$TMPDIR" && exec "$@"\' sh {sys.executable}'
    configure(**{"log-directory": str(logs), "job-script-prologue": ["set -x", "env"], "python": empty_tmp})
    with running(write_study(tmp_path, ENDLESS), tmp_path / "run", "--cluster", "slurm") as process:
        until(lambda: processes("execution.worker"), process, pause=0.2)
        (job,) = queue()
        script = subprocess.check_output(["scontrol", "write", "batch_script", job, "-"], text=True)
        variables = json.loads(script.splitlines()[-2])
        assert_only_the_key_lets_in([psutil.Process(process.pid), *processes("dask_worker")], variables, tmp_path)
        shown = subprocess.check_output(["scontrol", "--details", "show", "job", job], text=True)
        shown += str([other.info["cmdline"] for other in processes("")])
        assert "dask_worker" in shown and secret_in(variables) not in shown
        folders = [tmp_path, Path(os.environ["SLURM_CONF"]).parent]
        holders = subprocess.check_output(["grep", "-rlF", "-e", secret_in(variables), *folders], text=True).split()
        assert not any(Path(path).stat().st_mode & 0o077 or "logs" in path for path in holders), holders
        as_nobody = {"user": "nobody", "cwd": "/"}
        assert job in finished(["squeue"], **as_nobody).stdout
        assert secret_in(variables) not in finished(["scontrol", "write", "batch_script", job, "-"], **as_nobody).stdout
        process.send_signal(signal.SIGINT)
        said = last_words(process)
    assert "Traceback" not in said and "SSL" not in said, said
    until(nothing_is_left, pause=0.2)
    assert "+ unshare" in next(logs.glob("*.err")).read_text()
    assert finished(["grep", "-rlF", "-e", secret_in(variables), tmp_path]).stdout == ""


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"queue": "absent"}, "slurm refuses 2 of 2 jobs: sbatch: error: invalid partition specified: absent"),
        ({"job-script-prologue": ["exit 1"]}, "all jobs have left the queue, and no worker has reported"),
    ],
)
def test_jobs_that_cannot_run_end_the_run_with_one_message(settings, message, configure, tmp_path):
    configure(**settings)
    command = arguments(write_study(tmp_path), tmp_path / "run", "--cluster", "slurm", "-j", 2, "-q")
    ran = finished(command)
    assert ran.returncode == 1 and message in ran.stderr and ran.stderr.count("\n") == 1, ran.stderr
    assert not queue()
