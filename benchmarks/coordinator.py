"""Prints the tables of docs/clusters.md: what a fit costs the process that runs a study, and how busy it keeps workers.

Give "cost" (with the table of memory) or "occupancy" for some of the tables only.
"""

import asyncio
import contextlib
import multiprocessing
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from unittest.mock import patch

import numpy as np
import psutil
import samples

import tmvacv as cv
from tmvacv.execution.pools import Local
from tmvacv.execution.progress import Progress
from tmvacv.jobs.fit import Fit

K, WORKERS = 5, 100
# The engine, the number of events and of fits. The first gives the table of memory.
COSTS = [("tmva", 1_000, 1_000), ("tmva", 100_000, 40), ("fast", 1_000_000, 40)]
SEARCHES = [
    {"trials": 40, "prune": False},
    {"trials": 200, "prune": False},
    {"trials": 200, "prune": False, "batch": 20},
    {"trials": 200, "prune": True},
    {"trials": 200, "prune": True, "batch": 100},
]


def quick_study(engine, count, **search):
    """Its fits are as short as they can be. The coordinator's work depends on their rows, not on their length."""
    events = samples.generated(count)
    events = cv.Events.from_arrays(events.x[:, :2], events.label)
    method = cv.BDT(NTrees=1, MaxDepth=cv.Range(1, 3), MinNodeSize=cv.Range(1.0, 10.0))
    if engine == "fast":
        method = cv.MLP(engine="fast", NCycles=1, neurons=cv.Range(2, 8), LearningRate=cv.Range(0.001, 0.1, log=True))
    return cv.Study(events, {"m": method}, split=cv.KFold(K), search=cv.Search(**search), importance=False)


class SearchDone(Exception):
    pass


def watch(engine, count, fits, on_dask):
    """After every batch of 20 fits: the CPU seconds of this process, its bytes, and those of the one that trains.

    Also the share of a core that Dask takes while nothing runs. The seconds are without it, as it does not grow with
    the fits.
    """
    marks, process, idle = [], psutil.Process(), 0.0

    class Watching(Progress):
        done, looking = 0, 0.0

        def advance(self, method, seconds):
            super().advance(method, seconds)
            self.done += 1
            if self.done % (4 * K) == 0:
                cpu, start = time.process_time() - self.looking - idle * time.monotonic(), time.thread_time()
                workers = [
                    one for one in process.children(recursive=True) if "execution.worker" in "".join(one.cmdline())
                ]
                marks.append((cpu, process.memory_info().rss, sum(worker.memory_info().rss for worker in workers)))
                self.looking += time.thread_time() - start
            if self.done == fits:
                raise SearchDone

    study = quick_study(engine, count, trials=fits // K, batch=4, prune=False)
    with contextlib.ExitStack() as stack:
        folder, client = stack.enter_context(tempfile.TemporaryDirectory()), None
        if on_dask:  # with the scheduler in this process, as for --cluster slurm
            import distributed

            loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
            cluster = stack.enter_context(distributed.LocalCluster(n_workers=1, threads_per_worker=1, **loopback))
            client = stack.enter_context(distributed.Client(cluster))
            cpu, start = time.process_time(), time.monotonic()
            time.sleep(3)
            idle = (time.process_time() - cpu) / (time.monotonic() - start)
        with patch("tmvacv.study.study.Progress", Watching), contextlib.suppress(SearchDone):
            study.run(folder, cluster=client, quiet=True)
    return np.array(marks).T, idle


def cost():
    print(f"| Engine | Events | Pool | Idle CPU | ms per fit | Most fits/s | Shortest fit for {WORKERS} workers, s |")
    print("|---|---|---|---|---|---|---|")
    memory = []
    for engine, count, fits in COSTS:
        for where in ("local", "Dask"):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
                (cpu, *resident), idle = fresh.submit(watch, engine, count, fits, where == "Dask").result()
            seconds = (cpu[-1] - cpu[0]) / (fits - 4 * K)  # the first batch loads the code
            rate = (1 - idle) / seconds
            cells = f"{idle:.0%} | {1e3 * seconds:.1f} | {rate:.0f} | {WORKERS / rate:.1f}"
            print(f"| {engine} | {count:,} | {where} | {cells} |", flush=True)
            if (engine, count, fits) == COSTS[0]:
                memory += zip((f"coordinator, {where}", f"worker, {where}"), resident, strict=True)
    step = COSTS[0][2] // 5
    print(f"\n| Peak MB in fits | {' | '.join(f'{i * step + 1}–{(i + 1) * step:,}' for i in range(5))} |")
    print("|---|---|---|---|---|---|")
    for title, resident in memory:
        print(f"| {title} | {' | '.join(f'{part.max() / 1e6:.0f}' for part in np.array_split(resident, 5))} |")


class InRounds(Local):
    """Does jobs in the order of WORKERS workers whose fits all take the same time. `rounds` counts the fits of each."""

    def __init__(self, events):
        super().__init__(events, 3600, 1)
        self.rounds, self._waiting = [], []

    def open(self):
        super().open()
        self._conductor = asyncio.ensure_future(self._conduct())

    async def work(self, job):
        self._waiting.append((job, done := asyncio.Future()))
        return await done

    async def _conduct(self):
        while True:
            for _ in range(200):  # the study asks for all that it can without another result
                await asyncio.sleep(0)
            taken, self._waiting = self._waiting[:WORKERS], self._waiting[WORKERS:]
            results = [await super().work(job) for job, _ in taken]
            for (_, done), result in zip(taken, results, strict=True):
                done.set_result(result)
            if fits := sum(isinstance(job, Fit) for job, _ in taken):
                self.rounds.append(fits)


def occupancy():
    print(f"| `trials` | `batch` | `prune` | Fits | Rounds | Most at once | Mean of {WORKERS} workers busy |")
    print("|---|---|---|---|---|---|---|")
    for search in SEARCHES:
        study = quick_study("fast", 1_000, **search)
        pool = InRounds(study.events)
        with tempfile.TemporaryDirectory() as folder, patch("tmvacv.study.study.choose_pool", return_value=pool):
            study.run(folder, report=False, quiet=True)
        settings = f"{search['trials']} | {search.get('batch', 'default')} | {str(search['prune']).lower()}"
        rounds = pool.rounds
        print(f"| {settings} | {sum(rounds):,} | {len(rounds)} | {max(rounds)} | {np.mean(rounds):.0f} |", flush=True)


if __name__ == "__main__":
    for table in (cost, occupancy):
        if sys.argv[1:] in ([], [table.__name__]):
            table()
            print()
