"""The events of a study, read once and held as arrays."""

import functools
import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tmvacv._root import dataloader
from tmvacv._root.trees import Reason
from tmvacv.errors import InputError, inside
from tmvacv.events import arrays, checks
from tmvacv.events.reading import Block, Request, read_sample
from tmvacv.events.room import Room
from tmvacv.events.sample import Sample
from tmvacv.events.variable import Variable, expression, parse_variables
from tmvacv.stats.scales import SCALES, Scale
from tmvacv.stats.scored import Scored
from tmvacv.support import values
from tmvacv.support.sharing import shareable
from tmvacv.support.values import Array
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TWO_CLASSES


@dataclass(frozen=True)
class Yield:
    """What became of one sample's entries: `count` are kept, and `reasons` counts the rest."""

    name: str
    label: int
    entries: int
    count: int
    sum_of_weights: float
    negative_weights: int
    reasons: Mapping[Reason, int]

    @classmethod
    def of(cls, name: str, label: int, entries: int, weight: Array, reasons: Mapping[Reason, int]) -> "Yield":
        return cls(name, label, entries, len(weight), float(weight.sum()), int((weight < 0).sum()), reasons)

    @property
    def dropped(self) -> dict[str, int]:
        """The same counts, by the reasons in words."""
        return {reason.text: count for reason, count in self.reasons.items()}


@dataclass(frozen=True, eq=False, repr=False)
class Events:
    """A read-only table with a row per event. Make one with `read`, `from_arrays` or `from_dataloader`.

    x: events × variables, float32 as in TMVA. label: 1 for signal, 0 for background.
    weight: the physical weight. sample: an index into `yields`. entry: the position in that sample.
    notes: what the user should know about how the events were read; a study has them among its warnings.
    """

    task: Task
    variables: tuple[Variable, ...]
    x: Array
    label: Array
    weight: Array
    sample: Array
    entry: Array
    event_id: Array | None
    spectators: Mapping[str, Array]
    yields: tuple[Yield, ...]
    balance: bool
    source: Mapping[str, Any]
    notes: tuple[str, ...] = ()

    @classmethod
    def read(
        cls,
        signal: Any = None,
        background: Any = None,
        variables: Sequence[str] = (),
        *,
        samples: Any = None,
        label: str | None = None,
        integers: Sequence[str] = (),
        spectators: Sequence[str] = (),
        cut: str | None = None,
        event_id: str | None = None,
        balance: bool = True,
        non_finite: str = "refuse",
        folder: str | os.PathLike[str] = ".",
    ) -> "Events":
        """Read a Sample or a list of them for each class. A file name, tree or frame may stand for a Sample.

        signal, background: the samples of each class.
        samples, label: in place of the two, samples that hold both classes, and an expression that is 1 for
            signal and 0 for background.
        variables, spectators, cut, event_id: TMVA expressions. Spectators are only copied to the output.
        integers: the variables that have TMVA's type 'I'. A BDT then tries a cut at each of their values.
        balance: whether training, error rates and losses give both classes the same total weight.
        non_finite: "refuse" or "drop" events with a NaN or infinite input or weight.
        folder: where relative paths start.

        Returns the Events.

        >>> cv.Events.read("signal.root", "background.root", ["x", "y", "r := sqrt(x*x + y*y)"], event_id="event")
        <Events: 1,000 signal, 1,000 background, 3 variables>
        """
        request = Request(
            parse_variables(variables, "variables"),
            parse_variables(spectators, "spectators"),
            None if cut in (None, "") else expression(cut, "cut"),
            None if event_id in (None, "") else expression(event_id, "event_id"),
            Path(folder),
            None if label in (None, "") else expression(label, "label"),
        )
        if (samples is None) != (request.label is None) or (
            request.label and not (signal is None and background is None)
        ):
            raise InputError("give either signal and background, or samples and label")
        checks.check_names(request.variables, request.spectators)
        blocks: list[Block] = []
        room = Room(len(request.variables), len(request.spectators))
        places = {"samples": samples} if request.label else {"signal": signal, "background": background}
        for place, given in places.items():
            blocks += _read_samples(given, place, request, room)
        if request.label:
            blocks = checks.labelled(blocks[::2], blocks[1::2], request.label)
        return cls._join(blocks, request, integers, balance, non_finite)

    @classmethod
    def from_arrays(
        cls,
        x: ArrayLike,
        label: ArrayLike,
        *,
        variables: Sequence[str] | None = None,
        integers: Sequence[str] = (),
        weight: ArrayLike | None = None,
        event_id: ArrayLike | None = None,
        spectators: Mapping[str, ArrayLike] | None = None,
        balance: bool = True,
        non_finite: str = "refuse",
    ) -> "Events":
        """Make events from arrays, and keep their order.

        x: the inputs, events × variables.
        label: 1 for signal and 0 for background.
        variables: the names of the columns of `x`; by default x0, x1, ...
        weight, event_id: a number for each event.
        spectators: more columns, by their name.
        integers, balance, non_finite: as in `read`.

        Returns the Events.

        >>> cv.Events.from_arrays([[1.5, 3], [0.2, 1], [0.7, 2]], [1, 0, 0], variables=["pt", "njet"])
        <Events: 1 signal, 2 background, 2 variables>
        """
        blocks, request = arrays.as_blocks(x, label, variables, weight, event_id, spectators)
        return cls._join(blocks, request, integers, balance, non_finite, by_entry=True)

    @classmethod
    def from_dataloader(
        cls, loader: Any, *, event_id: str | None = None, balance: bool = True, non_finite: str = "refuse"
    ) -> "Events":
        """Take the variables, their types, and the spectators, trees, weights and cuts of a TMVA.DataLoader.

        Its division into training and test events and its NormMode are not used: a study has its own split.

        loader: a DataLoader on which PrepareTrainingAndTestTree has been called.
        event_id, balance, non_finite: as in `read`.

        Returns the Events.

        >>> import ROOT
        >>> signal, background = ROOT.TFile("signal.root"), ROOT.TFile("background.root")
        >>> loader = ROOT.TMVA.DataLoader("dataset")
        >>> loader.AddVariable("x")
        >>> loader.AddSignalTree(signal.Get("events"))
        >>> loader.AddBackgroundTree(background.Get("events"))
        >>> loader.PrepareTrainingAndTestTree("", "")
        >>> len(cv.Events.from_dataloader(loader))
        2000
        """
        variables, integers, spectators, *sides = dataloader.configuration(loader)
        signal, background = (
            [Sample(s.tree, cut=s.cut, weight=s.weight, scale=s.scale) for s in side] for side in sides
        )
        return cls.read(
            signal,
            background,
            variables,
            integers=integers,
            spectators=spectators,
            event_id=event_id,
            balance=balance,
            non_finite=non_finite,
        )

    @classmethod
    def _join(
        cls,
        blocks: list[Block],
        request: Request,
        integers: Sequence[str],
        balance: bool,
        non_finite: str,
        *,
        by_entry: bool = False,
    ) -> "Events":
        non_finite = values.one_of(non_finite, ("refuse", "drop"), "non_finite")
        balance = values.flag(balance, "balance")
        blocks = [checks.finite_events(block, request.variables, non_finite == "drop") for block in blocks]
        checks.check_classes(blocks, TWO_CLASSES)
        order = np.argsort(np.concatenate([block.entry for block in blocks])) if by_entry else None

        def column(parts: list[Any]) -> Array:
            joined = shareable((sum(map(len, parts)), *parts[0].shape[1:]), parts[0].dtype)
            if order is None:
                np.concatenate(parts, out=joined)
            else:
                np.take(np.concatenate(parts), order, axis=0, out=joined)
            joined.flags.writeable = False  # the fingerprint must stay true
            return joined

        x = column([block.x for block in blocks])
        variables, notes = checks.with_integers(request.variables, integers, x)
        integers = [variable.name for variable in variables if variable.is_integer]
        events = cls(
            task=TWO_CLASSES,
            variables=variables,
            x=x,
            label=column([np.full(len(block.x), block.label, np.int32) for block in blocks]),
            weight=column([block.weight for block in blocks]),
            sample=column([np.full(len(block.x), index, np.int32) for index, block in enumerate(blocks)]),
            entry=column([block.entry for block in blocks]),
            event_id=None if blocks[0].event_id is None else column([block.event_id for block in blocks]),
            spectators={
                spectator.name: column([block.spectators[:, j] for block in blocks])
                for j, spectator in enumerate(request.spectators)
            },
            yields=tuple(Yield.of(b.name, b.label, b.total, b.weight, b.dropped) for b in blocks),
            balance=balance,
            source={
                **{name: [b.source for b in blocks if b.label == label] for name, label in TWO_CLASSES.classes.items()},
                "variables": [str(variable) for variable in request.variables],
                **({"integers": integers} if integers else {}),  # a stored study without any lacks the key
                "spectators": [str(spectator) for spectator in request.spectators],
                "cut": request.cut,
                "event_id": request.event_id,
                "balance": balance,
                "non_finite": non_finite,
            },
            notes=tuple(dict.fromkeys([*(note for block in blocks for note in block.notes), *notes])),
        )
        if events.event_id is not None:
            checks.check_ids(events.event_id)
        checks.check_inputs_vary(events.x, np.arange(len(events)), events.variables, "every event")
        return events

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        counts = ", ".join(f"{(self.label == label).sum():,} {name}" for name, label in self.task.classes.items())
        return f"<Events: {counts}, {len(self.variables)} variables>"

    def rows_by_class(self, rows: Array) -> dict[str, Array]:
        return {name: rows[self.label[rows] == label] for name, label in self.task.classes.items()}

    def scored(self, rows: Array, scores: Array, scale: Scale = SCALES["rank"], **more: Any) -> Scored:
        """These rows with their scores, for a metric. `more` are further fields of Scored."""
        return Scored(
            scores, self.label[rows], self.weight[rows], scale, self.balance, sample=self.sample[rows], **more
        )

    @functools.cached_property
    def fingerprint(self) -> str:
        """A hash of the variables and of all values that a fit or a split can depend on."""
        digest = hashlib.sha256(repr((self.source["variables"], self.balance)).encode())
        for column in (self.x, self.label, self.weight, self.sample, self.event_id):
            digest.update(b"" if column is None else np.ascontiguousarray(column).data)
        return digest.hexdigest()


def _read_samples(given: Any, place: str, request: Request, room: Room) -> list[Block]:
    """`place` is a class, or "samples" for those that give a block of each class."""
    if not (listed := values.listed(given)):
        raise InputError("no sample is given", place)
    classes, blocks = TWO_CLASSES.classes, []
    for index, item in enumerate(listed):
        number = f"[{index}]" if len(listed) > 1 else ""
        with inside(place + number):
            sample = item if isinstance(item, Sample) else Sample(item)
            if request.label:
                names = {classes[name]: f"{sample.name} {name}" if sample.name else name + number for name in classes}
            else:
                names = {classes[place]: sample.name or place + number}
            blocks += read_sample(sample, names, request, room)
    return blocks
