"""Options that several verbs share."""

from collections.abc import Callable
from typing import Any

import click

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
