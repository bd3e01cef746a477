"""Seeds and hashes. The folds and fits of stored runs rest on them, so their values must never change."""

import hashlib

import numpy as np

from tmvacv.support.values import Array


def derived_seed(*identity: int | str) -> int:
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
