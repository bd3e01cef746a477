"""Gives each entry of a file its scores, from a run or from one weight file."""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tmvacv.deploy.known_events import KnownEvents, fingerprints, stored_fingerprints
from tmvacv.errors import InputError, suggest
from tmvacv.events.checks import check_ids
from tmvacv.events.reading import exact_ids
from tmvacv.events.variable import outside_quotes
from tmvacv.models.model import Model
from tmvacv.run.layout import SUMMARY
from tmvacv.run.result import Result
from tmvacv.run.scores import average_branch
from tmvacv.sources.columnar import mentioned
from tmvacv.sources.source import Source
from tmvacv.support.values import Array


class Chunk(NamedTuple):
    """The inputs and ids of some entries of a file."""

    x: Array
    ids: Array | None


class EntryScorer:
    """models: by their name in `branches`. counts: of the entries so far, and of those that earn a warning."""

    def __init__(self, path: Path, methods: list[str], event_id: str | None) -> None:
        self.counts: Counter[str] = Counter()
        self._notes: list[str] = []
        self._run: Result | None = None
        self._all: KnownEvents | None = None
        self._trained: KnownEvents | None = None
        if path.is_dir():
            run = Result.load(path)
            self.models, self._variables = _models_of(run, methods), list(run.stored.variables)
            self._consult(run, run.ranking[0], "average")
        elif methods:
            raise InputError("methods are chosen from a run directory, and this is a weight file")
        else:
            self.models = {"score": Model.load(path)}
            self._variables = self.models["score"].file.inputs
            self._consult_run_around(path.resolve())
        self.branches = [branch for name, model in self.models.items() for branch in model.branches(name)]
        self._routed = [name for name, model in self.models.items() if model.folds is not None]
        self._is_id_given = event_id is not None
        self._event_id = event_id or (self._run.summary["study"]["events"]["event_id"] if self._run else None)
        if event_id and not (self._routed or self._run):
            raise InputError("only a routed model takes one, and there is none here", "event_id")
        if self._routed and not self._run:
            if not self.models["score"].routes_by_id:
                raise InputError("this routed model's folds are in its run's scores.root; apply the run directory")
            if not event_id:
                raise InputError("a routed model needs the expression for the event id; give it with --event-id")

    def _consult(self, run: Result, method: str, role: str) -> None:
        """Learn the run's events, and those that this model has trained on."""
        stored, prints = run.stored, stored_fingerprints(run.stored)
        if any(model.folds is not None for model in self.models.values()):
            self._all = KnownEvents(stored, prints, np.arange(len(prints)))
        if any(model.folds is None for model in self.models.values()):
            is_listed = method in run and role in stored.roles(method)
            self._trained = KnownEvents(stored, prints, stored.part(method, role).train if is_listed else stored.pool)
        self._run = run

    def _consult_run_around(self, path: Path) -> None:
        """A weight file needs no run. But if it lies in one, that knows its training events."""
        if path.parent.parent.name != "models" or not (path.parents[2] / SUMMARY).exists():
            return
        try:
            run = Result.load(path.parents[2])
            expressions = [variable.expression.replace(" ", "") for variable in run.stored.variables]
            if expressions == [variable.expression.replace(" ", "") for variable in self._variables]:
                self._consult(run, path.parent.name, re.split("[._]", path.name)[0])  # as in fold0_CLASS.weights.xml
                # The files of tmvacv 0.1 lack the spaces in text constants.
                if any(" " in outside_quotes(" ", "", variable.expression) for variable in run.stored.variables):
                    self._variables = list(run.stored.variables)
        except (InputError, KeyError) as error:  # the latter from a damaged summary
            self._all = self._trained = None
            self._notes.append(f"cannot tell which entries this model trained on: {error}")

    def chunks(self, source: Source, size: int) -> Iterator[Chunk]:
        columns = [(variable.expression, "variable") for variable in self._variables]
        for start in range(0, total := source.entries, size):
            stop = min(start + size, total)
            read = source.read([], columns, last_is_id=False, start=start, stop=stop, inputs=len(columns))
            x = np.full((stop - start, len(columns)), np.nan, np.float32)
            x[read.entries - start] = read.inputs
            yield Chunk(x, self._ids(source, start, stop))

    def scores(self, chunk: Chunk) -> dict[str, Array]:
        """By their branch. Chunks must come in the order of their entries."""
        (x, ids), prints = chunk, fingerprints(chunk.x)
        if ids is None and self._event_id and self._routed:
            self.counts["without id"] += len(x)
        scores = {name: model.predict(x) for name, model in self.models.items() if name not in self._routed}
        if self._routed:
            folds = self._folds(prints, ids)
            x_with_id = x if ids is None else np.where(ids[:, None] < 0, np.float32(np.nan), x)
            scores |= {name: self.models[name].predict(x_with_id, fold=folds) for name in self._routed}
        if self._trained:
            by_inputs = self._trained.with_inputs(prints) >= 0
            self.counts["trained on"] += int(by_inputs.sum())
            if ids is not None and self._trained.has_ids:
                self.counts["varied"] += int(((self._trained.with_id(ids) >= 0) & ~by_inputs).sum())
        known = self._all or self._trained
        if known and (ids is None or not known.has_ids) and not self.counts["changed"]:
            others = x[known.with_inputs(prints) < 0]
            self.counts["changed"] += len(others) > 1 and known.neighbourhood.holds(others)
        self.counts["entries"] += len(x)
        columns = dict(zip(self.branches, np.column_stack([scores[name] for name in self.models]).T, strict=True))
        self.counts["missing"] += int(np.isnan(list(columns.values())).any(axis=0).sum())
        return columns

    def _ids(self, source: Source, start: int, stop: int) -> Array | None:
        """−1 for an entry that lacks one, and None if the study or the file has none."""
        if not self._event_id:
            return None
        try:
            read = source.read([], [(self._event_id, "event_id")], last_is_id=True, start=start, stop=stop)
            check_ids(exact_ids(read.ids, read.values[:, 0], self._event_id))
        except InputError:
            names = [offer.origin or offer.expression for offer in source.offers()]
            if self._is_id_given or (self._routed and mentioned([self._event_id], names)):
                raise
            return None
        ids = np.full(stop - start, -1, np.int64)
        ids[read.entries - start] = read.ids
        return ids

    def _folds(self, prints: Array, ids: Array | None) -> Array:
        model = self.models[self._routed[0]]
        assert model.folds is not None
        if ids is not None and model.routes_by_id:
            folds = ids % model.folds  # as a stock Reader is told
        else:
            assert self._all
            folds = self._all.folds(model.folds, prints, self.counts["entries"] + np.arange(len(prints)), ids)
        if self._all and self._all.has_ids and ids is not None:
            true_folds = self._all.misplaced(prints, folds)
            self.counts["misplaced"] += int((true_folds >= 0).sum())
            if self._all.inputs_identify:
                folds = np.where(true_folds < 0, folds, true_folds)
        return folds

    def warnings(self) -> Iterator[str]:
        def some(kind: str) -> str:
            return f"{self.counts[kind]:,} of {self.counts['entries']:,} entries"

        yield from self._notes
        if self.counts["missing"]:
            yield f"{some('missing')} lack an input or have a NaN one, and score NaN"
        if self.counts["without id"]:
            yield (
                f'{some("without id")} are in files without "{self._event_id}", so their member follows from their '
                "inputs. That is right for data. For varied training events, give their id with --event-id"
            )
        if self._all and self.counts["misplaced"] > 10 + 2 * self._all.chance * self.counts["entries"]:
            effect = (
                "they get their own member here, but not in a Reader that goes by this id"
                if self._all.inputs_identify
                else "a member that trained on them scores them"
            )
            yield (
                f"{some('misplaced')} have the inputs of the study's events but another id, so {effect}; "
                "give the study's ids with --event-id"
            )
        if self.counts["changed"]:
            yield (
                "many entries are the study's events with slightly other inputs, as after rounding or a systematic "
                "variation. Only the study's event_id can tell which, so a model that trained on them may score them "
                "too well; use the files that the study read, or a study and files with an event_id"
            )
        if self._is_id_given and self._all and not self._all.has_ids:
            yield "the study has no event_id, so --event-id cannot find its events; only their exact inputs can"
        unrouted = [name for name in self.models if name not in self._routed]
        plain = "this model" if unrouted == ["score"] else ", ".join(unrouted)
        if self.counts["trained on"]:
            yield (
                f"{some('trained on')} have the inputs of events that {plain} trained on, and score too well; "
                f"{self._remedy()}"
            )
        if self.counts["varied"]:
            yield (
                f"{some('varied')} have the id of events that {plain} trained on. If they are those events, as in a "
                f"systematic variation, they score too well; {self._remedy()}"
            )

    def _remedy(self) -> str:
        assert self._run
        if "routed" not in self._run[self._run.ranking[0]].summary["models"]:
            return "leave them out of the analysis, or train with KFold, which gives a routed model"
        routed = ", ".join(self._routed) or "the routed model"
        return f"use {routed} for these and for every sample that you compare with them, data included"


def _models_of(run: Result, methods: list[str]) -> dict[str, Model]:
    models = {}
    for name in methods or run:
        if name not in run:
            raise InputError(f'the run has no method "{name}"; {suggest(name, run)}')
        if "routed" in run[name].summary["models"]:
            models[name] = run[name].routed
        models[average_branch(name)] = run[name].average
    return models
