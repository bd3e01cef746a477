"""Takes columns out of an RDataFrame, and puts an exported model into one."""

import itertools
import os
import re
from typing import Any

from tmvacv._root.session import LOCK, root, strings
from tmvacv.errors import InputError, RunError

LENGTH = "ROOT::RNTupleCardinality"  # the type of an RNTuple's field such as nJet
_aliases = itertools.count()


def column_names(frame: Any) -> tuple[list[str], list[str]]:
    """All columns, and those that the user has defined."""
    return [str(name) for name in frame.GetColumnNames()], [str(name) for name in frame.GetDefinedColumnNames()]


def snapshot(frame: Any, columns: list[str], path: str) -> None:
    """Write these columns to the TTree "T"."""
    os.environ.setdefault("ROOT_RDF_SNAPSHOT_INFO", "0")  # a notice about compression, of a file that nobody keeps
    with LOCK:
        try:
            for name in columns:
                if str(frame.GetColumnType(name)).startswith(LENGTH):  # Snapshot cannot write it
                    frame = frame.Redefine(name, f"static_cast<Long64_t>({name})")
            frame.Snapshot("T", path, strings(columns))
        except (root().std.exception, TypeError) as error:
            raise InputError(f"the RDataFrame cannot give {', '.join(columns)}: {str(error).strip()[-300:]}") from None


def define(
    frame: Any, name: str, header: str, namespace: str, inputs: list[str], integers: dict[str, str], outputs: list[str]
) -> Any:
    """integers: the columns that follow the inputs in the call, by their key. outputs: one for each of several."""
    for column in inputs:
        if "<" in (kind := str(frame.GetColumnType(column))):
            raise InputError(f'the column "{column}" is a {kind}; Define one with a single number')
    for key, column in integers.items():
        if not re.search("int|long|short|char", kind := str(frame.GetColumnType(column)), re.IGNORECASE):
            wanted = "event number" if key == "event_id" else "index"
            raise InputError(f'the column "{column}" is a {kind}; use the integer {wanted}', key)
    with LOCK:
        if not root().gInterpreter.Declare(header):
            raise RunError("ROOT could not compile the exported model")
    # Columns go into the code under aliases, so their own names need not be C++.
    aliases = [f"tmvacv_input_{next(_aliases)}" for _ in range(len(inputs) + len(integers))]
    for alias, column in zip(aliases, [*inputs, *integers.values()], strict=True):
        frame = frame.Alias(alias, column)
    values = ", ".join(f"static_cast<float>({alias})" for alias in aliases[: len(inputs)])
    call = f"{namespace}::score({', '.join(['tmvacv_x', *aliases[len(inputs) :]])})"
    result = f"return {call};"
    if outputs:
        result = f"const auto tmvacv_y = {call}; return ROOT::RVecD(tmvacv_y.begin(), tmvacv_y.end());"
    frame = frame.Define(name, f"const float tmvacv_x[] = {{{values}}}; {result}")
    for index, output in enumerate(outputs):
        frame = frame.Define(output, f"{name}[{index}]")
    return frame
