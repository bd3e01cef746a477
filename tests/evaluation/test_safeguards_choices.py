"""The test set chooses nothing, and a figure is marked if something was chosen on its events."""

import numpy as np
import pytest
from shared.studies import quiet_run

import tmvacv as cv
from tmvacv.stats.metrics.registry import built_in
from tmvacv.stats.scored import Scored

METRIC = "significance@10"


@pytest.fixture(scope="module")
def light_and_heavy(tmp_path_factory):
    """Two studies that differ only in the weights of the reserved background.

    With little background s/√(b + 10) asks for a loose cut, and with much for a tight one. The input `tight` has a
    pure tail of signal, and `loose` one of background.
    """
    random, label = np.random.default_rng(0), np.arange(900) // 450
    tight, loose = (3 * (random.random(900) < 0.5) * shift for shift in (label, label - 1))
    x = np.column_stack([tight, loose]) + random.normal(0, 0.7, (900, 2))
    methods = {
        "tight": cv.SVM(engine="fast", Kernel="MultiGauss", GammaList=[1, 0]),
        "loose": cv.SVM(engine="fast", Kernel="MultiGauss", GammaList=[0, 1]),
        "tuned": cv.SVM(engine="fast", Kernel="MultiGauss", GammaList=cv.Choice("1,0", "0,1")),
        "staged": cv.SVM(engine="fast", C=cv.Choice(0.1, 1)),
    }

    def study(weight):
        events = cv.Events.from_arrays(x, label, weight=weight, event_id=np.arange(900))
        settings = {"split": cv.KFold(3), "search": cv.Search(metric=METRIC), "fold_scan": [2, 3]}
        return quiet_run(events, methods, tmp_path_factory.mktemp("weights"), **settings)

    light = study(np.full(900, 0.02))
    return light, study(np.where(light.scores["is_test"] & (label == 0), 1000, 0.02))


CHOICES = {
    "options": lambda method: method.summary["search"],
    "best member": lambda method: method.summary["best_member"],
    "cut": lambda method: method.validation[METRIC]["cut"],
}


@pytest.mark.parametrize("choice", CHOICES)
def test_the_weights_of_the_test_events_choose_nothing(choice, light_and_heavy):
    light, heavy = ({name: CHOICES[choice](method) for name, method in result.items()} for result in light_and_heavy)
    assert light == heavy


def test_the_weights_of_the_test_events_do_not_rank_the_methods(light_and_heavy):
    light, heavy = light_and_heavy

    def best_with_the_true_yields(result, name):
        scores = result.scores
        events = Scored(scores[name], scores["label"], scores["weight"])
        return built_in(METRIC).value(events.only(~scores["is_test"]).expecting(yields=events.sums))

    for result, better, worse in ((light, "loose", "tight"), (heavy, "tight", "loose")):
        assert best_with_the_true_yields(result, better) > best_with_the_true_yields(result, worse)
    assert light.ranking == heavy.ranking


def test_a_fold_scan_leaves_the_test_events_out(light_and_heavy):
    result = light_and_heavy[0]
    points, pool = result["tight"].summary["fold_scan"]["points"], np.sum(~result.scores["is_test"])
    assert [point["training_events"] for point in points] == [round(pool / 2), round(pool * 2 / 3)]


def test_the_test_set_is_measured_at_the_cut_of_the_validation_events(light_and_heavy):
    result = light_and_heavy[0]
    method, scores = result["tight"], result.scores
    passes = scores["tight_average"] >= method.validation[METRIC]["cut"]
    s, b = (0.02 * 450 * passes[scores["is_test"] & (scores["label"] == label)].mean() for label in (1, 0))
    assert method.test["average"][METRIC]["value"] == pytest.approx(s / np.sqrt(b + 10))


def test_a_figure_is_optimistic_if_its_options_or_its_cut_were_chosen_on_its_events(light_and_heavy):
    result = light_and_heavy[0]
    marked = {(name, key) for name in result for key in ("auc", METRIC) if result[name].validation[key]["optimistic"]}
    assert marked == {("tuned", "auc"), ("staged", "auc"), *((name, METRIC) for name in result)}
    assert all(pair["validation"]["optimistic"] for pair in result.summary["comparison"]["pairs"])


def test_a_nested_search_ranks_the_methods_by_the_figure_that_tuning_has_not_biased(tmp_path):
    """On noise, the best of several settings beats a fixed one only on the folds that chose it."""
    events = cv.toys.Gaussians(2, distance=0).draw(150, seed=3)
    gammas = cv.Choice(0.3, 3, 30)
    methods = {"tuned": cv.SVM(engine="fast", Gamma=gammas), "fixed": cv.SVM(engine="fast", Gamma=10)}
    result = quiet_run(events, methods, tmp_path, split=cv.KFold(3, test=0), search=cv.Search(nested=True))
    tuned, fixed = result["tuned"].summary, result["fixed"].validation["auc"]["value"]
    assert tuned["nested"]["auc"]["value"] < fixed < tuned["validation"]["auc"]["value"]
    (pair,) = result.summary["comparison"]["pairs"]
    assert result.ranking == ["fixed", "tuned"] and not pair["validation"]["optimistic"]
    assert pair["validation"]["value"] == pytest.approx(fixed - tuned["nested"]["auc"]["value"])
