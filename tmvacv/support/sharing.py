"""Large arrays in memory that child processes can map, so that they need no copy.

The memory has no name in any folder. It is freed with the last process that has it, however that ends.
"""

import ctypes
import io
import math
import mmap
import os
import pickle
import weakref
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from tmvacv.support.values import Array

_SHARED_BYTES = 2**22  # a smaller array is not worth a file descriptor
_CLOSE_ON_EXEC = 1


class _Memory(mmap.mmap):
    descriptor: int


def shareable(shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    """A new array. It is an ordinary one if it is small, or if a limit of the system allows no other."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    create = getattr(ctypes.CDLL(None), "memfd_create", None)  # conda's Python lacks os.memfd_create; glibc 2.27 has it
    if size < _SHARED_BYTES or not create or (descriptor := create(b"tmvacv", _CLOSE_ON_EXEC)) < 0:
        return np.empty(shape, dtype)
    try:
        os.ftruncate(descriptor, size)
        memory = _Memory(descriptor, size)
    except OSError:
        os.close(descriptor)
        return np.empty(shape, dtype)
    memory.descriptor = descriptor
    weakref.finalize(memory, os.close, descriptor)
    return np.ndarray(shape, dtype, memory)


def pickled_for_child(value: Any) -> tuple[bytes, list[int]]:
    """A pickle that only points to shareable arrays, and the file descriptors that its reader must inherit."""
    descriptors: list[int] = []

    class Pickler(pickle.Pickler):
        def reducer_override(self, item: Any) -> Any:
            if not (isinstance(item, np.ndarray) and isinstance(item.base, _Memory)):
                return NotImplemented
            descriptors.append(item.base.descriptor)
            return _mapped, (item.base.descriptor, item.shape, item.dtype)

    Pickler(stream := io.BytesIO(), protocol=5).dump(value)  # this protocol keeps an array read-only
    return stream.getvalue(), descriptors


def _mapped(descriptor: int, shape: tuple[int, ...], dtype: DTypeLike) -> Array:
    return np.ndarray(shape, dtype, mmap.mmap(descriptor, 0, access=mmap.ACCESS_READ))
