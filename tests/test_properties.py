"""What must hold for any option string, split, weighted sample and weight file."""

import xml.etree.ElementTree as ET

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

import tmvacv as cv
from tmvacv.events.variable import Variable
from tmvacv.methods.options import as_string
from tmvacv.models.writing import Tree, write_forest, write_network
from tmvacv.stats.metrics import parse_metric
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored

seeded = settings(
    derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
seeds = st.integers(0, 2**32)

bdt_options = st.fixed_dictionaries(
    {},
    optional={
        "NTrees": st.integers(1, 2**31 - 1),
        "MaxDepth": st.integers(1, 50),
        "Shrinkage": st.floats(1e-12, 1),
        "MinNodeSize": st.floats(1e-3, 49),
        "BoostType": st.sampled_from(["AdaBoost", "Grad", "Bagging"]),
        "UseBaggedBoost": st.booleans(),
        "UseYesNoLeaf": st.booleans(),
    },
)


@seeded
@given(bdt_options, st.data())
def test_an_option_string_means_its_options_however_it_is_spelt(options, data):
    def spelt(name, value):
        forms = [f"{name}={value}", f" {name} = {value} "]
        if isinstance(value, bool):
            forms += [name if value else f"!{name}", f"{name}=k{value}", f"{name}={value:d}"]
        if name == "MinNodeSize":
            forms.append(f"{name}={value}%")
        return data.draw(st.sampled_from([str, str.lower, str.upper]))(data.draw(st.sampled_from(forms)))

    items = data.draw(st.permutations([spelt(*item) for item in options.items()]))
    method = cv.BDT(data.draw(st.sampled_from([":", "::", ':"\n  "'])).join(items))
    assert method.options == options == cv.BDT(as_string(method.options)).options


@seeded
@given(
    st.sampled_from(["BDT", "MLP", "SVM"]),
    st.lists(
        st.sampled_from(["NTrees=", "C=", "GammaList=", "HiddenLayers=", "V", "N", "nan", "1e999", *'01.,:=!-%" é'])
    ),
)
def test_any_option_string_is_refused_or_can_be_written_again(kind, pieces):
    try:
        method = cv.Method(kind, "".join(pieces))
    except cv.InputError:
        return
    assert cv.Method(kind, as_string(method.options)).options == method.options


fractions = st.sampled_from([0, 0.1, 0.2, 1 / 3, 0.5])
splits = st.one_of(
    st.builds(cv.KFold, st.integers(2, 7), test=fractions, repeats=st.integers(1, 3)),
    st.builds(cv.KFold, st.integers(2, 7), test=fractions, blocks=st.just(True)),
    st.builds(cv.HoldOut, st.floats(0.2, 0.4), test=fractions),
    st.builds(cv.Bootstrap, st.integers(2, 5), test=fractions),
    st.builds(cv.LeaveOneOut, test=fractions),
)


@seeded
@given(splits, st.integers(150, 400), st.sampled_from([None, 1, 3]), seeds)
def test_no_fit_sees_its_validation_events_or_the_test_set(split, count, rows_per_id, seed):
    random = np.random.default_rng(seed)
    ids = rows_per_id and np.repeat(random.integers(0, 2**63, count), rows_per_id)[:count]
    events = cv.Events.from_arrays(random.normal(size=(count, 1)), random.random(count) < 0.5, event_id=ids)
    try:
        folds = split.realise(events, seed)
    except cv.InputError:
        assume(False)
    unit = np.arange(count) if ids is None else ids
    assert not set(unit[folds.test]) & set(unit[folds.pool])
    for part in folds.parts:
        assert not set(unit[part.train]) & set(unit[part.validation])
        assert {*part.train, *part.validation} == set(folds.pool)
    if folds.kind in ("KFold", "LeaveOneOut"):
        validated = np.bincount(np.concatenate([part.validation for part in folds.parts]), minlength=count)
        assert (validated == getattr(split, "repeats", 1) * ~folds.is_test).all()
    if folds.by_id:
        assert folds.fold.tolist() == [int(event_id) % split.k for event_id in ids]
    again = split.realise(events, seed)
    assert all(np.array_equal(a.train, b.train) for a, b in zip(folds.parts, again.parts, strict=True))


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


single = st.floats(width=32, allow_nan=False, allow_infinity=False)
expressions = st.text("ab01<>&\"'[]()+*/$η", min_size=1, max_size=12)


@seeded
@given(st.lists(expressions, min_size=2, max_size=2, unique=True), single, single, st.integers(0, 1))
def test_a_weight_file_keeps_its_expressions_and_cuts_exactly(texts, cut, other, column):
    tree = Tree([column], np.array([cut]), [~0], [~1], np.array([-0.25, 0.5]))
    variables = [Variable(f"x{j}", text) for j, text in enumerate(texts)]
    xml = write_forest([tree], {"BoostType": "Grad"}, 2).dressed("bdt", variables, np.eye(2), "", b"").to_bytes()
    model = cv.Model(xml)
    assert model.file.inputs == variables
    assert ET.canonicalize(model.file.to_bytes(), strip_text=True) == ET.canonicalize(xml, strip_text=True)
    with np.errstate(over="ignore"):
        x = np.float32([cut, np.nextafter(np.float32(cut), np.float32(-np.inf)), other])
    inputs = np.roll(np.column_stack([x, x[::-1]]), column, axis=1)
    np.testing.assert_allclose(model.predict(inputs), np.tanh(np.where(x >= np.float32(cut), 0.5, -0.25)), atol=1e-7)


@seeded
@given(st.integers(1, 4), st.integers(1, 5), seeds)
def test_a_network_comes_back_from_its_file(width, neurons, seed):
    random = np.random.default_rng(seed)
    first, second = random.normal(size=(width + 1, neurons)), random.normal(size=(neurons + 1, 1))
    model = cv.Model(cv.Model(write_network([first, second], {}).to_bytes()).file.to_bytes())
    x = random.normal(size=(5, width)).astype(np.float32)
    hidden = 1 / (1 + np.exp(-(x @ first[:-1] + first[-1])))
    np.testing.assert_allclose(model.predict(x), 1 / (1 + np.exp(-(hidden @ second[:-1, 0] + second[-1]))), atol=1e-6)
