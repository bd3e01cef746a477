import click

from tmvacv.report.writing import write_report
from tmvacv.result.result import Result


@click.command()
@click.argument("directory", metavar="DIR")
def report(directory: str) -> None:
    """Draw a finished run's report again, without training."""
    click.echo(write_report(Result.load(directory)))
