"""Workers map the coordinator's events, and hold no copy."""

import gc
import os
import resource
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest

import tmvacv as cv
from tmvacv.execution.slot import Slot
from tmvacv.jobs.job import Job, Outcome
from tmvacv.support.sharing import pickled_for_child, shareable


@dataclass(frozen=True, eq=False)
class SumAndMemory(Job):
    def run(self, events, threads):
        sums = [events.x.sum(dtype=float), events.spectators["mass"].sum(), events.x.flags.writeable]
        status = dict(line.split(":") for line in Path("/proc/self/status").read_text().splitlines())
        return Outcome(np.array([*sums, 1024 * int(status["RssShmem"].split()[0])]))


@pytest.mark.slow
def test_a_worker_reads_the_events_from_shared_memory():
    x = np.random.default_rng(0).random((600_000, 5), np.float32)
    events = cv.Events.from_arrays(x, x[:, 0] > 0.5, spectators={"mass": x[:, 1]})
    slot = Slot(events, None)
    total, mass, is_writable, shared = slot.run(SumAndMemory(), 1, 60).outcome.values
    slot.close()
    assert [total, mass] == pytest.approx([x.sum(dtype=float), x[:, 1].sum(dtype=float)]) and not is_writable
    assert shared >= x.nbytes + 8 * len(x) and len(pickled_for_child(events)[0]) < x.nbytes / 2


def test_the_memory_goes_with_the_last_view_of_the_array():
    gc.collect()
    before = len(os.listdir("/proc/self/fd"))  # noqa: PTH208
    view = shareable((2**20,), float)[5:]
    assert len(os.listdir("/proc/self/fd")) > before and not pickled_for_child(view)[1]  # noqa: PTH208
    del view
    gc.collect()
    assert len(os.listdir("/proc/self/fd")) == before  # noqa: PTH208


def test_a_limit_on_the_size_of_files_costs_only_the_sharing():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        array = shareable((2**20,), float)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert array.shape == (2**20,) and not pickled_for_child(array)[1]
