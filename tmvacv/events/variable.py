"""Variables in TMVA's notation: an expression, or `name := expression`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from tmvacv.errors import InputError
from tmvacv.support import values


@dataclass(frozen=True)
class Variable:
    """`is_integer`: whether it has TMVA's type 'I'."""

    name: str
    expression: str
    is_integer: bool = field(default=False, compare=False)

    def __str__(self) -> str:
        """The text to give to Reader::AddVariable."""
        return self.name if self.name == self.expression else f"{self.name} := {self.expression}"


def outside_quotes(pattern: str, replacement: str, text: str) -> str:
    """Replace a pattern in an expression, but leave its text constants as they are."""
    return re.sub(f'("[^"]*")|{pattern}', lambda found: found[1] or replacement, text)


def expression(value: object, place: str) -> str:
    """A formula on one line, with the slips caught that ROOT reports badly or not at all."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        return repr(value)
    if hasattr(value, "GetTitle"):  # a TCut
        value = str(value.GetTitle()) or "1"
    text = outside_quotes(r"\s+", " ", values.text(value, place))
    if mark := re.search(r"[\x00-\x1f]", text):
        raise InputError(f"{text!r} has the control character {mark[0]!r}, which a weight file cannot keep", place)
    bare = re.sub(r'"[^"]*"', "", text)
    if bare.count("(") != bare.count(")") or bare.count("[") != bare.count("]"):
        raise InputError(
            f'"{text}" has unbalanced brackets; in a YAML list, put quotes around an expression with a comma', place
        )
    return text


def optional_expression(value: object, place: str) -> str | None:
    return None if value in (None, "") else expression(value, place)


def find_variable(text: str, variables: Sequence[Variable]) -> int | None:
    """The index of the one with this name or expression."""
    spellings = ({each.replace(" ", "") for each in (v.name, v.expression, str(v))} for v in variables)
    return next((index for index, known in enumerate(spellings) if text.replace(" ", "") in known), None)


def parse_variables(given: object, place: str) -> tuple[Variable, ...]:
    variables = []
    for index, item in enumerate(values.listed(given)):
        here = f"{place}[{index}]"
        text = expression(str(item) if isinstance(item, Variable) else item, here)
        name, named, formula = (part.strip() for part in text.partition(":="))
        if named and not (re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII) and formula):
            raise InputError(f'expected name := expression with a plain name, got "{text}"', here)
        variables.append(Variable(name, formula or name))
    _refuse_repeats(variables, place)
    return tuple(variables)


def _refuse_repeats(variables: Sequence[Variable], place: str) -> None:
    # TMVA finds a variable by its name or its expression, with spaces removed.
    seen: dict[str, Variable] = {}
    for variable in variables:
        spellings = {variable.name.replace(" ", ""), variable.expression.replace(" ", "")}
        for spelling in sorted(spellings & seen.keys()):
            raise InputError(f'"{variable}" repeats "{seen[spelling]}"; remove or rename one', place)
        seen |= dict.fromkeys(spellings, variable)
