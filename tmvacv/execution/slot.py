"""A worker process, seen from outside. It does one job at a time, so a crash or a hang costs only that one.

It is a plain child process: Dask's workers are daemons, and multiprocessing lets those start none.
"""

import contextlib
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass, replace
from multiprocessing.connection import Pipe
from pathlib import Path

from tmvacv._root.log import reason
from tmvacv.errors import MachineError
from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome
from tmvacv.support.sharing import pickled_for_child

_LEAKS_PER_PROCESS = 150  # each TMVA training leaks a few megabytes
# What the kernel sends for lack of memory, and a watchdog, a batch system or ulimit -t for their reasons.
_FROM_OUTSIDE = (signal.SIGKILL, signal.SIGTERM, signal.SIGHUP, signal.SIGINT, signal.SIGXCPU)
_LOGGED_BYTES = 1_000_000
_ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "ROOT_MAX_THREADS"], "1")


@dataclass(frozen=True)
class Done:
    """A job's outcome, what it printed, how long it held its worker, and whether that was killed from outside."""

    outcome: Outcome
    output: str
    seconds: float
    killed: bool = False


class _Closed(Exception):
    pass


class _Process:
    def __init__(self, idle_seconds: float | None, shared: list[int]) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="tmvacv-"))
        self.log = (self.folder / "output.log").open("a+b")
        self.connection, theirs = Pipe()
        self.used, self.has_root, self.leaks = False, False, 0
        arguments = theirs.fileno(), os.getpid(), str(self.folder), idle_seconds
        start = f"from tmvacv.execution.worker import serve; serve{arguments!a}"
        paths = {"TMPDIR": str(self.folder), "PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))}
        with theirs:
            self.child = subprocess.Popen(
                [sys.executable, "-u", "-c", start],
                stdin=subprocess.DEVNULL,
                stdout=self.log,
                stderr=self.log,
                cwd=self.folder,
                env={**os.environ, **_ONE_THREAD, **paths},
                pass_fds=[theirs.fileno(), *shared],
                process_group=0,  # Ctrl-C is the parent's to handle
            )

    def output(self) -> str:
        """What it has printed since the last call; of a flood, the end."""
        self.log.seek(max(0, self.log.seek(0, 2) - _LOGGED_BYTES))
        text = self.log.read().decode(errors="replace")
        self.log.truncate(0)
        return text

    def end(self) -> None:
        self.child.kill()
        self.child.wait()
        self.connection.close()
        self.log.close()
        shutil.rmtree(self.folder, ignore_errors=True)


class Slot:
    """Starts its process when it is needed. With `idle_seconds`, that ends by itself when it has waited so long."""

    def __init__(self, events: Events, idle_seconds: float | None) -> None:
        self._events = events
        self._idle_seconds = idle_seconds
        self._process: _Process | None = None
        self._closed = False
        self._busy = threading.Lock()

    def run(self, job: Job, threads: int, time_limit: float) -> Done | None:
        """None if the slot is closed before the job is done."""
        with self._busy:
            try:
                done, again = self._attempt(job, threads, time_limit)
                return self._attempt(job, threads, time_limit)[0] if again else done
            except BaseException as error:
                self._end()  # else the next job would get this one's answer
                if isinstance(error, _Closed):
                    return None
                raise

    def _attempt(self, job: Job, threads: int, time_limit: float) -> tuple[Done, bool]:
        """Also tells whether the process died for what may be no fault of this job."""
        process = self._hand_over(job, threads)
        start, status, alive = time.monotonic(), None, False
        try:
            if process.connection.poll(time_limit):
                outcome, alive = process.connection.recv(), True
            else:
                outcome = Outcome(failure=f"it passed the time limit of {time_limit:g} s (see --time-limit)")
        except (EOFError, OSError):
            status = process.child.wait()
            outcome = Outcome(failure=_death(status))
        if self._closed:
            raise _Closed
        if isinstance(outcome, MachineError):
            raise outcome
        output, killed = process.output(), status is not None and -status in _FROM_OUTSIDE
        again = killed or (status is not None and process.used)  # an earlier job may have damaged it
        process.used = True
        process.leaks += job.leaks if process.has_root else 0
        if not alive or process.leaks >= _LEAKS_PER_PROCESS:
            self._end()
        if outcome.failure and not killed and (cause := reason(output)):
            outcome = replace(outcome, failure=f"{outcome.failure} (TMVA said: {cause})")
        return Done(outcome, output, time.monotonic() - start, killed), again

    def _hand_over(self, job: Job, threads: int) -> _Process:
        """A process that has taken the job. One that has ended since its last is replaced."""
        for _ in range(3):
            events, shared = (b"", []) if self._process else pickled_for_child(self._events)
            process = self._process = self._process or _Process(self._idle_seconds, shared)
            if self._closed:
                raise _Closed
            with contextlib.suppress(EOFError, OSError):
                if events:
                    process.connection.send_bytes(events)
                process.connection.send((job, threads))
                process.has_root = process.connection.recv()
                return process
            problem = f"{_death(process.child.wait())}: {process.output()[-500:].strip()}".removesuffix(": ")
            self._end()
        if self._closed:
            raise _Closed
        raise MachineError(f"a worker on {socket.gethostname()} cannot start; {problem}")

    def _end(self) -> None:
        if self._process:
            self._process.end()
            self._process = None

    def close(self) -> None:
        """From any thread; a job that is running is cut off."""
        self._closed = True
        if process := self._process:
            process.child.kill()
        with self._busy:
            self._end()


def _death(status: int) -> str:
    if status == -signal.SIGKILL:
        return "the worker process was killed, perhaps for lack of memory"
    if -status in _FROM_OUTSIDE:
        return f"the worker process was stopped from outside, with {signal.Signals(-status).name}"
    if status < 0:
        return f"the worker crashed with {signal.Signals(-status).name}"
    return f"the worker process exited with status {status}"
