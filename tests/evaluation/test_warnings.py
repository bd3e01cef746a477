"""Warnings after training."""

import numpy as np
import pytest
from helpers import blob_events
from shared.standardised import SIGNED_EVENTS
from shared.studies import quiet_run

import tmvacv as cv


def test_inputs_that_give_the_label_away_together_are_pointed_out(tmp_path):
    drawn = cv.toys.Gaussians(2).draw(1000, 1)
    x, label = drawn.x.astype(float), drawn.label
    x[:, 1] = x[:, 0] + 0.2 * label + np.random.default_rng(0).normal(0, 0.01, 1000)
    result = cv.Study(cv.Events.from_arrays(x, label), {"m": cv.Method("Fisher")}).run(tmp_path, report=False)
    assert any(warning.startswith("m: separates the classes almost perfectly") for warning in result.warnings)


def test_scores_outside_their_scale_count_as_ranks(tmp_path):
    methods = {
        "purities": cv.BDT("NTrees=3:Bagging:!UseYesNoLeaf:MaxDepth=8:MinNodeSize=0.5"),
        "declared": cv.Method("LD", score="probability"),
        "within": cv.BDT("NTrees=3:Grad"),
    }
    result = quiet_run(SIGNED_EVENTS, methods, tmp_path, split=cv.KFold(2))
    for name in methods:
        is_off = any(said.startswith(f"{name}: its scores run from") for said in result.warnings)
        assert is_off == (name != "within") == ("quadratic_loss" not in result[name].validation)
    search = cv.Search(metric="error_rate")
    with pytest.raises(cv.RunError, match=r"outside the scale .* no error_rate"):
        quiet_run(blob_events(), {"m": methods["declared"]}, tmp_path / "other", split=cv.KFold(2), search=search)
