"""The runs that tmvacv 0.2 has stored, one of each kind, keep working."""

import json
import re
import shutil

import numpy as np
import pytest
import uproot
from helpers import PROJECT, stock_scores, succeeding

import tmvacv as cv

STORED = PROJECT / "tests" / "released" / "0.2"
CALLS = {"classes": "EvaluateMulticlass", "regression": "EvaluateRegression"}


@pytest.fixture(params=sorted(path.stem for path in STORED.glob("*.yml")))
def kind(request, tmp_path, monkeypatch):
    """The name of a study file and of its run, in a copy that is the working directory."""
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))
    return request.param


def routed_scores(result, name):
    return np.column_stack([result.scores[branch] for branch in result.task.branches(name)]).squeeze()


def test_its_models_give_its_scores(kind):
    result, events = cv.Result.load(kind), cv.load_study(f"{kind}.yml").events
    assert result.summary == json.loads((STORED / kind / "summary.json").read_bytes())
    names = [variable.name for variable in events.variables]
    routes = {key: result.scores[key] for key in ("category", "fold") if key in result.scores}
    for name, method in result.items():
        model, stored = method.routed, routed_scores(result, name)
        x = events.x[:, [names.index(variable) for variable in model.variables]]
        np.testing.assert_allclose(model.predict(x, **routes), stored, rtol=1e-6, atol=1e-6)
        if model.reader_compatible:
            found = stock_scores(model.path, model.variables, x, call=CALLS.get(kind, "EvaluateMVA"), **routes)
            np.testing.assert_allclose(found, stored, rtol=1e-5, atol=1e-5)


@pytest.mark.slow
def test_the_verbs_take_it(kind):
    events = "jets.parquet" if kind == "elements" else "events.csv"
    succeeding("show", kind, "--full")
    succeeding("export", kind, "-o", "model.h")
    succeeding("apply", kind, events, "-o", "applied.root")
    if kind != "regression":
        succeeding("cuts", kind)
        succeeding("templates", kind, "-o", "fit", "--bins", "2")
    result = cv.Result.load(kind)
    with uproot.open("applied.root") as file:
        for branch in (branch for name in result for branch in result.task.branches(name)):
            applied = file["scores"][branch].array(library="np")[result.scores["entry"]]
            if kind == "elements":
                applied = [own[element] for own, element in zip(applied, result.scores["element"], strict=True)]
            np.testing.assert_allclose(applied, result.scores[branch], rtol=1e-6, atol=1e-6)


@pytest.mark.slow
def test_the_same_command_keeps_its_models_and_trains_nothing(kind):
    for _ in range(2):  # the first time, its inputs have moved
        ran = succeeding("run", f"{kind}.yml", "-o", kind, "--no-report")
        assert re.search(r"(\d+) fits done in .*, \1 of them reused", ran.stderr), ran.stderr
    result = cv.Result.load(kind)
    for path in (STORED / kind).glob("models/**/*.xml"):
        assert (result.directory / path.relative_to(STORED / kind)).read_bytes() == path.read_bytes()
    assert result.ranking == cv.Result.load(STORED / kind).ranking
