"""The values of several classes and of a regression, beside scikit-learn's, and their errors beside toys."""

import itertools

import numpy as np
import pytest
import scipy.stats
from shared.tasks import CLASSES, columns, events_of, stored_scores
from sklearn import metrics

import tmvacv as cv
from tmvacv.stats.metrics.registry import built_in
from tmvacv.stats.overtraining import overtraining_tests
from tmvacv.stats.scales import SOFTMAX, softmax
from tmvacv.stats.scored import Scored
from tmvacv.tasks.several_classes import SeveralClasses

DATA = columns()


def measured_sets(result, name):
    """For the test set and for each fold: the rows, their scores, and how to find their value in a record."""
    test, fold = result.scores["is_test"], result.scores["fold"]
    yield (
        test,
        stored_scores(result, f"{name}_average")[test],
        lambda record, key: record["test"]["average"][key]["value"],
    )
    for i in range(3):
        rows = ~test & (fold == i)
        yield rows, stored_scores(result, name)[rows], lambda record, key, i=i: record["validation"][key]["folds"][i]


@pytest.mark.parametrize("name", ["fast_bdt", "mlp", "ada", "svm"])
def test_the_metrics_of_several_classes_are_scikit_learn_s(name, classes):
    summary = classes[name].summary
    for rows, scores, found in measured_sets(classes, name):
        label, weight = DATA["label"][rows], DATA["w"][rows]
        balanced = weight / np.bincount(label, weight)[label]
        areas, pairs = [], []
        for a, record in enumerate(summary["classes"].values()):
            areas.append(metrics.roc_auc_score(label == a, scores[:, a], sample_weight=weight))
            assert found(record, "auc") == pytest.approx(areas[-1])
            for b in {0, 1, 2} - {a}:
                two = (label == a) | (label == b)
                pairs.append(metrics.roc_auc_score(label[two] == a, scores[two, a], sample_weight=weight[two]))
                assert found(record["against"][CLASSES[b]], "auc") == pytest.approx(pairs[-1])
        assert (found(summary, "auc"), found(summary, "pair_auc")) == pytest.approx((np.mean(areas), np.mean(pairs)))
        if name != "ada":  # whose votes tie, and may all be −1
            p = scores / scores.sum(axis=1, keepdims=True)
            assert found(summary, "cross_entropy") == pytest.approx(metrics.log_loss(label, p, sample_weight=balanced))
            right = metrics.balanced_accuracy_score(label, scores.argmax(axis=1), sample_weight=weight)
            assert found(summary, "error_rate") == pytest.approx(1 - right)


def test_the_confusion_matrix_is_scikit_learn_s(classes):
    test, *folds = (
        metrics.confusion_matrix(
            DATA["label"][rows], scores.argmax(axis=1), sample_weight=DATA["w"][rows], normalize="true"
        )
        for rows, scores, _ in measured_sets(classes, "fast_mlp")
    )
    for key, expected in (("test", test), ("validation", np.mean(folds, axis=0))):
        matrix = classes["fast_mlp"].summary["confusion"][key]
        np.testing.assert_allclose([[matrix[a][b]["value"] for b in CLASSES] for a in CLASSES], expected, atol=1e-12)
    weight = DATA["w"][classes.scores["is_test"] & (DATA["label"] == 2)]
    binomial = np.sqrt(test[2, 2] * (1 - test[2, 2]) * np.square(weight).sum()) / weight.sum()
    assert classes["fast_mlp"].summary["confusion"]["test"]["other"]["other"]["error"] == pytest.approx(
        binomial, rel=0.15
    )


def test_without_balance_the_losses_have_the_physical_weights_and_ties_are_shared():
    events = classes_toy(500, np.random.default_rng(0), balance=False)
    loss = metrics.log_loss(events.label, events.score, sample_weight=events.weight)
    assert built_in("cross_entropy").value(events) == pytest.approx(loss)
    unweighted = events.reweighted(np.ones(500))
    assert built_in("pair_auc").value(unweighted) == pytest.approx(
        metrics.roc_auc_score(events.label, events.score, multi_class="ovo")
    )
    tied = Scored(np.array([[0.4, 0.4, 0.2]] * 3), np.arange(3), np.ones(3), SOFTMAX, classes=tuple(CLASSES))
    assert built_in("error_rate").value(tied) == pytest.approx(2 / 3)


@pytest.mark.parametrize("name", ["fast_bdt", "ld"])
def test_the_metrics_of_a_regression_are_scikit_learn_s(name, regression):
    summary = regression[name].summary
    np.testing.assert_array_equal(regression.scores["target"], DATA["energy"])
    for rows, scores, found in measured_sets(regression, name):
        target, weight = DATA["energy"][rows], {"sample_weight": DATA["w"][rows]}
        assert found(summary, "rms") == pytest.approx(np.sqrt(metrics.mean_squared_error(target, scores, **weight)))
        assert found(summary, "mean_absolute_error") == pytest.approx(
            metrics.mean_absolute_error(target, scores, **weight)
        )
        assert found(summary, "bias") == pytest.approx(np.average(scores - target, weights=DATA["w"][rows]))


def test_the_resolution_is_half_the_central_interval():
    random = np.random.default_rng(0)
    residual, counts = random.exponential(size=2000), random.integers(0, 4, 2000)

    def resolution(weight):
        return built_in("resolution").value(Scored(residual, np.zeros(2000, int), weight, target=np.zeros(2000)))

    assert resolution(np.ones(2000)) == pytest.approx(np.ptp(np.quantile(residual, [0.16, 0.84], method="hazen")) / 2)
    assert resolution(1.0 * counts) == pytest.approx(
        np.ptp(np.quantile(residual.repeat(counts), [0.16, 0.84])) / 2, rel=3e-3
    )


def signed_weights(count, random):
    return random.lognormal(0, 0.5, count) * np.where(random.random(count) < 0.05, -1, 1)


def classes_toy(count, random, balance=True):
    label = random.choice(3, count, p=[0.2, 0.3, 0.5])
    scores = softmax(random.normal(size=(count, 3)) + np.eye(3)[label] * [1.5, 1, 0.5])
    weight = signed_weights(count, random) if balance else random.lognormal(0, 0.5, count)
    return Scored(scores, label, weight, SOFTMAX, balance, classes=tuple(CLASSES))


def regression_toy(count, random):
    residual = random.gamma(3, size=count) - 2
    return Scored(residual, np.zeros(count, int), signed_weights(count, random), target=np.zeros(count))


@pytest.mark.parametrize(
    ("toy", "name"),
    [
        (classes_toy, name)
        for name in ("auc", "auc@prompt", "auc@other/prompt", "pair_auc", "cross_entropy", "error_rate")
    ]
    + [(regression_toy, name) for name in ("rms", "mean_absolute_error", "bias", "resolution")],
)
def test_the_error_matches_the_scatter_of_toys(toy, name):
    random = np.random.default_rng(3)
    estimates = [built_in(name).estimate(toy(1000, random)) for _ in range(400)]
    scatter = np.std([estimate.value for estimate in estimates])
    assert np.mean([estimate.error for estimate in estimates]) == pytest.approx(scatter, rel=0.12)


def test_each_output_is_tested_in_each_class_and_the_residuals_of_a_regression():
    def statistic(seen, unseen):
        return pytest.approx(scipy.stats.ks_2samp(seen, unseen).statistic)

    events, method = (
        events_of("classes", weight=None),
        cv.BDT(engine="fast", BoostType="Grad", NTrees=20, MaxDepth=6, MinNodeSize=0.5),
    )
    result = cv.Study(events, {"m": method}, split=cv.KFold(2), importance=False).run("a", report=False, quiet=True)
    scores, test, tests = result["m"].average.predict(events.x), result.scores["is_test"], result["m"].overtraining
    for (label, name), (column, output) in itertools.product(enumerate(CLASSES), repeat=2):
        seen, unseen = (scores[(events.label == label) & side, column] for side in (~test, test))
        assert tests["classes"][name]["outputs"][output]["ks"]["statistic"] == statistic(seen, unseen)
    least = min(t["pvalue"] for c in tests["classes"].values() for o in c["outputs"].values() for t in o.values())
    assert tests["pvalue"] == pytest.approx(18 * least) and tests["overtrained"]

    events = events_of("regression", weight=None)
    result = cv.Study(events, {"m": method}, split=cv.KFold(2), importance=False).run("b", report=False, quiet=True)
    residual, tests = result["m"].average.predict(events.x) - events.target, result["m"].overtraining
    assert tests["residuals"]["ks"]["statistic"] == statistic(residual[~test], residual[test]) and tests["overtrained"]
    gap = np.sqrt(np.mean(residual[~test] ** 2)) - np.sqrt(np.mean(residual[test] ** 2))
    assert tests["rms_gap"]["value"] == pytest.approx(gap, rel=1e-4)
    assert any("lower on training events" in warning for warning in result.warnings)


@pytest.mark.slow
def test_many_classes_keep_the_level_and_can_still_fail():
    """With 128 tests, 1,999 replicas alone could not give a combined p-value below 0.064."""
    task, random = SeveralClasses("abcdefgh"), np.random.default_rng(0)

    def events(shift=0.0):
        label = np.arange(800) % 8
        scores = random.normal(size=(800, 8))
        scores[label == 5, 2] += shift
        return Scored(scores, label, np.ones(800), classes=task.outputs)

    assert not any(overtraining_tests(task, [(events(), events())], seed)["overtrained"] for seed in range(5))
    found = overtraining_tests(task, [(events(1.2), events())], 0)
    assert found["overtrained"] and found["classes"]["f"]["outputs"]["c"]["ad"]["pvalue"] < 0.05 / 128


def test_each_class_has_its_own_importance(classes, regression):
    table = classes["fast_mlp"].summary["importance"]
    lost = {variable: [table[variable]["classes"][name]["value"] for name in CLASSES] for variable in "abc"}
    assert lost["a"][0] > 3 * lost["b"][0] and lost["b"][1] > 3 * lost["a"][1] and np.abs(lost["c"]).max() < 0.02
    assert table["a"]["value"] == pytest.approx(np.mean(lost["a"]))
    # Shuffling a adds twice the variance of its term.
    added, rms = regression["ld"].summary["importance"]["a"]["value"], regression["ld"].validation["rms"]["value"]
    assert added == pytest.approx(np.sqrt(rms**2 + 2 * np.cov(20 * DATA["a"], aweights=DATA["w"])) - rms, rel=0.15)


def test_the_importance_keeps_the_proportions_of_the_rest():
    """The second input tells the first class from the third alone, and that is a small part of the rest."""
    random, label = np.random.default_rng(0), np.repeat([0, 1, 2], [3000, 60_000, 3000])
    x = random.normal(size=(len(label), 2)) + np.array([[0, 0], [2, 0], [0, 2]])[label]
    events = cv.Events.from_arrays(x, label, classes=CLASSES)
    method = cv.BDT(engine="fast", BoostType="Grad", NTrees=20, Shrinkage=0.3)
    found = cv.Study(events, {"m": method}, split=cv.KFold(2)).run("run", report=False, quiet=True)["m"]
    shuffled = np.column_stack([x[:, 0], random.permutation(x[np.r_[:6000, -3000:0], 1])[np.arange(len(x)) % 9000]])
    before, after = (metrics.roc_auc_score(label == 0, found.best.predict(each)[:, 0]) for each in (x, shuffled))
    assert found.summary["importance"]["x1"]["classes"]["prompt"]["value"] == pytest.approx(before - after, abs=0.02)


def test_a_class_of_few_events_costs_only_its_own_row_of_errors():
    weight = np.where((DATA["label"] == 2) & (np.arange(900) % 50 == 0), 1000, 1)
    method = cv.BDT(engine="fast", BoostType="Grad", NTrees=5)
    study = cv.Study(events_of("classes", weight=weight), {"m": method}, importance=False)
    matrix = study.run("run", report=False, quiet=True)["m"].summary["confusion"]["test"]
    assert matrix["prompt"]["prompt"]["error"] > 0 and matrix["other"]["other"]["no_error"] == "too few events"
