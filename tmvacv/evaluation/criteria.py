"""AIC, BIC and the VC bound of a method's best member."""

from typing import TypedDict

from tmvacv.methods.method import Method
from tmvacv.stats import criteria
from tmvacv.stats.metrics.losses import BinomialLoss, CrossEntropy, ErrorRate
from tmvacv.stats.two_sample import effective_size
from tmvacv.training.members import Trained


class Criteria(TypedDict, total=False):
    aic: float
    bic: float
    vc_bound: float
    effective_events: float


def criteria_of(trained: Trained, method: Method) -> Criteria:
    """On its training events, and only what has a meaning for this method."""
    part = trained.folds.members[trained.best]
    seen = trained.scored(part.train, trained.member_scores[trained.best])
    size, record = effective_size(seen.loss_weight), Criteria()
    events = trained.view.events
    parameters = method.free_parameters or method.family.free_parameters(
        len(events.variables), len(events.task.classes)
    )
    if parameters and trained.scale.has_margin:
        log_likelihood = -size * (CrossEntropy() if seen.classes else BinomialLoss()).value(seen)
        record["aic"] = criteria.aic(log_likelihood, parameters)
        record["bic"] = criteria.bic(log_likelihood, parameters, size)
    if method.family.is_linear and seen.has_two_classes and ErrorRate().applies_to(trained.scale):
        record["vc_bound"] = criteria.vc_bound(ErrorRate().value(seen), len(events.variables) + 1, size)
    if record:
        record["effective_events"] = size
    return record
