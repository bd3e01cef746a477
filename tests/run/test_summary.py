"""summary.json against the scores."""

import json

import numpy as np
import pytest
import uproot
from helpers import blobs
from shared.tuned import IDS
from sklearn.metrics import roc_auc_score

import tmvacv as cv


@pytest.mark.filterwarnings("ignore:a sample has only")
def test_summary_follows_from_the_scores_tree(tuned):
    with (tuned.directory / "scores.root").open("rb") as stream:
        tree = uproot.open(stream)["scores"]
        assert tree.classname == "TTree"
        scores = tree.arrays(library="np")
    x, label, weight = blobs(900)
    for name, expected in {
        "label": label,
        "weight": weight,
        "event_id": IDS,
        "fold": IDS % 3,
        "mass": 2 * x[:, 0],
    }.items():
        np.testing.assert_array_equal(scores[name], expected)
    summary = json.loads((tuned.directory / "summary.json").read_text())
    assert summary["format"] == 1
    assert summary["events"]["signal"]["sum_of_weights"] == pytest.approx(weight[label == 1].sum())

    def auc(column, rows):
        return roc_auc_score(label[rows], column[rows], sample_weight=weight[rows])

    test = scores["is_test"]
    for name, method in summary["methods"].items():
        folds = [auc(scores[name], ~test & (scores["fold"] == i)) for i in range(3)]
        assert method["validation"]["auc"]["folds"] == pytest.approx(folds)
        assert method["validation"]["auc"]["value"] == pytest.approx(np.mean(folds))
        assert method["validation"]["auc"]["pooled"] == pytest.approx(auc(scores[name], ~test))
        assert method["test"]["average"]["auc"]["value"] == pytest.approx(auc(scores[f"{name}_average"], test))
        assert method["test"]["best"]["auc"]["value"] == pytest.approx(auc(tuned[name].best.predict(x), test))
        assert method["best_member"] == np.argmax(method["validation"]["ams"]["folds"])
        trials = method["search"]["trials"]
        assert method["search"]["chosen"] == max(trials, key=lambda trial: trial["value"])["parameters"]

        cut, average = method["test"]["average"]["significance"]["cut"], tuned[name].average.predict(x)
        s, b = (
            weight[label == c].sum()
            * np.average(average[test & (label == c)] >= cut, weights=weight[test & (label == c)])
            for c in (1, 0)
        )
        assert method["test"]["average"]["significance"]["value"] == pytest.approx(s / np.sqrt(b))
        seen, unseen = ~test & (label == 1), test & (label == 1)
        ks = cv.stats.ks_test(average[seen], average[unseen], weight[seen], weight[unseen])
        assert method["overtraining"]["signal"]["ks"]["statistic"] == pytest.approx(ks.statistic)
