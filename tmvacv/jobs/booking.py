"""Lets TMVA read a method's options, and trains nothing."""

from dataclasses import dataclass

import numpy as np

from tmvacv.engines import tmva
from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome
from tmvacv.jobs.keys import job_key, setting_field
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class CheckBooking(Job):
    setting: Setting
    rows: Array

    def key(self, events: Events) -> bytes:
        return job_key("CheckBooking", events, setting_field(self.setting), self.rows)

    def run(self, events: Events, threads: int) -> Outcome:
        tmva.check_booking(self.setting, events.x[self.rows], events.label[self.rows], np.ones(len(self.rows)))
        return Outcome()
