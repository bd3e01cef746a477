"""Gives another library's model as a weight file, which is checked against that library's own predictions."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tmvacv.errors import InputError, first_few
from tmvacv.events.placeholder import parse_placeholder
from tmvacv.events.variable import Variable, find_variable, parse_variables
from tmvacv.models.foreign.forest import WrittenForest, written_forest
from tmvacv.models.foreign.from_lightgbm import load_lightgbm, read_lightgbm
from tmvacv.models.foreign.from_sklearn import read_sklearn
from tmvacv.models.foreign.from_xgboost import load_xgboost, read_xgboost
from tmvacv.models.foreign.network import network_file
from tmvacv.models.foreign.source import NAME, Source, SourceForest, SourceNetwork
from tmvacv.models.probes import probes
from tmvacv.models.scorers.compiling import compile_file
from tmvacv.models.tmva_xml.weight_file import MOST_BYTES, WeightFile
from tmvacv.support import values
from tmvacv.support.extras import require
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.two_classes import TWO_CLASSES

_READERS = {"xgboost": read_xgboost, "lightgbm": read_lightgbm, "sklearn": read_sklearn}


class Imported(NamedTuple):
    """gap: the largest difference from the library that the check has found."""

    file: WeightFile
    library: str
    gap: float
    warnings: list[str]


def imported(model: Any, variables: Sequence[str] | None, missing: float | None) -> Imported:
    """model: an object, or the path of a file that XGBoost or LightGBM has saved."""
    if not isinstance(model, str | os.PathLike):
        return _converted(_read(model), variables, missing)
    try:
        return _converted(_read(_load(Path(model))), variables, missing)
    except InputError as error:
        raise InputError(error.problem, error.place or str(model)) from None


def _converted(source: Source, given: Sequence[str] | None, missing: float | None) -> Imported:
    variables, placeholder = _variables(source, given), _placeholder(source, parse_placeholder(missing))
    if isinstance(model := source.model, SourceNetwork):
        file = _for_task(network_file(model, variables, sigmoid=source.task is TWO_CLASSES), source)
        x = probes(file, [], None)
        gap = source.confirm(compile_file(file)(x), x)
        return Imported(file.read_as(placeholder, None), source.library, gap, list(source.warnings))
    written = written_forest(model, source.task, len(variables), placeholder)
    file, gap = checked_forest(source, written)
    # The libraries do not keep the ranges of their inputs, so those of the cuts stand in.
    file = file.for_raw_inputs(NAME, variables, model.cut_ranges(len(variables)), "", b"").for_frameworks()
    warnings = [*source.warnings, *_about_missing_values(source, model, written, placeholder)]
    return Imported(
        file.read_as(placeholder, None, "signed" if model.is_averaged else None), source.library, gap, warnings
    )


def checked_forest(source: Source, written: WrittenForest) -> tuple[WeightFile, float]:
    file = _for_task(written.file, source)
    function = compile_file(WeightFile.parse(file.to_bytes()))
    x = probes(file, [function], written.placeholder)
    found = (1 + function(x)) / 2 if source.task is TWO_CLASSES else function(x)
    return file, source.confirm(found, written.with_nan(x))


def _for_task(file: WeightFile, source: Source) -> WeightFile:
    """A Reader does not use the range of a target."""
    return file.for_task(source.task, np.zeros(1) if isinstance(source.task, Regression) else None)


def _load(path: Path) -> Any:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise InputError(f"is over the limit of {MOST_BYTES:,} bytes for a model")
        content = path.read_bytes().removeprefix(b"\xef\xbb\xbf").lstrip()
    except OSError as error:
        raise InputError(f"cannot read it: {error.strerror}") from None
    if content.startswith(b"\x80") or path.suffix in (".pkl", ".pickle", ".joblib"):
        raise InputError(
            "is a pickle, which can run any code, so tmvacv does not load it; if you trust it, load it in Python and "
            "give the object to Model.from_trained"
        )
    if re.match(rb'\[|booster\[|0:|\{\s*"(name|nodeid)"', content):
        raise InputError("comes from dump_model, which its library cannot read again; write the file with save_model")
    if re.match(rb"tree\s", content):
        require("lightgbm", "is a LightGBM model, and LightGBM must confirm its conversion")
        return load_lightgbm(content.decode(errors="replace"))
    if content.startswith(b"{"):
        require("xgboost", "is an XGBoost model, and XGBoost must confirm its conversion")
        return load_xgboost(content)
    raise InputError("is neither XGBoost's JSON or UBJSON nor LightGBM's text; write the model with their save_model")


def _read(model: Any) -> Source:
    # The first library among its base classes, so that an XGBClassifier is not taken for one of scikit-learn's.
    libraries = (base.__module__.partition(".")[0] for base in type(model).__mro__)
    if not (library := next((name for name in libraries if name in _READERS), None)):
        raise InputError(f"expected a model of XGBoost, LightGBM or scikit-learn, got {values.shown(model)}")
    if hasattr(model, "__sklearn_is_fitted__") and not model.__sklearn_is_fitted__():
        raise InputError(f"the {type(model).__name__} has not been fitted")
    return _READERS[library](model)


def _variables(source: Source, given: Sequence[str] | None) -> tuple[Variable, ...]:
    # A frame that was made from an array has numbers for names, which an expression would take for constants.
    own = [f"x{j}" if re.fullmatch(r"[-+\d.]+", name) else name for j, name in enumerate(source.variables)]
    variables = parse_variables(own if given is None else given, "variables")
    if len(variables) != len(source.variables):
        problem = f"has {len(variables)} names, and the model has {len(source.variables)} inputs"
        raise InputError(f"{problem}: {first_few(source.variables)}", "variables")
    for place, name in enumerate(own):
        # Names such as x1 are the library's, and say nothing about the order.
        if not re.fullmatch(rf"(x|f|Column_){place}", name) and find_variable(name, variables) not in (None, place):
            raise InputError(f'"{name}" is input {place + 1} of the model; keep its order', "variables")
    return variables


def _placeholder(source: Source, given: float | None) -> float | None:
    if source.missing is not None and given not in (None, source.missing):
        raise InputError(f"is {given:g}, but the model has missing={source.missing:g}; leave it out", "missing")
    return parse_placeholder(source.missing) if given is None else given


def _about_missing_values(
    source: Source, forest: SourceForest, written: WrittenForest, placeholder: float | None
) -> list[str]:
    if placeholder is None:
        problem = (
            "the model was trained with missing values, and this file has no branches for them; if your events have "
            "some, give their placeholder as missing, for example -999"
        )
        return [problem] if forest.learnt_missing else []
    warnings = []
    if forest.learnt_missing is False and source.missing is None:
        warnings.append(
            f"the model shows no sign of missing values in its training, and {placeholder:g} now gets the score of a "
            f"NaN; if the model took {placeholder:g} as an ordinary number, leave out missing"
        )
    if written.is_widened:
        warnings.append(
            f"values {'below' if placeholder < 0 else 'above'} {placeholder:g} count as missing too, as the file would "
            "else be too large; if your events have such values, choose a placeholder that is further out"
        )
    return warnings
