"""The warnings about a trained method."""

from collections.abc import Iterator

import numpy as np

from tmvacv.evaluation.cross_validation import ValidationValue
from tmvacv.methods.space import Space
from tmvacv.options.ranges import Range
from tmvacv.stats.formats import pvalue_statement, with_error
from tmvacv.stats.metrics.auc import NEARLY_PERFECT
from tmvacv.stats.metrics.residuals import RootMeanSquare
from tmvacv.stats.overtraining import Overtraining, gap_of, tested_groups
from tmvacv.stats.two_sample import FEW_EVENTS
from tmvacv.stats.uncertainty import Value
from tmvacv.tasks.two_classes import TwoClasses
from tmvacv.training.members import Trained, off_scale
from tmvacv.training.search import Tuning

_EDGE = 0.03  # of a range
_FEW_SATURATED = 0.02  # of the signal
_NEARLY_CONSTANT = 1e-3  # the spread of a bounded score


def about_training(space: Space, tuning: Tuning, trained: Trained) -> Iterator[str]:
    if failed := [trial for trial in tuning.trials if trial.failure]:
        yield f"{len(failed)} of {len(tuning.trials)} trials failed, the first in {failed[0].failure}"
    if trained.scale != trained.members[0].setting.scale:
        members = [*trained.members, trained.refit] if trained.refit else trained.members
        yield f"{off_scale(members)}; they count as ranks, with no error rate or loss"
    if trained.is_tuned and (edges := list(_optima_on_an_edge(space, tuning))):
        yield f"the optimum is on the edge of its range for {', '.join(edges)}; a wider range may do better"


def _optima_on_an_edge(space: Space, tuning: Tuning) -> Iterator[str]:
    """An optimum at the end of a range may have a better one beyond it, if the option can go there."""
    for axis, value in tuning.chosen.items():
        if isinstance(span := space.axes[axis], Range) and span.size > 2:
            fraction = span.fraction(value)
            upper = fraction > 0.5
            if min(fraction, 1 - fraction) <= _EDGE and space.can_pass(axis, upper):
                yield f"{axis} = {value:g} ({'upper' if upper else 'lower'} end of {span.low:g} to {span.high:g})"


def about_power(space: Space, trained: Trained, reference: ValidationValue) -> Iterator[str]:
    """A method that is useless, or too good to be true. `reference` is its value of the task's reference metric."""
    remedy = "check the inputs"
    if space.family.needs_scaled_inputs:
        remedy = "long-tailed inputs or values such as -999 are the usual cause; try VarTransform=G"
    about = _about_classifier if trained.view.events.target is None else _about_regression
    yield from about(trained, reference, remedy)
    if space.family.needs_scaled_inputs and isinstance(trained.view.events.task, TwoClasses):
        yield from _saturation(trained, remedy)


def _about_regression(trained: Trained, rms: ValidationValue, remedy: str) -> Iterator[str]:
    events, pool, value, folds = trained.view.events, trained.folds.pool, rms["value"], rms["folds"]
    assert events.target is not None and value is not None
    mean = np.average(events.target[pool], weights=events.weight[pool])
    width = RootMeanSquare().value(events.scored(pool, np.full(len(pool), mean)))
    worst = int(np.argmax(folds))
    if trained.folds.keeps_parts and folds[worst] > 0.95 * width and np.median(folds) < 0.3 * width:
        yield (
            f"member {worst} has an RMS of {folds[worst]:.3g}, far above the others: "
            "its training went wrong, or its fold has an outlier"
        )
    elif value > 0.995 * width:
        yield f"no better than the target's mean, which has an RMS of {width:.3g}, against {with_error(rms)}; {remedy}"
    if value < 1e-4 * width:
        yield "predicts the target almost exactly; check that the inputs together do not give it away"


def _about_classifier(trained: Trained, auc: ValidationValue, remedy: str) -> Iterator[str]:
    spread = np.array([scores[trained.folds.pool].std(axis=0).max() for scores in trained.member_scores])
    if trained.scale.bounded and spread.min() < _NEARLY_CONSTANT:
        yield f"the score of member {spread.argmin()} is nearly constant (its spread is {spread.min():.1g}); {remedy}"
    value, folds = auc["value"], auc["folds"]
    assert value is not None
    worst = int(np.argmin(folds))
    if trained.folds.keeps_parts and folds[worst] < 0.52 and np.median(folds) > 0.7:
        yield f"the training of member {worst} went wrong (AUC {folds[worst]:.3f}), and it spoils the average"
    elif value <= 0.5 + 2 * (auc["error"] or 0):
        yield f"no better than chance, with an AUC of {with_error(auc)}; {remedy}"
    if value > NEARLY_PERFECT:
        yield (
            f"separates the classes almost perfectly, with a validation AUC of {value:.4f}; check that the "
            "inputs together do not give the label away, as the mass does when the background is from its sidebands"
        )


def _saturation(trained: Trained, remedy: str) -> Iterator[str]:
    """Beyond log odds of 37 a probability is rounded to 1. That matters if background gets there."""
    events = trained.scored(trained.folds.pool, trained.routed)
    signal, background = events.class_means(events.score >= 1)
    if signal > _FEW_SATURATED and background > 0:
        yield (
            f"{signal:.0%} of the signal and {background:.2%} of the background have a score of exactly 1, so no cut "
            f"can be tighter than that; {remedy}"
        )


def about_overtraining(test: Overtraining, routes: bool) -> Iterator[str]:
    """`routes`: whether there is a routed model."""
    if test["overtrained"]:
        metric, gap = gap_of(test)
        remedy = "use the routed model throughout" if routes else "train with KFold, and use its routed model"
        size: Value = {**gap, "value": abs(gap["value"] or 0)}
        side = "lower" if (gap["value"] or 0) < 0 else "higher"
        yield (
            f"overtrained ({pvalue_statement(test)}): the {metric.title} is {with_error(size)} {side} on training "
            f"events. Validation and test figures hold; if any training event is used again, {remedy}"
        )
    sizes = {name: min(tests["ks"].get("effective_sizes", [np.inf])) for name, tests in tested_groups(test).items()}
    name = min(sizes, key=sizes.__getitem__)
    if sizes[name] < FEW_EVENTS:
        events = "events" if len(sizes) == 1 else f"{name} events"
        yield f"the overtraining test has only {sizes[name]:.0f} effective {events}, so its p-values are rough"
