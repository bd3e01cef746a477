"""What must hold for any split."""

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from shared.properties import seeded, seeds

import tmvacv as cv

fractions = st.sampled_from([0, 0.1, 0.2, 1 / 3, 0.5])
splits = st.one_of(
    st.builds(cv.KFold, st.integers(2, 7), test=fractions, repeats=st.integers(1, 3)),
    st.builds(cv.KFold, st.integers(2, 7), test=fractions, blocks=st.just(True)),
    st.builds(cv.HoldOut, st.floats(0.2, 0.4), test=fractions),
    st.builds(cv.Bootstrap, st.integers(2, 5), test=fractions),
    st.builds(cv.LeaveOneOut, test=fractions),
)


@seeded
@given(splits, st.integers(150, 400), st.sampled_from([None, 1, 3]), seeds)
def test_no_fit_sees_its_validation_events_or_the_test_set(split, count, rows_per_id, seed):
    random = np.random.default_rng(seed)
    ids = rows_per_id and np.repeat(random.integers(0, 2**63, count), rows_per_id)[:count]
    events = cv.Events.from_arrays(random.normal(size=(count, 1)), random.random(count) < 0.5, event_id=ids)
    try:
        folds = split.realise(events, seed)
    except cv.InputError:
        assume(False)
    unit = np.arange(count) if ids is None else ids
    assert not set(unit[folds.test]) & set(unit[folds.pool])
    for part in folds.parts:
        assert not set(unit[part.train]) & set(unit[part.validation])
        assert {*part.train, *part.validation} == set(folds.pool)
    if folds.kind in ("KFold", "LeaveOneOut"):
        validated = np.bincount(np.concatenate([part.validation for part in folds.parts]), minlength=count)
        assert (validated == getattr(split, "repeats", 1) * ~folds.is_test).all()
    if folds.by_id:
        assert folds.fold.tolist() == [int(event_id) % split.k for event_id in ids]
    again = split.realise(events, seed)
    assert all(np.array_equal(a.train, b.train) for a, b in zip(folds.parts, again.parts, strict=True))
