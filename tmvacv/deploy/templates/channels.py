"""The histograms of each category, and what is wrong with them for a fit."""

from collections.abc import Iterator, Mapping, Sequence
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
        if len(bins := np.flatnonzero(np.asarray(background) <= 0)):
            yield (
                f"{self.name}: there is no background in {self._named(bins.tolist())}, so a fit fails or finds an "
                "infinite significance. The printed one joins such a bin with the one below; use wider bins"
            )
        if absent := [process.name for process in self.processes if process.nominal.sums.sum() <= 0]:
            yield f"{self.name}: the workspace and the datacard leave out {first_few(absent)}, for lack of a yield"
        yield from self._by_bin("empty", {process.name: process.nominal.sums == 0 for process in self.fitted})
        yield from self._by_bin("negative", {process.name: process.nominal.sums < 0 for process in self.processes})
        lost = {
            f"{process.name} under {name}": (own.sums <= 0) & (process.nominal.sums > 0)
            for process in self.fitted
            for name, own in process.varied.items()
        }
        yield from self._by_bin("empty or negative", lost)

    def _by_bin(self, fault: str, marked: Mapping[str, Array]) -> Iterator[str]:
        """One line for the bins that share their samples, as there may be a hundred samples."""
        groups: dict[tuple[str, ...], list[int]] = {}
        for index in range(len(self.edges) - 1):
            groups.setdefault(tuple(name for name, own in marked.items() if own[index]), []).append(index)
        for names, bins in groups.items():
            if names:
                verb = "is" if len(bins) == 1 else "are"
                yield f"{self.name}: {self._named(bins)} {verb} {fault} in {first_few(names)}"

    def _named(self, bins: Sequence[int]) -> str:
        """They count from 1, as in ROOT."""
        if len(bins) == 1:
            return f"bin {bins[0] + 1} ({self.edges[bins[0]]!r} to {self.edges[bins[0] + 1]!r})"
        return f"bins {', '.join(str(index + 1) for index in bins)}"
