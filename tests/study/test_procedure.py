"""Whole studies: the test set changes no model, and real events give the AUC that stock TMVA does."""

import numpy as np
import pytest
import uproot
from helpers import PUBLIC_DATA, blobs, model_files, needs_public_data
from shared.tuned import tuned_study

import tmvacv as cv

pytestmark = pytest.mark.slow


def test_changing_the_reserved_events_changes_no_model(tuned, tmp_path):
    x, label, weight = blobs(900)
    reserved = tuned.scores["is_test"]
    x[reserved] = 50 - 7 * x[reserved]
    weight[reserved] *= np.where(label[reserved], 40, 0.1)
    changed = tuned_study(x, label, weight).run(tmp_path, report=False, workers=2, quiet=True)
    assert model_files(changed) == model_files(tuned)
    for name in tuned:
        assert changed[name].summary["search"] == tuned[name].summary["search"]
        assert changed[name].test["average"]["auc"]["value"] < 0.6 < tuned[name].test["average"]["auc"]["value"]


@needs_public_data
def test_higgsml_gives_the_auc_of_stock_cross_validation(tmp_path):
    path = PUBLIC_DATA / "higgsml" / "higgsml.root"
    variables = uproot.open(path)["signal"].keys(filter_name=["DER_*", "PRI_*"])
    samples = [cv.Sample(path, tree=tree, weight="Weight") for tree in ("signal", "background")]
    bdt = cv.BDT("NTrees=300:MaxDepth=4:BoostType=Grad:Shrinkage=0.1:MinNodeSize=2.5%:nCuts=20")
    events = cv.Events.read(*samples, variables, event_id="EventId")
    study = cv.Study(events, {"bdt": bdt}, split=cv.KFold(5, test=0), importance=False)
    assert study.run(tmp_path, report=False, workers=2)["bdt"].validation["auc"]["value"] == pytest.approx(
        0.9163, abs=0.003
    )
