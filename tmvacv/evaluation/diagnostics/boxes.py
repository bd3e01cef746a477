"""The boxes of a bump hunter as TCut strings, and the efficiencies of the first one, the first two, and so on."""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NotRequired, TypedDict

import numpy as np

from tmvacv.evaluation.diagnostics.diagnostic import Diagnostic, Subject
from tmvacv.events.table import Events
from tmvacv.jobs.job import unpack
from tmvacv.methods.method import Method
from tmvacv.models.against_rest import files_by_class
from tmvacv.models.boxes import Box, lowest_score, read_boxes
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.textbook import BumpHunter
from tmvacv.stats.formats import starred
from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Value
from tmvacv.support.printing import Table

_SIDES = {"signal_efficiency": True, "background_efficiency": False}


class BoxRecord(TypedDict):
    """One box of the best member. The efficiencies are those of this box and the earlier ones, joined by "or".

    validation: with each member's own boxes. unseen: with these, on the test set, or else on the member's own fold.
    signal: with several classes, the one that the box is for.
    """

    cut: str
    number: int
    validation: dict[str, Value]
    unseen: dict[str, Value]
    signal: NotRequired[str]


@dataclass(frozen=True)
class _Efficiency(BuiltIn):
    """Of a fixed cut on the output for the class `label`: in that class, or in all the others."""

    family = "efficiency"

    cut: float = 0.0
    label: int = 1
    of_signal: bool = True

    def measure(self, events: Scored) -> Measured:
        passes = (events.score[:, self.label] if events.classes else events.score) >= self.cut
        weight = events.weight * ((events.label == self.label) == self.of_signal)
        value = float(weight @ passes / weight.sum())
        return value, weight / weight.sum() * (passes - value)


class Boxes(Diagnostic[list[BoxRecord]]):
    key = "boxes"

    def applies_to(self, method: Method) -> bool:
        return isinstance(method.family, BumpHunter)

    async def measure(self, subject: Subject) -> list[BoxRecord]:
        trained, records = subject.trained, []
        file = WeightFile.parse(unpack(trained.members[trained.best].fit.xml))
        _, rows = self.folds.members[trained.best].seen_and_unseen(self.folds.test)
        unseen = trained.scored(rows, trained.best_scores) if len(rows) else None
        was_chosen_there = not len(self.folds.test) and (trained.is_tuned or len(trained.members) > 1)
        for name, own in (files_by_class(file) or {"signal": file}).items():
            for number, box in enumerate(read_boxes(own), 1):
                record = BoxRecord(cut=_tcut(box, trained.view.events), number=number, validation={}, unseen={})
                for key, of_signal in _SIDES.items():
                    metric = _Efficiency(None, lowest_score(number), self.events.task.classes[name], of_signal)
                    record["validation"][key] = {**subject.validation.value(metric), "optimistic": trained.is_tuned}
                    if unseen:
                        record["unseen"][key] = {**metric.estimate(unseen).record(), "optimistic": was_chosen_there}
                records.append({**record, "signal": name} if self.events.task.outputs else record)
        return records

    @classmethod
    def table(cls, records: Mapping[str, list[BoxRecord]], metric: str, full: bool) -> Table:
        rows, cuts = [], []
        for method, boxes in records.items():
            for box in boxes:
                stem = "_".join([*method.split(), *filter(None, [box.get("signal")])])
                joined = {1: "1", 2: "1 or 2"}.get(box["number"], f"1 to {box['number']}")
                efficiencies = [values.get(key) for values in (box["validation"], box["unseen"]) for key in _SIDES]
                title = f"{method}, for {box['signal']}" if "signal" in box else method
                rows.append([title, joined, *map(starred, efficiencies)])
                cuts.append(f"TCut {stem}_{box['number']} = {json.dumps(box['cut'], ensure_ascii=False)};")
        head = ["efficiency", "in box", "sig, validation", "bkg, validation", "sig, these cuts", "bkg, these cuts"]
        notes = [
            "validation: each fold in the boxes that were found without it",
            "these cuts: those of the best member, below, on the test set or else on its own fold; join them with ||",
            'in the other tables these cuts are "best", and the average is a mean over several selections',
        ]
        return Table(head, rows, notes=notes + cuts, left=2)


def _tcut(box: Box, events: Events) -> str:
    """It treats a missing value as the model treats the placeholder."""
    terms, missing = [], np.float32(np.nan if events.missing is None else events.missing)
    for j, cut, is_lower in box:
        operand = events.variables[j].expression
        if events.missing is not None and "[" in operand:  # an absent element would fail the other side of a || too
            operand = f"Alt$({operand},{_number(missing)})"
        elif not re.fullmatch(r"[\w.]+(\[\d+\])*", operand):
            operand = f"({operand})"
        takes_missing = all((missing >= np.float32(face.cut)) == face.is_lower for face in box if face.variable == j)
        if takes_missing and (events.x[:, j] == missing).any():  # a NaN fails every comparison
            terms.append(f"!({operand} {'<' if is_lower else '>='} {_number(np.float32(cut))})")
        else:
            terms.append(f"{operand} {'>=' if is_lower else '<'} {_number(np.float32(cut))}")
    return " && ".join(terms)


def _number(value: np.float32) -> str:
    """A TCut compares doubles. The short form serves unless a float32 on the cut is below it."""
    return (str(value) if float(str(value)) <= float(value) else repr(float(value))).removesuffix(".0")
