"""Finds out which classes a label column tells apart."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tmvacv.errors import InputError
from tmvacv.events.reading import is_text
from tmvacv.sources.columnar import Columnar
from tmvacv.sources.joined import Joined
from tmvacv.sources.rootfiles import Tree
from tmvacv.sources.source import Source
from tmvacv.tasks.several_classes import MOST_CLASSES, class_name

# How signal and background are commonly written.
_NUMBERS = [("1", "0"), ("1", "-1")]
_WORDS = [("s", "b"), ("sig", "bkg"), ("sig", "bg"), ("signal", "background")]


@dataclass(frozen=True)
class Label:
    """text: for the study file. index: gives each class as a number. classes: their names, if there are several."""

    text: str
    index: str
    classes: Sequence[str] = ()


def find_label(sources: Sequence[Source], given: str) -> Label:
    """From a column with the class, or from an expression that is 1 for signal and 0 for background."""
    bare, has_text = given.replace(" ", ""), is_text(sources[0], given)
    operand = bare if bare.isidentifier() else f"({given})"
    pairs = [_two_values(source, operand, has_text) for source in sources]
    if all(pairs) and len(signals := {pair[0] for pair in pairs if pair}) == 1:
        text = given if set(pairs) == {("1", "0")} else f"{operand}=={signals.pop()}"
        return Label(text, text)
    found = sorted({text for s in sources for text in _texts(s, given)}) if has_text else _whole_numbers(sources, given)
    if not 2 < len(found) <= MOST_CLASSES:
        raise InputError(
            f'the label "{given}" is not 1 and 0, 1 and -1, or s and b in {sources[0].title}, nor does it have 3 to '
            f"{MOST_CLASSES} whole numbers or names; give an expression that is 1 for signal, such as {operand}==2 or "
            f'{operand}=="higgs", or use --target for a regression'
        )
    # A value that is in none of the surveyed files gives −1, which a study refuses.
    terms = (f'{n}*({operand}=="{v}")' if has_text else f"{n}*({operand}=={v})" for n, v in enumerate(found, 1))
    index, stem = f"{' + '.join(terms)} - 1", "" if has_text else f"{bare if bare.isidentifier() else 'class'}_"
    names = [class_name(stem + value.replace("-", "m" if stem else "_")) for value in found]
    is_plain = found == (names if has_text else list(map(str, range(len(found)))))
    return Label(given if is_plain else index, index, names)


def _two_values(source: Source, operand: str, has_text: bool) -> tuple[str, str] | None:
    """How the signal and the background are written, if every entry is one of them."""
    cases = (str.lower, str.capitalize, str.upper)
    words = [(f'"{case(signal)}"', f'"{case(background)}"') for signal, background in _WORDS for case in cases]
    for signal, background in words if has_text else _NUMBERS:
        is_either = f"{operand}=={signal} || {operand}=={background}"
        if source.read([], [(is_either, "label")], last_is_id=False).values.sum() == source.entries:
            return signal, background
    return None


def _whole_numbers(sources: Sequence[Source], label: str) -> list[str]:
    """The label's different values, or none if one of them is not whole."""
    found = np.unique(np.concatenate([s.read([], [(label, "label")], last_is_id=False).values[:, 0] for s in sources]))
    return [f"{value:.0f}" for value in found[: MOST_CLASSES + 1]] if (found % 1 == 0).all() else []


def _texts(source: Source, name: str) -> set[str]:
    if isinstance(source, Joined):
        return {text for part in source.parts for text in _texts(part, name)}
    if isinstance(source, Columnar) and name in source.names:
        return set(source.column(name, 0, source.entries, is_id=False).tolist())
    return source.texts(name) if isinstance(source, Tree) else set()
