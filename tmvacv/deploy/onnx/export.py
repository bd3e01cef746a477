"""A whole model as an ONNX file, which onnxruntime has confirmed."""

import json
from typing import Any

import numpy as np
import onnxruntime

from tmvacv.deploy.onnx.classifiers import scores
from tmvacv.deploy.onnx.graph import Graph, Value, declared
from tmvacv.deploy.trial_events import precision_for, trial_events
from tmvacv.models.model import Model
from tmvacv.models.probes import confirm
from tmvacv.models.score_scale import scale_of
from tmvacv.stats.scales import Scale
from tmvacv.version import __version__


def onnx_file(model: Model) -> tuple[bytes, float]:
    """With its largest difference from the model."""
    content = _onnx_model(model).SerializeToString()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1  # it would else start one for each core of a shared machine
    session = onnxruntime.InferenceSession(content, options, providers=["CPUExecutionProvider"])
    x, routes = trial_events(model, np.nan)
    found = session.run(None, {"x": x, **routes})[0]
    return content, confirm(found, model.predict(x, **routes), "the ONNX file", "the model", precision_for(model))


def _onnx_model(model: Model) -> Any:
    graph, outputs, scale = Graph(), len(model.file.outputs) or 1, scale_of(model.file)
    score = _scores(graph, model, outputs)
    graph.cast(score, np.float32, "score")
    results = [declared("score", np.float32, outputs)]
    if scale.bounded:  # last, which is the output that ALICE's O2Physics reads
        graph.cast(_probabilities(graph, score, scale, outputs), np.float32, "probabilities")
        results.append(declared("probabilities", np.float32, max(outputs, 2)))
    inputs = [declared("x", np.float32, len(model.variables)), *(declared(name, np.int64) for name in model.routes)]
    made = graph.to_model(inputs, results, producer_name="tmvacv", producer_version=__version__)
    for key in ("variables", "classes", "categories", "folds", "missing"):
        if (value := getattr(model, key)) is not None:
            made.metadata_props.add(key=key, value=json.dumps(value))
    return made


def _scores(graph: Graph, model: Model, outputs: int) -> Value:
    """Each classifier gets only its own events. The others keep a NaN."""
    op, x = graph.op, "x"
    if model.missing is not None:
        x = op("Where", op("IsNaN", x), np.array(model.missing, np.float32), x)
    count = op("Gather", op("Shape", x), [0])
    result = op("Expand", np.nan, op("Concat", count, [outputs], axis=0))
    parts = [(category.columns, part) for category, part in model.parts] or [(list(range(len(model.variables))), model)]
    for index, (columns, part) in enumerate(parts):
        own = op("Gather", x, columns, axis=1)
        has_nan = op("ReduceMax", graph.cast(op("IsNaN", own), np.int32), axes=[1], keepdims=0)
        is_chosen = op("Equal", has_nan, np.zeros(1, np.int32))
        if model.parts:
            is_chosen = op("And", is_chosen, op("Equal", "category", [index]))
        for fold, function in part.functions.items():
            in_fold = is_chosen if model.folds is None else op("And", is_chosen, op("Equal", "fold", [fold]))
            rows = op("Squeeze", op("NonZero", in_fold), [0])
            found = scores(graph, function, op("Gather", own, rows), len(columns))
            result = op("ScatterND", result, op("Unsqueeze", rows, [1]), found)
    return result


def _probabilities(graph: Graph, score: Value, scale: Scale, outputs: int) -> Value:
    """As Model.predict_proba gives them."""
    own = graph.op("Mul", graph.op("Add", score, 1.0), 0.5) if scale.name == "signed" else score
    if outputs == 1:
        return graph.op("Concat", graph.op("Sub", 1.0, own), own, axis=1)
    own = graph.op("Clip", own, 1e-300)
    return graph.op("Div", own, graph.op("ReduceSum", own, [1]))
