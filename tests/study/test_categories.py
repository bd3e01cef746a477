"""A study in categories is a study of each one's events, and one file that a stock Reader takes."""

import json
import shutil

import numpy as np
import pytest
import uproot
from helpers import blobs, stock_scores, succeeding
from shared.categories import CUTS, GRAD, METHODS, STUDY, VARIABLES, VARYING, read_events
from sklearn.metrics import roc_auc_score

import tmvacv as cv

pytestmark = pytest.mark.slow
QUIET = {"report": False, "quiet": True}


def in_reader(model, events, rows, fold=None, call="EvaluateMVA"):
    """A stock Reader's scores for these rows."""
    names = [variable.expression.replace(" ", "") for variable in events.variables]
    x = events.x[np.ix_(rows, [names.index(variable.expression) for variable in model.file.inputs])]
    assert model.path.name.endswith(".weights.xml")
    return stock_scores(model.path, model.variables, x, fold, call=call, category=events.category[rows])


@pytest.mark.parametrize("name", CUTS)
def test_a_category_equals_a_separate_study(name, in_categories, jet_files, tmp_path):
    variables = [VARIABLES[j] for j in VARYING[name]]
    events = read_events(jet_files[0], categories=None, cut=CUTS[name], variables=variables)
    own = ["met"] if name == "j0" else ["met", "lead"]
    mlp = cv.MLP(engine="fast", **METHODS["mlp"].options, variables=own)
    separate = cv.Study(events, METHODS | {"mlp": mlp}, **STUDY).run(tmp_path, **QUIET)
    part = in_categories.categories[name]
    assert part.summary["comparison"] == separate.summary["comparison"]
    for method in METHODS:
        assert part[method].average.path.parent == in_categories.directory / "models" / method / name
        for role in separate[method].summary["models"]:
            assert part[method].model(role).xml == separate[method].model(role).xml
        for key in ("validation", "test", "overtraining", "search", "spectators"):
            assert part[method].summary[key] == separate[method].summary[key]
        np.testing.assert_array_equal(part.scores[method], separate.scores[method])


@pytest.mark.parametrize("method", METHODS)
def test_the_one_file_equals_the_categories_in_a_stock_reader(method, in_categories, jet_files):
    events, scores = read_events(jet_files[0]), in_categories.scores
    rows = np.flatnonzero(events.category >= 0)[::5]
    routed = in_reader(in_categories[method].routed, events, rows, scores["fold"][rows])
    np.testing.assert_allclose(routed, scores[method][rows], atol=1e-4)
    table = {variable.name: column[rows] for variable, column in zip(events.variables, events.x.T, strict=True)}
    for role in ("average", "best", "refit", "fold1"):
        model, expected = in_categories[method].model(role), np.empty(len(rows))
        for index, part in enumerate(in_categories.categories.values()):
            own = events.category[rows] == index
            expected[own] = part[method].model(role).predict(table)[own]
        np.testing.assert_allclose(in_reader(model, events, rows), expected, atol=1e-4)
        np.testing.assert_array_equal(model.predict(table, category=events.category[rows]), expected)


def test_the_values_for_all_categories_are_those_of_the_one_file(in_categories, jet_files):
    events, scores, method = read_events(jet_files[0]), in_categories.scores, in_categories["bdt"]
    inside = scores["category"] >= 0
    np.testing.assert_array_equal(scores["category"], events.category)
    np.testing.assert_array_equal(np.isnan(scores["bdt"]), ~inside)

    def auc(score, rows):
        return pytest.approx(roc_auc_score(scores["label"][rows], score[rows], sample_weight=scores["weight"][rows]))

    assert method.validation["auc"]["pooled"] == auc(scores["bdt"], inside & ~scores["is_test"])
    for role in ("average", "best", "refit"):
        predicted = method.model(role).predict(events.x, category=events.category)
        assert method.test[role]["auc"]["value"] == auc(predicted, inside & scores["is_test"])
    outside = in_categories.summary["events"]["in_no_category"]
    assert outside["signal"]["count"] + outside["background"]["count"] == (~inside).sum() > 0
    assert f"{(~inside).sum()} of 1,800 events are in no category" in "\n".join(in_categories.warnings)
    assert 'in j1: "jet_pt[1]" is constant, and left out there' in in_categories.warnings


@pytest.mark.parametrize("task", ["classes", "regression"])
def test_other_tasks_in_categories(task, jet_files, tmp_path):
    events = read_events(jet_files[0], task, spectators=[])
    methods = {
        "bdt": cv.BDT(**GRAD, engine="fast", select_variables=2),
        "mlp": cv.MLP(engine="fast", NCycles=10, HiddenLayers=4),
        "ld": cv.Method("LD"),
    }
    result = cv.Study(events, methods, split=cv.KFold(3), search=cv.Search(nested=True)).run(tmp_path, **QUIET)
    rows, call = np.flatnonzero(events.category >= 0)[::9], "EvaluateRegression"
    fold, table = result.scores["fold"], dict(zip([v.name for v in events.variables], events.x.T, strict=True))
    for name, method in result.items():
        stored = np.squeeze(np.column_stack([result.scores[branch] for branch in events.task.branches(name)]))
        predicted = method.routed.predict(table, event_id=events.event_id, category=events.category)
        np.testing.assert_allclose(predicted, stored, atol=1e-5)
        model, expected = method.routed, stored[rows]
        if "class_models" in method.summary:
            model, expected, call = method.model("routed_b"), stored[rows, 1], "EvaluateMVA"
        elif task == "classes":
            call = "EvaluateMulticlass"
        np.testing.assert_allclose(in_reader(model, events, rows, fold[rows], call), expected, atol=1e-4)
        assert method.summary["nested"].keys() == method.validation.keys()
    assert "bdt in j2 keeps 2 of 4 variables" in result.table(full=True)


def test_the_report_has_the_categories_and_then_each_one(jet_files, tmp_path):
    methods = {"bdt": cv.BDT(**GRAD, engine="fast", select_variables=True)}
    events = read_events(jet_files[0], categories={"few": "njet<2", "many": 'njet>=2&&"<b>"!=""'})
    result = cv.Study(events, methods, split=cv.HoldOut()).run(tmp_path, quiet=True)
    page = (tmp_path / "report" / "index.html").read_text(encoding="utf-8")
    assert not [warning for warning in result.warnings if "could not" in warning]
    assert page.index("Categories</h2>") < page.index("few: Method bdt</h2>") < page.index("many: Events</h2>")
    assert "<b>" not in page and "Does it sculpt</dt><dd>Yes." in page and "mass in many (" in page
    for name in ("categories", "few.bdt-selection", "many.bdt-spectator_0", "many.inputs"):
        assert (tmp_path / "report" / f"{name}.png").exists()
    assert set(cv.overtraining(tmp_path / "TMVA.root")["methods"]) == {"few/bdt", "many/bdt"}
    with uproot.open(tmp_path / "TMVA.root") as file:
        assert file["few/TestTree"].num_entries == result.categories["few"].scores["is_test"].sum()
    with pytest.raises(cv.InputError, match=r'result.categories\["few"\]'):
        cv.plot.roc(result, "bdt")


def test_the_stored_study_resumes_and_another_order_is_another_study(in_categories, jet_files, tmp_path):
    run = shutil.copytree(in_categories.directory, tmp_path / "run")
    (run / "models" / "bdt" / "j1" / "average.weights.xml").unlink()
    size = (run / "cache" / "jobs.bin").stat().st_size
    assert "wrote again" in succeeding("run", run / "study.yml", "-o", run, "--no-report").stderr
    assert (run / "cache" / "jobs.bin").stat().st_size == size
    assert json.loads((run / "summary.json").read_bytes()) == in_categories.summary
    turned = read_events(jet_files[0], categories=dict(reversed(CUTS.items())))
    with pytest.raises(cv.InputError, match="the categories were in the order j0, j1, j2"):
        cv.Study(turned, METHODS, **STUDY).run(run, **QUIET)
    cv.Study(read_events(jet_files[0], categories=None), {"bdt": METHODS["bdt"]}).run(run, overwrite=True, **QUIET)
    assert [path.name for path in (run / "models").glob("**/")] == ["models", "bdt"]


def test_bins_hold_their_lower_edge(jet_files):
    folder, samples = jet_files
    events = read_events(folder, categories=None, bins={"njet": [0, 1, "inf"], "lead": ["-.inf", -0.5, 2.5]})
    assert list(events.categories) == [
        f"njet_{a}_lead_{b}" for a in ("0_1", "1_inf") for b in ("minf_m0p5", "m0p5_2p5")
    ]
    lead = np.concatenate([samples[1][0], samples[0][0]])[:, 0]  # without a jet, a cut on it has no value
    np.testing.assert_array_equal(events.category, np.select([lead < -0.5, lead < 2.5], [2, 3], -1))


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"categories": {"a": "njet<2", "b": "njet>0"}}, r"of 1,800 events, \d+ are in both a and b"),
        (
            {"categories": {"a": "njet<4", "b": "njet==4&&met>2"}},
            r"categories.b: is too small.* with \d signal, \d back",
        ),
        ({"categories": {"a": "njet<4", "b": "njet==9"}}, "b: has 0 events; correct its cut.* not its placeholder"),
        ({"categories": {"a/b": "njet<4"}}, "becomes a folder"),
        ({"categories": {"a": "njet==0", "A": "njet==1"}}, '"A" twice'),
        ({"categories": ["njet==0"]}, "expected a name and a cut"),
        ({"categories": {"a": "njets==0"}}, 'category "njets==0".* did you mean "njet"'),
        ({"bins": {"met": [0, 1]}}, "either categories or bins"),
        ({"categories": None, "bins": {"met": [1, 0]}}, "bins.met: expected two or more rising edges"),
        ({"categories": None, "bins": {"met": range(500)}}, "the limit is 100"),
        ({"spectators": ["category := njet"]}, 'has its own "category"'),
        ({"variables": ["jet_pt[0]"]}, "categories.j0: every variable is constant"),
    ],
)
def test_bad_categories_are_refused(keywords, message, jet_files):
    with pytest.raises(cv.InputError, match=message):
        cv.Study(read_events(jet_files[0], **keywords), {"bdt": cv.BDT()})


@pytest.mark.parametrize(
    ("method", "split", "message"),
    [
        (cv.BDT(), cv.Bootstrap(5), "need a KFold or HoldOut split"),
        (cv.BDT(variables=["lead"]), None, r"methods.m.variables: all of them are constant \(in the category j0\)"),
        (cv.BDT(UseYesNoLeaf=cv.Choice(True, False)), None, "which categories cannot mix"),
    ],
)
def test_what_does_not_combine_with_categories_is_refused(method, split, message, jet_files):
    with pytest.raises(cv.InputError, match=message):
        cv.Study(read_events(jet_files[0]), {"m": method}, split=split)


def test_the_reserved_events_choose_nothing(tmp_path):
    """Their inputs, weights and spectator are replaced, and one input varies in a category only among them."""
    x, label, weight = blobs(1500, width=5)
    ids, mass, low = np.arange(len(x)), x[:, 0] + x[:, 3], np.arange(len(x)) % 7 < 3
    x[low, 2] = 0
    method = cv.BDT(engine="fast", NTrees=cv.Range(5, 20), select_variables=True, uniform_in="mass")

    def run(name, x, weight, mass):
        keywords = {"event_id": ids, "spectators": {"mass": mass}, "categories": {"low": low, "high": ~low}}
        events = cv.Events.from_arrays(x, label, weight=weight, training_weight=weight**2, **keywords)
        return cv.Study(events, {"m": method}, split=cv.KFold(3)).run(tmp_path / name, **QUIET)

    first = run("first", x, weight, mass)
    test, random = first.scores["is_test"], np.random.default_rng(1)
    changed = np.where(test[:, None], 5 * random.normal(size=x.shape), x)
    second = run("second", changed, np.where(test, 3 * weight, weight), np.where(test, 0, mass))
    assert first["m"].test != second["m"].test
    assert first["m"].routed.xml == second["m"].routed.xml and first["m"].best.xml == second["m"].best.xml
    for name in ("low", "high"):
        assert first.categories[name]["m"].summary["selection"] == second.categories[name]["m"].summary["selection"]
