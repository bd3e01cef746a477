"""The events of a study, read once and held as arrays."""

import functools
import hashlib
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tmvacv._root import dataloader
from tmvacv.errors import InputError
from tmvacv.events import arrays, checks, task_keys
from tmvacv.events.categories import category_cuts
from tmvacv.events.joining import Yield, joined
from tmvacv.events.placeholder import parse_placeholder
from tmvacv.events.reading import Request
from tmvacv.events.sample import Sample
from tmvacv.events.variable import Variable, optional_expression, parse_variables
from tmvacv.events.variations import Variation, parse_variations, variation_notes
from tmvacv.stats.scales import SCALES, Scale
from tmvacv.stats.scored import Scored, group_of
from tmvacv.support import values
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import SeveralClasses, class_name
from tmvacv.tasks.task import Task


@dataclass(frozen=True, eq=False, repr=False)
class Events:
    """A read-only table with a row per event. Make one with `read`, `from_arrays` or `from_dataloader`.

    x: events × variables, float32 as in TMVA. label: 1 for signal and 0 for background, or the index of the class.
    target: what a regression predicts, and else None.
    weight: the physical weight. sample: an index into `yields`. entry: the position in that sample.
    training_weight: the same as `weight`, unless a sample has its own.
    category: if there are `categories`, each event's index among them, or −1.
    element: with a row for each element, its place in the entry's lists. elements_of: one of these lists.
    variations: how to read each one. Their events are not held.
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
    training_weight: Array
    notes: tuple[str, ...] = ()
    target: Array | None = None
    category: Array | None = None
    element: Array | None = None
    elements_of: str | None = None
    variations: Mapping[str, Variation] = field(default_factory=dict)

    @classmethod
    def read(
        cls,
        signal: Any = None,
        background: Any = None,
        variables: Sequence[str] = (),
        *,
        samples: Any = None,
        label: str | None = None,
        classes: Mapping[str, Any] | Sequence[str] | None = None,
        target: str | None = None,
        integers: Sequence[str] = (),
        spectators: Sequence[str] = (),
        cut: str | None = None,
        event_id: str | None = None,
        balance: bool = True,
        non_finite: str = "refuse",
        folder: str | os.PathLike[str] = ".",
        categories: Mapping[str, str] | None = None,
        bins: Mapping[str, Sequence[float]] | None = None,
        missing: float | None = None,
        rows: str = "entry",
        variations: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> "Events":
        """Read a Sample or a list of them for each class. A file name, tree or frame may stand for a Sample.

        signal, background: the samples of each class.
        samples, label: in place of the two, samples that hold both classes, and an expression that is 1 for
            signal and 0 for background.
        classes: for several classes, up to 20, the samples of each by its name. With `samples` and `label` it is the
            list of their names, and the label is 0, 1, 2, ... or such a name.
        target: with `samples`, the expression that a regression predicts.
        variables, spectators, cut, event_id: TMVA expressions. Spectators are only copied to the output.
        integers: the variables that have TMVA's type 'I'. A BDT then tries a cut at each of their values.
        balance: whether training, error rates and losses give all classes the same total weight.
        non_finite: "refuse" or "drop" events with a NaN or infinite input, weight or target.
        folder: where relative paths start.
        categories: a cut for each category, by its name. Each is tuned and trained on its own events.
        bins: in place of `categories`, the bin edges of a quantity, as in {pt: [2, 4, 6, inf]}.
        missing: the placeholder for a variable or spectator that is NaN, or an absent element of a list.
        rows: "entry" for one row per entry, or "element" for a row for each element of its lists, such as each jet.
        variations: systematic variations by their name, which are scored and never trained on. Each has another
            `tree`, `files` or `weight`, or branches to `replace`, and may name the `samples` that it varies.

        Returns the Events.

        >>> cv.Events.read("signal.root", "background.root", ["x", "y", "r := sqrt(x*x + y*y)"], event_id="event")
        <Events: 1,000 signal, 1,000 background, 3 variables>
        """
        targets = parse_variables(None if target == "" else target, "target")
        if len(targets) > 1:
            raise InputError(f"a study has one target, got {len(targets)}; make a study for each", "target")
        keys = {"signal": signal, "background": background, "classes": classes, "samples": samples}
        keys |= {
            "label": optional_expression(label, "label"),
            "target": next(iter(targets), None),
        }
        inputs, others = parse_variables(variables, "variables"), parse_variables(spectators, "spectators")
        request = Request(
            inputs,
            others,
            optional_expression(cut, "cut"),
            optional_expression(event_id, "event_id"),
            Path(folder),
            task_keys.task_from(keys),
            keys["label"],
            keys["target"],
            category_cuts(categories, bins, inputs + others),
            parse_placeholder(missing),
            values.one_of(rows, ("entry", "element"), "rows") == "element",
        )
        checks.check_names(request)
        blocks = task_keys.read_blocks(keys, request)
        fields = joined(blocks, request, integers, balance, non_finite)
        if varied := parse_variations(variations, blocks, request):
            fields["source"]["variations"] = {name: variation.description for name, variation in varied.items()}
            fields["notes"] += tuple(variation_notes(varied))
        return cls(**fields, variations=varied)

    @classmethod
    def from_arrays(
        cls,
        x: ArrayLike,
        label: ArrayLike | None = None,
        *,
        classes: Sequence[str] | None = None,
        target: ArrayLike | None = None,
        variables: Sequence[str] | None = None,
        integers: Sequence[str] = (),
        weight: ArrayLike | None = None,
        event_id: ArrayLike | None = None,
        spectators: Mapping[str, ArrayLike] | None = None,
        balance: bool = True,
        non_finite: str = "refuse",
        training_weight: ArrayLike | None = None,
        categories: Mapping[str, ArrayLike] | None = None,
        missing: float | None = None,
    ) -> "Events":
        """Make events from arrays, and keep their order.

        x: the inputs, events × variables.
        label: 1 for signal and 0 for background. With `classes`, each event's index in that list, or the name there.
        classes: the names of several classes.
        target: in place of `label`, the number that a regression predicts.
        variables: the names of the columns of `x`; by default x0, x1, ...
        weight, event_id: a number for each event.
        training_weight: replaces `weight` in the training only.
        categories: for each category, by its name, True or False for each event.
        spectators: more columns, by their name.
        integers, balance, non_finite, missing: as in `read`.

        Returns the Events.

        >>> cv.Events.from_arrays([[1.5, 3], [0.2, 1], [0.7, 2]], [1, 0, 0], variables=["pt", "njet"])
        <Events: 1 signal, 2 background, 2 variables>
        """
        blocks, request = arrays.as_blocks(
            x, label, classes, target, variables, weight, event_id, spectators, training_weight, categories, missing
        )
        return cls(**joined(blocks, request, integers, balance, non_finite, by_entry=True))

    @classmethod
    def from_dataloader(
        cls,
        loader: Any,
        *,
        event_id: str | None = None,
        balance: bool = True,
        non_finite: str = "refuse",
        categories: Mapping[str, str] | None = None,
        bins: Mapping[str, Sequence[float]] | None = None,
        missing: float | None = None,
        rows: str = "entry",
        variations: Mapping[str, Mapping[str, Any]] | None = None,
    ) -> "Events":
        """Take the variables, their types, and the spectators, trees, weights and cuts of a TMVA.DataLoader.

        Its division into training and test events and its NormMode are not used: a study has its own split.
        With more than two classes it gives several classes, and with a target a regression.

        loader: a DataLoader on which PrepareTrainingAndTestTree has been called.
        event_id, balance, non_finite, categories, bins, missing, rows, variations: as in `read`.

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
        found = dataloader.configuration(loader)
        classes = {
            name: [Sample(s.tree, cut=s.cut, weight=s.weight, scale=s.scale) for s in sources]
            for name, sources in found.classes.items()
        }
        keys: dict[str, Any]
        if found.targets:
            keys = {"samples": [sample for samples in classes.values() for sample in samples], "target": found.targets}
        elif len(classes) > 2:
            names = [class_name(name) for name in classes]
            keys = {"classes": dict(zip(SeveralClasses.parse(names).classes, classes.values(), strict=True))}
        else:
            signal = classes.pop("Signal" if "Signal" in classes else next(iter(classes)))  # as in TMVA
            keys = {"signal": signal, "background": classes.popitem()[1]}
        return cls.read(
            **keys,
            variables=found.variables,
            integers=found.integers,
            spectators=found.spectators,
            event_id=event_id,
            balance=balance,
            non_finite=non_finite,
            categories=categories,
            bins=bins,
            missing=missing,
            rows=rows,
            variations=variations,
        )

    def __len__(self) -> int:
        return len(self.x)

    def __repr__(self) -> str:
        counts = ", ".join(f"{(self.label == label).sum():,} {name}" for name, label in self.task.classes.items())
        return f"<Events: {counts}, {len(self.variables)} variables>"

    @property
    def categories(self) -> Mapping[str, str | None]:
        """Each one's cut, by its name. Those from arrays have none."""
        return dict(self.source.get("categories", {}))

    @property
    def missing(self) -> float | None:
        return self.source.get("missing")

    @property
    def has_training_weights(self) -> bool:
        return self.training_weight is not self.weight

    @property
    def further_columns(self) -> dict[str, Array]:
        """Those of scores.root that only some studies have."""
        columns = {"category": self.category, "element": self.element}
        return {name: column for name, column in columns.items() if column is not None}

    @property
    def group(self) -> Array | None:
        """Equal for the rows that a split must keep together; None if each row is on its own."""
        return group_of(self.event_id, self.entry, by_element=self.element is not None)

    def rows_by_class(self, rows: Array) -> dict[str, Array]:
        return {name: rows[self.label[rows] == label] for name, label in self.task.classes.items()}

    def scored(self, rows: Array, scores: Array, scale: Scale = SCALES["rank"], **more: Any) -> Scored:
        """These rows with their scores, for a metric. `more` are further fields of Scored."""
        more |= {"sample": self.sample[rows], "target": None if self.target is None else self.target[rows]}
        return Scored(
            scores, self.label[rows], self.weight[rows], scale, self.balance, classes=self.task.outputs, **more
        )

    @functools.cached_property
    def fingerprint(self) -> str:
        """A hash of the variables and of all values that a fit or a split can depend on."""
        digest = hashlib.sha256(repr((self.source["variables"], self.balance)).encode())
        in_training = self.training_weight if self.has_training_weights else None
        for column in (self.x, self.label, self.weight, self.sample, self.group, self.target, in_training):
            digest.update(b"" if column is None else np.ascontiguousarray(column).data)
        return digest.hexdigest()
