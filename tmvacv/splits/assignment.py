"""Deals events into shares: by a hash of the event id, at random within each sample, or in blocks."""

import hashlib

import numpy as np

from tmvacv.events.table import Events
from tmvacv.support.values import Array


def derived_seed(*identity: object) -> int:
    """A seed from 1 to 2³¹ − 1 that depends on nothing but `identity`."""
    digest = hashlib.sha256(repr(identity).encode()).digest()
    return int.from_bytes(digest[:8], "little") % (2**31 - 1) + 1


def mixed(state: Array, salt: int = 0) -> Array:
    """The first output of the SplitMix64 generator seeded with each of `state`."""
    z = state.astype(np.uint64) + np.uint64((salt + 1) * 0x9E3779B97F4A7C15 % 2**64)
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


def hashed(ids: Array, salt: int = 0) -> Array:
    """A number in [0, 1) for each id."""
    return (mixed(ids, salt) >> np.uint64(11)) / 2.0**53


def take(events: Events, rows: Array, fraction: float, seed: int, *, salt: int) -> Array:
    """Marks about `fraction` of `rows`. With event ids, `salt` decides and else `seed`."""
    if events.event_id is not None:
        return hashed(events.event_id[rows], salt) < fraction
    position = _shuffled_position(events, rows, seed)
    return np.floor((position + 1) * fraction + 0.5) > np.floor(position * fraction + 0.5)


def deal(events: Events, rows: Array, k: int, seed: int) -> Array:
    """A random number from 0 to k − 1 for each of `rows`; the same for rows with one event id."""
    if events.event_id is not None:
        return (hashed(events.event_id[rows], seed) * k).astype(np.int32)
    return (_shuffled_position(events, rows, seed) % k).astype(np.int32)


def _shuffled_position(events: Events, rows: Array, seed: int) -> Array:
    # Shuffled within each sample, so that every n-th position gives a stratified share.
    order = np.lexsort((np.random.default_rng(seed).random(len(rows)), events.sample[rows]))
    return np.argsort(order)


def depth(events: Events, rows: Array) -> Array:
    """How far into its sample each of `rows` lies, from 0 to 1. Rows with one event id get one depth."""
    result, sample = np.empty(len(rows)), events.sample[rows]
    sizes = np.bincount(sample)
    for index in np.flatnonzero(sizes):
        result[sample == index] = (np.arange(sizes[index]) + 0.5) / sizes[index]
    if events.event_id is None:
        return result
    # An id's first row in the smallest sample decides: unrelated samples may reuse ids, and the
    # small one must still reach every block.
    order = np.argsort(sizes[sample], kind="stable")
    ids, first = np.unique(events.event_id[rows][order], return_index=True)
    return result[order[first]][np.searchsorted(ids, events.event_id[rows])]


def units(sample: Array, event_id: Array | None) -> Array:
    """Numbers the independent events 0, 1, ...: rows of one sample with the same id count as one."""
    if event_id is None:
        return np.arange(len(sample))
    ids = np.unique(event_id, return_inverse=True)[1]
    return np.unique(sample.astype(np.int64) * len(sample) + ids, return_inverse=True)[1]
