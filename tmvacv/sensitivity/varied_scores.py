"""Scores a study's variations with its routed models, into a file for each."""

import functools
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from tmvacv._root.trees import Reason
from tmvacv.errors import InputError
from tmvacv.events.categories import NONE, SEVERAL, category_of
from tmvacv.events.joining import Yield
from tmvacv.events.reading import Block, first_notes
from tmvacv.events.table import Events
from tmvacv.events.variable import Variable
from tmvacv.events.variations import VariedSample
from tmvacv.models.model import Model
from tmvacv.run.layout import variation_file
from tmvacv.run.result import Result
from tmvacv.sensitivity.discriminant import WARNINGS
from tmvacv.splits.folds import Folds
from tmvacv.stats.scored import group_of
from tmvacv.support.files import TreeWriter, root_file
from tmvacv.support.log import log
from tmvacv.support.row_index import RowIndex
from tmvacv.support.values import Array


def categories_in(block: Block) -> Array | None:
    if block.in_category is None:
        return None
    if ((category := category_of(block.in_category)) == SEVERAL).any():
        raise InputError(f'sample "{block.name}" has events in several categories; change the cuts')
    return category


def predicted(model: Model, block: Block, variables: tuple[Variable, ...], fold: Array | None) -> Array:
    """`variables` are the study's, which may be more than the model's."""
    columns = {variable.expression: column for variable, column in zip(variables, block.x.T, strict=True)}
    return model.predict(columns, fold=fold, category=categories_in(block))


def lost(dropped: Mapping[Reason, int]) -> int:
    return sum(count for reason, count in dropped.items() if reason.is_loss)


def _signs_of_a_slip(nominal: Yield, counts: Counter[str], total: float) -> Iterator[str]:
    if (more := counts["lost"] - lost(nominal.reasons)) > 0:
        yield f'{more:,} more entries of "{nominal.name}" lack a value or have a NaN, and its yield loses them'
    if 2 * counts["matched"] < min(counts["all"], nominal.count):
        yield (
            f'only {counts["matched"]:,} of the {counts["all"]:,} events of "{nominal.name}" are among its nominal '
            "ones. That is right for another simulation; for the same events, check that event_id is the same too"
        )
    if nominal.sum_of_weights and not 0.5 <= total / nominal.sum_of_weights <= 2:
        yield (
            f'the yield of "{nominal.name}" goes from {nominal.sum_of_weights:.4g} to {total:.4g}. A variation\'s '
            "weight replaces the sample's, and is no factor; the sample's scale stays, for other files too"
        )


class VariationScorer:
    """It holds one block of a variation at a time."""

    def __init__(self, events: Events, folds: Folds, result: Result) -> None:
        self._events, self._folds, self._result = events, folds, result
        self._indices: dict[int, RowIndex] = {}
        self.warnings: list[str] = []
        self.failures: list[str] = []

    def write_all(self, *, quiet: bool) -> None:
        """One that fails costs only itself, and its cause goes into `failures`."""
        for number, name in enumerate(self._events.variations, 1):
            if not quiet:
                log.info(f"scoring variation {number} of {len(self._events.variations)}: {name}")
            path = self._result.directory / variation_file(name)
            known = len(self.warnings)
            try:
                with root_file(path) as folder:
                    writer = None
                    for columns in self._columns(name):
                        writer = writer or TreeWriter(folder, "scores", columns)
                        writer.extend(columns)
                    folder("")[WARNINGS] = "\n".join(self.warnings[known:])
            except InputError as error:
                path.unlink(missing_ok=True)  # an earlier run's, of other files
                self.failures.append(f"events.variations.{name}: {error}")

    def _columns(self, name: str) -> Iterator[dict[str, Array]]:
        events, found = self._events, list[str]()
        for varied in events.variations[name].samples:
            counts, total, notes = Counter[str](), 0.0, dict[str, None]()
            for block in varied.blocks(events.source["non_finite"] == "drop"):
                columns = self._scored(block, varied)
                counts.update(all=len(block.x), matched=int((columns["nominal"] >= 0).sum()), lost=lost(block.dropped))
                total, notes = total + float(block.weight.sum()), notes | dict.fromkeys(block.notes)
                yield columns
            nominal = events.yields[varied.index]
            if nominal.count and not counts["all"]:
                raise InputError(f'no event of the sample "{nominal.name}" is left; check its tree and the cuts')
            found += [note for note in [*notes, *_signs_of_a_slip(nominal, counts, total)] if note not in events.notes]
        self.warnings += [f"variation {name}: {note}" for note in first_notes(found)]

    def _scored(self, block: Block, varied: VariedSample) -> dict[str, Array]:
        events, k = self._events, self._folds.k
        key = block.entry if block.event_id is None else block.event_id
        nominal = self._index(varied).find(key)
        if self._folds.by_id:
            fold = key % k
        else:
            has_group = group_of(block.event_id, block.entry, block.element is not None) is not None
            rows = self._by_group.find(key) if has_group else nominal
            fold = np.where(rows < 0, key % k, self._folds.fold[rows])  # no member has trained on a new event
        columns = {
            "weight": block.weight,
            "sample": np.full(len(key), varied.index, np.int32),
            "entry": block.entry,
            "event_id": np.full(len(key), -1, np.int64) if block.event_id is None else block.event_id,
            "fold": fold.astype(np.int32),
            "nominal": nominal.astype(np.int64),
        }
        if (category := categories_in(block)) is not None:
            columns["category"] = np.maximum(category, NONE)
        for name, method in self._result.items():
            columns |= events.task.columns(name, predicted(method.routed, block, events.variables, fold))
        return columns

    def _index(self, varied: VariedSample) -> RowIndex:
        """Finds a varied event's original. A varied cut may have moved it from a sibling."""
        events = self._events
        if varied.index not in self._indices:
            keys = events.entry if events.event_id is None else events.event_id
            own, siblings = (np.flatnonzero(np.isin(events.sample, each)) for each in (varied.index, varied.siblings))
            self._indices[varied.index] = RowIndex(keys, np.union1d(own, siblings[~np.isin(keys[siblings], keys[own])]))
        return self._indices[varied.index]

    @functools.cached_property
    def _by_group(self) -> RowIndex:
        assert self._events.group is not None
        return RowIndex(self._events.group, np.arange(len(self._events)))
