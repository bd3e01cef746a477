"""Several trees of one file, read one after the other."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from tmvacv._root.leaves import Offer
from tmvacv._root.trees import ALL, BY_ENTRY, Columns, Lists, Named
from tmvacv.sources.source import Source, noted


class Joined:
    def __init__(self, title: str, parts: list[Source]) -> None:
        self.title, self.parts = title, parts
        self.tree: str | None = None
        self.notes: list[str] = []
        self._starts = np.cumsum([0, *(part.entries for part in parts)]).tolist()
        self.entries: int = self._starts[-1]

    def offers(self) -> list[Offer]:
        return max(self.parts, key=lambda part: bool(part.entries)).offers()

    def read(
        self,
        cuts: list[Named],
        columns: list[Named],
        *,
        last_is_id: bool,
        start: int = 0,
        stop: int = ALL,
        inputs: int = 0,
        lists: Lists = BY_ENTRY,
    ) -> Columns:
        reads, starts = [], []
        for part, first in zip(self.parts, self._starts, strict=False):
            low, high = max(start - first, 0), min(stop - first, part.entries)
            if low < high:
                reads.append(
                    part.read(cuts, columns, last_is_id=last_is_id, start=low, stop=high, inputs=inputs, lists=lists)
                )
                starts.append(first)
        if not reads:
            nothing = np.empty(0, np.int64)
            values, singles = np.empty((0, len(columns) - inputs)), np.empty((0, inputs), np.float32)
            return Columns(self.entries, values, nothing, nothing, {}, inputs=singles)
        return noted(self, concatenated(reads, starts, self.entries))


def concatenated(reads: Sequence[Columns], starts: Sequence[int], total: int) -> Columns:
    """`starts` has the number, in the whole, of the first entry of each one's tree."""
    return Columns(
        total=total,
        values=np.concatenate([read.values for read in reads]) if len(reads) > 1 else reads[0].values,
        entries=np.concatenate([read.entries + start for read, start in zip(reads, starts, strict=True)]),
        ids=np.concatenate([read.ids for read in reads]),
        dropped=dict(sum((Counter(read.dropped) for read in reads), Counter())),
        notes=tuple(note for read in reads for note in read.notes),
        inputs=np.concatenate([read.inputs for read in reads]) if len(reads) > 1 else reads[0].inputs,
        shortened=tuple(note for read in reads for note in read.shortened),
        elements=np.concatenate([read.elements for read in reads]),
        lists=frozenset().union(*(read.lists for read in reads)),
    )
