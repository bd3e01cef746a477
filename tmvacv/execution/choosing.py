"""The pool that a user's `workers` and `cluster` stand for."""

from concurrent.futures import Executor
from pathlib import Path
from typing import Any

from tmvacv.errors import InputError, suggest
from tmvacv.events.table import Events
from tmvacv.execution.dask.batch import SYSTEMS
from tmvacv.execution.pools import Local, OnExecutor, Pool
from tmvacv.execution.progress import Progress
from tmvacv.support import values
from tmvacv.support.extras import require

DAY = 86_400.0


def choose_pool(events: Events, workers: int, cluster: Any, time_limit: float, logs: Path, progress: Progress) -> Pool:
    time_limit = values.number(time_limit, "time_limit", above=0, at_most=20 * DAY)
    if cluster is None:
        return Local(events, time_limit, workers)
    if isinstance(cluster, Executor):
        return OnExecutor(events, time_limit, cluster, workers)
    if isinstance(cluster, str) and cluster.lower() in SYSTEMS:
        cluster = cluster.lower()
    elif isinstance(cluster, str) and ":" not in cluster:
        raise InputError(
            f'"{cluster}" is no batch system, and no address such as tcp://host:8786; {suggest(cluster, SYSTEMS)}',
            "cluster",
        )
    elif not isinstance(cluster, str) and not hasattr(cluster, "register_plugin"):
        raise InputError(
            f"expected slurm, htcondor, an address, an Executor or a Dask Client, got {values.shown(cluster)}",
            "cluster",
        )
    elif getattr(cluster, "asynchronous", False):
        raise InputError("the Client is asynchronous; give a plain one, or its scheduler's address", "cluster")
    require("dask_jobqueue" if cluster in SYSTEMS else "distributed", "needs Dask", "cluster", package="dask-jobqueue")
    from tmvacv.execution.dask.pool import OnDask

    return OnDask(events, time_limit, cluster, workers, logs, progress)
