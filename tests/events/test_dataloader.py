"""Events from a stock DataLoader."""

import numpy as np
import pytest
import ROOT
from helpers import blobs
from shared.factory import VARIABLES

import tmvacv as cv

pytestmark = pytest.mark.slow


def test_events_from_a_dataloader(stock):
    file = ROOT.TFile(str(stock / "events.root"))
    loader = ROOT.TMVA.DataLoader("mine")
    for variable in VARIABLES:
        loader.AddVariable(variable, "F")
    loader.AddSpectator("product := a*b")
    loader.AddSignalTree(file.Get("T"), 0.5)
    with pytest.raises(cv.InputError, match="lacks the trees of a class"):
        cv.Events.from_dataloader(loader)
    loader.AddBackgroundTree(file.Get("T"), 2.0)
    loader.SetBackgroundWeightExpression("w")
    loader.PrepareTrainingAndTestTree(ROOT.TCut("label==1 && a>0"), ROOT.TCut("label==0"), "nTrain_Signal=10")
    events = cv.Events.from_dataloader(loader)
    x, label, weight = blobs(1200)
    rows = np.concatenate([np.flatnonzero((label == 1) & (x[:, 0] > 0)), np.flatnonzero(label == 0)])
    np.testing.assert_allclose(events.x, np.column_stack([x[rows, :2], np.log(x[rows, 2])]), atol=1e-6)
    np.testing.assert_array_equal(events.weight, np.where(label, 0.5, 2 * weight)[rows])
    assert events.label.tolist() == label[rows].tolist() and list(events.spectators) == ["product"]
