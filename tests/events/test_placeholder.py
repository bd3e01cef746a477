"""The key `missing`."""

import numpy as np
import pandas as pd
import pytest
import uproot
from helpers import blobs
from matplotlib.figure import Figure
from shared.categories import read_events

import tmvacv as cv
from tmvacv.stats.correlation import Correlations

pytestmark = pytest.mark.slow


def test_a_nan_and_an_absent_element_become_the_placeholder(jet_files):
    folder, samples = jet_files
    events, x = read_events(folder, spectators=["third := jet_pt[2]"]), np.concatenate([samples[1][0], samples[0][0]])
    np.testing.assert_array_equal(events.x, np.float32(np.nan_to_num(x, nan=-5)))
    assert set(events.spectators["third"][np.isnan(x[:, 2])]) == {-5} and not events.notes
    last = read_events(folder, variables=["jet_pt[njet-1]"]).x[:, 0]
    np.testing.assert_array_equal(last == -5, np.isnan(x[:, 0]))


def test_what_the_placeholder_does_not_cover(jet_files):
    with pytest.raises(cv.InputError, match="or give a placeholder as missing"):
        read_events(jet_files[0], missing=None)
    with pytest.raises(cv.InputError, match='variable "x0" in 1 of'):
        cv.Events.from_arrays([[np.inf], [1], [2]], [1, 1, 0], missing=-1)
    with pytest.raises(cv.InputError, match="missing: expected a number"):
        read_events(jet_files[0], missing="nan")
    (note,) = read_events(jet_files[0], missing=1).notes
    assert note.startswith('missing: 1 lies among the real values of "lead", "TMath::Abs(eta)", "jet_pt[1]",')


def test_plots_and_correlations_leave_it_out(tmp_path):
    x, label, _ = blobs(3000)
    x[np.arange(3000) % 3 == 0, ::2] = np.nan  # as a jet's η and φ are absent together
    x[np.arange(3000) % 7 == 0, 1] = np.nan
    events = cv.Events.from_arrays(x, label, missing=-7.3)
    result = cv.Study(events, {"m": cv.BDT(engine="fast", NTrees=5)}).run(tmp_path, report=False, quiet=True)
    signal = x[(label == 1) & ~result.scores["is_test"]]
    (image,) = cv.plot.correlations(result, ax=Figure().add_subplot()).images
    np.testing.assert_allclose(image.get_array(), 100 * pd.DataFrame(signal).corr(), atol=1e-6)
    ax = cv.plot.variable(result, "x0", ax=Figure().add_subplot())
    assert ax.get_xlim()[0] > -4 and ax.texts[0].get_text().startswith(
        f"missing: {np.isnan(signal[:, 0]).mean():.0%} sig."
    )
    with uproot.open(tmp_path / "TMVA.root") as file:
        heights, edges = file["dataset/InputVariables_Id/x0__Signal_Id"].to_numpy()
    assert heights.sum() == np.isfinite(signal[:, 0]).sum() and edges[0] > -5
    model = result["m"].average
    np.testing.assert_array_equal(model.predict(x), model.predict(np.nan_to_num(x, nan=-7.3)))


def test_correlations_in_blocks_and_with_weights():
    random = np.random.default_rng(0)
    x, weight = 1e6 + random.normal(size=(3, 400)).cumsum(axis=0), random.integers(1, 4, 400)
    x[0, :250], correlations = np.nan, Correlations(4)
    for block in np.split(np.arange(400), 4):
        correlations.add(np.vstack([x, np.full(400, 0.1)])[:, block], weight[block])
    np.testing.assert_allclose(
        correlations.matrix[:3, :3], pd.DataFrame(np.repeat(x.T, weight, axis=0)).corr(), atol=1e-8
    )
    assert np.isnan(correlations.matrix[3]).all()
