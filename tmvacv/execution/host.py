"""What a run keeps in each process that takes its jobs, here or on a cluster: the events, and worker processes."""

import threading
from dataclasses import dataclass, field

from tmvacv.events.table import Events
from tmvacv.execution.slot import Done, Slot
from tmvacv.jobs.job import Job

_KEPT_RUNS = 8  # nobody tells a plain executor that a run has ended


@dataclass
class _Run:
    events: Events
    idle_seconds: float | None
    slots: list[Slot] = field(default_factory=list)
    idle: list[Slot] = field(default_factory=list)


_runs: dict[str, _Run] = {}
_lock = threading.Lock()


def add_run(run: str, events: Events, idle_seconds: float | None = None) -> None:
    with _lock:
        _runs.setdefault(run, _Run(events, idle_seconds))
        spare = [name for name, kept in _runs.items() if kept.idle_seconds and len(kept.idle) == len(kept.slots)]
    for name in spare[:-_KEPT_RUNS]:
        remove_run(name)


def work(run: str, job: Job, threads: int, time_limit: float) -> Done | None:
    """None if this process does not have the run's events, or is told to give them up meanwhile."""
    with _lock:
        if (kept := _runs.get(run)) is None:
            return None
        if not kept.idle:
            kept.slots.append(Slot(kept.events, kept.idle_seconds))
            kept.idle.append(kept.slots[-1])
        slot = kept.idle.pop()  # the warmest
    try:
        return slot.run(job, threads, time_limit)
    finally:
        kept.idle.append(slot)


def remove_run(run: str) -> None:
    with _lock:
        kept = _runs.pop(run, None)
    for slot in kept.slots if kept else ():
        slot.close()
