from pathlib import Path
from typing import Any

import click

from tmvacv.cli.options import expressions
from tmvacv.deploy import exporting
from tmvacv.support.log import log


@click.command()
@click.argument("source", metavar="MODEL", type=click.Path(path_type=Path))
@click.option(
    "-o",
    "--output",
    required=True,
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    help="It ends in .h for C++, .onnx, .json for XGBoost, or .xml for a Reader, CMSSW and ATLAS.",
)
@click.option("--method", metavar="NAME", help="Of a run directory; by default the best.")
@click.option("--model", "role", metavar="NAME", help="Of that method: average (the default), routed, best, fold0, ...")
@click.option(
    "--spectators",
    multiple=True,
    callback=expressions,
    metavar="A,B,...",
    help="For .xml: those that your Reader code declares, in its order.",
)
@click.option("--namespace", metavar="NAME", help="For .h; by default the output's name.")
@click.option("--overwrite", is_flag=True, help="Replace the output if it exists.")
def export(source: Path, output: Path, method: str | None, role: str | None, **keywords: Any) -> None:
    """Write a model for another program. MODEL is a run directory or a weight file."""
    model = exporting.chosen_model(source, method, role)
    done = exporting.export(model, output, **keywords)
    if source.is_dir() and not role and model.path and any(model.path.parent.glob("routed.*xml")):
        routed = "the members, each for its own fold" if output.suffix == ".json" else "--model routed"
        log.info(f"this is the average; if any training event is used again, take {routed}")
    click.echo(f"wrote {output} from {model.path}: {done.usage}")
    if done.difference is not None:
        click.echo(f"it differs from the model by at most {done.difference:.1g}")
    for warning in done.warnings:
        log.warning(warning)
