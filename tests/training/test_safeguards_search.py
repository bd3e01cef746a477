"""What a search may not choose or give up, and what it says of its optimum."""

import numpy as np
import pytest
from helpers import blob_events, blobs
from shared.studies import quiet_run
from sklearn.metrics import roc_auc_score

import tmvacv as cv

TREE = {"engine": "fast", "BoostType": "Grad", "NTrees": 1}
X, LABEL, _ = blobs(600)
# What the metric gives each trial on each of three folds.
SCRIPT = {
    "first": [0.80, 0.80, 0.80],
    "poor, but too early to judge": [0.10, 0.10, 0.10],
    "rising": [0.70, 0.79, 0.79],
    "falling": [0.76, 0.67, 0.67],
    "behind, but within the scatter": [0.77, 0.90, 0.90],
    "hopeless": [0.20, 0.99, 0.99],
    "NaN": [0.99, np.nan, 0.99],
    "infinite": [np.inf, 0.99, 0.99],
}


def run(folder, events, methods, search):
    return quiet_run(events, methods, folder, split=cv.KFold(3, test=0), search=search)


@pytest.fixture(scope="module")
def scripted(tmp_path_factory):
    """The size of the scores tells the metric its trial, and the weights tell it the fold."""

    def follow_script(label, score, weight):
        trial = round(-np.log10(np.abs(score).max() / 0.05))
        return list(SCRIPT.values())[trial][round(weight[0]) - 1]

    ids = np.arange(len(X))
    events = cv.Events.from_arrays(X, LABEL, weight=1 + ids % 3, event_id=ids)
    stump = cv.BDT(**TREE, MaxDepth=1, Shrinkage=cv.Choice([0.1 ** (1 + trial) for trial in range(len(SCRIPT))]))
    search = cv.Search(metric=cv.Metric("scripted", follow_script, maximize=True), batch=1)
    found = run(tmp_path_factory.mktemp("scripted"), events, {"m": stump}, search)["m"].summary["search"]
    return dict(zip(SCRIPT, found["trials"], strict=True)), list(SCRIPT)[found["best_trial"]]


def test_only_a_trial_without_a_chance_is_pruned(scripted):
    trials, best = scripted
    assert [name for name, trial in trials.items() if trial["pruned"]] == ["hopeless"]
    assert best == "behind, but within the scatter"


def test_a_trial_whose_metric_is_no_finite_number_has_failed(scripted):
    failures = {name: trial["failure"] for name, trial in scripted[0].items() if trial["failure"]}
    assert failures == dict.fromkeys(["NaN", "infinite"], "the metric: scripted is not a finite number")


@pytest.fixture(scope="module")
def edges(tmp_path_factory):
    """The metric wants scores with a spread of 0.1, and is careless with its arguments."""

    def spread(label, score, weight):
        value = -abs(score.std() - 0.1)
        label[:], score[:], weight[:] = 1 - label, 0, 0
        return value

    methods = {
        "upper": cv.BDT(**TREE, Shrinkage=cv.Range(0.01, 0.03)),
        "lower": cv.BDT(**TREE, Shrinkage=cv.Range(0.5, 0.9)),
        "inside": cv.BDT(**TREE, Shrinkage=cv.Range(0.01, 0.4)),
        "least_allowed": cv.BDT(**TREE, MaxDepth=cv.Range(1, 3)),
        "two_values": cv.BDT(**TREE, MaxDepth=cv.Range(2, 3)),
        "all_variables": cv.BDT(
            **TREE | {"NTrees": 8}, Shrinkage=0.001, MaxDepth=1, UseRandomisedTrees=True, UseNvars=cv.Range(1, 3)
        ),
    }
    search = cv.Search(3, metric=cv.Metric("spread", spread, maximize=True), sampler="grid")
    return run(tmp_path_factory.mktemp("edges"), cv.Events.from_arrays(X, LABEL), methods, search)


@pytest.mark.parametrize(
    ("name", "chosen", "edge"),
    [
        ("upper", {"Shrinkage": 0.03}, "Shrinkage = 0.03 (upper end of 0.01 to 0.03)"),
        ("lower", {"Shrinkage": 0.5}, "Shrinkage = 0.5 (lower end of 0.5 to 0.9)"),
        ("inside", {"Shrinkage": 0.205}, None),
        ("least_allowed", {"MaxDepth": 1}, None),
        ("two_values", {"MaxDepth": 2}, None),
        ("all_variables", {"UseNvars": 3}, None),
    ],
)
def test_an_optimum_on_an_edge_is_pointed_out_if_the_range_can_be_widened(name, chosen, edge, edges):
    assert edges[name].summary["search"]["chosen"] == chosen
    warnings = [warning for warning in edges.warnings if warning.startswith(f"{name}: the optimum is on the edge")]
    assert len(warnings) == bool(edge) and all(edge in warning for warning in warnings)


def test_a_users_metric_cannot_change_the_scores_labels_or_weights(edges):
    method, fold = edges["inside"], edges.scores["fold"]
    expected = [roc_auc_score(LABEL[fold == i], method.members[i].predict(X[fold == i])) for i in range(3)]
    assert method.validation["auc"]["folds"] == pytest.approx(expected)


def test_a_search_in_which_all_trials_failed_tries_them_again_in_the_next_run(tmp_path):
    """Their cause may have been mended, and there is no result that must stay the same."""
    methods = {"m": cv.SVM(engine="fast", Tol=cv.Choice(10, 20))}
    for attempts in (1, 2):
        with pytest.raises(cv.RunError, match="all 2 trials failed"):
            run(tmp_path, blob_events(100), methods, cv.Search())
        assert (tmp_path / "logs" / "m.log").read_text().count("FAILED") == 2 * attempts


def test_a_trial_that_one_fold_stopped_too_early_is_run_to_its_end(tmp_path):
    """The second input misleads in fold 0 alone. The first four trials learn too slowly to use it."""
    random, ids = np.random.default_rng(0), np.arange(1000)
    label = ids % 2
    coarse, fine = label ^ (random.random(1000) < 0.15), random.normal(np.where(ids % 5, label, 0.5 * (1 - label)))
    events = cv.Events.from_arrays(np.column_stack([coarse, 1.0 * fine]), label, event_id=ids)
    ranges = {"NTrees": cv.Choice(1, 4, 16), "Shrinkage": cv.Choice(1e-5, 2e-5, 3e-5, 4e-5, 0.5)}
    study = cv.Study(events, {"m": cv.BDT(**TREE | ranges, MaxDepth=1)}, split=cv.KFold(5, test=0), importance=False)
    assert study.run(tmp_path, report=False, quiet=True)["m"].summary["search"]["chosen"] == {
        "NTrees": 16,
        "Shrinkage": 0.5,
    }


def test_no_trial_stops_in_a_dip_once_the_first_have_risen_after_it(tmp_path):
    """In each fold another input misleads. The second tree takes it, and only later ones make up for that."""
    random, ids = np.random.default_rng(0), np.arange(3000)
    label = ids % 2
    coarse = label ^ (random.random(3000) < 0.2)
    misleading = random.normal(label[:, None] * np.where(ids[:, None] % 3 == np.arange(3), -0.3, 1))
    x = np.column_stack([coarse, misleading, random.normal(0.5 * label[:, None], 1, (3000, 3))])
    ranges = {"NTrees": cv.Choice(1, 2, 40), "Shrinkage": cv.Choice(0.7, 0.65, 0.6, 0.55, 0.5)}
    methods = {"m": cv.BDT(**TREE | ranges, MaxDepth=1)}
    result = run(tmp_path, cv.Events.from_arrays(x, label, event_id=ids), methods, cv.Search())
    assert [trial["parameters"]["NTrees"] for trial in result["m"].summary["search"]["trials"]] == [40] * 5
