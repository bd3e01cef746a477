"""Where jobs run: on this machine, or on any Executor."""

import asyncio
import contextlib
import os
import socket
import time
import uuid
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future, ThreadPoolExecutor
from typing import Any

from tmvacv.errors import MachineError
from tmvacv.events.table import Events
from tmvacv.execution import host
from tmvacv.execution.slot import Done
from tmvacv.jobs.job import Job
from tmvacv.support.memory import free_bytes

_IDLE_SECONDS = 20


class Pool:
    """size: how many jobs run at once, or 0 if unknown. memory: the bytes that one may take, if known."""

    size = 1
    memory: int | None = None

    def __init__(self, events: Events, time_limit: float) -> None:
        self.events = events
        self.time_limit = time_limit
        self._run = f"tmvacv-{uuid.uuid4().hex}"

    def open(self) -> None:
        """Called once, before the first job."""

    async def work(self, job: Job) -> Done:
        raise NotImplementedError

    def close(self) -> None:
        """Cancel every job, and leave no process behind."""
        host.remove_run(self._run)


class Local(Pool):
    """Jobs wait for a worker and for their memory. Workers that have no job lend their cores to the others."""

    memory: int

    def __init__(self, events: Events, time_limit: float, workers: int) -> None:
        super().__init__(events, time_limit)
        self.size, self.memory = workers, free_bytes()
        self._threads = ThreadPoolExecutor(workers, "tmvacv")
        self._turn = asyncio.Semaphore(workers)
        self._freed = asyncio.Condition()
        self._jobs = self._taken = 0

    def open(self) -> None:
        host.add_run(self._run, self.events)

    async def work(self, job: Job) -> Done:
        need = min(job.memory(), self.memory)
        self._jobs += 1
        await asyncio.sleep(0.002 if self._jobs < self.size else 0)  # lets the rest of a batch be counted
        async with self._turn:
            async with self._freed:
                await self._freed.wait_for(lambda: self._taken + need <= self.memory)
                self._taken += need
            arguments = self._run, job, max(1, self.size // self._jobs), self.time_limit
            done = await asyncio.wrap_future(self._threads.submit(host.work, *arguments))
            self._jobs -= 1
            async with self._freed:
                self._taken -= need
                self._freed.notify_all()
        assert done
        return done

    def close(self) -> None:
        super().close()
        self._threads.shutdown(cancel_futures=True)


class OnExecutor(Pool):
    """An Executor cannot address its workers, so the events go with a job that has come back for lack of them.

    No more jobs are submitted than it has workers, or each one that waits would come back.
    """

    def __init__(self, events: Events, time_limit: float, executor: Executor, workers: int) -> None:
        super().__init__(events, time_limit)
        self.size = getattr(executor, "_max_workers", workers)
        self._executor = executor
        self._pending: set[Future[Any]] = set()
        self._hosts: set[str] = set()
        self._turn = asyncio.Semaphore(self.size)

    def open(self) -> None:
        host.add_run(self._run, self.events)  # threads need no more

    async def work(self, job: Job) -> Done:
        async with self._turn:
            arguments = self._run, job, 1, self.time_limit
            done: Done | None = await self._call(host.work, *arguments)
            while done is None:
                place, done = await self._call(_work_on, self.events, *arguments)
                self._hosts.add(place)
            return done

    async def _call(self, *call: Any) -> Any:
        try:
            future = self._executor.submit(*call)
        except RuntimeError as error:
            raise _fault(error) from None
        self._pending.add(future)
        future.add_done_callback(self._pending.discard)
        try:
            return await asyncio.wrap_future(future)
        except BrokenExecutor as error:
            raise _fault(error) from None

    def close(self) -> None:
        for future in list(self._pending):
            future.cancel()
        super().close()
        # A process that these calls miss ends its worker when that has been idle for _IDLE_SECONDS.
        with contextlib.suppress(RuntimeError, TimeoutError, CancelledError):
            for _ in range(3):
                calls = [self._executor.submit(_leave, self._run) for _ in range(self.size if self._hosts else 0)]
                self._hosts -= {call.result(timeout=1) for call in calls}


def _fault(error: RuntimeError) -> MachineError:
    """An executor may break during a job, or between two."""
    return MachineError(f"the executor {'broke' if isinstance(error, BrokenExecutor) else 'takes no work'} ({error})")


def _work_on(events: Events, run: str, job: Job, threads: int, time_limit: float) -> tuple[str, Done | None]:
    host.add_run(run, events, _IDLE_SECONDS)
    return _place(), host.work(run, job, threads, time_limit)


def _leave(run: str) -> str:
    host.remove_run(run)
    time.sleep(0.05)  # leaves the other calls to the other processes
    return _place()


def _place() -> str:
    return f"{socket.gethostname()} {os.getpid()}"
