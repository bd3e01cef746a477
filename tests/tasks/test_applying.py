"""Friend trees, C++, macros, the report and TMVA's GUIs, for several classes and for a regression."""

import re
import shutil
import subprocess
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pytest
import ROOT
import scipy.stats
import uproot
from helpers import PROJECT, succeeding, write_tree
from shared.jets import call_macro, friend
from shared.tasks import CLASSES, VARIABLES, columns, events_of, reader_call, stored_scores
from sklearn.metrics import roc_auc_score

import tmvacv as cv

pytestmark = pytest.mark.slow

NEW = columns(60, seed=3) | {"event": 5000 + np.arange(60)}
NEW["b"][7] = np.nan
X = np.column_stack([NEW[name] for name in VARIABLES])
SOME = [("classes", name) for name in ("bdt", "bfgs", "svm")] + [("regression", name) for name in ("bdt", "mlp", "ld")]


def table(branches, name, task):
    return np.column_stack([branches[f"{name}_{label}"] for label in CLASSES]) if task == "classes" else branches[name]


def predictions(method):
    return method.routed.predict(X, event_id=NEW["event"]), method.average.predict(X)


@pytest.mark.parametrize("task", ["classes", "regression"])
def test_apply_writes_a_branch_for_each_output(task, request):
    result = request.getfixturevalue(task)
    applied = cv.apply(result.directory, write_tree("new.root", **NEW), "out.root", event_id="event")
    branches = friend("out.root")
    assert list(branches) == applied.branches and "1 of 60 entries lack an input" in applied.warnings[0]
    for name, method in result.items():
        for branch, expected in zip((name, f"{name}_average"), predictions(method), strict=True):
            np.testing.assert_array_equal(table(branches, branch, task), expected)
            assert np.isnan(expected).reshape(60, -1).all(axis=1).tolist() == (np.arange(60) == 7).tolist()


@pytest.mark.parametrize(("task", "name"), [("classes", "fast_bdt"), ("regression", "fast_mlp")])
def test_the_macro_applies_the_routed_model(task, name, request):
    result = request.getfixturevalue(task)
    model = result[name].routed
    ran = call_macro(
        PROJECT / "macros/ApplyModel.C", str(model.path), write_tree("new.root", **NEW), "T", "out.root", "event"
    )
    assert ran.returncode == 0, ran.stderr
    np.testing.assert_allclose(
        table(friend("out.root"), "score", task), predictions(result[name])[0], rtol=1e-5, atol=1e-5
    )


def test_the_macro_and_apply_name_anyone_s_classes_alike(stock_tasks, classes):
    path, macro = stock_tasks / "classes1/weights/job_bdt.weights.xml", PROJECT / "macros/ApplyModel.C"
    assert call_macro(macro, str(path), write_tree("new.root", **NEW), "T", "macro.root").returncode == 0
    assert cv.apply(path, "new.root", "ours.root").branches == ["score_D_P_", "score_BtoD", "score_other"]
    for branch, values in friend("ours.root").items():
        np.testing.assert_allclose(friend("macro.root")[branch], values, atol=1e-6)
    refused = call_macro(macro, str(classes["svm"].average.path), "new.root", "T", "svm.root")
    assert refused.returncode == 2 and "the file of each class" in refused.stderr


def test_exported_headers_give_the_same_values(request, stock_tasks):
    models = [request.getfixturevalue(task)[name].model(role) for task, name in SOME for role in ("routed", "average")]
    models.append(cv.Model.load(stock_tasks / "regression1/weights/job_mlp.weights.xml"))  # it normalises its target
    lines = []
    for index, model in enumerate(models):
        cv.export_header(model, f"m{index}.h")
        call = f"m{index}::score(x{', id' if model.folds else ''})"
        lines.append(f'for (double value : {call if model.classes else f"{{{call}}}"}) std::printf("%.17g ", value);')
    includes = "".join(f'#include "m{index}.h"\n' for index in range(len(models)))
    loop = 'float x[3]; unsigned id; while (std::scanf("%f %f %f %u", x, x + 1, x + 2, &id) == 4)'
    Path("main.cpp").write_text(f"#include <cstdio>\n{includes}int main() {{ {loop} {{ {' '.join(lines)} }} }}")
    subprocess.run(["c++", "-std=c++11", "-Wall", "-Wextra", "-Werror", "main.cpp", "-o", "main"], check=True)
    rows = "\n".join(f"{a:.9g} {b:.9g} {c:.9g} {event}" for (a, b, c), event in zip(X, NEW["event"], strict=True))
    printed = subprocess.run(["./main"], input=rows, capture_output=True, text=True, check=True).stdout
    expected = [model.predict(X, **({"event_id": NEW["event"]} if model.folds else {})) for model in models]
    np.testing.assert_allclose(
        np.array(printed.split(), float).reshape(60, -1), np.column_stack(expected), rtol=1e-5, atol=1e-6
    )


@pytest.mark.parametrize(("task", "name"), [("classes", "fast_mlp"), ("classes", "ada"), ("regression", "median")])
def test_define_score_gives_a_column_for_each_output(task, name, request):
    method = request.getfixturevalue(task)[name]
    frame = cv.define_score(ROOT.RDataFrame("T", write_tree("new.root", **NEW)), "p", method.routed, event_id="event")
    found = frame.AsNumpy([f"p_{label}" for label in CLASSES] if task == "classes" else ["p"])
    np.testing.assert_allclose(table(found, "p", task), predictions(method)[0], rtol=1e-6, atol=1e-9)


def test_overtraining_takes_a_stock_factory_s_output(stock_tasks):
    def trees(name):
        return [uproot.open(stock_tasks / f"{name}.root")[f"{name}/{tree}"] for tree in ("TrainTree", "TestTree")]

    tests = cv.overtraining(stock_tasks / "classes1.root")["methods"]["bdt"]["overtraining"]
    seen, unseen = (
        t["bdt"].array(library="np")["other"][t["classID"].array(library="np") == 0] for t in trees("classes1")
    )
    assert tests["classes"]["D+"]["outputs"]["other"]["ks"]["statistic"] == pytest.approx(
        scipy.stats.ks_2samp(seen, unseen).statistic
    )
    methods = cv.overtraining(stock_tasks / "regression1.root")["methods"]
    seen, unseen = (t["ld"].array(library="np") - t["e"].array(library="np") for t in trees("regression1"))
    assert methods["ld"]["overtraining"]["residuals"]["ks"]["statistic"] == pytest.approx(
        scipy.stats.ks_2samp(seen, unseen).statistic
    )
    assert re.search(r"^deep +yes", succeeding("overtraining", stock_tasks / "regression1.root").stdout, re.M)
    with pytest.raises(cv.InputError, match="needs one target, and the file has several"):
        cv.overtraining(stock_tasks / "targets1.root")


GUIS = {
    "classes": """
   TMVA::variablesMultiClass("dataset", file, "InputVariables_Id", "");
   TMVA::correlationsMultiClass("dataset", file);
   TMVA::mvasMulticlass("dataset", file, TMVA::kCompareType);
   TMVA::efficienciesMulticlass1vsRest("dataset", file);
   TMVA::plotEfficienciesMulticlass1vs1("dataset", file, "prompt");""",
    "regression": """
   TMVA::variables("dataset", file, "InputVariables_Id", "", true);
   TMVA::correlations("dataset", file, true);
   TMVA::deviations("dataset", file, TMVA::kMVAType, true);
   TMVA::deviations("dataset", file, TMVA::kCompareType, false);
   TMVA::regression_averagedevs("dataset", file);""",
}
DRAWN = {
    "classes": "overtrain_feed-down_ada CorrelationMatrixother roc_feed-down_vs_rest 1v1roc_prompt_vs_other",
    "regression": "CorrelationMatrix deviation_ld_target_test_c0 deviation_ld_vars_training_c2 "
    "regression_average_devs_target0",
}


@pytest.mark.parametrize("task", GUIS)
def test_the_stock_gui_s_macros_draw_tmva_root(task, request):
    result = request.getfixturevalue(task)
    shutil.copy(result.directory / "TMVA.root", ".")
    Path("gui.C").write_text(f'void gui() {{ const char *file = "TMVA.root"; {GUIS[task]} }}')
    ran = subprocess.run(["root", "-l", "-b", "-q", "gui.C"], capture_output=True, text=True, check=True)
    assert not re.search("not available|ERROR", ran.stdout) and "Error" not in ran.stderr
    assert {"variables_id_c1", *DRAWN[task].split()} <= {path.stem for path in Path("dataset/plots").glob("*.png")}
    ours, gap = result["bdt"], f"{result.task.reference_metric}_gap"
    again = cv.overtraining("TMVA.root")["methods"]["bdt"]["overtraining"]
    assert again[gap]["value"] == pytest.approx(ours.overtraining[gap]["value"], abs=1e-4)
    if task == "regression":
        shown = float(re.findall(r"^bdt +: +(\S+)", ran.stdout, re.M)[1])
        assert shown == pytest.approx(ours.test["average"]["rms"]["value"], rel=0.01)
        return
    folder, test = uproot.open("TMVA.root")["dataset/Method_bdt/bdt"], result.scores["is_test"]
    area = scipy.integrate.trapezoid(*folder["MVA_bdt_Test_1v1rejBvsS_prompt_vs_other"].values()[::-1])
    assert area == pytest.approx(
        ours.summary["classes"]["prompt"]["against"]["other"]["test"]["average"]["auc"]["value"], abs=0.01
    )
    rows = test & (result.scores["label"] == 2)
    expected = np.histogram(
        result.scores["bdt_average_prompt"][rows], 40, (0, 1), weights=result.scores["weight"][rows]
    )[0]
    np.testing.assert_allclose(folder["MVA_bdt_Test_prompt_prob_for_other"].values(), expected)


@pytest.mark.parametrize(
    ("task", "plots"),
    [
        ("classes", "confusion roc roc_other stack_other overtraining_feed_down importance importance_by_class"),
        ("regression", "prediction overtraining profile spectator_0 importance"),
    ],
)
@pytest.mark.parametrize("test", [0.2, 0])
def test_the_report_has_the_task_s_plots(task, plots, test):
    method = cv.BDT(engine="fast", BoostType="Grad", NTrees=5, MaxDepth=2)
    result = cv.Study(events_of(task), {"m": method}, split=cv.KFold(2, test=test)).run("run", quiet=True)
    assert not [warning for warning in result.warnings if "could not" in warning]
    assert {f"m-{name}" for name in plots.split()} <= {path.stem for path in Path("run/report").glob("*.png")}
    page = Path("run/report/index.html").read_text()
    assert reader_call(task) in page and ("before the softmax" in page) == (task == "classes")


def test_the_plots_show_the_right_numbers_and_refuse_another_task(classes, regression):
    data, test = columns(), classes.scores["is_test"]
    curve = cv.plot.roc_of_classes(classes, "mlp", "prompt").lines[1]
    two = test & (data["label"] != 1)
    auc = roc_auc_score(
        data["label"][two] == 0, stored_scores(classes, "mlp_average")[two, 0], sample_weight=data["w"][two]
    )
    assert curve.get_label().startswith("against other") and curve.get_ydata().mean() == pytest.approx(auc, abs=0.01)
    shares = cv.plot.confusion(classes, "mlp").images[0].get_array()
    assert shares[0, 2] == pytest.approx(100 * classes["mlp"].summary["confusion"]["test"]["prompt"]["other"]["value"])
    points = cv.plot.profile(regression, "ld", "s").containers[0].lines[0]
    rows = ~test & (data["b"] > 0)
    bias = np.average((regression.scores["ld"] - data["energy"])[rows], weights=data["w"][rows])
    assert points.get_xydata()[1].tolist() == pytest.approx([1, bias])
    for draw, result in (
        (cv.plot.roc, classes),
        (cv.plot.cuts, regression),
        (cv.plot.prediction, classes),
        (cv.plot.confusion, regression),
    ):
        with pytest.raises(cv.InputError, match="this plot is for"):
            draw(result, "mlp")
    plt.close("all")
