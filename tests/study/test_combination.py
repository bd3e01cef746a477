"""A combination is the weighted sum of its methods, in one file, and nothing is trained for it."""

import re
import subprocess

import numpy as np
import onnxruntime
import pytest
import scipy
import yaml
from helpers import blobs, run_once, stock_scores, succeeding
from shared import tasks
from sklearn.linear_model import LinearRegression

import tmvacv as cv

GRAD = {"engine": "fast", "BoostType": "Grad", "NTrees": 30, "Shrinkage": 0.2}
NET = {"engine": "fast", "NCycles": 30, "HiddenLayers": 5}
METHODS = {
    "grad": cv.BDT(**GRAD),
    "lean": cv.BDT(NTrees=20, variables=["d", "b", "a"], VarTransform="N"),
    "net": cv.MLP(**NET, VarTransform="G"),
    "qda": cv.Method("QDA", variables=["c", "b"]),
    "fisher": cv.Method("Fisher"),
}
COMBINATIONS = {
    "both": ["grad", "net"],
    "moved": ["net", "lean"],
    "forests": ["lean", "grad"],
    "ranks": ["fisher", "lean"],
    "apart": ["lean", "qda", "net"],
}
FOR_A_READER = ["both", "moved", "forests", "ranks"]


def combination(*names):
    return cv.Method("Combination", of=names)


def sample(count=1500, seed=0, **keywords):
    """The last input has a few whole values, on which a Gauss transformation is flat."""
    x, label, weight = blobs(count, seed)
    x = np.column_stack([x, np.random.default_rng(seed + 100).binomial(3, 0.3 + 0.2 * label)])
    x[:, 0] += 2 * label * (x[:, 3] == 1) * (x[:, 1] > 1)
    return cv.Events.from_arrays(x, label, weight=weight, event_id=np.arange(count), variables=list("abcd"), **keywords)


def run(events, methods, folder, **keywords):
    keywords = {"split": cv.KFold(3), "importance": False} | keywords
    return cv.Study(events, methods, **keywords).run(folder, report=False, quiet=True)


@pytest.fixture(scope="module")
def combined(tmp_path_factory):
    methods = {name: combination(*of) for name, of in COMBINATIONS.items()} | METHODS
    study = cv.Study(sample(), methods, split=cv.KFold(3), refit=True, learning_curve=[0.5], average="weighted")
    return run_once(study, "combined", tmp_path_factory)


def inputs(model, events):
    names = [variable.name for variable in events.variables]
    return events.x[:, [names.index(name) for name in model.variables]]


def probability(method, scores):
    return (1 + scores) / 2 if method.summary["score"] == "signed" else scores


def weighted_sum(result, name, scores_of):
    weights = result[name].summary["combination"]["weights"]
    return sum(w * probability(result[part], scores_of(part)) for part, w in weights.items()) / sum(weights.values())


@pytest.mark.parametrize("name", ["both", "moved", "forests", "apart"])
def test_the_weights_are_least_squares_on_the_out_of_fold_scores(combined, name):
    scores, pool = combined.scores, ~combined.scores["is_test"]
    label, weight = scores["label"][pool], scores["weight"][pool]
    x = np.column_stack([probability(combined[part], scores[part][pool]) for part in COMBINATIONS[name]])
    fitted = LinearRegression(positive=True).fit(x, label, weight / np.bincount(label, weight)[label]).coef_
    weights = combined[name].summary["combination"]["weights"]
    assert list(weights) == COMBINATIONS[name] and sum(w > 0 for w in weights.values()) >= 2
    assert list(weights.values()) == pytest.approx(fitted / fitted.sum(), abs=6e-4)
    np.testing.assert_allclose(scores[name][pool], weighted_sum(combined, name, scores.get)[pool], atol=1e-6)


@pytest.mark.parametrize("name", FOR_A_READER)
def test_a_stock_reader_loads_each_of_its_models(combined, name):
    method, events, scores = combined[name], sample(), combined.scores
    x, test = inputs(method.average, events), scores["is_test"]
    assert all(path.endswith(".weights.xml") for path in method.summary["models"].values())
    routed = stock_scores(method.routed.path, method.routed.variables, x, fold=scores["fold"])
    np.testing.assert_allclose(routed, scores[name], atol=1e-6)
    average = stock_scores(method.average.path, method.average.variables, x[test])
    np.testing.assert_allclose(average, scores[f"{name}_average"][test], atol=1e-6)


@pytest.mark.parametrize("name", ["both", "moved", "forests", "apart"])
@pytest.mark.parametrize("role", ["fold1", "refit"])
def test_on_new_events_it_is_the_sum_of_its_methods(combined, name, role):
    fresh, model = sample(seed=7), combined[name].model(role)

    def own(part):
        return combined[part].model(role).predict(inputs(combined[part].model(role), fresh))

    gaps = np.abs(model.predict_proba(inputs(model, fresh))[:, 1] - weighted_sum(combined, name, own))
    assert np.mean(gaps > 1e-6) < 0.005  # an event next to a moved cut may change sides


def test_a_score_without_limits_makes_it_a_rank(combined):
    scores, method = combined.scores, combined["ranks"]
    x = np.column_stack([scores["fisher"], scores["lean"]])
    line = LinearRegression().fit(x, scores["ranks"])
    assert line.score(x, scores["ranks"]) > 1 - 1e-9 and (line.coef_ > 0).all()
    assert method.summary["score"] == "rank" and "error_rate" not in method.validation


def test_it_is_measured_like_any_method(combined):
    method, scores = combined["both"], combined.scores
    assert method.validation["auc"]["optimistic"] and not combined["grad"].validation["auc"]["optimistic"]
    assert method.overtraining["pvalue"] and method.test["refit"]["auc"]["error"] and "both" in combined.ranking
    assert max(method.summary["importance"].items(), key=lambda item: item[1]["value"])[0] == "a"
    assert method.summary["learning_curve"][0]["validation"]["auc"]["value"] > 0.75
    assert combined.summary["fits"]["both"] == 0
    (pair,) = method.summary["combination"]["pairs"]
    signal = ~scores["is_test"] & (scores["label"] == 1)
    moments = np.cov(scores["grad"][signal], scores["net"][signal], aweights=scores["weight"][signal])
    assert pair["correlation"]["signal"]["value"] == pytest.approx(moments[0, 1] / np.sqrt(moments.diagonal().prod()))


@pytest.mark.slow
def test_the_report_says_whether_the_gain_is_significant(tmp_path):
    result = run(
        sample(), {name: METHODS[name] for name in ("grad", "net")} | {"both": combination("grad", "net")}, tmp_path
    )
    cv.write_report(result)
    page = " ".join((tmp_path / "report" / "index.html").read_text("utf-8").split())
    auc, unbeaten = {name: result[name].test["average"]["auc"]["value"] for name in result}, []
    for name in ("grad", "net"):
        gain, error = map(float, re.search(rf"by (\S+) ± (\S+) from {name}", page).groups())
        assert gain == pytest.approx(auc["both"] - auc[name], abs=error / 10) and f"both − {name}" in result.table()
        unbeaten += [name] if gain < 1.96 * error else []
    assert len(unbeaten) == 1 and f"both is not significantly better than {unbeaten[0]} alone" in page
    assert "How alike the combined methods are" in page


def test_the_test_set_chooses_no_weight(combined, tmp_path):
    events, test = sample(), combined.scores["is_test"]
    x = np.where(test[:, None], events.x[::-1], events.x)
    other = cv.Events.from_arrays(
        x, events.label, weight=events.weight, event_id=events.event_id, variables=list("abcd")
    )
    result = run(
        other, {name: METHODS[name] for name in ("grad", "net")} | {"both": combination("grad", "net")}, tmp_path
    )
    assert result["both"].members[0].xml == combined["both"].members[0].xml


def test_adding_one_to_a_finished_run_trains_nothing(tmp_path):
    events = sample(600)
    table = np.column_stack([events.x, events.label])
    np.savetxt(tmp_path / "events.csv", table, delimiter=",", header="a,b,c,d,y", comments="")
    study = {
        "events": {"samples": "events.csv", "label": "y", "variables": list("abcd")},
        "methods": {"grad": {"type": "BDT", **GRAD, "MinNodeSize": {"low": 2, "high": 10}}, "log": "Logistic"},
        "search": {"select": "per_fold", "trials": 4},
    }
    for more in ({}, {"both": {"type": "Combination", "of": ["grad", "log"]}}):
        (tmp_path / "study.yml").write_text(yaml.safe_dump(study | {"methods": study["methods"] | more}))
        ran = succeeding("run", tmp_path / "study.yml", "-o", tmp_path / "run", "--no-report")
    assert re.search(r"(\d+) fits done in .*, \1 of them reused", ran.stderr)
    assert "the weights of grad, log" in succeeding("check", tmp_path / "run" / "study.yml").stdout
    result = cv.Result.load(tmp_path / "run")
    assert len({str(options) for options in result["grad"].summary["member_parameters"]}) > 1
    pool = ~result.scores["is_test"]
    np.testing.assert_allclose(
        result.scores["both"][pool], weighted_sum(result, "both", result.scores.get)[pool], atol=1e-6
    )


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        (cv.MLP(), cv.SVM(VarTransform="G"), "a and b may transform their inputs differently"),
        (cv.MLP(), cv.Method("Fisher"), "a and b may transform"),
        (cv.MLP(VarTransform="G,D"), cv.BDT(), "the cuts of b cannot be moved onto VarTransform=G,D of a"),
        (cv.MLP(), cv.BDT(UseFisherCuts=True), "a and b may transform"),
        (cv.MLP(variables=["a", "b"]), cv.BDT(), "b has other variables than a"),
        (cv.MLP(select_variables=True), cv.BDT(), "a selects its variables"),
        (cv.SVM(Kernel="Prod", KernelList="RBF*Polynomial"), cv.BDT(), "the product kernel of a"),
        (cv.MLP(VarTransform="D"), cv.BDT(VarTransform="D"), None),
        (cv.MLP(VarTransform=cv.Choice("N", "G")), cv.BDT(select_variables=True), None),
        (cv.SVM(), cv.Method("RBFNetwork"), None),
    ],
)
def test_it_says_before_training_why_there_is_no_file_for_a_reader(first, second, reason):
    warnings = cv.Study(sample(), {"a": first, "b": second, "both": combination("a", "b")}).warnings
    assert [reason in warning for warning in warnings if warning.startswith("both: ")] == [True] * bool(reason)


def assert_tmvacv_applies(result, name, events, folder):
    method, fold = result[name], result.scores["fold"]
    x, stored = inputs(method.routed, events), tasks.stored_scores(result, name)
    assert all(path.endswith(".tmvacv.xml") for path in method.summary["models"].values())
    np.testing.assert_allclose(method.routed.predict(x, fold=fold), stored, rtol=1e-6, atol=1e-7)
    test = result.scores["is_test"]
    expected = tasks.stored_scores(result, f"{name}_average")[test]
    np.testing.assert_allclose(method.average.predict(x[test]), expected, rtol=1e-6, atol=1e-7)
    with pytest.raises(Exception, match="BookMVA"):
        stock_scores(method.average.path, method.average.variables, x[:1])

    cv.export(method.routed, folder / "model.onnx")
    found = onnxruntime.InferenceSession(folder / "model.onnx").run(None, {"x": x, "fold": fold.astype(np.int64)})[0]
    np.testing.assert_allclose(found.reshape(stored.shape), stored, rtol=1e-4, atol=1e-4)
    cv.export(method.average, folder / "model.h")
    shown = "for (double score : model::score(x))" if method.average.classes else "double score = model::score(x);"
    rows = "".join(
        f'{{ const float x[] = {{{", ".join(map(repr, row))}}}; {shown} printf("%.17g ", score); }}\n'
        for row in x[test].tolist()
    )
    (folder / "main.cxx").write_text(f'#include "model.h"\n#include <cstdio>\nint main() {{\n{rows}}}\n')
    subprocess.run(["c++", "-std=c++11", "-Wall", "-Werror", folder / "main.cxx", "-o", folder / "main"], check=True)
    printed = np.array(subprocess.check_output([folder / "main"]).split(), float)
    np.testing.assert_allclose(printed, expected.ravel(), rtol=1e-5, atol=1e-5)


@pytest.mark.slow
def test_without_such_a_file_tmvacv_applies_and_exports_it(combined, tmp_path):
    assert_tmvacv_applies(combined, "apart", sample(), tmp_path)
    for name in ("apart", "both"):
        with pytest.raises(cv.InputError, match="combines several methods"):
            cv.export(combined[name].average, tmp_path / "model.json")


@pytest.mark.slow
@pytest.mark.parametrize("task", ["classes", "regression"])
def test_several_classes_and_a_target(task, tmp_path):
    events, methods = tasks.events_of(task), {"grad": cv.BDT(**GRAD), "net": cv.MLP(**NET, variables=["b", "a"])}
    methods |= {"qda": cv.Method("QDA")} if task == "classes" else {}
    study = cv.Study(events, methods | {"both": combination(*methods)}, split=cv.KFold(3))
    assert any(re.match(r"both: .*TMVA can mix classifiers of two classes only", text) for text in study.warnings)
    result = study.run(tmp_path / "run", quiet=True)
    assert not [warning for warning in result.warnings if "could not" in warning or "left out" in warning]
    own = {name: tasks.stored_scores(result, name) for name in result}
    np.testing.assert_allclose(own["both"], weighted_sum(result, "both", own.get), rtol=1e-6)
    assert_tmvacv_applies(result, "both", events, tmp_path)
    if task == "regression":
        pool = ~result.scores["is_test"]
        residuals, weight = (np.array([own["grad"], own["net"]]) - events.target)[:, pool], events.weight[pool]
        best = scipy.optimize.minimize_scalar(lambda w: weight @ np.square([w, 1 - w] @ residuals), bounds=(0, 1)).x
        assert result["both"].summary["combination"]["weights"]["grad"] == pytest.approx(best, abs=1e-3)


def test_each_category_has_its_own_weights_in_one_file(tmp_path):
    whole = sample().x[:, 3]
    events = sample(categories={"one": whole == 1, "more": whole > 1})
    methods = {"grad": cv.BDT(**GRAD, select_variables=2), "log": cv.Method("Logistic")}
    result = run(events, methods | {"both": combination(*methods)}, tmp_path)
    first, second = (part["both"].summary["combination"]["weights"] for part in result.categories.values())
    routed, scores, inside = result["both"].routed, result.scores, whole > 0
    found = stock_scores(routed.path, routed.variables, events.x, fold=scores["fold"], category=scores["category"])
    np.testing.assert_allclose(found[inside], scores["both"][inside], atol=1e-6)
    assert first != second and "both in one" in result.table()


@pytest.mark.parametrize(
    "split", [cv.HoldOut(swap=True), cv.Bootstrap(4), cv.LeaveOneOut(), cv.KFold(2, repeats=2)], ids=repr
)
def test_every_split(split, tmp_path):
    events = sample(100 if isinstance(split, cv.LeaveOneOut) else 600)
    methods = {"qda": cv.Method("QDA"), "log": cv.Method("Logistic"), "both": combination("qda", "log")}
    result = run(events, methods, tmp_path, split=split, importance=True)
    assert "failures" not in result.summary and result["both"].summary.keys() >= result["qda"].summary.keys()
    np.testing.assert_allclose(result.scores["both"], weighted_sum(result, "both", result.scores.get), atol=1e-6)
    average = result["both"].average
    expected = weighted_sum(result, "both", lambda name: result[name].average.predict(events.x))
    np.testing.assert_allclose(stock_scores(average.path, average.variables, events.x), expected, atol=1e-4)


def test_a_nested_value_has_weights_from_the_other_folds(tmp_path):
    methods = {"grad": METHODS["grad"], "log": cv.Method("Logistic"), "both": combination("grad", "log")}
    result = run(sample(), methods, tmp_path, search=cv.Search(nested=True), metrics=["quadratic_loss"])
    scores, losses = result.scores, []
    x, label = np.column_stack([(1 + scores["grad"]) / 2, scores["log"]]), scores["label"]

    def balanced(rows):
        return scores["weight"][rows] / np.bincount(label[rows], scores["weight"][rows])[label[rows]]

    for fold in range(3):
        own, others = (~scores["is_test"] & ((scores["fold"] == fold) == side) for side in (True, False))
        weights = LinearRegression(positive=True).fit(x[others], label[others], balanced(others)).coef_
        losses.append(np.average(4 * np.square(x[own] @ weights / weights.sum() - label[own]), weights=balanced(own)))
    nested = result["both"].summary["nested"]["quadratic_loss"]
    assert nested["folds"] == pytest.approx(losses, abs=2e-5) and not nested["optimistic"]


def test_if_a_transformation_would_lose_the_cuts_the_exact_sum_is_saved(tmp_path):
    events = sample()
    x = events.x.copy()
    x[::7, 0] = -1e9
    methods = {"grad": METHODS["grad"], "log": cv.Method("Logistic"), "both": combination("grad", "log")}
    result = run(cv.Events.from_arrays(x, events.label), methods, tmp_path)
    assert any(re.match("both: .* the VarTransform of log does not resolve the cuts", text) for text in result.warnings)
    routed = result["both"].routed
    assert not routed.reader_compatible and routed.path.name == "routed.tmvacv.xml"
    expected = weighted_sum(result, "both", result.scores.get)
    np.testing.assert_allclose(routed.predict(x, fold=result.scores["fold"]), expected, atol=1e-9)


def test_a_method_without_weight_imposes_no_transformation(tmp_path):
    events = cv.toys.Checkerboard(2).draw(1500)
    methods = {
        "grad": cv.BDT(**GRAD | {"NTrees": 150}),
        "log": cv.Method("Logistic"),
        "both": combination("grad", "log"),
    }
    both = run(events, methods, tmp_path)["both"]
    assert both.summary["combination"]["weights"] == {"grad": 1, "log": 0} and not len(
        both.average.file.transformations
    )
    assert both.average.reader_compatible


def test_if_a_method_fails_the_others_keep_their_results(tmp_path):
    events = sample()
    twice = cv.Events.from_arrays(events.x[:, [0, 0]], events.label)
    methods = {"qda": cv.Method("QDA", Shrinkage=0), "log": cv.Method("Logistic"), "both": combination("qda", "log")}
    with pytest.raises(cv.RunError, match=r"methods.both: it combines qda, which has no results. The results of log"):
        run(twice, methods, tmp_path)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({}, r"of: expected two or more different methods"),
        ({"of": ["grad"]}, "two or more"),
        ({"of": ["grad", "net", "grad"]}, "different methods"),
        ({"of": ["grad", "nett"]}, r'methods.both.of: "nett" is no method of this study; did you mean "net"'),
        ({"of": ["grad", "both"]}, "is a Combination itself"),
        ({"of": "grad, net", "tune": True}, "tune: a Combination trains nothing"),
        ({"of": "grad, net", "variables": ["a"]}, "variables: a Combination trains nothing"),
        ({"of": "grad, net", "negative_weights": "ignore"}, "negative_weights: a Combination trains nothing"),
        ({"of": "grad, net", "weights": [1, 2]}, "they are fitted"),
        ({"of": "grad, net", "type": "MLP"}, "of: is for type: Combination"),
    ],
)
def test_refusals(keys, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Study(sample(), METHODS | {"both": cv.Method(**{"type": "Combination"} | keys)})


def test_it_has_no_mean_margin():
    with pytest.raises(cv.InputError, match=r"methods.both: .* which average: margin needs"):
        cv.Study(sample(), METHODS | {"both": combination("grad", "net")}, average="margin")
