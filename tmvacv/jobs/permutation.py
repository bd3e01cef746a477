"""Measures how much a member relies on each input."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from tmvacv.events.table import Events
from tmvacv.jobs.job import Job, Outcome
from tmvacv.jobs.keys import extended_key, job_key
from tmvacv.jobs.score import scorer
from tmvacv.jobs.transformation import transformer
from tmvacv.stats.metrics.auc import AreaUnderCurve
from tmvacv.stats.metrics.metric import BuiltIn
from tmvacv.stats.metrics.registry import built_in
from tmvacv.support.values import Array


@dataclass(frozen=True, eq=False)
class Permute(Job):
    """Gives how much worse the task's reference metric gets on `rows`, when each variable in turn is shuffled there.

    With several classes it gives variables × classes, for the AUC of each against the rest. `yields` then restores
    the classes' proportions, which `rows` may not have.
    """

    member: bytes
    transformation: bytes
    rows: Array
    seed: int
    yields: tuple[float, ...] = ()

    def key(self, events: Events) -> bytes:
        key = job_key("Permute", events, self.member, self.transformation, self.rows, self.seed)
        return extended_key(key, self.yields)

    def run(self, events: Events, threads: int) -> Outcome:
        from tmvacv.models.scorers.shuffling import scores_with_each_replaced  # loads numba

        x = events.x[self.rows]
        transform, member = transformer(x.shape[1], self.transformation), scorer(self.member)
        rounds = (scores_with_each_replaced(transform, member, x, donors) for donors in self.donors(events))
        return Outcome(self.losses(events, rounds))

    def donors(self, events: Events) -> list[Array]:
        """For each round of shuffling, the values that replace the rows' own. Small folds get several rounds."""
        x, label = events.x[self.rows], events.label[self.rows]
        weight = events.task.training_weights(events.weight[self.rows], label, negative="absolute", balance=True)
        random, shares = np.random.default_rng(self.seed), weight / weight.sum()
        # Drawn by weight, so that the variable keeps its distribution.
        return [
            np.column_stack([random.choice(column, len(x), p=shares) for column in x.T])
            for _ in range(min(10, max(1, 3000 // len(x))))
        ]

    def losses(self, events: Events, rounds: Iterable[Iterable[Array]]) -> Array:
        """Each round has the scores of the rows as they are, and then with each variable replaced."""
        rows, task = self.rows, events.task
        metrics: list[BuiltIn] = [AreaUnderCurve(name) for name in task.outputs]
        metrics = metrics or [built_in(task.reference_metric)]
        label, physical, losses = events.label[rows], events.weight[rows], []
        if self.yields:
            physical = physical * (self.yields / np.bincount(label, physical))[label]
        for variants in rounds:
            scored = (events.scored(rows, scores).reweighted(physical) for scores in variants)
            values = np.array([[metric.value(one) for metric in metrics] for one in scored])
            losses.append((values[0] - values[1:]) * (1 if metrics[0].maximize else -1))
        return np.asarray(np.mean(losses, axis=0).ravel())
