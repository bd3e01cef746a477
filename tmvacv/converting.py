"""Copies a table into a TTree, so that a macro sees the values that a study read."""

import re
from pathlib import Path

from tmvacv.errors import InputError
from tmvacv.events.roles import EVENT_ID
from tmvacv.events.sample import Sample
from tmvacv.files import check_outputs, replacing
from tmvacv.sources.columnar import Columnar, write_tree

TREE = "events"


def convert(sample: Sample, output: Path, overwrite: bool) -> tuple[int, list[str]]:
    """The number of entries, and a warning for each column that is left out."""
    path, *others = sample.paths(Path())
    if others:
        raise InputError(f"{len(others) + 1} files match; convert one at a time")
    if output.suffix != ".root":
        raise InputError(f'"{output}" must end in .root')
    check_outputs([output], [path], overwrite)
    columns, warnings = {}, []
    with sample.sources(Path())[0] as source:
        if not isinstance(source, Columnar):
            raise InputError(f"{source.title} needs no converting: it is not CSV, Parquet or a local RNTuple")
        for name in filter(None, dict.fromkeys(source.names)):
            branch = name.replace(" ", "")  # as a weight file spells it
            try:
                if re.search(r"[][/:;]", branch) or branch in columns:
                    raise InputError(f'a branch cannot be called "{branch}"; rename the column')
                columns[branch] = source.column(name, 0, source.entries, is_id=bool(EVENT_ID.fullmatch(name)))
            except InputError as error:
                warnings.append(f"left out a column: {error}")
    if not columns:
        raise InputError(f"{source.title} has no column that a TTree can hold; {'; '.join(warnings[:1])}")
    with replacing(output) as partial, partial.open("w+b") as stream:
        write_tree(stream, TREE, columns)
    return source.entries, warnings
