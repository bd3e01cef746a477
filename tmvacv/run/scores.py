"""scores.root: the trees that a study writes, and the scores that are read back from them."""

import functools
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from tmvacv.errors import InputError, suggest
from tmvacv.events.categories import NONE
from tmvacv.events.placeholder import unfilled
from tmvacv.events.table import Events
from tmvacv.events.variable import parse_variables
from tmvacv.models.tmva_xml.weight_file import internal_name
from tmvacv.run.layout import SCORES, Trees
from tmvacv.run.stored_tree import HELD_BYTES, AnyTree, KeptFile, PartOfTree, StoredTree
from tmvacv.run.summary import Summary, class_shares, is_by_element, parts_of, task_of
from tmvacv.splits.folds import Folds, Part
from tmvacv.stats.correlation import Correlations
from tmvacv.stats.overtraining import Overtraining, overtraining_tests
from tmvacv.stats.scales import SCALES
from tmvacv.stats.scored import Scored, group_of, independent_units
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.training.members import Trained

_BLOCK = 4096  # events whose inputs fit the processor's cache


def average_branch(method: str) -> str:
    """The routed score has the method's own name."""
    return f"{method}_average"


def score_trees(events: Events, folds: Folds, methods: Mapping[str, Trained]) -> Trees:
    scores = {
        "label": events.label,
        "weight": events.weight,
        "sample": events.sample,
        "entry": events.entry,
        "event_id": np.full(len(events), -1, np.int64) if events.event_id is None else events.event_id,
        "fold": folds.fold,
        "is_test": folds.is_test,
    } | ({} if events.target is None else {"target": events.target})
    scores |= events.further_columns
    scores |= {internal_name(name): column for name, column in events.spectators.items()}
    members: dict[str, Array] = {}
    # Each event's fold in the later repeats of a k-fold; −1 for test events.
    for index, part in enumerate(folds.members[folds.k :], folds.k):
        repeat, fold = divmod(index, folds.k)
        members.setdefault(f"_fold_{repeat}", np.full(len(events), -1, np.int32))[part.validation] = fold

    def branches(model: str, own: Array) -> dict[str, Array]:
        """With NaN for the events that are in no category."""
        if events.category is None:
            return events.task.columns(model, own)
        spread = np.full((len(events), *own.shape[1:]), np.nan)
        spread[events.category != NONE] = own
        return events.task.columns(model, spread)

    for name, trained in methods.items():
        scores |= branches(name, trained.routed)
        scores |= branches(average_branch(name), np.where(trained.folds.is_test, trained.average.T, np.nan).T)
        for index, member_scores in enumerate(trained.member_scores):
            members |= branches(f"{name}_{index}", member_scores)
        if trained.averaging == "margin":  # the members' scores do not give it
            members |= branches(average_branch(name), trained.average)
    return {"scores": scores, "members": members, "inputs": {f"v{j}": column for j, column in enumerate(events.x.T)}}


@dataclass(frozen=True, eq=False)
class ModelScores:
    """One model's scores for every event, with the rows of `Part.seen_and_unseen`."""

    scores: Array
    seen: Array
    unseen: Array


class StoredScores:
    """Reads only the branches that are asked for. `inputs` has the variables by their names."""

    def __init__(self, summary: Summary, inputs: AnyTree, scores: AnyTree, members: AnyTree) -> None:
        self._summary, self.inputs, self._scores, self._members = summary, inputs, scores, members
        self.task = task_of(summary)
        self.variables = parse_variables(summary["events"]["variables"], "variables")
        self.missing: float | None = summary["study"]["events"].get("missing")
        self._columns: dict[str, Array] = {}
        self._tests: dict[tuple[str, str], Overtraining] = {}

    @classmethod
    def of_run(cls, directory: Path, summary: Summary) -> "StoredScores":
        file, variables = KeptFile(directory / SCORES), parse_variables(summary["events"]["variables"], "variables")
        inputs = StoredTree(file, "inputs", {each.name: f"v{j}" for j, each in enumerate(variables)})
        return cls(summary, inputs, StoredTree(file, "scores", read_ahead=False), StoredTree(file, "members"))

    def of_category(self, index: int, summary: Summary) -> "StoredScores":
        rows = np.flatnonzero(self.column("category") == index)
        names = [variable.name for variable in parse_variables(summary["events"]["variables"], "variables")]
        scores, members = (PartOfTree(tree, rows=rows) for tree in (self._scores, self._members))
        return StoredScores(summary, PartOfTree(self.inputs, names, rows), scores, members)

    def refuse_categories(self) -> None:
        if names := list(self._summary["events"].get("categories", ())):
            raise InputError(f'each category has its own models; give one, as in result.categories["{names[0]}"]')

    def column(self, name: str) -> Array:
        """A branch of the tree "scores"."""
        if name not in self._columns:
            self._columns[name] = self._scores[name]
        return self._columns[name]

    def scores(self, model: str) -> Array:
        """The routed scores of a method, or those of its `average_branch`."""
        return self._outputs(self.column, model)

    def _outputs(self, branch: Callable[[str], Array], model: str) -> Array:
        columns = [branch(name) for name in self.task.branches(model)]
        return np.column_stack(columns) if self.task.outputs else columns[0]

    def release_if_large(self) -> None:
        """Give up what has been read, if that is much. It is read again where it is needed."""
        if sum(column.nbytes for column in self._columns.values()) > HELD_BYTES:
            self._columns = {}
            self.inputs.release()
            self._members.release()
            for derived in ("pool", "pool_by_class", "unit"):
                vars(self).pop(derived, None)

    @functools.cached_property
    def columns(self) -> dict[str, Array]:
        return {name: self.column(name) for name in self._scores}

    @functools.cached_property
    def pool(self) -> Array:
        return np.flatnonzero(~self.column("is_test"))

    @functools.cached_property
    def test(self) -> Array:
        return np.flatnonzero(self.column("is_test"))

    @functools.cached_property
    def pool_by_class(self) -> dict[int, tuple[Array, Array]]:
        """For each label, the rows and the weights of its non-test events."""
        rows = {label: self.pool[self.column("label")[self.pool] == label] for label in self.task.classes.values()}
        return {label: (own, self.column("weight")[own]) for label, own in rows.items()}

    def validated(self, method: str) -> Array:
        """The non-test rows that have an out-of-fold score."""
        return np.flatnonzero(np.isfinite(self.column(self.task.branches(method)[0])) & ~self.column("is_test"))

    def roles(self, method: str) -> list[str]:
        """The distinct models of a method."""
        count = len(parts_of(self._summary["methods"][method])[0]["member_weights"])
        return ["average"] if count == 1 else ["average", "best", *(f"fold{i}" for i in range(count))]

    def role_for_average(self, method: str) -> str:
        """The model to show for the average, which has no unseen events without a test set."""
        return "fold0" if not len(self.test) and len(self.roles(method)) > 1 else "average"

    def of_model(self, method: str, role: str) -> ModelScores:
        self.refuse_categories()

        def member(index: int) -> Array:
            return self._outputs(self._members.__getitem__, f"{method}_{index}")

        if (index := self._member(method, role)) is not None:
            scores = member(index)
        elif self._summary["study"]["average"] == "margin":
            scores = self._outputs(self._members.__getitem__, average_branch(method))
        else:
            summary = self._summary["methods"][method]
            scale, weights = SCALES[summary["score"]], summary["member_weights"]
            # One member at a time, to save memory.
            scores = scale.from_sum(sum(weight * scale.summand(member(i)) for i, weight in enumerate(weights)))
        return ModelScores(scores, *self.part(method, role).seen_and_unseen(self.test))

    def seen_and_unseen(self, method: str, role: str) -> tuple[Scored, Scored]:
        """The events that one model trained on, and those that it is compared on."""
        model, scored = self.of_model(method, role), self.scored if role == "average" else self.scored_with_units
        return scored(method, model.scores, model.seen), scored(method, model.scores, model.unseen)

    def overtraining(self, method: str, role: str) -> Overtraining:
        """The summary has the average's tests. A member's are kept, as the plot of each output needs all of them."""
        if role == "average":
            return self._summary["methods"][method]["overtraining"]
        if (method, role) not in self._tests:
            pairs = [self.seen_and_unseen(method, role)]
            self._tests[method, role] = overtraining_tests(self.task, pairs, self._summary["study"]["seed"])
        return self._tests[method, role]

    def has_unseen(self, method: str, role: str) -> bool:
        return bool(len(self.part(method, role).seen_and_unseen(self.test)[1]))

    def part(self, method: str, role: str) -> Part:
        if (index := self._member(method, role)) is None:
            return Part.whole(self.pool)
        repeat, fold = divmod(index, self._summary["study"]["split"].get("k", 1))
        folds = self._members[f"_fold_{repeat}"] if repeat else self.column("fold")
        return Part.holding_out(role, self.pool, (folds == fold)[self.pool])

    def _member(self, method: str, role: str) -> int | None:
        """Its index, or None for the average of several."""
        summary = self._summary["methods"][method]
        if role not in (known := ["average", "best", *self.roles(method)]):
            raise InputError(f'{method} has no model "{role}"; {suggest(role, known)}')
        if role == "average" and len(self.roles(method)) > 1:
            return None
        return int(role.removeprefix("fold")) if role.startswith("fold") else summary["best_member"]

    def scored(self, method: str, scores: Array, rows: Array) -> Scored:
        """Enough for curves and histograms."""
        self.refuse_categories()
        return Scored(
            scores[rows],
            self.column("label")[rows],
            self.column("weight")[rows],
            SCALES[self._summary["methods"][method]["score"]],
            self._summary["study"]["events"]["balance"],
            yields=tuple(shares["sum_of_weights"] for shares in class_shares(self._summary).values()),
            classes=self.task.outputs,
            target=self.column("target")[rows] if isinstance(self.task, Regression) else None,
        )

    def scored_with_units(self, method: str, scores: Array, rows: Array) -> Scored:
        """For errors and tests, which must know the rows that are not independent."""
        unit, sample = self.unit, self.column("sample")
        return replace(
            self.scored(method, scores, rows), unit=unit[rows], units=int(unit.max()) + 1, sample=sample[rows]
        )

    @functools.cached_property
    def unit(self) -> Array:
        """Equal for the rows that are not independent."""
        ids = self._scores["event_id"]
        by_element = is_by_element(self._summary)
        group = group_of(ids if ids[0] >= 0 else None, self._scores["entry"], by_element)
        return independent_units(self.column("sample"), group, by_element)

    def correlations(self, label: int) -> Array:
        """Of the inputs in one class of the non-test events, without placeholders; NaN for a constant input."""
        return self._correlations[label].matrix

    @functools.cached_property
    def _correlations(self) -> dict[int, Correlations]:
        correlations = {label: Correlations(len(self.variables)) for label in self.pool_by_class}
        for label, x, weight in self._blocks_by_class():
            correlations[label].add(self.real(x), weight)
        return correlations

    def real(self, column: Array) -> Array:
        return unfilled(column, self.missing)

    def _blocks_by_class(self) -> Iterator[tuple[int, Array, Array]]:
        """A few thousand non-test events at a time: their label, their inputs × events, and their weights."""
        for start, stop, columns in self.inputs.chunks():
            for label, (rows, weight) in self.pool_by_class.items():
                low, high = np.searchsorted(rows, [start, stop])
                for first in range(low, high, _BLOCK):
                    block = slice(first, min(first + _BLOCK, high))
                    local = rows[block] - start
                    yield label, np.array([column[local] for column in columns], np.float64), weight[block]
