"""The trainings of all categories as one: each event has the scores from its own category."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tmvacv.jobs.job import Outcome
from tmvacv.splits.view import View
from tmvacv.stats.scales import SCALES
from tmvacv.support.values import Array
from tmvacv.training.members import Member, Trained


@dataclass(frozen=True, eq=False)
class Stitched(Trained):
    """Each category has its own best member, and its own weights in the average."""

    categories: Sequence[Trained] = ()

    @functools.cached_property
    def average(self) -> Array:
        return _joined(self.view, [trained.average for trained in self.categories])

    @property
    def best_scores(self) -> Array:
        return _joined(self.view, [trained.best_scores for trained in self.categories])


def stitched(view: View, categories: Sequence[Trained]) -> Stitched:
    """`view` has the events of all categories."""
    first = categories[0]
    view = view.with_folds(view.folds.with_parts(len(first.folds.parts)))

    def member(own: Sequence[Member]) -> Member:
        scores = _joined(view, [each.scores for each in own])
        fit = Outcome(seconds=sum(each.fit.seconds for each in own))
        return Member(own[0].setting, fit, Outcome(scores, seconds=sum(each.scoring.seconds for each in own)))

    members = [member(own) for own in zip(*(trained.members for trained in categories), strict=True)]
    fits = [Outcome(each.scores[part.validation]) for each, part in zip(members, view.folds.parts, strict=True)]
    refit = member([trained.refit for trained in categories if trained.refit]) if first.refit else None
    scale = first.scale if all(trained.scale == first.scale for trained in categories) else SCALES["rank"]
    is_tuned = any(trained.is_tuned for trained in categories)
    return Stitched(
        view, first.metric, first.setting, members, fits, scale, refit, is_tuned, first.averaging, categories=categories
    )


def _joined(view: View, by_category: Sequence[Array]) -> Array:
    scores = np.empty((len(view.events), *by_category[0].shape[1:]))
    for index, own in enumerate(by_category):
        scores[view.events.category == index] = own
    return scores
