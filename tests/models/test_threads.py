"""predict in threads, and without ROOT."""

import subprocess
import sys

import pytest
from shared.exported import EXPORTED

pytestmark = pytest.mark.slow


def test_predict_needs_no_root_and_is_safe_in_threads(exported):
    script = f"""
import sys; sys.modules["ROOT"] = None
from concurrent.futures import ThreadPoolExecutor
import numpy as np, tmvacv as cv
x = np.random.default_rng(0).normal(size=(8, 3000, 3))
for name in {EXPORTED}:
    model = cv.Result.load(sys.argv[1])[name].average
    with ThreadPoolExecutor(8) as pool:
        assert np.array_equal(list(pool.map(model.predict, x)), [model.predict(rows) for rows in x])
cv.Result.load(sys.argv[1])["knn"].average.predict(x[0])
"""
    ran = subprocess.run(
        [sys.executable, "-c", script, exported.directory], capture_output=True, text=True, check=False
    )
    assert "MachineError: this needs ROOT" in ran.stderr
