"""Assigns events to folds or the test set: by a hash of their id, at random within each sample, or in blocks."""

import numpy as np

from tmvacv.events.table import Events
from tmvacv.support.hashing import hashed
from tmvacv.support.values import Array


def take(events: Events, rows: Array, fraction: float, seed: int, *, salt: int) -> Array:
    """Marks about `fraction` of `rows`. With event ids, `salt` decides and else `seed`."""
    if events.group is not None:
        return hashed(events.group[rows], salt) < fraction
    position = _shuffled_position(events, rows, seed)
    return np.floor((position + 1) * fraction + 0.5) > np.floor(position * fraction + 0.5)


def random_folds(events: Events, rows: Array, k: int, seed: int) -> Array:
    """A random number from 0 to k − 1 for each of `rows`; the same for rows with one event id."""
    if events.group is not None:
        return (hashed(events.group[rows], seed) * k).astype(np.int32)
    return (_shuffled_position(events, rows, seed) % k).astype(np.int32)


def _shuffled_position(events: Events, rows: Array, seed: int) -> Array:
    # Shuffled within each sample, so that every n-th position gives a stratified share.
    order = np.lexsort((np.random.default_rng(seed).random(len(rows)), events.sample[rows]))
    return np.argsort(order)


def relative_position(events: Events, rows: Array) -> Array:
    """How far into its sample each of `rows` lies, from 0 to 1. Rows with one event id get one position."""
    result, sample = np.empty(len(rows)), events.sample[rows]
    sizes = np.bincount(sample)
    for index in np.flatnonzero(sizes):
        result[sample == index] = (np.arange(sizes[index]) + 0.5) / sizes[index]
    if events.group is None:
        return result
    # An id's first row in the smallest sample decides: unrelated samples may reuse ids, and the
    # small one must still reach every block.
    order = np.argsort(sizes[sample], kind="stable")
    ids, first = np.unique(events.group[rows][order], return_index=True)
    return result[order[first]][np.searchsorted(ids, events.group[rows])]
