"""What every metric offers."""

from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np

from tmvacv.errors import InputError
from tmvacv.stats.scales import Scale
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Estimate, Fitted
from tmvacv.support import values
from tmvacv.support.values import Array
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TwoClasses

Measured = tuple[float, Array]  # a value, and each event's influence φ on it; its variance is Σφ²


class BaseMetric:
    """The defaults suit a metric that needs only the order of the scores, and fits nothing.

    needs_fitting: whether it chooses something, such as a cut. Its validation value is then optimistic.
    has_a_best_end: whether more of it, or less, is always better. If not, nothing can be tuned on it.
    """

    tasks: ClassVar[tuple[type[Task], ...]] = (TwoClasses,)
    needs_fitting: ClassVar[bool] = False
    has_a_best_end: ClassVar[bool] = True

    def check(self, task: Task) -> None:
        """Refuse a task of one of its kinds, if it does not fit after all."""

    def applies_to(self, scale: Scale) -> bool:
        return True

    def fitted_to(self, events: Scored) -> Self:
        """The metric with its choice made on these validation events, and fixed for the test set."""
        return self

    @property
    def fitted(self) -> Fitted:
        """What `fitted_to` has chosen, as the summary gives it beside each value."""
        return {}

    def events_at_working_point(self, label: Array, weight: Array) -> float:
        """The effective number of events that decide the value, if these are only some of all."""
        return np.inf


@dataclass(frozen=True)
class BuiltIn(BaseMetric):
    """A metric that a study names as `family` or `family@argument`. A subclass gives `family` and `measure`.

    Its name must say all that it depends on, because cached trials are found by that.
    reported: the arguments with which every study reports it; None stands for no argument.
    may_be_redefined: whether a user's metric may have its name, as programs older than the metric do.
    """

    family: ClassVar[str]
    maximize: ClassVar[bool] = True
    reported: ClassVar[tuple[float | None, ...]] = ()
    may_be_redefined: ClassVar[bool] = False

    argument: float | str | None = None

    def measure(self, events: Scored) -> Measured:
        raise NotImplementedError

    @classmethod
    def parse(cls, given: str, argument: str | None) -> Self:
        """From the user's text, and the part of it after any @."""
        if argument is not None:
            raise InputError(f'{cls.family} takes no number, got "{given}"')
        return cls()

    @classmethod
    def stored(cls, argument: str | None) -> Self:
        """From a name in a summary, which needs no check."""
        return cls(argument and float(argument))

    @classmethod
    def with_number(cls, argument: str, **bounds: float) -> Self:
        """It keeps the digits that the metric's name has, so that the name gives the same metric again."""
        return cls(float(f"{values.number(argument, '', **bounds):g}"))

    @property
    def name(self) -> str:
        if self.argument is None:
            return self.family
        return f"{self.family}@{self.argument if isinstance(self.argument, str) else format(self.argument, 'g')}"

    @property
    def title(self) -> str:
        """For tables and plots."""
        return self.name.replace("_", " ")

    def value(self, events: Scored) -> float:
        return self.measure(events)[0]

    def estimate(self, events: Scored) -> Estimate:
        value, influence = self.measure(events)
        return Estimate(value, events.per_unit(influence), self.freedom(events), events.rounding)

    def freedom(self, events: Scored) -> float:
        """The degrees of freedom of the error."""
        return events.freedom()
