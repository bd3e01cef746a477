"""A tuned study with TMVA's BDT, MLP and SVM."""

import numpy as np
import pytest
from helpers import blobs, run_once

import tmvacv as cv

IDS = 2**33 + np.arange(900)


def tuned_study(x, label, weight, trials=10, **more):
    methods = {
        "bdt": cv.BDT(
            BoostType="Grad", NTrees=10, Shrinkage=cv.Range(0.05, 1, log=True), VarTransform="D", UseBaggedBoost=True
        ),
        "mlp": cv.MLP(NCycles=20, ConvergenceTests=2, TestRate=2, neurons=cv.Choice(3, 6)),
        "svm": cv.SVM(C=cv.Choice(0.1, 3)),
    }
    events = cv.Events.from_arrays(x, label, weight=weight, event_id=IDS, spectators={"mass": x[:, 0] * 2.0})
    return cv.Study(events, methods | more, split=cv.KFold(3), search=cv.Search(trials, metric="ams"))


@pytest.fixture(scope="session")
def tuned(tmp_path_factory):
    """Its path has a colon, which uproot could take for the start of an object's name."""
    return run_once(tuned_study(*blobs(900)), "tuned: a b", tmp_path_factory)
