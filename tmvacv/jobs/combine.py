"""Joins one fit of each of several methods into one model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome, pack, unpack
from tmvacv.jobs.keys import job_key
from tmvacv.jobs.score import scorer
from tmvacv.jobs.transformation import transformer
from tmvacv.models.against_rest import against_rest_file, files_by_class
from tmvacv.models.combination import Term, boost_of, file_of_terms
from tmvacv.models.raw_cuts import move_cuts, move_cuts_onto
from tmvacv.models.tmva_xml.weight_file import WeightFile, parse_xml
from tmvacv.support.values import Array

_SAMPLED_EVENTS = 100_000


class Summand(NamedTuple):
    """A method's fit and its transformation, both packed. columns: where its variables are among the combination's."""

    weight: float
    columns: tuple[int, ...]
    member: bytes
    transformation: bytes


@dataclass(frozen=True, eq=False)
class Combine(Job):
    """Gives the model, for transformed inputs, and its scores on the validation rows.

    is_one_file: whether all are brought onto `transformation`. Only forests may have another one, or other variables.
    score: the name of the sum's Scale. pool: the rows that show which values the inputs take.
    """

    summands: Sequence[Summand]
    constant: float
    is_one_file: bool
    transformation: bytes
    score: str
    pool: Array
    validation: Array

    def key(self, events: Events) -> bytes:
        fields = self.constant, self.is_one_file, self.transformation, self.score, self.pool, self.validation
        return job_key("Combine", events, *fields, *(field for summand in self.summands for field in summand))

    def run(self, events: Events, threads: int) -> Outcome:
        width = events.x.shape[1]
        if self.is_one_file:
            x = events.x[self.pool[:: 1 + len(self.pool) // _SAMPLED_EVENTS]]
            file = boost_of([self._on_shared_inputs(summand, x) for summand in self.summands], self.constant, width)
        else:
            file = file_of_terms(list(map(_on_own_inputs, self.summands)), self.constant, width)
        target = None if events.target is None else events.target[self.pool]
        member = pack(file.for_task(events.task, target).read_as(None, None, self.score).to_bytes())
        if not len(self.validation):
            return Outcome(xml=member)
        inputs = transformer(width, self.transformation)(events.x[self.validation])
        return Outcome(np.ravel(scorer(member)(inputs)), member)

    def _on_shared_inputs(self, summand: Summand, x: Array) -> Term:
        file, width, own_width = WeightFile.parse(unpack(summand.member)), x.shape[1], len(summand.columns)
        if (summand.columns, summand.transformation) != (tuple(range(width)), self.transformation):
            if summand.transformation:
                move_cuts(file.weights, transformer(own_width, summand.transformation), own_width)
            move_cuts_onto(file.weights, summand.columns, transformer(width, self.transformation), x)
        return Term(summand.weight, range(width), file)


def _on_own_inputs(summand: Summand) -> Term:
    def transforming(file: WeightFile) -> WeightFile:
        if by_class := files_by_class(file):
            return against_rest_file({name: transforming(part) for name, part in by_class.items()})
        return replace(file, transformations=parse_xml(unpack(summand.transformation)))

    file = WeightFile.parse(unpack(summand.member))
    return Term(summand.weight, summand.columns, transforming(file) if summand.transformation else file)
