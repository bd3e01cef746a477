"""What each plot shows."""

import matplotlib.figure
import numpy as np
import pytest
from scipy.integrate import trapezoid
from shared.awkward_names import SPECTATOR
from shared.studies import edited

import tmvacv as cv


def axes():
    return matplotlib.figure.Figure().add_subplot()


def test_roc_plot_shows_every_training_on_the_given_axes(result):
    ax = axes()
    assert cv.plot.roc(result, "deep", ax=ax) is ax
    average, best, *members = (trapezoid(line.get_ydata(), line.get_xdata()) for line in ax.lines)
    test = result["deep"].test
    assert (average, best) == pytest.approx([test[role]["auc"]["value"] for role in ("average", "best")], abs=3e-3)
    assert len(members) == 4 and best in members


def test_overtraining_plot_of_a_member_uses_its_own_training_events(result, events):
    part = cv.KFold(2, test=0.3, repeats=2).realise(events, 1).parts[3]
    ax = cv.plot.overtraining(result, "deep", "fold3", axes())
    heights, edges, _ = ax.patches[0].get_data()
    rows = part.train[events.label[part.train] == 1]
    scores = result["deep"].members[3].predict(events.x[rows])
    np.testing.assert_allclose(
        heights, np.histogram(scores, edges, weights=events.weight[rows], density=True)[0], atol=1e-9
    )
    assert "overtrained" in ax.texts[0].get_text()


def test_ratio_panel_shows_the_true_ratio_and_marks_every_bin_above_it(result, events):
    trained = np.isin(np.arange(len(events)), cv.KFold(2, test=0.3, repeats=2).realise(events, 1).parts[3].train)
    ax = cv.plot.overtraining(result, "deep", "fold3", ax=axes())
    edges, scores = ax.patches[0].get_data()[1], result.scores
    score, signal = result["deep"].members[3].predict(events.x), events.label == 1
    train, test = (
        np.histogram(score[rows], edges, weights=scores["weight"][rows], density=True)[0]
        for rows in (signal & trained, signal & scores["is_test"])
    )
    points, marks = ax.figure.axes[1].lines[:2]
    filled = (train > 0) & (test != 0)
    np.testing.assert_allclose(np.array(points.get_ydata(), float), test[filled] / train[filled], rtol=1e-4)
    assert (empty := np.flatnonzero((train == 0) & (test > 0))).size
    assert set(empty) <= set(np.digitize(marks.get_xdata(), edges) - 1)


def test_far_scores_go_into_the_outer_bins_and_a_small_class_keeps_its_range(tmp_path):
    random, label = np.random.default_rng(0), np.arange(30_000) < 100
    x = random.normal(size=(30_000, 2)) + 8 * label[:, None]
    x[-10:, 0] = -60
    events = cv.Events.from_arrays(x, label)
    study = cv.Study(events, {"fisher": cv.Method("Fisher")}, split=cv.KFold(2), importance=False)
    result = study.run(tmp_path, quiet=True, report=False)
    ax = cv.plot.overtraining(result, "fisher", "average", axes())
    score, trained = result["fisher"].average.predict(x), ~result.scores["is_test"]
    heights, edges, _ = ax.patches[2].get_data()
    assert score[-10:].max() < edges[0] < np.quantile(score[100:-10], 0.005)
    assert edges[-1] == pytest.approx(score.max(), rel=0.05)
    assert heights[0] * np.diff(edges)[0] == pytest.approx((score[trained & ~label] < edges[1]).mean())
    assert heights @ np.diff(edges) == pytest.approx(1) and "tails" in ax.figure.axes[1].get_xlabel()


@pytest.mark.parametrize("sign", [1, -1])
def test_poor_trials_do_not_squeeze_the_good_ones(sign, result):
    changed = edited(result)
    changed.summary["comparison"]["maximize"] = sign > 0
    trials, good = changed["sound"].summary["search"]["trials"], 0.5 + sign * np.linspace(0.4, 0.41, 9)
    trials[:] = [trials[0] | {"value": value} for value in [0.5, *good, None]]
    for ax in (cv.plot.history(changed, "sound", ax=axes()), cv.plot.parameter(changed, "sound", "Gamma", ax=axes())):
        shown, far = ax.lines[:2]
        assert list(shown.get_ydata()[:9]) == list(good) and len(far.get_xdata()) == 1 and np.ptp(ax.get_ylim()) < 0.05


def test_labels_are_drawn_as_written(result):
    ax = cv.plot.spectator(result, "deep", SPECTATOR, ax=axes())
    label = ax.figure.axes[-1].xaxis.label
    assert label._preprocess_math(label.get_text()) == (SPECTATOR, False)
    with pytest.raises(cv.InputError, match='did you mean "_y"'):
        cv.plot.variable(result, "y", ax=axes())
