"""Clusters that tmvacv starts, on loopback. Short scripts stand in for Slurm's programs, and run each job here."""

import contextlib
import json
import os
import signal
from pathlib import Path

import psutil
import pytest
import yaml
from runs import ENDLESS, STUDY, arguments, finished, last_words, results, run, running, until, workers_of, write_study
from shared.ports import assert_only_the_key_lets_in, secret_in

pytestmark = pytest.mark.slow


# A job's id is that of its process group. The job sees neither the coordinator's environment nor its TMPDIR.
PROGRAMS = {
    "sbatch": """\
stat -c %a "$1" >>"$NODE/modes"
cp "$1" "$NODE/script"
setsid env -i PATH="$PATH" PYTHONPATH="$PYTHONPATH" DASK_CONFIG="$DASK_CONFIG" TMPDIR="$NODE" \\
    bash -x "$NODE/script" </dev/null >>"$NODE/log" 2>&1 &
echo $! | tee -a "$NODE/jobs"
""",
    "scancel": 'kill -s KILL -- "-$1"',
    "squeue": 'cat "$NODE/jobs"',
}
SHORT = STUDY.replace("trials: 12", "trials: 2")


@pytest.fixture
def node(tmp_path, monkeypatch):
    for name in ("node", "bin", "tmp"):
        (tmp_path / name).mkdir()
    for name, text in PROGRAMS.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/bash\n{text}\n")
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    for name, path in {"NODE": "node", "TMPDIR": "tmp", "DASK_CONFIG": "dask.yaml"}.items():
        monkeypatch.setenv(name, str(tmp_path / path))
    configure()
    (tmp_path / "node" / "jobs").touch()
    yield tmp_path / "node"
    for job in (tmp_path / "node" / "jobs").read_text().split():
        with contextlib.suppress(ProcessLookupError):
            os.killpg(int(job), signal.SIGKILL)


def configure(comm=None, **slurm):
    settings = {"jobqueue": {"slurm": {"interface": "lo"} | slurm}, "distributed": {"comm": comm or {}}}
    Path(os.environ["DASK_CONFIG"]).write_text(yaml.dump(settings))


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), SHORT)


@pytest.fixture(scope="module")
def local(study):
    return results(run(study, study.parent / "local", quiet=True))


def on_the_cluster(study):
    ran = finished(arguments(study, "run", "--cluster", "slurm", "-q"))
    assert ran.returncode == 0, ran.stderr
    return ran.stderr


def test_by_default_a_study_runs_over_tls_and_leaves_no_key(node, study, local, tmp_path):
    assert "TLS" not in on_the_cluster(study) and results(Path("run")) == local
    script = (node / "script").read_text()
    assert "tls://127.0.0.1:" in script and os.environ["TMPDIR"] not in script
    assert (node / "modes").read_text() == "600\n"
    secret = secret_in(json.loads(script.splitlines()[-2]))
    assert finished(["grep", "-rlF", "-e", secret, tmp_path, "."]).stdout.split() == [str(node / "script")]


def test_only_the_key_lets_in_and_a_killed_run_leaves_none(node, tmp_path):
    with running(write_study(tmp_path, ENDLESS), "run", "--cluster", "slurm") as process:
        job = psutil.Process(int(until((node / "jobs").read_text, process)))
        until(lambda: workers_of(job.pid), process, pause=0.1)
        variables = json.loads((node / "script").read_text().splitlines()[-2])
        assert_only_the_key_lets_in([psutil.Process(process.pid), job], variables, tmp_path)
        assert not any(secret_in(variables) in str(child.cmdline()) for child in job.children(recursive=True))
        (folder,) = (tmp_path / "tmp").glob(".tmvacv-keys-*")
        assert folder.stat().st_mode & 0o777 == 0o700
        os.killpg(process.pid, signal.SIGKILL)
        said = last_words(process)
    assert "Traceback" not in said and "SSL" not in said, said
    until(lambda: not folder.exists())


def test_plain_tcp_is_the_way_out_and_gives_a_warning(node, study, local):
    configure(**{"scheduler-options": {"protocol": "tcp"}})
    assert "warning: Dask's configuration chooses tcp, without TLS" in on_the_cluster(study)
    assert results(Path("run")) == local and "tcp://127.0.0.1:" in (node / "script").read_text()


def test_the_users_own_certificates_are_used(node, study, local, certificate_and_key):
    certificate, key = certificate_and_key
    files = {role: {"cert": certificate, "key": key} for role in ("scheduler", "worker", "client")}
    configure({"default-scheme": "tls", "require-encryption": True, "tls": {"ca-file": certificate} | files})
    assert "TLS" not in on_the_cluster(study) and results(Path("run")) == local
    script = (node / "script").read_text()
    assert "tls://127.0.0.1:" in script and "KEY" not in script


def test_without_a_key_nothing_is_submitted_and_the_message_names_the_way_out(node, study, tmp_path):
    (tmp_path / "bin" / "openssl").symlink_to("/bin/false")
    ran = finished(arguments(study, "run", "--cluster", "slurm", "-q"))
    assert ran.returncode == 1 and ran.stderr.count("\n") == 1 and "openssl failed" in ran.stderr, ran.stderr
    assert "scheduler-options.protocol to tcp" in ran.stderr and not (node / "jobs").read_text()
    assert not list((tmp_path / "tmp").glob(".tmvacv-keys-*"))
