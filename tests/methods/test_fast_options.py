"""Options that a fast engine cannot honour."""

import pytest
from helpers import blob_events

import tmvacv as cv


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("BDT", {"UseFisherCuts": True}, "UseFisherCuts: the fast engine cannot honour True"),
        ("BDT", {"PruneStrength": 5}, "PruneStrength: the fast engine cannot honour this option"),
        ("BDT", {"SeparationType": cv.Choice("GiniIndex", "CrossEntropy")}, "SeparationType: .* CrossEntropy"),
        ("BDT", {"nCuts": -1}, "nCuts: the fast engine cannot try every cut"),
        ("BDT", {"nCuts": cv.Range(10, 40)}, "nCuts: the fast engine rounds it too coarsely to tune"),
        ("BDT", {"NegWeightTreatment": "Pray"}, "NegWeightTreatment: .* Pray with AdaBoost"),
        ("MLP", {"TrainingMethod": "BFGS"}, "TrainingMethod: .* choose BP, or use engine: tmva"),
        ("MLP", {"UseRegulator": True}, "UseRegulator"),
        ("Fisher", {}, "engine: there is a fast one for BDT, SVM, MLP, but none for Fisher"),
    ],
)
def test_an_option_that_cannot_be_honoured_is_refused_by_name(kind, options, message):
    with pytest.raises(cv.InputError, match=f"methods.m.{message}"):
        cv.Study(blob_events(), {"m": cv.Method(kind, engine="fast", **options)})


def test_a_default_that_is_not_honoured_gets_a_warning():
    for options, count in (("UseRandomisedTrees", 1), ("UseRandomisedTrees:!UsePoissonNvars", 0)):
        warnings = cv.Study(blob_events(), {"m": cv.BDT(options, engine="fast")}).warnings
        assert sum("UsePoissonNvars" in warning for warning in warnings) == count
