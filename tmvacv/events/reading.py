"""Reads one sample into arrays."""

import functools
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv._root import tfiles, trees
from tmvacv.errors import InputError
from tmvacv.events.categories import passing
from tmvacv.events.room import Room
from tmvacv.events.sample import Sample
from tmvacv.events.variable import Variable
from tmvacv.sources.joined import concatenated
from tmvacv.sources.rootfiles import DataFrame
from tmvacv.sources.source import Source
from tmvacv.support.values import Array
from tmvacv.tasks.task import Task

_MOST_NOTES = 5  # of one sample, which may have thousands of files
_CHUNK = 100_000  # entries


@dataclass(frozen=True)
class Block:
    """The events of one sample. `entry` counts through its files as a TChain does.

    total: the rows before any cut. notes: what the user should know about how they were read.
    in_category: events × categories. lists: the expressions whose elements gave the rows.
    sample: reads these events again, unless they came as arrays.
    """

    name: str
    label: int
    x: Array
    spectators: Array
    weight: Array
    entry: Array
    event_id: Array | None
    total: int
    dropped: dict[trees.Reason, int]
    source: dict[str, Any]
    notes: tuple[str, ...] = ()
    target: Array | None = None
    training_weight: Array | None = None
    in_category: Array | None = None
    element: Array | None = None
    lists: frozenset[str] = frozenset()
    sample: Sample | None = None

    def only(self, keep: Array) -> "Block":
        arrays: dict[str, Any] = {key: item[keep] for key, item in vars(self).items() if isinstance(item, np.ndarray)}
        return replace(self, **arrays)


@dataclass(frozen=True)
class Request:
    """What is read from every sample. categories: each one's cut, or None if it came as an array."""

    variables: tuple[Variable, ...]
    spectators: tuple[Variable, ...]
    cut: str | None
    event_id: str | None
    folder: Path
    task: Task
    label: str | None = None
    target: Variable | None = None
    categories: Mapping[str, str | None] = field(default_factory=dict)
    missing: float | None = None
    by_element: bool = False

    @property
    def lists(self) -> trees.Lists:
        filled = () if self.missing is None else ("variable", "spectator")
        return trees.Lists(self.by_element, (*filled, "category"))


def read_sample(sample: Sample, names: Mapping[int, str], request: Request, room: Room) -> list[Block]:
    """A block for each class that the sample holds. `names` has their names, by their label."""
    cuts, columns = _expressions(sample, request)
    origin = _origin(sample, request.folder)
    selectors: Mapping[int, str | None] = {}
    parts: dict[int, list[trees.Columns]] = {label: [] for label in names}
    notes: list[str] = []
    openers = sample.sources(request.folder)
    for index, opener in enumerate(openers):
        with opener as source:
            selectors = selectors or (_selectors(request, source) if request.label else dict.fromkeys(names))
            read_from = _reader(source, request)
            count_kept = functools.partial(_count_kept, read_from, cuts, columns)
            if not isinstance(source, DataFrame):  # to count its entries would run its event loop once more
                room.check(source.title, source.entries, len(openers) - index, count_kept)
            for label, selector in selectors.items():
                class_cuts = [*cuts, (selector, "label")] if selector else cuts
                parts[label].append(read := _whole(read_from(class_cuts, columns)))
                room.kept += len(read.entries)
            notes += source.notes
    origins = {label: origin | {"name": names[label], "cut": _both(sample.cut, selectors[label])} for label in names}
    return [_block(parts[label], sample, label, origins[label], request, first_notes(notes)) for label in names]


def stream_sample(sample: Sample, label: int, request: Request) -> Iterator[Block]:
    """A sample of one class, a few entries at a time. What is in memory already comes as one block."""
    origin, first = {"name": sample.name, "cut": sample.cut}, 0
    for opener in sample.sources(request.folder):
        with opener as source:
            size = trees.ALL if sample.is_live else _CHUNK
            for start in range(0, 1 if sample.is_live else source.entries or 1, size):
                read = _whole(_reader(source, request)(*_expressions(sample, request), start=start, stop=start + size))
                block = _block([read], sample, label, origin, request, source.notes)
                yield replace(block, entry=block.entry + first)
            first += read.total


def probe_sample(sample: Sample, request: Request) -> None:
    """Fail as reading would, if a file lacks its tree or a branch."""
    for opener in sample.sources(request.folder):
        with opener as source:
            _whole(_reader(source, request)(*_expressions(sample, request), stop=1))


def _expressions(sample: Sample, request: Request) -> tuple[list[trees.Named], list[trees.Named]]:
    """The cuts and the columns."""
    cuts = [(cut, role) for cut, role in ((sample.cut, "sample's cut"), (request.cut, "cut")) if cut]
    columns = [(variable.expression, "variable") for variable in request.variables]
    columns += [(spectator.expression, "spectator") for spectator in request.spectators]
    columns += [(cut, "category") for cut in request.categories.values() if cut]
    return cuts, columns + [(text, role) for role, text in _single_columns(sample, request).items()]


def _reader(source: Source, request: Request) -> Callable[..., trees.Columns]:
    return functools.partial(
        source.read, last_is_id=bool(request.event_id), inputs=len(request.variables), lists=request.lists
    )


def _whole(read: trees.Columns) -> trees.Columns:
    if read.shortened:
        raise InputError(read.shortened[0])
    return read


def _single_columns(sample: Sample, request: Request) -> dict[str, str]:
    """The expressions that are read last, by their role."""
    texts = {
        "target": request.target.expression if request.target else None,
        "weight": sample.weight,
        "training_weight": sample.training_weight,
        "event_id": request.event_id,
    }
    return {role: text for role, text in texts.items() if text}


def _selectors(request: Request, source: Source) -> dict[int, str]:
    """The cut for each class. A label of several classes may be their names, as text."""
    assert request.label
    classes = request.task.classes
    if request.task.outputs and is_text(source, request.label, request.lists):
        return {label: f'{request.label}=="{name}"' for name, label in classes.items()}
    return {classes[name]: f"({request.label})=={value}" for name, value in request.task.written_labels.items()}


def is_text(source: Source, label: str, lists: trees.Lists = trees.BY_ENTRY) -> bool:
    try:
        source.read([], [(label, "label")], last_is_id=False, stop=1, lists=lists)
    except trees.NotANumber:
        return True
    return False


def _count_kept(
    read: Callable[..., trees.Columns], cuts: list[trees.Named], columns: list[trees.Named], start: int, stop: int
) -> int:
    return len(read(cuts, columns, start=start, stop=stop).entries)


def first_notes(notes: Iterable[str]) -> list[str]:
    """The different notes of a sample's files, or the first few of them."""
    different = list(dict.fromkeys(notes))
    if len(different) <= _MOST_NOTES:
        return different
    return [*different[: _MOST_NOTES - 1], f"there are {len(different) - _MOST_NOTES + 1:,} more notes like these"]


def _block(
    parts: list[trees.Columns],
    sample: Sample,
    label: int,
    origin: dict[str, Any],
    request: Request,
    notes: list[str],
) -> Block:
    *starts, total = np.cumsum([0] + [part.total for part in parts]).tolist()
    read = concatenated(parts, starts, total)
    spectators, cuts, rest = np.hsplit(read.values, np.cumsum([len(request.spectators), len(request.categories)]))
    single = {role: column.copy() for role, column in zip(_single_columns(sample, request), rest.T, strict=True)}
    ids = exact_ids(read.ids, single["event_id"], request.event_id) if request.event_id else None
    return Block(
        name=origin["name"],
        label=label,
        x=read.inputs,
        spectators=spectators.copy(),
        weight=single.get("weight", np.ones(len(rest))) * sample.scale,
        entry=read.entries,
        event_id=ids,
        total=len(rest) + sum(read.dropped.values()),
        dropped=read.dropped,
        source=origin,
        notes=(*notes, *_signs_of_rounding(read.ids, origin["name"])),
        target=single.get("target"),
        training_weight=single.get("training_weight"),
        in_category=passing(cuts) if request.categories else None,
        element=read.elements if request.by_element else None,
        lists=read.lists,
        sample=replace(sample, cut=origin["cut"]),
    )


def _signs_of_rounding(ids: Array, sample: str) -> Iterator[str]:
    """Ids that went through a float on their way into the file. No type tells of that, but their last bits are 0."""
    if len(ids) and ids.max() > 2**26:
        largest = ids[ids > ids.max() // 2]
        if not (largest % 4).any() and len(np.unique(largest)) >= 20:
            yield (
                f'the largest event ids of sample "{sample}" are all multiples of 4, as if a float had rounded them; '
                "check that event_id is the exact event number"
            )


def _both(cut: str | None, selector: str | None) -> str | None:
    """A stored study has the label as a cut for each class."""
    return f"({cut}) && {selector}" if cut and selector else cut or selector


def _origin(sample: Sample, folder: Path) -> dict[str, Any]:
    """The sample as a study file writes it."""
    is_tree = tfiles.is_tree(sample.files)
    friends = [
        {"files": friend.paths, "tree": friend.tree, "name": friend.alias} for friend in sample.friend_files(folder)
    ]
    optional: dict[str, Any] = {"friends": friends, "separator": sample.separator, "decimal": sample.decimal}
    optional |= {"format": sample.format, "columns": list(sample.columns), "training_weight": sample.training_weight}
    return {
        "name": sample.name,
        "files": tfiles.chain_files(sample.files) if is_tree else [] if sample.is_live else sample.paths(folder),
        "tree": str(sample.files.GetName()) if is_tree else sample.tree,
        "cut": sample.cut,
        "weight": sample.weight,
        "scale": sample.scale,
    } | {key: value for key, value in optional.items() if value}


def single_precision(x: Array) -> Array:
    """Inputs as TMVA holds them. What is too large becomes infinite, and is reported as such."""
    with np.errstate(over="ignore", invalid="ignore"):
        return np.ascontiguousarray(x, np.float32)


def exact_ids(whole: Array, real: Array, text: str) -> Array:
    """The ids as integers, once they agree with the same expression evaluated in floating point."""
    differs = ~np.isclose(whole, real, rtol=1e-15, atol=0)
    if differs.any():
        raise InputError(
            f'event_id "{text}" must be a whole number below 2^63, got {real[differs][0]:.17g}; '
            "use the integer branch with the event number"
        )
    return whole
