"""The warnings that a trained method earns."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from tmvacv.events.table import CLASSES
from tmvacv.options.ranges import Range
from tmvacv.stats.formats import p_is, with_error
from tmvacv.stats.two_sample import FEW_EVENTS
from tmvacv.study.leaks import NEARLY_PERFECT
from tmvacv.training.members import Trained, off_scale

_EDGE = 0.03  # of a range
_NEARLY_CONSTANT = 1e-3  # the spread of a bounded score


def findings(trained: Trained, summary: Mapping[str, Any]) -> Iterator[str]:
    if failed := [trial for trial in trained.trials if trial.failure]:
        yield f"{len(failed)} of {len(trained.trials)} trials failed, the first in {failed[0].failure}"
    if trained.scale != trained.members[0].setting.scale:
        members = [*trained.members, trained.refit] if trained.refit else trained.members
        yield f"{off_scale(members)}; they count as ranks, with no error rate or loss"
    yield from _on_the_edge(trained)
    yield from _useless(trained, summary["validation"]["auc"])
    yield from _too_good(summary["validation"]["auc"])
    yield from _overtrained(summary["overtraining"])


def _on_the_edge(trained: Trained) -> Iterator[str]:
    """An optimum at the end of a range may have a better one beyond it, if the option can go there."""
    space, edges = trained.trainer.space, []
    for axis, value in trained.point.items() if trained.tuned else ():
        if isinstance(span := space.axes[axis], Range) and span.size > 2:
            fraction = span.fraction(value)
            upper = fraction > 0.5
            if min(fraction, 1 - fraction) <= _EDGE and space.can_pass(axis, upper):
                edges.append(
                    f"{axis} = {value:g} ({'upper' if upper else 'lower'} end of {span.low:g} to {span.high:g})"
                )
    if edges:
        yield f"the optimum is on the edge of its range for {', '.join(edges)}; a wider range may do better"


def _useless(trained: Trained, auc: dict[str, Any]) -> Iterator[str]:
    remedy = "check the inputs"
    if trained.setting.kind in ("MLP", "SVM"):
        remedy = "long-tailed inputs or values such as -999 are the usual cause; try VarTransform=G"
    spread = trained.scores[:, trained.trainer.yardstick.folds.pool].std(axis=1)
    if trained.scale.bounded and spread.min() < _NEARLY_CONSTANT:
        yield f"the score of member {spread.argmin()} is nearly constant (its spread is {spread.min():.1g}); {remedy}"
    worst = int(np.argmin(auc["folds"]))
    if trained.trainer.yardstick.folds.keeps_parts and auc["folds"][worst] < 0.52 and np.median(auc["folds"]) > 0.7:
        yield f"the training of member {worst} went wrong (AUC {auc['folds'][worst]:.3f}), and it spoils the average"
    elif auc["value"] <= 0.5 + 2 * (auc["error"] or 0):
        yield f"no better than chance, with an AUC of {with_error(auc | {'optimistic': False})}; {remedy}"


def _too_good(auc: Mapping[str, Any]) -> Iterator[str]:
    if auc["value"] > NEARLY_PERFECT:
        yield (
            f"separates the classes almost perfectly, with a validation AUC of {auc['value']:.4f}; check that the "
            "inputs together do not give the label away, as the mass does when the background is from its sidebands"
        )


def _overtrained(test: Mapping[str, Any]) -> Iterator[str]:
    if test["overtrained"]:
        yield (
            f"overtrained ({p_is(test)}): the AUC is {with_error(test['auc_gap'])} higher on training events. "
            "Validation and test figures hold; if any training event is used again, use the routed model throughout"
        )
    sizes = {side: min(test[side]["ks"].get("effective_sizes", [np.inf])) for side in CLASSES}
    side = min(sizes, key=sizes.__getitem__)
    if sizes[side] < FEW_EVENTS:
        yield f"the overtraining test has only {sizes[side]:.0f} effective {side} events, so its p-values are rough"
