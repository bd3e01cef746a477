import importlib.resources

import click


@click.command()
def macros() -> None:
    """Print the folder of the ROOT macros."""
    click.echo(importlib.resources.files("tmvacv.macros"))
