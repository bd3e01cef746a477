"""The caveats in the tables, the conclusion and the plots. They are made from a released run, or an edited copy."""

import json
import shutil

import matplotlib.figure
import pytest
import uproot
from helpers import PROJECT

import tmvacv as cv
from tmvacv.report.conclusion import conclusion
from tmvacv.report.snippets import snippets

RUN = PROJECT / "tests" / "released" / "format1" / "run"
RESULT = cv.Result.load(RUN)  # mlp is the best, and only svm and bdt were tuned


@pytest.fixture
def edited(tmp_path):
    def edit(change):
        copy = shutil.copytree(RUN, tmp_path / "run", dirs_exist_ok=True)
        summary = json.loads((copy / "summary.json").read_text())
        change(summary)
        (copy / "summary.json").write_text(json.dumps(summary))
        return cv.Result.load(copy)

    return edit


def axes():
    return matplotlib.figure.Figure().add_subplot()


def untuned(summary):
    for method in summary["methods"].values():
        method["validation"]["auc"]["optimistic"] = False


def test_the_table_stars_the_optimistic_figures_and_says_what_that_means(edited):
    *rows, note = RESULT.table().split("\n\n")[1].splitlines()[1:]
    assert [row.split()[0] for row in rows if "*" in row] == ["svm", "bdt"] and note.startswith("* optimistic: ")
    assert "*" not in edited(untuned).table().split("\n\n")[1]


def test_the_comparison_plot_says_that_tuned_figures_are_optimistic(edited):
    for result, label in ((RESULT, "validation (optimistic if tuned)"), (edited(untuned), "validation")):
        assert cv.plot.comparison(result, ax=axes()).get_legend_handles_labels()[1][0] == label


def test_a_printed_result_has_the_warnings_and_the_advice_on_the_routed_model():
    for text in (str(RESULT), RESULT._repr_html_()):
        assert all(f"warning: {warning}" in text for warning in RESULT.warnings)
        assert "if any training event is used again, use the routed model for all samples" in text


def test_the_conclusion_names_the_methods_that_are_as_good():
    assert "Its lead over fisher, svm is not significant" in conclusion(RESULT)["Which model"]


@pytest.mark.parametrize(("best", "is_tuned"), [("svm", True), ("mlp", False)])
def test_without_a_test_set_the_conclusion_says_that_a_tuned_figure_is_optimistic(best, is_tuned, edited):
    def without_test_set(summary):
        summary["comparison"]["ranking"].sort(key=lambda name: name != best)
        summary["methods"][best]["test"] = {}

    assert ("This is optimistic" in conclusion(edited(without_test_set))["How good it is"]) == is_tuned


@pytest.mark.parametrize(
    ("verdict", "answer", "cell"),
    [(None, "Not tested", "not tested"), (True, "Yes", "yes"), (False, "The tests do not find it so", "no")],
)
def test_a_model_that_was_not_tested_does_not_pass_for_one_that_is_not_overtrained(verdict, answer, cell, edited):
    result = edited(lambda summary: summary["methods"]["mlp"]["overtraining"].update(overtrained=verdict))
    assert conclusion(result)["Is it overtrained"].startswith(answer)
    row = result.table().partition("\novertrained")[2].splitlines()[1]
    assert [text.strip() for text in row.split("  ") if text][:2] == ["mlp", cell]


def test_without_a_routed_model_the_advice_is_to_use_no_training_event_again(edited):
    result = edited(lambda summary: summary["methods"]["mlp"]["models"].pop("routed"))
    assert "for events that it did not train on" in conclusion(result)["Which file"]
    assert all("uses no training event again" in snippets(result, "mlp")[language] for language in ("C++", "PyROOT"))
    (warning,) = cv.apply(result.directory, RUN.parent / "events.csv", "out.root", methods=["mlp"]).warnings
    assert warning.endswith("leave them out of the analysis, or train with KFold, which gives a routed model")


def test_no_code_is_offered_that_gives_a_reader_a_file_which_it_would_misread(edited):
    def barred(role):
        path = {role: f"models/mlp/{role}.tmvacv.xml"}
        return snippets(edited(lambda summary: summary["methods"]["mlp"]["models"].update(path)), "mlp")

    assert "routed.weights.xml" in snippets(RESULT, "mlp")["C++"]
    assert list(barred("routed")) == ["Friend tree", "Python"]


def test_the_code_for_a_reader_routes_by_the_id_only_if_the_folds_did(edited):
    blocks = edited(lambda summary: summary["study"]["split"].update(blocks=True))
    assert "fold = id.EvalInstance64() % 3" in snippets(RESULT, "mlp")["C++"]
    assert "Score the study's own samples with tmvacv apply" in snippets(blocks, "mlp")["C++"]


def with_changed_tree(tmp_path, tree, change):
    """A copy of the run with one tree of scores.root changed."""
    copy = shutil.copytree(RUN, tmp_path / "changed")
    (copy / "scores.root").unlink()
    with uproot.open(RUN / "scores.root") as source, uproot.recreate(copy / "scores.root") as file:
        for key in source.keys(cycle=False):
            columns = source[key].arrays(library="np")
            if key == tree:
                change(columns)
            file.mktree(key, {name: column.dtype for name, column in columns.items()}).extend(columns)
    return cv.Result.load(copy)


def test_a_plot_of_an_input_says_how_much_lies_off_its_axis(tmp_path):
    signal = RESULT.scores["label"] == 1
    result = with_changed_tree(tmp_path, "inputs", lambda columns: columns["v0"].put(signal.nonzero(), -999))
    assert [text.get_text() for text in cv.plot.variable(result, "a", ax=axes()).texts] == [
        "off the axis: 100% sig., 0% bkg."
    ]
    assert not cv.plot.variable(RESULT, "a", ax=axes()).texts


def test_without_a_test_set_the_overtraining_plot_shows_a_member_and_not_the_average(tmp_path):
    result = with_changed_tree(tmp_path, "scores", lambda columns: columns["is_test"].fill(False))
    with pytest.raises(cv.InputError, match="the average of mlp has trained on every event"):
        cv.plot.overtraining(result, "mlp", "average", axes())
    assert "member 0: training against validation" in cv.plot.overtraining(result, "mlp", ax=axes()).get_title()


def test_a_report_that_is_drawn_again_warns_of_a_plot_that_failed(monkeypatch):
    monkeypatch.setattr("tmvacv.report.page.write_page", lambda _: ["the plot roc could not be drawn"])
    monkeypatch.setattr("tmvacv.report.tmvagui.file.write_tmvagui_file", lambda _: None)
    with pytest.warns(UserWarning, match="the plot roc could not be drawn"):
        cv.write_report(RESULT)
