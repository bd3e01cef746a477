"""An imported model gives its library's predictions in a stock Reader."""

import warnings
from pathlib import Path

import numpy as np
import pytest
from helpers import stock_scores
from lightgbm import LGBMClassifier, LGBMRegressor, early_stopping
from shared.trained import NAMES, hard_inputs, own_predictions, table
from sklearn import ensemble, neural_network, preprocessing, tree
from sklearn.base import clone
from sklearn.pipeline import make_pipeline
from xgboost import XGBClassifier, XGBRegressor

import tmvacv as cv
from tmvacv.models.foreign import forest

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")]

FEW = {"n_estimators": 12, "max_depth": 4, "random_state": 0}
LGBM = FEW | {"verbose": -1}
NET = {"hidden_layer_sizes": (6, 4), "max_iter": 30, "random_state": 0, "learning_rate_init": 0.02}
CALLS = {"two": "EvaluateMVA", "classes": "EvaluateMulticlass", "target": "EvaluateRegression"}


def network(kind, scaler, **options):
    return make_pipeline(scaler, kind(**NET | options))


CLASSIFIERS = {
    "xgb": XGBClassifier(**FEW),
    "xgb base score": XGBClassifier(**FEW, base_score=0.1, tree_method="exact", gamma=3),
    "xgb dropout": XGBClassifier(**FEW, booster="dart", rate_drop=0.3),
    "xgb forest": XGBClassifier(**FEW, num_parallel_tree=3, subsample=0.5),
    "lgbm": LGBMClassifier(**LGBM),
    "lgbm forest": LGBMClassifier(**LGBM, boosting_type="rf", subsample=0.5, subsample_freq=1),
    "lgbm zero": LGBMClassifier(**LGBM, zero_as_missing=True),
    "lgbm stumps of nothing": LGBMClassifier(**LGBM, min_split_gain=60),
    "boosted": ensemble.GradientBoostingClassifier(**FEW),
    "boosted from zero": ensemble.GradientBoostingClassifier(**FEW, init="zero"),
    "histogram": ensemble.HistGradientBoostingClassifier(max_iter=10),
    "adaboost": ensemble.AdaBoostClassifier(tree.DecisionTreeClassifier(max_depth=3), n_estimators=12),
    "mlp relu": network(neural_network.MLPClassifier, preprocessing.StandardScaler()),
    "mlp sigmoid": network(neural_network.MLPClassifier, preprocessing.RobustScaler(), activation="logistic"),
}
MODELS = {
    "two": CLASSIFIERS
    | {
        "xgb raw": XGBClassifier(**FEW, objective="binary:logitraw"),
        "lgbm sigmoid": LGBMClassifier(**LGBM, sigmoid=0.4),
        "random": ensemble.RandomForestClassifier(**FEW, class_weight="balanced"),
        "extra": ensemble.ExtraTreesClassifier(**FEW),
        "tree": tree.DecisionTreeClassifier(),
        "exponential": ensemble.GradientBoostingClassifier(**FEW, loss="exponential"),
    },
    "classes": CLASSIFIERS | {"xgb softmax": XGBClassifier(**FEW, objective="multi:softmax")},
    "target": {
        "xgb": XGBRegressor(**FEW),
        "xgb median": XGBRegressor(**FEW, objective="reg:absoluteerror"),
        "xgb quantile": XGBRegressor(**FEW, objective="reg:quantileerror", quantile_alpha=0.8),
        "lgbm": LGBMRegressor(**LGBM),
        "lgbm median": LGBMRegressor(**LGBM, objective="l1"),
        "random": ensemble.RandomForestRegressor(**FEW),
        "boosted": ensemble.GradientBoostingRegressor(**FEW, loss="huber"),
        "histogram": ensemble.HistGradientBoostingRegressor(max_iter=10),
        "mlp tanh": network(neural_network.MLPRegressor, preprocessing.MinMaxScaler(), activation="tanh"),
        "mlp linear": network(neural_network.MLPRegressor, preprocessing.StandardScaler(), activation="identity"),
    },
}


def in_a_reader(model, x, task="two"):
    model.save("model.weights.xml")
    return stock_scores("model.weights.xml", model.variables, x, call=CALLS[task])


@pytest.mark.parametrize(("task", "name"), [(task, name) for task in MODELS for name in MODELS[task]])
def test_a_reader_gives_the_librarys_predictions(task, name):
    trained = clone(MODELS[task][name]).fit(*table(task))
    with warnings.catch_warnings(action="error"):
        model, x = cv.Model.from_trained(trained), hard_inputs(trained)
    expected = own_predictions(trained, x)
    if name == "xgb raw":
        expected = 1 / (1 + np.exp(-expected))
    assert model.variables == NAMES and model.classes == (["0", "1", "2"] if task == "classes" else None)
    scores = 2 * expected - 1 if task == "two" and "mlp" not in name else expected
    close = {"atol": 2e-5 if "mlp" in name else 1e-6, "rtol": 2e-5 if "mlp" in name else 1e-6}
    np.testing.assert_allclose(in_a_reader(model, x, task), scores, **close)
    if task != "target":
        probabilities = np.column_stack([1 - expected, expected]) if task == "two" else expected
        np.testing.assert_allclose(cv.Model.load("model.weights.xml").predict_proba(x), probabilities, **close)


@pytest.mark.parametrize("name", ["xgb", "lgbm", "lgbm zero", "histogram", "random", "extra"])
@pytest.mark.parametrize("placeholder", [-999, 0.25, 1e4])
def test_the_placeholder_takes_the_branch_for_missing_values(name, placeholder):
    trained = clone(MODELS["two"][name]).fit(*table(missing=True))
    x = hard_inputs(trained, missing=True)
    x[::7, 3], x[::11, 2] = np.nan, np.nan  # these had no missing values in the training
    x[1::13, 1] = np.nextafter(np.float32(placeholder), np.float32([-np.inf, np.inf]))[np.arange(len(x[1::13])) % 2]
    model, expected = cv.Model.from_trained(trained, missing=placeholder), 2 * own_predictions(trained, x) - 1
    np.testing.assert_allclose(in_a_reader(model, np.nan_to_num(x, nan=placeholder)), expected, atol=1e-6)
    np.testing.assert_allclose(model.predict(x), expected, atol=1e-6)
    if name not in ("lgbm zero", "extra"):  # whose trees do not show it
        with pytest.warns(UserWarning, match="was trained with missing values"):
            assert np.isnan(cv.Model.from_trained(trained).predict(x[:1]))


def test_a_placeholder_near_the_real_values_stays_apart_from_them_in_a_large_forest(monkeypatch):
    trained = XGBClassifier(**FEW).fit(*table(missing=True))
    monkeypatch.setattr(forest, "_MOST_NODES_TO_ISOLATE", 10)
    with pytest.warns(UserWarning, match="values below -4.5 count as missing too"):
        model = cv.Model.from_trained(trained, missing=-4.5)
    x = hard_inputs(trained, missing=True)
    x[:, 1] = -5
    np.testing.assert_allclose(model.predict(x), 2 * own_predictions(trained, x) - 1, atol=1e-6)


def test_an_estimator_knows_its_placeholder():
    x, label = table(missing=True)
    trained = XGBClassifier(**FEW, missing=-999.0).fit(x.fillna(-999), label)
    model, x = cv.Model.from_trained(trained), np.nan_to_num(hard_inputs(trained, missing=True), nan=-999)
    np.testing.assert_allclose(in_a_reader(model, x), 2 * own_predictions(trained, x) - 1, atol=1e-6)
    with pytest.raises(cv.InputError, match="missing: is -1, but the model has missing=-999"):
        cv.Model.from_trained(trained, missing=-1)
    as_number = XGBClassifier(**FEW).fit(table(missing=True)[0].fillna(-999), label)
    with pytest.warns(UserWarning, match="if the model took -999 as an ordinary number, leave out missing"):
        cv.Model.from_trained(as_number, missing=-999)


def test_a_large_forest_takes_values_beyond_the_placeholder_for_missing_and_says_so(monkeypatch):
    trained = XGBClassifier(**FEW).fit(*table(missing=True))
    exact = cv.Model.from_trained(trained, missing=-999)
    monkeypatch.setattr(forest, "_MOST_NODES_TO_ISOLATE", 10)
    with pytest.warns(UserWarning, match="values below -999 count as missing too"):
        model = cv.Model.from_trained(trained, missing=-999)
    x = hard_inputs(trained, missing=True)
    assert len(model.xml) < len(exact.xml)
    for value in (-999, -2000):
        found = in_a_reader(model, np.nan_to_num(x, nan=value))
        np.testing.assert_allclose(found, 2 * own_predictions(trained, x) - 1, atol=1e-6)
    monkeypatch.setattr(forest, "MOST_NODES", 500)
    with pytest.raises(cv.InputError, match="with its branches for missing values the forest has over 500 nodes"):
        cv.Model.from_trained(trained, missing=-999)


def test_early_stopping_counts_as_in_the_librarys_own_predictions():
    import xgboost

    watched, x = {"eval_set": [table(seed=2)]}, table(seed=3)[0].astype(np.float32)
    xgb = XGBClassifier(n_estimators=200, early_stopping_rounds=5).fit(*table(), **watched, verbose=False)
    lgbm = LGBMClassifier(n_estimators=200, verbose=-1).fit(
        *table(), **watched, callbacks=[early_stopping(5, verbose=False)]
    )
    xgb.save_model("xgb.json")
    for given, trained in ((xgb, xgb), ("xgb.json", xgb), (lgbm, lgbm), (lgbm.booster_, lgbm)):
        np.testing.assert_allclose(cv.Model.from_trained(given).predict_proba(x), trained.predict_proba(x), atol=1e-6)
    booster = xgb.get_booster()
    with pytest.warns(UserWarning, match=rf"give booster\[:{xgb.best_iteration + 1}\]"):
        whole = cv.Model.from_trained(booster)
    np.testing.assert_allclose(whole.predict_proba(x)[:, 1], booster.predict(xgboost.DMatrix(x)), atol=1e-6)


def test_classes_keep_their_names_and_variables_may_be_expressions():
    x, label = table("classes")
    trained = LGBMClassifier(**LGBM).fit(x.to_numpy(), np.array(["light", "c jet", "b"])[label])
    variables = ["lead := jet_pt[0]", "TMath::Abs(eta)", "max(a,b)", "m<1&&n>2"]
    model = cv.Model.from_trained(trained, variables)
    assert model.classes == ["b", "c_jet", "light"] and model.variables == variables
    x = x.to_numpy(np.float32)[:50]
    np.testing.assert_allclose(in_a_reader(model, x, "classes"), trained.booster_.predict(x), atol=1e-6)


@pytest.mark.parametrize("trained", [LGBMClassifier(**LGBM), ensemble.RandomForestClassifier(**FEW)])
def test_text_labels_earn_a_warning_that_names_the_signal(trained):
    x, label = table()
    with pytest.warns(UserWarning, match='high for the class "ttbar" and low for "signal"'):
        model = cv.Model.from_trained(trained.fit(x, np.where(label, "signal", "ttbar")))
    assert model.predict(x)[label == 0].mean() > 0


def test_columns_that_are_numbered_or_have_spaces():
    x, label = table()
    assert cv.Model.from_trained(XGBClassifier(**FEW).fit(x.set_axis(range(4), axis=1), label)).variables[1] == "x1"
    x = x.rename(columns={"pt": "jet pt"}).astype(np.float32)
    trained = LGBMClassifier(**LGBM).fit(x, label)
    np.testing.assert_allclose(cv.Model.from_trained(trained).predict_proba(x), trained.predict_proba(x), atol=1e-6)


def test_xgboosts_own_rounding_of_a_large_target_is_no_reason_to_refuse():
    x = table(count=400)[0].astype(np.float32)
    trained = XGBRegressor(n_estimators=2000, learning_rate=0.01, max_depth=3).fit(x, 5279 + 10 * x.eta)
    np.testing.assert_allclose(cv.Model.from_trained(trained).predict(x), trained.predict(x), rtol=1e-4)
    with pytest.warns(UserWarning, match="reg:logistic is read as two classes"):
        cv.Model.from_trained(XGBRegressor(**FEW, objective="reg:logistic").fit(*table()))


def test_every_reader_takes_the_exact_tanh():
    """Left alone, it takes an approximation in some bookings and not in others."""
    trained = clone(MODELS["target"]["mlp tanh"]).fit(*table("target"))
    model, x = cv.Model.from_trained(trained), hard_inputs(trained)[:20]
    for _ in range(40):
        np.testing.assert_allclose(in_a_reader(model, x, "target"), own_predictions(trained, x), rtol=1e-6)


def test_the_check_stops_a_wrong_cut(monkeypatch):
    from tmvacv.models.foreign import from_lightgbm

    trained = LGBMClassifier(**LGBM).fit(*table())
    monkeypatch.setattr(from_lightgbm, "first_above", lambda threshold: threshold.astype(np.float32))
    with pytest.raises(cv.InputError, match=r"would differ from LightGBM by up to .*, so it is not written"):
        cv.Model.from_trained(trained)
    assert not list(Path().iterdir())
