"""What a study says of its trained models, and what one bad fold or one bad point of a scan may cost."""

import numpy as np
import pytest
from shared.studies import quiet_run

import tmvacv as cv

SOUND = cv.SVM(engine="fast")
TREES = {"engine": "fast", "BoostType": "Grad", "NTrees": 5}


def said(result, name):
    return " ".join(warning for warning in result.warnings if warning.startswith(f"{name}: "))


@pytest.fixture(scope="module")
def even(tmp_path_factory):
    methods = {
        "sound": SOUND,
        "flat_svm": cv.SVM(engine="fast", C=1e-6, Tol=1e-9),
        "flat_bdt": cv.BDT(**TREES, Shrinkage=1e-5),
        "weak": cv.SVM(engine="fast", Kernel="MultiGauss", GammaList=[0, 0, 0.1]),
        "small_bag": cv.BDT(**TREES, UseBaggedBoost=True, BaggedSampleFraction=0.05, MinNodeSize=20),
    }
    drawn = cv.toys.Gaussians(2).draw(900)
    weak = np.random.default_rng(5).random(900) + 0.035 * drawn.label
    events = cv.Events.from_arrays(np.column_stack([drawn.x, weak]), drawn.label)
    split = cv.KFold(3, test=0.3)
    return quiet_run(events, methods, tmp_path_factory.mktemp("even"), split=split, learning_curve=[0.025, 1])


@pytest.fixture(scope="module")
def uneven(tmp_path_factory):
    """In fold 0 of five, the classes have changed places."""
    drawn, ids = cv.toys.Gaussians(2, distance=2.5).draw(600), np.arange(600)
    events = cv.Events.from_arrays(drawn.x, np.where(ids % 5, drawn.label, 1 - drawn.label), event_id=ids)
    return quiet_run(events, {"m": SOUND}, tmp_path_factory.mktemp("uneven"), split=cv.KFold(5), average="weighted")


def test_a_sound_model_gets_no_warning(even):
    assert said(even, "sound") == ""


def test_a_nearly_constant_score_is_pointed_out_with_a_remedy_for_its_kind(even):
    for name, remedy in (("flat_svm", "try VarTransform=G"), ("flat_bdt", "check the inputs")):
        assert even.scores[name].std() < 0.02
        assert "is nearly constant" in said(even, name) and remedy in said(even, name)


def test_an_auc_within_two_errors_of_a_half_is_no_better_than_chance(even):
    assert even["weak"].validation["auc"]["value"] > 0.5
    assert "no better than chance" in said(even, "weak")


def test_a_member_that_went_wrong_is_named(uneven):
    assert f"member 0 went wrong (AUC {uneven['m'].validation['auc']['folds'][0]:.3f})" in said(uneven, "m")


def test_folds_that_scatter_beyond_their_errors_set_the_error(uneven):
    auc = uneven["m"].validation["auc"]
    assert auc["error"] == pytest.approx(np.std(auc["folds"], ddof=1) / np.sqrt(5))


def test_a_member_below_chance_gets_no_negative_share_of_a_weighted_average(uneven):
    first, *others = uneven["m"].summary["member_weights"]
    assert 0 < first < 0.01 * min(others)


def test_an_overtraining_test_on_few_events_is_called_rough(uneven):
    sizes = np.bincount(uneven.scores["label"][uneven.scores["is_test"]])
    side = ("background", "signal")[sizes.argmin()]
    assert f"the overtraining test has only {sizes.min()} effective {side} events" in said(uneven, "m")


def test_a_working_point_that_the_folds_cannot_resolve_is_not_reported(even):
    """A fold has 105 background events: one passes at 0.01, and thirty at 0.3."""
    for figures in (even["sound"].validation, even["sound"].test["average"]):
        assert "signal_efficiency@0.01" not in figures and "signal_efficiency@0.3" in figures


def test_a_point_of_a_scan_that_cannot_train_costs_only_itself(even):
    assert "learning_curve leaves out 0.025: " in said(even, "small_bag")
    for name, fractions in (("small_bag", [1]), ("sound", [0.025, 1])):
        assert [point["fraction"] for point in even[name].summary["learning_curve"]] == fractions
