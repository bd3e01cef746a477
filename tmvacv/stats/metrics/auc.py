"""The area under the ROC curve."""

import itertools
import re
import statistics
from collections.abc import Sequence
from typing import ClassVar, Self

import numpy as np

from tmvacv.errors import InputError, suggest
from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TwoClasses

NEARLY_PERFECT = 0.99  # an AUC above this is suspect


class AreaUnderCurve(BuiltIn):
    """Ties count half. The influences are DeLong's placements.

    With several classes it is the mean over each class against the rest. The argument "a" takes only that class, and
    "a/b" takes it against the class b. The score is always the first class's output.
    """

    family = "auc"
    tasks: ClassVar[tuple[type[Task], ...]] = (TwoClasses, SeveralClasses)
    reported = (None,)
    argument: str | None

    @classmethod
    def parse(cls, given: str, argument: str | None) -> Self:
        if argument is None:
            return cls()
        if not re.fullmatch(r"\w+(/\w+)?", names := argument.replace(" ", "")):
            raise InputError(f'auc takes no number, only a class or two as in auc@charm/light; got "{given}"')
        return cls(names)

    @classmethod
    def stored(cls, argument: str | None) -> Self:
        return cls(argument)

    @property
    def _names(self) -> list[str]:
        return self.argument.split("/") if self.argument else []

    @property
    def title(self) -> str:
        if not self._names:
            return "AUC"
        signal, background = [*self._names, "the rest"][:2]
        return f"AUC of {signal} against {background}"

    def check(self, task: Task) -> None:
        if self._names and not isinstance(task, SeveralClasses):
            raise InputError(f"{self.name} names a class, which is for several classes; write auc")
        for name in self._names:
            if name not in task.classes:
                raise InputError(f'{self.name}: there is no class "{name}"; {suggest(name, task.classes)}')
        if len(set(self._names)) < len(self._names):
            raise InputError(f"{self.name} sets a class against itself")

    def curves(self, classes: Sequence[str]) -> list[tuple[int, ...]]:
        """The ROC curves whose areas are averaged. Each is a signal's label, and any one background's."""
        return [tuple(map(classes.index, self._names))] if self._names else [(i,) for i in range(len(classes))]

    def value(self, events: Scored) -> float:
        if events.classes:
            return statistics.fmean(_area(events.against(*labels)[0]) for labels in self.curves(events.classes))
        return _area(events)

    def measure(self, events: Scored) -> Measured:
        if not events.classes:
            return _measured(events)
        curves, total, influence = self.curves(events.classes), 0.0, np.zeros(len(events.label))
        for labels in curves:
            two, rows = events.against(*labels)
            area, moves = _measured(two)
            total += area
            influence[rows] += moves
        return total / len(curves), influence / len(curves)

    def freedom(self, events: Scored) -> float:
        return events.against(*self.curves(events.classes)[0])[0].freedom() if self._names else events.freedom()


class PairAreaUnderCurve(AreaUnderCurve):
    """The mean over all pairs of classes, each both ways round (Hand and Till). The classes' sizes do not enter."""

    family = "pair_auc"
    title = "AUC of pairs"
    tasks = (SeveralClasses,)

    @classmethod
    def parse(cls, given: str, argument: str | None) -> Self:
        if argument is not None:
            raise InputError(f'is the mean over all pairs; for one pair write auc@a/b, and not "{given}"')
        return cls()

    def curves(self, classes: Sequence[str]) -> list[tuple[int, ...]]:
        return list(itertools.permutations(range(len(classes)), 2))


def _area(events: Scored) -> float:
    curve = events.curve
    return float((np.diff(curve.signal) * (1 - _halfway(curve.background))).sum())


def _measured(events: Scored) -> Measured:
    curve, value = events.curve, _area(events)
    placements = np.column_stack([_halfway(curve.signal), 1 - _halfway(curve.background)]).ravel()
    return value, events.share * (placements[2 * (curve.point - 1) + events.is_signal] - value)


def _halfway(efficiency: Array) -> Array:
    return (efficiency[1:] + efficiency[:-1]) / 2


AUC = AreaUnderCurve()
