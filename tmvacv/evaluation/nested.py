"""Further fits that test the main estimate: nested cross-validation, the swap check and the bootstrap's losses."""

from dataclasses import replace
from typing import Any

import numpy as np

from tmvacv.execution.runner import together
from tmvacv.splits.folds import Folds, Part
from tmvacv.stats.bootstrap import bootstrap_estimates
from tmvacv.stats.losses import LOSSES
from tmvacv.stats.metrics import AnyMetric
from tmvacv.stats.resampling import cross_validated_error
from tmvacv.stats.uncertainty import as_figure
from tmvacv.training.members import Member, Trained, choose
from tmvacv.training.trials import tune


def inner_parts(folds: Folds, outer: int) -> list[Part]:
    """Cross-validation among the folds other than `outer`."""
    rows = folds.parts[outer].train
    return [
        Part(f"fold {inner} without fold {outer}", rows[folds.fold[rows] != inner], rows[folds.fold[rows] == inner])
        for inner in range(folds.k)
        if inner != outer
    ]


async def nested(trained: Trained) -> Trained:
    """A member for each fold, whose options were searched without that fold."""
    trainer = trained.trainer
    folds = trainer.yardstick.folds

    async def outer(index: int) -> Member:
        _, point = choose(trainer, await tune(trainer, inner_parts(folds, index)))
        return await Member.train(trainer, trainer.space.setting(point), folds.parts[index])

    members = await together(map(outer, range(folds.k))) if trained.tuned else trained.members[: folds.k]
    return Trained.of(trainer.on(replace(folds, parts=folds.parts[: folds.k])), members)


async def swap_check(trained: Trained, metrics: list[AnyMetric]) -> dict[str, Any]:
    trainer = trained.trainer
    part = trainer.yardstick.folds.swap
    assert part is not None
    fit = await trainer.fit(trained.setting, part, planned=True)
    swapped, (original,) = trainer.yardstick.scored(part.validation, fit.values, trained.scale), trained.validations()
    result = {}
    for metric in metrics:
        estimate = metric.estimate(swapped)
        result[metric.name] = estimate.figure() | {"difference": (estimate - metric.estimate(original)).figure()}
    return result


async def bootstrap_losses(trained: Trained, metrics: list[AnyMetric]) -> dict[str, Any]:
    trainer = trained.trainer
    folds = trainer.yardstick.folds
    scorings = await together(trainer.score(trained.setting, fit) for fit in trained.fits)
    lacked = [np.isin(folds.pool, part.validation) for part in folds.parts]
    whole = trainer.yardstick.scored(folds.pool, trained.average[folds.pool], trained.scale)
    result = {}
    for name in (metric.name for metric in metrics if metric.name in LOSSES):
        replicas = zip((scoring.values[folds.pool] for scoring in scorings), lacked, strict=True)
        estimates = bootstrap_estimates(whole, replicas, LOSSES[name])
        errors = {
            kind: as_figure(estimate.value, cross_validated_error(estimate), whole.freedom())["error"]
            for kind, estimate in estimates.items()
        }
        result[name] = {kind: estimate.value for kind, estimate in estimates.items()} | {"errors": errors}
    return result
