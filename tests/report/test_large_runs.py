"""The shortcuts for many events and many inputs give what the plain way does."""

import pickle
import shutil

import matplotlib.figure
import numpy as np
import pytest
import uproot
from shared.studies import QUICK, quiet_run

import tmvacv as cv
from tmvacv.report.histograms import Histogram
from tmvacv.report.input_pages import InputPages
from tmvacv.report.style import bulk, house_style
from tmvacv.report.tmvagui.file import write_tmvagui_file
from tmvacv.run import scores, stored_tree


@pytest.fixture(scope="module")
def six(tmp_path_factory):
    """Six inputs of unlike scales. One has a placeholder, and one is far from 0."""
    random = np.random.default_rng(0)
    label = random.random(900) < 0.5
    x = (random.normal(size=(900, 6)) + 0.5 * label[:, None]) * [1, 1e-6, 1, 1e3, 1, 1] + [0, 0, 0, 0, 1e6, 0]
    x[::4, 0] = -999
    events = cv.Events.from_arrays(x, label, weight=random.uniform(0.1, 2, 900))
    return events, quiet_run(events, {"bdt": QUICK}, tmp_path_factory.mktemp("six"))


@pytest.mark.parametrize(("low", "high"), [(-1, 1), (0.1, 0.7), (1e6, 1e6 + 1e-3), (2, 2)])
def test_histograms_have_the_bins_of_numpy(low, high):
    random, edges = np.random.default_rng(0), np.histogram_bin_edges([], 40, (low, high))
    near = [edges, np.nextafter(edges, np.inf), np.nextafter(edges, -np.inf), [np.nan, np.inf, -np.inf]]
    values = np.concatenate([random.uniform(2 * low - high, 2 * high - low, 40_000), *near])
    weight = random.integers(-1, 9, len(values)).astype(float)
    with np.errstate(invalid="ignore"):  # the moments of inf
        histogram = Histogram.of(values, weight, 40, low, high)
    np.testing.assert_array_equal(histogram.sums, np.histogram(values, 40, (low, high), weights=weight)[0])
    np.testing.assert_array_equal(histogram.squares, np.histogram(values, 40, (low, high), weights=weight**2)[0])


def test_the_bulk_reaches_a_tenth_beyond_the_quantiles():
    values = np.random.default_rng(0).standard_cauchy(2000)
    low, high = np.quantile(values, [0.005, 0.995])
    assert bulk(values) == pytest.approx((low - 0.1 * (high - low), high + 0.1 * (high - low)))


def test_a_run_that_is_read_in_pieces_gives_the_same_trees_and_correlations(six, monkeypatch):
    events, whole = six
    for name, value in (("HELD_BYTES", 8000), ("BASKET", 250)):
        monkeypatch.setattr(stored_tree, name, value)
    for name, value in (("HELD_BYTES", 8000), ("_BLOCK", 30)):
        monkeypatch.setattr(scores, name, value)
    result = cv.Result.load(shutil.copytree(whole.directory, "copy"))
    write_tmvagui_file(result)
    result.stored.release_if_large()
    pool = ~whole.scores["is_test"]
    for name, rows in (("TrainTree", pool), ("TestTree", ~pool)):
        tree = uproot.open("copy/TMVA.root")["dataset"][name].arrays(library="np")
        np.testing.assert_array_equal(np.column_stack([tree[f"x{j}"] for j in range(6)]), events.x[rows])
        np.testing.assert_array_equal(tree["className"] == "Signal", events.label[rows])
        np.testing.assert_allclose(tree["bdt_fold1"], whole["bdt"].members[1].predict(events.x[rows]), atol=1e-6)
    rows = pool & (events.label == 0)
    covariance = np.cov(events.x[rows].T, aweights=events.weight[rows])
    spread = np.sqrt(np.diag(covariance))
    np.testing.assert_allclose(result.stored.correlations(0), covariance / np.outer(spread, spread), atol=1e-10)


def test_a_page_of_inputs_keeps_nothing_of_the_page_before(six):
    result, pages = six[1], InputPages(six[1])
    with house_style():
        assert pages.figure(["x0", "x1", "x2"]).axes[0].texts
        for name, ax in zip(["x3", "x4", "x5"], pages.figure(["x3", "x4", "x5"]).axes, strict=True):
            alone = cv.plot.variable(result, name, ax=matplotlib.figure.Figure().add_subplot(), legend=False)
            assert ax.axis() == pytest.approx(alone.axis()) and ax.get_xlabel() == name
            assert len(ax.patches) == 2 and len(ax.texts) == len(alone.texts)


@pytest.mark.parametrize("held", [2**27, 8000])
def test_a_result_keeps_its_scores_when_its_directory_is_replaced(held, six, monkeypatch):
    monkeypatch.setattr(stored_tree, "HELD_BYTES", held)
    whole = six[1]
    result = cv.Result.load(shutil.copytree(whole.directory, "copy"))
    result.stored.column("fold")
    assert list(pickle.loads(pickle.dumps(result)).scores) == list(whole.scores)
    shutil.rmtree("copy")
    np.testing.assert_equal(result.scores, whole.scores)
