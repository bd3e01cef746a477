"""The figures of merit, against their formulas and against pyhf."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import blobs
from shared.studies import QUICK, quiet_run

import tmvacv as cv
from tmvacv.stats.metrics.binned_significance import BinnedSignificance, automatic_edges, squared_significance
from tmvacv.stats.metrics.registry import built_in, metric_title
from tmvacv.stats.scored import Scored

FORMULAS = {
    "significance_sb": lambda s, b, total: s / np.sqrt(s + b),
    "punzi@3": lambda s, b, total: s / total / (1.5 + np.sqrt(b)),
    "ams": lambda s, b, total: np.sqrt(2 * ((s + b) * np.log(1 + s / b) - s)),
}


def toy(count=4000, seed=0):
    random, label = np.random.default_rng(seed), np.arange(count) % 2
    return Scored(random.normal(1.5 * label), label, random.uniform(0.5, 1.5, count) * np.where(label, 0.02, 0.5))


def cowan(s, b, variance):
    first = (s + b) * np.log((s + b) * (b + variance) / (b**2 + (s + b) * variance))
    return 2 * (first - b**2 / variance * np.log(1 + variance * s / (b * (b + variance))))


def histograms(events, edges):
    score, is_signal = events.score.clip(edges[0], edges[-1]), events.label == 1
    weights = events.weight * is_signal, events.weight * ~is_signal, events.weight**2 * ~is_signal
    return [np.histogram(score, edges, weights=weight)[0] for weight in weights]


@pytest.mark.parametrize("name", FORMULAS)
def test_a_cut_is_the_best_of_all_that_keep_enough_background(name):
    events = toy(600)
    passes, background = events.score >= events.score[:, None], events.weight * (events.label == 0)
    s, b = passes @ (events.weight - background), passes @ background
    allowed = b**2 >= 10 * (passes @ background**2).clip(1e-9)
    values = FORMULAS[name](s[allowed], b[allowed], s.max())
    assert built_in(name).value(events) == pytest.approx(values.max())
    assert built_in(name).fitted_to(events).cut == events.score[allowed][values.argmax()]


@pytest.mark.parametrize(
    ("name", "bins", "relative"), [("", 15, 0), ("@6", 6, 0), ("@10%", 15, 0.1), ("@4+5%", 4, 0.05)]
)
def test_the_binned_significance_is_cowans_formula_at_its_edges(name, bins, relative):
    events = toy(40_000)
    fitted = built_in(f"binned_significance{name}").fitted_to(events)
    s, b, squares = histograms(events, fitted.edges)
    assert len(s) == bins and fitted.name == f"binned_significance{name}"
    assert fitted.value(events) == pytest.approx(np.sqrt(cowan(s, b, squares + (relative * b) ** 2).sum()))
    assert (2 * s / s.sum() + b / b.sum()) * bins / 3 == pytest.approx(1, abs=0.01)


def test_a_vanishing_uncertainty_gives_the_plain_formula():
    s, b = np.array([3.0, 0.01]), np.array([10.0, 1e4])
    for variance in (0, 1e-14):
        assert squared_significance(s, b, np.full(2, variance)) == pytest.approx(
            FORMULAS["ams"](s, b, 0) ** 2, rel=1e-3
        )


def test_every_bin_has_a_background_that_is_known_to_a_fifth():
    events = toy(600)
    _, b, squares = histograms(events, automatic_edges(events.curve, 30))
    assert 3 < len(b) < 15 and (np.sqrt(squares) / b < 0.2).all()
    assert len(automatic_edges(toy(20).curve, 30)) == 2


def test_a_part_of_the_events_has_the_statistical_uncertainty_of_the_whole_sample():
    events = toy(200_000).reweighted(40 * toy(200_000).weight)
    fitted, part = built_in("binned_significance").fitted_to(events), events.only(np.arange(40_000))
    exact = BinnedSignificance(edges=fitted.edges, is_exact=True).value(events)
    assert fitted.value(part.expecting(yields=events.sums)) == pytest.approx(fitted.value(events), rel=0.05)
    assert fitted.value(events) < 0.4 * exact


def test_a_bin_without_background_joins_the_one_below():
    events = toy()
    top = float(events.score[events.label == 0].max()) + 1e-9
    with_empty, without = (BinnedSignificance(edges=edges).value(events) for edges in ((-9, 1, top, 9), (-9, 1, 9)))
    assert (events.score > top).any() and with_empty == pytest.approx(without)


@pytest.mark.parametrize("name", ["significance_sb", "punzi@5", "binned_significance@5+10%"])
def test_the_error_is_the_scatter_of_toys(name):
    fitted, yields = built_in(name).fitted_to(toy(seed=999)), (40, 4000)
    estimates = [fitted.estimate(toy(seed=seed).expecting(yields=yields)) for seed in range(200)]
    scatter = np.std([each.value for each in estimates])
    assert np.mean([each.error for each in estimates]) == pytest.approx(scatter, rel=0.15)


@pytest.mark.parametrize(
    ("name", "choice"),
    [("significance", {"cut": -1}), ("punzi@5", {"cut": -1}), ("binned_significance", {"edges": (-9, 0, 9)})],
)
def test_events_that_are_their_own_yields_have_the_error_of_those_too(name, choice):
    fitted, random = replace(built_in(name), **choice), np.random.default_rng(0)
    estimates = [fitted.estimate(toy(seed=seed).only(np.flatnonzero(random.random(4000) < 0.1))) for seed in range(300)]
    scatter = np.std([each.value for each in estimates])
    assert np.mean([each.error for each in estimates]) == pytest.approx(scatter, rel=0.15)


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("punzi", "as in punzi@3"),
        ("punzi@0", "above 0"),
        ("binned_significance@0.1", "binned_significance@5%"),
        ("binned_significance@0", "at least 1"),
        ("binned_significance@1000", "at most 100"),
    ],
)
def test_a_bad_argument_is_named(name, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Search(metric=name)


def test_a_metric_of_ones_own_keeps_a_name_that_a_newer_built_in_one_has(tmp_path):
    own = cv.Metric("punzi", lambda label, score, weight: np.average(score, weights=label), maximize=True)
    result = quiet_run(cv.toys.Gaussians().draw(400), {"m": QUICK}, tmp_path, search=cv.Search(metric=own))
    assert metric_title("punzi") == "punzi" and cv.working_points(result)["m"][0]["metric"] == "ams"
    with pytest.raises(cv.InputError, match='the metric "punzi" can only come from the Python script'):
        cv.load_study(tmp_path / "study.yml")


def test_replicas_are_measured_one_by_one_and_not_as_their_mean(tmp_path):
    """The mean of many deep trees is far better than any one of them."""
    x, label, weight = blobs(3000)
    deep = cv.BDT(engine="fast", BoostType="Grad", NTrees=1, MaxDepth=12, MinNodeSize=0.1)
    result = quiet_run(cv.Events.from_arrays(x, label, weight=weight), {"m": deep}, tmp_path, split=cv.Bootstrap(20))
    record = result["m"].validation["ams"]
    assert record["value"] == pytest.approx(np.mean(record["folds"]), rel=0.02)


@pytest.fixture(scope="module")
def weighted(tmp_path_factory):
    x, label, weight = blobs(3000)

    def at_zero(label, score, weight):
        return weight[(score >= 0) & (label == 1)].sum() / np.sqrt(weight[(score >= 0) & (label == 0)].sum())

    metrics = [
        *FORMULAS,
        "binned_significance@5",
        cv.Metric("scaled", at_zero, maximize=True, full_yields=True),
        cv.Metric("plain", at_zero, maximize=True),
        cv.Metric("same", lambda label, _, __, sample: np.mean(sample != label), maximize=True, with_sample=True),
    ]
    events = cv.Events.from_arrays(x, label, weight=weight * np.where(label, 0.02, 1))
    return quiet_run(events, {"m": QUICK}, tmp_path_factory.mktemp("weighted"), metrics=metrics)


def scaled_to_the_whole(result, branch, rows):
    label, weight = result.scores["label"], result.scores["weight"]
    scale = np.bincount(label, weight) / np.bincount(label[rows], weight[rows])
    return Scored(result.scores[branch][rows], label[rows], (weight * scale[label])[rows])


@pytest.mark.parametrize("name", FORMULAS)
def test_each_value_of_a_run_is_the_one_at_its_cut(name, weighted):
    record, is_test, fold = weighted["m"].validation[name], weighted.scores["is_test"], weighted.scores["fold"]

    def at_the_cut(branch, rows):
        events = scaled_to_the_whole(weighted, branch, rows)
        s, b, _ = histograms(events, [-2, record["cut"], 2])
        return FORMULAS[name](s[1], b[1], s.sum())

    assert record["value"] == record["pooled"] == pytest.approx(at_the_cut("m", ~is_test))
    assert record["folds"] == pytest.approx([at_the_cut("m", ~is_test & (fold == i)) for i in range(3)])
    assert weighted["m"].test["average"][name]["value"] == pytest.approx(at_the_cut("m_average", is_test))
    assert f"for score ≥ {record['cut']!r}" in weighted.table(full=True)


def test_the_test_set_is_measured_in_the_bins_of_the_validation_events(weighted):
    name, is_test = "binned_significance@5", weighted.scores["is_test"]
    record, events = weighted["m"].test["average"][name], scaled_to_the_whole(weighted, "m_average", is_test)
    s, b, squares = histograms(events, weighted["m"].validation[name]["edges"])
    share = weighted.scores["weight"][is_test & (weighted.scores["label"] == 0)].sum() / b.sum()
    assert record["value"] == pytest.approx(np.sqrt(cowan(s, b, squares * share).sum()))


def test_a_metric_of_ones_own_can_have_the_full_yields_and_the_samples(weighted):
    s, b, _ = histograms(scaled_to_the_whole(weighted, "m", ~weighted.scores["is_test"]), [-2, 0, 2])
    validation = weighted["m"].validation
    assert validation["scaled"]["pooled"] == pytest.approx(s[1] / np.sqrt(b[1]))
    assert validation["scaled"]["value"] == pytest.approx(s[1] / np.sqrt(b[1]), rel=0.02)
    assert validation["plain"]["value"] == pytest.approx(np.sqrt(0.8 / 3) * s[1] / np.sqrt(b[1]), rel=0.03)
    assert validation["same"]["value"] == 1  # the signal is sample 0


def test_significances_add_up_over_the_categories(varied_in_categories):
    name, result = "binned_significance@6", varied_in_categories
    for values in (lambda method: method.validation, lambda method: method.test["average"]):
        for metric in (name, "ams"):
            parts = [values(part["bdt"])[metric]["value"] for part in result.categories.values()]
            assert values(result["bdt"])[metric]["value"] == pytest.approx(np.hypot(*parts))


@pytest.mark.parametrize(("weight", "sign"), [(None, "count 1 each"), (np.full(400, 0.5), "the same sum of weights")])
def test_weights_that_are_no_yields_are_named_wherever_a_significance_stands(weight, sign, tmp_path):
    x, label = blobs(400)[0], np.arange(400) % 2
    result = quiet_run(cv.Events.from_arrays(x, label, weight=weight), {"m": QUICK}, tmp_path / "run")
    assert sign in result.table(full=True) and sign not in result.table() + "".join(result.warnings)
    assert sign in cv.working_points(result)["m"][0]["no_yields"]
    assert sign in cv.templates(result, tmp_path / "fit").warnings[0]
    study = cv.Study(cv.Events.from_arrays(x, label, weight=weight), {"m": QUICK}, search=cv.Search(metric="punzi@3"))
    assert sign in study.warnings[-1]
