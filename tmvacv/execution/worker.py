"""The inside of a worker process: it takes the events, and then one job after another."""

import ctypes
import os
import shutil
import signal
import socket
import sys
import traceback
from multiprocessing.connection import Connection

from tmvacv._root import session
from tmvacv.errors import Error, MachineError
from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome

_PR_SET_PDEATHSIG = 1


def serve(descriptor: int, parent: int, folder: str, idle_seconds: float | None) -> None:
    """`folder` is this process's own, for scratch files."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)  # even if the parent gets kill -9
    if os.getppid() != parent:
        return
    session.act_as_worker()
    with Connection(descriptor) as connection:
        events = connection.recv()
        while connection.poll(idle_seconds):
            job, threads = connection.recv()
            connection.send("ROOT" in sys.modules)  # from here on, an exit is the job's doing
            connection.send(_run(job, events, threads))
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)  # ROOT may hang or crash in an orderly exit


def _run(job: Job, events: Events, threads: int) -> Outcome | MachineError:
    """A full disk or a missing library is the machine's fault, and must not count against the job."""
    try:
        return job.run(events, threads)
    except (MachineError, OSError, ImportError) as error:
        return MachineError(f"a worker on {socket.gethostname()} cannot work: {error}")
    except Error as error:
        return Outcome(failure=str(error))
    except MemoryError as error:
        return Outcome(failure=f"it ran out of memory: {error}".rstrip(": "), lacked_memory=True)
    except Exception as error:
        traceback.print_exc()
        return Outcome(failure=f"{type(error).__name__}: {error}")
    finally:
        ctypes.CDLL(None).fflush(None)
