from pathlib import Path
from typing import Any

import click

from tmvacv.cli.options import csv_options
from tmvacv.deploy import conversion
from tmvacv.events.sample import Sample
from tmvacv.support.log import log


@click.command()
@click.argument("file")
@click.option("-o", "--output", required=True, type=click.Path(path_type=Path), help="The .root file to write.")
@click.option("--tree", metavar="NAME", help="The RNTuple, if the file has several; a wildcard joins them.")
@csv_options
@click.option("--overwrite", is_flag=True, help="Replace the output if it exists.")
def convert(file: str, output: Path, overwrite: bool, **keywords: Any) -> None:
    """Copy a CSV, Parquet or RNTuple file into a TTree, for ROOT macros."""
    entries, warnings = conversion.convert(Sample(file, **keywords), output, overwrite)
    click.echo(f'wrote {entries:,} entries to the tree "{conversion.TREE}" of {output}')
    for warning in warnings:
        log.warning(warning)
