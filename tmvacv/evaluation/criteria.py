"""AIC, BIC and the VC bound of a method's best member."""

from typing import TypedDict

from tmvacv.jobs.log_odds import LogOdds
from tmvacv.stats import criteria
from tmvacv.stats.metrics.losses import BinomialLoss, CrossEntropy, ErrorRate
from tmvacv.stats.scales import SCALES
from tmvacv.stats.two_sample import effective_size
from tmvacv.training.members import Trained
from tmvacv.training.trainer import Trainer


class Criteria(TypedDict, total=False):
    aic: float
    bic: float
    vc_bound: float
    effective_events: float


async def criteria_of(trainer: Trainer, trained: Trained) -> Criteria:
    """On its training events, and only what has a meaning for this method."""
    method, events, member = trainer.space.method, trained.view.events, trained.members[trained.best]
    rows = trained.folds.members[trained.best].train
    seen = fitted = trained.scored(rows, member.scores)
    size, record = effective_size(seen.loss_weight), Criteria()
    counted = method.family.free_parameters(len(events.variables), len(events.task.classes))
    if (parameters := method.free_parameters or counted) and trained.scale.has_margin:
        if counted and seen.has_two_classes:
            job = LogOdds(member.fit.xml, await trainer.transformation(member.setting))
            fitted = trained.view.scored(
                rows, (await trainer.require(job, "the log odds")).values[rows], SCALES["logit"]
            )
        log_likelihood = -size * (CrossEntropy() if seen.classes else BinomialLoss()).value(fitted)
        record["aic"] = criteria.aic(log_likelihood, parameters)
        record["bic"] = criteria.bic(log_likelihood, parameters, size)
    if method.family.is_linear and seen.has_two_classes and ErrorRate().applies_to(trained.scale):
        record["vc_bound"] = criteria.vc_bound(ErrorRate().value(seen), len(events.variables) + 1, size)
    if record:
        record["effective_events"] = size
    return record
