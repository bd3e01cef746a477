"""summary.json as typed records. `study/` writes them, and `read_summary` is the one way to read them.

They are dicts, because a Result shows them to users as they are stored. A record that one file computes, such as a
diagnostic's, is declared in that file.
"""

import json
from pathlib import Path
from typing import Any, NotRequired, TypedDict

from tmvacv.evaluation.comparison import Comparison
from tmvacv.evaluation.criteria import Criteria
from tmvacv.evaluation.cross_validation import ValidationValue
from tmvacv.evaluation.likeness import CombinationRecord
from tmvacv.events.task_keys import task_from
from tmvacv.run import layout
from tmvacv.stats.overtraining import Overtraining
from tmvacv.stats.uncertainty import ComparedValue, Value
from tmvacv.tasks.task import Task
from tmvacv.training.elimination import SelectionRecord
from tmvacv.training.search import SearchRecord


class Tally(TypedDict):
    count: int
    sum_of_weights: float


class Shares(Tally):
    test: Tally
    folds: list[Tally]


class SampleRecord(Shares):
    name: str
    label: int
    entries: int
    dropped: dict[str, int]
    negative_weights: int


class EventsRecord(TypedDict):
    """It also has the Shares of each class, for `class_shares`. spectators: each one's branch in scores.root."""

    samples: list[SampleRecord]
    variables: list[str]
    spectators: dict[str, str]
    fingerprint: str
    categories: NotRequired[dict[str, "EventsRecord"]]
    in_no_category: NotRequired[dict[str, Tally]]


class MethodSummary(TypedDict):
    """It also has the record of each diagnostic, under its key. Values are by model or way, and then by metric.

    With categories, each of them has the options and the members, and the method's own keys for those are empty.
    """

    type: str
    engine: str
    parameters: dict[str, Any]
    member_parameters: list[dict[str, Any]]
    member_weights: list[float]
    best_member: int | None
    score: str
    search: SearchRecord | None
    validation: dict[str, ValidationValue]
    test: dict[str, dict[str, Value]]
    averaging: dict[str, dict[str, ComparedValue]]
    criteria: Criteria
    overtraining: Overtraining
    models: dict[str, str]
    class_models: NotRequired[dict[str, dict[str, str]]]
    nested: NotRequired[dict[str, ValidationValue]]
    variables: NotRequired[list[str]]
    selection: NotRequired[SelectionRecord]
    combination: NotRequired[CombinationRecord]
    categories: NotRequired[dict[str, "MethodSummary"]]


class Timing(TypedDict):
    training_seconds: float
    scoring_microseconds: float
    categories: NotRequired[dict[str, "Timing"]]


class Outline(TypedDict):
    """What is known before the first fit. `study` is the study file."""

    study: dict[str, Any]
    events: EventsRecord
    fits: dict[str, int]


class Summary(Outline):
    """The run directory adds the key `format`."""

    warnings: list[str]
    failures: NotRequired[dict[str, str]]
    methods: dict[str, MethodSummary]
    comparison: Comparison
    timing: dict[str, Timing]
    versions: dict[str, str]


# What a run needs to compare itself with a stored one. A * stands for every key.
_METHOD_KEYS = ("parameters", "validation", "test", "overtraining", "models", "search")
_KEYS = (
    *layout.STUDY_KEYS,
    *("events.fingerprint", "comparison.ranking", "versions.tmvacv", "warnings"),
    *(f"methods.*.{key}" for key in _METHOD_KEYS),
)


def read_summary(directory: Path) -> Summary:
    summary: Summary = layout.read_json(directory / layout.SUMMARY, _KEYS)
    layout.require(
        directory / layout.SUMMARY, summary, [f"methods.*.validation.{task_of(summary).reference_metric}.folds"]
    )
    return summary


def summary_text(summary: Summary) -> bytes:
    return (json.dumps(summary, indent=1, allow_nan=False) + "\n").encode()


def task_of(outline: Outline) -> Task:
    return task_from(outline["study"]["events"])


def is_by_element(outline: Outline) -> bool:
    return bool(outline["study"]["events"].get("rows") == "element")


def model_paths(method: MethodSummary) -> list[str]:
    """All of its files, those of each category and for each class against the rest too."""
    own = [path for paths in (method["models"], *method.get("class_models", {}).values()) for path in paths.values()]
    return own + [path for part in method.get("categories", {}).values() for path in model_paths(part)]


def parts_of(method: MethodSummary) -> list[MethodSummary]:
    """Those with options and members of their own: its categories, or else itself."""
    return list(method.get("categories", {}).values()) or [method]


def variables_of(summary: Summary, method: str) -> list[str]:
    return summary["methods"][method].get("variables", summary["events"]["variables"])


def category_summary(summary: Summary, name: str) -> Summary:
    """As if the category had been a study of its own."""
    events = {key: value for key, value in summary["study"]["events"].items() if key != "categories"}
    return {
        **summary,
        "study": summary["study"] | {"events": events},
        "events": summary["events"]["categories"][name],
        "methods": {method: record["categories"][name] for method, record in summary["methods"].items()},
        "comparison": summary["comparison"]["categories"][name],
        "timing": {method: record["categories"][name] for method, record in summary["timing"].items()},
    }


def class_shares(outline: Outline) -> dict[str, Shares]:
    return task_of(outline).records_by_class(outline["events"])


def ranked_methods(summary: Summary) -> dict[str, MethodSummary]:
    return {name: summary["methods"][name] for name in summary["comparison"]["ranking"]}


def trainings(summary: Summary) -> dict[str, MethodSummary]:
    """The ranked methods, or with categories each of them in each, under a title."""
    return {
        f"{name} in {category}" if category else name: part
        for name, method in ranked_methods(summary).items()
        for category, part in method.get("categories", {"": method}).items()
    }
