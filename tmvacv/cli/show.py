import json
from collections.abc import Iterator
from typing import Any

import click

from tmvacv.run.result import Result
from tmvacv.support.log import log


@click.command()
@click.argument("directory", metavar="DIR")
@click.option("--json", "as_json", is_flag=True, help="Print summary.json, which has every value.")
@click.option("--full", is_flag=True, help="Add every metric, the ways to average and each variable's importance.")
@click.option("--flat", is_flag=True, help="Print summary.json as lines of a dotted key, a tab and a value.")
def show(directory: str, as_json: bool, full: bool, flat: bool) -> None:
    """Print a finished run."""
    result = Result.load(directory)
    if flat:
        click.echo("\n".join(_flattened(result.summary, [])))
        return
    click.echo(json.dumps(result.summary, indent=1) if as_json else result.table(full=full))
    for warning in result.warnings:
        log.warning(warning)


def _flattened(value: Any, keys: list[str]) -> Iterator[str]:
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(item, [*keys, str(key)])
    else:
        yield f"{'.'.join(keys)}\t{' '.join(value.splitlines()) if isinstance(value, str) else json.dumps(value)}"
