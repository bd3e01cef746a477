"""Nested cross-validation against scikit-learn and a known Bayes error."""

import numpy as np
import pytest
from shared.gaussians import FISHER, TOY, folds_and_result, libsvm, svm
from sklearn.model_selection import GridSearchCV, PredefinedSplit

import tmvacv as cv

pytestmark = pytest.mark.slow


GRID = {"C": [0.3, 10], "gamma": [0.1, 1, 10]}


def tuned_svm():
    return {"svm": svm(C=cv.Choice(GRID["C"]), Gamma=cv.Choice(GRID["gamma"]))}


def test_nested_cross_validation_agrees_with_scikit_learn(tmp_path, capfd):
    events = cv.toys.Checkerboard(2, smear=0.3).draw(240)
    folds, result = folds_and_result(
        events, tuned_svm(), tmp_path, split=cv.KFold(3, test=0), search=cv.Search(nested=True)
    )
    assert "57 fits done" in capfd.readouterr().err
    expected = []
    for part in folds.parts:
        inner = GridSearchCV(libsvm(), GRID, scoring="roc_auc", cv=PredefinedSplit(folds.fold[part.train]))
        inner.fit(events.x[part.train], events.label[part.train])
        expected.append(inner.score(events.x[part.validation], events.label[part.validation]))
    nested, plain = result["svm"].summary["nested"]["auc"], result["svm"].validation["auc"]
    assert nested["folds"] == pytest.approx(expected, abs=2e-3)
    whole = GridSearchCV(libsvm(), GRID, scoring="roc_auc", cv=PredefinedSplit(folds.fold)).fit(events.x, events.label)
    assert plain["value"] == pytest.approx(whole.best_score_, abs=1e-3)
    assert plain["optimistic"] and not nested["optimistic"]


def test_physical_priors_give_the_bayes_error_of_unequal_classes(tmp_path):
    from scipy.stats import norm

    drawn = TOY.draw(4000)
    events = cv.Events.from_arrays(drawn.x + 5, drawn.label, weight=np.where(drawn.label, 1, 9), balance=False)
    methods = FISHER | {"ld": cv.Method("LD"), "bdt": cv.BDT(NTrees=cv.Choice(20, 30), BoostType="Grad", Shrinkage=0.3)}
    methods |= {"bayes": cv.Method("Likelihood"), "mlp": cv.MLP(NCycles=30), "knn": cv.Method("KNN", nkNN=80)}
    _, result = folds_and_result(events, methods, tmp_path, split=cv.KFold(3, repeats=2), search=cv.Search(nested=True))
    cut = np.log(9) / 1.5
    bayes = 0.1 * norm.cdf(cut - 0.75) + 0.9 * norm.sf(cut + 0.75)
    for name in set(methods) - {"bayes"}:
        assert result[name].validation["error_rate"]["value"] == pytest.approx(bayes, abs=0.012), name
        assert len(result[name].summary["nested"]["auc"]["folds"]) == 3
    assert "error_rate" not in result["bayes"].validation
