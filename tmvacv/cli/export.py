from pathlib import Path

import click

from tmvacv.deploy.cpp.export import export_header
from tmvacv.errors import InputError, suggest
from tmvacv.models.model import Model
from tmvacv.run.result import Result
from tmvacv.support.log import log


@click.command()
@click.argument("source", metavar="MODEL", type=click.Path(path_type=Path))
@click.option("-o", "--output", required=True, metavar="FILE.h", type=click.Path(dir_okay=False, path_type=Path))
@click.option("--method", metavar="NAME", help="Of a run directory; by default the best.")
@click.option("--model", "role", metavar="NAME", help="Of that method: average (the default), routed, best, fold0, ...")
@click.option("--namespace", metavar="NAME", help="By default the output's name.")
def export(source: Path, output: Path, method: str | None, role: str | None, namespace: str | None) -> None:
    """Write a standalone C++ header. MODEL is a run directory or a weight file."""
    if output.suffix not in (".h", ".hh", ".hpp", ".hxx"):
        raise InputError(f'"{output}" is not the name of a header; end it in .h')
    if source.is_dir():
        result = Result.load(source)
        if (method := method or result.ranking[0]) not in result:
            raise InputError(f'the run has no method "{method}"; {suggest(method, result)}')
        model = result[method].model(role or "average")
    elif method or role:
        raise InputError("--method and --model choose from a run directory, and this is a weight file")
    else:
        model = Model.load(source)
    namespace = export_header(model, output, namespace=namespace)
    if source.is_dir() and not role and "routed" in result[str(method)].summary["models"]:
        log.info("this is the average; if any training event is used again, take --model routed")
    x = "x, category" if model.categories else "x"
    call = (
        f"score({x}, event_id)" if model.routes_by_id else f"score_in_fold({x}, fold)" if model.folds else f"score({x})"
    )
    gives = f"; it gives an array for {', '.join(model.classes)}" if model.classes else ""
    click.echo(
        f"wrote {output} from {model.path}: call {namespace}::{call} with float x[{len(model.variables)}]{gives}"
    )
