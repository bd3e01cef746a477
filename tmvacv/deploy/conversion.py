"""Copies a table into a TTree, so that a macro sees the values that a study read."""

import re
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv.errors import InputError
from tmvacv.events.roles import EVENT_ID
from tmvacv.events.sample import Sample
from tmvacv.sources.columnar import Columnar, awkward, write_tree
from tmvacv.sources.joined import Joined
from tmvacv.support.files import check_outputs, replacing

TREE = "events"


def convert(sample: Sample, output: Path, overwrite: bool) -> tuple[int, list[str]]:
    """The number of entries, and warnings: of skipped lines, and for each column that is left out."""
    path, *others = sample.paths(Path())
    if others:
        raise InputError(f"{len(others) + 1} files match; convert one at a time")
    if output.suffix != ".root":
        raise InputError(f'"{output}" must end in .root')
    check_outputs([output], [path], overwrite)
    columns, warnings = {}, []
    with sample.sources(Path())[0] as source:
        parts = source.parts if isinstance(source, Joined) else [source]
        tables = [part for part in parts if isinstance(part, Columnar)]
        if len(tables) < len(parts):
            raise InputError(f"{source.title} needs no converting: it is not CSV, Parquet or a local RNTuple")
        for name in filter(None, dict.fromkeys(name for table in tables for name in table.names)):
            branch = name.replace(" ", "")  # as a weight file spells it
            try:
                if re.search(r"[][/:;]", branch) or branch in columns:
                    raise InputError(f'a branch cannot be called "{branch}"; rename the column')
                columns[branch] = _column(tables, name)
            except InputError as error:
                warnings.append(f"left out a column: {error}")
    if not columns:
        raise InputError(f"{source.title} has no column that a TTree can hold; {'; '.join(warnings[:1])}")
    with replacing(output) as partial, partial.open("w+b") as stream:
        write_tree(stream, TREE, columns)
    return source.entries, source.notes + warnings


def _column(tables: list[Columnar], name: str) -> Any:
    pieces = []
    for table in tables:
        if name not in table.names:
            raise InputError(f'{table.title} has no column "{name}"')
        pieces.append(table.column(name, 0, table.entries, is_id=bool(EVENT_ID.fullmatch(name))))
    if len(pieces) == 1:
        return pieces[0]
    if len({str(awkward().type(piece).content) for piece in pieces}) > 1:
        raise InputError(f'"{name}" does not have the same type in all trees')
    return np.concatenate(pieces) if isinstance(pieces[0], np.ndarray) else awkward().concatenate(pieces)
