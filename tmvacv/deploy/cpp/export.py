"""A model as a header file, and as a column of an RDataFrame."""

import hashlib
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tmvacv._root import dataframe
from tmvacv.deploy.cpp.namespaces import namespace_for
from tmvacv.errors import InputError, suggest
from tmvacv.models.model import Model
from tmvacv.support.files import write


def _header(model: Model, namespace: str) -> str:
    from tmvacv.deploy.cpp.header import cpp_header  # loads numba

    return cpp_header(model, namespace)


def export_header(model: Model, path: str | os.PathLike[str], *, namespace: str | None = None) -> str:
    """Write a model as a standalone C++ header.

    model: the Model.
    path: the header. It replaces an earlier export, and no other file.
    namespace: by default the file's name.

    Returns the namespace.

    >>> cv.export_header(cv.Result.load("run")["bdt"].routed, "tagger.h")
    'tagger'
    """
    path = Path(path)
    if path.is_file() and b"#ifndef TMVACV_MODEL_" not in path.read_bytes():
        raise InputError(f'"{path}" exists and is not an exported model; choose another output')
    namespace = namespace or namespace_for(path.stem)
    write(path, _header(model, namespace))
    return namespace


def define_score(
    frame: Any,
    name: str,
    model: Model,
    *,
    columns: Mapping[str, str] | None = None,
    event_id: str | None = None,
    category: str | None = None,
) -> Any:
    """Add a model's score to an RDataFrame. It is safe under implicit multi-threading.

    A variable that is a plain branch is read from it. For `lead := jet_pt[0]/2`, Define a column `lead`
    first, or name one in `columns`: RDataFrame reads such expressions differently from TMVA.

    frame: the RDataFrame.
    name: of the new column. With several classes it is an RVec, and each class also gets the column NAME_CLASS.
    model: the Model.
    columns: the frame's column for a variable, by the variable's name.
    event_id: the column with the event id, which a routed model needs.
    category: the column with the index of the category, which a model with categories needs. Any other value gives NaN.

    Returns the frame with the new column.

    >>> import ROOT
    >>> routed = cv.Result.load("run")["bdt"].routed
    >>> frame = cv.define_score(ROOT.RDataFrame("events", "signal.root"), "score", routed, event_id="event")
    >>> frame.Mean("score").GetValue() > 0
    True
    """
    if model.folds is not None and not model.routes_by_id:
        raise InputError("this routed model's folds did not come from event ids; add the friend tree of tmvacv apply")
    if model.file.elements_of:
        raise InputError(
            "this model has rows: element; add the friend tree of tmvacv apply, or loop over an exported header"
        )
    if (event_id is None) != (model.folds is None):
        raise InputError("is needed for a routed model, and for no other", "event_id")
    if (category is None) != (model.categories is None):
        raise InputError("is needed for a model with categories, and for no other", "category")
    known, defined = dataframe.column_names(frame)
    chosen = dict(columns or {})
    for given in chosen.keys() - {variable.name for variable in model.file.inputs}:
        raise InputError(f'"{given}" is no variable; {suggest(given, [v.name for v in model.file.inputs])}', "columns")
    inputs = []
    for variable in model.file.inputs:
        # A branch that only shares the variable's name, as in "met := met/1000", is not the variable.
        column = chosen.get(variable.name) or (variable.name if variable.name in defined else variable.expression)
        if column not in known:
            raise InputError(
                f'there is no column "{column}" for the variable "{variable}"; Define one and name it in columns'
            )
        inputs.append(column)
    integers = {key: column for key, column in (("category", category), ("event_id", event_id)) if column is not None}
    for key, column in integers.items():
        if column not in known:
            raise InputError(f'there is no column "{column}"; {suggest(column, known)}', key)
    namespace = "tmvacv_" + hashlib.sha256(model.xml).hexdigest()[:16]
    outputs = model.branches(name) if model.file.outputs else []
    return dataframe.define(frame, name, _header(model, namespace), namespace, inputs, integers, outputs)
