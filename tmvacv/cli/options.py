"""Options that several verbs share."""

import re
from collections.abc import Callable
from typing import Any

import click

from tmvacv.errors import InputError
from tmvacv.sources.opening import FORMATS


def csv_options(command: Callable[..., Any]) -> Any:
    """The keys of a Sample that say how to read a table: format, columns, separator and decimal."""
    options = [
        click.option(
            "--format", type=click.Choice(list(FORMATS), case_sensitive=False), help="If the ending does not tell."
        ),
        click.option("--columns", metavar="A,B,...", help="For CSV without a header, the names of all columns."),
        click.option("--separator", metavar="CHARACTER", help="For CSV, if the file leaves it in doubt."),
        click.option("--decimal", type=click.Choice([".", ","]), help="The same for the decimal mark."),
    ]
    for option in reversed(options):
        command = option(command)
    return command


def numbers(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """From an option that takes lists with commas, and may be repeated."""
    return [part for text in given for part in text.split(",")]


def expressions(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> list[str] | None:
    """The same for expressions, whose own commas are inside of brackets. None if the option is not given."""
    parts: list[str] = []
    for piece in (piece for text in given for piece in text.split(",")):
        is_open = parts and sum(map(parts[-1].count, "([")) > sum(map(parts[-1].count, ")]"))
        parts.append(f"{parts.pop()},{piece}" if is_open else piece)
    return [part for part in parts if part.strip()] if given else None


def class_options(command: Callable[..., Any]) -> Any:
    """Which of several classes is the signal, and the vetoes on the others."""

    def limits(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
        listed = [part for text in given for part in re.split(r",(?=\s*\w+[=<])", text)]
        for text in listed:
            if not re.search("[=<]", text):
                raise InputError(f'expected a class and its limit, as in bottom=0.2, got "{text}"', "--veto")
        return dict(re.split("[=<]", text, maxsplit=1) for text in listed)

    signal = click.option("--signal", metavar="CLASS", help="Of several classes, the signal; by default the first.")
    veto = click.option(
        "--veto", multiple=True, callback=limits, metavar="CLASS=LIMIT", help="Keep events with that output below it."
    )
    return signal(veto(command))
