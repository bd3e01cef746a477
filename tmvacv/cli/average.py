from pathlib import Path

import click

from tmvacv.errors import InputError
from tmvacv.models.model import Model
from tmvacv.options.svm import NO_READER_FILE
from tmvacv.support.files import check_outputs


@click.command()
@click.argument("files", nargs=-1, required=True, metavar="FILE...")
@click.option("-o", "--output", required=True, metavar="FILE.xml", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--overwrite", is_flag=True, help="Replace the output if it exists.")
def average(files: tuple[str, ...], output: Path, overwrite: bool) -> None:
    """Average weight files that were trained elsewhere into one."""
    check_outputs([output], files, overwrite)
    model = Model.average(files)
    if not model.reader_compatible and output.name.endswith(".weights.xml"):
        raise InputError(f"{NO_READER_FILE}; name the output *.tmvacv.xml, for tmvacv to apply")
    model.save(output)
    click.echo(f"wrote the mean of {len(files)} models to {output}")
