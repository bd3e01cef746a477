"""A run with `average: margin` and each kind of forest."""

import numpy as np
import pytest
from helpers import blobs, run_once

import tmvacv as cv

GRAD = {"BoostType": "Grad", "NTrees": 12, "Shrinkage": 0.3}
METHODS = {
    "grad": cv.BDT(**GRAD, engine="fast"),
    "stock": cv.BDT(**GRAD),
    "ada": cv.BDT(NTrees=12, engine="fast"),
    "real": cv.BDT(NTrees=12, BoostType="RealAdaBoost"),
    "xgb": cv.Method("XGBoost", n_estimators=12, max_depth=3),
    "normalised": cv.BDT(**GRAD, VarTransform="N"),
    "gaussian": cv.BDT(**GRAD, VarTransform="G", engine="fast"),
}
PLAIN = [name for name, method in METHODS.items() if "VarTransform" not in method.options]


@pytest.fixture(scope="session")
def forests(tmp_path_factory):
    x, label, weight = blobs(600, signal=0.3)
    x[::10, 0] = np.nan
    events = cv.Events.from_arrays(x, label, weight=weight, variables=["a", "b[0]", "c := c/2"], missing=-9)
    study = cv.Study(events, METHODS, split=cv.KFold(3), average="margin", importance=False)
    return events, run_once(study, "forests", tmp_path_factory)
