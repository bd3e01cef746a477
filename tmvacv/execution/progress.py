"""The progress of a run: a bar in a terminal, and plain lines anywhere else."""

import logging
import sys
import time
from collections.abc import Mapping
from typing import Self

import rich.console
import rich.progress

from tmvacv.support.log import log

_SECONDS_BETWEEN_LINES = 10


def duration(seconds: float) -> str:
    if seconds < 90:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 5400 else f"{seconds / 3600:.1f} h"


class Progress:
    """`fits` is the number planned for each method. If `quiet`, nothing is printed."""

    def __init__(self, fits: Mapping[str, int], workers: int, *, quiet: bool = False) -> None:
        self._left = dict(fits)
        self._total = sum(fits.values())
        self.workers = workers
        self._skipped = 0
        self._quiet = quiet
        self._seconds: dict[str, list[float]] = {name: [] for name in fits}
        self._reused = 0
        self._start = self._last_line = time.monotonic()
        self._bar = rich.progress.Progress(
            rich.progress.BarColumn(),
            rich.progress.TextColumn("{task.description}", markup=False),
            console=rich.console.Console(stderr=True),
            transient=True,
            redirect_stdout=False,
            disable=quiet or not (sys.stderr.isatty() and log.isEnabledFor(logging.INFO)),
        )
        self._task = self._bar.add_task("starting", total=self._total)

    def __enter__(self) -> Self:
        each = ", ".join(f"{name} {count:,}" for name, count in self._left.items())
        where = {0: "on a cluster", 1: "with 1 worker"}.get(self.workers, f"with {self.workers} workers")
        self.say(f"{self._total:,} fits to do ({each}) {where}")
        if not self._bar.disable:
            self._bar.start()
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if not self._bar.disable:
            self._bar.stop()
        if failure is None:
            reused = f", {self._reused:,} of them reused" if self._reused else ""
            skipped = f"; {self._skipped:,} more were spared, in trials given up" if self._skipped else ""
            taken = duration(time.monotonic() - self._start)
            self.say(f"{self._done - self._skipped:,} fits done in {taken}{reused}{skipped}")

    @property
    def _done(self) -> int:
        return self._total - sum(self._left.values())

    def say(self, text: str) -> None:
        if not self._quiet:
            log.info(text)

    def skip(self, method: str, fits: int) -> None:
        self._left[method] -= fits
        self._skipped += fits

    def repeat(self, method: str, fits: int) -> None:
        self._left[method] += fits
        self._total += fits
        self._bar.update(self._task, total=self._total)

    def advance(self, method: str, seconds: float | None) -> None:
        """One fit is done; `seconds` is None if it was not computed anew."""
        self._left[method] -= 1
        if seconds is None:
            self._reused += 1
        else:
            self._seconds[method].append(seconds)
        status = f"{self._done:,} of {self._total:,} fits{self._time_left()}"
        self._bar.update(self._task, completed=self._done, description=status)
        if self._bar.disable and time.monotonic() - self._last_line >= _SECONDS_BETWEEN_LINES:
            self._last_line = time.monotonic()
            self.say(status)

    def _time_left(self) -> str:
        means = {name: sum(taken) / len(taken) for name, taken in self._seconds.items() if taken}
        if self._done == self._total:
            return ", measuring the models"
        if not means:
            return ""
        guess = sum(means.values()) / len(means)  # for a method that has not had its turn
        seconds = sum(left * means.get(name, guess) for name, left in self._left.items())
        return f", about {duration(seconds / max(1, self.workers))} left"
