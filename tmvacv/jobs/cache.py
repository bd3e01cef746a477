"""Finished jobs, in one file that only grows: shared file systems are slow with many small ones."""

import hashlib
import mmap
import os
import re
import struct
import threading
import zlib
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tmvacv.jobs.job import Outcome

# Key, seconds, bytes of values, bytes of text (XML, or a failure's cause).
# Those follow, and then a CRC-32 of the whole record.
_HEAD = struct.Struct("<32sdQQ")
_CHECK = struct.Struct("<I")
_SECONDS_TO_SYNC = 10
# Where a record may start: both of its lengths are below 2⁴⁰.
_LIKE_A_HEAD = re.compile(rb"(?=(?!\0{8}).{45}\0{3}.{5}\0{3})", re.DOTALL)


class Failure(NamedTuple):
    """time_limit: the one that the job ran into, or else 0."""

    cause: str
    time_limit: float


class Cache:
    """A record survives a kill at once, and the loss of this machine after _SECONDS_TO_SYNC.

    Damage costs only the records that it touches.
    """

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        self._file = path.open("a+b", buffering=0)  # a buffer would write the rest of a failed record later
        self._sync: threading.Timer | None = None
        self._fault: OSError | None = None
        self._places: dict[bytes, int] = {}
        self._size, start = path.stat().st_size, 0
        while start < self._size:
            if record := self._record(start):
                self._places[record[:32]] = start
                start += len(record) + _CHECK.size
            elif (later := self._next_record(start)) is not None:
                start = later
            else:
                break
        if start + self._length(start) > self._size:  # a kill or a full disk has cut the last record short
            self._size = self._file.truncate(start)

    def get(self, key: bytes) -> Outcome | None:
        if not (found := self._load(key)):
            return None
        seconds, values, xml = found
        return Outcome(np.frombuffer(values, "<f8"), xml, seconds)

    def put(self, key: bytes, outcome: Outcome) -> None:
        self._append(key, outcome.seconds, outcome.values.astype("<f8").tobytes(), outcome.xml)

    def get_failure(self, key: bytes) -> Failure | None:
        if not (found := self._load(_failure_key(key))):
            return None
        time_limit, _, cause = found
        return Failure(cause.decode(), time_limit)

    def put_failure(self, key: bytes, failure: Failure) -> None:
        self._append(_failure_key(key), failure.time_limit, b"", failure.cause.encode())

    def _load(self, key: bytes) -> tuple[float, bytes, bytes] | None:
        if key not in self._places or not (record := self._record(self._places[key])):
            return None
        _, seconds, values, _ = _HEAD.unpack_from(record)
        middle = _HEAD.size + values
        return seconds, record[_HEAD.size : middle], record[middle:]

    def _length(self, start: int) -> int:
        """Of the record at this place, as its head gives it."""
        self._file.seek(start)
        _, _, values, text = _HEAD.unpack(self._read(_HEAD.size).ljust(_HEAD.size, b"\0"))
        return int(_HEAD.size + values + text + _CHECK.size)

    def _record(self, start: int) -> bytes | None:
        """The record at this place without its checksum, if it is whole and sound."""
        if start + (length := self._length(start)) > self._size:
            return None
        self._file.seek(start)
        record = self._read(length - _CHECK.size)
        return record if self._read(_CHECK.size) == _CHECK.pack(zlib.crc32(record)) else None

    def _next_record(self, damaged: int) -> int | None:
        """The place of the first sound record after a damaged one, whose own lengths cannot be trusted."""
        with mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ) as content:
            start = damaged
            while found := _LIKE_A_HEAD.search(content, start + 1):
                start = found.start()
                is_like_a_hash = len(set(content[start : start + 32])) > 16  # spares most checksums
                if is_like_a_hash and self._record(start):
                    return start
        return None

    def _append(self, key: bytes, seconds: float, values: bytes, text: bytes) -> None:
        record = _HEAD.pack(key, seconds, len(values), len(text)) + values + text
        start = self._file.seek(0, 2)
        rest = memoryview(record + _CHECK.pack(zlib.crc32(record)))
        try:
            while rest and not self._fault:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self._fault = error  # the run ends, and writes nothing more
        if self._fault:
            raise OSError(self._fault.errno, self._fault.strerror, self._file.name)
        self._places[key], self._size = start, start + len(record) + _CHECK.size
        if not self._sync:
            self._sync = threading.Timer(_SECONDS_TO_SYNC, self._to_disk)
            self._sync.daemon = True
            self._sync.start()

    def _read(self, count: int) -> bytes:
        content = b""
        while len(content) < count and (more := self._file.read(count - len(content))):
            content += more
        return content

    def _to_disk(self) -> None:
        """AFS sends nothing to its server, and reports no full quota, until this or the file's closing."""
        self._sync = None
        try:
            os.fsync(self._file)
        except OSError as error:
            self._fault = error
        except ValueError:
            pass  # it has just been closed

    def close(self) -> None:
        if sync := self._sync:
            sync.cancel()
            self._to_disk()
        self._file.close()


def _failure_key(key: bytes) -> bytes:
    return hashlib.sha256(b"failed " + key).digest()
