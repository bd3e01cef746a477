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
    """A booked weight file. Rows of input hold the variables and then the spectators.

    outputs: their number, if there is more than one.
    """

    def __init__(
        self,
        xml: bytes,
        variables: list[str],
        spectators: list[str],
        *,
        ensemble: bool,
        analysis_type: str,
        outputs: int,
    ) -> None:
        self._variables, self._analysis_type, self._outputs = len(variables), analysis_type, outputs
        self._width = len(variables) + len(spectators)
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
        if self._analysis_type not in ("Multiclass", "Regression"):
            return self._fill("Score", x, np.empty(len(x)))
        scores = np.empty((len(x), self._outputs) if self._outputs else len(x))
        return self._fill("ScoreOutputs", x, scores, self._analysis_type == "Regression", self._outputs or 1)

    def transform(self, x: Array) -> Array:
        """The variables after the file's VarTransform."""
        return self._fill("Transform", x, np.empty((len(x), self._variables), np.float32))

    def _fill(self, call: str, x: Array, result: Array, *more: object) -> Array:
        assert x.shape[1] == self._width, "the C++ loop would read beyond its rows"
        if len(x):
            with LOCK:
                getattr(self._reader, call)(np.ascontiguousarray(x, np.float32).ravel(), len(x), result.ravel(), *more)
        return result
