"""What a run keeps in each process that takes its jobs, here or on a cluster: the events, and worker processes."""

import threading
from dataclasses import dataclass, field

from tmvacv.events.table import Events
from tmvacv.execution.slot import Done, Slot
from tmvacv.jobs.fit import Job

_KEPT_RUNS = 8  # nobody tells a plain executor that a run has ended


@dataclass
class _Guest:
    events: Events
    idle_seconds: float | None
    slots: list[Slot] = field(default_factory=list)
    idle: list[Slot] = field(default_factory=list)


_guests: dict[str, _Guest] = {}
_lock = threading.Lock()


def admit(run: str, events: Events, idle_seconds: float | None = None) -> None:
    with _lock:
        _guests.setdefault(run, _Guest(events, idle_seconds))
        spare = [name for name, guest in _guests.items() if guest.idle_seconds and len(guest.idle) == len(guest.slots)]
    for name in spare[:-_KEPT_RUNS]:
        dismiss(name)


def work(run: str, job: Job, threads: int, time_limit: float) -> Done | None:
    """None if this process does not have the run's events, or is told to give them up meanwhile."""
    with _lock:
        if (guest := _guests.get(run)) is None:
            return None
        if not guest.idle:
            guest.slots.append(Slot(guest.events, guest.idle_seconds))
            guest.idle.append(guest.slots[-1])
        slot = guest.idle.pop()  # the warmest
    try:
        return slot.run(job, threads, time_limit)
    finally:
        guest.idle.append(slot)


def dismiss(run: str) -> None:
    with _lock:
        guest = _guests.pop(run, None)
    for slot in guest.slots if guest else ():
        slot.close()
