"""Studies on Gaussians with a known Bayes limit, and scikit-learn's counterparts."""

import numpy as np
import pytest
from helpers import run_once
from scipy.special import expit
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.svm import SVC

import tmvacv as cv

TOY = cv.toys.Gaussians(2, distance=1.5)
FISHER = {"fisher": cv.Method("Fisher")}


def svm(**keywords):
    return cv.SVM(VarTransform="None", Tol=1e-4, MaxIter=50000, **keywords)


def libsvm(**keywords):
    return SVC(class_weight="balanced", tol=1e-6, **keywords)


def folds_and_result(events, methods, tmp_path, **keywords):
    study = cv.Study(events, methods, importance=False, **keywords)
    return study.folds, study.run(tmp_path / "run", report=False, workers=2)


@pytest.fixture(scope="session")
def broad(tmp_path_factory):
    """One repeated k-fold study with everything switched on. The third variable is noise."""
    drawn, random = TOY.draw(4000), np.random.default_rng(9)
    x = np.column_stack([drawn.x + np.array([40, -7]), random.normal(size=4000)])
    spectators = {
        "tied": drawn.x[:, 0],
        "free": random.normal(size=4000),
        "folded": random.choice([-1, 1], 4000) * expit(-drawn.x.sum(axis=1)),
    }
    events = cv.Events.from_arrays(x, drawn.label, spectators=spectators)
    methods = FISHER | {
        "ld": cv.Method("LD"),
        "knn": cv.Method("KNN", nkNN=cv.Range(1, 3)),
        "bayes": cv.Method("Likelihood", free_parameters=12),
    }
    mine = cv.Metric("mean_score", lambda label, score, weight: np.average(score, weights=weight), maximize=True)
    study = cv.Study(
        events,
        methods,
        split=cv.KFold(3, repeats=2),
        average="weighted",
        metrics=[mine],
        fold_scan=[2, 4],
        learning_curve=[0.001, 0.02, 1],
    )
    return events, study.folds, run_once(study, "broad", tmp_path_factory)


def lda_aucs(events, parts):
    fits = [LinearDiscriminantAnalysis().fit(events.x[part.train], events.label[part.train]) for part in parts]
    return [
        roc_auc_score(events.label[p.validation], f.decision_function(events.x[p.validation]))
        for f, p in zip(fits, parts, strict=True)
    ]
