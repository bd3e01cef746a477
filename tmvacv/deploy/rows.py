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
    """An input that an entry lacks is NaN, or else the placeholder.

    cuts: those of the categories. elements_of: a list, if there is a row for each of its elements.
    """

    variables: Sequence[Variable]
    cuts: Sequence[str]
    missing: float | None
    elements_of: str | None

    @classmethod
    def like(cls, model: Model, variables: Sequence[Variable]) -> "RowReader":
        cuts = [category.cut for category, _ in model.parts]
        if not all(cuts):
            raise InputError("this model's categories came as arrays, and have no cuts; score with Model.predict")
        return cls(variables, list(filter(None, cuts)), model.missing, model.file.elements_of)

    def read(self, source: Source, start: int, stop: int) -> Chunk:
        columns = [(variable.expression, "variable") for variable in self.variables]
        columns += [(cut, "category") for cut in self.cuts]
        if self.elements_of and (self.elements_of, "variable") not in columns:
            columns.append((self.elements_of, "variable"))  # only its length is needed
        lists = Lists(by_element=bool(self.elements_of), optional=("variable", "category"))
        read = source.read(
            [], columns, last_is_id=False, start=start, stop=stop, inputs=len(self.variables), lists=lists
        )
        category = category_of(passing(read.values[:, : len(self.cuts)])) if self.cuts else None
        return Chunk(filled(read.inputs, self.missing), category, read.entries - start, stop - start)
