"""What every engine declares, and what it is given."""

import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from tmvacv.errors import InputError
from tmvacv.events.table import Events
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.family import Options
from tmvacv.options.ranges import Tunable
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TWO_CLASSES, TwoClasses

# For each option that an engine honours: the values that it honours, or None for all.
Honoured = Mapping[str, tuple[Any, ...] | None]


@dataclass(frozen=True, eq=False)
class Training:
    """The events of one fit: some `rows` of a `table` of transformed float32 inputs, with labels and training weights.

    identity: equal for equal arrays, so that an engine may keep what it derives from them.
    threads: how many it may use; they must not change the result.
    integers: the columns to treat as whole numbers.
    target: that of a regression.
    spectator: for a setting with a flatness loss, its values, with NaN where it has none, and the physical weights.
    yields: the sum of physical weights that these rows lead one to expect in the whole sample, for each label.
    """

    table: Array
    rows: Array
    label: Array
    weight: Array
    seed: int
    identity: bytes = b""
    threads: int = 1
    integers: tuple[int, ...] = ()
    task: Task = TWO_CLASSES
    target: Array | None = None
    spectator: tuple[Array, Array] | None = None
    yields: tuple[float, ...] = ()

    @functools.cached_property
    def x(self) -> Array:
        """The inputs, as a copy."""
        return self.table[self.rows]

    @functools.cached_property
    def target_scale(self) -> tuple[float, float]:
        """The target's standard deviation and its mean."""
        assert self.target is not None
        mean = float(np.average(self.target, weights=np.abs(self.weight)))
        return math.sqrt(np.average(np.square(self.target - mean), weights=np.abs(self.weight))) or 1.0, mean

    @functools.cached_property
    def truth(self) -> Array:
        """The labels, or the target with a mean of 0 and a width of 1. Its unit must not matter to the options."""
        return self.label if self.target is None else (self.target - self.target_scale[1]) / self.target_scale[0]


class Staged(NamedTuple):
    """An option whose smaller values one training passes through.

    reach: how many times the best value so far it is worth going on to. points: of a range, to score.
    """

    option: str
    default: Any
    reach: float
    points: int


class Engine:
    """Trains one type of classifier. A subclass gives `name`, `kind` and `fit`, and what differs from the defaults.

    Every study imports the engines' files, so an engine imports a slow library only when it trains.
    """

    name: str  # as a method's `engine` gives it
    kind: str  # the method's type
    tasks: tuple[type[Task], ...] = (TwoClasses,)  # without SeveralClasses, it learns each against the rest
    library: str | None = None  # an optional package that it needs
    options: Honoured | None = None  # any other is refused by name; None honours all
    untunable: tuple[str, ...] = ()  # options that it rounds, so that their optimum would mean nothing
    staged: Staged | None = None  # with one it also has `stages`, and its searches are pruned by default
    bins_integers = False  # whether each value of an integer variable gets a bin of its own
    flattens = False  # whether it honours a setting's flatness
    cuts_on_a_grid = False  # whether its nCuts cuts are spread evenly over an input's range
    needs_moderate_inputs = False  # whether inputs of extreme magnitude must be rescaled for it
    needs_read_back = True  # whether a stock Reader must confirm its files in every study
    uses_root = False

    def start(self) -> None:
        """Load what it needs, so that the first fit of a process is timed like the others."""

    def fit(self, setting: Setting, training: Training) -> WeightFile:
        """The trained classifier. The file calls the inputs v0, v1, ..."""
        raise NotImplementedError

    def stages(self, setting: Setting, training: Training, values: Sequence[Any], x: Array) -> Iterator[Array]:
        """The scores of `x` for each of the rising `values` of the staged option, from one training."""
        raise NotImplementedError

    def check(self, options: Options) -> None:
        """Refuse the options that it cannot honour, among those of a setting that have an effect."""
        if self.options is None:
            return
        for name, value in options.items():
            if name not in self.options:
                remedy = "remove it, or use engine: tmva"
                raise InputError(f"the {self.name} engine cannot honour this option; {remedy}", name)
            if (allowed := self.options[name]) and value not in allowed:
                remedy = f"choose {' or '.join(map(str, allowed))}, or use engine: tmva"
                raise InputError(f"the {self.name} engine cannot honour {value}; {remedy}", name)

    def check_search(self, given: Options) -> None:
        for name in self.untunable:
            if isinstance(given.get(name), Tunable):
                remedy = "give one value, or use engine: tmva"
                raise InputError(f"the {self.name} engine rounds it too coarsely to tune; {remedy}", name)

    def memory(self, events: int) -> int:
        """The bytes for a fit to this many events, where that is more than a few copies of them."""
        return 0

    def check_memory(self, events: int, limit: int | None = None) -> None:
        """Refuse a fit that needs more than `limit` bytes, by default this machine's free memory."""

    def integer_columns(self, setting: Setting, events: Events, rows: Array) -> tuple[int, ...]:
        """The integer variables that a training on these rows can treat as such."""
        return tuple(j for j, variable in enumerate(events.variables) if variable.is_integer and self.bins_integers)

    def once_misread_columns(self, events: Events) -> tuple[int, ...]:
        """The inputs that a release trained wrongly on. They enter the key, so that its fits are not reused."""
        return ()
