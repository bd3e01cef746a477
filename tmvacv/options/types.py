"""The types of TMVA options.

TMVA reads `NTrees=abc` as 0 and stops a value at its first space, all without a word, so every
value is checked and rewritten here.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from tmvacv.errors import InputError, inside
from tmvacv.options.ranges import Choice, Range
from tmvacv.support import values


@dataclass(frozen=True)
class Option:
    """`convert` checks one value. A `listed` option takes several, each of which may be tuned.

    start: a pattern for the part of a value that TMVA reads, if it ignores what follows.
    """

    convert: Callable[[Any], Any]
    numeric: bool = False
    listed: bool = False
    words: tuple[str, ...] = ()
    start: str = ""

    def check(self, given: Any) -> Any:
        """The value, range or choice with every value in it converted."""
        if isinstance(given, Choice):
            if any(isinstance(item, Range | Choice) for item in given.choices):
                raise InputError("a choice lists plain values, not ranges or choices")
            return Choice(choices=list(dict.fromkeys(self.check(item) for item in given.choices)))
        if self.listed and not isinstance(given, Range):
            items = given.strip(" ,").split(",") if isinstance(given, str) else values.listed(given)
            single = Option(self.convert, self.numeric)
            return tuple(single.check(item) for item in items or [None])
        if isinstance(given, Range):
            return self._range(given)
        if isinstance(given, list | tuple):
            raise InputError(f"expected one value, got {list(given)}; to try several, make them choices")
        return self.convert(given)

    def _range(self, given: Range) -> Range:
        low, high = (self.convert(end) if self.numeric else "" for end in (given.low, given.high))
        if isinstance(low, str) or isinstance(high, str):
            raise InputError("takes no range, as its values are not numbers; list them as choices")
        with inside("step"):
            kind = values.whole if isinstance(low, int) else values.number
            step = None if given.step is None else kind(str(given.step).removesuffix("%"))
        return Range(low, high, log=given.log, step=step)


def whole(**bounds: float) -> Option:
    bounds = {"at_most": 2**31 - 1} | bounds
    return Option(lambda value: values.whole(value, "", **bounds), numeric=True, start=r"[+-]?\d+")


def number(**bounds: float) -> Option:
    start = r"[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?"
    return Option(lambda value: values.number(value, "", **bounds), numeric=True, start=start)


def word(*words: str) -> Option:
    return Option(lambda value: values.one_of(value, words), words=words)


def _text(value: Any) -> str:
    text = "".join(values.text(str(value) if isinstance(value, int | float) else value).split())
    if ":" in text:
        raise InputError(f'"{text}" holds a colon, which ends an option in TMVA')
    return text


FLAG = Option(values.flag)
TEXT = Option(_text)

COMMON = {
    "V": FLAG,
    "H": FLAG,
    "VerbosityLevel": word("Default", "Debug", "Verbose", "Info", "Warning", "Error", "Fatal"),
    "VarTransform": Option(lambda value: "None" if value in (None, "") else _text(value)),
    "CreateMVAPdfs": FLAG,
    "IgnoreNegWeightsInTraining": FLAG,
}


def as_string(options: Mapping[str, Any]) -> str:
    return ":".join(f"{name}={as_text(value)}" for name, value in options.items())


def as_text(value: Any) -> str:
    return ",".join(map(as_text, value)) if isinstance(value, tuple | list) else str(value)
