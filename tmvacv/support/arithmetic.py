"""Functions for compiled loops, written so that those loops vectorise."""

import numpy as np

from tmvacv.support import jit

# Not "nnan" or "ninf": a training that diverges must show it.
FAST = {"contract", "reassoc", "nsz", "arcp"}


@jit.njit(inline="always")
def decay(t: np.float32) -> np.float32:
    """exp(−t) for t ≥ 0 to 3e-7, as exp(−t/32)³². The first squarings keep the leading 1 apart, for precision."""
    one = np.float32(1)
    r = min(t, np.float32(30)) * np.float32(-1 / 32)
    u = r + r * r * (np.float32(1 / 2) + r * (np.float32(1 / 6) + r * (np.float32(1 / 24) + r * np.float32(1 / 120))))
    u = u * u + (u + u)
    u = u * u + (u + u)
    u = u * u + (u + u)
    e = (one + u) * (one + u)
    return e * e


@jit.njit()
def start_numba() -> None:
    """A process's first compiled call takes half a second."""
