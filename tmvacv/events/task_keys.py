"""The keys of a study that say what is learnt, and from which samples."""

from collections.abc import Mapping
from typing import Any

from tmvacv.errors import InputError, inside
from tmvacv.events import checks
from tmvacv.events.reading import Block, Request, read_sample
from tmvacv.events.room import Room
from tmvacv.events.sample import Sample
from tmvacv.support import values
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TWO_CLASSES

TASK_KEYS = ("signal", "background", "classes", "samples", "label", "target")
_FORMS = (
    "give either signal and background, or samples and label; for several classes, give classes with the samples of "
    "each, or samples, label and the list of classes; for a regression, give samples and target"
)


def task_from(keys: Mapping[str, Any]) -> Task:
    """`keys` are those of Events.read, as a user gives them or as a run stores them."""
    given = {key for key in TASK_KEYS if keys.get(key) is not None}
    if given <= {"signal", "background"} or given == {"samples", "label"}:
        return TWO_CLASSES
    if given == {"samples", "target"}:
        return Regression(str(keys["target"]))
    has_samples = isinstance(keys.get("classes"), Mapping)
    if given == ({"classes"} if has_samples else {"classes", "samples", "label"}):
        return SeveralClasses.parse(list(keys["classes"]) if has_samples else keys["classes"])
    raise InputError(_FORMS)


def samples_by_place(keys: Mapping[str, Any]) -> dict[str, Any]:
    """What each key with samples holds, as in {"classes.charm": ...}."""
    if isinstance(classes := keys.get("classes"), Mapping):
        return {f"classes.{name}": samples for name, samples in classes.items()}
    places = ["samples"] if keys.get("samples") is not None else list(TWO_CLASSES.classes)
    return {place: keys.get(place) for place in places}


def described_samples(blocks: list[Block], task: Task) -> dict[str, Any]:
    """Those keys as a run stores them. A label has become a cut for each class."""
    if isinstance(task, Regression):
        return {"samples": [block.source for block in blocks], "target": task.target}
    by_class = {name: [b.source for b in blocks if b.label == label] for name, label in task.classes.items()}
    return task.class_entries(by_class)


def read_blocks(keys: Mapping[str, Any], request: Request) -> list[Block]:
    """A block for each sample of each class."""
    room, task = Room(len(request.variables), len(request.spectators)), request.task
    if request.label:
        return checks.labelled(_read(keys["samples"], "samples", task.classes, request, room), request.label, task)
    places = zip(samples_by_place(keys).items(), task.classes.items(), strict=True)
    return [
        block
        for (place, given), (name, label) in places
        for (block,) in _read(given, place, {name: label}, request, room)
    ]


def _read(given: Any, place: str, classes: Mapping[str, int], request: Request, room: Room) -> list[list[Block]]:
    """For each of the samples under one key, a block for each of the classes that it holds."""
    if not (listed := values.listed(given)):
        raise InputError("no sample is given", place)
    blocks = []
    for index, item in enumerate(listed):
        number = f"[{index}]" if len(listed) > 1 else ""
        with inside(place + number):
            sample = item if isinstance(item, Sample) else Sample(item)
            names = {label: name + number for name, label in classes.items()}
            if sample.name:
                names = {
                    label: f"{sample.name} {name}" if request.label else sample.name for name, label in classes.items()
                }
            blocks.append(read_sample(sample, names, request, room))
    return blocks
