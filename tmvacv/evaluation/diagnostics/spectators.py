"""What a classifier relies on: the importance of each input, and its score's ties to the spectators."""

from typing import Any

import numpy as np

from tmvacv.events.table import CLASSES
from tmvacv.execution.runner import together
from tmvacv.jobs.fit import Outcome, Permute
from tmvacv.methods.space import Setting
from tmvacv.splits.assignment import derived_seed
from tmvacv.splits.folds import Part
from tmvacv.stats.two_sample import both_tests, effective_size
from tmvacv.stats.uncertainty import Estimate
from tmvacv.support.values import Array
from tmvacv.training.members import Trained

_PERMUTED_PER_CLASS = 1500
_REPLICAS_USED = 10


async def importance(trained: Trained) -> dict[str, Any] | None:
    """For each variable, the AUC that each fit loses on its validation events when that input is shuffled."""
    trainer = trained.trainer
    events, folds = trainer.yardstick.events, trainer.yardstick.folds
    if folds.kind == "LeaveOneOut":  # one event cannot be shuffled
        return None

    async def losses(setting: Setting, fit: Outcome, part: Part) -> Array:
        seed = derived_seed(trainer.seed, "importance", part.name)
        shuffled = np.random.default_rng(seed).permutation(part.validation[events.weight[part.validation] != 0])
        rows = np.concatenate([shuffled[events.label[shuffled] == label][:_PERMUTED_PER_CLASS] for label in (1, 0)])
        job = Permute(fit.xml, await trainer.transformation(setting), rows, seed)
        return (await trainer.must(job, f"the importance in {part.name}")).values

    settings = (
        [member.setting for member in trained.members[: folds.k]]
        if folds.keeps_parts
        else [trained.setting] * _REPLICAS_USED
    )
    table = np.array(await together(losses(*each) for each in zip(settings, trained.fits, folds.parts, strict=False)))
    return {
        variable.name: {"value": own.mean(), "spread": own.std(ddof=1) if len(own) > 1 else None, "folds": own}
        for variable, own in zip(events.variables, table.T, strict=True)
    }


def spectator_ties(trained: Trained) -> dict[str, Any]:
    """For each spectator and class, on out-of-fold scores: the correlation, and how a cut reshapes the spectator.

    A cut that carves a peak leaves no linear correlation. So the spectator is also compared between the
    events above and below the class's median score, with the KS test.
    """
    yardstick = trained.trainer.yardstick
    events, pool = yardstick.events, yardstick.folds.pool
    result: dict[str, Any] = {name: {} for name in events.spectators}
    for name, column in events.spectators.items():
        for side, label in CLASSES.items():
            rows = pool[(events.label[pool] == label) & np.isfinite(column[pool] + trained.routed[pool])]
            score, spectator, weight = trained.routed[rows], column[rows], events.weight[rows]
            result[name][side] = {
                "correlation": _correlation(score, spectator, weight, yardstick.unit[rows]),
                "sculpting": None,
            }
            own = np.isin(np.arange(len(rows)), yardstick.scored(rows, score, trained.scale).first_rows)
            above = score > np.median(score) if len(rows) else own
            high, low = own & above, own & ~above
            if min(weight[high].sum(), weight[low].sum()) > 0:
                seed = derived_seed(trained.trainer.seed, name, side)
                test = both_tests(spectator[high], spectator[low], weight[high], weight[low], seed=seed)["ks"]
                result[name][side]["sculpting"] = {
                    "statistic": test.statistic,
                    "pvalue": test.pvalue,
                    "pvalue_floor": test.pvalue_floor,
                }
    return result


def _correlation(a: Array, b: Array, weight: Array, unit: Array) -> dict[str, Any]:
    if weight.sum() <= 0 or np.ptp(a) == 0 or np.ptp(b) == 0:
        return {"value": None, "error": None}
    share = weight / weight.sum()
    with np.errstate(invalid="ignore"):  # negative weights can outweigh a variance
        a, b = ((v - share @ v) / np.sqrt(share @ np.square(v - share @ v)) for v in (a, b))
    value = share @ (a * b)
    influence = share * (a * b - value * (a * a + b * b) / 2)
    return Estimate(value, np.bincount(unit, influence), effective_size(weight) - 1).figure()
