"""Seeds and hashes. The folds and fits of stored runs rest on them, so their values must never change."""

import hashlib
from collections.abc import Sequence

import numpy as np

from tmvacv.support.values import Array

_BLOCK = 2**13  # rows whose hashes fit the processor's cache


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


def row_hashes(columns: Sequence[Array]) -> Array:
    """A hash of each row of these float32 columns. It decides the member of a new event that has no id."""
    result = np.zeros(len(columns[0]), np.uint64)
    for start in range(0, len(result), _BLOCK):
        block = slice(start, start + _BLOCK)
        for column in columns:
            # The sum makes 0 of −0.
            result[block] = mixed(result[block] ^ (column[block] + np.float32(0)).view(np.uint32))
    return result
