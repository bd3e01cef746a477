"""The bootstrap's error rates against libsvm."""

import numpy as np
import pytest
from shared.gaussians import folds_and_result, svm
from sklearn.svm import SVC

import tmvacv as cv


@pytest.mark.slow
def test_bootstrap_agrees_with_libsvm_and_sees_through_memorised_noise(tmp_path):
    events = cv.toys.Gaussians(4, distance=0).draw(160)
    x, y = events.x, events.label
    methods = {
        "svm": svm(Gamma=1, C=3),
        "memory": cv.BDT(NTrees=1, MaxDepth=50, MinNodeSize=1e-3, nCuts=-1, BoostType="Grad"),
    }
    folds, result = folds_and_result(events, methods, tmp_path, split=cv.Bootstrap(25, test=0))
    counts = np.array([np.bincount(part.train, minlength=160) for part in folds.parts])
    assert (counts[:, y == 1].sum(axis=1) == 80).all() and (counts.sum(axis=1) == 160).all()
    wrong = np.array(
        [
            SVC(gamma=1, C=3).fit(x[c > 0], y[c > 0], sample_weight=c[c > 0] * (c > 0).sum() / 160).predict(x) != y
            for c in counts
        ]
    )
    ours = result["svm"].summary["bootstrap"]["error_rate"]
    assert ours["plain"] == pytest.approx(wrong.mean(), abs=0.002)
    assert ours["leave_one_out"] == pytest.approx(
        np.mean((wrong * (counts == 0)).sum(0) / (counts == 0).sum(0)), abs=0.004
    )
    assert ours["training"] == pytest.approx(np.mean(SVC(gamma=1, C=3).fit(x, y).predict(x) != y), abs=0.007)
    memory = result["memory"].summary["bootstrap"]["error_rate"]
    assert memory["point632"] < 0.42 < memory["point632_plus"] < 0.58
    assert result["memory"].overtraining["overtrained"]
