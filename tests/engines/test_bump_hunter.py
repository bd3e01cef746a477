"""The bump hunter finds a known box, and its TCut strings select the events that its model does."""

import re

import awkward as ak
import numpy as np
import pytest
import ROOT
import uproot
from helpers import stock_scores, succeeding, write_tree
from shared import tasks

import tmvacv as cv
from tmvacv.models.boxes import read_boxes

VARIABLES = ["mass", "ratio := a/2+1", "n", "noise"]


def columns(signal, kind, count=6000):
    """The background is flat. The signal is flat in 90 ≤ mass < 110, a ≥ 0.5 and n ≥ 2. Values have three digits."""
    random = np.random.default_rng(signal)
    mass, a = (random.uniform(90, 110, count), random.uniform(0.5, 1, count)) if signal else random.random((2, count))
    mass = mass if signal else 50 + 100 * mass
    real = {"mass": mass.round(1), "a": a.round(2), "noise": random.random(count).round(2)}
    weight = random.uniform(0.5, 2, count) * (0.01 if signal else 1)
    return {name: own.astype(kind) for name, own in real.items()} | {
        "n": random.integers(2 * signal, 4, count),
        "w": weight,
    }


def hunted(folder, kind=np.float32, **keywords):
    files = [write_tree(folder / f"{signal}.root", **columns(signal, kind)) for signal in (1, 0)]
    events = cv.Events.read(*(cv.Sample(file, weight="w") for file in files), VARIABLES)
    study = cv.Study(events, {"hunt": cv.Method("BumpHunter")}, split=cv.KFold(3), importance=False, **keywords)
    return events, study.run(folder / "run", report=False, quiet=True)


def selected(folder, cut):
    passes = []
    for signal in (1, 0):
        with ROOT.TFile(str(folder / f"{signal}.root")) as file:
            tree = file.Get("T")
            tree.SetEstimate(-1)
            count = tree.Draw("Entry$", ROOT.TCut(cut), "goff")
            passes.append(np.isin(np.arange(tree.GetEntries()), [tree.GetV1()[i] for i in range(count)]))
    return np.concatenate(passes)


@pytest.mark.parametrize("kind", [np.float32, np.float64])
def test_it_finds_the_box_and_prints_it_as_a_tcut(kind, tmp_path):
    events, result = hunted(tmp_path, kind)
    first = result["hunt"].summary["boxes"][0]
    found = re.fullmatch(r"mass >= (\S+) && mass < (\S+) && \(a/2\+1\) >= (\S+) && n >= 2", first["cut"])
    assert list(map(float, found.groups())) == pytest.approx([90, 110, 1.25], rel=0.01)
    assert first["validation"]["signal_efficiency"]["value"] > 0.93
    assert first["validation"]["background_efficiency"]["value"] == pytest.approx(0.2 * 0.5 * 0.5, abs=0.01)
    assert f'TCut hunt_1 = "{first["cut"]}";' in succeeding("show", tmp_path / "run").stdout

    passes, best = selected(tmp_path, first["cut"]), result["hunt"].best
    np.testing.assert_array_equal(stock_scores(best.path, best.variables, events.x) >= 0.5, passes)
    scores = result.scores
    for key, label in (("signal_efficiency", 1), ("background_efficiency", 0)):
        test, pool = ((events.label == label) & (scores["is_test"] == side) for side in (True, False))
        assert first["unseen"][key]["value"] == pytest.approx(np.average(passes[test], weights=events.weight[test]))
        folds = [pool & (scores["fold"] == fold) for fold in range(3)]
        expected = np.mean([np.average(scores["hunt"][own] >= 0.5, weights=events.weight[own]) for own in folds])
        assert first["validation"][key]["value"] == pytest.approx(expected)


def bumps():
    """Two of unequal size, on a flat background."""
    random = np.random.default_rng(0)
    signal = np.vstack([random.normal([0.25, 0.3], 0.04, (2000, 2)), random.normal([0.7, 0.8], 0.04, (1000, 2))])
    return np.vstack([signal, random.random((6000, 2))]), np.repeat([1, 0], [3000, 6000])


def trained(events, folder, search=None, **options):
    study = cv.Study(events, {"m": cv.Method("BumpHunter", **options)}, split=cv.KFold(2), search=search, refit=True)
    return study.run(folder, report=False, quiet=True)["m"]


def test_a_cut_on_the_score_selects_the_first_boxes(tmp_path):
    x, label = bumps()
    model = trained(cv.Events.from_arrays(x, label), tmp_path, FigureOfMerit="significance_sb").refit
    assert (model.predict([[0.25, 0.3], [0.7, 0.8], [0.9, 0.1]]) >= [0.5, 0.25, 0.25]).tolist() == [True, True, False]
    inside = np.zeros(len(x), bool)
    for number, box in enumerate(read_boxes(model.file), 1):
        inside |= np.all([(np.float32(x[:, j]) >= np.float32(cut)) == is_lower for j, cut, is_lower in box], axis=0)
        np.testing.assert_array_equal(model.predict(x) >= 0.5**number, inside)
    with pytest.raises(cv.InputError, match="no probability"):
        model.predict_proba(x)
    assert cv.export(model, tmp_path / "boxes.json").difference < 1e-6


@pytest.mark.parametrize(("scale", "half_width"), [(1e-4, 1.40), (1.0, 2.20)])
def test_the_window_is_the_best_for_the_studys_figure_of_merit(scale, half_width, tmp_path):
    """A Gaussian on a flat background: the best s/√(s+b) follows from the yields, and is at ±1.4σ for s ≪ b."""
    random = np.random.default_rng(0)
    x, label = np.append(random.normal(size=40_000), random.uniform(-10, 10, 40_000)), np.repeat([1, 0], 40_000)
    events = cv.Events.from_arrays(x[:, None], label, weight=np.where(label, scale, 1))
    widths = np.linspace(0.5, 4, 351)
    s, b = scale * np.vectorize(ROOT.TMath.Erf)(widths / np.sqrt(2)), widths / 10
    method = trained(events, tmp_path, cv.Search(metric="significance_sb"), NBoxes=1)
    assert method.parameters["FigureOfMerit"] == "significance_sb"
    ((lower, upper),) = read_boxes(method.refit.file)
    assert widths[np.argmax(s / np.sqrt(s + b))] == pytest.approx(half_width, abs=0.1)
    assert (upper.cut - lower.cut) / 2 == pytest.approx(half_width, abs=0.25)


def test_a_signal_in_many_places_still_gives_boxes(tmp_path):
    """With equal yields, no square of a checkerboard has a higher AMS than the whole board."""
    toy = cv.toys.Checkerboard(2)
    method = trained(toy.draw(4000), tmp_path, FigureOfMerit="ams")
    assert method.validation["auc"]["value"] > toy.bayes_auc - 0.1


@pytest.mark.parametrize("side", [1, -1])
def test_joined_tcuts_treat_missing_values_as_the_model_does(side, tmp_path):
    """Half of the signal stands out in a jet that may be absent, and half in a mass that may be NaN."""
    for signal in (1, 0):
        random = np.random.default_rng(signal)
        by_jet, jets = random.random(3000) < 0.5, random.integers(2, size=3000)
        mass = np.where(random.random(3000) < 0.1, np.nan, random.normal(4 * side * signal * ~by_jet))
        pt = ak.unflatten(np.repeat(random.normal(50 + 40 * signal * by_jet, 10), jets), jets)
        with uproot.recreate(tmp_path / f"{signal}.root") as file:
            file.mktree("T", {"mass": "float64", "pt": "var * float64"}).extend({"mass": mass, "pt": pt})
    files = (str(tmp_path / f"{signal}.root") for signal in (1, 0))
    events = cv.Events.read(*files, ["mass", "half := pt[0]/2"], missing=-999)
    method = trained(events, tmp_path / "run", FigureOfMerit="significance_sb", PeelFraction=0.03)
    cuts, scores = [box["cut"] for box in method.summary["boxes"]], method.best.predict(events.x)
    assert "Alt$(pt[0]/2,-999)" in " ".join(cuts) and ("!(mass >= " in " ".join(cuts) or side > 0)
    for count in range(1, len(cuts) + 1):
        joined = " || ".join(f"({cut})" for cut in cuts[:count])
        np.testing.assert_array_equal(selected(tmp_path, joined), scores >= 0.5**count)


def test_without_a_bump_it_says_so(tmp_path):
    with pytest.raises(cv.RunError, match="no box is significantly richer in signal"):
        trained(cv.Events.from_arrays(np.arange(400)[:, None] // 2, np.arange(400) % 2), tmp_path)


def test_each_of_several_classes_gets_its_boxes(tmp_path):
    boxes = trained(tasks.events_of("classes"), tmp_path, NBoxes=1).summary["boxes"]
    assert [box["signal"] for box in boxes] == tasks.CLASSES
    assert "a >= " in boxes[0]["cut"] and "b >= " in boxes[1]["cut"]
    assert all(
        box["validation"]["signal_efficiency"]["value"] > box["validation"]["background_efficiency"]["value"]
        for box in boxes
    )


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: cv.Method("kCuts", "!H:FitMethod=MC"), "use type: BumpHunter"),
        (lambda: cv.Method("BumpHunter", VarTransform="D"), "cut on the variables themselves"),
        (lambda: cv.Method("BumpHunter", FigureOfMerit="auc"), "auc is not for a cut"),
        (lambda: cv.Method("BumpHunter", "FitMethod=GA"), "an option of TMVA's Cuts"),
    ],
)
def test_refusals(make, message):
    with pytest.raises(cv.InputError, match=message):
        make()
