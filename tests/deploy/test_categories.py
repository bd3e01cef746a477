"""A model with categories and a placeholder gives the same scores in every way to apply it."""

import subprocess

import numpy as np
import pytest
from helpers import PROJECT, stock_scores, succeeding, write_tree
from shared.categories import CUTS
from shared.jets import call_macro, friend

import tmvacv as cv

pytestmark = pytest.mark.slow


@pytest.fixture
def data(jet_files, in_categories):
    """A file that the study has not seen: its path, inputs, categories and ids, and a stock Reader's routed scores."""
    folder, samples = jet_files
    x, category, ids = samples[2]
    routed, inside = in_categories["bdt"].routed, category >= 0
    expected, filled = np.full(len(x), np.nan), np.nan_to_num(x, nan=-5)
    expected[inside] = stock_scores(
        routed.path, routed.variables, filled[inside], ids[inside] % 3, category=category[inside]
    )
    return folder / "sample2.root", x, category, ids, expected


def test_apply_writes_one_branch(in_categories, data):
    path, _, category, _, expected = data
    applied = cv.apply(in_categories.directory, path, "run.root", methods=["bdt", "mlp"])
    assert applied.branches == ["bdt", "bdt_average", "mlp", "mlp_average", "category"]
    assert applied.warnings == [f"{(category < 0).sum()} of 900 entries are in no category, and score NaN"]
    np.testing.assert_array_equal(friend("run.root")["category"], category)
    np.testing.assert_allclose(friend("run.root")["bdt"], expected, atol=1e-6)
    in_categories["bdt"].routed.save("alone.weights.xml")
    cv.apply("alone.weights.xml", path, "alone.root", event_id="event")
    np.testing.assert_array_equal(friend("alone.root")["score"], friend("run.root")["bdt"])


def test_apply_gives_the_study_its_own_scores(in_categories, jet_files):
    path, is_signal = jet_files[0] / "sample1.root", in_categories.scores["label"] == 1
    cv.apply(in_categories.directory, path, "signal.root")
    for method in in_categories:
        np.testing.assert_allclose(friend("signal.root")[method], in_categories.scores[method][is_signal], atol=1e-5)
    part = in_categories.categories["j1"]
    (warning,) = cv.apply(part["bdt"].average.path, path, "j1.root").warnings
    assert warning.startswith(f"{(~part.scores['is_test'] & (part.scores['label'] == 1)).sum()} of 900 entries have")


def test_an_entry_in_two_categories_gets_no_score(tmp_path):
    random = np.random.default_rng(0)
    side = np.arange(600) % 2
    write_tree("train.root", x=random.normal(size=600), a=side, b=1 - side, label=random.integers(0, 2, 600))
    events = cv.Events.read(samples="train.root", label="label", variables=["x"], categories={"a": "a", "b": "b"})
    cv.Study(events, {"m": cv.Method("LD")}, importance=False).run(tmp_path, report=False, quiet=True)
    write_tree("new.root", x=np.zeros(3), a=np.array([1, 1, 0]), b=np.array([1, 0, 1]))
    applied = cv.apply(tmp_path, "new.root", "scores.root")
    assert applied.warnings == ["1 of 3 entries pass the cuts of several categories, and score NaN"]
    assert friend("scores.root")["category"].tolist() == [-1, 0, 1]
    assert np.isnan(friend("scores.root")["m"]).tolist() == [True, False, False]


def test_predict_takes_indices_or_names(in_categories, data):
    _, x, category, ids, expected = data
    model, inside = in_categories["bdt"].routed, category >= 0
    assert (model.categories, model.missing, model.folds) == (list(CUTS), -5, 3)
    np.testing.assert_allclose(model.predict(x, event_id=ids, category=category), expected, atol=1e-6)
    by_name = model.predict(x[inside], event_id=ids[inside], category=np.array(list(CUTS))[category[inside]])
    np.testing.assert_allclose(by_name, expected[inside], atol=1e-6)
    for given, message in ((None, "needs each event's"), ("j3", "none of the"), (3, "−1 to 2"), (inside, "−1 to 2")):
        with pytest.raises(cv.InputError, match=message):
            model.predict(x, event_id=ids, category=given)
    with pytest.raises(cv.InputError, match="has no categories"):
        in_categories.categories["j2"]["bdt"].average.predict(x, category=2)


def test_the_macro_finds_the_category(in_categories, data):
    path, _, category, _, expected = data
    arguments = str(in_categories["bdt"].routed.path), str(path), "T", "macro.root", "event"
    ran = call_macro(PROJECT / "macros" / "ApplyModel.C", *arguments)
    assert ran.returncode == 0, ran.stderr
    np.testing.assert_array_equal(friend("macro.root")["category"], category)
    np.testing.assert_array_equal(friend("macro.root")["score"], expected)


def test_the_header_and_a_frame(in_categories, data, tmp_path):
    import ROOT

    path, x, category, ids, expected = data
    ran = succeeding("export", in_categories.directory, "--method", "bdt", "--model", "routed", "-o", tmp_path / "m.h")
    assert "m::score(x, category, event_id)" in ran.stdout
    (tmp_path / "main.cpp").write_text(
        '#include <cstdio>\n#include "m.h"\nint main() { float x[m::n_variables]; int c; unsigned long id;\n'
        'while (scanf("%f %f %f %f %d %lu", x, x + 1, x + 2, x + 3, &c, &id) == 6)\n'
        'printf("%.9g\\n", m::score(x, c, id)); }'
    )
    subprocess.run(["c++", "-std=c++11", "-Wall", "-Wextra", "-Werror", "main.cpp"], cwd=tmp_path, check=True)
    lines = "".join(f"{' '.join(map(str, row))} {c} {i}\n" for row, c, i in zip(x, category, ids, strict=True))
    printed = subprocess.run([tmp_path / "a.out"], input=lines, text=True, capture_output=True, check=True).stdout
    np.testing.assert_allclose(np.array(printed.split(), float), expected, atol=1e-6)

    frame = ROOT.RDataFrame("T", str(path)).Define("jets", "njet == 4 ? -1 : std::min(njet, 2)")
    for name, code in {
        "lead": "njet ? jet_pt[0] : NAN",
        "second": "njet > 1 ? jet_pt[1] : -5",
        "a": "abs(eta)",
    }.items():
        frame = frame.Define(name, code)
    keywords = {"columns": {"jet_pt[1]": "second", "input_1_": "a"}, "event_id": "event"}
    scored = cv.define_score(frame, "s", in_categories["bdt"].routed, category="jets", **keywords)
    np.testing.assert_allclose(scored.AsNumpy(["s"])["s"], expected, atol=1e-6)
    with pytest.raises(cv.InputError, match="category: is needed"):
        cv.define_score(frame, "s", in_categories["bdt"].routed, **keywords)
