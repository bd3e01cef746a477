"""Real kills and signals. Each disturbed run is compared with one that was left alone."""

import os
import random
import signal
import sys

import pytest
from runs import (
    ENDLESS,
    PATIENCE,
    assert_nothing_is_half_written,
    assert_resumes,
    cached_bytes,
    is_gone,
    last_words,
    run,
    running,
    started,
    until,
    worker_in_a_fit,
    workers_of,
    write_study,
)

import tmvacv as cv

pytestmark = pytest.mark.slow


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
