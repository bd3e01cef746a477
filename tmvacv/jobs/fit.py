"""Jobs: the units of caching and of parallel work. Each is picklable, and keyed by its content."""

import dataclasses
import functools
import hashlib
import math
import time
import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tmvacv.engines import tmva
from tmvacv.engines.engine import Training, check_memory, engine_for, fast_engine, integer_columns, memory_needed
from tmvacv.engines.magnitudes import columns_near_zero, float_ranges
from tmvacv.errors import InputError, RunError
from tmvacv.events.table import Events
from tmvacv.events.weights import training_weights
from tmvacv.methods.fast import STAGED
from tmvacv.methods.space import Setting
from tmvacv.models.scorers.compiling import compile_file, compile_transformations, stock_reader
from tmvacv.models.scorers.transformations import Function
from tmvacv.models.tmva_xml.classifiers import chained, plain_file, write_normalisation, write_ranges
from tmvacv.models.tmva_xml.weight_file import WeightFile, element, parse_xml
from tmvacv.options.transforms import Step, only_normalises
from tmvacv.stats.metrics import AUC, Builtin
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array

# Raise this when a job's result changes for the same fields, so that cached ones are not reused.
_VERSION = 1


@dataclass(frozen=True, eq=False)
class Outcome:
    """What a job gave. XML travels compressed, here and in the jobs' fields."""

    values: Array = field(default_factory=lambda: np.empty(0))
    xml: bytes = b""
    seconds: float = 0.0
    failure: str | None = None
    lacked_memory: bool = False


def pack(xml: bytes) -> bytes:
    return zlib.compress(xml, 1)


def unpack(packed: bytes) -> bytes:
    return zlib.decompress(packed) if packed else b""


@dataclass(frozen=True, eq=False)
class Job:
    def run(self, events: Events, threads: int) -> Outcome:
        """`threads` is how many it may use, and must not change the outcome."""
        raise NotImplementedError

    def memory(self) -> int:
        """The bytes that it needs, where that is much more than the events take."""
        return 0

    @property
    def leaks(self) -> bool:
        """Whether it may leave memory behind, as all that TMVA does."""
        return True

    def key(self, events: Events) -> bytes:
        digest = hashlib.sha256(f"{_VERSION} {type(self).__name__} {events.fingerprint}".encode())
        for item in dataclasses.fields(self):
            value = getattr(self, item.name)
            content = value.tobytes() if isinstance(value, np.ndarray) else value
            digest.update(hashlib.sha256(content if isinstance(content, bytes) else repr(content).encode()).digest())
        return digest.digest()


@dataclass(frozen=True, eq=False)
class FitTransformation(Job):
    steps: tuple[Step, ...]
    rows: Array

    def run(self, events: Events, threads: int) -> Outcome:
        label = events.label[self.rows]
        # With signed weights a covariance or a distribution function may not exist.
        weight = training_weights(events.weight[self.rows], label, negative="absolute", balance=events.balance)
        packed = pack(self._fit(events.x[self.rows], label, weight))
        if not np.isfinite(_transformed(events, packed)[self.rows]).all():
            raise RunError("it gives NaN; is a variable constant in one class, or a combination of the others?")
        return Outcome(xml=packed)

    def _fit(self, x: Array, label: Array, weight: Array) -> bytes:
        if only_normalises(self.steps):
            return write_normalisation(self.steps[0], x[weight != 0], label[weight != 0])
        return tmva.fit_transformation(self.steps, x, label, weight) if self.steps else b""


@dataclass(frozen=True, eq=False)
class FitRescaled(FitTransformation):
    """The same, after the inputs in `columns` have been brought to the range from −1 to 1."""

    columns: tuple[int, ...]

    def _fit(self, x: Array, label: Array, weight: Array) -> bytes:
        rescaling = b""
        for _ in range(2):  # at the ends of what a float holds, one step cannot do it all
            rescaled = _transformer(x.shape[1], pack(rescaling))(x) if rescaling else x
            rescaling = chained(rescaling, write_ranges(self.columns, *float_ranges(rescaled)))
        return chained(rescaling, super()._fit(_transformer(x.shape[1], pack(rescaling))(x), label, weight))


@dataclass(frozen=True, eq=False)
class CheckBooking(Job):
    setting: Setting
    rows: Array

    def run(self, events: Events, threads: int) -> Outcome:
        tmva.check_booking(self.setting, events.x[self.rows], events.label[self.rows], np.ones(len(self.rows)))
        return Outcome()


@dataclass(frozen=True, eq=False)
class Fit(Job):
    """Gives the member, for transformed inputs, and its scores on the validation rows."""

    setting: Setting
    transformation: bytes
    train: Array
    validation: Array
    seed: int

    def run(self, events: Events, threads: int) -> Outcome:
        engine, training = engine_for(self.setting), self._training(events, threads)
        start = time.process_time()
        file = engine.fit(self.setting, training)
        seconds = time.process_time() - start
        member = pack(file.to_bytes())
        scores = _varied(_scorer(member)(self._watched(events, training)))
        return Outcome(scores[: len(self.validation)], member, seconds)

    def key(self, events: Events) -> bytes:
        """Most fits do not depend on what is added here, and keep the key of their fields."""
        key = super().key(events)
        integers = integer_columns(self.setting, events, self.train)
        ranked = _columns_near_zero(events) if (self.setting.kind, self.setting.engine) == ("BDT", "fast") else ()
        return hashlib.sha256(key + repr((integers, ranked)).encode()).digest() if integers or ranked else key

    def memory(self) -> int:
        return memory_needed(self.setting, len(self.train))

    @property
    def leaks(self) -> bool:
        return self.setting.engine == "tmva"

    def _training(self, events: Events, threads: int) -> Training:
        rows, counts = np.unique(self.train, return_counts=True)
        label, negative = events.label[rows], self.setting.negative_weights
        weight = training_weights(counts * events.weight[rows], label, negative=negative, balance=events.balance)
        try:
            check_memory(self.setting, int(np.count_nonzero(weight)))
        except InputError as refusal:
            raise MemoryError(refusal) from None
        identity = hashlib.sha256(events.fingerprint.encode() + self.transformation + rows.tobytes() + weight.tobytes())
        x = _transformed(events, self.transformation)[rows]
        integers = integer_columns(self.setting, events, rows)
        if self.setting.engine == "tmva":  # those that were rescaled are no whole numbers any more
            integers = tuple(j for j in integers if np.array_equal(x[:, j], events.x[rows, j]))
        return Training(x, label, weight, self.seed, identity.digest(), threads, integers)

    def _watched(self, events: Events, training: Training) -> Array:
        """The validation events, and some training events: a constant score must show even if those are few."""
        probe = training.x[:: max(1, len(training.x) // 200)]
        return np.concatenate([_transformed(events, self.transformation)[self.validation], probe])


@dataclass(frozen=True, eq=False)
class Try(Fit):
    """A fast engine's fit that keeps no model. Gives the metric at each stage, or without a metric the scores.

    stages: rising values of the family's staged option; it stops past `reach` times the best so far.
    """

    metric: Builtin | None
    yields: tuple[float, float]
    stages: tuple[Any, ...]
    reach: float

    def run(self, events: Events, threads: int) -> Outcome:
        training, setting, rows = self._training(events, threads), self.setting, self.validation
        staged = STAGED[setting.kind]
        stages, figures = self.stages or (setting.options.get(staged.option, staged.default),), list[float]()
        for scores in fast_engine(setting).stages(setting, training, stages, self._watched(events, training)):
            if self.metric is None:
                return Outcome(_varied(scores)[: len(rows)])
            usable = np.isfinite(scores).all() and scores.min() < scores.max()
            scored = Scored(
                scores[: len(rows)], events.label[rows], events.weight[rows], setting.scale, events.balance, self.yields
            )
            figures.append(self.metric.value(scored) if usable else math.nan)
            merit = np.nan_to_num(np.multiply(figures, 1 if self.metric.maximize else -1), nan=-np.inf)
            if is_past_the_best(stages, merit, self.reach):
                break
        if np.isnan(figures).all():
            _varied(scores)
        return Outcome(np.array(figures))


def is_past_the_best(stages: Sequence[float], merit: Array, reach: float) -> bool:
    """Whether, with this merit at the first stages, the next is beyond `reach` times the best. A tie goes on."""
    done, best = len(merit), len(merit) - 1 - int(merit[::-1].argmax())
    return best + 1 < done < len(stages) and stages[done] > reach * stages[best]


@dataclass(frozen=True, eq=False)
class Score(Job):
    """A member's score for every event."""

    member: bytes
    transformation: bytes

    def run(self, events: Events, threads: int) -> Outcome:
        x, score = _transformed(events, self.transformation), _scorer(self.member)
        score(x[:1])  # loads the compiled code, outside the time taken
        start = time.process_time()
        return Outcome(_finite(score(x)), seconds=time.process_time() - start)


@dataclass(frozen=True, eq=False)
class Permute(Job):
    """The AUC that a member loses on `rows` when each variable in turn is shuffled among them."""

    member: bytes
    transformation: bytes
    rows: Array
    seed: int

    def run(self, events: Events, threads: int) -> Outcome:
        from tmvacv.models.scorers.shuffling import scores_with_each_replaced  # loads numba

        x, label, weight = events.x[self.rows], events.label[self.rows], events.weight[self.rows]
        transform, member = _transformer(x.shape[1], self.transformation), _scorer(self.member)
        random, shares, losses = np.random.default_rng(self.seed), _shares(weight, label), []
        for _ in range(min(10, max(1, 3000 // len(x)))):  # small folds are shuffled several times
            # Donors are drawn by weight, so that the variable keeps its distribution.
            donors = np.column_stack([random.choice(column, len(x), p=shares) for column in x.T])
            scores = scores_with_each_replaced(transform, member, x, donors)
            whole, *shuffled = (AUC.value(Scored(own, label, weight)) for own in scores)
            losses.append(whole - np.array(shuffled))
        return Outcome(np.mean(losses, axis=0))


@dataclass(frozen=True, eq=False)
class ReadBack(Job):
    """What a stock Reader makes of a finished file; `fold` is for a routed one."""

    xml: bytes
    rows: Array
    fold: Array | None = None

    def run(self, events: Events, threads: int) -> Outcome:
        xml, x = unpack(self.xml), events.x[self.rows]
        reader = stock_reader(WeightFile.parse_sealed(xml), xml)
        return Outcome(reader.score(x if self.fold is None else np.column_stack([x, self.fold])))


@functools.lru_cache(maxsize=5)
def _scorer(member: bytes) -> Function:
    return compile_file(WeightFile.parse(unpack(member)))


@functools.lru_cache(maxsize=1)
def _columns_near_zero(events: Events) -> tuple[int, ...]:
    return columns_near_zero(events.x)


def _shares(weight: Array, label: Array) -> Array:
    balanced = training_weights(weight, label, negative="absolute", balance=True)
    return balanced / balanced.sum()


def _varied(scores: Array) -> Array:
    if _finite(scores).min() == scores.max():
        raise RunError(f"the classifier gives every event the score {scores[0]:g}; try other options")
    return scores


def _finite(scores: Array) -> Array:
    if bad := int((~np.isfinite(scores)).sum()):
        raise RunError(f"the classifier gives {bad:,} of {len(scores):,} events a NaN score; its training has diverged")
    return scores


@functools.lru_cache(maxsize=2)
def _transformed(events: Events, transformation: bytes) -> Array:
    return _transformer(events.x.shape[1], transformation)(events.x)


@functools.lru_cache(maxsize=2)
def _transformer(width: int, transformation: bytes) -> Function:
    if not transformation:
        return lambda x: x
    carrier = plain_file("LD", {}, width, element("Weights"))
    return compile_transformations(dataclasses.replace(carrier, transformations=parse_xml(unpack(transformation))))
