"""Divisions of the events on which a fit or a figure would be wrong."""

import numpy as np
import pytest
from helpers import blob_events, blobs

import tmvacv as cv

X, LABEL, _ = blobs(600)
IDS = np.arange(600)


def study(events, split):
    return cv.Study(events, {"m": cv.BDT()}, split=split)


def test_a_fold_in_which_negative_weights_outweigh_the_rest_is_refused():
    events = cv.Events.from_arrays(X, LABEL, weight=np.where((IDS % 3 == 0) & (LABEL == 1), -0.1, 1), event_id=IDS)
    with pytest.raises(cv.InputError, match=r"signal weights in fold 0 sum to -.* negative weights outweigh"):
        study(events, cv.KFold(3, test=0))
    assert study(events, cv.KFold(2, test=0)).fits


@pytest.mark.parametrize(
    ("count", "split", "message"),
    [
        (16, cv.KFold(2, test=0), "the training set of fold 0 has 8 events, and TMVA needs 10"),
        (10, cv.LeaveOneOut(test=0), "has 9 events, and TMVA needs 10"),
        (32, cv.HoldOut(test=0), "the validation set has 8 events, and TMVA needs 10"),  # which the swap trains on
        (100, cv.KFold(test=0.001), "the test set gets none of the 50 signal events"),
        (5002, cv.LeaveOneOut(test=0), "limited to 5,000 events"),
    ],
)
def test_sets_that_are_too_small_or_too_many_are_refused(count, split, message):
    with pytest.raises(cv.InputError, match=message):
        study(cv.toys.Gaussians().draw(count), split)


def test_a_replica_that_leaves_out_no_signal_event_is_refused():
    with pytest.raises(cv.InputError, match=r"validation set of replica \d+ gets none of the 2 signal events"):
        study(cv.Events.from_arrays(X, IDS < 2), cv.Bootstrap(20, test=0))


def test_an_input_that_varies_only_in_the_test_set_is_refused():
    events = cv.Events.from_arrays(np.column_stack([X, IDS >= 590]), LABEL)
    with pytest.raises(cv.InputError, match='"x3" is 0 in every event outside the test set'):
        study(events, cv.KFold(blocks=True))


def test_blocks_cannot_be_repeated():
    with pytest.raises(cv.InputError, match="repeats: blocks are the same every time"):
        cv.KFold(blocks=True, repeats=2)


def test_a_hold_out_must_leave_something_to_train_on():
    with pytest.raises(cv.InputError, match="leave nothing to train on"):
        cv.HoldOut(0.5, test=0.5)


def test_a_fold_scan_keeps_to_blocks():
    """By their ids, which are all even, these events could not fill two folds."""
    events, methods = blob_events(event_id=2 * IDS), {"m": cv.BDT()}
    assert not cv.Study(events, methods, split=cv.KFold(3, blocks=True), fold_scan=[2, 3]).warnings
    assert "fold_scan leaves out 2" in cv.Study(events, methods, split=cv.KFold(3), fold_scan=[2, 3]).warnings[0]
