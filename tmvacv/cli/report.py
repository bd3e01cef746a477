import click

from tmvacv.report.outputs import write_report
from tmvacv.run.result import Result


@click.command()
@click.argument("directory", metavar="DIR")
def report(directory: str) -> None:
    """Draw a finished run's report again, without training."""
    click.echo(write_report(Result.load(directory)))
