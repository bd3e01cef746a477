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
from tmvacv.training.members import Trained
from tmvacv.training.trainer import Trainer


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
    """`plain` is a Trainer for the combination's variables."""

    def __init__(self, plain: Trainer, space: CombinationSpace, sources: Mapping[str, Source]) -> None:
        super().__init__(plain.name, space, plain.view, plain.seed, plain._runner, plain.category)
        self.sources, self._is_one_file = sources, space.is_one_file
        self._host = sources[space.host] if space.host else None
        self.stack = stack_of([source.trained for source in sources.values()], self.folds.pool)
        self.setting = replace(
            space.setting({}),
            options={"of": tuple(sources), "weights": tuple(self.stack.weights)},
            steps=self._host.trained.setting.steps if self._host else (),
        )

    async def transformation(self, setting: Setting) -> bytes:
        return await self._host.trainer.transformation(self._host.trained.setting) if self._host else b""

    async def fit(self, setting: Setting, part: Part, *, planned: bool) -> Outcome:
        """The methods' fits to this part are in the cache. One with a weight of 0 is left out."""
        weighted = zip(self.stack.factors, self.sources.values(), strict=True)
        summands, seconds = zip(
            *await together(self._summand(*each, part) for each in weighted if each[0]), strict=True
        )
        shared = self.stack.constant, self._is_one_file, await self.transformation(setting), setting.scale.name
        job = Combine(summands, *shared, self.folds.pool, part.validation)
        return replace(self._shaped(await self.require(job, f"the combination for {part.name}")), seconds=sum(seconds))

    async def _summand(self, factor: float, source: Source, part: Part) -> tuple[Summand, float]:
        setting = source.setting_for(part)
        fit = await source.trainer.fit(setting, part, planned=False)
        columns = tuple(map(self.events.variables.index, source.trainer.events.variables))
        return Summand(factor, columns, fit.xml, await source.trainer.transformation(setting)), fit.seconds

    def changed_share(self, trained: Trained) -> float:
        """Of the events, those whose score in the first member is not the sum of the methods' own scores."""
        own = self.stack.total([source.trained.member_scores[0] for source in self.sources.values()])
        return float(np.mean(np.abs(trained.member_scores[0] - own)[self.folds.pool] > 1e-3 * np.ptp(own)))
