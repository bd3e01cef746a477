from typing import Any

import click

from tmvacv.execution.choosing import DAY
from tmvacv.study.study_file import load_study


@click.command()
@click.argument("study_file", metavar="STUDY")
@click.option("-o", "--output", required=True, metavar="DIR", help="The run directory: new, empty, or to resume.")
@click.option(
    "-j", "--workers", type=click.IntRange(min=1), default=1, metavar="N", help="Processes that train, or batch jobs."
)
@click.option(
    "--cluster", metavar="slurm|htcondor|ADDRESS", help="Train on a batch system, or on a Dask scheduler's workers."
)
@click.option(
    "--time-limit", type=float, default=DAY, metavar="SECONDS", help="Stop a fit that takes longer; a day by default."
)
@click.option("--overwrite", is_flag=True, help="Replace the results of a different study in DIR.")
@click.option("-q", "--quiet", is_flag=True, help="Print no progress.")
@click.option("--report/--no-report", default=True, help="Whether to draw report/index.html.")
def run(study_file: str, output: str, **settings: Any) -> None:
    """Tune, cross-validate and average a study's methods."""
    click.echo(load_study(study_file).run(output, **settings).table())
