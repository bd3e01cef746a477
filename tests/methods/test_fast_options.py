"""Options that a fast engine cannot honour, and those that it need not."""

import numpy as np
import pytest
from helpers import blob_events, stock_scores
from shared.standardised import SIGNED_EVENTS
from shared.studies import trained

import tmvacv as cv


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("BDT", {"UseFisherCuts": True}, "UseFisherCuts: the fast engine cannot honour True"),
        ("BDT", {"PruneMethod": "CostComplexity", "PruneStrength": 5}, "PruneMethod: .* choose NoPruning, or use"),
        ("BDT", {"BoostType": cv.Choice("Grad", "AdaCost")}, "BoostType: .* cannot honour AdaCost"),
        ("BDT", {"nCuts": cv.Range(10, 40)}, "nCuts: the fast engine rounds it too coarsely to tune"),
        ("BDT", {"NegWeightTreatment": "Pray"}, "NegWeightTreatment: .* Pray with AdaBoost"),
        ("MLP", {"Sampling": 0.5}, "Sampling: the fast engine cannot honour this option"),
        ("Fisher", {}, "engine: there is a fast one for BDT, SVM, MLP, .*but none for Fisher"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused_by_name(kind, options, message):
    with pytest.raises(cv.InputError, match=f"methods.m.{message}"):
        cv.Study(SIGNED_EVENTS, {"m": cv.Method(kind, engine="fast", **options)})


def test_an_option_without_an_effect_passes_and_changes_nothing(tmp_path):
    pairs = {
        "grad": ("BDT", "NTrees=9:BoostType=Grad", "PruneMethod=CostComplexity:PruneStrength=50:DoBoostMonitor"),
        "ada": (
            "BDT",
            "NTrees=9",
            "CreateMVAPdfs:NbinsMVAPdf=30:PruneStrength=5:NegWeightTreatment=Pray",
        ),
        "mlp": ("MLP", "NCycles=9", "UseRegulator:EpochMonitoring:CalculateErrors:BatchSize=10"),
    }
    methods = {
        name + suffix: cv.Method(kind, options, engine="fast")
        for name, (kind, plain, idle) in pairs.items()
        for suffix, options in (("", plain), ("_idle", f"{plain}:{idle}"))
    }
    events = blob_events()
    result = trained(events, tmp_path, **methods)
    assert sum("no PDFs for CreateMVAPdfs" in warning for warning in result.warnings) == 1
    for name in pairs:
        member = result[f"{name}_idle"].best
        read = stock_scores(member.path, member.variables, events.x[:50])
        np.testing.assert_allclose(read, result[name].best.predict(events.x[:50]), atol=1e-6)


def test_an_option_is_refused_if_one_choice_gives_it_an_effect():
    bdt = cv.BDT("PruneMethod=CostComplexity:PruneStrength=5", BoostType=cv.Choice("Grad", "AdaBoost"), engine="fast")
    with pytest.raises(cv.InputError, match="PruneMethod"):
        cv.Study(blob_events(), {"m": bdt})
