"""Events from arrays and from pandas."""

import numpy as np
import pandas as pd
import pytest
from helpers import blobs

import tmvacv as cv


def test_arrays_keep_their_order_and_count_what_is_dropped():
    x, label = np.array([[1.0], [np.nan], [3], [4], [5]]), [0, 1, 1, 0, 1]
    events = cv.Events.from_arrays(x, label, weight=[1, 2, 3, np.inf, 5], non_finite="drop")
    assert events.x[:, 0].tolist() == events.weight.tolist() == [1, 3, 5]
    assert events.entry.tolist() == [0, 2, 4]
    assert [sum(sample.dropped.values()) for sample in events.yields] == [1, 1]


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"label": [1, -1, 1, -1]}, "label: expected 1 for signal and 0 for background, got -1"),
        ({"label": [1, 1, 1, 1]}, "background: no event is left"),
        ({"weight": [1, 2]}, "weight: expected one value for each of 4 events"),
        ({"variables": ["a", "b"]}, "2 names for 1 columns"),
        ({"event_id": np.float32([2**25, 1, 2, 3])}, "pass int64"),
        ({"x": np.ma.masked_equal([[1], [2], [3], [4]], 2)}, "masked"),
    ],
)
def test_bad_arrays_are_named(keywords, message):
    with pytest.raises(cv.InputError, match=message):
        cv.Events.from_arrays(**{"x": [[1], [2], [3], [4]], "label": [1, 0, 1, 0]} | keywords)


def test_what_a_pandas_user_types():
    x, label, weight = blobs()
    frame = pd.DataFrame(x, columns=["pt", "eta", "phi"]).assign(y=label, w=weight)
    inputs = frame[frame.columns[:2]]

    def said(**keywords):
        return " ".join(cv.Events.from_arrays(inputs, **{"label": frame.y} | keywords).notes)

    assert not said(variables=inputs.columns, weight=frame.w, spectators=frame[["phi"]])
    assert "give variables=frame.columns" in said()
    assert "variables has another order" in said(variables=["eta", "pt"])
    assert "label has the index of x in another order" in said(variables=inputs.columns, label=frame.y.sort_values())
    events = cv.Events.read(samples=frame, label="y", variables=inputs.columns)
    assert [variable.name for variable in events.variables] == ["pt", "eta"]
