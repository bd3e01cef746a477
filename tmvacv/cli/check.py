import click

from tmvacv.run.overview import plan_blocks
from tmvacv.study.study_file import load_study
from tmvacv.support.log import log
from tmvacv.support.printing import as_text


@click.command()
@click.argument("study_file", metavar="STUDY")
def check(study_file: str) -> None:
    """Print a study's yields, folds and number of fits.

    Validates the file and reads the events, but trains nothing.
    """
    study = load_study(study_file)
    study.check()
    click.echo(as_text(plan_blocks(study.outline())))
    for hint in study.hints():
        click.echo(hint)
    for warning in study.warnings:
        log.warning(warning)
