"""Dask workers as jobs on Slurm or HTCondor, configured as for dask-jobqueue. This module imports without Dask."""

import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from tmvacv.errors import InputError, MachineError, inside
from tmvacv.execution.dask import htcondor, tls
from tmvacv.support import values
from tmvacv.support.log import log

# dask-jobqueue's class, and our defaults for what it has none.
SYSTEMS: dict[str, tuple[str, dict[str, Any]]] = {
    "slurm": ("SLURMCluster", {"cores": 1, "memory": "4GiB"}),
    "htcondor": ("HTCondorCluster", {"cores": 1, "memory": "4GiB", "disk": "2GiB"}),
}
# What finds Python's packages, ROOT and its compiler in a conda environment or an LCG view. Unlike Slurm, HTCondor
# passes nothing on by itself, and a pool may forbid "getenv = true".
_PASSED_ON = "PATH, LD_LIBRARY_PATH, PYTHON*, ROOT*, CONDA_*, *_INCLUDE_PATH"
# Dask's web servers ask for no key, and cannot be switched off.
_NO_DASHBOARD: dict[str, Any] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}


class BatchJobs:
    """`count` batch jobs. Each is one Dask worker with a thread for each core, and each thread has our own process.

    memory: the bytes that a batch job has for each of its cores. hint: where to look if no worker comes.
    refusal: why some were last refused, as at a limit on a user's jobs. They are submitted again and again.
    """

    def __init__(self, system: str, count: int) -> None:
        import dask.utils

        name, defaults = SYSTEMS[system]
        self._kind, self._system, self._count = getattr(_jobqueue(), name), system, count
        if not shutil.which(command := self._kind.job_cls.submit_command):
            raise InputError(f"{command} is not on the PATH; start the study on a machine that submits jobs", "cluster")
        self._given = {key.replace("-", "_"): value for key, value in dask.config.get(f"jobqueue.{system}").items()}
        # Dask forgets a lost worker's job only after this time, and never one whose worker did not start.
        self._patience = dask.utils.parse_timedelta(dask.config.get("distributed.deploy.lost-worker-timeout")) + 2
        with inside(f"jobqueue.{system}"):
            self._options = {key: self._given.get(key) or value for key, value in defaults.items()} | {
                "job_cls": _well_behaved(self._kind.job_cls),
                "processes": 1,
                "scheduler_options": self._scheduler_options(),
                "job_extra_directives": self._directives(),
                "worker_extra_args": self._worker_arguments(),
            }
            self.cores = self._options["cores"] = values.whole(self._options["cores"], "cores", at_least=1)
            try:
                self.memory = dask.utils.parse_bytes(self._options["memory"]) // self.cores
            except ValueError as error:
                raise InputError(f'{error}; write it as in "4GiB"', "memory") from None
        self.refusal = ""
        self.hint = self._where_logs_are()

    def _where_logs_are(self) -> str:
        directives = self._options["job_extra_directives"]
        if self._system == "htcondor" and (place := htcondor.where_logs_are(self._given, directives)):
            return place
        if logs := self._given.get("log_directory"):
            return f"the jobs' logs are in {logs}"
        return f"set jobqueue.{self._system}.log-directory in Dask's configuration to get the jobs' logs"

    def _scheduler_options(self) -> dict[str, Any]:
        given = {key.replace("-", "_"): value for key, value in (self._given.get("scheduler_options") or {}).items()}
        return _NO_DASHBOARD | given

    def _worker_arguments(self) -> list[str]:
        given = [
            str(word) for word in values.listed(self._given.get("worker_extra_args") or self._given.get("extra") or [])
        ]
        if self._given.get("worker_command") != "distributed.cli.dask_worker" or "--dashboard" in " ".join(given):
            return given
        return ["--no-dashboard", "--dashboard-address", _NO_DASHBOARD["dashboard_address"], *given]

    def _directives(self) -> list[str] | dict[str, Any]:
        """Ours, and then the user's, which win."""
        given = self._given.get("job_extra_directives") or self._given.get("job_extra")
        if self._system == "slurm":  # without -o, each job leaves a file where it started
            ours = [] if self._given.get("log_directory") else ["-o /dev/null"]
            return ours + values.listed(given or [])
        if not isinstance(given or {}, dict):
            raise InputError(f"expected submit commands with values, got {values.shown(given)}", "job-extra-directives")
        return {"getenv": _PASSED_ON} | (given or {})

    @contextmanager
    def running(self) -> Iterator[Any]:
        """The cluster, with its jobs submitted. They are cancelled afterwards."""
        with ExitStack() as stack:
            options = self._options
            if not tls.is_left_to_the_user(options["scheduler_options"], options["worker_extra_args"]):
                options = stack.enter_context(tls.secured(self._system, options, self._given))
            self._cluster = self._start(options)
            stack.callback(self._cluster.close)
            if (protocol := self._cluster.scheduler_address.partition("://")[0]) not in tls.ENCRYPTED:
                log.warning(
                    f"Dask's configuration chooses {protocol}, without TLS: whoever can reach the cluster's ports "
                    "can run code as you"
                )
            self._submit()
            yield self._cluster

    def _start(self, options: dict[str, Any]) -> Any:
        import dask.config

        # The scheduler's pages show its logs and are a proxy, also to the other users of this machine.
        has_dashboard = any(options["scheduler_options"][key] != value for key, value in _NO_DASHBOARD.items())
        try:
            with dask.config.set({} if has_dashboard else {"distributed.scheduler.http.routes": []}):
                return self._kind(**options)
        except (ValueError, TypeError, KeyError, RuntimeError) as error:
            raise InputError(f"Dask cannot start: {error}", f"jobqueue.{self._system}") from None

    def keep_up(self, seconds_without_worker: float) -> None:
        """Replace the jobs that have ended. Raises only if there is no worker, and none can come."""
        try:
            self._submit()
        except MachineError:
            if seconds_without_worker:
                raise
        if self._system == "slurm" and seconds_without_worker > self._patience and self._have_left_slurm():
            raise MachineError(f"all jobs have left the queue, and no worker has reported; {self.hint}")

    def _submit(self) -> None:
        async def submit() -> list[str]:
            for name, job in list(self._cluster.workers.items()):
                if job.refusal:
                    await self._cluster.workers.pop(name).close()
            self._cluster.scale(jobs=self._count)
            await self._cluster
            return [job.refusal for job in self._cluster.workers.values() if job.refusal]

        refusals = self._cluster.sync(submit)
        if refusals:
            self.refusal = f"{self._system} refuses {len(refusals)} of {self._count} jobs: {refusals[0]}"
        if len(refusals) == self._count:
            raise MachineError(f"{self.refusal}; check jobqueue.{self._system} in Dask's configuration")

    def _have_left_slurm(self) -> bool:
        """False if Slurm does not say."""
        try:
            queue = subprocess.run(["squeue", "--me", "-ho", "%A"], capture_output=True, check=True, timeout=30).stdout
        except (OSError, subprocess.SubprocessError):
            return False
        return not {job.job_id for job in list(self._cluster.workers.values())} & set(queue.decode().split())


def _jobqueue() -> Any:
    """Importing it loads its default configuration, and also makes Ctrl-C a silent exit with status 0."""
    before = signal.getsignal(signal.SIGINT)
    import dask_jobqueue

    if before is not None and signal.getsignal(signal.SIGINT) is not before:
        signal.signal(signal.SIGINT, before)
    return dask_jobqueue


def _well_behaved(kind: Any) -> Any:
    """dask-jobqueue's class of a batch job, mended.

    Left alone, a refused job is submitted twice and logs a traceback, and closing the cluster fails an assertion
    about any job that is still referred to.
    """
    from distributed.deploy.spec import ProcessInterface

    class BatchJob(kind):  # type: ignore[misc]
        refusal = ""

        async def start(self) -> None:
            try:
                await super().start()
            except (RuntimeError, ValueError, OSError) as error:
                self.refusal = " ".join(str(error).rpartition("stderr:")[2].split()).rstrip(".") or "no reason given"
                await ProcessInterface.start(self)

        async def close(self) -> None:
            await super().close()
            await ProcessInterface.close(self)

    return BatchJob
