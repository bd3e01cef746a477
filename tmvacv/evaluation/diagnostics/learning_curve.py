"""How many events: the training and validation values for fractions of the training events."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypedDict

from tmvacv.evaluation.cross_validation import CrossValidation
from tmvacv.evaluation.diagnostics.diagnostic import Subject
from tmvacv.evaluation.diagnostics.scan import Scan, listed_or_default, training_events
from tmvacv.splits import assignment
from tmvacv.splits.folds import Folds, check_rows
from tmvacv.stats.fold_errors import fold_mean
from tmvacv.stats.formats import with_error
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.stats.uncertainty import Value
from tmvacv.support import values
from tmvacv.support.hashing import derived_seed
from tmvacv.support.printing import Table

_FRACTIONS = (0.1, 0.2, 0.4, 0.7, 1.0)


class LearningPoint(TypedDict):
    fraction: float
    training_events: int
    training: dict[str, Value]
    validation: dict[str, Value]


def parse_learning_curve(given: Any) -> list[float]:
    listed = listed_or_default(given, _FRACTIONS, "learning_curve")
    return sorted({values.number(fraction, "learning_curve", above=0, at_most=1) for fraction in listed})


class LearningCurve(Scan[list[LearningPoint]]):
    key = "learning_curve"

    def points(self) -> list[float]:
        return self.settings.learning_curve

    def divide(self, point: float) -> Folds:
        folds, parts = self.folds if self.folds.keeps_parts else self.k_folds(5), []
        for part in folds.parts[: folds.k]:
            salt = derived_seed(self.settings.seed, "learning curve", part.name)
            train = part.train[assignment.take(self.events, part.train, point, salt, salt=salt)]
            check_rows(self.events, train, "the training set", "use larger fractions", training=True)
            parts.append(replace(part, train=train))
        return replace(folds, parts=parts)

    async def measure(self, subject: Subject) -> list[LearningPoint]:
        metrics, points = subject.main_metrics, []
        for fraction, trained in (await self.retrain(subject)).items():
            members = zip(trained.folds.parts, trained.member_scores, strict=True)
            seen = [trained.scored(part.train, scores) for part, scores in members]
            validation = CrossValidation(trained)
            points.append(
                LearningPoint(
                    fraction=fraction,
                    training_events=training_events(trained.folds),
                    training={
                        metric.name: fold_mean(validation.fit(metric), seen).estimate.record() for metric in metrics
                    },
                    validation={metric.name: validation.value(metric) for metric in metrics},
                )
            )
        return points

    @classmethod
    def table(cls, records: Mapping[str, list[LearningPoint]], metric: str, full: bool) -> Table:
        rows = [
            [name, f"{p['training_events']:,}", with_error(p["training"][metric]), with_error(p["validation"][metric])]
            for name, points in records.items()
            for p in points
        ]
        title = metric_title(metric)
        return Table(["learning curve", "events", f"training {title}", f"validation {title}"], rows)
