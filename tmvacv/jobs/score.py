"""Scores every event with one member."""

import functools
import time
from dataclasses import dataclass

import numpy as np

from tmvacv.errors import RunError
from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome, unpack
from tmvacv.jobs.keys import job_key
from tmvacv.jobs.transformation import transformed
from tmvacv.models.scorers.compiling import compile_file
from tmvacv.models.scorers.transformations import Function
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class Score(Job):
    member: bytes
    transformation: bytes

    def key(self, events: Events) -> bytes:
        return job_key("Score", events, self.member, self.transformation)

    def run(self, events: Events, threads: int) -> Outcome:
        x, score = transformed(events, self.transformation), scorer(self.member)
        score(x[:1])  # loads the compiled code, outside the time taken
        start = time.process_time()
        scores = score(x)
        check_finite(scores)
        return Outcome(scores.ravel(), seconds=time.process_time() - start)


@functools.lru_cache(maxsize=5)
def scorer(member: bytes) -> Function:
    return compile_file(WeightFile.parse(unpack(member)))


def check_finite(scores: Array) -> None:
    if bad := int((~np.isfinite(scores)).reshape(len(scores), -1).any(axis=1).sum()):
        raise RunError(f"the classifier gives {bad:,} of {len(scores):,} events a NaN score; its training has diverged")
