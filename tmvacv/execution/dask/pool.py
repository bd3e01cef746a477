"""Jobs on Dask: a client, a scheduler's address, or workers from a batch system through dask-jobqueue."""

import asyncio
import contextlib
import logging
import math
import pickle
import socket
import time
import uuid
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dask.config
import distributed
from distributed.client import ClosedClientError, FutureCancelledError
from distributed.scheduler import KilledWorker

from tmvacv.errors import MachineError, RunError
from tmvacv.events.table import Events
from tmvacv.execution import host
from tmvacv.execution.dask import connections
from tmvacv.execution.dask.batch import SYSTEMS, BatchJobs
from tmvacv.execution.dask.plugins import Sweeper, carrier
from tmvacv.execution.pools import Pool
from tmvacv.execution.progress import Progress, duration
from tmvacv.execution.slot import Done
from tmvacv.jobs.job import Job
from tmvacv.support.log import log
from tmvacv.version import __version__

_SECONDS_BETWEEN_LOOKS = 1
_SECONDS_BETWEEN_SUBMISSIONS = 10
_SECONDS_BETWEEN_NOTICES = 60
_JOBS_PER_THREAD = 2  # one runs, and one hides the round trip
_LOGGERS = ("distributed", "distributed.client", "distributed.gc", "tornado", "tornado.application")  # each prints


def _work(run: str, version: str, job: bytes, time_limit: float) -> Done:
    if version != __version__:
        raise MachineError(f"a worker on {socket.gethostname()} has tmvacv {__version__}, and the study {version}")
    worker = distributed.get_worker()
    if done := host.work(f"{run} {worker.id}", pickle.loads(job), 1, time_limit):
        return done
    if worker.status.name in ("running", "paused"):
        raise MachineError(f"the Dask worker at {worker.address} could not take the events; its log says why")
    time.sleep(0.2)  # it is closing, as at the end of its batch job, and should be gone before the job comes back
    raise distributed.Reschedule


class OnDask(Pool):
    """`target` is a Client, which stays open; an address; or the name of a batch system."""

    def __init__(
        self, events: Events, time_limit: float, target: Any, workers: int, logs: Path, progress: Progress
    ) -> None:
        super().__init__(events, time_limit)
        self._target, self._logs, self._progress = target, logs, progress
        self._batch = BatchJobs(target, workers) if target in SYSTEMS else None
        self.size, self.memory = (workers * self._batch.cores, self._batch.memory) if self._batch else (0, None)
        self._opened = contextlib.ExitStack()
        self._pending: set[Any] = set()
        # Jobs wait here and not in Dask, which would hold a copy of each one's rows, and count a lost worker
        # against all that were queued on it.
        self._room = _JOBS_PER_THREAD
        self._turn = asyncio.Semaphore(self._room)

    def open(self) -> None:
        connections.isolate_failures()
        self._client = self._target
        # A job's rows pass Dask's 10 MB at about a million events.
        self._opened.enter_context(dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"}))
        if isinstance(self._target, str):
            self._opened.enter_context(_logging_to(self._logs / "dask.log"))
            where = self._target
            if self._batch:
                where = self._opened.enter_context(self._batch.running())
            try:
                self._client = distributed.Client(where, set_as_default=False)
            except (OSError, ValueError, TypeError) as error:
                raise RunError(f'cannot reach a Dask scheduler at "{self._target}": {error}') from None
            self._opened.callback(self._client.close)
        self._opened.callback(self._leave)
        try:
            self._client.register_plugin(Sweeper(self._run, self._client.id))
            self._client.register_plugin(carrier(self._run, self.events))
        except Exception as error:
            raise RunError(
                f"Dask cannot take the events ({error}); its scheduler and each worker must be running, and have tmvacv"
            ) from None
        self._watch: asyncio.Future[Any] = asyncio.ensure_future(self._look_after_workers())

    async def work(self, job: Job) -> Done:
        async with self._turn:
            # Dask gives a lost worker's task to another. The key is new and the job is bytes, so that Dask
            # neither hashes nor searches it.
            arguments = self._run, __version__, pickle.dumps(job, protocol=5), self.time_limit
            try:
                future = self._client.submit(_work, *arguments, key=f"tmvacv-{uuid.uuid4().hex}")
            except ClosedClientError:
                raise MachineError("the Dask scheduler is gone") from None
            self._pending.add(future)
            loop = self._client.loop.asyncio_loop
            fetched = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(_fetch(future), loop))
            await asyncio.wait([fetched, self._watch], return_when=asyncio.FIRST_COMPLETED)
            if not fetched.done():
                await self._watch
            self._pending.discard(future)
            future.release()
            return fetched.result()

    async def _look_after_workers(self) -> None:
        """Never returns; it raises if no worker can come."""
        last_worker = last_notice = last_busy = last_submission = time.monotonic()
        told_of_refusal = False
        while True:
            threads, now = await self._count_threads(), time.monotonic()
            for _ in range(self._room, _JOBS_PER_THREAD * threads):
                self._room += 1
                self._turn.release()
            if threads:
                self._progress.workers, last_worker, last_notice = threads, now, now
            elif now - last_notice > _SECONDS_BETWEEN_NOTICES:
                last_notice = now
                hint = f"; {self._batch.hint}" if self._batch else ""
                self._progress.say(f"no worker for {duration(now - last_worker)}{hint}")
            if 2 * len(self._pending) >= threads:
                last_busy = max(last_busy, now)
            elif now - last_busy > 5 * _SECONDS_BETWEEN_NOTICES:
                last_busy = math.inf
                self._progress.say(f"most of the {threads} workers are idle; a larger search.batch would use them")
            if self._batch and now - last_submission > _SECONDS_BETWEEN_SUBMISSIONS:
                last_submission = now
                await asyncio.to_thread(self._batch.keep_up, now - last_worker)
            if self._batch and self._batch.refusal and not told_of_refusal:
                told_of_refusal = True
                log.warning(self._batch.refusal)
            await asyncio.sleep(_SECONDS_BETWEEN_LOOKS)

    async def _count_threads(self) -> int:
        """Raises if the scheduler is gone, or a worker has complained to it."""

        async def ask() -> int:
            if not self._client.scheduler:
                raise OSError("the connection is closed")
            for _, problem in await self._client.scheduler.events(topic=self._run):
                raise MachineError(f"{problem}; each worker must have tmvacv {__version__}")
            return sum((await self._client.scheduler.ncores()).values())

        try:
            return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(ask(), self._client.loop.asyncio_loop))
        except MachineError:
            raise
        except (OSError, RuntimeError) as error:
            raise MachineError(f"the Dask scheduler is gone ({error})") from None

    def _leave(self) -> None:
        if self._client.status == "running":
            with contextlib.suppress(OSError, ValueError):  # what cannot be reached has no job of ours
                self._client.cancel(list(self._pending))
                self._client.unregister_worker_plugin(self._run)
                self._client.unregister_scheduler_plugin(self._run)

    def close(self) -> None:
        self._opened.close()


async def _fetch(future: Any) -> Done:
    try:
        return await future
    except KilledWorker as error:
        raise MachineError(
            f"{error.allowed_failures + 1} workers in a row were lost during one fit; give them more memory or "
            "time, or see their logs"
        ) from None
    except FutureCancelledError as error:
        lost = "connection-lost" in str(error.reason)
        raise MachineError("the Dask scheduler is gone" if lost else f"Dask cancelled a fit ({error.reason})") from None


@contextlib.contextmanager
def _logging_to(path: Path) -> Iterator[None]:
    """Dask's chatter goes to the run's logs, like TMVA's."""
    handler = logging.FileHandler(path, delay=True)
    before = {logger: logger.handlers for logger in map(logging.getLogger, _LOGGERS)}
    for logger in before:
        logger.handlers = [handler]
    try:
        yield
    finally:
        for logger, handlers in before.items():
            logger.handlers = handlers
        handler.close()
