"""XGBoost and LightGBM as methods of a study."""

import sys

import lightgbm
import numpy as np
import pytest
import xgboost
from helpers import blob_events, blobs, stock_scores
from shared import categories, tasks
from sklearn.metrics import roc_auc_score

import tmvacv as cv

OPTIONS = {
    "XGBoost": {
        "n_estimators": 15,
        "max_depth": 3,
        "learning_rate": 0.2,
        "reg_lambda": 3,
        "monotone_constraints": (1, 0, 0),
    },
    "LightGBM": {"n_estimators": 15, "num_leaves": 6, "learning_rate": 0.2, "monotone_constraints": (1, 0, 0)},
}
ESTIMATORS = {
    "XGBoost": (xgboost.XGBClassifier, xgboost.XGBRegressor, {}),
    "LightGBM": (lightgbm.LGBMClassifier, lightgbm.LGBMRegressor, {"verbose": -1}),
}
STUDY = {"split": cv.KFold(3), "importance": False}
both = pytest.mark.parametrize("kind", OPTIONS)


def run(events, methods, **keywords):
    return cv.Study(events, methods, **STUDY | keywords).run("run", report=False, quiet=True)


@both
@pytest.mark.slow
@pytest.mark.filterwarnings("ignore:X does not have valid feature names")
@pytest.mark.parametrize("task", ["two", "classes", "regression"])
def test_a_member_is_what_the_library_trains_on_its_folds(kind, task):
    events = blob_events() if task == "two" else tasks.events_of(task)
    result, (classifier, regressor, quiet) = run(events, {"m": cv.Method(kind, **OPTIONS[kind])}), ESTIMATORS[kind]
    rows = (result.scores["fold"] != 1) & ~result.scores["is_test"].astype(bool)
    x, label, weight = events.x[rows], events.label[rows], events.weight[rows]
    weight = weight / np.bincount(label, weight)[label]
    weight /= weight.mean()
    if task == "regression":
        mean = np.average(events.target[rows], weights=weight)
        width = np.average((events.target[rows] - mean) ** 2, weights=weight) ** 0.5
        own = regressor(**OPTIONS[kind], **quiet).fit(x, (events.target[rows] - mean) / width, sample_weight=weight)
        expected = mean + width * own.predict(events.x)
    else:
        expected = classifier(**OPTIONS[kind], **quiet).fit(x, label, sample_weight=weight).predict_proba(events.x)
        expected = 2 * expected[:, 1] - 1 if task == "two" else expected
    routed, call = result["m"].routed, "EvaluateMVA" if task == "two" else tasks.reader_call(task)
    scores = stock_scores(routed.path, routed.variables, events.x, fold=np.ones(len(events)), call=call)
    np.testing.assert_allclose(scores, expected, atol=1e-5, rtol=1e-6)
    assert {result["m"].model(role).path.name for role in ("average", "best")} == {
        "average.weights.xml",
        "best.weights.xml",
    }
    assert result.summary["versions"][kind.lower()] == sys.modules[kind.lower()].__version__


@both
@pytest.mark.slow
@pytest.mark.parametrize("task", ["two", "classes", "regression"])
def test_a_trial_measures_what_its_members_then_give(kind, task):
    events = blob_events() if task == "two" else tasks.events_of(task)
    result = run(events, {"m": cv.Method(kind, tune=True, n_estimators=cv.Range(5, 40))}, search=cv.Search(3))
    search, metric = result["m"].summary["search"], result.summary["comparison"]["metric"]
    assert {"learning_rate", "subsample", "n_estimators"} <= search["trials"][0]["parameters"].keys()
    folds = search["trials"][search["best_trial"]]["folds"]
    np.testing.assert_allclose(folds, result["m"].validation[metric]["folds"], rtol=1e-5)


@both
@pytest.mark.slow
def test_workers_change_nothing_and_the_stored_study_resumes(kind):
    x, label, weight = blobs()
    with open("events.csv", "w") as file:  # noqa: PTH123
        np.savetxt(file, np.column_stack([x, label, weight]), delimiter=",", header="a,b,c,y,w", comments="")
    events = cv.Events.read(samples=cv.Sample("events.csv", weight="w"), label="y", variables=list("abc"))
    methods = {
        "m": cv.Method(kind, **OPTIONS[kind], feature_fraction=0.6)
        if kind == "LightGBM"
        else cv.Method(kind, subsample=0.5)
    }
    first = run(events, methods)
    again = cv.load_study("run/study.yml").run("again", workers=2, report=False, quiet=True)
    assert again["m"].routed.xml == first["m"].routed.xml


@pytest.mark.slow
def test_they_combine_with_categories_selection_margins_and_the_report(jet_files):
    methods = {kind: cv.Method(kind, n_estimators=8, select_variables=2, VarTransform="N") for kind in OPTIONS}
    events = categories.read_events(jet_files[0])
    result = cv.Study(events, methods, **STUDY, average="margin").run("run", quiet=True)
    assert not [warning for warning in result.warnings if "is left out" in warning or "report" in warning]
    inside = events.category >= 0
    for name in OPTIONS:
        routed = result[name].routed
        x = events.x[inside][:, [list(map(str, events.variables)).index(v) for v in result[name].summary["variables"]]]
        scores = stock_scores(
            routed.path, routed.variables, x, result.scores["fold"][inside], category=events.category[inside]
        )
        np.testing.assert_allclose(scores, result.scores[name][inside], atol=1e-6)
        assert roc_auc_score(events.label[inside], scores) > 0.65


@both
@pytest.mark.slow
def test_negative_weights_are_left_out_with_a_warning(kind):
    x, label, weight = blobs()
    weight[::5] *= -1
    result = run(cv.Events.from_arrays(x, label, weight=weight), {"m": cv.Method(kind, **OPTIONS[kind])})
    assert any(f"{kind} cannot train on negative weights" in warning for warning in result.warnings)
    assert result["m"].validation["auc"]["value"] > 0.7
    with pytest.raises(cv.InputError, match=f"negative_weights: {kind} cannot learn from negative weights"):
        cv.Method(kind, negative_weights="keep")


@both
def test_a_missing_library_is_named(kind, monkeypatch):
    monkeypatch.setitem(sys.modules, kind.lower(), None)
    with pytest.raises(cv.InputError, match=f'needs {kind}; install "{kind.lower()}" with conda or pip'):
        cv.Method(kind)


@both
@pytest.mark.slow
def test_the_parameters_of_an_estimator_can_be_passed_on(kind):
    given = ESTIMATORS[kind][0](n_estimators=7).get_params() | {"monotone_constraints": "(1,0,-1)", "device": "cpu"}
    parameters = run(blob_events(), {"m": cv.Method(kind, **given)})["m"].parameters
    assert parameters["n_estimators"] == 7 and parameters["monotone_constraints"] == [1, 0, -1]


def test_the_libraries_other_names_and_pasted_settings():
    method = cv.Method(
        "xgboost", eta=0.1, num_boost_round=20, n_jobs=8, eval_metric=["auc", "logloss"], **{"lambda": 2}
    )
    study = cv.Study(blob_events(), {"m": method, "l": cv.Method("LightGBM", min_data_in_leaf=5, bagging_fraction=0.5)})
    described = study.describe()["methods"]
    assert cv.Method("XGBoost", "objective=binary:logistic:eta=0.3").options == {
        "objective": "binary:logistic",
        "learning_rate": 0.3,
    }
    assert {"learning_rate": 0.1, "n_estimators": 20, "reg_lambda": 2}.items() <= described["m"].items()
    assert described["l"]["min_child_samples"] == 5
    assert any("n_jobs and eval_metric have no effect" in warning for warning in study.warnings)
    assert "l: subsample has no effect without subsample_freq" in study.warnings


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("BDT", {"n_estimators": 5}, 'n_estimators: BDT has no such option; did you mean "NTrees"'),
        ("BDT", {"learning_rate": 0.1}, 'did you mean "Shrinkage"'),
        ("XGBoost", {"NTrees": 5}, 'did you mean "n_estimators"'),
        ("XGBoost", {"max_dept": 5}, 'did you mean "max_depth"'),
        ("XGBoost", {"eta": 0.1, "learning_rate": 0.2}, "is given twice"),
        ("XGBoost", {"early_stopping_rounds": 5}, "give n_estimators a range"),
        ("XGBoost", {"objective": "reg:squarederror"}, "reg:squarederror is not for two classes"),
        ("XGBoost", {"tree_method": "exact", "max_depth": 0}, "must not be 0 with tree_method: exact"),
        ("LightGBM", {"is_unbalance": True}, "events.balance weighs the classes"),
        ("XGBoost", {"engine": "fast"}, "but none for XGBoost"),
        ("LightGBM", {"boosting": "dart"}, '"dart" is not known'),
        ("LightGBM", {"subsample": 2}, "must be at most 1"),
        ("LightGBM", {"monotone_constraints": [1, 0]}, "has 2 values for 3 variables"),
        ("LightGBM", {"monotone_constraints": [1, 0, 0], "select_variables": True}, "cannot keep a monotone"),
    ],
)
def test_wrong_options_are_refused_before_training(kind, options, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Study(blob_events(), {"m": cv.Method(kind, **options)})


@pytest.mark.parametrize("kind", ["XGBoost", "LightGBM"])
def test_tuned_on_two_variables_each_tree_gets_both(kind, tmp_path):
    methods = {"m": cv.Method(kind, tune=True, n_estimators=100)}
    study = cv.Study(
        cv.toys.Checkerboard(2).draw(1500), methods, split=cv.KFold(2), search=cv.Search(2), importance=False
    )
    assert study.run(tmp_path, report=False, quiet=True)["m"].validation["auc"]["value"] > 0.9
