"""Writes a model in the format that the name of the output asks for."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tmvacv.deploy.cpp.export import export_header
from tmvacv.deploy.drop_in import drop_in_file
from tmvacv.errors import InputError, suggest
from tmvacv.events.variable import find_variable
from tmvacv.models.model import Model
from tmvacv.models.score_scale import scale_of
from tmvacv.run.result import Result, run_around
from tmvacv.support import values
from tmvacv.support.extras import require
from tmvacv.support.files import check_outputs, write
from tmvacv.support.values import Array

_HEADERS = (".h", ".hh", ".hpp", ".hxx")
_COVER_EVENTS = 20_000


@dataclass(frozen=True)
class Exported:
    """What `export` did: the `output`, a sentence on its `usage`, and the `warnings`.

    `difference` is the largest one from the model's scores that the check has found; a header has None.
    """

    output: Path
    usage: str
    difference: float | None
    warnings: list[str]


def export(
    model: Model | str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    spectators: Sequence[str] | None = None,
    namespace: str | None = None,
    overwrite: bool = False,
) -> Exported:
    """Write a model for another program. Its scores are checked before the file is written, except for a header.

    model: a Model, a weight file, or a run directory, which gives the average of its best method.
    output: its ending chooses the format: .h for C++, .onnx, .json for XGBoost, or .xml for a Reader, CMSSW and ATLAS.
    spectators: for .xml, those that your Reader code declares, in its order.
    namespace: for .h; by default the file's name.
    overwrite: replace the output if it exists. A header always replaces one that was exported earlier.

    Returns an Exported.

    >>> cv.export(cv.Result.load("run")["bdt"].routed, "tagger.onnx").usage
    'its inputs are x (float, events × 2) and fold (int64), and its first output is the score'
    """
    output, ending = Path(output), Path(output).suffix
    if ending not in (*_HEADERS, ".onnx", ".json", ".xml"):
        raise InputError(f'"{output}" does not tell the format; end it in .h, .onnx, .json or .xml')
    for key, value, endings in (("spectators", spectators, (".xml",)), ("namespace", namespace, _HEADERS)):
        if value is not None and ending not in endings:
            raise InputError(f'is for a {endings[0]} file, and not for "{output}"; remove it', key)
    if isinstance(model, str | os.PathLike):
        model = chosen_model(Path(model))
    model = values.instance(model, Model, "model")
    if ending in _HEADERS:
        return Exported(output, _call(model, export_header(model, output, namespace=namespace)), None, [])
    check_outputs([output], [str(model.path)] if model.path else [], overwrite)
    if ending == ".xml":
        content, exported = _for_a_reader(model, output, spectators)
    else:
        content, exported = _for_onnx(model, output) if ending == ".onnx" else _for_xgboost(model, output)
    write(output, content)
    return exported


def chosen_model(source: Path, method: str | None = None, role: str | None = None) -> Model:
    """From a weight file, or from a run directory."""
    if not source.is_dir():
        if method or role:
            raise InputError("--method and --model choose from a run directory, and this is a weight file")
        return Model.load(source)
    result = Result.load(source)
    if (method := method or result.ranking[0]) not in result:
        raise InputError(f'the run has no method "{method}"; {suggest(method, result)}')
    return result[method].model(role or "average")


def _call(model: Model, namespace: str) -> str:
    x = "x, category" if model.categories else "x"
    call = (
        f"score({x}, event_id)" if model.routes_by_id else f"score_in_fold({x}, fold)" if model.folds else f"score({x})"
    )
    gives = f"; it gives an array for {', '.join(model.classes)}" if model.classes else ""
    return f"call {namespace}::{call} with float x[{len(model.variables)}]{gives}"


def _for_a_reader(model: Model, output: Path, spectators: Sequence[str] | None) -> tuple[bytes, Exported]:
    written = drop_in_file(model, spectators)
    usage = f"a Reader must declare the spectators {', '.join(written.spectators)}"
    usage = usage if written.spectators else "a Reader must declare no spectator"
    usage += f". {written.for_frameworks}" if written.for_frameworks else ""
    return written.content, Exported(output, usage, written.gap, [])


def _for_onnx(model: Model, output: Path) -> tuple[bytes, Exported]:
    require("onnx", "a .onnx file needs the ONNX library")
    require("onnxruntime", "onnxruntime must confirm the file")
    from tmvacv.deploy.onnx.export import onnx_file

    content, gap = onnx_file(model)
    inputs = [f"x (float, events × {len(model.variables)})", *(f"{route} (int64)" for route in model.routes)]
    usage = (
        f"its {'inputs are' if model.routes else 'input is'} {' and '.join(inputs)}, and its first output is the score"
    )
    return content, Exported(output, usage, gap, [])


def _for_xgboost(model: Model, output: Path) -> tuple[bytes, Exported]:
    require("xgboost", "XGBoost must confirm the file")
    from tmvacv.deploy.xgboost_json import xgboost_file  # loads numba

    events = _training_events(model)
    content, gap = xgboost_file(model, events)
    is_signed = scale_of(model.file).name == "signed"
    warning = (
        "the model is outside of its run directory, so the file does not say how many events each node has; "
        "for SHAP values, give shap.TreeExplainer some events as its data"
    )
    usage = f"XGBoost gives {'(score + 1)/2' if is_signed else 'the score'}"
    return content, Exported(output, usage, gap, [] if events else [warning])


def _training_events(model: Model) -> tuple[Array, Array] | None:
    """Some of the non-test events of the run that the model is in, with the classes balanced as in its training."""
    if not (model.path and (found := run_around(model.path))):
        return None
    run, _ = found
    stored, columns = run.stored, [find_variable(str(variable), run.stored.variables) for variable in model.file.inputs]
    if None in columns:
        return None
    rows = np.sort(np.random.default_rng(0).permutation(stored.pool)[:_COVER_EVENTS])
    x = np.column_stack([stored.inputs[stored.variables[j].name][rows] for j in columns if j is not None])
    weight, label = np.abs(stored.column("weight")[rows]), stored.column("label")[rows]
    if run.summary["study"]["events"]["balance"]:
        weight = weight / np.maximum(np.bincount(label, weight), 1e-300)[label]
    return x, weight / weight.mean()
