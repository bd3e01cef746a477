"""Scores the entries of files, into a friend tree."""

import functools
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv.deploy.entry_scorer import EntryScorer
from tmvacv.deploy.rows import Chunk, RowReader
from tmvacv.errors import InputError
from tmvacv.events.reading import first_notes
from tmvacv.events.sample import Sample
from tmvacv.events.variable import expression
from tmvacv.sources.columnar import list_column
from tmvacv.sources.opening import COMPRESSED, format_of
from tmvacv.sources.source import Source
from tmvacv.support import values
from tmvacv.support.files import check_outputs, root_file
from tmvacv.support.values import Array

_CHUNK = 100_000  # entries in memory at a time
_SMALL_FILE, _MOST_KEPT = 20_000, 2**27  # entries, and bytes of all such files


@dataclass(frozen=True)
class Applied:
    """What `apply` did: its `outputs`, their `branches`, the number of `entries`, and the `warnings`."""

    outputs: list[Path]
    branches: list[str]
    entries: int
    warnings: list[str]


def apply(
    model: str | os.PathLike[str],
    files: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    tree: str | None = None,
    friends: Any = (),
    separator: str | None = None,
    decimal: str | None = None,
    format: str | None = None,
    columns: Any = (),
    methods: Sequence[str] = (),
    event_id: str | None = None,
    overwrite: bool = False,
) -> Applied:
    """Write a friend tree called "scores". It has one entry for each input entry, with NaN for a missing input.

    model: a weight file, which gives the branch `score`; or a run directory, which gives the routed score NAME and
        NAME_average for each method. If any training event is used again, use NAME for all samples.
        With several classes each of these has a branch for every class, such as NAME_CLASS. Categories add the
        branch `category`. With a row for each element, every branch is a list.
    methods: of a run directory, only these.
    files, tree, friends, separator, decimal, format, columns: as for a Sample.
    output: a .root file, the friend of all `files` chained; or a folder, for one friend of each.
    event_id: its expression in these files, if that is not the study's.
    overwrite: replace the output if it exists.

    Returns an Applied.

    >>> applied = cv.apply("run", "signal.root", "signal_scores.root")
    >>> applied.branches, applied.entries
    (['bdt', 'bdt_average'], 1000)
    """
    sample = Sample(
        files, tree=tree, friends=friends, separator=separator, decimal=decimal, format=format, columns=columns
    )
    if sample.is_live:
        raise InputError("expected files; score a frame with Model.predict or define_score", "files")
    event_id = None if event_id is None else expression(event_id, "event_id")
    scorer = EntryScorer(Path(model), values.listed(methods), event_id, functools.partial(_can_read, sample))
    groups = _outputs(sample, Path(output), overwrite)
    notes, kept = _check_files(scorer, sample)
    of_next_file, types = iter(kept), dict.fromkeys(scorer.branches, "float64")
    types |= {"category": "int32"} if scorer.reader.cuts else {}
    if scorer.reader.elements_of:
        types = {branch: f"var * {kind}" for branch, kind in types.items()}
    for target, paths in groups.items():
        with root_file(target, for_old_root=True) as folder:  # it goes into the user's framework
            friend = folder("").mktree("scores", types, counter_name="n_{}".format)
            for opener in replace(sample, files=paths).sources(Path()):
                for chunk in next(of_next_file) or _chunks(scorer, opener):
                    scores = scorer.scores(chunk)
                    friend.extend(_as_lists(scores, chunk) if scorer.reader.elements_of else scores)
    warnings = [*first_notes(notes), *scorer.warnings()]
    # A shell sorts a wildcard by its locale, and a friend in another order than its chain gives no error.
    if any(paths != sorted(paths) for paths in groups.values()):
        warnings.append(
            "the friend follows the files in the order given, and TChain::Add sorts a wildcard otherwise; "
            "add them to your chain one by one in this order, or quote the wildcard here"
        )
    return Applied(list(groups), list(types), scorer.counts["entries"], warnings)


def _as_lists(columns: dict[str, Array], chunk: Chunk) -> dict[str, Any]:
    lengths = np.bincount(chunk.entry, minlength=chunk.entries)
    return {branch: list_column(np.ascontiguousarray(column), lengths) for branch, column in columns.items()}


def _can_read(sample: Sample, reader: RowReader) -> bool:
    try:
        with sample.sources(Path())[0] as source:
            reader.read(source, 0, 1)
    except InputError:  # it comes again if the models need what is wrong
        return False
    return True


def _check_files(scorer: EntryScorer, sample: Sample) -> tuple[list[str], list[list[Chunk]]]:
    """Fail now, not hours in. Returns the notes, and each file's chunks if it takes longer to open than to read."""
    notes: list[str] = []
    kept: list[list[Chunk]] = []
    room = _MOST_KEPT
    for opener in sample.sources(Path()):
        with opener as source:
            next(scorer.chunks(source, size=1), None)
            notes += source.notes
            kept.append(list(scorer.chunks(source, _CHUNK)) if room > 0 and source.entries <= _SMALL_FILE else [])
        room -= sum(chunk.x.nbytes + 8 * len(chunk.x) for chunk in kept[-1])
    return notes, kept


def _chunks(scorer: EntryScorer, opener: AbstractContextManager[Source]) -> Iterator[Chunk]:
    with opener as source:
        yield from scorer.chunks(source, _CHUNK)


def _outputs(sample: Sample, output: Path, overwrite: bool) -> dict[Path, list[str]]:
    paths = sample.paths(Path())
    groups = {output: paths}
    if output.suffix != ".root":
        if format_of(output.name) != "ROOT":
            raise InputError(f'scores are written as a ROOT tree, so "{output}" must end in .root, or be a folder')
        if sample.friends and len(paths) > 1:
            raise InputError("with friends the files are read as one chain; write to one .root file")
        stems = [Path(re.sub(f"{COMPRESSED}$", "", path)).stem for path in paths]
        groups = {output / f"{stem}.scores.root": [path] for stem, path in zip(stems, paths, strict=True)}
        if len(groups) < len(paths):
            raise InputError("two inputs have one name, so their friends would too; write to one .root file")
    check_outputs(groups, paths + [path for friend in sample.friend_files(Path()) for path in friend.paths], overwrite)
    return groups
