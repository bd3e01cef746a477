import numpy as np
import pytest
from helpers import run_once
from shared.awkward_names import SPECTATOR, VARIABLES

import tmvacv as cv


@pytest.fixture(scope="session")
def events():
    drawn, random = cv.toys.Checkerboard(2, smear=0.3).draw(1500), np.random.default_rng(0)
    weight = random.uniform(-0.2, 2, 1500)
    return cv.Events.from_arrays(
        drawn.x, drawn.label, variables=VARIABLES, weight=weight, spectators={SPECTATOR: drawn.x[:, 0]}
    )


def methods():
    return {
        "deep": cv.BDT(NTrees=15, MaxDepth=10, MinNodeSize=0.1, BoostType="Grad", nCuts=cv.Choice(50, 200)),
        "sound": cv.SVM(C=0.1, Gamma=cv.Range(1, 4, log=True)),
    }


@pytest.fixture(scope="session")
def every_plot(events):
    """A study that has something to show in every kind of plot."""
    return cv.Study(
        events,
        methods(),
        split=cv.KFold(2, test=0.3, repeats=2),
        search=cv.Search(2),
        fold_scan=[2, 3],
        learning_curve=[0.3, 1],
    )


@pytest.fixture(scope="session")
def result(every_plot, tmp_path_factory):
    return run_once(every_plot, "every_plot", tmp_path_factory)


@pytest.fixture(scope="session")
def no_test_set(events, tmp_path_factory):
    study = cv.Study(events, methods(), split=cv.KFold(2, test=0), search=cv.Search(1))
    return run_once(study, "no_test_set", tmp_path_factory)
