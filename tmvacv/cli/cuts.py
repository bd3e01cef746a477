import json
from typing import Any

import click

from tmvacv.cli.options import class_options, numbers
from tmvacv.run.result import Result
from tmvacv.sensitivity import tables
from tmvacv.sensitivity.discriminant import Discriminant
from tmvacv.sensitivity.working_points import working_points
from tmvacv.support.log import log
from tmvacv.support.printing import Block, as_text


@click.command()
@click.argument("directory", metavar="DIR")
@click.option("--signal-efficiency", multiple=True, callback=numbers, metavar="A,B,...", help="Find a cut for each.")
@click.option("--background-efficiency", multiple=True, callback=numbers, metavar="A,B,...", help="The same.")
@click.option("--metric", metavar="NAME", help="The significance to give, such as punzi@3; adds its best cut.")
@click.option("--method", "methods", multiple=True, metavar="NAME", help="Only this method; may be repeated.")
@class_options
@click.option("--json", "as_json", is_flag=True, help="Print every value, as JSON.")
def cuts(directory: str, as_json: bool, **keywords: Any) -> None:
    """Print cuts with their efficiencies, yields and significance.

    All numbers are for the routed model on all events. The cuts are chosen on the non-test events.
    """
    result = Result.load(directory)
    found = working_points(result, **keywords)
    if as_json:
        click.echo(json.dumps(found, indent=1))
        if reason := next(iter(found.values()))[0].get("no_yields"):
            log.warning(reason)
        return
    blocks: list[Block] = []
    for method, points in found.items():
        scores = Discriminant(result, method, keywords["signal"], keywords["veto"])
        scores.leave_out_unscored()
        for own in tables.by_category(points).values():
            blocks.append(tables.points_table(scores, own))
            blocks.append(tables.variations_table(scores, own) if scores.variations else [])
        blocks.append(tables.notes_on(scores, points))
    click.echo(as_text(blocks))
