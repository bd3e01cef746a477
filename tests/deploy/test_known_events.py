"""The searches that recognise a study's events."""

import numpy as np

from tmvacv.deploy.known_events import _distinct_rows, fingerprints
from tmvacv.support.row_index import RowIndex


def test_fingerprints_never_change():
    prints = fingerprints(np.arange(60_000, dtype=np.float32).reshape(-1, 3))
    assert prints[[0, -1]].tolist() == [1066566679878053111, 8559728354847278451]


def test_a_search_gives_the_first_row_with_the_key():
    random = np.random.default_rng(0)
    keys, rows, wanted = random.integers(0, 300, 2000), np.arange(0, 2000, 3), random.integers(-5, 305, 500)
    first = {keys[row]: row for row in rows[::-1]}
    assert RowIndex(keys, rows).find(wanted).tolist() == [first.get(key, -1) for key in wanted]


def test_distinct_rows_are_those_of_numpy():
    x = np.random.default_rng(0).integers(0, [400, 2, 3], (1000, 3)).astype(np.float32)
    np.testing.assert_array_equal(_distinct_rows(x), np.unique(x, axis=0))
