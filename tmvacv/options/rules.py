"""What options do to each other. Each family has a table of these rules, which follow TMVA's training code."""

import string
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from tmvacv.options.ranges import Tunable, landmarks, middle
from tmvacv.support import values
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.task import Task

Pick = Callable[[str, Tunable], Any]
Condition = Callable[["Choices"], Any]


@dataclass(frozen=True)
class Idle:
    """The options in `names`, separated by spaces, do not change the score where `when` holds.

    why: ends the sentence "X has no effect ..."; in every rule {Name} is that option's value, and
        {facts.events} one of the Facts.
    left_out: TMVA is not given them, and a range that is never drawn is refused. Otherwise it gets the value,
        or the middle of the range. Changing this for a rule changes the keys of cached fits.
    as_if: the value that TMVA goes by, if not its default. Giving that value earns no warning.
    silent: no single value earns a warning, only a range.
    """

    names: str
    why: str
    when: Condition = lambda _: True
    _: KW_ONLY
    left_out: bool = False
    as_if: Any = None
    silent: bool = False


@dataclass(frozen=True)
class Fault:
    """Where `when` holds the training hangs, crashes or gives no usable score, because of the option `name`.

    hangs: it is refused even if only some trials meet it.
    """

    name: str
    problem: str
    when: Condition
    hangs: bool = False


@dataclass(frozen=True)
class Caveat:
    """What the user should be told before a training where `when` holds."""

    text: str
    when: Condition


Rule = Idle | Fault | Caveat


@dataclass(frozen=True)
class Facts:
    """What the rules need to know beyond the options. `class_sizes` are the events in one training.

    figure_of_merit: the metric of the search, if that is the significance after one cut.
    """

    variables: int
    class_sizes: tuple[int, ...]
    balance: bool
    negative_weights: bool
    fast: bool
    score: str | None
    task: Task
    is_flat: bool = False
    figure_of_merit: str | None = None

    @property
    def is_regression(self) -> bool:
        return isinstance(self.task, Regression)

    @property
    def has_several_classes(self) -> bool:
        return isinstance(self.task, SeveralClasses)

    @property
    def events(self) -> int:
        return sum(self.class_sizes)


class Choices:
    """The options of one training. A tuned one is picked when it is first read, and only if it has an effect.

    So a rule for a tuned option reads the options that decide over it. Where two decide over each
    other, one of the rules must use `always`, which picks nothing.
    """

    def __init__(
        self,
        given: Mapping[str, Any],
        defaults: Mapping[str, Any],
        idle: Mapping[str, Iterable[Idle]],
        facts: Facts,
        pick: Pick,
    ) -> None:
        self.given, self.facts = given, facts
        self._defaults, self._idle, self._pick = defaults, idle, pick

    def __getitem__(self, name: str) -> Any:
        """The value that TMVA gets, or its default."""
        if name not in self.given or self.is_left_out(name):
            return self._defaults[name]
        picked = tuple(self._value(name, axis, item) for axis, item in parts(name, self.given[name]))
        return picked if isinstance(self.given[name], tuple) else picked[0]

    def _value(self, name: str, axis: str, item: Any) -> Any:
        if not isinstance(item, Tunable):
            return item
        return middle(item) if self.idle(name) else self._pick(axis, item)

    def always(self, name: str, test: Callable[[Any], Any]) -> bool:
        """Whether every value that the option is given passes the test."""
        given = self.given.get(name, self._defaults[name])
        return all(map(test, landmarks(given) if isinstance(given, Tunable) else values.listed(given)))

    def idle(self, name: str) -> Idle | None:
        """The first rule that takes the option's effect away."""
        return next((rule for rule in self._idle.get(name, ()) if rule.when(self)), None)

    def is_left_out(self, name: str) -> bool:
        return any(rule.left_out and rule.when(self) for rule in self._idle.get(name, ()))

    def for_training(self) -> dict[str, Any]:
        return {name: self[name] for name in self.given if not self.is_left_out(name)}

    def filled(self, text: str) -> str:
        names = {field.partition(".")[0] for _, field, _, _ in string.Formatter().parse(text) if field}
        return text.format(facts=self.facts, **{name: self[name] for name in names - {"facts"}})


def parts(name: str, value: Any) -> list[tuple[str, Any]]:
    """The axes that an option can have, and what each is given. One element of a list is "GammaList[2]"."""
    if isinstance(value, tuple):
        return [(f"{name}[{index}]", item) for index, item in enumerate(value)]
    return [(name, value)]
