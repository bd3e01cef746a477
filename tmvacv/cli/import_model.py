from pathlib import Path

import click

from tmvacv.cli.options import expressions
from tmvacv.models.foreign.importing import imported
from tmvacv.models.model import Model, check_xml_name
from tmvacv.support.files import check_outputs
from tmvacv.support.log import log


@click.command("import")
@click.argument("file")
@click.option(
    "-o", "--output", required=True, metavar="OUT.weights.xml", type=click.Path(dir_okay=False, path_type=Path)
)
@click.option(
    "--variables",
    multiple=True,
    callback=expressions,
    metavar="A,B,...",
    help="The inputs in the model's order; by default its own names.",
)
@click.option("--missing", metavar="NUMBER", help="The value that a Reader gets where the model had a missing value.")
@click.option("--overwrite", is_flag=True, help="Replace the output if it exists.")
def import_model(file: str, output: Path, variables: list[str] | None, missing: float | None, overwrite: bool) -> None:
    """Convert a model that XGBoost or LightGBM has saved into a weight file."""
    check_xml_name(output)
    check_outputs([output], [file], overwrite)
    done = imported(file, variables, missing)
    model = Model(done.file)
    model.save(output)
    gives = "the target" if model.target else "each class's probability" if model.classes else "2p − 1"
    click.echo(f"wrote {output}: a Reader gives {gives}; it differs from {done.library} by at most {done.gap:.1g}")
    click.echo(f"variables: {', '.join(model.variables)}")
    for warning in done.warnings:
        log.warning(warning)
