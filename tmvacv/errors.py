"""The errors that tmvacv raises, and the pieces that their messages are built from."""

import difflib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager


class Error(Exception):
    """Base of every error that tmvacv raises on purpose."""


class InputError(Error, ValueError):
    """The study or its files are wrong. `place` is the path to the bad key."""

    def __init__(self, problem: str, place: str = "") -> None:
        super().__init__(problem, place)
        self.problem = problem
        self.place = place

    def __str__(self) -> str:
        return f"{self.place}: {self.problem}" if self.place else self.problem


class RunError(Error, RuntimeError):
    """The input was accepted but the work failed."""


class MethodError(RunError):
    """The work on one method of a study failed."""

    def __init__(self, method: str, problem: str) -> None:
        super().__init__(method, problem)
        self.method = method
        self.problem = problem

    def __str__(self) -> str:
        return f"methods.{self.method}: {self.problem}"


class MachineError(RunError):
    """A machine lacks what the work needs. That says nothing about the fit that met it."""


@contextmanager
def inside(place: str) -> Iterator[None]:
    """Put `place` in front of the place of any InputError raised in the block."""
    try:
        yield
    except InputError as error:
        joint = "." if place and error.place and not error.place.startswith("[") else ""
        raise InputError(error.problem, place + joint + error.place) from None


def first_few(names: Sequence[str]) -> str:
    """Up to three names, and the number of the others."""
    return ", ".join(names[:3]) + (f" and {len(names) - 3} more" if len(names) > 3 else "")


def suggest(word: str, known: Iterable[str], *, show: int = 12) -> str:
    """The remedy for a misspelt name: the nearest known one, or else the first `show` of them."""
    by_lower_case = {name.lower(): name for name in known}
    if nearest := difflib.get_close_matches(word.lower(), by_lower_case, n=1):
        return f'did you mean "{by_lower_case[nearest[0]]}"?'
    names = list(by_lower_case.values())
    if not names:
        return "there are none"
    return "choose from " + ", ".join(names[:show]) + (", ..." if len(names) > show else "")
