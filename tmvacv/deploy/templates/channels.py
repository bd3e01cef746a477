"""The histograms of each category, and what is wrong with them for a fit."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from tmvacv.errors import first_few
from tmvacv.sensitivity.histograms import Template
from tmvacv.support.values import Array


@dataclass(frozen=True)
class Process:
    """varied: by the variation's name, for those that vary this process."""

    name: str
    is_signal: bool
    nominal: Template
    varied: dict[str, Template] = field(default_factory=dict)

    def under(self, variation: str) -> Template:
        return self.varied.get(variation, self.nominal)

    def is_varied_by(self, pair: Sequence[str]) -> bool:
        return any(name in self.varied for name in pair)


@dataclass(frozen=True)
class Channel:
    """A category. `data` is None in a blind analysis."""

    name: str
    edges: tuple[float, ...]
    processes: list[Process]
    data: Template | None = None

    @property
    def observed(self) -> Template:
        """Without data, the expected signal and background: the Asimov data set."""
        if self.data:
            return self.data
        total = np.maximum(sum(process.nominal.sums for process in self.fitted), np.zeros(len(self.edges) - 1))
        return Template(total, total, 0)

    @property
    def fitted(self) -> list[Process]:
        """Those that a fit can take."""
        return [process for process in self.processes if process.nominal.sums.sum() > 0]

    def warnings(self) -> Iterator[str]:
        background = sum(process.nominal.sums for process in self.processes if not process.is_signal)
        if bins := self._named(np.asarray(background) <= 0):
            yield f"{self.name}: there is no background in {bins}, so any event is a discovery; use wider bins"
        for process in self.processes:
            where, sums = f"{self.name}/{process.name}", process.nominal.sums
            if sums.sum() <= 0:
                yield f"{where} has the yield {sums.sum():.3g}, and is left out of the workspace and the datacard"
                continue
            faults = {"empty": self._named(sums == 0), "negative": self._named(sums < 0)}
            if found := [f"{fault} in {bins}" for fault, bins in faults.items() if bins]:
                yield f"{where} is {', and '.join(found)}"
            is_lost = {name: (own.sums <= 0) & (sums > 0) for name, own in process.varied.items()}
            if lost := [f"{name} in {self._named(bins)}" for name, bins in is_lost.items() if bins.any()]:
                yield f"{where} becomes empty or negative under {first_few(lost)}"

    def _named(self, marked: Array) -> str:
        """Bins count from 1, as in ROOT."""
        numbers = np.flatnonzero(marked) + 1
        if len(numbers) == 1:
            return f"bin {numbers[0]} ({self.edges[numbers[0] - 1]!r} to {self.edges[numbers[0]]!r})"
        return f"bins {', '.join(map(str, numbers))}" if len(numbers) else ""
