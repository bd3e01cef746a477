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
@click.option(
    "--class",
    "classes",
    multiple=True,
    metavar="[NAME=]FILE",
    help="In place of the two, one of several classes; repeat it. A file with several trees gives a class for each.",
)
@click.option(
    "--samples", multiple=True, metavar="FILE", help="Or files that hold all classes, or a regression's events."
)
@click.option(
    "--label", metavar="COLUMN", help="For --samples: the class's column, or an expression that is 1 for signal."
)
@click.option("--target", metavar="EXPRESSION", help="For --samples: what a regression predicts.")
@click.option("--tree", metavar="NAME", help="The tree, if a file has several; a wildcard reads all that match.")
@click.option("--signal-tree", metavar="NAME", help="The signal's tree, if the two differ.")
@click.option("--background-tree", metavar="NAME", help="The background's tree, if the two differ.")
@csv_options
def init(directory: Path, label: str | None, target: str | None, tree: str | None, **given: Any) -> None:
    """Write a commented study.yml to start from.

    It is filled from your files, or else runs on a generated checkerboard.
    """
    places = ["samples"] if label or target else ["classes"] if given["classes"] else list(TWO_CLASSES.classes)
    notes: list[str] = []
    if not (label or target or tree or any(given.values())):
        study = init_draft.checkerboard(directory)
    elif [place for place in (*TWO_CLASSES.classes, "classes", "samples") if given[place]] != places or (
        label and target
    ):
        raise InputError(
            "give --signal and --background, or --samples and --label, or --samples and --target, or no option; "
            "for classes in files or trees of their own, give --class"
        )
    else:
        csv = {key: given[key] for key in ("separator", "decimal", "format", "columns")}
        if given["classes"]:
            samples = init_draft.samples_of_classes(given["classes"], {"tree": tree, **csv})
        else:
            samples = {
                place: [Sample(pattern, tree=given.get(f"{place}_tree") or tree, **csv) for pattern in given[place]]
                for place in places
            }
        study, notes = init_draft.from_files(directory, samples, label, target)
    quoted, output = shlex.quote(str(study)), shlex.quote(str(directory / "run"))
    click.echo(
        f"wrote {study}. Read it through, and then:\n  tmvacv check {quoted}\n  tmvacv run {quoted} -o {output} -j 2"
    )
    for note in notes:
        log.warning(note)
