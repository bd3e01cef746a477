"""How much worse one fit gets on its validation events when each input in turn is shuffled."""

import numpy as np

from tmvacv.jobs.job import Outcome
from tmvacv.jobs.permutation import Permute
from tmvacv.jobs.ranking_fit import RankingFit
from tmvacv.options.setting import Setting
from tmvacv.splits.folds import Part
from tmvacv.support.hashing import derived_seed
from tmvacv.support.values import Array
from tmvacv.training.trainer import Trainer

_PERMUTED_PER_CLASS = 1500


async def shuffling_losses(trainer: Trainer, setting: Setting, fit: Outcome, part: Part) -> Array:
    """Of the task's reference metric, as variables × outputs."""
    job = await _shuffling(trainer, setting, part, fit.xml)
    return (await trainer.require(job, f"the importance in {part.name}")).values.reshape(
        len(trainer.events.variables), -1
    )


async def scores_and_losses(trainer: Trainer, setting: Setting, part: Part) -> tuple[Array, Array]:
    """The validation scores and the shuffling losses of a new fit, whose model is not kept."""
    job = RankingFit(**vars(await trainer.fit_job(setting, part)), shuffling=await _shuffling(trainer, setting, part))
    outcome, task = await trainer.require(job, f"the training for {part.name}", planned=True), trainer.events.task
    scores, losses = np.split(outcome.values, [len(part.validation) * (len(task.outputs) or 1)])
    return task.shaped(scores), losses.reshape(len(trainer.events.variables), -1)


async def _shuffling(trainer: Trainer, setting: Setting, part: Part, member: bytes = b"") -> Permute:
    events, seed = trainer.events, derived_seed(trainer.seed, "importance", part.name)
    shuffled = np.random.default_rng(seed).permutation(part.validation[events.weight[part.validation] != 0])
    by_class = events.rows_by_class(shuffled).values()
    most = _PERMUTED_PER_CLASS if len(by_class) > 1 else 2 * _PERMUTED_PER_CLASS
    rows = np.concatenate([in_class[:most] for in_class in by_class])
    yields = trainer.view.blind_yields if events.task.outputs else ()
    return Permute(member, await trainer.transformation(setting), rows, seed, yields)
