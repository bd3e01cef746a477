"""Reads a macro's option string as TMVA does, and says where that is not what it seems to mean."""

import re
from collections.abc import Mapping
from typing import Any

from tmvacv.errors import InputError, inside
from tmvacv.options.family import Family
from tmvacv.options.types import FLAG, Option, as_text

# Whole numbers below our bounds that TMVA takes for "not set" or "no limit": the highest, and our value for them.
_OFF = {"UseNvars": (0, None), "nEventsMin": (-1, 0), "nCuts": (-1, -1), "BatchSize": (-1, -1)}
# Values outside our bounds with which TMVA trains, and the value that does the same.
_SAME_AS = {("MaxDepth", "-1"): 100_000, ("MaxIter", "0"): 1, ("nkNN", "0"): 10}


def read_string(string: str, family: Family) -> tuple[dict[str, Any], list[str]]:
    """The checked options, and the warnings. Of a repeated option the last value counts."""
    options: dict[str, Any] = {}
    warnings: list[str] = []
    for spelling, text in _pairs(string, family.declared()):
        with inside(spelling):
            name, option = family.option(spelling)
            if name in _OFF and re.fullmatch(r"-?\d+", str(text)) and int(text) <= _OFF[name][0]:
                text = _OFF[name][1]
            if (name, text) in _SAME_AS:
                warnings.append(f"{name}={text} counts as {_SAME_AS[name, text]}, as in TMVA")
                text = _SAME_AS[name, text]
            if text is None or (text == "" and option.numeric and not option.listed):
                continue  # TMVA keeps its default
            try:
                value = option.check(text)
            except InputError as refusal:
                value = _leading_value(option, text, refusal)
                warnings.append(f"{name}={text} counts as {as_text(value)}, since TMVA ignores the rest")
        if name in options and options[name] != value:
            warnings.append(f"{name} is given twice: {as_text(value)} counts, and not {as_text(options[name])}")
        if name in family.synonyms:
            options.pop(name, None)  # so that the order says which of two synonyms came last
        options[name] = value
    return options, warnings


def _pairs(string: str, known: Mapping[str, Option]) -> list[tuple[str, Any]]:
    """The names and values in a string such as "!H:NTrees=850:UseBaggedBoost", in order."""
    names = {name.lower(): option for name, option in known.items()}
    pairs: list[tuple[str, Any]] = []
    # Quotes and a semicolon come along when a string is pasted from several lines of a macro,
    # and a tilde is TMVA's mark on an option that it has read.
    text = "".join(string.replace('"', "").split()).rstrip(";")
    with_colon = [re.escape(word) for option in known.values() for word in option.words if ":" in word]  # XGBoost's
    items = re.findall(f"(?:{'|'.join([*with_colon, '[^:]'])})+", text)
    for item in filter(None, (item.lstrip("~") for item in items)):
        name, equals, value = item.partition("=")
        if equals:
            if value or name.lower() != "gammalist":  # weight files list an empty GammaList
                pairs.append((name, value))
        elif (bare := item.removeprefix("!")).lower() in names:
            if names[bare.lower()] is not FLAG:
                raise InputError(f'"{item}" needs a value, as in {bare}=...', "options")
            pairs.append((bare, bare == item))
        else:  # TMVA lets a predefined value stand alone, as in "AdaBoost"
            owners = [key for key, option in known.items() if item.lower() in map(str.lower, option.words)]
            pairs.append((owners[0], item) if owners else (bare, bare == item))
    return pairs


def _leading_value(option: Option, text: Any, refusal: InputError) -> Any:
    """What TMVA makes of "3.5" for a whole number, of "0.1f", or of "100MaxDepth=3" with its colon missing."""
    items = str(text).strip(",").split(",") if option.listed else [str(text)]
    starts = [found[0] for item in items if option.start and (found := re.match(option.start, item))]
    # The start of 1e12 or of 0,5 is a different number, and no user means it.
    if len(starts) < len(items) or re.fullmatch(r"[\d.]+([eE][+-]?|,)\d+", str(text)):
        raise refusal
    try:
        return option.check(",".join(starts))
    except InputError:
        raise refusal from None
