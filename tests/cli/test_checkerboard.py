"""The checkerboard command."""

import re

import numpy as np
import pytest
from helpers import succeeding

import tmvacv as cv

pytestmark = pytest.mark.slow


def test_checkerboard_study_tables_follow_from_its_runs(tmp_path):
    ran = succeeding("checkerboard", "-o", tmp_path, "--seeds", 2, "--events", 200, "--trials", 1, "-j", 2)
    gains = [
        np.subtract(
            *(
                cv.Result.load(tmp_path / f"seed{seed}_{kind}")["BDT"].test["average"]["auc"]["value"]
                for kind in ("folds", "hold_out")
            )
        )
        for seed in (1, 2)
    ]
    assert float(re.search(r"BDT +average − hold-out +(\S+)", ran.stdout)[1]) == pytest.approx(np.mean(gains), abs=6e-3)
    tests = [cv.Result.load(tmp_path / f"seed1_{kind}").scores["is_test"] for kind in ("folds", "hold_out")]
    np.testing.assert_array_equal(*tests)
    assert len(list(tmp_path.glob("*.png"))) == len(list(tmp_path.glob("*.pdf"))) == 5
