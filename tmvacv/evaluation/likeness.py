"""How alike the scores of the methods in a combination are."""

import itertools
from collections.abc import Mapping
from dataclasses import replace
from typing import TypedDict

from tmvacv.stats.correlation import score_correlation
from tmvacv.stats.scored import Scored, has_score
from tmvacv.stats.uncertainty import Value
from tmvacv.training.members import Trained


class Likeness(TypedDict):
    """correlation: of the out-of-fold scores within each class; in a regression, of the residuals."""

    methods: list[str]
    correlation: dict[str, Value]


class CombinationRecord(TypedDict):
    weights: dict[str, float]
    pairs: list[Likeness]


def likenesses(methods: Mapping[str, Trained]) -> list[Likeness]:
    """Over all classes together, any two good classifiers would look alike."""
    first = next(iter(methods.values()))
    pool = first.folds.pool
    by_class = first.view.events.rows_by_class(pool[has_score(first.routed)[pool]])

    def own_output(method: str, name: str) -> Scored:
        events = methods[method].scored(by_class[name], methods[method].routed)
        score = events.compared[:, events.classes.index(name)] if events.classes else events.compared
        return replace(events, score=score)

    return [
        Likeness(
            methods=[a, b],
            correlation={name: score_correlation(own_output(a, name), own_output(b, name).score) for name in by_class},
        )
        for a, b in itertools.combinations(methods, 2)
    ]
