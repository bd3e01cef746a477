"""QDA, Logistic, RBFNetwork and arc-x4, against scikit-learn, the Bayes limit and a stock Reader."""

import numpy as np
import pytest
from helpers import blob_events, blobs, stock_scores
from scipy.special import expit
from scipy.stats import multivariate_normal, norm
from shared import tasks
from sklearn.discriminant_analysis import QuadraticDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.metrics.pairwise import rbf_kernel
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier

import tmvacv as cv
from tmvacv.models.scorers.support_vectors import read_machine

SMOOTH = ["QDA", "Logistic", "RBFNetwork"]


def trained(events, method, folder, **keywords):
    keywords = {"split": cv.KFold(2, test=0), "importance": False, "refit": True} | keywords
    return cv.Study(events, {"m": method}, **keywords).run(folder, report=False, quiet=True)["m"]


def balanced(label, weight):
    weight = weight / np.bincount(label, weight)[label]
    return weight / weight.mean()


def read_back(model, x, **keywords):
    return stock_scores(model.path, model.variables, x, **keywords)


@pytest.mark.parametrize("shrinkage", [0, 0.2])
def test_qda_is_that_of_scikit_learn(shrinkage, tmp_path):
    x, label, _ = blobs(4000, signal=0.3)
    method = cv.Method("QDA", Shrinkage=shrinkage)
    model = trained(cv.Events.from_arrays(x, label, balance=False), method, tmp_path).refit
    scaled = StandardScaler().fit_transform(x.astype(float))
    expected = QuadraticDiscriminantAnalysis(reg_param=shrinkage).fit(scaled, label).predict_proba(scaled)[:, 1]
    np.testing.assert_allclose(read_back(model, x[:500]), expected[:500], atol=1e-3)  # it may divide by n − 1


@pytest.mark.parametrize("transform", ["N", "None"])
def test_qda_takes_signed_weights(transform, tmp_path):
    x, label, weight = blobs(2000)
    x, weight[::9] = x + np.float32([0, 90, 0]), -0.3
    method = cv.Method("QDA", Shrinkage=0, VarTransform=transform)
    model = trained(cv.Events.from_arrays(x, label, weight=weight), method, tmp_path).refit

    def log_density(own):
        mean = weight[own] @ x[own] / weight[own].sum()
        return multivariate_normal(mean, (x[own] - mean).T * weight[own] @ (x[own] - mean) / weight[own].sum()).logpdf(
            x
        )

    expected = expit(log_density(label == 1) - log_density(label == 0))
    np.testing.assert_allclose(read_back(model, x[:500]), expected[:500], atol=5e-5)


def test_qda_with_means_of_exactly_zero(tmp_path):
    half = np.random.default_rng(0).normal(size=(400, 2)) * np.repeat([1, 3], 200)[:, None]
    x, label = np.vstack([half, -half]).astype(np.float32), np.tile(np.repeat([1, 0], 200), 2)
    model = trained(cv.Events.from_arrays(x, label), cv.Method("QDA", Shrinkage=0), tmp_path).refit
    signal, background = (multivariate_normal(cov=np.cov(x[label == c].T, ddof=0)).logpdf(x) for c in (1, 0))
    np.testing.assert_allclose(read_back(model, x), expit(signal - background), atol=1e-5)


@pytest.mark.parametrize("penalty", [0, 1, 300])
def test_logistic_is_that_of_scikit_learn(penalty, tmp_path):
    x, label, weight = blobs(signal=0.3)
    model = trained(cv.Events.from_arrays(x, label, weight=weight), cv.Method("Logistic", Penalty=penalty), tmp_path)
    weight = balanced(label, weight)
    scaled = StandardScaler().fit_transform(x.astype(float), sample_weight=weight)
    theirs = LogisticRegression(C=1 / (penalty or 1e-12), tol=1e-10).fit(scaled, label, weight)
    np.testing.assert_allclose(read_back(model.refit, x), theirs.predict_proba(scaled)[:, 1], atol=1e-5)


def test_logistic_learns_several_classes_together(tmp_path):
    events = tasks.events_of("classes")
    method = trained(events, cv.Method("Logistic", Penalty=20), tmp_path)
    weight = balanced(events.label, events.weight)
    scaled = StandardScaler().fit_transform(events.x.astype(float), sample_weight=weight)
    expected = LogisticRegression(C=1 / 20, tol=1e-10).fit(scaled, events.label, weight).predict_proba(scaled)
    np.testing.assert_allclose(read_back(method.refit, events.x, call="EvaluateMulticlass"), expected, atol=1e-5)
    np.testing.assert_allclose(read_back(method.average, events.x, call="EvaluateMulticlass"), expected, atol=0.05)


def test_an_rbf_network_is_a_logistic_regression_on_its_gaussians(tmp_path):
    x, label, weight = blobs()
    method = cv.Method("RBFNetwork", NCentres=15, Width=1, Penalty=0.5, VarTransform=None)
    model = trained(cv.Events.from_arrays(x, label, weight=weight), method, tmp_path).refit
    centres = read_machine(model.file).vectors.T.astype(float)
    spacing = np.median(np.sort(np.linalg.norm(centres[:, None] - centres, axis=2))[:, 1])
    gaussians = rbf_kernel(x.astype(float), centres, gamma=1 / (2 * spacing**2))
    theirs = LogisticRegression(C=2, tol=1e-10, max_iter=1000).fit(gaussians, label, balanced(label, weight))
    assert centres.shape == (15, 3) and model.file.option("Kernel") == "RBF"
    np.testing.assert_allclose(read_back(model, x), theirs.predict_proba(gaussians)[:, 1], atol=1e-4)


def test_arc_x4_is_breimans_with_the_trees_of_scikit_learn(tmp_path):
    random = np.random.default_rng(3)
    x = random.integers(12, size=(700, 3)).astype(np.float32)  # so that both try the same cuts
    label = (x[:, 0] + x[:, 1] * (x[:, 2] > 5) + random.normal(0, 3, 700) > 8).astype(int)
    weight = random.uniform(0.5, 2, 700)
    method = cv.BDT(engine="fast", BoostType="ArcX4", NTrees=15, MaxDepth=2, MinNodeSize=0.001)
    model = trained(cv.Events.from_arrays(x, label, weight=weight), method, tmp_path).refit
    mistakes, votes = np.zeros(700), []
    for _ in range(15):
        tree = DecisionTreeClassifier(max_depth=2).fit(x, label, balanced(label, weight) * (1 + mistakes**4))
        mistakes += tree.predict(x) != label
        votes.append(2 * tree.predict(x) - 1)
    np.testing.assert_allclose(read_back(model, x), np.mean(votes, axis=0), atol=1e-6)


@pytest.mark.parametrize("boost", ["ArcX4", cv.Choice("Grad", "ArcX4")])
def test_tmva_has_no_arc_x4(boost):
    with pytest.raises(cv.InputError, match=r"methods.m.BoostType: TMVA has no ArcX4; add engine: fast"):
        cv.Study(blob_events(), {"m": cv.BDT(BoostType=boost)})


@pytest.mark.parametrize(
    ("method", "toy", "loss"),
    [
        (cv.Method("QDA", tune=True), cv.toys.Gaussians(4), 0.004),
        (cv.Method("Logistic", tune=True), cv.toys.Gaussians(4), 0.002),
        (cv.Method("RBFNetwork", tune=True), cv.toys.Checkerboard(), 0.015),
        (cv.BDT(engine="fast", BoostType="ArcX4", tune=True), cv.toys.Checkerboard(), 0.03),
    ],
    ids=[*SMOOTH, "ArcX4"],
)
def test_tuned_they_come_close_to_the_bayes_limit(method, toy, loss, tmp_path):
    model = trained(toy.draw(4000), method, tmp_path, search=cv.Search(4), refit=False).average
    fresh = toy.draw(20_000, seed=2)
    limit = roc_auc_score(fresh.label, toy.probability(fresh.x))
    assert limit - loss < roc_auc_score(fresh.label, model.predict(fresh.x)) < limit + 0.001


@pytest.mark.parametrize(("kind", "parameters"), [("QDA", 10), ("Logistic", 4)])
def test_they_count_their_own_parameters(kind, parameters, tmp_path):
    x, label, _ = blobs()
    method = trained(cv.Events.from_arrays(x, label, balance=False), cv.Method(kind), tmp_path)
    seen = cv.Result.load(tmp_path).scores["fold"] != method.summary["best_member"]
    deviance = 2 * log_loss(label[seen], method.best.predict(x[seen]), normalize=False)
    assert method.summary["criteria"]["aic"] == pytest.approx(deviance + 2 * parameters)
    assert method.summary["criteria"]["bic"] == pytest.approx(deviance + parameters * np.log(seen.sum()))


def test_a_likelihood_counts_log_odds_that_the_score_rounds_away(tmp_path):
    random, label = np.random.default_rng(0), np.arange(4000) % 2
    x = np.float32(random.normal(size=(4000, 1)) * np.where(label, 1, 0.05)[:, None])
    x[:24:2] = 0.6  # background, far in its own tail
    method = trained(cv.Events.from_arrays(x, label, balance=False), cv.Method("QDA", Shrinkage=0), tmp_path)
    result = cv.Result.load(tmp_path)
    seen = result.scores["fold"] != method.summary["best_member"]
    x, label = x[seen, 0].astype(float), label[seen]
    signal, background = (norm(x[label == c].mean(), x[label == c].std()).logpdf(x) for c in (1, 0))
    odds = np.where(label, 1, -1) * (signal - background + np.log(label.mean() / (1 - label.mean())))
    assert odds.min() < -25 and method.summary["criteria"]["aic"] == pytest.approx(2 * np.logaddexp(0, -odds).sum() + 6)
    assert any("have a score of exactly 1, so no cut can be tighter" in warning for warning in result.warnings)


def degenerate(fault):
    x, label, weight = blobs(200)
    if fault == "copy":
        x[:, 2] = x[:, 0]
    elif fault == "constant in the signal":
        x[label == 1, 2] = 3
    elif fault == "separable":
        x[:, 0] += 20 * label
    elif fault == "few values":
        x = (x > [0.5, 0.5, 3]).astype(np.float32)
    else:
        x[:4, 0], weight[:4] = [60, -60, 50, -50], -1
    return cv.Events.from_arrays(x, label, weight=weight)


@pytest.mark.parametrize("fault", ["copy", "constant in the signal", "separable", "few values"])
@pytest.mark.parametrize("kind", SMOOTH)
def test_degenerate_inputs_give_a_result(kind, fault, tmp_path):
    events = degenerate(fault)
    method = trained(events, cv.Method(kind), tmp_path)
    assert method.validation["auc"]["value"] > (0.999 if fault == "separable" else 0.6)
    np.testing.assert_allclose(read_back(method.average, events.x), method.average.predict(events.x), atol=1e-4)


@pytest.mark.parametrize(
    ("method", "fault", "cause"),
    [
        (cv.Method("QDA", Shrinkage=0), "copy", "covariance is singular.*raise Shrinkage"),
        (cv.Method("QDA", Shrinkage=0), "constant in the signal", "signal's covariance is singular"),
        (cv.Method("QDA"), "negative", "negative weights give the .* a negative variance"),
        (cv.Method("Logistic", Penalty=0), "separable", "separable.*give a Penalty above 0"),
    ],
)
def test_or_a_message_that_names_the_cause(method, fault, cause, tmp_path):
    with pytest.raises(cv.RunError, match=cause):
        trained(degenerate(fault), method, tmp_path)


def test_a_copy_of_an_input_does_not_change_a_logistic_regression(tmp_path):
    events, method = degenerate("copy"), cv.Method("Logistic", Penalty=0)
    fewer = cv.Events.from_arrays(events.x[:, :2], events.label, weight=events.weight)
    with_copy, without = trained(events, method, tmp_path / "a").refit, trained(fewer, method, tmp_path / "b").refit
    np.testing.assert_allclose(with_copy.predict(events.x), without.predict(fewer.x), atol=1e-5)


@pytest.mark.parametrize("kind", ["QDA", "Logistic"])
def test_their_mean_margin_is_one_classifier(kind, tmp_path):
    events = blob_events()
    method = trained(events, cv.Method(kind), tmp_path, average="margin")
    odds = np.prod([p / (1 - p) for p in (member.predict(events.x) for member in method.members)], axis=0) ** 0.5
    assert method.average.file.kind != "Boost"
    np.testing.assert_allclose(read_back(method.average, events.x), odds / (1 + odds), atol=1e-4)


@pytest.mark.parametrize("kind", [*SMOOTH, "BumpHunter"])
def test_none_does_a_regression(kind):
    with pytest.raises(cv.InputError, match=f"{kind} is not for regression"):
        cv.Study(tasks.events_of("regression"), {"m": cv.Method(kind)})
