"""The options that the members get, and members that fail."""

import numpy as np
import pytest
from helpers import blob_events, stock_scores
from runs import STUDY, results, run
from scipy.special import expit
from shared.gaussians import folds_and_result, libsvm, svm
from shared.studies import small_study
from sklearn.model_selection import PredefinedSplit, cross_val_score

import tmvacv as cv


def test_one_failed_member_is_an_error_and_no_smaller_average(tmp_path):
    # Fold 1 holds most events, which leaves its member too few.
    ids = 3 * np.arange(600) + np.where(np.arange(600) < 150, np.arange(600) % 3, 1)
    study = small_study({"m": cv.Method("PDERS", NEventsMin=150)}, blob_events(event_id=ids), cv.KFold(3, test=0))
    with pytest.raises(cv.RunError, match=r"methods.m: the training failed in fold 1: NEventsMin"):
        run(study, tmp_path)
    assert (tmp_path / "logs" / "m.log").read_text().count("FAILED") == 1
    assert not (tmp_path / "models").exists() and not (tmp_path / "summary.json").exists()


def test_a_final_fit_that_fails_after_a_sound_search_is_an_error(study, calm, copy):
    refit = study.with_name("refit.yml")
    refit.write_text(STUDY + "refit: true\n")
    with pytest.raises(cv.RunError, match=r"methods.mlp: the training for .* failed: it passed the time limit"):
        run(refit, copy, time_limit=1e-6)
    assert results(copy) == results(calm)


@pytest.mark.slow
@pytest.mark.parametrize("select", ["per_fold", "averaged"])
def test_ways_to_choose_parameters(select, tmp_path):
    events = cv.toys.Checkerboard(2, smear=0.35).draw(160, seed=2)
    methods = {"svm": svm(Gamma=cv.Range(0.01, 100, log=True))}
    search = cv.Search(5, sampler="grid", select=select)
    folds, result = folds_and_result(events, methods, tmp_path, split=cv.KFold(4, test=0), search=search, refit=True)
    gammas, split = np.logspace(-2, 2, 5), PredefinedSplit(folds.fold)
    table = np.array(
        [cross_val_score(libsvm(gamma=g), events.x, events.label, scoring="roc_auc", cv=split) for g in gammas]
    )
    optima = gammas[table.argmax(axis=0)]
    assert len(set(optima)) > 1
    shared = np.exp(np.log(optima).mean()) if select == "averaged" else gammas[table.mean(axis=1).argmax()]
    method = result["svm"]
    members = [parameters["Gamma"] for parameters in method.summary["member_parameters"]]
    assert members == pytest.approx(optima if select == "per_fold" else [shared] * 4, rel=1e-3)
    average = stock_scores(method.average.path, ["x", "y"], events.x)
    fits = [
        libsvm(gamma=g).fit(events.x[p.train], events.label[p.train]) for g, p in zip(members, folds.parts, strict=True)
    ]
    np.testing.assert_allclose(
        average, np.mean([expit(fit.decision_function(events.x)) for fit in fits], axis=0), atol=2e-3
    )
    refit = libsvm(gamma=shared).fit(events.x, events.label).decision_function(events.x)
    np.testing.assert_allclose(stock_scores(method.refit.path, ["x", "y"], events.x), expit(refit), atol=2e-3)
