"""The weighted Kolmogorov-Smirnov and Anderson-Darling tests."""

import numpy as np
import pytest
import scipy.stats

import tmvacv as cv
from tmvacv.stats.two_sample import both_tests


def standardised(a2, n, m):
    """Scholz and Stephens' standardisation of A², which scipy reports."""
    total, inverse = n + m, 1 / n + 1 / m
    harmonic = np.cumsum(1 / np.arange(1, total))
    h, g = harmonic[-1], sum((harmonic[-1] - harmonic[i - 1]) / (total - i) for i in range(1, total - 1))
    a = (4 * g - 6) + (10 - 6 * g) * inverse
    b = 4 * (2 * g - 4) + 16 * h + (2 * g - 14 * h - 4) * inverse - 8 * h + 4 * g - 6
    c = 4 * (6 * h + 2 * g - 2) + 2 * (4 * h - 4 * g + 6) + (2 * h - 6) * inverse + 4 * h
    d = 4 * (2 * h + 6) - 8 * h
    return (a2 - 1) / np.sqrt((a * total**3 + b * total**2 + c * total + d) / ((total - 1) * (total - 2) * (total - 3)))


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(("n", "m", "digits"), [(300, 450, 9), (300, 450, 1), (4000, 9000, 9)])
def test_unit_weights_agree_with_scipy(n, m, digits):
    random = np.random.default_rng(n + digits)
    a, b = random.normal(size=n).round(digits), random.normal(1.5 / n**0.5, size=m).round(digits)
    ks, ad = cv.stats.ks_test(a, b, replicas=9999), cv.stats.ad_test(a, b, replicas=9999)
    their_ks, their_ad = scipy.stats.ks_2samp(a, b), scipy.stats.anderson_ksamp([a, b], midrank=False)
    assert ks.statistic == pytest.approx(their_ks.statistic, rel=1e-9)
    assert standardised(ad.statistic, n, m) == pytest.approx(their_ad.statistic, rel=1e-8)
    if digits == 9:
        assert ks.pvalue == pytest.approx(their_ks.pvalue, rel=0.2, abs=0.005)
        assert np.clip(ad.pvalue, 0.001, 0.25) == pytest.approx(their_ad.pvalue, rel=0.2, abs=0.005)


def test_whole_weights_give_the_statistic_of_repeated_events_at_any_scale():
    random = np.random.default_rng(0)
    a, b, counts = random.normal(size=400), random.normal(size=300), random.integers(0, 4, 400)
    test = cv.stats.ks_test(a, b, counts)
    assert test.statistic == pytest.approx(scipy.stats.ks_2samp(np.repeat(a, counts), b).statistic)
    scaled = cv.stats.ks_test(a, b, counts * 1e-200, np.full(300, 7.0))
    assert (scaled.statistic, scaled.pvalue) == pytest.approx((test.statistic, test.pvalue))


SCENARIOS = {
    "steep": lambda z, random: (z, np.exp(-1.5 * z)),
    "negative": lambda z, random: (z, np.where(random.random(len(z)) < 0.2, -1.0, 1.0)),
    "tied": lambda z, random: (np.round(z), np.ones(len(z))),
}


@pytest.mark.slow
@pytest.mark.parametrize("scenario", SCENARIOS)
def test_false_alarms_stay_near_five_percent(scenario):
    random, toys = np.random.default_rng(5), 800
    alarms = np.zeros(2)
    for toy in range(toys):
        (a, wa), (b, wb) = (SCENARIOS[scenario](random.normal(size=n), random) for n in (2000, 1500))
        alarms += [test.pvalue <= 0.05 for test in both_tests(a, b, wa, wb, replicas=99, seed=toy).values()]
    assert np.all((alarms / toys > 0.025) & (alarms / toys < 0.08)), alarms / toys


def test_extremes():
    same = np.zeros(200)
    assert cv.stats.ks_test(same, same).pvalue == cv.stats.ad_test(same, same).pvalue == 1
    apart = cv.stats.ks_test(np.arange(200), np.arange(200) + 500)
    assert (apart.statistic, apart.pvalue) == pytest.approx((1, apart.pvalue_floor))
    with pytest.warns(UserWarning, match="only 20 effective events"):
        cv.stats.ad_test(np.arange(20), np.arange(200))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (([], [1]), "a: expected a list"),
        (([1], [np.nan]), "b: 1 of the values"),
        (([1, 2], [1], [1, -1]), "must be positive"),
    ],
)
def test_bad_samples_are_named(arguments, message):
    with pytest.raises(cv.InputError, match=message):
        cv.stats.ks_test(*arguments)
