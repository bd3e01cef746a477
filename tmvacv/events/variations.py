"""Systematic variations: the study's samples from another tree or file, or with other branches or weights."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from tmvacv._root import tfiles
from tmvacv.errors import InputError, first_few, inside, suggest
from tmvacv.events import checks
from tmvacv.events.placeholder import filled
from tmvacv.events.reading import Block, Request, probe_sample, stream_sample
from tmvacv.events.replacements import Replacements
from tmvacv.events.sample import Sample
from tmvacv.support import values
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.task import Task

MOST_VARIATIONS = 1000
_FOR_EACH_SAMPLE = ("tree", "files", "weight")
_KEYS = (*_FOR_EACH_SAMPLE, "replace", "samples")


@dataclass(frozen=True)
class VariedSample:
    """One of the study's samples, as a variation reads it.

    index: of that sample. siblings: the samples that have the same entries as that one, such as its other class.
    """

    index: int
    label: int
    sample: Sample
    request: Request
    siblings: tuple[int, ...]

    def blocks(self, drop_non_finite: bool) -> Iterator[Block]:
        return usable_blocks(self.sample, self.label, self.request, drop_non_finite)


@dataclass(frozen=True)
class Variation:
    """description: as a run stores it."""

    samples: list[VariedSample]
    description: dict[str, Any]
    notes: list[str]


def usable_blocks(sample: Sample, label: int, request: Request, drop_non_finite: bool) -> Iterator[Block]:
    """A few entries at a time, with the placeholder and the checks that the study's own events get."""
    for block in stream_sample(sample, label, request):
        if block.event_id is not None:
            checks.check_ids(block.event_id)
        with_placeholder = replace(block, x=filled(block.x, request.missing))
        yield checks.finite_events(with_placeholder, request.variables, drop_non_finite)


def pairs_among(names: Sequence[str]) -> dict[str, tuple[str, str]]:
    """The names of the up and the down variation, by what they share."""
    stems = [name.removesuffix("_up") for name in names if name.endswith("_up")]
    return {stem: (f"{stem}_up", f"{stem}_down") for stem in stems if f"{stem}_down" in names}


def process_names(names: Sequence[str], labels: Sequence[int], task: Task) -> list[str]:
    """Samples of one name and class are one process. The same name in two classes gets the class's too."""
    classes, pairs = {label: name for name, label in task.classes.items()}, list(zip(names, labels, strict=True))
    count = Counter(name for name, _ in set(pairs))
    return [f"{name} {classes[label]}" if count[name] > 1 else name for name, label in pairs]


def variation_notes(variations: Mapping[str, Variation]) -> Iterator[str]:
    for name, variation in variations.items():
        yield from (f"variation {name}: {note}" for note in variation.notes)
    if odd := [name for name in variations if re.search("(?i:down|_dn)$|Dn$", name) and not name.endswith("_down")]:
        yield f"a pair of variations must be called NAME_up and NAME_down, so a fit would lack {first_few(odd)}"


def parse_variations(given: Any, blocks: list[Block], request: Request) -> dict[str, Variation]:
    """`blocks` are the study's samples. Every file is opened here, so that nothing is found missing after training."""
    if not given:
        return {}
    with inside("variations"):
        if isinstance(request.task, Regression):
            raise InputError("are for classifiers; apply a regression to varied files with tmvacv apply")
        if not isinstance(given, Mapping):
            raise InputError(f"expected a name for each, as in jes_up: {{tree: JES_up}}, got {values.shown(given)}")
        if len(given) > MOST_VARIATIONS:
            raise InputError(f"the limit is {MOST_VARIATIONS:,} variations, got {len(given):,}")
        variations, own = {}, process_names([b.name for b in blocks], [b.label for b in blocks], request.task)
        blocks = [replace(block, name=name) for block, name in zip(blocks, own, strict=True)]
        names = values.plain_names(given, "variation", "a file's name", "")
        for name, keys in zip(names, given.values(), strict=True):
            with inside(name):
                variations[name] = _variation(_checked_keys(keys), blocks, request)
        return variations


def _checked_keys(given: Any) -> dict[str, Any]:
    keys = {key: value for key, value in given.items() if value is not None} if isinstance(given, Mapping) else {}
    for key in keys:
        if key == "scale":
            raise InputError('is not a key here; multiply the weight, as in weight: "1.1*w"', key)
        if key not in _KEYS:
            raise InputError(f"is not a key here; {suggest(str(key), _KEYS)}", str(key))
    if not keys.keys() - {"samples"}:
        raise InputError(f"expected tree, files, replace or weight, as in {{tree: up}}, got {values.shown(given)}")
    return keys


def _variation(keys: dict[str, Any], blocks: list[Block], request: Request) -> Variation:
    changes, replacements = _changes_by_sample(keys, blocks, request), Replacements(keys.get("replace", {}))
    common = replace(request, spectators=(), label=None, folder=request.folder.absolute())
    samples = []
    for index, own in changes.items():
        block = blocks[index]
        sample = _changed(block, own, request)
        siblings = tuple(i for i, other in enumerate(blocks) if _origin(other) == _origin(block))
        samples.append(VariedSample(index, block.label, sample, common, siblings))
    _refuse_one_source_for_several(samples, blocks)
    description = _described(samples, changes) | ({"replace": replacements.new} if replacements.new else {})
    if len(samples) < len(blocks):
        description["samples"] = list(dict.fromkeys(varied.sample.name for varied in samples))
    samples = _with_replacements(samples, replacements)
    for varied in samples:
        probe_sample(varied.sample, varied.request)

    return Variation(samples, description, list(replacements.notes()))


def _described(samples: list[VariedSample], changes: dict[int, dict[str, Any]]) -> dict[str, Any]:
    """Each key with one value if all samples have it, and else with one for each."""
    description: dict[str, Any] = {}
    for key in _FOR_EACH_SAMPLE:
        own, folder = [varied.sample for varied in samples if key in changes[varied.index]], samples[0].request.folder
        if found := {sample.name: sample.paths(folder) if key == "files" else getattr(sample, key) for sample in own}:
            first, *others = found.values()
            description[key] = first if len(own) == len(samples) and all(other == first for other in others) else found
    return description


def _changes_by_sample(keys: dict[str, Any], blocks: list[Block], request: Request) -> dict[int, dict[str, Any]]:
    """For each sample that is varied, the keys of its Sample that change."""
    chosen = range(len(blocks)) if "samples" not in keys else _indices(keys["samples"], blocks, request, "samples")
    changes: dict[int, dict[str, Any]] = {index: {} for index in chosen}
    for key in _FOR_EACH_SAMPLE:
        if not isinstance(given := keys.get(key, {}), Mapping):
            changes = {index: own | {key: given} for index, own in changes.items()}
            continue
        for name, value in given.items():
            for index in _indices(name, blocks, request, key):
                if index not in changes:
                    raise InputError(f'has "{name}", which is not among the samples of this variation', key)
                if key in changes[index]:
                    raise InputError(f'has two values for the sample "{blocks[index].name}"; remove one', key)
                changes[index][key] = value
    if not (changes := {index: own for index, own in changes.items() if own or keys.get("replace")}):
        raise InputError("varies no sample")
    return changes


def _indices(names: Any, blocks: list[Block], request: Request, place: str) -> list[int]:
    """A name is a sample's, or else that of a Sample which a label divides, or else a class's."""
    classes = {label: name for name, label in request.task.classes.items()}
    kinds = [
        [block.name for block in blocks],
        [block.name.removesuffix(f" {classes[block.label]}") for block in blocks],
        [classes[block.label] for block in blocks],
    ]
    found: set[int] = set()
    for name in map(str, values.listed(names)):
        if not (kind := next((kind for kind in kinds if name in kind), None)):
            known = dict.fromkeys(known for kind in kinds for known in kind)
            raise InputError(f'there is no sample "{name}"; {suggest(name, known)}', place)
        found |= {index for index, known in enumerate(kind) if known == name}
    return sorted(found)


def _changed(block: Block, changes: dict[str, Any], request: Request) -> Sample:
    assert block.sample
    sample = replace(block.sample, name=block.name, training_weight=None)
    for key, value in changes.items():
        if value in (None, "", []):
            raise InputError("has no value", key)
    if not (keys := sorted(changes.keys() - {"weight"})):
        return replace(sample, **changes)
    if not request.event_id:
        raise InputError("needs events.event_id, by which each varied event finds the fold of its original", keys[0])
    if sample.friends:
        raise InputError(
            f'the friends of "{block.name}" follow the entries of its own tree; vary it with replace or weight', keys[0]
        )
    if sample.is_live:
        is_tree = tfiles.is_tree(sample.files)
        files = tfiles.files_of(sample.files) if is_tree else []
        if not (files or "files" in changes):
            raise InputError(f'"{block.name}" is in memory, and has no other tree; give files', keys[0])
        changes = {"files": files, "tree": block.source["tree"] if is_tree else None} | changes
    return replace(sample, **changes)


def _origin(block: Block) -> object:
    """Equal for samples that have the same entries."""
    assert block.sample
    return id(block.sample.files) if block.sample.is_live else (block.source["files"], block.source["tree"])


def _refuse_one_source_for_several(samples: list[VariedSample], blocks: list[Block]) -> None:
    """With one tree for all, the signal's events would also be read as background."""
    readers: dict[object, VariedSample] = {}
    for varied in (varied for varied in samples if not varied.sample.is_live):
        first = readers.setdefault((*varied.sample.paths(varied.request.folder), varied.sample.tree), varied)
        if varied.index not in first.siblings:
            one, other = blocks[first.index].name, blocks[varied.index].name
            raise InputError(
                f'the samples "{one}" and "{other}" would read the same events; name one under samples, or give '
                f'tree or files for each, as in {{"{one}": ..., "{other}": ...}}'
            )


def _with_replacements(samples: list[VariedSample], varied: Replacements) -> list[VariedSample]:
    """In every expression but the event id."""
    request = samples[0].request
    request = replace(
        request,
        variables=tuple(replace(each, expression=varied(each.expression)) for each in request.variables),
        cut=varied(request.cut),
        categories={name: varied(cut) for name, cut in request.categories.items()},
    )
    samples = [
        replace(s, request=request, sample=replace(s.sample, cut=varied(s.sample.cut), weight=varied(s.sample.weight)))
        for s in samples
    ]
    varied.check_all_are_used()
    return samples
