"""What every job offers, and what it gives."""

import zlib
from dataclasses import dataclass, field

import numpy as np

from tmvacv.events.table import Events
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a job gave. `values` is flat, as in the cache. XML is compressed, here and in the jobs' fields."""

    values: Array = field(default_factory=lambda: np.empty(0))
    xml: bytes = b""
    seconds: float = 0.0
    failure: str | None = None
    lacked_memory: bool = False


def pack(xml: bytes) -> bytes:
    return zlib.compress(xml, 1)


def unpack(packed: bytes) -> bytes:
    return zlib.decompress(packed) if packed else b""


@dataclass(frozen=True, eq=False)
class Job:
    """It is pickled on its way to a worker, which has the events already."""

    def run(self, events: Events, threads: int) -> Outcome:
        """`threads` is how many it may use, and must not change the outcome."""
        raise NotImplementedError

    def key(self, events: Events) -> bytes:
        """Its name in the cache, from `keys.job_key`. All that `run` reads must be in it."""
        raise NotImplementedError

    def memory(self) -> int:
        """The bytes that it needs, where that is much more than the events take."""
        return 0

    @property
    def leaks(self) -> bool:
        """Whether it may use TMVA, which leaves memory behind."""
        return True
