"""A model as a column of an RDataFrame."""

import subprocess
import sys

import numpy as np
import pytest
from helpers import blobs, stock_scores, write_tree
from shared.exported import VARIABLES

pytestmark = pytest.mark.slow


SCRIPT = """
import sys, numpy as np, ROOT, tmvacv as cv
ROOT.EnableImplicitMT(2)
run = cv.Result.load(sys.argv[1])
frame = ROOT.RDataFrame("T", ["a.root", "b.root"]).Define("b", "raw_b")
try:
    cv.define_score(frame, "wrong", run["grad"].average)
except cv.InputError as error:
    print(error)
frame = frame.Define("scaled", "c/1000.")
frame = cv.define_score(frame, "routed", run["grad"].routed, columns={"c": "scaled"}, event_id="id")
for name in ("first", "again"):
    frame = cv.define_score(frame, name, run["product"].average, columns={"c": "scaled"})
assert frame.GetNSlots() == 2
np.savez("scores.npz", **frame.AsNumpy(["id", "routed", "first", "again"]))
"""


def test_rdataframe_column_under_implicit_multithreading(exported):
    x, ids = blobs(6000, seed=3)[0], 2**60 + np.arange(6000)
    for name, rows in (("a.root", slice(3000)), ("b.root", slice(3000, None))):
        write_tree(
            name,
            **{"a-tag": x[rows, 0]},
            raw_b=x[rows, 1],
            c=1000 * x[rows, 2].astype(float),
            id=ids[rows].astype(np.uint64),
        )
    printed = subprocess.check_output([sys.executable, "-c", SCRIPT, exported.directory], text=True)
    assert 'no column "c/1000"' in printed  # the branch c is not the variable c
    scores = np.load("scores.npz")
    order = np.argsort(scores["id"])
    expected = stock_scores(exported["grad"].routed.path, VARIABLES, x, ids % 3)
    np.testing.assert_allclose(scores["routed"][order], expected, atol=1e-9)
    for name in ("first", "again"):
        np.testing.assert_allclose(scores[name][order], exported["product"].average.predict(x), atol=1e-5)
