"""Puts other branches into expressions."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

from tmvacv.errors import InputError, first_few
from tmvacv.events.variable import expression
from tmvacv.support import values

_INDICES = r"(?:\[(?:[^\[\]]|\[[^\[\]]*\])*\])*"


def _pattern(names: list[str]) -> re.Pattern[str]:
    """Finds text constants, and else these whole names with their indices. A function or a member is no branch."""
    options = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.compile(rf'"[^"]*"|(?<![\w.$])(?<!::)({options})(?![\w$(]|::)({_INDICES})')


class Replacements:
    """Call it with an expression. All are made at once, so two branches may change places."""

    def __init__(self, given: Any) -> None:
        if not isinstance(given, Mapping):
            raise InputError(f"expected branches with a new one each, as in {{met: met_up}}, got {given}", "replace")
        self.new = {values.text(old, "replace"): expression(new, f"replace.{old}") for old, new in given.items()}
        self._branches = _pattern(list(self.new))
        self._unused = dict.fromkeys(self.new)
        self._originals: list[str] = []

    def __call__(self, text: str | None) -> Any:
        if not (text and self.new):
            return text
        self._originals.append(text)
        return self._branches.sub(self._replaced, text)

    def _replaced(self, found: re.Match[str]) -> str:
        if not (old := found[1]):
            return found[0]
        self._unused.pop(old, None)
        new, indices = self.new[old], self._branches.sub(self._replaced, found[2])
        if re.fullmatch(r"[A-Za-z_][\w.]*", new):
            return new + indices
        if indices:  # ROOT cannot index an expression, so the index goes to the list within it
            indexed = _pattern([old]).sub(lambda own: own[0] + indices if own[1] and not own[2] else own[0], new)
            if indexed == new:
                raise InputError(
                    f'cannot tell which list of "{new}" takes the index of {found[0]}; '
                    f'replace each element, as in {{"{found[0]}": ...}}',
                    "replace",
                )
            new = indexed
        return new if found[0] == found.string else f"({new})"

    def check_all_are_used(self) -> None:
        if self._unused:
            listed = first_few([f'"{name}"' for name in self._unused])
            raise InputError(f"no variable, cut, category or weight has the branch {listed}; check its name", "replace")

    def notes(self) -> Iterator[str]:
        """About lists of which only some elements are replaced."""
        rest = [self._branches.sub("", text) for text in self._originals]
        for name in dict.fromkeys(old.partition("[")[0] for old in self.new if "[" in old):
            if left := [text for text, own in zip(self._originals, rest, strict=True) if _pattern([name]).search(own)]:
                yield f'"{left[0]}" keeps other elements of {name} as they are; to vary all, replace {name} itself'
