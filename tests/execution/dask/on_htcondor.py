"""Our submit description, as HTCondor's own condor_submit reads it in a dry run. "make test-htcondor" runs these."""

import contextlib
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
import yaml
from helpers import PROJECT
from runs import WITH_TMVA, arguments, finished, last_words, results, run, started, until, write_study
from shared.ports import secret_in

# No configuration file is read, so the tools know of no pool. Like some pools, they forbid "getenv = true".
ALONE = {
    "CONDOR_CONFIG": "ONLY_ENV",
    "_CONDOR_NETWORK_INTERFACE": "127.0.0.1",
    "_CONDOR_NO_DNS": "true",
    "_CONDOR_DEFAULT_DOMAIN_NAME": "localdomain",
    "_CONDOR_SUBMIT_ALLOW_GETENV": "false",
}


@pytest.fixture(autouse=True)
def tools(tmp_path, monkeypatch):
    assert "TMVACV_HTCONDOR" in os.environ, 'these tests are for the tools of "make test-htcondor"'
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}:{os.environ['TMVACV_HTCONDOR']}/bin")
    for name, value in (ALONE | {"DASK_CONFIG": str(tmp_path / "dask.yaml"), "TMPDIR": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), WITH_TMVA)


@pytest.fixture(scope="module")
def local(study):
    return results(run(study, study.parent / "local"))


def configure(settings):
    dry = {"interface": "lo", "submit-command-extra": [*settings.get("submit-command-extra", []), "-dry-run", "job.ad"]}
    Path(os.environ["DASK_CONFIG"]).write_text(yaml.dump({"jobqueue": {"htcondor": settings | dry}}))


def submit(study, settings, lines=1):
    """The command's message. Even a sound dry run ends it, as that gives no job."""
    configure(settings)
    ran = finished(arguments(study, "run", "--cluster", "htcondor", "-q"))
    assert ran.returncode and ran.stderr.count("\n") == lines, ran.stderr
    return ran.stderr


def attribute(name):
    """Of the job that was submitted, as HTCondor evaluates it."""
    return subprocess.check_output(["condor_q", "-jobads", "job.ad", "-af", name], text=True).strip()


def words(text):
    """HTCondor's lists: spaces part the words, but not within single quotes, where '' is a quote."""
    return [
        re.sub(r"'((?:[^']|'')*)'", lambda quoted: quoted[1].replace("''", "'"), word)
        for word in re.findall(r"(?:[^\s']|'(?:[^']|'')*')+", text)
    ]


@contextlib.contextmanager
def queued(study, settings):
    """A run whose job waits for the test to start it. condor_submit writes job.ad, and the job counts as submitted."""
    folder = Path(os.environ["DASK_CONFIG"]).parent / "bin"
    folder.mkdir()
    submit = shlex.quote(shutil.which("condor_submit"))
    programs = {"condor_submit": f'{submit} "$@" && echo submitted to cluster 1 && touch submitted', "condor_rm": ""}
    for name, text in programs.items():
        (folder / name).write_text(f"#!/bin/sh\n{text}\n")
        (folder / name).chmod(0o755)
    configure(settings)
    command = arguments(study, "run", "--cluster", "htcondor", "-q")
    with started(["env", f"PATH={folder}:{os.environ['PATH']}", *command]) as process:
        until(Path("submitted").exists, process)
        yield process


@pytest.mark.parametrize(
    ("settings", "copied"),
    [({}, True), ({}, False), ({"submit-command-extra": ["-spool"]}, True)],
    ids=["copies", "shared files", "spool"],
)
def test_the_job_gives_the_local_result_with_only_what_it_asks_for(settings, copied, study, local, tmp_path):
    with queued(study, settings | {"job-script-prologue": ["set -x", "cd /"]}) as process:
        assert [attribute(f"Request{what}") for what in ("Cpus", "Memory", "Disk")] == ["1", "4096", str(2 * 2**20)]
        environment = dict(word.split("=", 1) for word in words(attribute("Environment")))
        assert environment["PATH"].endswith(os.environ["PATH"]) and "CONDOR_CONFIG" not in environment
        key = Path(attribute("TransferInput"))
        assert key.is_relative_to(tmp_path if settings else Path.cwd())
        assert (key.stat().st_mode & 0o777, key.parent.stat().st_mode & 0o777) == (0o600, 0o700)
        secret = secret_in(json.loads(key.read_text()))
        assert "tls://" in attribute("Arguments") and secret not in Path("job.ad").read_text()
        scratch = tmp_path / "scratch"
        scratch.mkdir()
        if copied:
            shutil.move(key, scratch)  # the node does not see the original
        environment["TMPDIR"] = str(scratch)  # as HTCondor sets it
        command = [attribute("Cmd"), *words(attribute("Arguments"))]
        with (
            Path("job.err").open("w") as log,
            subprocess.Popen(command, env=environment, cwd=scratch, stderr=log, process_group=0) as job,
        ):
            try:
                until(lambda: process.poll() is not None, job, pause=0.1)
            finally:
                with contextlib.suppress(ProcessLookupError):
                    os.killpg(job.pid, signal.SIGKILL)
        assert process.returncode == 0, last_words(process)
    assert results(Path("run")) == local
    assert not key.parent.exists() and finished(["grep", "-rlF", "-e", secret, "."]).stdout == ""


def test_a_killed_run_leaves_no_key_and_no_job_that_waits_for_it(study):
    with queued(study, {}) as process:
        key = Path(attribute("TransferInput"))
        assert key.is_file()
        os.killpg(process.pid, signal.SIGKILL)
    until(lambda: not key.parent.exists())
    assert attribute("PeriodicRemove") == "false"
    held = "JobStatus = 5\nHoldReasonCode = 13\nEnteredCurrentStatus = 1\n"  # long ago, for a missing input file
    Path("job.ad").write_text(Path("job.ad").read_text().rstrip() + "\n" + held)
    assert attribute("PeriodicRemove") == "true"


def test_the_key_does_not_narrow_the_choice_of_nodes(study):
    def asked():
        ad = Path("job.ad").read_text()
        return re.findall(r"^(?:Requirements|ShouldTransferFiles) ?=.*", ad, flags=re.M)

    submit(study, {})
    with_key = asked()
    submit(study, {"scheduler-options": {"protocol": "tcp"}}, lines=2)
    assert len(with_key) == 2 and asked() == with_key and attribute("TransferInput") == "undefined"


@pytest.mark.parametrize(
    ("directives", "inputs"),
    [
        ({"Transfer_Input_Files": "/etc/passwd, /etc/group"}, r"/etc/passwd,/etc/group,/.*/tmvacv-keys-\w+\.json"),
        ({"should_transfer_files": False}, "undefined"),  # YAML reads NO so
    ],
)
def test_the_users_file_transfer_is_kept(directives, inputs, study):
    assert "1 job(s) dry-run" in submit(study, {"job-extra-directives": directives})
    assert re.fullmatch(inputs, attribute("TransferInput"))


def test_the_manuals_recipe_for_lxplus_asks_for_what_cern_needs(study):
    recipe = re.search(r"### lxplus\n.*?```yaml\n(.*?)```", (PROJECT / "docs" / "clusters.md").read_text(), re.DOTALL)
    assert "1 job(s) dry-run" in submit(study, yaml.safe_load(recipe[1])["jobqueue"]["htcondor"])
    assert [attribute(name) for name in ("JobFlavour", "IsDaskWorker", "TransferOutput")] == ["longlunch", "true", ""]
    assert "Spooling" in attribute("HoldReason") and attribute("StreamOut") != "true"
    assert attribute("OutputDestination").startswith("root://eosuser.cern.ch//eos/")
    assert attribute("Err") == "worker-1.0.err" and attribute("TransferInput").endswith(".json")
    assert re.search(r"tls://127.0.0.1:8786 .* --worker-port 10000:10100 --no-nanny", words(attribute("Arguments"))[1])


def test_the_users_settings_win(study):
    settings = {"cores": 4, "memory": "8GiB", "job-extra-directives": {"GetEnv": "PATH"}}
    submit(study, settings | {"job-script-prologue": ["export A='b \"c\"'"]})
    assert [attribute(f"Request{what}") for what in ("Cpus", "Memory")] == ["4", "8192"]
    assert words(attribute("Environment")) == [f"PATH={os.environ['PATH']}"]
    command = words(attribute("Arguments"))[1]
    assert "; export A='b \"c\"'; " in command and "--nthreads 4" in command and "--nworkers" not in command


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"job-extra-directives": {"universe": "absent"}}, "htcondor refuses 1 of 1 jobs: .*'absent' universe"),
        ({"job-extra": ["universe = vanilla"]}, "jobqueue.htcondor.job-extra-directives: expected submit commands"),
        ({"memory": "4 lots"}, 'jobqueue.htcondor.memory: .*write it as in "4GiB"'),
    ],
)
def test_a_wrong_setting_ends_the_run_with_one_message(settings, message, study):
    assert re.search(message, submit(study, settings))
