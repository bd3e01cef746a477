"""Hold-out, leave-one-out and k-fold values against scikit-learn and a known Bayes error."""

import numpy as np
import pytest
from scipy.special import expit
from shared.gaussians import TOY, folds_and_result, lda_aucs, libsvm, svm
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import LeaveOneOut, cross_val_predict

import tmvacv as cv

pytestmark = pytest.mark.slow


def test_hold_out_and_its_swap_agree_with_libsvm(tmp_path):
    events = TOY.draw(400)
    folds, result = folds_and_result(events, {"svm": svm(Gamma=0.5)}, tmp_path, split=cv.HoldOut())
    (part,), x, y = folds.parts, events.x, events.label
    assert (len(part.train), len(part.validation), len(folds.test)) == (200, 100, 100)

    def auc(train, rows):
        return roc_auc_score(y[rows], libsvm(gamma=0.5).fit(x[train], y[train]).decision_function(x[rows]))

    method = result["svm"]
    assert method.validation["auc"]["value"] == pytest.approx(auc(part.train, part.validation), abs=1e-3)
    assert method.summary["swap"]["auc"]["value"] == pytest.approx(auc(part.validation, part.train), abs=1e-3)
    assert method.test["average"]["auc"]["value"] == pytest.approx(auc(part.train, folds.test), abs=1e-3)
    np.testing.assert_array_equal(np.flatnonzero(np.isnan(result.scores["svm"])), part.train)
    with pytest.raises(cv.InputError, match='no "routed" model; it has average, best'):
        _ = method.routed


def test_leave_one_out_agrees_with_scikit_learn(tmp_path, capfd):
    events = TOY.draw(60)
    _, result = folds_and_result(events, {"svm": svm(Gamma=0.5)}, tmp_path, split=cv.LeaveOneOut(test=0))
    assert "61 fits to do" in capfd.readouterr().err
    margin = cross_val_predict(libsvm(gamma=0.5), events.x, events.label, cv=LeaveOneOut(), method="decision_function")
    np.testing.assert_allclose(result.scores["svm"], expit(margin), atol=0.01)
    assert result["svm"].validation["error_rate"]["value"] == pytest.approx(np.mean((margin > 0) != events.label))
    whole = libsvm(gamma=0.5).fit(events.x, events.label).decision_function(events.x)
    np.testing.assert_allclose(result["svm"].average.predict(events.x), expit(whole), atol=2e-3)
    assert result["svm"].overtraining["overtrained"] is None


@pytest.mark.parametrize("name", ["fisher", "ld", "bayes"])
def test_baselines_reach_the_bayes_limit(name, broad):
    figures = broad[2][name].validation
    assert figures["error_rate"]["value"] == pytest.approx(TOY.bayes_error, abs=2.5 * figures["error_rate"]["error"])
    assert figures["auc"]["value"] == pytest.approx(TOY.bayes_auc, abs=2.5 * figures["auc"]["error"])
    assert figures["error_rate"]["error"] == pytest.approx(
        np.sqrt(TOY.bayes_error * (1 - TOY.bayes_error) / 3200), rel=0.2
    )


def test_repeated_folds_agree_with_scikit_learn(broad):
    events, folds, result = broad
    assert result["fisher"].validation["auc"]["folds"] == pytest.approx(lda_aucs(events, folds.parts), abs=2e-4)
    assert not np.array_equal(folds.parts[0].validation, folds.parts[3].validation)
    assert (len(result["fisher"].members), result["fisher"].routed.folds) == (6, 3)
