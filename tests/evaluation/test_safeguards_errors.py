"""The errors and p-values in a summary, against the formulas of docs/statistics.md worked out from the models."""

import numpy as np
import pytest
import scipy.stats
from helpers import blobs
from shared.studies import quiet_run

import tmvacv as cv

SMOOTH = cv.SVM(engine="fast", Gamma=1)
ROUGH = cv.SVM(engine="fast", Kernel="MultiGauss", GammaList=[0, 0, 300], C=30)
COUNT, COPIES = 360, 4
X, LABEL, _ = blobs(COUNT)
MASS = np.random.default_rng(3).normal(size=COUNT) + 0.15 * X[:, 0]
EVERY = np.ones(COUNT, bool)
CLASSES = {"signal": 1, "background": 0}


def run(folder, events, split, **methods):
    return quiet_run(events, methods, folder, split=split)


def delong(score, label, rows):
    """Each event's influence on the AUC of `rows`, from all pairs."""
    signal, background = rows & (label == 1), rows & (label == 0)
    wins = (1 + np.sign(score[signal, None] - score[background])) / 2
    influence = np.zeros(len(score))
    influence[signal] = (wins.mean(axis=1) - wins.mean()) / signal.sum()
    influence[background] = (wins.mean(axis=0) - wins.mean()) / background.sum()
    return influence


def influences(method, k):
    """On the mean over folds of the AUC, and for each member on its AUC of all events."""
    scores, fold = [member.predict(X) for member in method.members], np.arange(COUNT) % k
    on_mean = np.mean([delong(score, LABEL, fold == i) for i, score in enumerate(scores)], axis=0)
    return on_mean, np.array([delong(score, LABEL, EVERY) for score in scores])


def v0_and_ratio(on_mean, by_member):
    """V₀ and 2V₁/V₀. Of two members only one trains on an event, so then both count."""
    k = len(by_member)
    trained_on = (np.arange(COUNT) % k != np.arange(k)[:, None]) | (k == 2)
    v0, v1 = np.square(on_mean).sum(), (k - 1) * by_member.var(axis=0, ddof=1, where=trained_on).sum()
    return v0, 2 * v1 / v0


@pytest.fixture(scope="module")
def three_folds(tmp_path_factory):
    """Each event has several equal rows, which must change no error and no p-value."""
    ids = np.repeat(np.arange(COUNT), COPIES)
    events = cv.Events.from_arrays(X[ids], LABEL[ids], event_id=ids, spectators={"mass": MASS[ids]})
    return run(tmp_path_factory.mktemp("three"), events, cv.KFold(3, test=0), smooth=SMOOTH, rough=ROUGH)


def test_the_error_of_k_folds_grows_with_the_members_instability(three_folds):
    v0, ratio = v0_and_ratio(*influences(three_folds["smooth"], 3))
    assert 0.02 < ratio < 1
    assert three_folds["smooth"].validation["auc"]["error"] == pytest.approx(np.sqrt(v0 * (1 + ratio)), rel=1e-3)


def test_instability_at_most_doubles_the_variance(three_folds):
    v0, ratio = v0_and_ratio(*influences(three_folds["rough"], 3))
    assert ratio > 1.05
    assert three_folds["rough"].validation["auc"]["error"] == pytest.approx(np.sqrt(2 * v0), rel=1e-3)


def test_other_metrics_take_the_instability_of_the_auc(three_folds):
    wrong, fold = (three_folds.scores["rough"][::COPIES] > 0.5) != LABEL, np.arange(COUNT) % 3
    cells = [wrong[(fold == i) & (label == LABEL)] for i in range(3) for label in (0, 1)]
    v0 = sum(cell.var() / len(cell) for cell in cells) / len(cells) ** 2
    assert three_folds["rough"].validation["error_rate"]["error"] == pytest.approx(np.sqrt(2 * v0), rel=1e-3)


def test_a_difference_is_paired_and_has_its_own_instability(three_folds):
    (pair,) = three_folds.summary["comparison"]["pairs"]
    better, worse = (influences(three_folds[pair[side]], 3) for side in ("better", "worse"))
    v0, ratio = v0_and_ratio(better[0] - worse[0], better[1] - worse[1])
    error, found = np.sqrt(v0 * (1 + min(1, ratio))), pair["validation"]
    assert found["error"] == pytest.approx(error, rel=1e-3)
    assert found["pvalue"] == pytest.approx(2 * scipy.stats.norm.sf(found["value"] / error), rel=0.02)


def test_two_folds_have_an_instability_too(tmp_path):
    events = cv.Events.from_arrays(X, LABEL, event_id=np.arange(COUNT))
    method = run(tmp_path, events, cv.KFold(2, test=0), m=SMOOTH)["m"]
    v0, ratio = v0_and_ratio(*influences(method, 2))
    assert 0.02 < ratio < 1
    assert method.validation["auc"]["error"] == pytest.approx(np.sqrt(v0 * (1 + ratio)), rel=1e-3)


def test_a_hold_out_and_a_test_set_take_the_model_as_given(tmp_path):
    result = run(tmp_path, cv.Events.from_arrays(X, LABEL), cv.HoldOut(swap=False), m=ROUGH)
    method, is_test = result["m"], result.scores["is_test"]
    validated = np.isfinite(result.scores["m"]) & ~is_test
    for figures, rows in ((method.validation, validated), (method.test["average"], is_test)):
        expected = np.linalg.norm(delong(method.average.predict(X), LABEL, rows))
        assert figures["auc"]["error"] == pytest.approx(expected, rel=1e-3)


def test_leave_one_out_takes_the_largest_instability(tmp_path):
    result = run(tmp_path, cv.Events.from_arrays(X[:30], LABEL[:30]), cv.LeaveOneOut(test=0), m=SMOOTH)
    v0 = np.square(delong(result.scores["m"], LABEL[:30], EVERY[:30])).sum()
    assert result["m"].validation["auc"]["error"] == pytest.approx(np.sqrt(2 * v0), rel=1e-3)


def test_the_bootstraps_losses_take_the_largest_instability(tmp_path):
    method = run(tmp_path, cv.Events.from_arrays(X, LABEL), cv.Bootstrap(2, test=0), m=SMOOTH)["m"]
    wrong = (method.average.predict(X) > 0.5) != LABEL
    v0 = sum(wrong[label == LABEL].var() / np.sum(label == LABEL) for label in (0, 1)) / 4
    assert method.summary["bootstrap"]["error_rate"]["errors"]["training"] == pytest.approx(np.sqrt(2 * v0), rel=1e-3)


@pytest.fixture(scope="module")
def four_signal_events(tmp_path_factory):
    label = (np.arange(100) < 4).astype(int)
    events = cv.Events.from_arrays(X[:100], label)
    return run(tmp_path_factory.mktemp("four"), events, cv.KFold(2, test=0, repeats=4), smooth=SMOOTH, rough=ROUGH)


def test_repeated_folds_do_not_make_a_handful_of_events_enough_for_an_error(four_signal_events):
    auc = four_signal_events["smooth"].validation["auc"]
    assert (auc["error"], auc["no_error"]) == (None, "too few events")


def test_a_lead_without_an_error_is_not_significant(four_signal_events):
    lead = four_signal_events.summary["comparison"]["pairs"][0]["validation"]
    assert lead["value"] > 0 and (lead["error"], lead["pvalue"], lead["significant"]) == (None, None, False)


@pytest.mark.parametrize("side", CLASSES)
def test_the_overtraining_test_counts_each_event_once_and_pays_for_each_member(side, three_folds):
    method, fold, in_class = three_folds["smooth"], np.arange(COUNT) % 3, CLASSES[side] == LABEL
    scores = [member.predict(X) for member in method.members]
    smallest = min(
        scipy.stats.ks_2samp(score[in_class & (fold != i)], score[in_class & (fold == i)]).pvalue
        for i, score in enumerate(scores)
    )
    found = method.overtraining[side]["ks"]
    assert sum(found["effective_sizes"]) == pytest.approx(in_class.sum())
    assert 0.6 < found["pvalue"] / min(1, 3 * smallest) < 1.5  # ours comes from a bootstrap


def test_the_verdict_on_overtraining_pays_for_its_four_tests(three_folds):
    found = three_folds["rough"].overtraining
    smallest = min(found[side][kind]["pvalue"] for side in CLASSES for kind in ("ks", "ad"))
    assert smallest < 0.2 and found["pvalue"] == pytest.approx(4 * smallest)
    assert found["pvalue_floor"] == pytest.approx(4 * 3 / 2000)


@pytest.mark.parametrize("side", CLASSES)
def test_a_spectators_ties_count_each_event_once(side, three_folds):
    rows, ties = CLASSES[side] == LABEL, three_folds["smooth"].summary["spectators"]["mass"][side]
    score, mass = three_folds.scores["smooth"][::COPIES][rows], MASS[rows]
    above = score > np.median(score)
    assert ties["correlation"]["error"] == pytest.approx(1 / np.sqrt(rows.sum()), rel=0.2)
    assert 0.6 < ties["sculpting"]["pvalue"] / scipy.stats.ks_2samp(mass[above], mass[~above]).pvalue < 1.5
