"""The plots in physical yields, and those that must bear many samples or integer inputs."""

import matplotlib.figure
import numpy as np
import pytest
from helpers import blobs, write_tree
from shared.studies import QUICK, quiet_run
from shared.varied import expected_rows

import tmvacv as cv
from tmvacv.report.style import bin_edges


def axes():
    return matplotlib.figure.Figure().add_subplot()


def steps(ax):
    return {patch.get_label(): patch.get_data() for patch in ax.patches}


def test_the_stack_has_each_samples_yield(varied):
    ax, scores = cv.plot.stack(varied, "bdt", ax=axes()), varied.scores
    drawn = steps(ax)
    for index, label in enumerate(["signal, not stacked", "tt bar", "Z+jets/γ"]):
        values, edges, baseline = drawn[label]
        score, weight = (scores[key][scores["sample"] == index] for key in ("bdt", "weight"))
        assert values - baseline == pytest.approx(np.histogram(score.clip(*edges[[0, -1]]), edges, weights=weight)[0])
    assert drawn["tt bar"].baseline == pytest.approx(drawn["Z+jets/γ"].values) and ax.get_yscale() == "log"


def test_each_background_has_its_roc_curve(varied):
    ax, (point,) = (
        cv.plot.roc_of_backgrounds(varied, "bdt", ax=axes()),
        cv.working_points(varied, signal_efficiency=0.7)["bdt"],
    )
    curves = {line.get_label(): np.interp(point["signal_efficiency"]["value"], *line.get_data()) for line in ax.lines}
    for sample in varied.summary["events"]["samples"][1:]:
        share = point["yields"][sample["name"]]["value"] / sample["sum_of_weights"]
        assert curves[sample["name"]] == pytest.approx(share, abs=0.003)
    assert curves["tt bar"] < curves["all backgrounds"] < curves["Z+jets/γ"] and ax.get_yscale() == "log"


def test_a_variation_is_drawn_as_its_ratio_in_one_category(varied_in_categories):
    result = varied_in_categories
    ax = cv.plot.variations(result.categories["j1"], "bdt", ax=axes())
    edges = cv.templates(result, "fit", bins=10).edges["j1"]
    up, nominal = (
        np.histogram(rows["score"].clip(edges[0], edges[-1]), edges, weights=rows["weight"] * (rows["category"] == 1))[
            0
        ]
        for rows in (expected_rows(result, 0, "up"), expected_rows(result, 0))
    )
    assert steps(ax)["jes_up"].values[nominal > 0] == pytest.approx(up[nominal > 0] / nominal[nominal > 0])
    with pytest.raises(cv.InputError, match="each category has its own"):
        cv.plot.variations(result, "bdt", ax=axes())


@pytest.mark.parametrize(
    "values", [np.arange(5), np.arange(83), np.r_[np.arange(2000) % 9, 400, 500], -np.arange(1000)]
)
def test_every_bin_of_an_integer_input_holds_equally_many_integers(values):
    edges = bin_edges(values.astype(np.float32))
    assert (edges % 1 == 0.5).all() and len(set(np.diff(edges))) == 1 and 5 <= len(edges) - 1 <= 31
    assert np.histogram(values, edges)[0].sum() > 0.99 * len(values)


def test_each_of_a_hundred_samples_is_named(tmp_path):
    x, label, _ = blobs(3000)
    path = write_tree("all.root", a=x[:, 0], b=x[:, 1], y=label, part=np.arange(3000) % 99)
    background = [cv.Sample(path, cut=f"y==0 && part=={i}", name=f"s{i}", scale=1 + i) for i in range(99)]
    result = quiet_run(cv.Events.read(cv.Sample(path, cut="y==1"), background, ["a", "b"]), {"m": QUICK}, tmp_path)
    names = [text.get_text() for text in cv.plot.yields(result, ax=axes()).get_yticklabels()]
    assert names == ["signal", *(f"s{i}" for i in range(99))]
    drawn = steps(cv.plot.stack(result, "m", ax=axes()))
    assert "93 other samples" in drawn
    assert max(step.values.sum() for name, step in drawn.items() if "error" not in name) == pytest.approx(
        result.summary["events"]["background"]["sum_of_weights"]
    )
