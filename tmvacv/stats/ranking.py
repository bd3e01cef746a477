"""Events in the order of a value, for sums over all events up to each distinct value."""

import functools

import numpy as np

from tmvacv.support.values import Array


class Ranking:
    """order: the events by rising value. ends: the last place in that order of each distinct value."""

    def __init__(self, values: Array) -> None:
        self.order = np.argsort(values)
        ordered = values[self.order]
        self._is_new = ordered[1:] != ordered[:-1]
        self.ends = np.flatnonzero(np.append(self._is_new, len(values) > 0))
        self.values = ordered[self.ends]

    def running(self, ordered: Array) -> Array:
        """For each distinct value, the sum up to and with its events. `ordered` has a number for each, in `order`."""
        sums = np.cumsum(ordered)
        return sums if len(self.ends) == len(sums) else sums[self.ends]

    @functools.cached_property
    def rank(self) -> Array:
        """For each event, the index of its value."""
        rank = np.empty(len(self.order), np.intp)
        rank[self.order[:1]], rank[self.order[1:]] = 0, np.cumsum(self._is_new)
        return rank
