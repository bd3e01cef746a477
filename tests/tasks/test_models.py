"""The weight files of several classes and of a regression, beside a stock Reader."""

import numpy as np
import pytest
from helpers import model_files, stock_scores
from shared.studies import quiet_run
from shared.tasks import (
    AGAINST_REST,
    CLASSES,
    GRAD,
    REGRESSIONS,
    TOGETHER,
    VARIABLES,
    columns,
    events_of,
    reader_call,
    stored_scores,
)

import tmvacv as cv

X = events_of("classes").x
MERGED = [("classes", name) for name in TOGETHER] + [("regression", name) for name in REGRESSIONS]
# A Reader gives single precision, and TMVA's tanh may be an approximation.
CLOSE = {"classes": {"atol": 3e-5}, "regression": {"atol": 3e-3}}


@pytest.mark.parametrize(("task", "name"), MERGED)
def test_a_stock_reader_gives_every_model_s_scores(task, name, request):
    result = request.getfixturevalue(task)
    method, fold, test = result[name], result.scores["fold"], result.scores["is_test"]
    assert method.average.classes == (CLASSES if task == "classes" else None)
    assert method.average.target == (None if task == "classes" else "target")
    for role, path in method.summary["models"].items():
        assert path.endswith(".weights.xml")
        routing = {"fold": fold} if role == "routed" else {}
        stock = stock_scores(result.directory / path, VARIABLES, X, **routing, call=reader_call(task))
        np.testing.assert_allclose(method.model(role).predict(X, **routing), stock, **CLOSE[task])
        if role == "routed":
            np.testing.assert_allclose(stored_scores(result, name), stock, **CLOSE[task])
        if role == "average":
            np.testing.assert_allclose(stored_scores(result, f"{name}_average")[test], stock[test], **CLOSE[task])


@pytest.mark.parametrize(("task", "name"), MERGED)
def test_the_average_is_the_members_mean_before_any_softmax(task, name, request):
    method = request.getfixturevalue(task)[name]
    members, weights = np.array([member.predict(X) for member in method.members]), method.summary["member_weights"]
    if task == "classes":
        expected = np.prod(members ** np.reshape(weights, (-1, 1, 1)), axis=0)
        expected /= expected.sum(axis=1, keepdims=True)
    else:
        expected = np.average(members, axis=0, weights=weights)
        inverse_variances = np.array(method.validation["rms"]["folds"]) ** -2.0
        np.testing.assert_allclose(weights, inverse_variances / inverse_variances.sum())
    np.testing.assert_allclose(method.average.predict(X), expected, rtol=1e-5)
    np.testing.assert_array_equal(method.routed.predict(X, fold=-1), method.average.predict(X))


@pytest.mark.parametrize("name", AGAINST_REST)
@pytest.mark.parametrize("role", ["average", "best", "routed", "refit", "fold1"])
def test_against_the_rest_has_a_reader_file_for_each_class_and_one_model(name, role, classes):
    model, routing = classes[name].model(role), {"fold": classes.scores["fold"]} if role == "routed" else {}
    paths = [classes[name].model(f"{role}_{label}").path for label in CLASSES]
    assert [path.name for path in paths] == [f"{role}_{label}.weights.xml" for label in CLASSES]
    assert model.classes == CLASSES and not model.reader_compatible and model.path.name == f"{role}.tmvacv.xml"
    stock = np.column_stack([stock_scores(path, VARIABLES, X, **routing) for path in paths])
    np.testing.assert_allclose(model.predict(X, **routing), stock, atol=1e-5)
    if role == "routed":
        np.testing.assert_allclose(stored_scores(classes, name), stock, atol=1e-5)


def test_a_stock_reader_stops_at_the_model_over_all_classes(classes, capfd):
    with pytest.raises(TypeError, match="BookMVA"):  # how PyROOT reports TMVA's fatal error
        stock_scores(classes["ada"].average.path, VARIABLES, X[:1], call="EvaluateMulticlass")
    assert "ApplyWithTmvacv" in "".join(capfd.readouterr())
    with pytest.warns(UserWarning, match="a stock Reader refuses"):
        classes["ada"].average.save("copy.weights.xml")
    with pytest.raises(cv.InputError, match="the files of one class at a time"):
        cv.Model.average(classes["ada"].members)


@pytest.mark.parametrize("balance", [True, False])
def test_a_class_against_the_rest_is_a_study_of_two_classes(balance, tmp_path):
    data, methods = columns(), {"m": cv.Method("LD")}
    whole = quiet_run(events_of("classes", balance=balance), methods, tmp_path / "a", split=cv.KFold(3), refit=True)
    pool = ~whole.scores["is_test"]
    weight = data["w"] / np.bincount(data["label"][pool], data["w"][pool])[data["label"]] if balance else data["w"]
    two = cv.Events.from_arrays(X, data["label"] == 1, weight=weight, event_id=np.arange(len(X)), balance=balance)
    alone = quiet_run(two, methods, tmp_path / "b", split=cv.KFold(3), refit=True)
    np.testing.assert_allclose(whole["m"].refit.predict(X)[:, 1], alone["m"].refit.predict(X), atol=1e-5)


@pytest.mark.parametrize("task", ["classes", "regression"])
def test_the_reserved_events_change_no_model(task, tmp_path):
    methods = {name: TOGETHER[name] for name in ("bdt", "fast_bdt", "fast_mlp")}
    methods |= {"svm": AGAINST_REST["svm"]} if task == "classes" else {}
    keywords = {"search": cv.Search(2), "average": "weighted", "split": cv.KFold(2)}
    first = quiet_run(events_of(task), methods, tmp_path / "a", **keywords)
    test, other = first.scores["is_test"], columns(seed=5)
    changed = {
        key: np.where(test, other[key] * (1 if key == "label" else 3), column) for key, column in columns().items()
    }
    second = quiet_run(events_of(task, changed), methods, tmp_path / "b", **keywords)
    assert model_files(first) == model_files(second) and first["bdt"].test != second["bdt"].test


@pytest.mark.parametrize("engine", ["tmva", "fast"])
def test_the_target_s_unit_does_not_matter(engine, tmp_path):
    methods = {"bdt": cv.BDT(**GRAD, engine=engine), "mlp": cv.MLP(NCycles=10, engine=engine)}
    data, unit = columns(), 2.0**-70
    plain, tiny = (
        quiet_run(events_of("regression", data | {"energy": data["energy"] * factor}), methods, tmp_path / str(factor))
        for factor in (1, unit)
    )
    for name in methods:
        np.testing.assert_allclose(tiny[name].average.predict(X) / unit, plain[name].average.predict(X), rtol=1e-6)


def test_values_in_a_tiny_unit_keep_their_errors(tmp_path):
    data, methods = columns(), {"a": cv.BDT(**GRAD, engine="fast"), "b": cv.MLP(NCycles=5, engine="fast")}
    plain, tiny = (
        quiet_run(events_of("regression", data | {"energy": data["energy"] * factor}), methods, tmp_path / str(factor))
        for factor in (1, 2.0**-70)
    )
    assert tiny["a"].validation["rms"]["error"] * 2**70 == pytest.approx(
        plain["a"].validation["rms"]["error"], rel=1e-4
    )
    assert "no error" not in tiny.table(full=True) and tiny.table().count("±") == plain.table().count("±")


def test_members_of_different_widths_and_lengths_merge(tmp_path):
    methods = {
        "mlp": cv.MLP(engine="fast", NCycles=10, layers=2, neurons=cv.Choice(4, 5, 6, 7)),
        "bdt": cv.BDT(**GRAD | {"NTrees": cv.Choice(14, 17, 20, 23)}, engine="fast"),
    }
    result = quiet_run(
        events_of("classes"), methods, tmp_path, split=cv.KFold(5), search=cv.Search(4, select="per_fold")
    )
    test = result.scores["is_test"]
    for name, method in result.items():
        assert len({str(options) for options in method.summary["member_parameters"]}) > 1
        stock = stock_scores(method.average.path, VARIABLES, X[test], call="EvaluateMulticlass")
        np.testing.assert_allclose(stored_scores(result, f"{name}_average")[test], stock, atol=1e-5)


# Files from a stock Factory


def stock_path(folder, task, title, seed=1):
    return folder / f"{task}{seed}" / "weights" / f"job_{title}.weights.xml"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "title"),
    [("classes", "bdt"), ("classes", "mlp"), ("targets", "mlp")]
    + [("regression", title) for title in ("bdt", "deep", "r2", "mlp", "flat", "ld", "knn")],
)
def test_anyone_s_file_gives_the_reader_s_values(task, title, stock_tasks):
    model = cv.Model.load(stock_path(stock_tasks, task, title))
    stock = stock_scores(model.path, VARIABLES, X, call=reader_call(task))
    np.testing.assert_allclose(model.predict(X), stock, rtol=2e-6, atol=1e-6)
    assert model.classes == (["D+", "B to D", "other"] if task == "classes" else None)
    assert model.target == {"classes": None, "regression": "e := energy/2", "targets": "e := energy/2, w"}[task]
    assert np.isnan(model.predict([[1, np.nan, 1]])).all()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("task", "title"), [("classes", "bdt"), ("classes", "mlp"), *(("regression", t) for t in ("bdt", "mlp", "ld"))]
)
def test_files_with_their_own_transformations_are_averaged(task, title, stock_tasks):
    paths = [stock_path(stock_tasks, task, title, seed) for seed in (2, 1)]  # the first has a spectator
    cv.Model.average(paths, [1, 3]).save("mean.weights.xml")
    first = stock_scores(paths[0], VARIABLES, X, spectators=["label"], call=reader_call(task))
    second, mean = (stock_scores(path, VARIABLES, X, call=reader_call(task)) for path in (paths[1], "mean.weights.xml"))
    expected = first**0.25 * second**0.75 if task == "classes" else 0.25 * first + 0.75 * second
    np.testing.assert_allclose(
        mean, expected / expected.sum(axis=1)[:, None] if task == "classes" else expected, rtol=1e-4
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("second", "message"),
    [(("classes", "bdt"), "has other classes or another target"), (("regression", "r2"), "only a Grad BDT")],
)
def test_files_that_make_no_one_model_are_not_averaged(second, message, stock_tasks):
    with pytest.raises(cv.InputError, match=message):
        cv.Model.average([stock_path(stock_tasks, "regression", "bdt"), stock_path(stock_tasks, *second)])
