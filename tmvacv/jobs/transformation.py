"""Fits the transformation of the inputs that all members of a method share."""

import dataclasses
import functools
from dataclasses import dataclass

import numpy as np

from tmvacv.engines import tmva
from tmvacv.engines.magnitudes import float_ranges
from tmvacv.errors import RunError
from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome, pack, unpack
from tmvacv.jobs.keys import job_key, steps_field
from tmvacv.models.scorers.compiling import compile_transformations
from tmvacv.models.scorers.transformations import Function
from tmvacv.models.tmva_xml.classifiers import plain_file
from tmvacv.models.tmva_xml.transformations import chained, write_normalisation, write_ranges
from tmvacv.models.tmva_xml.weight_file import element, parse_xml
from tmvacv.options.transforms import Step, only_normalises
from tmvacv.support.values import Array
from tmvacv.tasks.task import Task


@dataclass(frozen=True, eq=False)
class FitTransformation(Job):
    """rescaled: the inputs that are first brought to the range from −1 to 1."""

    steps: tuple[Step, ...]
    rows: Array
    rescaled: tuple[int, ...] = ()

    def key(self, events: Events) -> bytes:
        if self.rescaled:
            return job_key("FitRescaled", events, steps_field(self.steps), self.rows, self.rescaled)
        return job_key("FitTransformation", events, steps_field(self.steps), self.rows)

    def run(self, events: Events, threads: int) -> Outcome:
        x, label = events.x[self.rows], events.label[self.rows]
        # With signed weights a covariance or a distribution function may not exist.
        weight = events.task.training_weights(
            events.training_weight[self.rows], label, negative="absolute", balance=events.balance
        )
        if self.rescaled:
            rescaling = self._rescaling(x)
            xml = chained(
                rescaling, self._fit_steps(transformer(x.shape[1], pack(rescaling))(x), label, weight, events.task)
            )
        else:
            xml = self._fit_steps(x, label, weight, events.task)
        packed = pack(xml)
        if not np.isfinite(transformed(events, packed)[self.rows]).all():
            raise RunError("it gives NaN; is a variable constant in one class, or a combination of the others?")
        return Outcome(xml=packed)

    def _rescaling(self, x: Array) -> bytes:
        """In two steps: at the ends of what a float holds, one cannot do it all."""
        first = chained(write_ranges(self.rescaled, *float_ranges(x)))
        return chained(first, write_ranges(self.rescaled, *float_ranges(transformer(x.shape[1], pack(first))(x))))

    def _fit_steps(self, x: Array, label: Array, weight: Array, task: Task) -> bytes:
        if only_normalises(self.steps):
            return write_normalisation(self.steps[0], x[weight != 0], label[weight != 0])
        return tmva.fit_transformation(self.steps, x, label, weight, task) if self.steps else b""


@functools.lru_cache(maxsize=2)
def transformed(events: Events, transformation: bytes) -> Array:
    return transformer(events.x.shape[1], transformation)(events.x)


@functools.lru_cache(maxsize=2)
def transformer(width: int, transformation: bytes) -> Function:
    if not transformation:
        return lambda x: x
    carrier = plain_file("LD", {}, width, element("Weights"))
    return compile_transformations(dataclasses.replace(carrier, transformations=parse_xml(unpack(transformation))))
