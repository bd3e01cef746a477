from typing import Any

import click

from tmvacv.cli.options import class_options, csv_options
from tmvacv.deploy.templates import fit_inputs
from tmvacv.errors import InputError, inside
from tmvacv.events.sample import Sample
from tmvacv.stats.formats import with_error
from tmvacv.support.log import log


@click.command()
@click.argument("directory", metavar="DIR")
@click.option("-o", "--output", required=True, help="The folder for the three files.")
@click.option("--method", metavar="NAME", help="By default the best one.")
@click.option(
    "--bins",
    multiple=True,
    metavar="N|EDGES",
    help="The most automatic bins, or edges such as 0,0.5,0.9,1. Write CATEGORY=... for one category; may be repeated.",
)
@class_options
@click.option("--data", multiple=True, metavar="FILE", help="Unblind: the data's file or quoted glob; may be repeated.")
@click.option("--tree", metavar="NAME", help="The data's tree, if a file has several.")
@click.option("--friend", "friends", multiple=True, metavar="FILE", help="A friend tree of the data; may be repeated.")
@csv_options
@click.option("--overwrite", is_flag=True, help="Replace the files if they exist.")
def templates(directory: str, output: str, bins: tuple[str, ...], data: tuple[str, ...], **keywords: Any) -> None:
    """Write histograms for a fit, a pyhf workspace and a Combine datacard."""
    reading = {key: keywords.pop(key) for key in ("tree", "friends", "format", "columns", "separator", "decimal")}
    if not data and any(reading.values()):
        raise InputError("--tree, --friend and the options for CSV say how to read the data; give --data too")
    with inside("data"):
        sample = Sample(data, **reading) if data else None
    done = fit_inputs.templates(directory, output, bins=_bins(bins), data=sample, **keywords)
    click.echo(f"histograms of {done.model}")
    for name, edges in done.edges.items():
        count = "1 bin" if len(edges) == 2 else f"{len(edges) - 1} bins"
        click.echo(f"{name}: {count} with the edges {', '.join(map(repr, edges))}")
    click.echo(f"expected significance: {with_error(done.significance)} without uncertainties")
    click.echo(f"with the simulation's statistical uncertainty: {with_error(done.with_simulation_error)}")
    click.echo("the observation is " + ("the data" if data else "blind: the expected signal and background"))
    click.echo(f"wrote {', '.join(map(str, done.files))}")
    for warning in done.warnings:
        log.warning(warning)


def _bins(given: tuple[str, ...]) -> Any:
    by_category = {name: text.split(",") for name, _, text in (each.rpartition("=") for each in given)}
    if len(by_category) < len(given) or ("" in by_category and len(given) > 1):
        raise InputError("give it once for all categories, or as CATEGORY=... once for each", "--bins")
    return by_category.get("", by_category)
