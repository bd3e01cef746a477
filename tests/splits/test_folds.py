"""Which events go into which fold and into the test set."""

import numpy as np
import pytest
from helpers import blob_events, blobs

import tmvacv as cv
from tmvacv.support.hashing import hashed


def test_blocks_are_contiguous_in_each_sample():
    drawn = cv.toys.Gaussians(4).draw(1000, 1)
    x, label = drawn.x, drawn.label
    folds = cv.KFold(4, blocks=True).realise(cv.Events.from_arrays(x, label), 1)
    for in_class in (label == 0, label == 1):
        assert np.where(folds.is_test, 4, folds.fold)[in_class].tolist() == np.repeat(range(5), 100).tolist()


def test_parts_partition_the_non_test_events_and_are_stratified():
    x, label, _ = blobs(1003, signal=0.1)
    folds = cv.KFold(5, test=0.2).realise(cv.Events.from_arrays(x, label), seed=3)
    np.testing.assert_array_equal(np.sort(np.concatenate([part.validation for part in folds.parts])), folds.pool)
    for i, part in enumerate(folds.parts):
        np.testing.assert_array_equal(np.sort(np.concatenate([part.train, part.validation])), folds.pool)
        assert set(folds.fold[part.validation]) == {i}
    for in_class in (label == 0, label == 1):
        assert abs(folds.is_test[in_class].sum() - 0.2 * in_class.sum()) <= 1
        assert np.ptp(np.bincount(folds.fold[in_class & ~folds.is_test])) <= 1
    assert set(folds.fold[folds.test]) == set(range(5))


def test_seed_decides_only_without_ids():
    def dealt(events, seed):
        folds = cv.KFold().realise(events, seed)
        return folds.fold.tolist(), folds.is_test.tolist()

    plain, numbered = blob_events(), blob_events(event_id=np.arange(600))
    assert dealt(plain, 1) == dealt(plain, 1) != dealt(plain, 2)
    assert dealt(numbered, 1) == dealt(numbered, 2)


def test_ids_give_the_fold_and_keep_an_events_rows_together():
    ids = np.repeat(2**53 + 1 + np.arange(2000), 3)
    folds = cv.KFold(4, test=0.25, repeats=2).realise(blob_events(6000, event_id=ids), 1)
    assert folds.fold.tolist() == [int(i) % 4 for i in ids]
    assert not set(ids[folds.test]) & set(ids[folds.pool])
    for part in folds.parts:
        assert not set(ids[part.train]) & set(ids[part.validation])
    np.testing.assert_allclose(np.bincount(folds.fold[folds.test]) / 1500, 0.25, atol=0.05)


def test_hash_is_splitmix64():
    # The generator's published first output for the seeds 0 and 1234567.
    expected = [0xE220A8397B1DCDAF, 6457827717110365317]
    assert hashed(np.array([0, 1234567])).tolist() == [(value >> 11) / 2**53 for value in expected]


@pytest.mark.parametrize(
    ("ids", "k", "message"),
    [
        (2 * np.arange(600), 4, "ids go in steps of 2; choose a k that shares no factor with 2"),
        (np.arange(600) % 3, 5, "event_id takes only 3 different values"),
    ],
)
def test_empty_folds_get_their_cause(ids, k, message):
    with pytest.raises(cv.InputError, match=f"split: the signal folds hold .*{message}"):
        cv.Study(blob_events(event_id=ids), {"bdt": cv.BDT()}, split=cv.KFold(k, test=0))


def test_unequal_folds_warn_and_chance_does_not():
    ids = np.arange(600)
    assert not cv.KFold(5).realise(blob_events(event_id=ids), 1).warnings
    lopsided = cv.KFold(5).realise(blob_events(event_id=np.where(ids < 300, 5 * ids + 1000, ids)), 1)
    assert "remainders are uneven" in lopsided.warnings[0]


def test_too_few_events_are_refused():
    with pytest.raises(cv.InputError, match=r"gets none of the \d+ (signal|background) events; use fewer folds"):
        cv.KFold(20, test=0).realise(blob_events(30), 1)


def test_blocks_keep_an_event_with_rows_in_both_classes_together():
    ids = np.repeat(np.arange(1000), 3)
    events = cv.Events.from_arrays(blobs(3000)[0], (np.arange(3000) % 3 == 0) & (ids < 500), event_id=ids)
    folds = cv.KFold(blocks=True).realise(events, 1)
    assert (np.ptp(np.where(folds.is_test, -1, folds.fold).reshape(-1, 3), axis=1) == 0).all()
