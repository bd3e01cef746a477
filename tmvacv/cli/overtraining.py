import json

import click

from tmvacv.evaluation import factory_output
from tmvacv.run import tables
from tmvacv.support.log import log
from tmvacv.support.printing import as_text
from tmvacv.tasks.two_classes import TWO_CLASSES


@click.command()
@click.argument("path", metavar="TMVA.root")
@click.option("--json", "as_json", is_flag=True, help="Print the statistics too, as JSON.")
def overtraining(path: str, as_json: bool) -> None:
    """Run unbinned KS and AD tests on any TMVA output file."""
    found = factory_output.overtraining(path)
    tests = {name: method["overtraining"] for name, method in found["methods"].items()}
    click.echo(json.dumps(found, indent=1) if as_json else as_text([tables.overtraining_table(TWO_CLASSES, tests)]))
    for warning in found["warnings"]:
        log.warning(warning)
