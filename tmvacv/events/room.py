"""Tells before a file is read whether the events will fit into memory."""

from collections.abc import Callable

from tmvacv.errors import InputError
from tmvacv.support.log import log
from tmvacv.support.memory import free_bytes

_STRETCHES, _STRETCH = 10, 1000  # of a file's entries, which show how many of them are kept
_REMEDY = "use a tighter cut, fewer files or variables, or a machine with more memory"


class Room:
    """The memory for all samples of one table. `kept` counts the events that have been read."""

    def __init__(self, variables: int, spectators: int) -> None:
        self.kept, self._has_warned, self._free = 0, False, free_bytes()
        table = 4 * variables + 8 * spectators + 32
        self._to_read = 2 * table  # the samples, and the table that joins them
        self._to_train = max(self._to_read, table + 2 * variables + 300)  # five folds of a fast BDT, on one worker

    def check(self, title: str, entries: int, files_left: int, count_kept: Callable[[int, int], int]) -> None:
        """Refuse a file whose events cannot be read, and warn if the sample's may be too many to train on.

        files_left: of its sample, with this one. count_kept: the events that a range of its entries gives.
        """
        if (self.kept + entries * files_left) * self._to_train <= self._free:
            return
        share = _kept_share(entries, count_kept)
        # Any other share is too rough to refuse on: the file may be sorted by what the cut looks at.
        known, expected = self.kept + entries * (share == 1), self.kept + share * entries * files_left
        free = f"{self._free / 1e9:.3g} GB of memory are free"
        if known * self._to_read > self._free:
            need = f"to read them takes {known * self._to_read / 1e9:.3g} GB"
            raise InputError(f"with {title} there are about {known:,.0f} events; {need}, and {free}; {_REMEDY}")
        if expected * self._to_train > self._free and not self._has_warned:
            self._has_warned = True
            need = f"a study of them takes {expected * self._to_train / 1e9:.3g} GB or more"
            log.warning(f"going by {title} there will be about {expected:,.0f} events; {need}, and {free}; {_REMEDY}")


def _kept_share(entries: int, count_kept: Callable[[int, int], int]) -> float:
    if entries <= _STRETCHES * _STRETCH:
        return count_kept(0, entries) / max(entries, 1)
    starts = [(entries - _STRETCH) * (2 * i + 1) // (2 * _STRETCHES) for i in range(_STRETCHES)]
    return sum(count_kept(start, start + _STRETCH) for start in starts) / (_STRETCHES * _STRETCH)
