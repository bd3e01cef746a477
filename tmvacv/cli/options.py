"""Options that several verbs share."""

from collections.abc import Callable
from typing import Any

import click


def csv_options(command: Callable[..., Any]) -> Any:
    separator = click.option("--separator", metavar="CHARACTER", help="For CSV, if the file leaves it in doubt.")
    decimal = click.option("--decimal", type=click.Choice([".", ","]), help="The same for the decimal mark.")
    return separator(decimal(command))
