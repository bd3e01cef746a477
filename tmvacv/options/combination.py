"""A combination of other methods. It has no options: its weights are fitted."""

from collections.abc import Mapping, Sequence
from typing import ClassVar

from tmvacv.errors import InputError
from tmvacv.options.family import Family
from tmvacv.options.rules import Rule
from tmvacv.options.setting import COMBINATION
from tmvacv.options.types import Option


class Combination(Family):
    kind = COMBINATION
    option_types: ClassVar[Mapping[str, Option]] = {}
    refused: ClassVar[Mapping[str, str]] = {
        "weights": "they are fitted on the out-of-fold scores; remove the key",
        "vartransform": "a Combination takes that of its methods; give it to them",
    }

    def option(self, name: str) -> tuple[str, Option]:
        raise InputError(self.refused.get(name.lower(), 'a Combination has only the key "of", which lists its methods'))

    def rules(self, given: Sequence[str]) -> list[Rule]:
        return []
