import copy
import html.parser
import re
import shutil
import subprocess
import sys

import matplotlib.figure
import numpy as np
import pytest
import uproot
from helpers import blob_events, command
from scipy.integrate import trapezoid

import tmvacv as cv
from tmvacv.report.conclusion import conclusion

VARIABLES = ["Sum$(a_b)<3*Alt$(c_{d},0)", "_y"]
SPECTATOR = '<script>alert("m")</script>$\\frac$'


@pytest.fixture(scope="module")
def events():
    drawn, random = cv.toys.Checkerboard(2, smear=0.3).draw(1500), np.random.default_rng(0)
    weight = random.uniform(-0.2, 2, 1500)
    return cv.Events.from_arrays(
        drawn.x, drawn.label, variables=VARIABLES, weight=weight, spectators={SPECTATOR: drawn.x[:, 0]}
    )


def methods():
    return {
        "deep": cv.BDT(NTrees=15, MaxDepth=10, MinNodeSize=0.1, BoostType="Grad", nCuts=cv.Choice(50, 200)),
        "sound": cv.SVM(C=0.1, Gamma=cv.Range(1, 4, log=True)),
    }


@pytest.fixture(scope="module")
def result(events, tmp_path_factory):
    study = cv.Study(
        events,
        methods(),
        split=cv.KFold(2, test=0.3, repeats=2),
        search=cv.Search(2),
        fold_scan=[2, 3],
        learning_curve=[0.3, 1],
    )
    return study.run(tmp_path_factory.mktemp("report") / "a <b>", workers=2, quiet=True)


@pytest.fixture(scope="module")
def no_test_set(events, tmp_path_factory):
    study = cv.Study(events, methods(), split=cv.KFold(2, test=0), search=cv.Search(1))
    return study.run(tmp_path_factory.mktemp("report") / "run", workers=2, quiet=True, report=False)


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text, self.code = [], "", []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data
        if self.tags and self.tags[-1][0] == "code" and data.strip():
            self.code.append(data)


def test_page_stands_alone_and_keeps_names_as_text(result):
    folder = result.directory / "report"
    page = Page(folder / "index.html")
    assert not {"script", "b", "link"} & {tag for tag, _ in page.tags}
    assert SPECTATOR in page.text and VARIABLES[0] in page.text and "a <b>" in page.text
    images = [attributes["src"] for tag, attributes in page.tags if tag == "img"]
    assert all(source.startswith("data:image/png;base64,") for source in images)
    links = {
        attributes["href"] for tag, attributes in page.tags if tag == "a" and not attributes["href"].startswith("#")
    }
    assert links == {path.name for path in folder.iterdir()} - {"index.html"} and len(links) == 2 * len(images)
    kinds = "roc overtraining cuts surface importance spectator_0 learning_curve fold_scan history search"
    assert {f"{name}-{kind}.pdf" for name in result for kind in kinds.split()} <= links
    assert page.text.index("Use sound: 4 SVM") < page.text.index("deep: overtrained") < page.text.index("Errors are")
    assert "<script" not in result._repr_html_() and "&lt;script" in result._repr_html_()


def test_snippets_run_as_they_are(result, tmp_path):
    directory = shutil.copytree(result.directory, tmp_path / "run")
    _, cpp, python = Page(directory / "report" / "index.html").code
    (directory / "apply.C").write_text(f'void apply() {{\n{cpp}\nprintf("%.12f\\n", score);\n}}')
    expected = result["sound"].routed.predict([[0, 0]], fold=0)[0]
    for arguments in (["root", "-l", "-b", "-q", "apply.C"], [sys.executable, "-c", python + "\nprint(score)"]):
        output = subprocess.check_output(arguments, cwd=directory, text=True)
        assert float(output.split()[-1]) == pytest.approx(expected, abs=1e-6)


def test_report_is_drawn_again_from_a_moved_run_without_its_cache(no_test_set, tmp_path):
    assert not (no_test_set.directory / "report").exists()
    directory = shutil.copytree(no_test_set.directory, tmp_path / "moved", ignore=shutil.ignore_patterns("cache"))
    ran = command("report", directory)
    assert (ran.returncode, ran.stdout.strip(), ran.stderr) == (0, str(directory / "report" / "index.html"), "")
    assert "on validation events" in Page(directory / "report" / "index.html").text
    assert not (directory / "cache").exists()


@pytest.mark.parametrize("split", [cv.HoldOut(), cv.Bootstrap(3, test=0)], ids=str)
def test_splits_with_one_model_get_a_report(split, tmp_path):
    result = cv.Study(blob_events(300), {"fisher": cv.Method("Fisher")}, split=split).run(tmp_path, quiet=True)
    assert "Use fisher: one Fisher classifier" in Page(result.directory / "report" / "index.html").text


def axes():
    return matplotlib.figure.Figure().add_subplot()


def test_roc_plot_shows_every_training_on_the_given_axes(result):
    ax = axes()
    assert cv.plot.roc(result, "deep", ax=ax) is ax
    average, best, *members = (trapezoid(line.get_ydata(), line.get_xdata()) for line in ax.lines)
    test = result["deep"].test
    assert (average, best) == pytest.approx([test[role]["auc"]["value"] for role in ("average", "best")], abs=3e-3)
    assert len(members) == 4 and best in members


def test_overtraining_plot_of_a_member_uses_its_own_training_events(result, events):
    part = cv.KFold(2, test=0.3, repeats=2).realise(events, 1).parts[3]
    ax = cv.plot.overtraining(result, "deep", "fold3", axes())
    heights, edges, _ = ax.patches[0].get_data()
    rows = part.train[events.label[part.train] == 1]
    scores = result["deep"].members[3].predict(events.x[rows])
    np.testing.assert_allclose(
        heights, np.histogram(scores, edges, weights=events.weight[rows], density=True)[0], atol=1e-9
    )
    assert "overtrained" in ax.texts[0].get_text()


def test_ratio_panel_shows_the_true_ratio_and_marks_every_bin_above_it(result, events):
    trained = np.isin(np.arange(len(events)), cv.KFold(2, test=0.3, repeats=2).realise(events, 1).parts[3].train)
    ax = cv.plot.overtraining(result, "deep", "fold3", ax=axes())
    edges, scores = ax.patches[0].get_data()[1], result.scores
    score, signal = result["deep"].members[3].predict(events.x), events.label == 1
    train, test = (
        np.histogram(score[rows], edges, weights=scores["weight"][rows], density=True)[0]
        for rows in (signal & trained, signal & scores["is_test"])
    )
    points, marks = ax.figure.axes[1].lines[:2]
    filled = (train > 0) & (test != 0)
    np.testing.assert_allclose(np.array(points.get_ydata(), float), test[filled] / train[filled], rtol=1e-4)
    assert (empty := np.flatnonzero((train == 0) & (test > 0))).size
    assert set(empty) <= set(np.digitize(marks.get_xdata(), edges) - 1)


def test_far_scores_go_into_the_outer_bins_and_a_small_class_keeps_its_range(tmp_path):
    random, label = np.random.default_rng(0), np.arange(30_000) < 100
    x = random.normal(size=(30_000, 2)) + 8 * label[:, None]
    x[-10:, 0] = -60
    events = cv.Events.from_arrays(x, label)
    study = cv.Study(events, {"fisher": cv.Method("Fisher")}, split=cv.KFold(2), importance=False)
    result = study.run(tmp_path, quiet=True, report=False)
    ax = cv.plot.overtraining(result, "fisher", "average", axes())
    score, trained = result["fisher"].average.predict(x), ~result.scores["is_test"]
    heights, edges, _ = ax.patches[2].get_data()
    assert score[-10:].max() < edges[0] < np.quantile(score[100:-10], 0.005)
    assert edges[-1] == pytest.approx(score.max(), rel=0.05)
    assert heights[0] * np.diff(edges)[0] == pytest.approx((score[trained & ~label] < edges[1]).mean())
    assert heights @ np.diff(edges) == pytest.approx(1) and "tails" in ax.figure.axes[1].get_xlabel()


def edited(result):
    return cv.Result(result.directory, copy.deepcopy(result.summary))


def test_conclusion_owns_up_to_tuning_and_to_a_test_set_that_disagrees(result):
    changed = edited(result)
    (pair,) = changed.summary["comparison"]["pairs"]
    pair["validation"] |= {"significant": True}
    pair["test"] |= {"value": 0.02, "error": 0.004, "significant": True}
    text = conclusion(changed)["Which model"]
    assert "chosen on the same events" in text and "+0.0200 ± 0.0040" in text and "instead" not in text
    pair["test"]["value"] = -0.02
    assert "favours deep instead" in conclusion(changed)["Which model"]
    changed.ranking.reverse()
    assert "p ≤ 0.002 " in conclusion(changed)["Is it overtrained"]  # four tests, each with 1,999 replicas


@pytest.mark.parametrize("sign", [1, -1])
def test_poor_trials_do_not_squeeze_the_good_ones(sign, result):
    changed = edited(result)
    changed.summary["comparison"]["maximize"] = sign > 0
    trials, good = changed["sound"].summary["search"]["trials"], 0.5 + sign * np.linspace(0.4, 0.41, 9)
    trials[:] = [trials[0] | {"value": value} for value in [0.5, *good, None]]
    for ax in (cv.plot.history(changed, "sound", ax=axes()), cv.plot.parameter(changed, "sound", "Gamma", ax=axes())):
        shown, far = ax.lines[:2]
        assert list(shown.get_ydata()[:9]) == list(good) and len(far.get_xdata()) == 1 and np.ptp(ax.get_ylim()) < 0.05


def test_labels_are_drawn_as_written(result):
    ax = cv.plot.spectator(result, "deep", SPECTATOR, ax=axes())
    label = ax.figure.axes[-1].xaxis.label
    assert label._preprocess_math(label.get_text()) == (SPECTATOR, False)
    with pytest.raises(cv.InputError, match='did you mean "_y"'):
        cv.plot.variable(result, "y", ax=axes())


MACRO = """
void gui(const char *file) {
   for (int view = 0; view < 4; ++view) TMVA::mvas("dataset", file, (TMVA::HistType)view);
   TMVA::efficiencies("dataset", file);
   TMVA::efficiencies("dataset", file, 3);
   TMVA::variables("dataset", file);
   TMVA::correlations("dataset", file);
   auto *tree = TFile::Open(file)->Get<TTree>("dataset/TestTree");
   printf("signal rows %lld\\n", tree->GetEntries("className==\\"Signal\\" && classID==0"));
}
"""


@pytest.mark.parametrize("which", ["result", "no_test_set"])
def test_stock_tmvagui_macros_draw_everything_and_see_only_real_overtraining(which, request, empty_working_directory):
    result = request.getfixturevalue(which)
    shutil.copy(result.directory / "TMVA.root", ".")
    (empty_working_directory / "gui.C").write_text(MACRO)
    ran = subprocess.run(["root", "-l", "-b", "-q", 'gui.C("TMVA.root")'], capture_output=True, text=True, check=True)
    assert "not available" not in ran.stdout and "Problem" not in ran.stdout
    assert "Error" not in ran.stderr
    drawn = {path.stem for path in (empty_working_directory / "dataset" / "plots").glob("*.png")}
    assert {
        f"{view}_deep{role}" for view in ("mva", "proba", "rarity", "overtrain") for role in ("", "_best", "_fold1")
    } <= drawn
    assert {"rejBvsS", "invBeffvsSeff", "variables_id_c1", "CorrelationMatrixS", "CorrelationMatrixB"} <= drawn
    assert int(re.search(r"signal rows (\d+)", ran.stdout)[1]) > 200
    printed = dict(re.findall(r"containing MVA_(\w+)_S/_B\n(?:--- .*\n){4}--- Goodness .*: (\S+)", ran.stdout))
    assert all(float(printed[title]) < 0.005 for title in ("deep", "deep_best", "deep_fold1"))
    assert all(float(printed[title]) > 0.05 for title in ("sound", "sound_best", "sound_fold1"))


def test_tmvagui_file_holds_the_right_numbers(result, events):
    file, scores = uproot.open(result.directory / "TMVA.root")["dataset"], result.scores
    test, tree = scores["is_test"], file["TestTree"].arrays(library="np")
    assert file["TrainTree"].num_entries == (~test).sum()
    np.testing.assert_allclose(tree["sound"], scores["sound_average"][test], atol=1e-6)
    np.testing.assert_array_equal(tree["_y"], events.x[test, 1])
    curves = file["Method_sound/sound"]
    signal = tree["classID"] == 0
    wins = tree["sound"][signal, None] > tree["sound"][~signal]
    auc = np.average(wins, weights=np.outer(tree["weight"][signal], tree["weight"][~signal]))
    assert curves["MVA_sound_rejBvsS"].values().mean() == pytest.approx(auc, abs=3e-3)
    efficiency, edges = curves["MVA_sound_effS"].to_numpy()
    assert efficiency[6000] == pytest.approx(
        np.average(tree["sound"][signal] >= edges[6000], weights=tree["weight"][signal])
    )
    np.testing.assert_allclose(np.cumsum(curves["MVA_sound_Rarity_B"].values()) / 40, np.arange(1, 41) / 40, atol=0.02)
    rows = ~test & (events.label == 1)
    x = events.x[rows] - np.average(events.x[rows], axis=0, weights=events.weight[rows])
    covariance = (x.T * events.weight[rows]) @ x
    assert file["CorrelationMatrixS"].values()[0, 1] == round(
        100 * covariance[0, 1] / np.sqrt(np.prod(np.diag(covariance)))
    )


def test_checkerboard_study_tables_follow_from_its_runs(tmp_path):
    ran = command("checkerboard", "-o", tmp_path, "--seeds", 2, "--events", 200, "--trials", 1, "-j", 2)
    assert ran.returncode == 0, ran.stderr
    gains = [
        np.subtract(
            *(
                cv.Result.load(tmp_path / f"seed{seed}_{kind}")["BDT"].test["average"]["auc"]["value"]
                for kind in ("folds", "hold_out")
            )
        )
        for seed in (1, 2)
    ]
    assert float(re.search(r"BDT +average − hold-out +(\S+)", ran.stdout)[1]) == pytest.approx(np.mean(gains), abs=6e-3)
    tests = [cv.Result.load(tmp_path / f"seed1_{kind}").scores["is_test"] for kind in ("folds", "hold_out")]
    np.testing.assert_array_equal(*tests)
    assert len(list(tmp_path.glob("*.png"))) == len(list(tmp_path.glob("*.pdf"))) == 5
