"""Some rows and columns of an event table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from tmvacv.events.joining import Yield
from tmvacv.events.table import Events
from tmvacv.support.values import Array


@dataclass(frozen=True)
class Selection:
    """It travels with each job, so `rows` has one bit for each event."""

    rows: bytes
    columns: tuple[int, ...]

    @classmethod
    def of(cls, keep: Array, columns: Sequence[int]) -> Self:
        return cls(np.packbits(keep).tobytes(), tuple(columns))

    def narrowed(self, keep: Array, columns: Sequence[int]) -> Self:
        """`keep` and `columns` count within this selection."""
        mask = self._mask()
        mask[mask] = keep
        return self.of(mask, [self.columns[j] for j in columns])

    def _mask(self) -> Array:
        return np.unpackbits(np.frombuffer(self.rows, np.uint8)).astype(bool)

    def apply(self, events: Events) -> Events:
        """The table that a study of only these events and variables would have, with the same fingerprint."""
        rows = np.flatnonzero(self._mask())
        variables = tuple(events.variables[j] for j in self.columns)
        weight, sample = events.weight[rows], events.sample[rows]
        return replace(
            events,
            variables=variables,
            x=events.x[np.ix_(rows, self.columns)],
            label=events.label[rows],
            weight=weight,
            training_weight=events.training_weight[rows] if events.has_training_weights else weight,
            sample=sample,
            entry=events.entry[rows],
            event_id=None if events.event_id is None else events.event_id[rows],
            target=None if events.target is None else events.target[rows],
            category=None if events.category is None else events.category[rows],
            element=None if events.element is None else events.element[rows],
            spectators={name: column[rows] for name, column in events.spectators.items()},
            yields=tuple(
                Yield.of(whole.name, whole.label, whole.entries, weight[sample == index], whole.reasons)
                for index, whole in enumerate(events.yields)
            ),
            source={**events.source, "variables": [str(variable) for variable in variables]},
        )
