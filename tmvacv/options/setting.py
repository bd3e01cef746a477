"""One classifier with a value for each of its options."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from tmvacv.options.ranges import described
from tmvacv.options.transforms import Step
from tmvacv.stats.scales import Scale
from tmvacv.tasks.task import Task

COMBINATION = "Combination"


class Flatness(NamedTuple):
    """The spectator that the background's score should not depend on, and the λ of that term of the loss."""

    spectator: str
    strength: float


@dataclass(frozen=True)
class Setting:
    """Everything about a classifier that decides its training. `options` has no VarTransform."""

    kind: str
    engine: str
    options: dict[str, Any]
    steps: tuple[Step, ...]
    negative_weights: str
    scale: Scale
    flatness: Flatness | None = None

    def is_against_rest(self, task: Task) -> bool:
        """Whether it trains a classifier of two classes for each of several."""
        return bool(task.outputs) and not (self.scale.is_merged or self.is_combination)

    @property
    def is_combination(self) -> bool:
        return self.kind == COMBINATION

    @property
    def parameters(self) -> dict[str, Any]:
        """TMVA's options, as the summary gives them."""
        chain = {"VarTransform": ",".join(map(str, self.steps))} if self.steps else {}
        return {name: described(value) for name, value in self.options.items()} | chain
