"""What every engine of our own must do. A new one in the registry is tested here without a change."""

import numpy as np
import pytest
from helpers import blob_events, stock_scores
from sklearn.metrics import roc_auc_score

import tmvacv as cv
from tmvacv.engines.registry import ENGINES

OURS = [engine for engine in ENGINES if not engine.uses_root and engine.kind != "Combination"]


@pytest.mark.parametrize("engine", OURS, ids=lambda engine: f"{engine.name} {engine.kind}")
def test_it_learns_and_a_stock_reader_gives_its_scores(engine, tmp_path):
    events = blob_events()
    methods = {"m": cv.Method(engine.kind, engine=engine.name)}
    result = cv.Study(events, methods, split=cv.KFold(2), importance=False).run(tmp_path, report=False, quiet=True)
    routed = result["m"].routed
    scores = stock_scores(routed.path, routed.variables, events.x, fold=result.scores["fold"])
    np.testing.assert_allclose(scores, result.scores["m"], atol=1e-4)
    assert roc_auc_score(events.label, scores) > 0.6  # chance gives 0.50 ± 0.02
