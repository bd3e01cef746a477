"""ONNX files in onnxruntime, compared with the stock Reader."""

import json
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
from helpers import blobs, stock_scores, succeeding
from shared import categories, tasks
from shared.cuts import on_cuts
from shared.exported import EXPORTED, VARIABLES

import tmvacv as cv
from tmvacv.deploy.onnx import transformations

pytestmark = pytest.mark.slow


def run(model, x, **routes):
    cv.export(model, "model.onnx", overwrite=True)
    onnx.checker.check_model("model.onnx", full_check=True)
    session = onnxruntime.InferenceSession("model.onnx")
    inputs = {"x": np.float32(x)} | {name: np.int64(column) for name, column in routes.items()}
    outputs = session.run(None, inputs)
    np.testing.assert_allclose(session.run(None, {k: v[:1] for k, v in inputs.items()})[0], outputs[0][:1], rtol=1e-6)
    return outputs


@pytest.mark.parametrize("role", ["fold1", "average", "routed"])
@pytest.mark.parametrize("name", EXPORTED)
def test_the_first_output_is_the_readers_score(name, role, exported):
    model, x = exported[name].model(role), blobs(200, seed=5)[0]
    x = np.vstack(
        [
            x,
            30 * x[:20],
            -30 * x[:20],
            on_cuts(exported["grad"].members[1], x),
            on_cuts(exported["ada_n"].members[1], x),
        ]
    )
    x = x[:200] if name in ("svm", "product") else x  # far out, their polynomials overflow a float
    routes = {"fold": np.arange(len(x)) % 4 - 1} if role == "routed" else {}
    score, *others = run(model, x, **routes)
    # A Reader misreads the product kernel, and the tests of predict compare that with its formula.
    expected = model.predict(x, **routes) if name == "product" else stock_scores(model.path, VARIABLES, x, **routes)
    assert score.shape == (len(x), 1) and score.dtype == np.float32
    np.testing.assert_allclose(score[:, 0], expected, atol=1e-5 if name in ("svm", "product") else 1e-6, rtol=2e-6)
    if name == "ld":
        assert not others
    else:
        signal = (1 + expected) / 2 if name in ("grad", "ada_n", "fisher_cuts") else expected
        np.testing.assert_allclose(others[0], np.column_stack([1 - signal, signal]), atol=1e-5)
        np.testing.assert_allclose(model.predict_proba(x, **routes), others[0], atol=1e-5)


@pytest.mark.parametrize(
    ("task", "name"),
    [("classes", name) for name in tasks.TOGETHER] + [("regression", name) for name in tasks.REGRESSIONS],
)
def test_several_classes_and_regression(task, name, request):
    model, x = request.getfixturevalue(task)[name].routed, tasks.events_of(task).x[:200]
    fold = np.arange(len(x)) % 4 - 1
    expected = stock_scores(model.path, model.variables, x, fold, call=tasks.reader_call(task))
    outputs = run(model, x, fold=fold)
    assert len(outputs) == (2 if task == "classes" else 1)
    for output in outputs:
        np.testing.assert_allclose(output, expected.reshape(len(x), -1), atol=2e-5, rtol=2e-5)


@pytest.mark.parametrize("name", tasks.AGAINST_REST)
def test_classes_against_the_rest_become_one_file(name, classes):
    x, by_class = tasks.events_of("classes").x[:200], [classes[name].model(f"average_{c}") for c in tasks.CLASSES]
    expected = np.column_stack([stock_scores(model.path, model.variables, x) for model in by_class])
    score, *others = run(classes[name].average, x)
    np.testing.assert_allclose(score, expected, atol=1e-5)
    own = (1 + expected) / 2 if name == "ada" else expected
    for probabilities in others:
        np.testing.assert_allclose(probabilities, own / own.sum(axis=1, keepdims=True), atol=1e-5)


@pytest.mark.parametrize("name", categories.METHODS)
def test_categories_and_the_placeholder(name, in_categories, jet_files):
    model, (x, category, _) = in_categories[name].routed, jet_files[1][1]
    x, fold = (
        x[:, [categories.VARIABLES.index(v) for v in in_categories[name].summary["variables"]]],
        np.arange(len(x)) % 3,
    )
    score, inside = run(model, x, category=category, fold=fold)[0][:, 0], category >= 0
    expected = stock_scores(model.path, model.variables, np.nan_to_num(x, nan=-5), fold, category=category)
    np.testing.assert_allclose(score[inside], expected[inside], atol=1e-5)
    assert np.isnan(x[inside]).any() and np.isnan(score[~inside]).all()
    notes = {entry.key: json.loads(entry.value) for entry in onnx.load("model.onnx").metadata_props}
    assert notes == {"variables": model.variables, "categories": list(categories.CUTS), "folds": 3, "missing": -5}


def test_a_nan_or_a_wrong_fold_gives_nan(exported):
    score = run(exported["mlp"].routed, [[1, 1, 3], [np.nan, 1, 3], [1, 1, 3], [1, 1, 3]], fold=[0, 0, 3, -2])[0]
    assert np.isnan(score[:, 0]).tolist() == [False, True, True, True]


def test_the_command_and_its_refusals(exported, monkeypatch):
    ran = succeeding("export", exported.directory, "--method", "grad", "-o", "m.onnx")
    assert "its input is x (float, events × 3)" in ran.stdout and "take --model routed" in ran.stderr
    for model, output, keywords, message in [
        ("grad", "m.onnx", {}, "exists"),
        ("knn", "k.onnx", {}, "TMVA's KNN cannot be exported"),
        ("grad", "m.pb", {}, "end it in .h, .onnx, .json or .xml"),
        ("grad", "k.onnx", {"spectators": ["m"]}, "spectators: is for a .xml file"),
    ]:
        with pytest.raises(cv.InputError, match=message):
            cv.export(exported[model].average, output, **keywords)
    monkeypatch.setattr(transformations, "ROOT_OF_TWO", 1.3)
    with pytest.raises(cv.InputError, match="the ONNX file would differ from the model"):
        cv.export(exported["mlp"].average, "k.onnx")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(cv.InputError, match='install "onnxruntime" with conda or pip'):
        cv.export(exported["grad"].average, "k.onnx")
    assert [path.name for path in Path().iterdir()] == ["m.onnx"]
