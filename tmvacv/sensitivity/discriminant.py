"""The one number that an analysis cuts on or fits, for the events of a finished run and of its variations."""

import functools
import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from tmvacv.errors import InputError, first_few, suggest
from tmvacv.events.variations import process_names
from tmvacv.run.layout import opened_tree, variation_file
from tmvacv.run.result import Result
from tmvacv.run.scores import average_branch
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored
from tmvacv.support import values
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression

ROUTED, AVERAGE, OUT_OF_FOLD = "routed", "average", "out-of-fold"
WARNINGS = "warnings"  # a text in each variation's file


def as_result(run: Result | str | os.PathLike[str]) -> Result:
    return run if isinstance(run, Result) else Result.load(run)


class Discriminant:
    """A method's score, as signal against background. With several classes it is one `output` against the rest.

    An event that another output vetoes has the score −∞. Events in no category are left out.
    The Result of one category gives only its events, and then `result` is the whole run and `only` its index.
    model: whose score it is. processes: the names of the samples, each once. process: its index for each sample.
    """

    def __init__(self, result: Result, method: str, output: str | None = None, veto: Any = None) -> None:
        if isinstance(result.task, Regression):
            raise InputError("this run is a regression, which has no signal and no background")
        if method not in result:
            raise InputError(f'the run has no method "{method}"; {suggest(method, result)}')
        self.only = result.part_of[1] if result.part_of else None
        result = result.part_of[0] if result.part_of else result
        self.result, self.method, self._stored = result, method, result.stored
        self.output, self.veto = _output_and_veto(result, output, veto, SCALES[result[method].summary["score"]].bounded)
        self.signal_label = result.task.classes[self.output or "signal"]
        self.categories: list[str] = list(result.categories if self.only is None else ())
        self._routes = ["category"] if result.categories else []
        self.variations: list[str] = list(result.summary["study"]["events"].get("variations", ()))
        self.model = OUT_OF_FOLD
        if ROUTED in result[method].summary["models"]:
            self.model = ROUTED
        elif result.is_hold_out or len(self._stored.test):
            self.model = AVERAGE
        samples = result.summary["events"]["samples"]
        self.labels = np.array([sample["label"] for sample in samples])
        names = process_names([sample["name"] for sample in samples], self.labels.tolist(), result.task)
        self.processes = list(dict.fromkeys(names))
        self.process = np.array([self.processes.index(name) for name in names])
        self.is_signal = [bool(self.labels[names.index(name)] == self.signal_label) for name in self.processes]

    @property
    def branch(self) -> str:
        """Its name in a friend tree."""
        name = average_branch(self.method) if self.model == AVERAGE else self.method
        return f"{name}_{self.output}" if self.output else name

    @property
    def description(self) -> str:
        scaled = "scaled to the yields of the whole samples"
        model = {
            ROUTED: f"the routed model of {self.method} on all events (each is scored by a member that did not "
            "train on it)",
            AVERAGE: f"the one model of {self.method} on the events that it did not train on, {scaled}",
            OUT_OF_FOLD: f"the out-of-fold scores of {self.method}, {scaled} (no model file gives them)",
        }[self.model]
        return f"{model}, with {self.output} as the signal" if self.output else model

    def of(self, scores: Array) -> Array:
        """From a model's outputs."""
        if not self.output:
            return scores
        classes, is_vetoed = self.result.task.classes, np.zeros(len(scores), bool)
        for name, limit in self.veto.items():
            is_vetoed |= scores[:, classes[name]] >= limit
        return np.where(is_vetoed, -np.inf, scores[:, self.signal_label])

    @functools.cached_property
    def _columns(self) -> dict[str, Array]:
        stored = self._stored
        columns = {name: stored.column(name) for name in ("weight", "sample", *self._routes)}
        return columns | {"score": self.of(stored.scores(self.method)), "unit": stored.unit}

    def validation(self) -> Scored:
        """The events on which cuts and edges are chosen. Not even their yields depend on the test events' weights."""
        columns, is_test = self._columns, self._stored.column("is_test")
        is_signal = self.labels[columns["sample"]] == self.signal_label

        def expected(among: Array | bool) -> tuple[float, ...]:
            classes = (is_signal & among, ~is_signal & among)
            return tuple(float(columns["weight"][rows & ~is_test].mean() * rows.sum()) for rows in classes)

        events = self._scored(columns, ~is_test)
        if not all((part.score > -np.inf).any() for part, _ in events.by_category):
            raise InputError("leaves no event; choose a higher limit", "veto")
        if not self.categories:
            return replace(events, yields=expected(True if self.only is None else columns["category"] == self.only))
        by_category = tuple(expected(columns["category"] == index) for index in range(len(self.categories)))
        return replace(events, category_yields=by_category)

    @functools.cached_property
    def nominal(self) -> Scored:
        if self.model == ROUTED:
            return self._scored(self._columns)
        columns, stored = dict(self._columns), self._stored
        if self.model == AVERAGE:
            on_test = self.of(stored.scores(average_branch(self.method)))
            columns["score"] = np.where(
                stored.column("is_test"), on_test, columns["score"] if self.result.is_hold_out else np.nan
            )
        group = columns["sample"] + len(self.labels) * (columns.get("category", 0) + 1)
        whole, used = (np.bincount(group, columns["weight"] * keep) for keep in (1, ~np.isnan(columns["score"])))
        for index in np.flatnonzero((whole * used <= 0) & (whole != 0) & (np.arange(len(whole)) >= len(self.labels))):
            name = self.processes[self.process[index % len(self.labels)]]
            raise InputError(f'too few events of "{name}" are left that the model did not train on; use KFold')
        scale = np.divide(whole, used, out=np.zeros(len(whole)), where=used != 0)
        return self._scored(columns | {"weight": columns["weight"] * scale[group]})

    def varied(self, name: str) -> Scored:
        """A varied event has the unit of its original, so that their difference has the right error."""
        path, nominal = self.result.directory / variation_file(name), self._columns
        branches = self.result.task.branches(self.method)
        with opened_tree(path, "scores") as tree:
            keys = ["weight", "sample", "nominal", *self._routes, *branches]
            own = {key: tree[key].array(library="np") for key in keys}
        own["score"] = self.of(np.column_stack([own[key] for key in branches]) if self.output else own[branches[0]])
        is_new = own["nominal"] < 0
        own["unit"] = np.where(is_new, self.nominal.units - 1 + np.cumsum(is_new), nominal["unit"][own["nominal"]])
        is_kept = ~np.isin(nominal["sample"], self.varied_samples(name))
        events = self._scored({key: np.concatenate([column[is_kept], own[key]]) for key, column in nominal.items()})
        return replace(events, units=self.nominal.units + int(is_new.sum()))

    def varied_samples(self, name: str) -> list[int]:
        names = self.result.summary["study"]["events"]["variations"][name].get("samples", self.processes)
        return [index for index, process in enumerate(self.process) if self.processes[process] in names]

    def leave_out_unscored(self) -> list[str]:
        """Go on without the variations that have no file, and return a warning about them."""
        lacking = [name for name in self.variations if not (self.result.directory / variation_file(name)).exists()]
        self.variations = [name for name in self.variations if name not in lacking]
        problem = f"there are no scores for the variation {first_few(lacking)}, as that failed or was interrupted"
        return [f"{problem}; run the study again, which names any cause"] if lacking else []

    def variation_warnings(self) -> Iterator[str]:
        """Those that the run gave as it scored them."""
        for name in self.variations:
            with opened_tree(self.result.directory / variation_file(name), WARNINGS) as text:
                lines = str(text).splitlines()
            yield from lines

    def _scored(self, columns: Mapping[str, Array], among: Array | bool = True) -> Scored:
        keep = ~np.isnan(columns["score"]) & among
        if self.only is not None:
            keep &= columns["category"] == self.only
            columns = {key: column for key, column in columns.items() if key != "category"}
        own = dict(columns) if keep.all() else {key: column[keep] for key, column in columns.items()}
        label = (self.labels == self.signal_label).astype(np.int8)[own["sample"]]
        units, by_category = int(self._columns["unit"].max()) + 1, (None,) * len(self.categories)
        return Scored(label=label, units=units, category_yields=by_category, **dict[str, Any](own))


def _output_and_veto(
    result: Result, output: str | None, veto: Any, is_bounded: bool
) -> tuple[str | None, dict[str, float]]:
    if not (outputs := result.task.outputs):
        for key, value in (("signal", output), ("veto", veto)):
            if value:
                raise InputError("is for several classes, and this run has only signal and background", key)
        return None, {}
    output = outputs[0] if output is None else values.one_of(output, outputs, "signal")
    if not isinstance(veto or {}, Mapping):
        raise InputError(f"expected a class and a limit, as in {{'{outputs[-1]}': 0.2}}, got {veto}", "veto")
    limits = {
        values.one_of(name, outputs, "veto"): values.number(limit, "veto") for name, limit in (veto or {}).items()
    }
    if output in limits:
        raise InputError(f"{output} is the signal; name another class", "veto")
    if is_bounded and max(limits.values(), default=0) > 1:
        raise InputError(f"no output is above 1, so the limit {max(limits.values()):g} would veto nothing", "veto")
    return output, limits
