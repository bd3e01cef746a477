"""Several classes, with an output for each."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from tmvacv.errors import InputError
from tmvacv.support import values
from tmvacv.tasks.task import Task

MOST_CLASSES = 20


def class_name(text: str) -> str:
    """From a tree's name or the like, with _ for each character that a class's name cannot have."""
    return re.sub(r"\W", "_", text, flags=re.ASCII)


class SeveralClasses(Task):
    """A class's label is its place among the names."""

    name = "several classes"
    analysis_type = "Multiclass"
    reference_metric = "auc"
    main_metrics = ("auc", "cross_entropy", "error_rate")

    def __init__(self, names: Iterable[str]) -> None:
        self.outputs = tuple(names)
        self.classes = {name: label for label, name in enumerate(self.outputs)}

    @classmethod
    def parse(cls, given: Any) -> "SeveralClasses":
        """From a user's names."""
        names = values.listed(given)
        if not 2 <= len(names) <= MOST_CLASSES:
            raise InputError(f"expected 2 to {MOST_CLASSES} classes, got {len(names)}", "classes")
        return cls(values.plain_names(names, "class", "part of a branch's name", "classes"))

    @property
    def tmva_classes(self) -> Mapping[str, int]:
        return self.classes

    @property
    def written_labels(self) -> Mapping[str, int]:
        """Names such as 0, 4 and 5 are meant as the label's values, and not as their places."""
        are_numbers = all(re.fullmatch(r"0|[1-9]\d{0,8}", name) for name in self.outputs)
        return {name: int(name) for name in self.outputs} if are_numbers else self.classes

    def records_by_class(self, record: Mapping[str, Any]) -> dict[str, Any]:
        return dict(record["classes"])

    def class_entries(self, by_class: Mapping[str, Any]) -> dict[str, Any]:
        return {"classes": dict(by_class)}  # apart from the record's own keys, as the names are the user's
