"""Stands in for a combination's Trainer. Where that would train, it joins fits that other methods have made."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tmvacv.execution.runner import together
from tmvacv.jobs.combine import Combine, Summand
from tmvacv.jobs.job import Outcome
from tmvacv.methods.combination import CombinationSpace
from tmvacv.options.setting import Setting
from tmvacv.splits.folds import Part
from tmvacv.stats.scored import has_score
from tmvacv.stats.stacking import Stack, stack
from tmvacv.support.values import Array
from tmvacv.training.members import Member, Trained
from tmvacv.training.trainer import Trainer

_NOTICEABLE = 1e-3  # of the score's range


class Source(NamedTuple):
    """One of the combined methods."""

    trainer: Trainer
    trained: Trained

    def setting_for(self, part: Part) -> Setting:
        """With select: per_fold each member has its own."""
        members = zip(self.trained.members, self.trained.folds.members, strict=True)
        return next((member.setting for member, own in members if own is part), self.trained.setting)


def stack_of(methods: list[Trained], among: Array) -> Stack:
    """Fitted on the out-of-fold scores of these non-test rows."""
    rows = among[has_score(methods[0].routed)[among]]
    return stack([each.view.scored(rows, each.routed[rows], each.setting.scale, blind=True) for each in methods])


class Combiner(Trainer):
    """is_one_file: whether it makes a Boost. host: the method whose transformation that has, if any."""

    def __init__(
        self, like: Trainer, space: CombinationSpace, sources: Mapping[str, Source], *, is_one_file: bool
    ) -> None:
        """`like` gives the name, the seed and all variables."""
        view = space.view_of(like.view, {name: source.trained.view for name, source in sources.items()})
        super().__init__(like.name, space, view, like.seed, like.runner, like.category)
        self.sources, self.is_one_file = sources, is_one_file
        self.stack = stack_of([source.trained for source in sources.values()], self.folds.pool)
        self.weights = dict(zip(sources, self.stack.weights, strict=True))
        self.host = next((name for name in space.hosts if is_one_file and self.weights[name]), None)
        self.setting = replace(
            space.setting({}),
            options={"of": tuple(sources), "weights": tuple(self.stack.weights)},
            steps=sources[self.host].trained.setting.steps if self.host else (),
        )

    async def transformation(self, setting: Setting) -> bytes:
        """It has only one setting, whose transformation the host has fitted."""
        if not self.host:
            return b""
        trainer, trained = self.sources[self.host]
        return await trainer.transformation(trained.setting)

    async def fit(self, setting: Setting, part: Part, *, planned: bool) -> Outcome:
        """The methods' fits to this part are in the cache. One with a weight of 0 is left out."""
        weighted = zip(self.stack.factors, self.sources.values(), strict=True)
        found = await together(self._summand(factor, source, part) for factor, source in weighted if factor)
        job = Combine(
            summands=[summand for summand, _ in found],
            constant=self.stack.constant,
            is_one_file=self.is_one_file,
            transformation=await self.transformation(setting),
            score=setting.scale.name,
            pool=self.folds.pool,
            validation=part.validation,
        )
        outcome = self._shaped(await self.require(job, f"the combination for {part.name}"))
        return replace(outcome, seconds=sum(seconds for _, seconds in found))

    async def _summand(self, factor: float, source: Source, part: Part) -> tuple[Summand, float]:
        setting = source.setting_for(part)
        fit = await source.trainer.fit(setting, part, planned=False)
        columns = tuple(map(self.events.variables.index, source.trainer.events.variables))
        return Summand(factor, columns, fit.xml, await source.trainer.transformation(setting)), fit.seconds

    async def changed_share(self) -> float:
        """Of the non-test events, those whose score in the first member is not the sum of the methods' own scores."""
        member = await Member.train(self, self.setting, self.folds.members[0])
        own = self.stack.total([source.trained.member_scores[0] for source in self.sources.values()])[self.folds.pool]
        return float(np.mean(np.abs(member.scores[self.folds.pool] - own) > _NOTICEABLE * np.ptp(own)))
