"""Small studies, and quiet ways to run them."""

import copy

import numpy as np
from helpers import blob_events, stock_scores

import tmvacv as cv

QUICK = cv.BDT(engine="fast", BoostType="Grad", NTrees=5)
FAST = {"engine": "fast", "BoostType": "Grad", "NTrees": 20, "Shrinkage": 0.3}


def quiet_run(events, methods, folder, *, workers=1, **keywords):
    keywords = {"split": cv.KFold(3), "importance": False} | keywords
    return cv.Study(events, methods, **keywords).run(folder, workers=workers, report=False, quiet=True)


def small_study(methods, events=None, split=None):
    return cv.Study(events or blob_events(300), methods, split=split or cv.HoldOut(), importance=False)


def edited(result):
    return cv.Result(result.directory, copy.deepcopy(result.summary))


def trained(events, directory, report=False, **methods):
    study = cv.Study(events, methods, split=cv.KFold(2), importance=False)
    return study.run(directory, report=report, quiet=True)


def assert_reader_agrees(result, events, tolerance=1e-5):
    test = result.scores["is_test"]
    for name, method in result.items():
        stock = stock_scores(method.average.path, method.average.variables, events.x[test])
        np.testing.assert_allclose(stock, result.scores[f"{name}_average"][test], atol=tolerance, err_msg=name)
