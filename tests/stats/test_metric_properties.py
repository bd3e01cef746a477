"""What must hold for any weighted sample."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from shared.properties import seeded, seeds

from tmvacv.stats.metrics.custom import parse_metric
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored


@st.composite
def samples(draw, weights):
    """Scores with ties, labels of both classes, and weights with a positive sum in each."""
    row = st.tuples(st.integers(1, 19), weights)
    sides = [
        draw(st.lists(row, min_size=2, max_size=25).filter(lambda rows: sum(w for _, w in rows) > 0)) for _ in "bs"
    ]
    score, weight = np.array(sides[0] + sides[1], float).T
    return score / 20, np.repeat([0, 1], list(map(len, sides))), weight


def value(name, score, label, weight):
    return parse_metric(name).value(Scored(score, label, weight, SCALES["probability"]))


METRICS = st.sampled_from(
    ["auc", "error_rate", "binomial_loss", "quadratic_loss", "signal_efficiency@0.31", "background_efficiency@0.71"]
)


@seeded
@given(samples(st.integers(-2, 6)))
def test_auc_is_the_weighted_share_of_pairs_in_order(sample):
    score, label, weight = sample
    signal, background = label == 1, label == 0
    in_order = (1 + np.sign(score[signal, None] - score[background])) / 2
    expected = weight[signal] @ in_order @ weight[background] / (weight[signal].sum() * weight[background].sum())
    assert value("auc", *sample) == pytest.approx(expected)
    assert value("auc", score**3, label, weight) == pytest.approx(1 - value("auc", -score, label, weight))


@seeded
@given(METRICS, samples(st.integers(0, 4)))
def test_a_whole_weight_counts_as_that_many_events(name, sample):
    score, label, weight = sample
    rows = np.repeat(np.arange(len(score)), weight.astype(int))
    assert value(name, *sample) == pytest.approx(value(name, score[rows], label[rows], np.ones(len(rows))))


@seeded
@given(METRICS, samples(st.integers(-2, 6)), st.integers(-30, 30), seeds)
def test_neither_order_nor_a_class_normalisation_matters(name, sample, exponent, seed):
    score, label, weight = sample
    order = np.random.default_rng(seed).permutation(len(score))
    scaled = weight * np.where(label, 2.0**exponent, 1)
    assert value(name, *sample) == pytest.approx(value(name, score[order], label[order], scaled[order]))
