import shlex
from pathlib import Path
from typing import Any

import click

from tmvacv.cli import init_draft
from tmvacv.cli.options import csv_options
from tmvacv.errors import InputError
from tmvacv.events.sample import Sample
from tmvacv.support.log import log
from tmvacv.tasks.two_classes import TWO_CLASSES


@click.command()
@click.argument("directory", metavar="[DIR]", default=".", type=click.Path(file_okay=False, path_type=Path))
@click.option("--signal", multiple=True, metavar="FILE", help="A signal file or quoted glob; may be repeated.")
@click.option("--background", multiple=True, metavar="FILE", help="The same for the background.")
@click.option("--samples", multiple=True, metavar="FILE", help="In place of the two, files that hold both classes.")
@click.option(
    "--label", metavar="COLUMN", help="For --samples: the class's column, or an expression that is 1 for signal."
)
@click.option("--tree", metavar="NAME", help="The tree, if a file has several; a wildcard reads all that match.")
@click.option("--signal-tree", metavar="NAME", help="The signal's tree, if the two differ.")
@click.option("--background-tree", metavar="NAME", help="The background's tree, if the two differ.")
@csv_options
def init(directory: Path, label: str | None, tree: str | None, **given: Any) -> None:
    """Write a commented study.yml to start from.

    It is filled from your files, or else runs on a generated checkerboard.
    """
    places = ["samples"] if label else list(TWO_CLASSES.classes)
    notes: list[str] = []
    if not (label or tree or any(given.values())):
        study = init_draft.checkerboard(directory)
    elif [place for place in (*TWO_CLASSES.classes, "samples") if given[place]] != places:
        raise InputError("give --signal and --background, or --samples and --label, or no option")
    else:
        csv = {key: given[key] for key in ("separator", "decimal", "format", "columns")}
        samples = {
            place: [Sample(pattern, tree=given.get(f"{place}_tree") or tree, **csv) for pattern in given[place]]
            for place in places
        }
        study, notes = init_draft.from_files(directory, samples, label)
    quoted, output = shlex.quote(str(study)), shlex.quote(str(directory / "run"))
    click.echo(
        f"wrote {study}. Read it through, and then:\n  tmvacv check {quoted}\n  tmvacv run {quoted} -o {output} -j 2"
    )
    for note in notes:
        log.warning(note)
