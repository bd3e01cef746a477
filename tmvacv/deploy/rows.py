"""Reads what a model needs of a file, as its study has read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from tmvacv._root.trees import Lists
from tmvacv.errors import InputError
from tmvacv.events.categories import category_of, passing
from tmvacv.events.placeholder import filled
from tmvacv.events.variable import Variable
from tmvacv.models.model import Model
from tmvacv.sources.source import Source
from tmvacv.support.values import Array


class Chunk(NamedTuple):
    """The rows of some entries of a file. entry: each row's, from 0 within these `entries`."""

    x: Array
    category: Array | None
    entry: Array
    entries: int
    ids: Array | None = None


@dataclass(frozen=True)
class RowReader:
    """An input that an entry lacks is NaN, or else the placeholder. cuts: those of the categories."""

    variables: Sequence[Variable]
    cuts: Sequence[str]
    missing: float | None
    by_element: bool

    @classmethod
    def like(cls, model: Model, variables: Sequence[Variable]) -> "RowReader":
        cuts = [category.cut for category, _ in model.parts]
        if not all(cuts):
            raise InputError("this model's categories came as arrays, and have no cuts; score with Model.predict")
        return cls(variables, list(filter(None, cuts)), model.missing, model.file.by_element)

    def read(self, source: Source, start: int, stop: int) -> Chunk:
        columns = [(variable.expression, "variable") for variable in self.variables]
        columns += [(cut, "category") for cut in self.cuts]
        lists = Lists(self.by_element, optional=("variable", "category"))
        read = source.read(
            [], columns, last_is_id=False, start=start, stop=stop, inputs=len(self.variables), lists=lists
        )
        category = category_of(passing(read.values)) if self.cuts else None
        return Chunk(filled(read.inputs, self.missing), category, read.entries - start, stop - start)
