"""Forests in XGBoost, SHAP and ROOT's RBDT, compared with the stock Reader."""

from pathlib import Path

import numpy as np
import pytest
import xgboost
from helpers import stock_scores, succeeding
from scipy.special import logit
from shared import tasks
from shared.cuts import on_cuts
from shared.forests import METHODS

import tmvacv as cv

pytestmark = pytest.mark.slow


def booster_of(model):
    cv.export(model, "model.json", overwrite=True)
    return xgboost.Booster(model_file="model.json")


@pytest.mark.parametrize("name", METHODS)
def test_xgboost_gives_the_score_from_0_to_1(name, forests):
    events, result = forests
    model = result[name].average
    x = np.vstack([events.x, on_cuts(result["grad" if name == "gaussian" else name].average, events.x)])
    score, booster = stock_scores(model.path, model.variables, x), booster_of(model)
    assert booster.feature_names == ["a", "b_0_", "c"] and (x == -9).any()
    for inputs in (x, np.where(x == -9, np.nan, x)):
        np.testing.assert_allclose(
            booster.inplace_predict(inputs), score if name == "real" else (score + 1) / 2, atol=1e-6
        )


@pytest.mark.parametrize("task", ["classes", "regression"])
def test_several_classes_and_regression_go_there_and_back(task, request):
    model, x = request.getfixturevalue(task)["fast_bdt"].average, tasks.events_of(task).x
    expected = stock_scores(model.path, model.variables, x, call=tasks.reader_call(task))
    np.testing.assert_allclose(booster_of(model).inplace_predict(x), expected, atol=1e-6, rtol=1e-6)
    np.testing.assert_allclose(cv.Model.from_trained("model.json").predict(x), expected, atol=1e-6, rtol=1e-6)


def test_the_mean_of_adaboost_members_is_one_forest_too(exported):
    model, x = exported["ada_n"].average, np.float32(np.random.default_rng(0).normal(1, 2, (300, 3)))
    x = np.vstack([x, on_cuts(exported["ada_n"].members[0], x)])
    expected = (1 + stock_scores(model.path, model.variables, x)) / 2
    np.testing.assert_allclose(booster_of(model).inplace_predict(x), expected, atol=1e-6)


def test_shap_values_add_up_to_the_margin_from_that_of_the_balanced_training_events(forests):
    shap = pytest.importorskip("shap", "0.50")

    events, result = forests
    model, pool = result["grad"].average, ~result.scores["is_test"].astype(bool)
    margin = logit((1 + stock_scores(model.path, model.variables, events.x)) / 2)
    explained = shap.TreeExplainer(booster_of(model))(events.x)
    np.testing.assert_allclose(explained.values.sum(axis=1) + explained.base_values, margin, atol=1e-5)
    by_class = [
        np.average(margin[rows], weights=events.weight[rows]) for rows in (pool & (events.label == c) for c in (0, 1))
    ]
    assert explained.base_values[0] == pytest.approx(np.mean(by_class), abs=1e-4)


def test_a_file_outside_its_run_has_no_covers_and_says_so(forests):
    shap = pytest.importorskip("shap", "0.50")

    forests[1]["grad"].average.save("alone.weights.xml")
    assert "give shap.TreeExplainer some events" in succeeding("export", "alone.weights.xml", "-o", "m.json").stderr
    x, booster = forests[0].x[:100], xgboost.Booster(model_file="m.json")
    explained, margin = shap.TreeExplainer(booster, x)(x), booster.inplace_predict(x, predict_type="margin")
    np.testing.assert_allclose(explained.values.sum(axis=1) + margin.mean(), margin, atol=1e-4)
    assert not cv.export(forests[1]["grad"].average, "n.json").warnings


def test_roots_rbdt_takes_it(forests):
    import ROOT

    if not hasattr(ROOT.TMVA.Experimental, "SaveXGBoost") or ROOT.gROOT.GetVersionInt() < 63200:
        pytest.skip("this ROOT has no RBDT for today's XGBoost")
    events, result = forests
    model, classifier = result["grad"].average, xgboost.XGBClassifier()
    cv.export(model, "model.json")
    classifier.load_model("model.json")
    ROOT.TMVA.Experimental.SaveXGBoost(classifier, "bdt", "rbdt.root", num_inputs=3)
    x = np.vstack([events.x, on_cuts(model, events.x)])
    found = np.array(ROOT.TMVA.Experimental.RBDT("bdt", "rbdt.root").Compute(x))[:, 0]
    np.testing.assert_allclose(found, (1 + stock_scores(model.path, model.variables, x)) / 2, atol=1e-6)


@pytest.mark.parametrize(
    ("name", "role", "message"),
    [
        ("grad", "average", "run the study again with average: margin"),
        ("grad", "routed", "a forest for each fold"),
        ("fisher_cuts", "best", "has Fisher cuts"),
        ("mlp", "best", "is no BDT"),
    ],
)
def test_what_is_not_one_forest_is_refused(name, role, message, exported):
    with pytest.raises(cv.InputError, match=message):
        cv.export(exported[name].model(role), "model.json")
    assert not Path("model.json").exists()


def test_a_transformation_that_mixes_the_inputs_is_refused(classes):
    with pytest.raises(cv.InputError, match="VarTransform=D,G cannot be built into the cuts"):
        cv.export(classes["bdt"].average, "model.json")
