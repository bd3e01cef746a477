"""Tunes one method and trains its final members."""

import functools
from dataclasses import dataclass

import numpy as np

from tmvacv.errors import RunError, inside
from tmvacv.execution.runner import together
from tmvacv.jobs.fit import Outcome
from tmvacv.methods.space import Point, Setting
from tmvacv.splits.folds import Part
from tmvacv.stats.metrics import AUC
from tmvacv.stats.scales import SCALES, Scale
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array
from tmvacv.training.plan import Shortcuts
from tmvacv.training.search import Trial, averaged_point, best_trial
from tmvacv.training.trainer import Trainer
from tmvacv.training.trials import tune


@dataclass(frozen=True, eq=False)
class Member:
    setting: Setting
    fit: Outcome
    scoring: Outcome

    @classmethod
    async def train(cls, trainer: Trainer, setting: Setting, part: Part, *, planned: bool = True) -> "Member":
        fit = await trainer.fit(setting, part, planned=planned)
        return cls(setting, fit, await trainer.score(setting, fit))

    @property
    def scores(self) -> Array:
        """For every event of the study."""
        return self.scoring.values


@dataclass(frozen=True, eq=False)
class Trained:
    """point: the values chosen for the method as a whole. optima: each fold's best trial.

    fits: the final fit of each of the split's parts. weighted: whether the average uses `merits`.
    scale: the one that the members declare, or `rank` if their scores leave it.
    """

    trainer: Trainer
    trials: list[Trial]
    optima: list[int]
    point: Point
    fits: list[Outcome]
    members: list[Member]
    refit: Member | None
    weighted: bool
    scale: Scale

    @classmethod
    def of(cls, trainer: Trainer, members: list[Member]) -> "Trained":
        """Members that no search of their own validation events has chosen."""
        return cls(
            trainer, [], [], {}, [member.fit for member in members], members, None, False, members[0].setting.scale
        )

    @property
    def setting(self) -> Setting:
        return self.trainer.space.setting(self.point)

    @property
    def tuned(self) -> bool:
        trainer = self.trainer
        return bool(self.trials) and Shortcuts.of(trainer.space, trainer.search, trainer.yardstick.folds).chooses(
            trainer.search
        )

    def validations(self, *, blind: bool = False) -> list[Scored]:
        yardstick = self.trainer.yardstick
        return yardstick.validations(yardstick.folds.parts, [fit.values for fit in self.fits], self.scale, blind=blind)

    @functools.cached_property
    def scores(self) -> Array:
        """Members × events."""
        return np.array([member.scores for member in self.members])

    @functools.cached_property
    def best(self) -> int:
        if len(self.members) == 1:
            return 0
        metric = self.trainer.search.target
        figures = [metric.value(scored) for scored in self.validations(blind=True)]
        return int(np.nanargmax(figures) if metric.maximize else np.nanargmin(figures))

    @functools.cached_property
    def merits(self) -> Array:
        """The members' shares in a weighted mean: the log odds of their validation AUC."""
        if len(self.members) == 1:
            return np.ones(1)
        auc = np.clip([AUC.value(scored) for scored in self.validations()], 0.501, 0.999)
        return np.log(auc / (1 - auc)) / np.log(auc / (1 - auc)).sum()

    @functools.cached_property
    def average(self) -> Array:
        return np.average(self.scores, axis=0, weights=self.merits if self.weighted else None)

    @functools.cached_property
    def routed(self) -> Array:
        """Each event's score by the fit that it is a validation event of; NaN if there is none."""
        folds = self.trainer.yardstick.folds
        scores = np.where(folds.fold >= 0, self.scores[np.maximum(folds.fold, 0), np.arange(len(folds.fold))], np.nan)
        if not folds.keeps_parts:
            rows = np.concatenate([part.validation for part in folds.parts])
            total = np.bincount(rows, np.concatenate([fit.values for fit in self.fits]), len(scores))
            count = np.bincount(rows, minlength=len(scores))
            np.divide(total, count, out=scores, where=count > 0)
        return scores


def choose(trainer: Trainer, trials: list[Trial]) -> tuple[list[int], Point]:
    """Each fold's best trial, and the one point that stands for the method."""
    search = trainer.search
    best = trials[best_trial(trials, search)]
    optima = [best_trial(trials, search, fold) for fold in range(len(best.folds))]
    if search.select == "averaged":
        return optima, averaged_point(trainer.space, [trials[number].point for number in optima])
    return optima, best.point


async def train(trainer: Trainer, *, refit: bool, weighted: bool) -> Trained:
    folds, space, select = trainer.yardstick.folds, trainer.space, trainer.search.select
    trials = await tune(trainer, folds.parts)
    optima, point = choose(trainer, trials)
    with inside(f"methods.{trainer.name}"):
        shared = space.trainable(point)  # an averaged point has been no trial
    settings = [shared] * len(folds.parts)
    if select == "per_fold":
        settings = [space.setting(trials[number].point) for number in optima]
    anew = Shortcuts.of(space, trainer.search, folds).trains_again(trainer.search)
    parts = list(zip(settings, folds.parts, strict=True))
    whole = await Member.train(trainer, shared, folds.everything) if refit or not folds.keeps_parts else None
    if whole and not folds.keeps_parts:
        members, fits = [whole], await together(trainer.fit(*each, planned=anew) for each in parts)
    else:
        members = await together(Member.train(trainer, *each, planned=anew) for each in parts)
        fits = [member.fit for member in members]
    scale = _shared_scale(trainer, [*members, whole] if whole else members)
    return Trained(trainer, trials, optima, point, fits, members, whole if refit else None, weighted, scale)


def _shared_scale(trainer: Trainer, members: list[Member]) -> Scale:
    """Scores outside their scale still order the events, but an error rate or a loss of theirs would be wrong."""
    declared, rank = members[0].setting.scale, SCALES["rank"]
    if all(declared.holds(member.scores) for member in members):
        return declared
    problem = f"methods.{trainer.name}: {off_scale(members)}"
    if not trainer.search.target.applies_to(rank):
        raise RunError(f"{problem}, so they have no {trainer.search.target.name}; choose another search.metric")
    if trainer.space.method.free_parameters:
        raise RunError(f"{problem}, so they have no AIC or BIC; remove free_parameters")
    return rank


def off_scale(members: list[Member]) -> str:
    low, high = min(member.scores.min() for member in members), max(member.scores.max() for member in members)
    return (
        f'its scores run from {low:.4g} to {high:.4g}, which is outside the scale "{members[0].setting.scale.name}" '
        "(negative weights or a wrong `score` can do that)"
    )
