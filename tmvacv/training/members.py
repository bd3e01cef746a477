"""Trains a method's final members, and combines their scores."""

import functools
from dataclasses import dataclass, replace

import numpy as np

from tmvacv.errors import MethodError, inside
from tmvacv.execution.runner import together
from tmvacv.jobs.job import Outcome, pack, unpack
from tmvacv.models.merging import merged_file
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.setting import Setting
from tmvacv.splits.folds import Folds, Part
from tmvacv.splits.view import View
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.stats.scales import SCALES, Scale
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array
from tmvacv.training.plan import TrainingPlan
from tmvacv.training.search import Tuning
from tmvacv.training.trainer import Trainer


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
        """For every event of the view."""
        return self.scoring.values


@dataclass(frozen=True, eq=False)
class Trained:
    """A method's members. `metric` picks the best of them.

    setting: the options chosen for the method as a whole. fits: the final fit of each of the split's parts.
    scale: the one that the members declare, or `rank` if their scores leave it.
    is_tuned: whether options or variables have been chosen on the members' validation events.
    averaging: the study's `average`. merged: the scores of an average that do not follow from the members' scores.
    """

    view: View
    metric: AnyMetric
    setting: Setting
    members: list[Member]
    fits: list[Outcome]
    scale: Scale
    refit: Member | None = None
    is_tuned: bool = False
    averaging: str = "mean"
    merged: Array | None = None

    @classmethod
    def of(cls, view: View, metric: AnyMetric, members: list[Member]) -> "Trained":
        """From a member for each of the view's parts."""
        setting = members[0].setting
        return cls(view, metric, setting, members, [member.fit for member in members], setting.scale)

    @property
    def folds(self) -> Folds:
        return self.view.folds

    @property
    def is_weighted(self) -> bool:
        """Whether the average uses `merits`."""
        return self.averaging == "weighted"

    def scored(self, rows: Array, scores: Array, *, blind: bool = False) -> Scored:
        """`scores` are for every event."""
        return self.view.scored(rows, scores[rows], self.scale, blind=blind)

    def validation_sets(self, *, blind: bool = False) -> list[Scored]:
        return self.view.validation_sets(self.folds.parts, [fit.values for fit in self.fits], self.scale, blind=blind)

    @property
    def member_scores(self) -> list[Array]:
        """Each member's, for every event."""
        return [member.scores for member in self.members]

    @property
    def scores(self) -> Array:
        """The same as one array, with the members along its first axis. It is a copy, and too large to keep."""
        return np.array(self.member_scores)

    @functools.cached_property
    def best(self) -> int:
        if len(self.members) == 1:
            return 0
        values = [self.metric.value(scored) for scored in self.validation_sets(blind=True)]
        return int(np.nanargmax(values) if self.metric.maximize else np.nanargmin(values))

    @property
    def best_scores(self) -> Array:
        return self.member_scores[self.best]

    @functools.cached_property
    def merits(self) -> Array:
        """The members' shares in a weighted mean, from their validation values."""
        if len(self.members) == 1:
            return np.ones(1)
        values = np.array([self.view.reference_metric.value(scored) for scored in self.validation_sets()])
        merits = self.view.events.task.merits(values)
        return merits / merits.sum()

    @property
    def member_weights(self) -> Array:
        return self.merits if self.is_weighted else np.full(len(self.members), 1 / len(self.members))

    @functools.cached_property
    def average(self) -> Array:
        if self.merged is not None:
            return self.merged
        return self.scale.mean(self.scores, self.merits if self.is_weighted else None)

    @functools.cached_property
    def routed(self) -> Array:
        """Each event's score by the fit that it is a validation event of; NaN if there is none."""
        folds = self.folds
        scores = np.full_like(self.member_scores[0], np.nan)
        for fold, own in enumerate(self.member_scores):
            np.copyto(scores.T, own.T, where=folds.fold == fold)
        if not folds.keeps_parts:
            rows = np.concatenate([part.validation for part in folds.parts])
            total, count = np.zeros_like(scores), np.bincount(rows, minlength=len(scores))
            np.add.at(total, rows, np.concatenate([fit.values for fit in self.fits]))
            np.divide(total.T, count, out=scores.T, where=count > 0)
        return scores


async def train_members(
    trainer: Trainer, plan: TrainingPlan, tuning: Tuning, *, refit: bool = False, averaging: str = "mean"
) -> Trained:
    space = trainer.space
    with inside(f"methods.{trainer.name}"):
        shared = space.trainable(tuning.chosen)  # an averaged point has been no trial
    settings = [shared] * len(plan.parts)
    if plan.search.select == "per_fold":
        settings = [space.setting(tuning.trials[number].point) for number in tuning.fold_optima]
    is_tuned = plan.chooses or bool(space.method.select_variables)
    return await train_with(trainer, plan, shared, settings, is_tuned=is_tuned, refit=refit, averaging=averaging)


async def train_with(
    trainer: Trainer,
    plan: TrainingPlan,
    shared: Setting,
    settings: list[Setting],
    *,
    is_tuned: bool,
    refit: bool,
    averaging: str,
) -> Trained:
    """`settings` are those for the plan's parts, and `shared` that for the method as a whole."""
    metric, pairs = plan.search.target, list(zip(settings, plan.parts, strict=True))
    whole = await Member.train(trainer, shared, plan.whole) if plan.whole else None
    if whole and not trainer.folds.keeps_parts:
        members, fits = [whole], await together(trainer.fit(*pair, planned=plan.trains_again) for pair in pairs)
    else:
        members = await together(Member.train(trainer, *pair, planned=plan.trains_again) for pair in pairs)
        fits = [member.fit for member in members]
    scale = _shared_scale(trainer, metric, [*members, whole] if whole else members)
    trained = Trained(trainer.view, metric, shared, members, fits, scale, whole if refit else None, is_tuned, averaging)
    if averaging == "margin" and len(members) > 1 and not scale.is_merged:
        return replace(trained, merged=await _merged_scores(trainer, members))
    return trained


async def _merged_scores(trainer: Trainer, members: list[Member]) -> Array:
    """From the merged file itself, as a score that is rounded to its limit has lost its margin."""
    setting = members[0].setting
    parse = WeightFile.parse if setting.is_against_rest(trainer.events.task) else WeightFile.parse_sealed
    merged = merged_file([parse(unpack(member.fit.xml)) for member in members], "average")
    return (await trainer.score(setting, Outcome(xml=pack(merged.to_bytes())))).values


def _shared_scale(trainer: Trainer, metric: AnyMetric, members: list[Member]) -> Scale:
    """Scores outside their scale still order the events, but an error rate or a loss of theirs would be wrong."""
    declared, rank = members[0].setting.scale, SCALES["rank"]
    if all(declared.holds(member.scores) for member in members):
        return declared
    problem, method = off_scale(members), trainer.space.method
    if not metric.applies_to(rank):
        raise MethodError(trainer.name, f"{problem}, so they have no {metric.name}; choose another search.metric")
    if method.free_parameters:
        raise MethodError(trainer.name, f"{problem}, so they have no AIC or BIC; remove free_parameters")
    return rank


def off_scale(members: list[Member]) -> str:
    low, high = min(member.scores.min() for member in members), max(member.scores.max() for member in members)
    return (
        f'its scores run from {low:.4g} to {high:.4g}, which is outside the scale "{members[0].setting.scale.name}" '
        "(negative weights or a wrong `score` can do that)"
    )
