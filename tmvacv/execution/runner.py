"""Lets each step of a study await its jobs, as if each had a machine to itself."""

import asyncio
import contextlib
import threading
from collections.abc import Awaitable, Callable, Iterable
from concurrent.futures import Future
from typing import Any, Protocol, TypeVar

from tmvacv.errors import MachineError, RunError
from tmvacv.execution.pools import Pool
from tmvacv.execution.progress import Progress
from tmvacv.execution.slot import Done
from tmvacv.jobs.cache import Cache, Failure
from tmvacv.jobs.job import Job, Outcome
from tmvacv.jobs.on_selection import OnSelection
from tmvacv.splits.view import View

T = TypeVar("T")


async def together(tasks: Iterable[Awaitable[T]]) -> list[T]:
    """The results in the order given, whatever order they finish in."""
    return list(await asyncio.gather(*tasks))


class NeedsNewFits(Exception):
    """This version would train differently from the one whose finished results the directory keeps."""


class Directory(Protocol):
    """What a runner needs of the run directory."""

    cache: Cache

    @property
    def needs_no_fits(self) -> bool: ...

    def log(self, name: str, text: str) -> None: ...


class Runner:
    """Without a directory nothing is cached or logged."""

    def __init__(self, pool: Pool, progress: Progress, directory: Directory | None) -> None:
        self.progress = progress
        self._pool = pool
        self._directory = directory
        self._running: dict[bytes, asyncio.Task[Done]] = {}
        self._failed_now: dict[bytes, Outcome] = {}
        self._opened = False
        self._fault: Exception | None = None
        self._main: asyncio.Future[Any] | None = None

    async def do(
        self, job: Job, view: View, method: str, title: str, *, planned: bool = False, recall_failure: bool = False
    ) -> Outcome:
        """`method` and `title` say where its output is logged; a `planned` job counts as progress.

        recall_failure: take an earlier run's failure as the outcome, so that a search resumes as it went.
        """
        key, seconds = job.key(view.events), None
        if view.selection:
            job = OnSelection(job, view.selection)
        outcome = self._recall(key, recall_failure)
        if outcome is None and key in self._running:
            outcome = (await self._running[key]).outcome
        elif outcome is None:
            self._running[key] = asyncio.create_task(self._compute(job, key, method, title))
            done = await self._running[key]
            del self._running[key]
            outcome, seconds = done.outcome, done.seconds
        if planned:
            self.progress.advance(method, seconds)
        return outcome

    def _recall(self, key: bytes, failures: bool) -> Outcome | None:
        if not self._directory:
            return None
        if outcome := self._directory.cache.get(key):
            return outcome
        if key in self._failed_now:
            return self._failed_now[key]
        failure = self._directory.cache.get_failure(key) if failures else None
        if not failure or 0 < failure.time_limit < self._pool.time_limit:
            return None
        return Outcome(failure=failure.cause)

    async def _compute(self, job: Job, key: bytes, method: str, title: str) -> Done:
        try:
            if self._directory and self._directory.needs_no_fits:
                raise NeedsNewFits
            if not self._opened:  # only now, so that a finished study asks a cluster for nothing
                self._opened = True
                self._pool.open()
            if not self._fault:
                done = await self._pool.work(job)
                self._record(done, key, method, title)
                return done
        except Exception as error:
            self._fault = self._fault or error
        # A fault of the disk or the cluster ends the run from here: a step could take it for a failed fit, and go on.
        assert self._main
        self._main.cancel()
        raise asyncio.CancelledError

    def _record(self, done: Done, key: bytes, method: str, title: str) -> None:
        if not self._directory:
            return
        failure = done.outcome.failure
        if not failure:
            self._directory.cache.put(key, done.outcome)
        else:
            self._failed_now[key] = done.outcome
            if not (done.killed or done.outcome.lacked_memory):  # the machine's doing, so the next run tries again
                limit = self._pool.time_limit if done.seconds >= self._pool.time_limit else 0
                self._directory.cache.put_failure(key, Failure(failure, limit))
        if done.output or failure:
            ending = f"FAILED: {failure}\n" if failure else ""
            self._directory.log(method, f"===== {title} =====\n{done.output}{ending}\n")

    def drive(self, main: Callable[[], Awaitable[T]]) -> T:
        """Run `main` to its end, and leave no worker behind.

        The event loop has a thread of its own, because a notebook's thread already runs one.
        """
        started: Future[tuple[asyncio.AbstractEventLoop, asyncio.Future[T]]] = Future()
        finished: Future[T] = Future()

        async def supervise() -> T:
            task = self._main = asyncio.ensure_future(main())
            loop = asyncio.get_running_loop()
            loop.set_exception_handler(lambda *_: None)  # the jobs that a failure elsewhere cuts off
            started.set_result((loop, task))
            try:
                return await task
            except asyncio.CancelledError as cancelled:
                if isinstance(self._fault, MachineError) and self._directory:
                    raise RunError(f"{self._fault}. Finished fits are kept; run again to resume") from None
                raise self._fault or cancelled from None

        def work() -> None:
            try:
                finished.set_result(asyncio.run(supervise()))
            except BaseException as error:
                finished.set_exception(error)
            finally:
                self._main = None  # it holds every score
                self._pool.close()

        thread = threading.Thread(target=work, name="tmvacv", daemon=True)
        thread.start()
        try:
            return finished.result()
        finally:
            if not finished.done():  # Ctrl-C, or whatever a user's signal handler raises
                loop, task = started.result()
                with contextlib.suppress(RuntimeError):  # it has just ended
                    loop.call_soon_threadsafe(task.cancel)
            thread.join()
