from typing import Any

import click

from tmvacv.cli.options import csv_options
from tmvacv.deploy import friend_trees
from tmvacv.deploy.score_files import is_parquet
from tmvacv.errors import first_few
from tmvacv.support.log import log


@click.command()
@click.argument("model")
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option(
    "--tree", multiple=True, metavar="NAME", help="The tree, if a file has several; may be repeated, or be a wildcard."
)
@click.option(
    "--friend", "friends", multiple=True, metavar="FILE", help="A friend tree's file or quoted glob; may be repeated."
)
@csv_options
@click.option(
    "-o", "--output", required=True, help="A .root or .parquet file for all inputs, or a folder for one each."
)
@click.option(
    "--method", "methods", multiple=True, metavar="NAME", help="Only this method of the run; may be repeated."
)
@click.option("--event-id", metavar="EXPRESSION", help="The event id in these files; by default the study's.")
@click.option("--overwrite", is_flag=True, help="Replace the output if it exists.")
def apply(model: str, files: tuple[str, ...], output: str, **keywords: Any) -> None:
    """Write a friend tree of scores. MODEL is a run directory or a weight file."""
    done = friend_trees.apply(model, files, output, **keywords)
    where = done.outputs[0] if len(done.outputs) == 1 else f"{len(done.outputs)} files in {output}"
    if not is_parquet(done.outputs[0]):
        trees = first_few([f'"{tree}"' for tree in done.trees])
        where = f"the {'tree' if len(done.trees) == 1 else 'trees'} {trees} of {where}"
    click.echo(f"wrote {done.entries:,} entries of {', '.join(done.branches)} to {where}")
    for warning in done.warnings:
        log.warning(warning)
