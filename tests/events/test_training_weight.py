"""A training weight decides the models, and the physical weight every value."""

import numpy as np
import pytest
from helpers import blobs, model_files, write_tree
from sklearn.metrics import roc_auc_score

import tmvacv as cv

pytestmark = pytest.mark.slow
QUIET = {"report": False, "quiet": True}
METHODS = {
    "bdt": cv.BDT(NTrees=5, VarTransform="D"),
    "mlp": cv.MLP(engine="fast", NCycles=10),
    "svm": cv.SVM(engine="fast"),
}


def read(signal, **background):
    for name, label in (("sig", 1), ("bkg", 0)):
        x, _, weight = blobs(400, seed=label, signal=label)
        write_tree(f"{name}.root", a=x[:, 0], b=x[:, 1], w=weight, id=np.arange(400) + 400 * label)
    samples = cv.Sample("sig.root", **signal), cv.Sample("bkg.root", weight="w", scale=50, **background)
    return cv.Events.read(*samples, ["a", "b"], event_id="id", balance=False)


def test_the_models_are_those_of_a_study_with_that_weight(tmp_path):
    events = read({"weight": "w", "scale": 0.01, "training_weight": "30*exp(-a)"})
    result = cv.Study(events, METHODS, split=cv.KFold(3)).run(tmp_path / "both", **QUIET)
    other = cv.Study(read({"weight": "30*exp(-a)"}), METHODS, split=cv.KFold(3)).run(tmp_path / "one", **QUIET)
    for path, xml in model_files(result).items():
        assert xml == model_files(other)[path] or "best" in path
    scores, physical = result.scores, read({"weight": "w", "scale": 0.01})
    np.testing.assert_array_equal(scores["weight"], physical.weight)
    assert result.summary["events"]["signal"]["sum_of_weights"] == pytest.approx(physical.weight[:400].sum())
    test = scores["is_test"]
    auc = roc_auc_score(scores["label"][test], scores["mlp_average"][test], sample_weight=physical.weight[test])
    assert result["mlp"].test["average"]["auc"]["value"] == pytest.approx(auc)
    assert cv.load_study(tmp_path / "both" / "study.yml").events.fingerprint == events.fingerprint
    with pytest.raises(cv.InputError, match="different study"):
        cv.Study(physical, METHODS, split=cv.KFold(3)).run(tmp_path / "both", **QUIET)


@pytest.mark.parametrize(
    ("weight", "message"),
    [("0", "the training weights sum to 0"), ("1e308*w*w*9", "the training_weight in"), ("v", 'training_weight "v"')],
)
def test_a_bad_training_weight_is_refused(weight, message):
    with pytest.raises(cv.InputError, match=message):
        read({"training_weight": weight})
