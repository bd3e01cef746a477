"""numba.njit, with a cache on disk that neither fails a run nor gives it another function's machine code.

numba's own cache numbers a function's files through one index. Two processes that compile at once take the same
number, and later ones then run the code for another processor, or for other types of arguments. It also raises if it
cannot be read or written. numba has no public way to replace it, so this sets private attributes, for our functions
alone.
"""

import contextlib
import hashlib
import pickle
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
import numpy as np
from numba.core import caching, serialize


def njit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """In place of numba.njit with its cache; the options are numba's."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**options)(function)
        try:
            # numba chooses the folder: NUMBA_CACHE_DIR, else __pycache__, else ~/.cache/numba.
            cache = caching.FunctionCache(function)
        except RuntimeError:  # none can be written, so each process compiles for itself
            return dispatcher
        cache._cache_file = _Files(Path(cache.cache_path), f"{function.__module__}.{function.__qualname__}")
        cache._guard_against_spurious_io_errors = lambda: contextlib.suppress(OSError)
        dispatcher._cache = cache
        return dispatcher

    return decorate


class _Files:
    """A function's machine code: a folder for each kind of processor, and in it a file for each signature.

    A file starts with a checksum of its code and of all that the code was made from. One that is damaged or out of
    date fails that, and is written anew.
    """

    def __init__(self, folder: Path, function: str) -> None:
        self._folder, self._function = folder, function

    def load(self, key: Any) -> Any:
        content = self._path(key).read_bytes()
        checksum, _, code = content.partition(b"\n")
        return pickle.loads(code) if checksum == _checksum(key, code) else None

    def save(self, key: Any, compiled: Any) -> None:
        path, code = self._path(key), serialize.dumps(compiled)
        path.parent.mkdir(exist_ok=True)
        partial = path.with_suffix(f".{uuid.uuid4().hex}")  # other machines may be writing the same file
        try:
            partial.write_bytes(_checksum(key, code) + b"\n" + code)
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)

    def _path(self, key: Any) -> Path:
        signature, processor, _ = key
        return self._folder / f"processor-{_short(processor)}" / f"{self._function}-{_short(signature)}.nbc"


def _short(value: Any) -> str:
    return hashlib.sha256(repr(value).encode()).hexdigest()[:16]


def _checksum(key: Any, code: bytes) -> bytes:
    return hashlib.sha256(_ORIGIN + repr(key).encode() + code).hexdigest().encode()


def _origin() -> bytes:
    """The compiler, and every module with compiled functions: one holds copies of those that it calls in others."""
    sources = (path.read_bytes() for path in sorted(Path(__file__).parents[1].rglob("*.py")))
    compiled = b"".join(source for source in sources if b"njit" in source or b"@intrinsic" in source)
    return hashlib.sha256(f"{sys.version} {numba.__version__} {np.__version__}".encode() + compiled).digest()


_ORIGIN = _origin()  # now, and not at the first call: the files may be updated while a run goes on
