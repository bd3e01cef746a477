"""How many folds, and how many events: the chosen options, trained again on other divisions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from tmvacv.errors import InputError, RunError
from tmvacv.evaluation.cross_validation import Validation, over_folds
from tmvacv.events.table import Events
from tmvacv.execution.runner import together
from tmvacv.splits import assignment
from tmvacv.splits.folds import Folds, check_rows
from tmvacv.splits.kfold import KFold
from tmvacv.splits.split import Split
from tmvacv.stats.metrics import AnyMetric
from tmvacv.support import values
from tmvacv.training.members import Member, Trained

FOLD_COUNTS = (2, 3, 5, 10)
FRACTIONS = (0.1, 0.2, 0.4, 0.7, 1.0)


def parse_fold_scan(given: Any) -> list[int]:
    listed = _listed(given, FOLD_COUNTS, "fold_scan")
    counts = sorted({values.whole(k, "fold_scan", at_least=2, at_most=100) for k in listed})
    if len(counts) == 1:
        raise InputError("needs at least two numbers of folds to compare, or true", "fold_scan")
    return counts


def parse_learning_curve(given: Any) -> list[float]:
    listed = _listed(given, FRACTIONS, "learning_curve")
    return sorted({values.number(fraction, "learning_curve", above=0, at_most=1) for fraction in listed})


def _listed(given: Any, default: Sequence[Any], place: str) -> Sequence[Any]:
    if isinstance(given, Sequence | np.ndarray) and not isinstance(given, str):
        return list(given)
    return default if values.flag(given, place) else ()


@dataclass(frozen=True)
class Divisions:
    """The folds for each point of the two scans, and why any point is left out."""

    by_k: Mapping[int, Folds]
    by_fraction: Mapping[float, Folds]
    warnings: list[str]

    @classmethod
    def of(
        cls, events: Events, split: Split, folds: Folds, seed: int, ks: list[int], fractions: list[float]
    ) -> "Divisions":
        def k_folds(k: int) -> Folds:
            return KFold(k, blocks=isinstance(split, KFold) and split.blocks).divide(events, folds.is_test, seed)

        def thinned(fraction: float) -> Folds:
            whole, parts = folds if folds.keeps_parts else k_folds(5), []
            for part in whole.parts[: whole.k]:
                salt = assignment.derived_seed(seed, "learning curve", part.name)
                parts.append(
                    replace(part, train=part.train[assignment.take(events, part.train, fraction, salt, salt=salt)])
                )
                check_rows(events, parts[-1].train, "the training set", "use larger fractions", training=True)
            return replace(whole, parts=parts)

        warnings = []

        def possible(points: Sequence[Any], divide: Any, name: str) -> Iterator[tuple[Any, Folds]]:
            for point in points:
                try:
                    yield point, divide(point)
                except InputError as error:
                    warnings.append(f"{name} leaves out {point}: {error}")

        return cls(
            dict(possible(ks, k_folds, "fold_scan")), dict(possible(fractions, thinned, "learning_curve")), warnings
        )

    @property
    def fits(self) -> int:
        return sum(len(folds.parts) for folds in [*self.by_k.values(), *self.by_fraction.values()])


async def _retrained(
    trained: Trained, divisions: Mapping[Any, Folds], name: str, warnings: list[str]
) -> dict[Any, Trained]:
    """A point that fails costs only itself: a scan is not worth the study."""

    async def on(folds: Folds) -> Trained | str:
        trainer = trained.trainer.on(folds)
        try:
            return Trained.of(
                trainer, await together(Member.train(trainer, trained.setting, part) for part in folds.parts)
            )
        except RunError as error:
            return str(error).partition(": ")[2]

    results = dict(zip(divisions, await together(map(on, divisions.values())), strict=True))
    warnings += [f"{name} leaves out {point}: {why}" for point, why in results.items() if isinstance(why, str)]
    return {point: own for point, own in results.items() if isinstance(own, Trained)}


def _training_events(trained: Trained) -> int:
    return round(np.mean([len(part.train) for part in trained.trainer.yardstick.folds.parts]))


async def fold_scan(trained: Trained, divisions: Divisions, warnings: list[str]) -> dict[str, Any] | None:
    metric, points = trained.trainer.search.target, []
    for k, own in (await _retrained(trained, divisions.by_k, "fold_scan", warnings)).items():
        seconds = sum(member.fit.seconds for member in own.members)
        points.append(
            {"k": k, "training_events": _training_events(own), "seconds": seconds} | Validation(own).figure(metric)
        )
    points = [point for point in points if np.isfinite(point["value"])]
    if len(points) < 2:
        return None
    return {"metric": metric.name, "points": points, "recommended": recommended_k(points, metric.maximize)}


def recommended_k(points: Sequence[Mapping[str, Any]], maximize: bool) -> int:
    """The smallest k whose members lose less than half the error for training on only (k − 1)/k of the events.

    The loss is taken from a fit of a − b/(k − 1), the shape of a learning curve that goes as 1/events.
    """
    k, value, error = (np.array([point[key] or 0 for point in points]) for key in ("k", "value", "error"))
    slope = np.polyfit(1 / (k - 1), -value if maximize else value, 1)[0]
    return int(min(k[slope / (k - 1) <= error / 2 + 1e-12], default=k.max()))


async def learning_curve(
    trained: Trained, divisions: Divisions, metrics: list[AnyMetric], warnings: list[str]
) -> list[Any]:
    points = []
    for fraction, own in (await _retrained(trained, divisions.by_fraction, "learning_curve", warnings)).items():
        yardstick, validation = own.trainer.yardstick, Validation(own)
        seen = [
            yardstick.scored(p.train, s[p.train], own.scale)
            for p, s in zip(yardstick.folds.parts, own.scores, strict=True)
        ]
        points.append(
            {
                "fraction": fraction,
                "training_events": _training_events(own),
                "training": {metric.name: over_folds(metric, seen).estimate.figure() for metric in metrics},
                "validation": {metric.name: validation.figure(metric) for metric in metrics},
            }
        )
    return points
