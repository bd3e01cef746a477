"""The bootstrap's estimates of a loss, up to Efron and Tibshirani's .632+."""

from collections.abc import Iterable

import numpy as np

from tmvacv.stats.metrics.losses import Loss, mean_loss
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Estimate
from tmvacv.support.values import Array


def bootstrap_estimates(whole: Scored, replicas: Iterable[tuple[Array, Array]], loss: Loss) -> dict[str, Estimate]:
    """`whole` has the scores of the model on all events. A replica gives its scores, and marks the events it lacked."""
    label = whole.label
    count, total, total_out, times_out = 0, np.zeros(len(label)), np.zeros(len(label)), np.zeros(len(label))
    for scores, lacked in replicas:
        losses = loss.per_event(label, scores, whole.scale)
        count, total, total_out, times_out = count + 1, total + losses, total_out + losses * lacked, times_out + lacked

    def mean(losses: Array, counted: Array | float = 1) -> Estimate:
        events = whole.reweighted(whole.weight * counted)
        value, influence = mean_loss(events, losses)
        return Estimate(value, events.per_unit(influence))

    training = mean(loss.per_event(label, whole.score, whole.scale))
    left_out = mean(total_out / np.maximum(times_out, 1), times_out > 0)
    # The loss with labels and scores paired at random.
    gamma = sum(
        whole.loss_weight[label == other].sum()
        * (whole.loss_weight * loss.per_event(np.full(len(label), other), whole.score, whole.scale)).sum()
        for other in np.unique(label)
    )

    def blend(share: float) -> Estimate:
        value = (1 - share) * training.value + share * left_out.value
        return Estimate(value, (1 - share) * training.influence + share * left_out.influence)

    excess = min(left_out.value, gamma) - training.value
    rate = excess / (gamma - training.value) if excess > 0 else 0.0
    extra = 0.368 * 0.632 * rate / (1 - 0.368 * rate)
    return {
        "training": training,
        "plain": mean(total / count),
        "leave_one_out": left_out,
        "point632": blend(0.632),
        "point632_plus": Estimate(blend(0.632).value + excess * extra, blend(0.632 + extra).influence),
    }
