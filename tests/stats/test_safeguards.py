"""Statistics on arrays where a plain formula would give a number that misleads."""

import warnings

import numpy as np
import pytest

import tmvacv as cv
from tmvacv.stats.metrics.custom import parse_metric
from tmvacv.stats.overtraining import overtraining_tests
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored
from tmvacv.tasks.two_classes import TWO_CLASSES

LABEL = np.arange(100) % 2


def value(name, score, label, weight=None, scale="probability"):
    weight = np.ones(len(score)) if weight is None else weight
    return parse_metric(name).value(Scored(np.array(score, float), np.array(label), np.array(weight), SCALES[scale]))


def test_many_members_can_still_be_found_overtrained():
    """With the usual 1,999 replicas, four tests of 26 members could give no p-value below 0.052."""
    seen = Scored(LABEL[:30] * 1.0, LABEL[:30], np.ones(30))
    unseen = Scored(np.full(30, 0.5), LABEL[:30], np.ones(30))
    assert overtraining_tests(TWO_CLASSES, [(seen, unseen)] * 26, seed=1, count=26)["overtrained"]


def test_one_certain_mistake_is_no_infinite_loss():
    for name in ("binomial_loss", "exponential_loss", "hinge_loss"):
        assert 1 < value(name, [0, 0], [1, 0]) < np.inf


def test_a_score_on_the_threshold_is_half_a_mistake():
    assert value("error_rate", [0.5, 0], [1, 0]) == pytest.approx(0.25)


def test_the_best_cut_counts_effective_background_events_and_not_rows():
    """Ten rows of which one is heavy are about one event, so the cut must let all of the background pass."""
    weight = np.r_[np.ones(10), 1000, np.ones(19), np.full(20, 100)]
    label = np.arange(50) < 10
    found = value("significance", -np.arange(50), label, weight, "rank")
    assert found == pytest.approx(10 / np.sqrt(weight[10:].sum()))


def test_negative_weights_do_not_bring_a_working_point_back_that_a_looser_cut_has_passed():
    """As the cut loosens, the background's efficiency goes from 0 to 0.3, back to 0.1, and then to 1."""
    label, weight = [1, 0, 0, 1, 1, 1, 0], [1, 3, -2, 1, 1, 1, 9]
    assert value("signal_efficiency@0.2", -np.arange(7), label, weight, "rank") == pytest.approx(0.25)


def test_few_events_do_not_count_their_noise_as_separation():
    """In 40 bins, 100 events would give about 0.4."""
    assert value("separation", np.random.default_rng(0).random(100), LABEL) < 0.2


@pytest.mark.parametrize("test", [cv.stats.ks_test, cv.stats.ad_test])
def test_a_p_value_is_called_rough_by_the_effective_events(test):
    values = np.arange(500)
    with pytest.warns(UserWarning, match="only 2 effective events"):
        test(values, values, np.where(values, 1, 1000))
    with warnings.catch_warnings(action="error"):
        test(values, values)


def test_the_vc_bound_says_nothing_with_fewer_events_than_dimensions():
    assert cv.stats.vc_bound(0, 100, 10) == cv.stats.vc_bound(0.4, 10, 20) == 1


@pytest.mark.parametrize("arguments", [([1, -1], [0.5, 0.5]), ([1, 0], [0.5, -0.2]), ([1, 0], [0.5, 0.5], [1, -2])])
def test_a_likelihood_needs_labels_probabilities_and_a_positive_weight(arguments):
    with pytest.raises(cv.InputError, match="expected labels of 0 or 1"):
        cv.stats.log_likelihood(*arguments)


def test_a_users_metric_cannot_pass_for_a_built_in_one():
    with pytest.raises(cv.InputError, match="that no built-in metric has"):
        cv.Metric("AUC", min, maximize=True)
