import json
from typing import Any

import click

from tmvacv.evaluation import factory_output
from tmvacv.run import tables
from tmvacv.stats.overtraining import tested_groups
from tmvacv.support.log import log
from tmvacv.support.printing import as_text


@click.command()
@click.argument("path", metavar="TMVA.root")
@click.option("--json", "as_json", is_flag=True, help="Print the statistics too, as JSON.")
def overtraining(path: str, as_json: bool) -> None:
    """Run unbinned KS and AD tests on any TMVA output file."""
    found = factory_output.overtraining(path)
    by_task: dict[tuple[str, ...], dict[str, Any]] = {}  # a file's datasets may differ in their classes
    for name, method in found["methods"].items():
        by_task.setdefault(tuple(tested_groups(method["overtraining"])), {})[name] = method["overtraining"]
    click.echo(json.dumps(found, indent=1) if as_json else as_text([*map(tables.overtraining_table, by_task.values())]))
    for warning in found["warnings"]:
        log.warning(warning)
