"""What a run puts on a Dask cluster: the events on each worker, and on the scheduler the means to take them off."""

import logging
import pickle
import socket
from typing import Any

import distributed

from tmvacv.events.table import Events


def carrier(run: str, events: Events) -> Any:
    """The scheduler gives this to each worker once, also to those that join later.

    A worker that cannot take the events says so in the scheduler's log of events, under the topic `run`. The class
    is local so that it travels with its code: a worker without tmvacv would else die of it, and tell nobody.
    """

    class Carrier(distributed.WorkerPlugin):  # type: ignore[misc]
        name = run

        def __init__(self, packed: bytes) -> None:
            self._packed, self._has_events = packed, False

        async def setup(self, worker: Any) -> None:
            packed, self._packed = self._packed, b""
            try:
                from tmvacv.execution import host
                from tmvacv.execution.dask import connections

                connections.isolate_failures()
                host.add_run(f"{run} {worker.id}", pickle.loads(packed))
                self._has_events = True
            except Exception as error:
                logging.getLogger("distributed.worker").exception("tmvacv cannot take the events")
                problem = f"a worker on {socket.gethostname()} cannot take the events ({error})"
                await worker.scheduler.log_event(topic=run, msg=problem)

        def teardown(self, worker: Any) -> None:
            if self._has_events:
                from tmvacv.execution import host

                host.remove_run(f"{run} {worker.id}")

    return Carrier(pickle.dumps(events, protocol=5))


class Sweeper(distributed.SchedulerPlugin):  # type: ignore[misc]
    """Takes a run's events and processes off the workers when its client is gone, as after kill -9."""

    def __init__(self, run: str, client: str) -> None:
        self.name, self._client = run, client

    def remove_client(self, scheduler: Any, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)
