"""Our submit description, as HTCondor's own condor_submit reads it in a dry run. "make test-htcondor" runs these."""

import os
import re
import signal
import subprocess
from pathlib import Path

import distributed
import pytest
import yaml
from helpers import PROJECT
from runs import WITH_TMVA, arguments, finished, results, run, until, write_study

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
    for name, value in (ALONE | {"DASK_CONFIG": str(tmp_path / "dask.yaml")}).items():
        monkeypatch.setenv(name, value)


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    return write_study(tmp_path_factory.mktemp("study"), WITH_TMVA)


def submit(study, settings):
    """The command's message. Even a sound dry run ends it, as that gives no job."""
    dry = {"interface": "lo", "submit-command-extra": [*settings.get("submit-command-extra", []), "-dry-run", "job.ad"]}
    Path(os.environ["DASK_CONFIG"]).write_text(yaml.dump({"jobqueue": {"htcondor": settings | dry}}))
    command = arguments(study, "run", "--cluster", "htcondor", "-q")
    ran = finished(command)
    assert ran.returncode and ran.stderr.count("\n") == 1, ran.stderr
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


def test_the_default_job_gives_the_local_result_with_only_the_environment_that_it_asks_for(study, tmp_path):
    assert "1 job(s) dry-run" in submit(study, {})
    assert [attribute(f"Request{what}") for what in ("Cpus", "Memory", "Disk")] == ["1", "4096", str(2 * 2**20)]
    environment = dict(word.split("=", 1) for word in words(attribute("Environment")))
    assert environment["PATH"] == os.environ["PATH"] and "CONDOR_CONFIG" not in environment
    with distributed.LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0") as cluster:
        given = re.sub(r"tcp://[\d.:]+", cluster.scheduler_address, attribute("Arguments"))
        environment["TMPDIR"] = str(tmp_path)  # as HTCondor sets it
        with subprocess.Popen([attribute("Cmd"), *words(given)], env=environment, process_group=0) as job:
            try:
                until(lambda: cluster.scheduler.workers, job, pause=0.1)
                there = run(study, tmp_path / "there", cluster=cluster.scheduler_address)
            finally:
                os.killpg(job.pid, signal.SIGKILL)
    assert results(there) == results(run(study, tmp_path / "here"))


def test_the_manuals_recipe_for_lxplus_asks_for_what_cern_needs(study):
    recipe = re.search(r"### lxplus\n.*?```yaml\n(.*?)```", (PROJECT / "docs" / "clusters.md").read_text(), re.DOTALL)
    assert "1 job(s) dry-run" in submit(study, yaml.safe_load(recipe[1])["jobqueue"]["htcondor"])
    assert [attribute(name) for name in ("JobFlavour", "IsDaskWorker", "TransferOutput")] == ["longlunch", "true", ""]
    assert "Spooling" in attribute("HoldReason") and attribute("StreamOut") != "true"
    assert re.search(r"tcp://127.0.0.1:8786 .* --worker-port 10000:10100 --no-nanny", words(attribute("Arguments"))[1])


def test_the_users_settings_win(study):
    settings = {"cores": 4, "memory": "8GiB", "job-extra-directives": {"GetEnv": "PATH"}}
    submit(study, settings | {"job-script-prologue": ["export A='b \"c\"'"]})
    assert [attribute(f"Request{what}") for what in ("Cpus", "Memory")] == ["4", "8192"]
    assert words(attribute("Environment")) == [f"PATH={os.environ['PATH']}"]
    command = words(attribute("Arguments"))[1]
    assert command.startswith("export A='b \"c\"'; ") and "--nthreads 4" in command and "--nworkers" not in command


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
