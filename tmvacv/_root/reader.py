"""Scores arrays with a stock TMVA::Reader."""

import contextlib
import tempfile
from pathlib import Path

import numpy as np

from tmvacv._root.log import reason
from tmvacv._root.session import LOCK, compiled, is_worker, strings
from tmvacv.errors import InputError
from tmvacv.support.values import Array


class Reader:
    """A booked weight file. Rows of input hold the variables and then the spectators."""

    def __init__(self, xml: bytes, variables: list[str], spectators: list[str], *, ensemble: bool) -> None:
        self._variables = len(variables)
        with LOCK, tempfile.TemporaryDirectory(prefix="tmvacv-") as folder:
            self._reader = compiled("reader.h").ArrayReader()
            path = Path(folder, "model.weights.xml")
            path.write_bytes(xml)
            # Booking an ensemble creates the folder Default/weights in the working directory.
            with contextlib.chdir(folder) if ensemble else contextlib.nullcontext():
                booking = str(path), strings(variables), strings(spectators)
                if not is_worker() and compiled("reader.h").EndsProcess(*booking):
                    raise InputError("TMVA::Reader crashes on the weight file, which is damaged or in an old format")
                refusal = str(self._reader.Book(*booking))
        if refusal:
            raise InputError(f"TMVA::Reader refuses the weight file: {reason(refusal) or refusal[-200:]}")

    def score(self, x: Array) -> Array:
        return self._fill("Score", x, np.empty(len(x)))

    def transform(self, x: Array) -> Array:
        """The variables after the file's VarTransform."""
        return self._fill("Transform", x, np.empty((len(x), self._variables), np.float32))

    def _fill(self, call: str, x: Array, result: Array) -> Array:
        if len(x):
            with LOCK:
                getattr(self._reader, call)(np.ascontiguousarray(x, np.float32).ravel(), len(x), result.ravel())
        return result
