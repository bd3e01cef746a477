"""Each estimator against scikit-learn, a case worked out by hand, or a known Bayes error."""

import numpy as np
import pytest
from helpers import blob_events, stock_scores
from scipy.special import expit, logit
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import GridSearchCV, LeaveOneOut, PredefinedSplit, cross_val_predict, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import SVC

import tmvacv as cv
from tmvacv.stages.scans import recommended_k
from tmvacv.stats.bootstrap import bootstrap_estimates
from tmvacv.stats.losses import zero_one
from tmvacv.stats.resampling import cross_validated_error, instability, training_variance
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Estimate

TOY = cv.toys.Gaussians(2, distance=1.5)
FISHER = {"fisher": cv.Method("Fisher")}


def svm(**keywords):
    return cv.SVM(VarTransform="None", Tol=1e-4, MaxIter=50000, **keywords)


def libsvm(**keywords):
    return SVC(class_weight="balanced", tol=1e-6, **keywords)


def run(events, methods, tmp_path, **keywords):
    study = cv.Study(events, methods, **keywords)
    return study.folds, study.run(tmp_path / "run", report=False, workers=2)


def test_hold_out_and_its_swap_agree_with_libsvm(tmp_path):
    events = TOY.draw(400)
    folds, result = run(events, {"svm": svm(Gamma=0.5)}, tmp_path, split=cv.HoldOut())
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
    _, result = run(events, {"svm": svm(Gamma=0.5)}, tmp_path, split=cv.LeaveOneOut(test=0))
    assert "61 fits to do" in capfd.readouterr().err
    margin = cross_val_predict(libsvm(gamma=0.5), events.x, events.label, cv=LeaveOneOut(), method="decision_function")
    np.testing.assert_allclose(result.scores["svm"], expit(margin), atol=0.01)
    assert result["svm"].validation["error_rate"]["value"] == pytest.approx(np.mean((margin > 0) != events.label))
    whole = libsvm(gamma=0.5).fit(events.x, events.label).decision_function(events.x)
    np.testing.assert_allclose(result["svm"].average.predict(events.x), expit(whole), atol=2e-3)
    assert result["svm"].overtraining["overtrained"] is None


def test_bootstrap_agrees_with_libsvm_and_sees_through_memorised_noise(tmp_path):
    events = cv.toys.Gaussians(4, distance=0).draw(160)
    x, y = events.x, events.label
    methods = {
        "svm": svm(Gamma=1, C=3),
        "memory": cv.BDT(NTrees=1, MaxDepth=50, MinNodeSize=1e-3, nCuts=-1, BoostType="Grad"),
    }
    folds, result = run(events, methods, tmp_path, split=cv.Bootstrap(25, test=0))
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


def test_bootstrap_formulas_by_hand():
    # The model on all events misses the last of four. One replica misses events 0 and 3, and lacked
    # 0 and 2; the other misses none, and lacked 1 and 2.
    whole = Scored(np.array([1.0, 1, -1, 1]), np.array([1, 1, 0, 0]), np.array([1.0, 1, 3, 1]), SCALES["signed"])
    replicas = [
        (np.array([-1.0, 1, -1, 1]), np.array([1, 0, 1, 0])),
        (np.array([1.0, 1, -1, -1]), np.array([0, 1, 1, 0])),
    ]
    found = {name: estimate.value for name, estimate in bootstrap_estimates(whole, replicas, zero_one).items()}
    rate = (0.25 - 0.125) / (0.5 - 0.125)
    weight = 0.632 / (1 - 0.368 * rate)
    assert found == pytest.approx(
        {
            "training": 0.125,
            "plain": 0.1875,
            "leave_one_out": 0.25,
            "point632": 0.204,
            "point632_plus": (1 - weight) * 0.125 + weight * 0.25,
        }
    )


def test_one_nearest_neighbour_on_noise_gives_the_textbook_values():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(2000, 3)), np.arange(2000) % 2

    def replica():
        rows = random.integers(2000, size=2000)
        return KNeighborsClassifier(1).fit(x[rows], y[rows]).predict(x), ~np.isin(np.arange(2000), rows)

    estimates = bootstrap_estimates(
        Scored(y, y, np.ones(2000), SCALES["probability"]), (replica() for _ in range(30)), zero_one
    )
    assert [estimate.value for estimate in estimates.values()] == pytest.approx([0, 0.184, 0.5, 0.316, 0.5], abs=0.03)


GRID = {"C": [0.3, 10], "gamma": [0.1, 1, 10]}


def tuned_svm():
    return {"svm": svm(C=cv.Choice(GRID["C"]), Gamma=cv.Choice(GRID["gamma"]))}


def test_nested_cross_validation_agrees_with_scikit_learn(tmp_path, capfd):
    events = cv.toys.Checkerboard(2, smear=0.3).draw(240)
    folds, result = run(events, tuned_svm(), tmp_path, split=cv.KFold(3, test=0), search=cv.Search(nested=True))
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


@pytest.mark.parametrize("select", ["per_fold", "averaged"])
def test_ways_to_choose_parameters(select, tmp_path):
    events = cv.toys.Checkerboard(2, smear=0.35).draw(160, seed=2)
    methods = {"svm": svm(Gamma=cv.Range(0.01, 100, log=True))}
    search = cv.Search(5, sampler="grid", select=select)
    folds, result = run(events, methods, tmp_path, split=cv.KFold(4, test=0), search=search, refit=True)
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


@pytest.fixture(scope="module")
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
    return events, study.folds, study.run(tmp_path_factory.mktemp("broad") / "run", report=False, workers=2, quiet=True)


def lda_aucs(events, parts):
    fits = [LinearDiscriminantAnalysis().fit(events.x[part.train], events.label[part.train]) for part in parts]
    return [
        roc_auc_score(events.label[p.validation], f.decision_function(events.x[p.validation]))
        for f, p in zip(fits, parts, strict=True)
    ]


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


def test_ways_to_average(broad):
    events, folds, result = broad
    method, x, y = result["bayes"], events.x[folds.test], events.label[folds.test]
    members = np.array([stock_scores(member.path, member.variables, x) for member in method.members])
    weighted = np.average(members, axis=0, weights=logit(method.validation["auc"]["folds"]))
    np.testing.assert_allclose(stock_scores(method.average.path, method.average.variables, x), weighted, atol=1e-9)
    ways = {
        "mean": members.mean(0),
        "weighted": weighted,
        "margin": logit(members).mean(0),
        "median": np.median(members, 0),
    }
    for way, scores in ways.items():
        assert method.summary["averaging"][way]["auc"]["value"] == pytest.approx(roc_auc_score(y, scores), abs=2e-5)
    assert method.test["average"]["mean_score"]["value"] == pytest.approx(weighted.mean())


def test_methods_are_ranked_and_compared_in_pairs(broad):
    result = broad[2]
    pairs = {frozenset([pair["better"], pair["worse"]]): pair for pair in result.summary["comparison"]["pairs"]}
    twins, apart = pairs[frozenset(["fisher", "ld"])]["validation"], pairs[frozenset(["fisher", "knn"])]["validation"]
    assert result.ranking[-1] == "knn" and len(pairs) == 6
    # Fisher and LD put the events in one order, so their errors cancel.
    assert abs(twins["value"]) < 1e-12 and (twins["error"], twins["no_error"]) == (None, "no spread")
    assert apart["significant"] and apart["optimistic"] and not twins["significant"] and not twins["optimistic"]
    assert "not significant" in str(result)
    assert any(
        warning.startswith("knn: the optimum is on the edge of its range for nkNN = 3") for warning in result.warnings
    )


def test_scans_agree_with_scikit_learn(broad):
    events, folds, result = broad
    summary = result["fisher"].summary
    for point in summary["fold_scan"]["points"]:
        parts = cv.KFold(point["k"]).realise(events, 1).parts
        assert point["value"] == pytest.approx(np.mean(lda_aucs(events, parts)), abs=2e-4)
    small, whole = summary["learning_curve"]
    assert (small["training_events"], whole["training_events"]) == (43, 2133)
    assert whole["validation"]["auc"]["value"] == pytest.approx(np.mean(lda_aucs(events, folds.parts[:3])), abs=2e-4)
    assert small["validation"]["auc"]["value"] < whole["validation"]["auc"]["value"]
    assert all(
        p["training"]["auc"]["value"] > p["validation"]["auc"]["value"] + 0.08
        for p in result["knn"].summary["learning_curve"]
    )
    assert any(warning.startswith("learning_curve leaves out 0.001") for warning in result.warnings)


@pytest.mark.parametrize(("shortfall", "expected"), [(0.001, 2), (0.009, 3), (0.019, 5), (0.2, 10)])
def test_recommended_k_loses_under_half_an_error(shortfall, expected):
    points = [{"k": k, "value": 0.9 - shortfall / (k - 1), "error": 0.01} for k in (2, 3, 5, 10)]
    assert (
        recommended_k(points, True) == recommended_k([p | {"value": 1 - p["value"]} for p in points], False) == expected
    )


def test_importance_is_the_closed_form(broad):
    from scipy.stats import norm

    # Shuffling one of the two inputs halves the classes' distance, and widens both by that input's class spread.
    shuffled = norm.cdf(1.5 / np.sqrt(2) / np.sqrt(2 * (2 + 1.5**2 / 8)))
    importance = broad[2]["fisher"].summary["importance"]
    assert [importance[name]["value"] for name in ("x0", "x1")] == pytest.approx(
        [TOY.bayes_auc - shuffled] * 2, abs=0.03
    )
    assert abs(importance["x2"]["value"]) < 0.002 and len(importance["x0"]["folds"]) == 3


def test_spectator_ties(broad):
    events, folds, result = broad
    ties, rows = result["fisher"].summary["spectators"], folds.pool[events.label[folds.pool] == 1]
    rho = np.corrcoef(result.scores["fisher"][rows], events.spectators["tied"][rows])[0, 1]
    assert ties["tied"]["signal"]["correlation"]["value"] == pytest.approx(rho)
    assert ties["tied"]["signal"]["correlation"]["error"] == pytest.approx((1 - rho**2) / np.sqrt(len(rows)), rel=0.15)
    assert ties["tied"]["signal"]["sculpting"]["pvalue"] < 0.001 < 0.01 < ties["free"]["signal"]["sculpting"]["pvalue"]
    # A cut keeps the middle of this spectator: no linear correlation, and still sculpted.
    assert abs(ties["folded"]["signal"]["correlation"]["value"]) < 0.1
    assert ties["folded"]["signal"]["sculpting"]["pvalue"] < 0.001


def test_criteria_appear_only_where_they_mean_something(broad):
    events, folds, result = broad
    assert result["knn"].summary["criteria"] == {}
    assert set(result["ld"].summary["criteria"]) == {"vc_bound", "effective_events"}
    assert TOY.bayes_error + 0.1 < result["ld"].summary["criteria"]["vc_bound"] < 0.45
    method = result["bayes"]
    rows = folds.parts[method.summary["best_member"]].train
    p = method.best.predict(events.x[rows])
    deviance = -2 * np.log(np.where(events.label[rows], p, 1 - p)).sum()
    assert method.summary["criteria"]["aic"] == pytest.approx(deviance + 24, rel=2e-3)
    assert method.summary["criteria"]["bic"] == pytest.approx(deviance + 12 * np.log(len(rows)), rel=2e-3)


def test_criteria_by_hand():
    assert cv.stats.log_likelihood([1, 0], [0.8, 0.4], [5, 5]) == pytest.approx((np.log(0.8 * 0.6), 2))
    assert cv.stats.log_likelihood([1, 0], [0.5, 0.5], [3, 1]) == pytest.approx((1.6 * np.log(0.5), 1.6))
    assert (cv.stats.aic(-10, 3), cv.stats.bic(-10, 3, np.e**2)) == pytest.approx((26, 26))
    assert cv.stats.vc_bound(0.1, 3, 1000) == pytest.approx(0.1 + np.sqrt((3 * 7.50229 + 4.38203) / 1000), abs=1e-6)


def test_error_formula_by_hand():
    influences, trained = np.array([[9, 0.1, 0], [0.3, 9, 0], [0.1, 0.1, 9]]), ~np.eye(3, dtype=bool)
    assert training_variance(influences, trained, 3) == pytest.approx(2 * 0.02)
    estimate = Estimate(0.8, np.array([0.3, 0.4]))
    assert [cross_validated_error(estimate, instability(estimate, v1)) ** 2 for v1 in (0.04, 7)] == pytest.approx(
        [0.33, 0.5]
    )
    assert cross_validated_error(estimate, 0, np.array([0, 0, 9.0])) == pytest.approx(3)
    assert cross_validated_error(estimate, 0, np.array([0, 0, 2.0])) == pytest.approx(0.5)


@pytest.mark.parametrize(
    "toy", [cv.toys.Checkerboard(), cv.toys.Checkerboard(2, smear=0.4), cv.toys.Gaussians(5)], ids=str
)
def test_bayes_limits_are_what_the_true_probability_reaches(toy):
    events = toy.draw(300_000)
    p = toy.probability(events.x)
    assert np.mean((p > 0.5) != events.label) == pytest.approx(toy.bayes_error, abs=0.003)
    assert roc_auc_score(events.label, p) == pytest.approx(toy.bayes_auc, abs=0.003)
    near = np.abs(p - 0.7) < 0.05
    assert events.label[near].mean() == pytest.approx(p[near].mean(), abs=0.015)


def test_a_loss_or_a_users_metric_steers_the_search(tmp_path):
    events, methods = blob_events(300), {"bdt": cv.BDT(BoostType="Grad", NTrees=cv.Choice(3, 100), MinNodeSize=1)}
    spread = cv.Metric("spread", lambda label, score, weight: score.std(), maximize=True)
    for metric, trees in (("binomial_loss", 3), (spread, 100)):
        study = cv.Study(events, methods, split=cv.KFold(2), search=cv.Search(metric=metric), importance=False)
        assert study.run(tmp_path, report=False, overwrite=True)["bdt"].parameters["NTrees"] == trees


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        (
            {"search": cv.Search(metric="hinge_loss")},
            "methods.fisher: its score is a discriminant, which has no hinge_loss",
        ),
        ({"search": cv.Search(nested=True), "split": cv.KFold(2)}, "search.nested: needs a KFold split"),
        ({"search": cv.Search(select="per_fold"), "split": cv.Bootstrap(5)}, "search.select"),
        *(
            ({"search": cv.Search(prune=True), "split": split}, "search.prune: needs a KFold or Bootstrap split")
            for split in (cv.KFold(2), cv.HoldOut(), cv.LeaveOneOut(), cv.Bootstrap(2))
        ),
        ({"fold_scan": [5]}, "at least two"),
        ({"learning_curve": [50]}, "learning_curve: must be at most 1"),
    ],
)
def test_impossible_wishes_are_refused(keywords, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Study(blob_events(), FISHER, **keywords)


def test_a_working_point_with_too_few_events_is_pointed_out():
    study = cv.Study(blob_events(), FISHER, search=cv.Search(metric="signal_efficiency@0.01"))
    assert "rests on 0.5 effective events" in study.warnings[0]


def test_physical_priors_give_the_bayes_error_of_unequal_classes(tmp_path):
    from scipy.stats import norm

    drawn = TOY.draw(4000)
    events = cv.Events.from_arrays(drawn.x + 5, drawn.label, weight=np.where(drawn.label, 1, 9), balance=False)
    methods = FISHER | {"ld": cv.Method("LD"), "bdt": cv.BDT(NTrees=cv.Choice(20, 30), BoostType="Grad", Shrinkage=0.3)}
    methods |= {"bayes": cv.Method("Likelihood"), "mlp": cv.MLP(NCycles=30), "knn": cv.Method("KNN", nkNN=80)}
    _, result = run(
        events, methods, tmp_path, split=cv.KFold(3, repeats=2), search=cv.Search(nested=True), importance=False
    )
    cut = np.log(9) / 1.5
    bayes = 0.1 * norm.cdf(cut - 0.75) + 0.9 * norm.sf(cut + 0.75)
    for name in set(methods) - {"bayes"}:
        assert result[name].validation["error_rate"]["value"] == pytest.approx(bayes, abs=0.012), name
        assert len(result[name].summary["nested"]["auc"]["folds"]) == 3
    assert "error_rate" not in result["bayes"].validation


def test_rulefit_gets_its_classes_mixed(tmp_path):
    # It validates on the last events, which would all be background.
    methods = {"rules": cv.Method("RuleFit", "nTrees=10:GDTau=0.5:GDNSteps=500")}
    _, result = run(TOY.draw(900), methods, tmp_path, split=cv.KFold(3))
    assert min(result["rules"].validation["auc"]["folds"]) > 0.78
