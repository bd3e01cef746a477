"""The search, mostly on a function whose optimum is known."""

import asyncio
import math

import numpy as np
import pytest
from helpers import blob_events

import tmvacv as cv
from tmvacv.methods.space import Space
from tmvacv.training.samplers import count_trials, run_search
from tmvacv.training.search import Trial, averaged_point, best_trial


def test_a_loss_or_a_users_metric_steers_the_search(tmp_path):
    events, methods = blob_events(300), {"bdt": cv.BDT(BoostType="Grad", NTrees=cv.Choice(3, 100), MinNodeSize=1)}
    spread = cv.Metric("spread", lambda label, score, weight: score.std(), maximize=True)
    for metric, trees in (("binomial_loss", 3), (spread, 100)):
        study = cv.Study(events, methods, split=cv.KFold(2), search=cv.Search(metric=metric), importance=False)
        assert study.run(tmp_path, report=False, overwrite=True)["bdt"].parameters["NTrees"] == trees


SVM = cv.SVM(C=cv.Range(0.01, 100, log=True), Gamma=cv.Range(0.01, 100, log=True))


def distance(point):
    return math.hypot(math.log10(point["C"] / 20), math.log10(point.get("Gamma", 1) / 0.1))


def search(method, objective=distance, seed=1, **keywords):
    space, spec = Space(method, blob_events(50)), cv.Search(metric="error_rate", **keywords)

    async def validate(points, first):
        return [
            Trial(point, (value,)) if (value := objective(point)) is not None else Trial(point, failure="x")
            for point in points
        ]

    trials = asyncio.run(run_search(space, spec, validate, seed))
    assert len(trials) == count_trials(space, spec)
    return trials, trials[best_trial(trials, spec)]


def test_tpe_gets_nearer_than_random_sampling():
    reached = {
        sampler: np.mean([search(SVM, seed=seed, trials=48, sampler=sampler)[1].value for seed in range(8)])
        for sampler in ("tpe", "random")
    }
    assert reached["tpe"] < 0.6 * reached["random"]


@pytest.mark.parametrize("sampler", ["tpe", "random"])
def test_a_longer_search_starts_with_the_same_trials(sampler):
    assert search(SVM, trials=14, sampler=sampler)[0] == search(SVM, trials=21, sampler=sampler)[0][:14]


def test_failed_trials_are_passed_over():
    trials, best = search(SVM, lambda point: None if point["C"] > 1 else distance(point), trials=30)
    assert any(trial.failure for trial in trials) and best.point["C"] <= 1


def test_grid_is_as_fine_as_the_trials_allow():
    trials, _ = search(SVM, trials=30, sampler="grid")
    values = [0.01, 0.1, 1, 10, 100]
    assert [trial.point for trial in trials] == [{"C": c, "Gamma": g} for c in values for g in values]
    with pytest.raises(cv.InputError, match="needs more than 3 trials"):
        search(SVM, trials=3, sampler="grid")


def test_small_space_is_tried_whole_and_without_idle_options():
    method = cv.SVM(Kernel=cv.Choice("RBF", "Polynomial"), Gamma=cv.Range(0.1, 0.3, step=0.1), Order=cv.Range(2, 3))
    assert [trial.point for trial in search(method, lambda point: 0.0)[0]] == [
        *({"Kernel": "RBF", "Gamma": gamma} for gamma in (0.1, 0.2, 0.3)),
        *({"Kernel": "Polynomial", "Order": order} for order in (2, 3)),
    ]


def test_each_gamma_and_each_layer_is_its_own_axis():
    point = search(cv.SVM(Kernel="MultiGauss", GammaList=cv.Range(0.1, 9)), lambda p: 0.0, trials=3)[0][2].point
    assert len(set(point.values())) == 3
    space = Space(cv.MLP(HiddenLayers=[cv.Range(5, 50), "N"]), blob_events(50))
    assert space.setting({"HiddenLayers[0]": 7}).options["HiddenLayers"] == "7,N"


def test_optima_average_geometrically_on_log_ranges_and_by_the_mode_for_choices():
    method = cv.SVM(Kernel=cv.Choice("RBF", "Polynomial"), C=cv.Range(0.1, 100, log=True), Order=cv.Range(1, 9))
    optima = [
        {"Kernel": "Polynomial", "C": 1, "Order": 2},
        {"Kernel": "RBF", "C": 4},
        {"Kernel": "Polynomial", "C": 16, "Order": 8},
    ]
    assert averaged_point(Space(method, blob_events(50)), optima) == {"Kernel": "Polynomial", "C": 4, "Order": 5}
