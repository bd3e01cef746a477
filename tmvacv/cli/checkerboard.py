from pathlib import Path

import click

_COUNT = click.IntRange(min=1)


@click.command(context_settings={"show_default": True})
@click.option("-o", "--output", default="checkerboard", type=click.Path(file_okay=False, path_type=Path), metavar="DIR")
@click.option("-j", "--workers", type=_COUNT, default=1, metavar="N", help="Processes that train.")
@click.option("--seeds", type=_COUNT, default=10, metavar="N", help="Independent samples.")
@click.option("--events", type=click.IntRange(min=100), default=2000, metavar="N", help="To train and validate on.")
@click.option("--trials", type=_COUNT, default=20, metavar="N", help="For each search.")
def checkerboard(output: Path, workers: int, seeds: int, events: int, trials: int) -> None:
    """Compare hold-out, best fold and fold average on a checkerboard."""
    from tmvacv.cli.checkerboard_study import run_checkerboard  # loads matplotlib

    click.echo(run_checkerboard(output, seeds=seeds, events=events, trials=trials, workers=workers))
    click.echo(f"\nfigures: {output}")
