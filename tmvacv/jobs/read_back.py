"""Gives a finished weight file to a stock Reader."""

from dataclasses import dataclass

import numpy as np

from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome, unpack
from tmvacv.jobs.keys import job_key
from tmvacv.models.scorers.compiling import stock_reader
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class ReadBack(Job):
    """Gives the Reader's scores on `rows`; `spectators` are the category or the fold of each, or both."""

    xml: bytes
    rows: Array
    spectators: Array | None = None

    def key(self, events: Events) -> bytes:
        return job_key("ReadBack", events, self.xml, self.rows, self.spectators)

    def run(self, events: Events, threads: int) -> Outcome:
        xml, x = unpack(self.xml), events.x[self.rows]
        reader = stock_reader(WeightFile.parse_sealed(xml), xml)
        return Outcome(reader.score(x if self.spectators is None else np.column_stack([x, self.spectators])).ravel())
