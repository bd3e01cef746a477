"""Values against scikit-learn and closed forms; errors against the scatter of toy experiments."""

import numpy as np
import pytest
import sklearn.metrics
from scipy.integrate import quad
from scipy.special import expit
from scipy.stats import norm

import tmvacv as cv
from tmvacv.stats.metrics.custom import parse_metric
from tmvacv.stats.metrics.registry import REPORTED
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored
from tmvacv.tasks.two_classes import TwoClasses


def toy(count, random, negative=0.0, **keywords):
    """Unit Gaussians 1.5 apart, scored by the true probability."""
    label = (np.arange(count) % 3 == 0).astype(int)
    weight = random.uniform(0.3, 2, count) * np.where(random.random(count) < negative, -1, 1) * np.where(label, 0.01, 1)
    return Scored(expit(1.5 * random.normal(1.5 * label - 0.75)), label, weight, SCALES["probability"], **keywords)


def value(name, events):
    return parse_metric(name).value(events)


@pytest.mark.parametrize("balance", [True, False])
@pytest.mark.parametrize("scale", ["probability", "signed", "logit"])
def test_values_agree_with_scikit_learn(balance, scale):
    base = toy(900, np.random.default_rng(0))
    p, y = np.clip(base.score.round(2), 0.01, 0.99) + 0.001, base.label  # with ties
    margin = np.log(p / (1 - p))
    events = Scored(
        {"probability": p, "signed": 2 * p - 1, "logit": margin}[scale], y, base.weight, SCALES[scale], balance
    )
    w = base.weight / (np.bincount(y, base.weight)[y] if balance else 1)
    expected = {
        "auc": sklearn.metrics.roc_auc_score(y, p, sample_weight=w),
        "error_rate": sklearn.metrics.zero_one_loss(y, p > 0.5, sample_weight=w),
        "quadratic_loss": 4 * sklearn.metrics.brier_score_loss(y, p, sample_weight=w),
        "binomial_loss": sklearn.metrics.log_loss(y, p, sample_weight=w),
        "hinge_loss": sklearn.metrics.hinge_loss(y, margin, sample_weight=w),
        "exponential_loss": np.average(np.sqrt(np.where(y, (1 - p) / p, p / (1 - p))), weights=w),
    }
    background, signal, _ = sklearn.metrics.roc_curve(y, p, sample_weight=w)
    expected["signal_efficiency@0.1"] = np.interp(0.1, background, signal)
    expected["background_efficiency@0.7"] = np.interp(0.7, signal, background)
    assert {name: value(name, events) for name in expected} == pytest.approx(expected)


def test_large_sample_with_negative_weights_gives_the_closed_forms():
    events = toy(600_000, np.random.default_rng(1), negative=0.15, yields=(30, 1000))
    s, b = norm(0.75), norm(-0.75)
    cuts = np.linspace(-3, 4, 2000)
    passing = 30 * s.sf(cuts), 1000 * b.sf(cuts)
    expected = {
        "auc": norm.cdf(1.5 / 2**0.5),
        "error_rate": norm.cdf(-0.75),
        "separation": quad(lambda z: (s.pdf(z) - b.pdf(z)) ** 2 / (s.pdf(z) + b.pdf(z)) / 2, -8, 8)[0],
        "signal_efficiency@0.1": s.sf(b.isf(0.1)),
        "background_efficiency@0.9": b.sf(s.isf(0.9)),
        "significance": (passing[0] / np.sqrt(passing[1])).max(),
        "ams@10": np.sqrt(
            2 * ((passing[0] + passing[1] + 10) * np.log1p(passing[0] / (passing[1] + 10)) - passing[0])
        ).max(),
    }
    for name, truth in expected.items():
        estimate = parse_metric(name).estimate(events)
        assert estimate.value == pytest.approx(truth, abs=4 * estimate.error), name
        assert estimate.error < 0.03 * truth


def user_metric(label, score, weight):
    return np.sum(weight * score * label)


@pytest.mark.slow
@pytest.mark.parametrize(
    "metric",
    [*(m for m in REPORTED if TwoClasses in m.tasks), cv.Metric("mine", user_metric, maximize=True)],
    ids=lambda m: getattr(m, "name", m),
)
def test_error_matches_the_scatter_of_toys(metric):
    random = np.random.default_rng(2)
    # The cut of a smaller sample leaves each toy enough background for an error.
    metric = parse_metric(metric).fitted_to(toy(300, random, yields=(30, 1000)))
    estimates = [metric.estimate(toy(3000, random, negative=0.1, yields=(30, 1000))) for _ in range(300)]
    ratio = np.sqrt(np.mean([e.error**2 for e in estimates])) / np.std([e.value for e in estimates])
    # The jackknife also varies the number of signal events, which these toys hold fixed.
    assert 0.85 < ratio < (1.45 if metric.name == "mine" else 1.2)


def test_copies_of_one_event_do_not_shrink_the_error():
    once = toy(500, np.random.default_rng(3))
    unit = np.tile(np.arange(500), 4)
    copies = Scored(once.score[unit], once.label[unit], once.weight[unit], unit=unit, units=500)
    assert parse_metric("auc").estimate(copies).error == pytest.approx(parse_metric("auc").estimate(once).error)


def test_best_cut_keeps_ten_effective_background_events():
    score, label = np.arange(200.0), (np.arange(200) >= 100).astype(int)
    assert value("significance", Scored(score, label, np.ones(200))) == pytest.approx(100 / np.sqrt(10))


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("roc", "not known"),
        ("signal_efficiency", "after an @"),
        ("signal_efficiency@5", "below 1"),
        ("auc@0.1", "no number"),
    ],
)
def test_bad_names_are_explained(name, message):
    with pytest.raises(cv.InputError, match=f"metric: .*{message}"):
        cv.Search(metric=name)
