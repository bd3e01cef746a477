"""Trains one classifier."""

import hashlib
import time
from dataclasses import dataclass

import numpy as np

from tmvacv.engines.against_rest import AgainstRest
from tmvacv.engines.engine import Engine, Training
from tmvacv.engines.registry import find_engine
from tmvacv.errors import InputError, RunError
from tmvacv.events.placeholder import unfilled
from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome, pack
from tmvacv.jobs.keys import extended_key, job_key, setting_field
from tmvacv.jobs.score import check_finite, scorer
from tmvacv.jobs.transformation import transformed
from tmvacv.options.setting import Flatness, Setting
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class Fit(Job):
    """Gives the member, for transformed inputs, and its scores on the validation rows."""

    setting: Setting
    transformation: bytes
    train: Array
    validation: Array
    seed: int

    @property
    def engine(self) -> Engine:
        return find_engine(self.setting.kind, self.setting.engine)

    def key(self, events: Events) -> bytes:
        return self._key("Fit", events)

    def run(self, events: Events, threads: int) -> Outcome:
        self.engine.start()
        training = self._training(events, threads)
        start = time.process_time()
        file = self._learner(events).fit(self.setting, training)
        seconds = time.process_time() - start
        if self.setting.scale.is_merged:
            file = file.for_task(events.task, training.target)
        member = pack(file.to_bytes())
        scores = scorer(member)(self._inputs_to_score(training))
        check_usable(scores)
        return Outcome(scores[: len(self.validation)].ravel(), member, seconds)

    def memory(self) -> int:
        return self.engine.memory(len(self.train))

    @property
    def leaks(self) -> bool:
        return self.engine.uses_root

    def _learner(self, events: Events) -> Engine | AgainstRest:
        return AgainstRest(self.engine, events.balance) if self.setting.is_against_rest(events.task) else self.engine

    def _key(self, tag: str, events: Events, *more: object) -> bytes:
        fields = setting_field(self.setting), self.transformation, self.train, self.validation, self.seed
        integers = self.engine.integer_columns(self.setting, events, self.train)
        if flatness := self.setting.flatness:  # the fingerprint covers no spectator
            more = (*more, _spectator(events, flatness))
        return extended_key(job_key(tag, events, *fields, *more), integers, self.engine.once_misread_columns(events))

    def _training(self, events: Events, threads: int) -> Training:
        counts = np.bincount(self.train)
        rows = np.flatnonzero(counts)
        label = events.label[rows]
        weight = events.task.training_weights(
            counts[rows] * events.training_weight[rows],
            label,
            negative=self.setting.negative_weights,
            balance=events.balance,
        )
        try:
            self.engine.check_memory(int(np.count_nonzero(weight)))
        except InputError as refusal:
            raise MemoryError(refusal) from None
        identity = hashlib.sha256(events.fingerprint.encode() + self.transformation + rows.tobytes() + weight.tobytes())
        table = transformed(events, self.transformation)
        integers = self.engine.integer_columns(self.setting, events, rows)
        if self.engine.uses_root:  # TMVA bins whole numbers, and a rescaled input has none
            integers = tuple(j for j in integers if np.array_equal(table[rows, j], events.x[rows, j]))
        target = None if events.target is None else events.target[rows]
        flatness = self.setting.flatness
        physical = counts[rows] * events.weight[rows]
        spectator = (_spectator(events, flatness)[rows], physical) if flatness else None
        yields = np.bincount(label, physical) / np.bincount(label, counts[rows]) * np.bincount(events.label)
        return Training(
            table,
            rows,
            label,
            weight,
            self.seed,
            identity=identity.digest(),
            threads=threads,
            integers=integers,
            task=events.task,
            target=target,
            spectator=spectator,
            yields=tuple(yields.tolist()),
        )

    def _inputs_to_score(self, training: Training) -> Array:
        """The validation events, and some training events: a constant score must show even if those are few."""
        probe = training.rows[:: max(1, len(training.rows) // 200)]
        return training.table[np.concatenate([self.validation, probe])]


def _spectator(events: Events, flatness: Flatness) -> Array:
    return unfilled(events.spectators[flatness.spectator], events.missing)


def check_usable(scores: Array) -> None:
    check_finite(scores)
    if is_constant(scores):
        raise RunError(f"the classifier gives every event the score {scores.flat[0]:g}; try other options")


def is_constant(scores: Array) -> bool:
    return bool((scores == scores[0]).all())
