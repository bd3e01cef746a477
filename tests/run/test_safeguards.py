"""A run directory gives up no finished result unasked, and keeps nothing stale."""

import json
import shutil

import numpy as np
import pytest
import uproot
from helpers import blob_events, model_files

import tmvacv as cv

METHODS = {
    "svm": cv.SVM(engine="fast", Gamma=cv.Range(0.1, 2)),
    "bdt": cv.BDT(engine="fast", BoostType="Grad", NTrees=3),
}


def gap(label, score, weight):
    return score[label == 1].mean() - score[label == 0].mean()


def gap_of_probabilities(label, score, weight):
    if score.min() < 0:
        raise ValueError("no probability")
    return gap(label, score, weight)


def run(folder, methods=METHODS, trials=3, function=gap, overwrite=False, **changes):
    search = cv.Search(trials, metric=cv.Metric("gap", function, maximize=True), sampler="random")
    settings = {"split": cv.KFold(2), "importance": False, "refit": True, "metrics": ["ams@5"]} | changes
    study = cv.Study(blob_events(300), methods, search=search, **settings)
    return study.run(folder, report=False, quiet=True, overwrite=overwrite)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    return run(tmp_path_factory.mktemp("finished"))


@pytest.fixture
def copy(finished, tmp_path):
    return shutil.copytree(finished.directory, tmp_path / "copy")


def assert_unchanged(copy, finished):
    kept = cv.Result.load(copy)
    assert kept.summary == finished.summary and model_files(kept) == model_files(finished)


def edit(path, change):
    content = json.loads(path.read_text())
    change(content)
    path.write_text(json.dumps(content))


@pytest.mark.parametrize(
    ("less", "difference"),
    [
        ({"trials": 2}, "search.trials was 3 and is now 2"),
        ({"methods": {"svm": METHODS["svm"]}}, "methods.bdt was .* and is now not set"),
        ({"refit": False}, "refit was true and is now false"),
        ({"metrics": ["ams@1", "ams@2"]}, r'metrics was \["ams@5"\]'),
    ],
    ids=["trials", "methods", "refit", "metrics"],
)
def test_a_study_that_would_take_results_away_is_refused(less, difference, copy, finished):
    with pytest.raises(cv.InputError, match=f"holds a different study: {difference}"):
        run(copy, **less)
    assert_unchanged(copy, finished)


def test_a_method_that_fails_as_a_study_is_extended_keeps_its_earlier_results(copy, finished):
    with pytest.raises(ValueError, match="no probability"):
        run(copy, function=gap_of_probabilities, metrics=["ams@5", "ams@1"])
    assert_unchanged(copy, finished)


def test_new_results_take_the_old_report_and_models_away_but_no_file_of_the_users(copy):
    (copy / "report").mkdir()
    (copy / "report" / "index.html").write_text("figures of the earlier study")
    mine = shutil.copy(copy / "models/bdt/average.weights.xml", copy / "models/bdt/paper.weights.xml")
    run(copy, {"svm": METHODS["svm"]}, refit=False, overwrite=True)
    assert not (copy / "report").exists() and not (copy / "models/svm/refit.weights.xml").exists()
    assert list((copy / "models/bdt").iterdir()) == [mine]


def test_what_a_kill_left_half_written_is_cleared_away(copy):
    left = [copy / ".partial-scores.root", copy / "models/svm/.partial-best.weights.xml"]
    for path in left:
        path.write_text("half")
    run(copy)
    assert not any(path.exists() for path in left)


def test_an_unharmed_run_is_repeated_without_a_new_warning(copy, finished):
    assert run(copy).warnings == finished.warnings


def test_a_model_that_was_changed_is_set_aside_with_a_warning(copy):
    name = "models/svm/best.weights.xml"
    (copy / name).write_text((copy / name).read_text() + "<!-- mine -->")
    assert f"{name} had been changed; it is kept as {name}.changed" in run(copy).warnings


def test_scores_that_can_be_read_but_are_not_this_runs_are_written_again(copy, finished):
    (copy / "scores.root").unlink()
    with uproot.open(finished.directory / "scores.root") as source, uproot.recreate(copy / "scores.root") as file:
        for name in source.keys(cycle=False):
            columns = {key: column[::-1].copy() for key, column in source[name].arrays(library="np").items()}
            file.mktree(name, {key: column.dtype for key, column in columns.items()}).extend(columns)
    mended = run(copy)
    assert mended.warnings[-1].endswith("missing or damaged: scores.root")
    np.testing.assert_array_equal(mended.scores["svm"], finished.scores["svm"])


def test_a_later_format_is_neither_read_nor_replaced(copy):
    edit(copy / "summary.json", lambda summary: summary.update(format=1000))
    for attempt in (cv.Result.load, run):
        with pytest.raises(cv.InputError, match=r"has format 1000, .* update tmvacv"):
            attempt(copy)
    assert json.loads((copy / "summary.json").read_text())["format"] == 1000


def test_a_method_that_fails_now_keeps_its_results_from_another_version(copy):
    edit(copy / "summary.json", lambda summary: summary["versions"].update(tmvacv="0.1.5"))
    result = run(copy, function=gap_of_probabilities)
    assert "bdt" in result and "keeps its results from tmvacv 0.1.5" in result.warnings[-1]
    assert "no probability" in result.warnings[-1]


def test_another_versions_lost_model_is_not_replaced_by_one_that_trained_differently(copy):
    def as_from_another_version(summary):
        summary["versions"]["tmvacv"] = "0.1.5"
        summary["methods"]["bdt"]["validation"]["auc"]["folds"][0] += 0.01

    edit(copy / "summary.json", as_from_another_version)
    (copy / "models/bdt/fold0.weights.xml").unlink()
    with pytest.raises(cv.InputError, match="this run gives others: the AUC of bdt"):
        run(copy)
    assert not (copy / "models/bdt/fold0.weights.xml").exists()


def test_a_place_that_cannot_hold_a_run_is_refused_before_any_fit(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(cv.InputError, match="cannot write to"):
        run(tmp_path / "file" / "run")
