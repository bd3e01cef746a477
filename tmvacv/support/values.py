"""Checked conversion of the values that users give, as Python objects or as text."""

import math
import numbers
import re
from collections.abc import Iterable, KeysView, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from tmvacv.errors import InputError, suggest

Array = NDArray[Any]
T = TypeVar("T")

LONGEST_NAME = 40

_FLAGS = dict.fromkeys(["true", "ktrue", "t", "yes", "on", "1"], True) | dict.fromkeys(
    ["false", "kfalse", "f", "no", "off", "0"], False
)


def shown(value: object) -> str:
    """A value as a message quotes it."""
    text = f'"{value}"' if isinstance(value, str) else "nothing" if value is None else str(value)
    return text if len(text) <= 200 else text[:200] + "..."


def number(
    value: object,
    place: str = "",
    *,
    at_least: float | None = None,
    above: float | None = None,
    at_most: float | None = None,
    below: float | None = None,
) -> float:
    result = _as_float(value)
    if not math.isfinite(result):
        remedy = "; write decimals with a point" if isinstance(value, str) and "," in value else ""
        raise InputError(f"expected a number, got {shown(value)}{remedy}", place)
    for bound, words, holds in (
        (at_least, "at least", result.__ge__),
        (above, "above", result.__gt__),
        (at_most, "at most", result.__le__),
        (below, "below", result.__lt__),
    ):
        if bound is not None and not holds(bound):
            raise InputError(f"must be {words} {bound:.10g}, got {result:.10g}", place)
    return result


def whole(value: object, place: str = "", **bounds: float) -> int:
    if not _as_float(value).is_integer():
        raise InputError(f"expected a whole number, got {shown(value)}", place)
    return int(number(value, place, **bounds))


def _as_float(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, str | numbers.Real):
        return math.nan
    try:
        return float(value)
    except (ValueError, OverflowError):
        return math.nan


def flag(value: object, place: str = "") -> bool:
    try:
        return _FLAGS[str(value).strip().lower()]
    except KeyError:
        raise InputError(f"expected true or false, got {shown(value)}", place) from None


def text(value: object, place: str = "") -> str:
    if not isinstance(value, str) or not value.strip():
        raise InputError(f"expected text, got {shown(value)}", place)
    return value.strip()


def one_of(value: object, allowed: Iterable[str], place: str = "") -> str:
    """The allowed spelling of `value`, in whatever letter case it was given."""
    spellings = {name.lower(): name for name in allowed}
    key = str(value).strip().lower()
    if key not in spellings:
        raise InputError(f"{shown(value)} is not known; {suggest(key, spellings.values())}", place)
    return spellings[key]


def plain_names(given: Iterable[object], what: str, becomes: str, place: str) -> list[str]:
    """Names that are safe in a file's or a branch's name. `what` they are of, and what each `becomes`."""
    names = [str(name) for name in given]
    for index, name in enumerate(names):
        if not re.fullmatch(rf"\w{{1,{LONGEST_NAME}}}", name, re.ASCII):
            raise InputError(f"{shown(name)} becomes {becomes}; use up to {LONGEST_NAME} letters, digits and _", place)
        if name.lower() in map(str.lower, names[:index]):  # some file systems ignore the case
            raise InputError(f'has "{name}" twice; give each {what} its own name', place)
    return names


def instance(value: object, kind: type[T], place: str) -> T:
    if not isinstance(value, kind):
        raise InputError(f"expected an object of tmvacv's type {kind.__name__}, got {shown(value)}", place)
    return value


def listed(value: Any) -> list[Any]:
    """One thing or several, as a list."""
    if value is None:
        return []
    if isinstance(value, str) or not (isinstance(value, Sequence | KeysView) or _is_vector(value)):
        return [value]
    return list(value)


def _is_vector(value: Any) -> bool:
    """A numpy array, or a pandas Index or Series. A DataFrame is one thing."""
    return isinstance(value, np.ndarray) or (hasattr(type(value), "to_numpy") and getattr(value, "ndim", None) == 1)


def set_fields(frozen: object, **fields: object) -> None:
    """Replace fields of a frozen dataclass by their checked values, in its __post_init__."""
    for name, value in fields.items():
        object.__setattr__(frozen, name, value)
