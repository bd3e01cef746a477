"""A small study as files, and the means to disturb its runs from outside."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
import uproot
from helpers import blobs, write_tree

import tmvacv as cv

STUDY = """\
events: {signal: sig.root, background: bkg.root, variables: [a, b, c], spectators: [mass]}
split: {k: 3}
methods:
  mlp: {type: MLP, engine: fast, NCycles: 60, neurons: {low: 4, high: 40}}
search: {trials: 12}
"""
ENDLESS = STUDY.replace("NCycles: 60", "NCycles: 100000000")
WITH_TMVA = STUDY.replace("search:", "  bdt: {type: BDT, NTrees: 50, MaxDepth: {low: 1, high: 4}}\nsearch:")
PATIENCE = 300  # seconds; it only keeps a broken test from hanging


def write_study(folder, text=STUDY):
    for name, label in (("sig", 1), ("bkg", 0)):
        x = blobs(600, seed=label, signal=label)[0]
        write_tree(folder / f"{name}.root", a=x[:, 0], b=x[:, 1], c=x[:, 2], mass=2 * x[:, 0])
    (folder / "study.yml").write_text(text)
    return folder / "study.yml"


def run(study, directory, **settings):
    study = study if isinstance(study, cv.Study) else cv.load_study(study)
    return study.run(directory, report=False, **settings).directory


def arguments(study, directory, *more):
    return [sys.executable, "-m", "tmvacv", "run", str(study), "-o", str(directory), "--no-report", *map(str, more)]


def finished(command, **keywords):
    return subprocess.run(command, capture_output=True, text=True, check=False, timeout=PATIENCE, **keywords)


@contextlib.contextmanager
def started(command):
    """The command as a terminal starts it, even if nohup or a script's & has made the tests deaf to signals."""

    def listen():
        for stop in (signal.SIGINT, signal.SIGHUP):
            signal.signal(stop, signal.SIG_DFL)

    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, process_group=0, preexec_fn=listen, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def running(study, directory, *more):
    return started(arguments(study, directory, *more))


def last_words(process):
    """Its stderr, once it has ended."""
    return process.communicate(timeout=PATIENCE)[1]


def results(directory):
    """All that a run gives, but for the times that it measured."""
    with (directory / "scores.root").open("rb") as stream:
        scores = {name: column.tobytes() for name, column in uproot.open(stream)["scores"].arrays(library="np").items()}
    models = {str(path.relative_to(directory)): path.read_bytes() for path in directory.glob("models/*/*")}
    return json.loads((directory / "summary.json").read_text()) | {"timing": None}, scores, models


def cached_bytes(directory):
    path = Path(directory, "cache", "jobs.bin")
    return path.stat().st_size if path.exists() else 0


def until(condition, process=None, pause=0.003):
    """The condition's first true value."""
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        ended = process is not None and process.poll() is not None
        if value := condition():
            return value
        if ended:
            pytest.fail(f"it ended too early: {process.stderr and process.stderr.read()}")
        time.sleep(pause)
    pytest.fail("it never happened")


def workers_of(pid=None):
    """The processes under this one that do fits."""
    children, found = [], []
    with contextlib.suppress(psutil.NoSuchProcess):
        children = psutil.Process(pid).children(recursive=True)
    for child in children:
        with contextlib.suppress(psutil.Error):
            if "tmvacv.execution.worker" in " ".join(child.cmdline()):
                found.append(child)
    return found


def worker_in_a_fit(pid, process):
    """The one worker under `pid`, once it has loaded a fast engine."""
    (worker,) = until(lambda: workers_of(pid), process, pause=0.05)
    until(lambda: any("llvmlite" in part.path for part in worker.memory_maps()), process, pause=0.05)
    return worker


def is_gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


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
