"""What is refused or pointed out before any training."""

import re
import sys

import numpy as np
import pytest
from helpers import blob_events, blobs
from runs import finished
from shared.gaussians import FISHER
from shared.studies import FAST, QUICK, trained
from shared.tables import DATA

import tmvacv as cv


@pytest.mark.slow
def test_an_svm_that_cannot_fit_into_memory_is_refused_before_anything_starts(tmp_path):
    x, label, _ = blobs(100_000)
    np.savez(tmp_path / "events.npz", x=x, label=label)
    script = """
import numpy, resource, tmvacv as cv
resource.setrlimit(resource.RLIMIT_AS, (8 * 10**9, 8 * 10**9))
cv.Study(cv.Events.from_arrays(**numpy.load("events.npz")), {"svm": cv.SVM()}).run("run")
"""
    said = finished([sys.executable, "-c", script], cwd=tmp_path)
    assert re.search(r"methods.svm: TMVA's SVM needs 25 GB .* 64,00\d events.*engine: fast", said.stderr)
    assert not (tmp_path / "run").exists()


def test_too_many_fits_are_refused():
    methods = {"bdt": cv.BDT(AdaBoostBeta=cv.Range(0.1, 1))}
    search = cv.Search(trials=100_000)
    assert cv.Study(blob_events(), methods, split=cv.KFold(10), search=search).fits == {"bdt": 1_000_000}
    with pytest.raises(cv.InputError, match="needs 1,100,000 fits, and the limit is 1,000,000"):
        cv.Study(blob_events(), methods, split=cv.KFold(11), search=search)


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


def test_placeholder_that_squeezes_a_normalised_input_is_pointed_out():
    x = np.column_stack([np.where(DATA["k"] > 6, -999, DATA["b-tag"]), DATA["x"]])
    events = cv.Events.from_arrays(x, DATA["is_signal"], variables=["mass", "x"])
    methods = {"mlp": cv.MLP(), "gaussian": cv.MLP(VarTransform="G"), "bdt": cv.BDT()}
    (warning,) = (text for text in cv.Study(events, methods).warnings if "squeezes" in text)
    assert warning.startswith(f'mlp: VarTransform=N squeezes "mass" (-999 in {(DATA["k"] > 6).sum()} events), as')


@pytest.mark.parametrize("name", ["../x", "weight", "mass", "2b", "a b"])
def test_method_names_that_would_clash_are_refused(name):
    with pytest.raises(cv.InputError, match="methods"):
        cv.Study(blob_events(spectators={"mass": np.ones(600)}), {name: cv.BDT()})


def test_two_metrics_cannot_share_a_name():
    first, second = (cv.Metric("mine", function, maximize=True) for function in (min, max))
    with pytest.raises(cv.InputError, match='two different metrics are called "mine"'):
        cv.Study(blob_events(), {"m": QUICK}, search=cv.Search(metric=first), metrics=[second])
    assert cv.Study(blob_events(), {"m": QUICK}, search=cv.Search(metric=first), metrics=[first]).fits


def test_integers_without_effect_are_pointed_out():
    x, label, _ = blobs()
    x[:, 1:] = np.round(x[:, 1:] * [1, 1e5])
    events = cv.Events.from_arrays(x, label, integers=["x0", "x1", "x2", "x9"])
    real, unknown, wide = cv.Study(events, {"m": cv.BDT()}).warnings
    assert '"x0" has the value' in real and '"x9" is no variable' in unknown and wide.startswith('m: treats "x2" as')
    assert 'treats "x1", "x2" as real' in cv.Study(events, {"m": cv.BDT(VarTransform="N")}).warnings[2]


def test_an_input_that_is_constant_for_one_member_is_named():
    x, label, _ = blobs()
    x[:, 1] = np.arange(600) % 30 == 0
    events = cv.Events.from_arrays(x, label, variables=["a", "flag", "c"], event_id=np.arange(600))
    assert cv.Study(events, {"m": cv.BDT()}, split=cv.KFold(3)).warnings == [
        '"flag" is 0 in all training events of fold 0, so that member cannot use it'
    ]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("placeholder", "method", "named"),
    [
        (-999, cv.BDT(BoostType="Grad", NTrees=20, Shrinkage=0.3), "TMVA's grid of 20 cuts"),
        (-1e9, cv.SVM(engine="fast", VarTransform="G"), "VarTransform=G"),
    ],
)
def test_an_input_that_a_placeholder_costs_is_named(placeholder, method, named, tmp_path):
    label = np.arange(2000) % 2
    x = np.random.default_rng(0).normal(size=(2000, 2)) + np.outer(label, [2, 0.5])
    results = []
    for value in (-6, placeholder):
        x[::51, 0] = value
        results.append(trained(cv.Events.from_arrays(x, label), tmp_path / str(value), m=method, fast=cv.BDT(**FAST)))
    near, far = ([warning for warning in result.warnings if "may not resolve" in warning] for result in results)
    assert not near and len(far) == 1 and far[0].startswith(f'm: {named} may not resolve "x0"')
    assert results[1]["m"].validation["auc"]["value"] < results[0]["m"].validation["auc"]["value"] - 0.05
