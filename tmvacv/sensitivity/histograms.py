"""Histograms of the score in physical yields."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from tmvacv.sensitivity.discriminant import Discriminant
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array


@dataclass(frozen=True)
class Template:
    """Σw and Σw² in each bin, and the number of events."""

    sums: Array
    squares: Array
    entries: int

    @classmethod
    def of(cls, score: Array, weight: Array, edges: tuple[float, ...] | Array) -> Self:
        """The outer bins hold what lies beyond them. An event with the score −∞ is left out."""
        keep = score > -np.inf
        bins, weight = np.searchsorted(edges[1:-1], score[keep], side="right"), weight[keep]
        sums, squares = (np.bincount(bins, each, len(edges) - 1).astype(np.float64) for each in (weight, weight**2))
        return cls(sums, squares, len(weight))

    def __add__(self, other: "Template") -> "Template":
        return Template(self.sums + other.sums, self.squares + other.squares, self.entries + other.entries)


def by_process(scores: Discriminant, events: Scored, edges: tuple[float, ...] | Array) -> list[Template]:
    process = scores.process[events.sample]
    order = np.argsort(process, kind="stable")
    groups = np.split(order, np.searchsorted(process[order], range(1, len(scores.processes))))
    return [Template.of(events.score[rows], events.weight[rows], edges) for rows in groups]
