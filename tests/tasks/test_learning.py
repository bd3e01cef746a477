"""What the engines learn for several classes and in a regression, beside known answers."""

import dataclasses

import numpy as np
import pytest
from scipy.optimize import approx_fprime, brentq
from scipy.special import log_softmax, softmax
from sklearn.linear_model import LinearRegression, LogisticRegression

import tmvacv as cv
from tmvacv.engines.bdt.regression import _median
from tmvacv.engines.engine import Training
from tmvacv.engines.mlp.network_loss import NetworkLoss
from tmvacv.jobs.fit import Fit
from tmvacv.methods.space import Space
from tmvacv.models.scorers.network import Network
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses

RANDOM = np.random.default_rng(0)
COUNT = 6000
LABEL = RANDOM.choice(3, COUNT, p=[0.1, 0.3, 0.6])
MEANS = np.array([[1.0, 0], [0, 1], [0, 0]])
X = np.float32(RANDOM.normal(size=(COUNT, 2)) + MEANS[LABEL])
WEIGHT, NOISE = RANDOM.uniform(0.5, 1.5, COUNT), RANDOM.exponential(size=COUNT)
GRAD = "BoostType=Grad:NTrees=80:Shrinkage=0.1:MaxDepth=2"


def fitted(events, method):
    """The scores of its own training events."""
    rows = np.arange(len(events))
    return events.task.shaped(Fit(Space(method, events).setting({}), b"", rows, rows, 1).run(events, 1).values)


@pytest.mark.parametrize("balance", [True, False])
@pytest.mark.parametrize(
    "method",
    [
        *(cv.BDT(GRAD, engine=engine) for engine in ("tmva", "fast")),
        *(cv.MLP("NCycles=30:HiddenLayers=6:LearningRate=0.005", engine=engine) for engine in ("tmva", "fast")),
        cv.MLP("TrainingMethod=BFGS:NCycles=40:HiddenLayers=6:UseRegulator:ConvergenceTests=5", engine="fast"),
    ],
    ids=lambda method: f"{method.engine} {method.type}",
)
def test_the_outputs_approach_the_true_probabilities(method, balance):
    events = cv.Events.from_arrays(X, LABEL, classes=["a", "b", "c"], weight=WEIGHT, balance=balance)
    priors = np.zeros(3) if balance else np.log([0.1, 0.3, 0.6])
    truth = softmax(X @ MEANS.T - np.square(MEANS).sum(axis=1) / 2 + priors, axis=1)
    assert np.abs(fitted(events, method) - truth).mean() < 0.045  # with the other priors it is 0.15


def test_linear_networks_and_ld_end_at_scikit_learn_s_fits():
    linear = cv.MLP("TrainingMethod=BFGS:NCycles=300:HiddenLayers=3:NeuronType=linear", engine="fast")
    events = cv.Events.from_arrays(X, LABEL, classes=["a", "b", "c"], weight=WEIGHT, balance=False)
    oracle = LogisticRegression(C=1e12, tol=1e-10).fit(X, LABEL, WEIGHT)
    np.testing.assert_allclose(fitted(events, linear), oracle.predict_proba(X), atol=3e-3)
    target = 40 + 3 * X[:, 0] + NOISE
    expected = LinearRegression().fit(X, target, WEIGHT).predict(X)
    for method in (linear, cv.Method("LD")):
        np.testing.assert_allclose(
            fitted(cv.Events.from_arrays(X, target=target, weight=WEIGHT), method), expected, atol=5e-3
        )


@pytest.mark.parametrize("engine", ["tmva", "fast"])
def test_each_loss_finds_its_own_centre_of_a_skewed_target(engine):
    step = 5.0 * (X[:, 0] > 0.5)
    events = cv.Events.from_arrays(np.column_stack([X[:, 0] > 0.5, LABEL]), target=step + NOISE, weight=WEIGHT)
    mean, huber, median = (
        np.mean(fitted(events, cv.BDT(GRAD, engine=engine, RegressionLossFunctionBDTG=loss)) - step)
        for loss in ("LeastSquares", "Huber", "AbsoluteDeviation")
    )
    assert mean == pytest.approx(1, abs=0.04) and median == pytest.approx(np.log(2), abs=0.04)
    assert median + 0.02 < huber < mean - 0.1

    def pull(centre):
        width = np.quantile(np.abs(NOISE - centre), 0.7)
        return WEIGHT @ np.clip(NOISE - centre, -width, width)

    assert engine == "tmva" or huber == pytest.approx(brentq(pull, 0, 2), abs=0.01)


@pytest.mark.parametrize("loss", ["Huber", "AbsoluteDeviation"])
def test_outliers_do_not_move_the_robust_losses(loss):
    target = np.where(np.arange(COUNT) % 50, 3 * X[:, 0] + 0.1 * NOISE, 1e6)
    scores = fitted(
        cv.Events.from_arrays(X, target=target), cv.BDT(GRAD, engine="fast", RegressionLossFunctionBDTG=loss)
    )
    assert np.median(np.abs(scores - 3 * X[:, 0])) < 0.2


def test_the_tail_of_a_falling_spectrum_is_resolved_as_well_as_by_tmva():
    energy = 20 * (1 + np.random.default_rng(1).pareto(3, COUNT))
    events = cv.Events.from_arrays(np.column_stack([energy, np.tile(X, 8) + np.arange(16)]), target=energy)
    options = "BoostType=Grad:NTrees=60:Shrinkage=0.2:MaxDepth=4:RegressionLossFunctionBDTG=LeastSquares"
    fast, tmva = (np.std(fitted(events, cv.BDT(options, engine=engine)) - energy) for engine in ("fast", "tmva"))
    assert fast < 1.03 * tmva


@pytest.mark.parametrize("count", [1, 2, 3, 10, 1001])
def test_the_weighted_median_is_that_of_repeated_values(count):
    random = np.random.default_rng(count)
    for _ in range(50):
        values, repeats = (
            np.float32(random.integers(-20, 20, count)),
            random.integers(0, 4, count) + (np.arange(count) == 0),
        )
        assert _median(values.copy(), np.float32(repeats)) == np.quantile(
            values.repeat(repeats), 0.5, method="inverted_cdf"
        )


@pytest.mark.parametrize("outputs", [1, 3])
def test_the_network_s_loss_and_its_derivatives_match_finite_differences(outputs):
    x, weight = X[:2100] / 3, WEIGHT[:2100] * np.where(np.arange(2100) % 5, 1, -1)
    training = Training(x, np.arange(2100), LABEL[:2100], weight, 1, task=SeveralClasses("abc"))
    if outputs == 1:
        training = dataclasses.replace(training, task=Regression(), target=np.sin(X[:2100, 0]))
    loss, start = (
        NetworkLoss(training, training.rows, "tanh"),
        np.random.default_rng(0).uniform(-0.8, 0.8, 12 + 5 * outputs),
    )

    def layers(weights):
        return [weights[:12].reshape(3, 4), weights[12:].reshape(5, outputs)]

    def sums(weights):
        return Network(layers(weights), "tanh", "linear")(x).reshape(2100, outputs)

    def formula(weights):
        if outputs == 1:
            return weight @ np.square(sums(weights)[:, 0] - training.truth) / 2
        return -weight @ log_softmax(sums(weights), axis=1)[np.arange(2100), training.label]

    assert loss.value(layers(start)) == pytest.approx(formula(start), rel=1e-6)
    np.testing.assert_allclose(loss.gradient(layers(start)), approx_fprime(start, formula, 1e-7), atol=3e-3)
    slopes, p = (
        approx_fprime(start, lambda w: sums(w).ravel(), 1e-7).reshape(2100, outputs, -1),
        softmax(sums(start), axis=1),
    )
    inner = np.ones((2100, 1, 1)) if outputs == 1 else p[:, :, None] * (np.eye(3) - p[:, None, :])
    hessian = np.einsum("e,eai,eab,ebj->ij", np.abs(weight), slopes, inner, slopes)
    np.testing.assert_allclose(loss.curvature(layers(start)), np.triu(hessian), atol=3e-3)


@pytest.mark.parametrize("loss", ["LeastSquares", "Huber", "AbsoluteDeviation"])
def test_many_deep_trees_do_not_run_away_with_negative_weights(loss):
    events = cv.Events.from_arrays(X, target=3 * X[:, 0] + NOISE, weight=np.where(np.arange(COUNT) % 7, 1, -1))
    setting = Space(cv.BDT(engine="fast", RegressionLossFunctionBDTG=loss), events).setting({})
    scores = Fit(setting, b"", np.arange(4000), np.arange(4000, COUNT), 1).run(events, 1).values
    assert np.std(scores - events.target[4000:]) < 1.6  # the noise alone gives 1


@pytest.mark.parametrize("method", [cv.BDT(GRAD, engine="fast"), cv.MLP("NCycles=30:LearningRate=0.1", engine="fast")])
def test_a_regression_bears_negative_and_steep_weights(method):
    weight = np.random.default_rng(2).lognormal(0, 1, COUNT) * np.where(np.arange(COUNT) % 7, 1, -1)
    scores = fitted(cv.Events.from_arrays(X, target=3 * X[:, 0] + NOISE, weight=weight), method)
    assert np.std(scores - 3 * X[:, 0]) < 0.6
