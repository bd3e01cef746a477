"""Worker processes that outlive a run, so that the next one finds ROOT and numba loaded.

To load them takes seconds, and most studies in the tests train for less. These are the package's real worker processes.
The one difference is that each job brings its events along. A test of the processes themselves takes the fixture
`fresh_workers`.
"""

import functools
import os
import pickle
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

from tmvacv.execution import host
from tmvacv.execution.slot import Slot

_idle = []
_lock = threading.Lock()


def share(monkeypatch):
    monkeypatch.setattr(host, "Slot", _BorrowingSlot)


def stop_sharing(monkeypatch):
    end_all()
    monkeypatch.setattr(host, "Slot", Slot)


def end_all():
    while _idle:
        _idle.pop().end()


def _surroundings():
    """What a process inherits. A test that changes any of it gets a new process, which serves no other test."""
    return list(sys.path), {name: value for name, value in os.environ.items() if name != "PYTEST_CURRENT_TEST"}


class _Worker:
    def __init__(self):
        self.surroundings = _surroundings()
        self.slot = Slot(None, None)
        self.thread = ThreadPoolExecutor(1)  # a worker process dies with the thread that started it

    def end(self):
        self.slot.close()
        self.thread.shutdown()


def _borrow():
    while _idle:
        worker = _idle.pop()
        if worker.surroundings == _surroundings():
            return worker
        worker.end()
    return _Worker()


class _BorrowingSlot:
    """In place of a Slot: it borrows a worker for each job."""

    def __init__(self, events, idle_seconds):
        self._events = pickle.dumps(events)
        self._worker = None
        self._closed = False

    def run(self, job, threads, time_limit):
        with _lock:
            if self._closed:
                return None
            worker = self._worker = _borrow()
        try:
            return worker.thread.submit(
                worker.slot.run, _JobWithEvents(job, self._events), threads, time_limit
            ).result()
        finally:
            with _lock:
                self._worker = None
                if not self._closed:
                    _idle.append(worker)

    def close(self):
        with _lock:
            self._closed, busy = True, self._worker
        if busy:
            busy.end()


@dataclass(frozen=True)
class _JobWithEvents:
    job: object
    events: bytes

    @property
    def leaks(self):
        """On the tests' small samples a job leaks little, so a process may do five times as many."""
        return self.job.leaks / 5

    def run(self, _, threads):
        return self.job.run(_unpickled(self.events), threads)


@functools.lru_cache(maxsize=1)
def _unpickled(events):
    """The same object for all jobs of a run, as the worker's caches expect."""
    return pickle.loads(events)
