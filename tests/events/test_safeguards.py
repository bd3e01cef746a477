"""Events that would be misread, or mistaken for others."""

from pathlib import Path

import numpy as np
import pytest
from helpers import blobs

import tmvacv as cv

X, LABEL, WEIGHT = blobs(40)
IDS = np.arange(40)
GIVEN = {"x": X, "label": LABEL, "weight": WEIGHT, "event_id": IDS}


@pytest.mark.parametrize(
    "change",
    [{"x": X + 1}, {"label": 1 - LABEL}, {"weight": 2 * WEIGHT}, {"event_id": IDS + 1}, {"balance": False}],
    ids=lambda change: next(iter(change)),
)
def test_all_that_a_fit_depends_on_changes_the_fingerprint(change):
    first, same, other = (cv.Events.from_arrays(**given).fingerprint for given in (GIVEN, GIVEN, GIVEN | change))
    assert first == same != other


@pytest.mark.parametrize("column", GIVEN)
def test_events_cannot_be_changed_behind_their_fingerprint(column):
    with pytest.raises(ValueError, match="read-only"):
        getattr(cv.Events.from_arrays(**GIVEN), column)[0] = 0


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"weight": np.where(IDS == 0, np.nan, 1)}, "NaN or infinite values: the weight in 1 of"),
        ({"event_id": IDS + 0.5}, "event_id: expected whole numbers"),
        ({"event_id": np.uint64(2**63) + IDS.astype(np.uint64)}, "event_id: expected whole numbers below"),
        ({"variables": ["a", "b", "fold"]}, '"fold" is the spectator of the routed model'),
        ({"variables": ["a", "b", "c := fold"]}, '"fold" is the spectator of the routed model'),
        ({"variables": ["a", "b", 'c=="\t"']}, "which a weight file cannot keep"),
        ({"variables": ["a", "b", "my c := c"]}, "expected name := expression with a plain name"),
    ],
)
def test_values_and_names_that_would_go_wrong_later_are_refused(change, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Events.from_arrays(**GIVEN | change)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"scale": 0}, "scale: is 0, which removes the sample"),
        ({"friends": cv.Sample("b.root", cut="x>1")}, "a friend has only files, tree and name"),
        ({"friends": "b.root", "columns": "x"}, "columns: is for CSV files, which have no friends"),
    ],
)
def test_keys_of_a_sample_that_would_be_lost_are_refused(keys, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Sample("a.root", **keys)


def test_the_notes_of_many_files_are_cut_short_and_counted():
    for index in range(9):
        Path(f"{index}.csv").write_text(f"# made by hand\nx,y\n{index}.5,1\n2.5,3\n")
    *shown, last = cv.Events.read("?.csv", "0.csv", ["x"]).notes
    assert len(shown) == 4 and last == "there are 5 more notes like these"
