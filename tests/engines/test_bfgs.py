"""The fast MLP's BFGS, regulator and convergence tests."""

import dataclasses

import numpy as np
import pytest
from helpers import blob_events, blobs, stock_scores
from scipy.optimize import approx_fprime
from scipy.special import expit, logit
from shared.studies import quiet_run
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score

import tmvacv as cv
from tmvacv.engines.engine import Training
from tmvacv.engines.mlp import regulator
from tmvacv.engines.mlp.network_loss import NetworkLoss
from tmvacv.engines.registry import find_engine
from tmvacv.models.scorers.network import Network, read_network
from tmvacv.options.setting import Setting

NEURONS = ["sigmoid", "tanh", "ReLU", "radial", "linear"]
SHAPES = [(4, 3), (4, 2), (3, 1)]


def sample(count=400, **keywords):
    x, label, weight = blobs(count, **keywords)
    x[:, -1] -= 3
    weight = weight / np.bincount(label, weight)[label] * count / 2
    return Training(x / 3, np.arange(count), label, weight, seed=1)


def setting(engine="fast", **options):
    options = {"TrainingMethod": "BFGS", "HiddenLayers": "6", "NeuronType": "tanh", "NCycles": 20} | options
    return Setting("MLP", engine, options, (), "keep", "probability")


def fitted(training, engine="fast", **options):
    return find_engine("MLP", engine).fit(setting(engine, **options), training)


def scores(training, **options):
    return read_network(fitted(training, **options))(training.x)


def auc(file, **keywords):
    fresh = sample(10_000, seed=9, **keywords)
    return roc_auc_score(fresh.label, read_network(file)(fresh.x))


def layers_of(weights):
    return [part.reshape(shape) for part, shape in zip(np.split(weights, [12, 20]), SHAPES, strict=True)]


@pytest.mark.parametrize("neuron", NEURONS)
def test_the_loss_and_its_derivatives_match_finite_differences(neuron):
    events, weights = sample(2100), np.random.default_rng(0).uniform(-0.8, 0.8, 23)  # more than one block
    events.weight[::5] *= -1
    loss = NetworkLoss(events, events.rows, neuron)

    def odds(weights):
        return Network(layers_of(weights), neuron.lower(), "linear")(events.x)

    def formula(weights):
        return -events.weight @ np.log(np.where(events.label, expit(odds(weights)), expit(-odds(weights))))

    assert loss.value(layers_of(weights)) == pytest.approx(formula(weights), rel=1e-6)
    np.testing.assert_allclose(loss.gradient(layers_of(weights)), approx_fprime(weights, formula, 1e-7), atol=2e-3)
    slopes, p = approx_fprime(weights, odds, 1e-7), expit(odds(weights))
    hessian = slopes.T * (np.abs(events.weight) * p * (1 - p)) @ slopes
    np.testing.assert_allclose(loss.curvature(layers_of(weights)), np.triu(hessian), atol=2e-3)


def test_the_regulator_has_a_strength_for_each_input_and_hidden_layer():
    events, weights = sample(), np.random.default_rng(0).uniform(-2, 2, 23)
    loss, decay = (
        NetworkLoss(dataclasses.replace(events, weight=np.ones(400)), events.rows, "tanh"),
        np.linspace(0.1, 2, 23),
    )
    upper = loss.curvature(layers_of(weights))
    squares = weights**2 + np.linalg.inv(upper + np.triu(upper, 1).T + np.diag(decay)).diagonal()
    expected = [1 / group.mean() for group in np.split(squares, [3, 6, 9, 12, 20]) for _ in group]
    np.testing.assert_allclose(regulator.strengths(loss, layers_of(weights), decay), expected, rtol=1e-5)


@pytest.mark.parametrize("options", [{}, {"Tau": 1.0001}, {"Tau": 100}, {"ResetStep": 1}])
def test_a_linear_network_ends_at_the_logistic_regression(options):
    events = sample()
    oracle = LogisticRegression(C=1e12, tol=1e-10).fit(events.x, events.label, events.weight)
    ours = logit(scores(events, NeuronType="linear", NCycles=100, **options))
    np.testing.assert_allclose(ours, oracle.decision_function(events.x), atol=5e-3)


@pytest.mark.parametrize("signal", [0.5, 0.1])
def test_the_regulator_holds_back_overtraining(signal):
    events = sample(300, signal=signal, width=8)
    free, held = (auc(fitted(events, NCycles=300, UseRegulator=on), width=8) for on in (False, True))
    assert held > free + 0.02


def test_the_regulator_makes_no_more_updates_than_its_limit():
    events = sample()
    none, one, all_ = (scores(events, NCycles=50, UseRegulator=True, UpdateLimit=limit) for limit in (0, 1, 99))
    np.testing.assert_array_equal(none, scores(events, NCycles=50))
    assert not np.array_equal(none, one)
    assert not np.array_equal(one, all_)


def test_negative_weights_cancel_and_do_not_run_away():
    events = sample(1000)
    pair = sample(300, seed=3)
    x, label = np.concatenate([events.x, pair.x, pair.x]), np.concatenate([events.label, pair.label, pair.label])
    padded = Training(x, np.arange(len(x)), label, np.concatenate([events.weight, pair.weight, -pair.weight]), seed=1)
    plain, cancelled = (scores(training, NeuronType="linear", NCycles=60)[:1000] for training in (events, padded))
    np.testing.assert_allclose(cancelled, plain, atol=1e-3)
    events.weight[::5] *= -1
    assert auc(fitted(events, NCycles=300)) > auc(fitted(sample(1000))) - 0.1


@pytest.mark.parametrize(
    "options", [{}, {"UseRegulator": True}, {"ConvergenceTests": 2, "TestRate": 3}, {"TrainingMethod": "BP"}]
)
def test_a_short_training_is_the_start_of_a_long_one(options):
    events, counts = sample(), [1, 25, 60]
    stages = find_engine("MLP", "fast").stages(setting(**options), events, counts, events.x)
    for count, staged in zip(counts, stages, strict=True):
        np.testing.assert_allclose(staged, scores(events, NCycles=count, **options), atol=1e-6)


def test_a_training_repeats_for_its_seed():
    first, again, other = (fitted(sample(), UseRegulator=True, RandomSeed=seed) for seed in (1, 1, 2))
    assert first.to_bytes() == again.to_bytes()
    assert auc(first) != auc(other)


@pytest.mark.parametrize("method", ["BP", "BFGS"])
def test_convergence_tests_stop_the_training(method):
    events = sample(300, width=8)
    options = {"TrainingMethod": method, "TestRate": 4, "LearningRate": 0.2, "HiddenLayers": "20"}
    # No test can improve by 100, so the first sets the mark and the third ends it.
    early, stopped, later = (
        scores(events, NCycles=count, ConvergenceTests=2, ConvergenceImprove=100, **options) for count in (11, 12, 50)
    )
    assert not np.array_equal(early, stopped)
    np.testing.assert_array_equal(stopped, later)
    np.testing.assert_array_equal(scores(events, ConvergenceTests=0, **options), scores(events, NCycles=4, **options))
    fresh = sample(3000, seed=9, width=8)
    free, watched = (
        log_loss(fresh.label, read_network(fitted(events, NCycles=200, ConvergenceTests=tests, **options))(fresh.x))
        for tests in (-1, 2)
    )
    assert watched < free - 0.02


@pytest.mark.parametrize(
    ("method", "idle"),
    [
        ("BP", {"UseRegulator": True, "UpdateLimit": 3, "Tau": 0.5, "ResetStep": 0, "BatchSize": 7}),
        ("BP", {"EstimatorType": "MSE", "EpochMonitoring": True, "CalculateErrors": True, "SamplingImportance": 2}),
        ("BFGS", {"BPMode": "batch", "BatchSize": 7, "ConvergenceTests": 1, "ConvergenceImprove": -1}),
        ("BFGS", {"Sampling": 0.5, "SamplingEpoch": 0, "WeightRange": 0.5, "TestRate": 1}),
    ],
)
def test_options_without_effect_change_neither_the_training_nor_a_readers_scores(method, idle, tmp_path):
    events, path = sample(), tmp_path / "idle.weights.xml"
    path.write_bytes(fitted(events, TrainingMethod=method, NeuronType="sigmoid", **idle).to_bytes())
    expected = scores(events, TrainingMethod=method, NeuronType="sigmoid")
    np.testing.assert_allclose(stock_scores(path, ["v0", "v1", "v2"], events.x), expected, atol=1e-6)


@pytest.mark.slow
def test_quality_is_that_of_tmva_which_ignores_the_estimator(tmp_path):
    options = "TrainingMethod=BFGS:UseRegulator:NCycles=40:HiddenLayers=N+2"
    methods = {
        "fast": cv.MLP(options, engine="fast"),
        "tmva": cv.MLP(options, EstimatorType="CE"),
        "squares": cv.MLP(options, EstimatorType="MSE"),
    }
    result = quiet_run(blob_events(1500), methods, tmp_path / "run", split=cv.KFold(2, test=0))
    x, label, _ = blobs(10_000, seed=5)
    ours, theirs, squares = (result[name].average.predict(x) for name in methods)
    np.testing.assert_array_equal(squares, theirs)
    assert roc_auc_score(label, ours) > roc_auc_score(label, theirs) - 0.003
    assert np.abs(ours - theirs).mean() < 0.03
    average = result["fast"].average
    np.testing.assert_allclose(stock_scores(average.path, average.variables, x[:200]), ours[:200], atol=1e-6)
