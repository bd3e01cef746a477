"""Gives each entry of a file its scores, from a run or from one weight file."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np

from tmvacv.deploy.known_events import KnownEvents, fingerprints, stored_fingerprints
from tmvacv.deploy.rows import Chunk, RowReader
from tmvacv.errors import InputError, suggest
from tmvacv.events.categories import NONE, SEVERAL
from tmvacv.events.checks import check_ids
from tmvacv.events.reading import exact_ids
from tmvacv.events.variable import Variable
from tmvacv.models.model import Model
from tmvacv.run.result import Result, run_around
from tmvacv.run.scores import average_branch
from tmvacv.run.stored_tree import PartOfTree
from tmvacv.run.summary import variables_of
from tmvacv.sources.columnar import mentioned
from tmvacv.sources.source import Source
from tmvacv.support.values import Array


class EntryScorer:
    """can_read: whether the files have all that a reader asks for.

    models: by their name in `branches`. counts: of the entries and rows so far, and of those that earn a warning.
    """

    def __init__(
        self, path: Path, methods: list[str], event_id: str | None, can_read: Callable[[RowReader], bool]
    ) -> None:
        self._can_read, self._needs_id = can_read, False
        self.counts: Counter[str] = Counter()
        self._notes: list[str] = []
        self._first_entry = 0
        self._run: Result | None = None
        self._all: KnownEvents | None = None
        self._trained: KnownEvents | None = None
        if path.is_dir():
            run = Result.load(path)
            self.models = _models_of(run, methods)
            used = {text for name in run for text in variables_of(run.summary, name)}
            self._consult(run, run.ranking[0], "average", [v for v in run.stored.variables if str(v) in used])
        elif methods:
            raise InputError("methods are chosen from a run directory, and this is a weight file")
        else:
            self.models = {"score": Model.load(path)}
            self._variables = self.models["score"].file.inputs
            self._consult_run_around(path.resolve())
        self.reader = RowReader.like(next(iter(self.models.values())), self._variables)
        self._columns = {name: _columns_of(model, self._variables) for name, model in self.models.items()}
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

    def _consult(self, run: Result, method: str, role: str, used: list[Variable]) -> None:
        """Learn the run's events, and those that this model has trained on. The models have `used` some variables."""
        stored, is_routed = run.stored, any(model.folds is not None for model in self.models.values())
        # A few variables may not tell the events apart. They will do if no fold is needed, or if the id gives it.
        variables = list(stored.variables)
        may_take_fewer = len(used) < len(variables) and (not is_routed or run.summary["study"]["events"]["event_id"])
        if may_take_fewer and not self._can_read(RowReader.like(next(iter(self.models.values())), variables)):
            variables, self._needs_id = used, is_routed
        inputs = PartOfTree(stored.inputs, [variable.name for variable in variables])
        prints = stored_fingerprints(inputs)
        if is_routed:
            self._all = KnownEvents(stored, inputs, prints, np.arange(len(prints)))
        if any(model.folds is None for model in self.models.values()):
            is_listed = method in run and role in stored.roles(method)
            rows = stored.part(method, role).train if is_listed else stored.pool
            self._trained = KnownEvents(stored, inputs, prints, rows)
        self._run, self._variables = run, variables

    def _consult_run_around(self, path: Path) -> None:
        """A weight file needs no run. But if it lies in one, that knows its training events."""
        try:
            if not (found := run_around(path)):
                return
            run, method = found
            # The run's own variables are read, as the files of tmvacv 0.1 lack the spaces in text constants.
            wanted = set(map(_spelling, self._variables))
            if len(own := [v for v in run.stored.variables if _spelling(v) in wanted]) == len(wanted):
                self._consult(run, method, re.split("[._]", path.name)[0], own)  # as in fold0_CLASS.weights.xml
        except (InputError, KeyError) as error:  # the latter from a damaged summary
            self._all = self._trained = None
            self._notes.append(f"cannot tell which entries this model trained on: {error}")

    def chunks(self, source: Source, size: int) -> Iterator[Chunk]:
        for start in range(0, total := source.entries, size):
            stop = min(start + size, total)
            chunk, ids = self.reader.read(source, start, stop), self._ids(source, start, stop)
            yield chunk if ids is None else chunk._replace(ids=ids[chunk.entry])

    def start_tree(self) -> None:
        """The entries that follow are numbered from 0 again."""
        self._first_entry = self.counts["entries"]

    def scores(self, chunk: Chunk) -> dict[str, Array]:
        """For each row, by their branch. Chunks must come in the order of their entries."""
        x, ids, prints = chunk.x, chunk.ids, fingerprints(chunk.x)
        category = None if chunk.category is None else np.maximum(chunk.category, NONE)
        entries = self.counts["entries"] - self._first_entry + chunk.entry
        folds = self._folds(prints, ids, entries) if self._routed else None
        scores = {}
        for name, model in self.models.items():
            own = x if self._columns[name] == list(range(x.shape[1])) else x[:, self._columns[name]]
            scores[name] = model.predict(own, fold=folds if name in self._routed else None, category=category)
            if name in self._routed and ids is not None:
                scores[name][ids < 0] = np.nan
        columns = dict(zip(self.branches, np.column_stack(list(scores.values())).T, strict=True))
        self._count(chunk, prints, np.isnan(list(columns.values())).any(axis=0))
        return columns if category is None else columns | {"category": category}

    def _count(self, chunk: Chunk, prints: Array, lacks_score: Array) -> None:
        x, ids, counts = chunk.x, chunk.ids, self.counts
        is_inside = np.ones(len(x), bool) if chunk.category is None else chunk.category >= 0
        if chunk.category is not None:
            counts["in none"] += int((chunk.category == NONE).sum())
            counts["in several"] += int((chunk.category == SEVERAL).sum())
        if ids is None and self._event_id and self._routed:
            counts["without id"] += len(x)
        if self._trained:
            by_inputs = self._trained.with_inputs(prints) >= 0
            counts["trained on"] += int((by_inputs & is_inside).sum())
            if ids is not None and self._trained.has_ids:
                counts["varied"] += int(((self._trained.with_id(ids) >= 0) & ~by_inputs & is_inside).sum())
        known = self._all or self._trained
        if known and (ids is None or not known.has_ids) and not counts["changed"]:
            others = x[known.with_inputs(prints) < 0]
            counts["changed"] += len(others) > 1 and known.neighbourhood.holds(others)
        counts["entries"] += chunk.entries
        counts["rows"] += len(x)
        counts["missing"] += int((lacks_score & is_inside).sum())

    def _ids(self, source: Source, start: int, stop: int) -> Array | None:
        """−1 for an entry that lacks one, and None if the study or the file has none."""
        if not self._event_id:
            return None
        try:
            read = source.read([], [(self._event_id, "event_id")], last_is_id=True, start=start, stop=stop)
            check_ids(exact_ids(read.ids, read.values[:, 0], self._event_id))
        except InputError as error:
            if self._needs_id:
                raise InputError(
                    f"{error}. The fold of an event follows from its id, or else from all variables of the study"
                ) from None
            names = [offer.origin or offer.expression for offer in source.offers()]
            if self._is_id_given or (self._routed and mentioned([self._event_id], names)):
                raise
            return None
        ids = np.full(stop - start, -1, np.int64)
        ids[read.entries - start] = read.ids
        return ids

    def _folds(self, prints: Array, ids: Array | None, entries: Array) -> Array:
        model = self.models[self._routed[0]]
        assert model.folds is not None
        if ids is not None and model.routes_by_id:
            folds = ids % model.folds  # as a stock Reader is told
        else:
            assert self._all
            folds = self._all.folds(model.folds, prints, entries, ids)
        if self._all and self._all.has_ids and ids is not None:
            true_folds = self._all.misplaced(prints, folds)
            self.counts["misplaced"] += int((true_folds >= 0).sum())
            if self._all.inputs_identify:
                folds = np.where(true_folds < 0, folds, true_folds)
        return folds

    def warnings(self) -> Iterator[str]:
        def some(kind: str) -> str:
            rows = "elements" if self.reader.elements_of else "entries"
            return f"{self.counts[kind]:,} of {self.counts['rows']:,} {rows}"

        yield from self._notes
        if self.counts["missing"]:
            yield f"{some('missing')} lack an input or have a NaN one, and score NaN"
        if self.counts["in none"]:
            yield f"{some('in none')} are in no category, and score NaN"
        if self.counts["in several"]:
            yield f"{some('in several')} pass the cuts of several categories, and score NaN"
        if self.counts["without id"]:
            yield (
                f'{some("without id")} are in files without "{self._event_id}", so their member follows from their '
                "inputs. That is right for data. For varied training events, give their id with --event-id"
            )
        if self._all and self.counts["misplaced"] > 10 + 2 * self._all.chance * self.counts["rows"]:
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


def _spelling(variable: Variable) -> str:
    return variable.expression.replace(" ", "")


def _columns_of(model: Model, variables: list[Variable]) -> list[int]:
    """Where its inputs are among those that are read."""
    if model.file.inputs == variables:
        return list(range(len(variables)))
    spellings = list(map(_spelling, variables))
    if lacking := [variable for variable in model.file.inputs if _spelling(variable) not in spellings]:
        raise InputError(f'"{model.path}" has the variable "{lacking[0]}", which its run lacks; run the study again')
    return [spellings.index(_spelling(variable)) for variable in model.file.inputs]


def _models_of(run: Result, methods: list[str]) -> dict[str, Model]:
    models = {}
    for name in methods or run:
        if name not in run:
            raise InputError(f'the run has no method "{name}"; {suggest(name, run)}')
        if "routed" in run[name].summary["models"]:
            models[name] = run[name].routed
        models[average_branch(name)] = run[name].average
    return models
