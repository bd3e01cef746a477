"""Finished jobs, in one file that only grows: shared file systems are slow with many small ones."""

import os
import struct
import threading
import zlib
from pathlib import Path

import numpy as np

from tmvacv.fitting import Outcome

# Key, seconds, bytes of values, bytes of XML. Those follow, and then a CRC-32 of the whole record.
_HEAD = struct.Struct("<32sdQQ")
_CHECK = struct.Struct("<I")
_SECONDS_TO_SYNC = 10


class Cache:
    """A record survives a kill at once, and the loss of this machine after _SECONDS_TO_SYNC."""

    def __init__(self, path: Path) -> None:
        path.parent.mkdir(exist_ok=True)
        self._file = path.open("a+b", buffering=0)  # a buffer would write the rest of a failed record later
        self._sync: threading.Timer | None = None
        self._fault: OSError | None = None
        self._places: dict[bytes, tuple[int, int]] = {}
        size, start = path.stat().st_size, 0
        while start + _HEAD.size <= size:
            self._file.seek(start)
            key, _, values, xml = _HEAD.unpack(self._read(_HEAD.size))
            length = _HEAD.size + values + xml + _CHECK.size
            if start + length > size:
                break
            self._places[key] = (start, length)
            start += length
        self._file.truncate(start)  # a record that a kill or a full disk cut short

    def get(self, key: bytes) -> Outcome | None:
        if key not in self._places:
            return None
        start, length = self._places[key]
        self._file.seek(start)
        record, check = self._read(length - _CHECK.size), self._read(_CHECK.size)
        if check != _CHECK.pack(zlib.crc32(record)):
            return None
        _, seconds, values, _ = _HEAD.unpack_from(record)
        middle = _HEAD.size + values
        return Outcome(np.frombuffer(record[_HEAD.size : middle], "<f8"), record[middle:], seconds)

    def put(self, key: bytes, outcome: Outcome) -> None:
        values = outcome.values.astype("<f8").tobytes()
        record = _HEAD.pack(key, outcome.seconds, len(values), len(outcome.xml)) + values + outcome.xml
        start = self._file.seek(0, 2)
        rest = memoryview(record + _CHECK.pack(zlib.crc32(record)))
        try:
            while rest and not self._fault:
                rest = rest[self._file.write(rest) :]
        except OSError as error:
            self._fault = error  # nothing may follow a torn record, where it would not be found again
        if self._fault:
            raise OSError(self._fault.errno, self._fault.strerror, self._file.name)
        self._places[key] = (start, len(record) + _CHECK.size)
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
