"""Working points, against sums over scores.root."""

import json
import shutil

import numpy as np
import pytest
from helpers import PROJECT, blob_events, blobs, succeeding
from shared.studies import QUICK, quiet_run
from shared.varied import BDT, SHIFTS

import tmvacv as cv


def efficiency(weight, passes):
    value = weight[passes].sum() / weight.sum()
    return {"value": value, "error": np.sqrt(np.square(weight * (passes - value)).sum()) / weight.sum()}


def assert_is_measured_at_its_cut(point, scores, passes, is_signal):
    weight = scores["weight"]
    for side, rows in (("signal", is_signal), ("background", ~is_signal)):
        found = {key: point[f"{side}_efficiency"][key] for key in ("value", "error")}
        assert found == pytest.approx(efficiency(weight[rows], passes[rows]))
    for index, found in enumerate(point["yields"].values()):
        own = weight[passes & (scores["sample"] == index)]
        assert found["value"] == pytest.approx(own.sum())
        assert found["error"] == pytest.approx(np.sqrt(np.square(own).sum())) or len(own) < 8


def test_each_number_is_that_of_the_routed_model_on_all_events_at_the_printed_cut(varied):
    arguments = ["cuts", varied.directory, "--signal-efficiency", "0.5,0.8", "--background-efficiency", "0.05"]
    points, scores = json.loads(succeeding(*arguments, "--json").stdout)["bdt"], varied.scores
    assert points == cv.working_points(varied, signal_efficiency=[0.5, 0.8], background_efficiency=0.05)["bdt"]
    printed = succeeding(*arguments).stdout.splitlines()[1].split()[-3:]
    for point, cut, (label, wanted) in zip(points, map(float, printed), [(1, 0.5), (1, 0.8), (0, 0.05)], strict=True):
        passes = scores["bdt"] >= cut
        assert (point["cut"], point["model"], list(point["yields"])) == (cut, "routed", list(SHIFTS))
        assert_is_measured_at_its_cut(point, scores, passes, scores["label"] == 1)
        rows = ~scores["is_test"] & (scores["label"] == label)
        assert np.average(passes[rows], weights=scores["weight"][rows]) == pytest.approx(wanted, abs=0.01)
        s, b = point["signal_yield"]["value"], point["background_yield"]["value"]
        assert point["significance"]["value"] == pytest.approx(np.sqrt(2 * ((s + b) * np.log(1 + s / b) - s)))
        assert "no_yields" not in point


def test_the_best_cut_keeps_the_events_that_the_summarys_does(varied):
    best, scores = cv.working_points(varied)["bdt"][-1], varied.scores["bdt"][~varied.scores["is_test"]]
    assert best["significance"]["optimistic"] and best["background_yield"]["optimistic"] and len(repr(best["cut"])) < 10
    assert ((scores >= best["cut"]) == (scores >= varied["bdt"].validation["ams"]["cut"])).all()


def test_the_test_events_choose_no_cut_and_no_edge(tmp_path):
    x, label, weight = blobs(1500)

    def chosen(name):
        events = cv.Events.from_arrays(x, label, weight=weight, event_id=np.arange(1500))
        result = quiet_run(events, {"m": BDT}, tmp_path / name)
        cuts = [point["cut"] for point in cv.working_points(result)["m"]]
        return result.scores["is_test"], (cuts, cv.templates(result, tmp_path / f"{name}_fit").edges)

    is_test, first = chosen("first")
    x[is_test], weight[is_test] = x[is_test][::-1], 30 * weight[is_test] * (1 + label[is_test])
    assert chosen("second")[1] == first


def test_each_category_has_its_cuts_and_all_add_up(varied_in_categories):
    result = varied_in_categories
    points = cv.working_points(result, signal_efficiency=0.6, metric="significance_sb")["bdt"]
    assert [point["category"] for point in points] == ["0j", "0j", "j1", "j1"]
    for point in points:
        scores = result.categories[point["category"]].scores
        assert_is_measured_at_its_cut(point, scores, scores["bdt"] >= point["cut"], scores["label"] == 1)
    for one, other in zip(points[:2], points[2:], strict=True):
        total = np.hypot(one["significance"]["value"], other["significance"]["value"])
        assert one["combined_significance"]["value"] == pytest.approx(total)
    alone = cv.working_points(result.categories["j1"], signal_efficiency=0.6, metric="significance_sb")["bdt"]
    assert alone == [{k: v for k, v in p.items() if k not in ("category", "combined_significance")} for p in points[2:]]


def test_a_study_that_tuned_on_bins_gets_them(varied_in_categories):
    *_, best = cv.working_points(varied_in_categories)["bdt"]
    assert best["edges"] == varied_in_categories.categories["j1"]["bdt"].validation[best["metric"]]["edges"]
    assert best["without_uncertainties"]["value"] > best["significance"]["value"]


def test_one_output_is_cut_on_and_another_vetoes(classes):
    names, scores = list(classes.task.classes), classes.scores
    arguments = ["--signal", names[1], "--veto", f"{names[2]}=0.3", "--signal-efficiency", "0.3,1", "--method", "bdt"]
    half, everything = json.loads(succeeding("cuts", classes.directory, *arguments, "--json").stdout)["bdt"]
    is_kept = scores[f"bdt_{names[2]}"] < 0.3
    passes = is_kept & (scores[f"bdt_{names[1]}"] >= half["cut"])
    assert_is_measured_at_its_cut(half, scores, passes, scores["label"] == 1)
    for label, name in enumerate(names):
        rows = scores["label"] == label
        assert half["efficiencies"][name]["value"] == pytest.approx(
            efficiency(scores["weight"][rows], passes[rows])["value"]
        )
    assert half["signal_efficiency"]["value"] == pytest.approx(0.3, abs=0.05)
    assert everything["signal_efficiency"]["value"] < 1 and np.isfinite(everything["cut"])
    arguments[3] = f"{names[2]}=0.1,{names[0]}=0.2"
    assert "sig. eff. 1 (missed)" in succeeding("cuts", classes.directory, *arguments).stdout
    assert "out_of_reach" not in half


@pytest.mark.parametrize(
    ("split", "model"),
    [(cv.HoldOut(), "average"), (cv.Bootstrap(3), "average"), (cv.Bootstrap(3, test=0), "out-of-fold")],
)
def test_without_a_routed_model_only_unseen_events_count_and_stand_for_all(split, model, tmp_path):
    result = quiet_run(blob_events(1500), {"m": QUICK}, tmp_path, split=split)
    (point,), scores = cv.working_points(result, signal_efficiency=0.5)["m"], result.scores
    score = scores["m_average"] if isinstance(split, cv.Bootstrap) and split.test else scores["m"]
    score = np.where(scores["is_test"], scores["m_average"], score)
    is_signal = scores["label"] == 1
    rows = is_signal & np.isfinite(score)
    share = efficiency(scores["weight"][rows], score[rows] >= point["cut"])["value"]
    assert point["model"] == model and rows.sum() < is_signal.sum()
    assert point["signal_yield"]["value"] == pytest.approx(share * scores["weight"][is_signal].sum())


def test_the_rows_of_one_event_count_as_one_in_an_error(tmp_path):
    x, label, _ = blobs(600)
    events = cv.Events.from_arrays(np.tile(x, (4, 1)), np.tile(label, 4), event_id=np.tile(np.arange(600), 4))
    (point,) = cv.working_points(quiet_run(events, {"m": QUICK}, tmp_path), signal_efficiency=0.5)["m"]
    for found in (point["signal_yield"], point["yields"]["signal"]):
        assert found["error"] == pytest.approx(4 * np.sqrt(found["value"] / 4))


def test_a_released_run_has_working_points_and_templates(tmp_path):
    run = shutil.copytree(PROJECT / "tests/released/format1/run", tmp_path / "run")
    scores, (point,) = cv.Result.load(run).scores, cv.working_points(run, signal_efficiency=0.5)["mlp"]
    assert point["signal_yield"]["value"] == pytest.approx(
        scores["weight"][scores["mlp"] >= point["cut"]] @ scores["label"][scores["mlp"] >= point["cut"]]
    )
    assert all(path.exists() for path in cv.templates(run, tmp_path / "fit").files)


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"signal_efficiency": 50}, "signal_efficiency: must be at most 1"),
        ({"background_efficiency": "x"}, "background_efficiency: expected a number"),
        ({"metric": "auc"}, "is no significance"),
        ({"methods": "bbt"}, 'did you mean "bdt"'),
        ({"veto": {"background": 0.5}}, "veto: is for several classes"),
    ],
)
def test_bad_arguments_are_named(keywords, message, varied):
    with pytest.raises(cv.InputError, match=message):
        cv.working_points(varied, **keywords)


def test_a_regression_and_a_senseless_veto_are_refused(regression, classes):
    with pytest.raises(cv.InputError, match="is a regression"):
        cv.working_points(regression)
    for index, limit, message in ((1, 0, "leaves no event"), (1, 20, "would veto nothing"), (0, 0.5, "is the signal")):
        with pytest.raises(cv.InputError, match=f"veto: .*{message}"):
            cv.working_points(classes, methods="bdt", veto={list(classes.task.classes)[index]: limit})
