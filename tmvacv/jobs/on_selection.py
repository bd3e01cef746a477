"""Runs any job on some rows and columns of the events that a worker has."""

import functools
from dataclasses import dataclass

from tmvacv.events.selection import Selection
from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome


@dataclass(frozen=True, eq=False)
class OnSelection(Job):
    """It has no key of its own: that of `job` on the selected events stands for it."""

    job: Job
    selection: Selection

    def run(self, events: Events, threads: int) -> Outcome:
        return self.job.run(_selected(self.selection, events), threads)

    def memory(self) -> int:
        return self.job.memory()

    @property
    def leaks(self) -> bool:
        return self.job.leaks


_selected = functools.lru_cache(maxsize=2)(Selection.apply)
