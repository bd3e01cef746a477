"""Lets TMVA read a method's options, and trains nothing."""

from dataclasses import dataclass

import numpy as np

from tmvacv.engines import tmva
from tmvacv.engines.engine import Training
from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome
from tmvacv.jobs.keys import job_key, setting_field
from tmvacv.options.setting import Setting
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TWO_CLASSES


@dataclass(frozen=True, eq=False)
class CheckBooking(Job):
    setting: Setting
    rows: Array

    def key(self, events: Events) -> bytes:
        return job_key("CheckBooking", events, setting_field(self.setting), self.rows)

    def run(self, events: Events, threads: int) -> Outcome:
        rows, task = self.rows, events.task
        label, target = events.label[rows], None if events.target is None else events.target[rows]
        if self.setting.is_against_rest(task):
            label, task = np.minimum(label, 1), TWO_CLASSES
        tmva.check_booking(
            self.setting, Training(events.x, rows, label, np.ones(len(rows)), 1, task=task, target=target)
        )
        return Outcome()
