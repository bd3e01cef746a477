"""Scores the entries of files, into a friend tree."""

import functools
import os
import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tmvacv._root.tfiles import choose_trees, is_wildcard
from tmvacv.deploy.entry_scorer import EntryScorer
from tmvacv.deploy.rows import Chunk, RowReader
from tmvacv.deploy.score_files import ONLY_TREE, is_parquet, score_file
from tmvacv.errors import InputError
from tmvacv.events.reading import first_notes
from tmvacv.events.sample import Sample
from tmvacv.events.variable import expression
from tmvacv.sources.opening import COMPRESSED, format_of
from tmvacv.sources.rootfiles import tree_names
from tmvacv.sources.source import Source
from tmvacv.support import values
from tmvacv.support.extras import require
from tmvacv.support.files import check_outputs

_CHUNK = 100_000  # entries in memory at a time
_SMALL_FILE, _MOST_KEPT = 20_000, 2**27  # entries, and bytes of all such files


@dataclass(frozen=True)
class Applied:
    """What `apply` did: its `outputs`, their `branches`, the number of `entries`, the `warnings`, and the `trees`."""

    outputs: list[Path]
    branches: list[str]
    entries: int
    warnings: list[str]
    trees: list[str]


def apply(
    model: str | os.PathLike[str],
    files: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    tree: str | Sequence[str] | None = None,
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
    files, friends, separator, decimal, format, columns: as for a Sample.
    tree: its name. With several names, or with a wildcard such as "TES_*", each tree gets a friend of its own name.
    output: a .root file, the friend of all `files` chained; a .parquet file with the same rows; or a folder, for one
        friend of each file.
    event_id: its expression in these files, if that is not the study's.
    overwrite: replace the output if it exists.

    Returns an Applied.

    >>> applied = cv.apply("run", "signal.root", "signal_scores.root")
    >>> applied.branches, applied.entries
    (['bdt', 'bdt_average'], 1000)
    """
    sample = Sample(files, friends=friends, separator=separator, decimal=decimal, format=format, columns=columns)
    if sample.is_live:
        raise InputError("expected files; score a frame with Model.predict or define_score", "files")
    event_id = None if event_id is None else expression(event_id, "event_id")
    groups = _outputs(sample, Path(output), overwrite)
    trees = _trees(sample, groups, tree)
    samples = [each for in_target in trees.values() for each in in_target.values()]
    scorer = EntryScorer(Path(model), values.listed(methods), event_id, functools.partial(_can_read, samples[0]))
    # Without a name, all files are opened as one sample, which notices if their trees have different names.
    notes, kept = _check_files(scorer, samples if tree else [sample])
    of_next_file, types = iter(kept), dict.fromkeys(scorer.branches, "float64")
    types |= {"category": "int32"} if scorer.reader.cuts else {}
    for target, in_target in trees.items():
        with score_file(target, list(in_target), types, by_element=bool(scorer.reader.elements_of)) as extend:
            for name, each in in_target.items():
                if len(in_target) > 1:
                    scorer.start_tree()
                for opener in each.sources(Path()):
                    for chunk in next(of_next_file) or _chunks(scorer, opener):
                        extend(name, scorer.scores(chunk), chunk)
    warnings = [*first_notes(notes), *scorer.warnings()]
    # A shell sorts a wildcard by its locale, and a friend in another order than its chain gives no error.
    if any(paths != sorted(paths) for paths in groups.values()):
        warnings.append(
            "the friend follows the files in the order given, and TChain::Add sorts a wildcard otherwise; "
            "add them to your chain one by one in this order, or quote the wildcard here"
        )
    names = list(dict.fromkeys(name for in_target in trees.values() for name in in_target))
    return Applied(list(groups), list(types), scorer.counts["entries"], warnings, names)


def _trees(sample: Sample, groups: dict[Path, list[str]], given: Any) -> dict[Path, dict[str, Sample]]:
    """For each output: its trees, and what each is the friend of."""
    wanted = list(dict.fromkeys(values.text(name, "tree").strip("/") for name in values.listed(given or None)))
    held = _held_if_several(sample, [path for own in groups.values() for path in own], wanted)
    if held is None:
        tree = wanted[0] if wanted else None
        return {target: {ONLY_TREE: replace(sample, files=own, tree=tree)} for target, own in groups.items()}
    if sample.friends:
        raise InputError("would be attached to all of these trees; give one command for each tree", "friends")
    return {
        target: {
            name: replace(sample, files=own, tree=name)
            for name in _matching(own[0], wanted, {name for path in own for name in held[path]})
        }
        for target, own in groups.items()
    }


def _held_if_several(sample: Sample, paths: list[str], wanted: list[str]) -> dict[str, list[str]] | None:
    """The trees of each file, or None if `wanted` stands for one chain.

    A wildcard does so if it is for folders alone, or if it finds one tree in each file.
    """
    is_list = len(wanted) > 1 or any("," in name for name in wanted)
    if not is_list and not any(is_wildcard(name.rpartition("/")[2]) for name in wanted):
        return None
    if any(format_of(path, sample.format) != "ROOT" for path in paths):
        raise InputError("is for ROOT files, and not for tables; remove it", "tree")
    held = {path: tree_names(path) for path in paths}
    return held if is_list or any(len(_matching(path, wanted, held[path])) != 1 for path in paths) else None


def _matching(path: str, wanted: list[str], names: Collection[str]) -> list[str]:
    patterns = [part.strip() for text in wanted for part in ([text] if text in names else text.split(","))]
    return [name for pattern in patterns for name in choose_trees(path, pattern, names)]


def _can_read(sample: Sample, reader: RowReader) -> bool:
    try:
        with sample.sources(Path())[0] as source:
            reader.read(source, 0, 1)
    except InputError:  # it comes again if the models need what is wrong
        return False
    return True


def _check_files(scorer: EntryScorer, samples: list[Sample]) -> tuple[list[str], list[list[Chunk]]]:
    """Fail now, not hours in. Returns the notes, and each file's chunks if it takes longer to open than to read."""
    notes: list[str] = []
    kept: list[list[Chunk]] = []
    room = _MOST_KEPT
    for opener in (opener for sample in samples for opener in sample.sources(Path())):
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
    if is_parquet(output):
        require("pyarrow", "Parquet output needs Arrow", "output")
    elif output.suffix != ".root":
        if format_of(output.name) != "ROOT":
            raise InputError(f'"{output}" must end in .root or .parquet, or be a folder')
        if sample.friends and len(paths) > 1:
            raise InputError("with friends the files are read as one chain; write to one .root file")
        stems = [Path(re.sub(f"{COMPRESSED}$", "", path)).stem for path in paths]
        groups = {output / f"{stem}.scores.root": [path] for stem, path in zip(stems, paths, strict=True)}
        if len(groups) < len(paths):
            raise InputError("two inputs have one name, so their friends would too; write to one .root file")
    check_outputs(groups, paths + [path for friend in sample.friend_files(Path()) for path in friend.paths], overwrite)
    return groups
