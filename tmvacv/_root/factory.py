"""Trains with a real DataLoader and Factory. Meant for worker processes: TMVA may print, exit or crash."""

import contextlib
import functools
import re
import tempfile
from collections.abc import Collection
from pathlib import Path

import numpy as np

from tmvacv._root.session import LOCK, compiled, root, strings
from tmvacv.errors import RunError
from tmvacv.support.values import Array


def run(
    action: str,
    kind: str,
    options: str,
    analysis_type: str,
    classes: list[str],
    x: Array,
    truth: Array,
    weight: Array,
    monitor: int,
    seed: int = 1,
    integers: Collection[int] = (),
) -> bytes:
    """Do one of RunFactory's actions and return the XML that it wrote, if any.

    `truth` is each event's index in `classes`, or its target. The last `monitor` events are TMVA's test set.
    The variables are called v0, v1, ..., and the columns in `integers` have the type 'I'.
    """
    cpp = compiled("factory.h")
    with LOCK, tempfile.TemporaryDirectory(prefix="tmvacv-") as folder, contextlib.chdir(folder):
        try:
            cpp.RunFactory(
                action,
                kind,
                options,
                analysis_type,
                strings(classes),
                np.ascontiguousarray(x, np.float32).ravel(),
                np.ascontiguousarray(truth, np.float64),
                np.ascontiguousarray(weight, np.float64),
                len(x),
                monitor,
                "".join("I" if j in integers else "F" for j in range(x.shape[1])),
                seed,
            )
        except root().std.bad_alloc:
            raise MemoryError from None
        except root().std.exception as error:
            raise RunError(str(error.what()).replace("FATAL error", "TMVA stopped")) from None
        written = list(Path(folder).glob("*.xml"))
        xml = written[0].read_bytes() if written else b""
        if action != "book" and not xml.rstrip().endswith(b"</MethodSetup>"):  # TMVA does not check its writes
            raise OSError(
                f"TMVA could not write its weight file under {Path(folder).parent.parent}; is that disk full?"
            )
        return xml


@functools.cache
def declared_options(kind: str) -> dict[str, str]:
    """The options that a TMVA method declares, with their defaults as TMVA prints them."""
    with LOCK:
        lines = str(compiled("factory.h").DeclaredOptions(kind))
    return dict(re.findall(r'^(\w+)(?:\[0\])?: "(.*?)" \[', lines, flags=re.MULTILINE))
