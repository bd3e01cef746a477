"""datacard.txt for Combine, and the histograms that it names."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence

from tmvacv.deploy.templates.channels import Channel, Process
from tmvacv.sensitivity.histograms import Template
from tmvacv.support.printing import Table, as_text

DATA = "data_obs"
# Combine reads these as keywords, or has a parameter of that name.
_TAKEN = ("bin", "process", "rate", "observation", "shapes", "imax", "jmax", "kmax", "nuisance", "r", "MH", DATA)
_RULE = "-" * 40


def _plain(names: Iterable[str], start: str) -> dict[str, str]:
    """A datacard's names are words that begin with a letter. Those that are so already stay as they are."""
    names = list(names)
    found = {name: name for name in names if re.fullmatch(r"[A-Za-z]\w*", name, re.ASCII) and name not in _TAKEN}
    for name in (name for name in names if name not in found):
        stem = re.sub(r"\W+", "_", name, flags=re.ASCII).strip("_")
        stem = stem if stem[:1].isalpha() and stem not in _TAKEN else f"{start}_{stem}"
        numbered = itertools.chain([stem], (f"{stem}_{number}" for number in itertools.count(2)))
        found[name] = next(word for word in numbered if word not in found.values())
    return found


class Datacard:
    def __init__(self, channels: Sequence[Channel], pairs: Mapping[str, tuple[str, str]]) -> None:
        self._channels, processes = channels, channels[0].processes
        self._bins = _plain((channel.name for channel in channels), "bin")
        self._processes = _plain((process.name for process in processes), "process")
        self._pairs = {word: pairs[name] for name, word in _plain(pairs, "variation").items()}
        # Signals count down from 0, and backgrounds up from 1.
        numbers = {True: itertools.count(0, -1), False: itertools.count(1)}
        self._numbers = {process.name: next(numbers[process.is_signal]) for process in processes}

    def histograms(self, channel: Channel) -> Iterator[tuple[str, Template]]:
        """Those that Combine needs under its own names."""
        yield DATA, channel.observed
        for process in channel.fitted:
            if (word := self._processes[process.name]) != process.name:
                yield word, process.nominal
            for name, pair in self._pairs.items():
                if _has_shape(process, pair):
                    for direction, variation in zip(("Up", "Down"), pair, strict=True):
                        yield f"{word}_{name}{direction}", process.under(variation)

    def warnings(self) -> Iterator[str]:
        for channel in self._channels:
            for process, (name, pair) in itertools.product(channel.fitted, self._pairs.items()):
                if process.is_varied_by(pair) and not _has_shape(process, pair):
                    yield f"{channel.name}/{process.name} has no yield under {name}, so the datacard leaves that out"

    def text(self, file: str, comments: Sequence[str]) -> str:
        columns = [(channel, process) for channel in self._channels for process in channel.fitted]
        renamed = {**self._bins, **self._processes}
        comments = [*comments, *(f"{word} is {name!a}" for name, word in renamed.items() if word != name)]
        folders = {"*": "$CHANNEL"} | {word: name for name, word in self._bins.items() if word != name}
        observed = [
            ["bin", *self._bins_of(self._channels)],
            ["observation", *(repr(float(channel.observed.sums.sum())) for channel in self._channels)],
        ]
        expected = [
            ["bin", "", *self._bins_of(channel for channel, _ in columns)],
            ["process", "", *(self._processes[process.name] for _, process in columns)],
            ["process", "", *(str(self._numbers[process.name]) for _, process in columns)],
            ["rate", "", *(repr(float(process.nominal.sums.sum())) for _, process in columns)],
        ]
        shapes = [
            [name, "shape", *("1" if _has_shape(process, pair) else "-" for _, process in columns)]
            for name, pair in self._pairs.items()
            if any(_has_shape(process, pair) for _, process in columns)
        ]
        rows = _aligned(expected + shapes)
        lines = [
            *(f"# {comment}" for comment in comments),
            f"imax {len(self._channels)}",
            f"jmax {len({process.name for _, process in columns}) - 1}",
            f"kmax {len(shapes)}",
            _RULE,
            *(f"shapes * {word} {file} {name}/$PROCESS {name}/$PROCESS_$SYSTEMATIC" for word, name in folders.items()),
            _RULE,
            *_aligned(observed),
            _RULE,
            *rows[: len(expected)],
            _RULE,
            *rows[len(expected) :],
            "* autoMCStats 10",
        ]
        return "\n".join(lines) + "\n"

    def _bins_of(self, channels: Iterable[Channel]) -> list[str]:
        return [self._bins[channel.name] for channel in channels]


def _has_shape(process: Process, pair: tuple[str, str]) -> bool:
    """Combine stops at a varied histogram without a yield."""
    return process.is_varied_by(pair) and all(process.under(name).sums.sum() > 0 for name in pair)


def _aligned(rows: list[list[str]]) -> list[str]:
    return as_text([Table(rows[0], rows[1:], left=len(rows[0]))]).splitlines()
