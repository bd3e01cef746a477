"""Events in the order of a value, for sums over all events up to each distinct value."""

import numpy as np

from tmvacv.support.values import Array


class Ranking:
    """order: the events by rising value."""

    def __init__(self, values: Array) -> None:
        self.order = np.argsort(values)
        ordered = values[self.order]
        self._is_last = np.ones(len(values), bool)
        self._is_last[:-1] = ordered[1:] != ordered[:-1]

    @property
    def ends(self) -> Array:
        """The last place in the order of each distinct value."""
        return np.flatnonzero(self._is_last)

    def running(self, ordered: Array) -> Array:
        """For each distinct value, the sum up to and with its events. `ordered` has a number for each, in `order`."""
        sums = np.cumsum(ordered)
        return sums if self._is_last.all() else sums.compress(self._is_last)

    def ranks(self, start: int = 0) -> Array:
        """For each event, the number of its value."""
        ranks = np.empty(len(self.order), np.intp)
        ranks[self.order[:1]], ranks[self.order[1:]] = start, start + np.cumsum(self._is_last[:-1])
        return ranks
