"""A combination of other methods. It has no options: its weights are fitted."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from tmvacv.options.family import Family
from tmvacv.options.rules import Rule
from tmvacv.options.setting import COMBINATION
from tmvacv.options.types import Option


class Combination(Family):
    kind = COMBINATION
    option_types: ClassVar[Mapping[str, Option]] = {}
    hints: ClassVar[Mapping[str, str]] = dict.fromkeys(["methods", "members"], "of")
    refused: ClassVar[Mapping[str, str]] = {
        "weights": "they are fitted on the out-of-fold scores; remove the key",
        "vartransform": "a Combination takes that of its methods; give it to them",
    }

    def rules(self, given: Sequence[str]) -> list[Rule]:
        return []
