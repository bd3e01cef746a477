"""Samples that hold both classes, and a label."""

import numpy as np
import pytest
from shared.tables import DATA, SIGNAL_FIRST, labelled

import tmvacv as cv


@pytest.mark.parametrize("kind", ["tree.root", "ntuple.root", "table.parquet", "table.csv", "DataFrame"])
def test_label_column_and_a_cut_for_each_class_agree(kind, source):
    by_cut = cv.Events.read(*(cv.Sample(source(kind), cut=f'process=="{process}"') for process in "sb"), ["x"])
    assert by_cut.x[:, 0].tolist() == np.float32(DATA["x"][SIGNAL_FIRST]).tolist()
    for label in ("is_signal", 'process=="s"', '"b" != process'):
        assert labelled(source(kind), ["x"], label=label).fingerprint == by_cut.fingerprint


def test_labelled_samples_may_each_hold_one_class(source):
    frame = source("DataFrame")
    events = labelled([frame[~frame.is_signal], frame[frame.is_signal]], ["x"])
    assert [(sample.name, sample.count) for sample in events.yields] == [("signal[1]", 80), ("background[0]", 160)]
    assert events.fingerprint == labelled(frame, ["x"]).fingerprint
