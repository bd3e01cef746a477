"""Builds a study's summary from its events and its finished methods."""

import importlib.metadata
import platform
from collections.abc import Mapping
from typing import cast

import numpy as np

from tmvacv.engines.registry import find_engine
from tmvacv.evaluation.comparison import Comparison, compare
from tmvacv.events.categories import NONE
from tmvacv.events.table import Events
from tmvacv.models.tmva_xml.weight_file import internal_name
from tmvacv.run.summary import EventsRecord, Outline, SampleRecord, Shares, Summary, Tally, Timing
from tmvacv.splits.folds import Folds
from tmvacv.splits.view import View
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.study.procedure import Finished
from tmvacv.support.values import Array
from tmvacv.version import __version__


def events_record(whole: View, categories: Mapping[str, View]) -> EventsRecord:
    record, events = _record_of(whole.events, whole.folds), whole.events
    if categories:
        record["categories"] = {name: _record_of(view.events, view.folds) for name, view in categories.items()}
        outside = events.rows_by_class(np.flatnonzero(events.category == NONE))
        record["in_no_category"] = {name: _tally(events.weight[rows]) for name, rows in outside.items()}
    return record


def _tally(weight: Array) -> Tally:
    return Tally(count=len(weight), sum_of_weights=weight.sum())


def _record_of(events: Events, folds: Folds) -> EventsRecord:
    def tally(chosen: Array) -> Tally:
        return _tally(events.weight[chosen])

    def shares(chosen: Array) -> Shares:
        in_pool = chosen & ~folds.is_test
        by_fold = [tally(in_pool & (folds.fold == i)) for i in range(folds.k)] if folds.keeps_parts else []
        return {**tally(chosen), "test": tally(chosen & folds.is_test), "folds": by_fold}

    samples: list[SampleRecord] = [
        {
            "name": sample.name,
            "label": sample.label,
            "entries": sample.entries,
            "dropped": sample.dropped,
            "negative_weights": sample.negative_weights,
            **shares(events.sample == index),
        }
        for index, sample in enumerate(events.yields)
    ]
    record = EventsRecord(
        samples=samples,
        variables=[str(variable) for variable in events.variables],
        spectators={name: internal_name(name) for name in events.spectators},
        fingerprint=events.fingerprint,
    )
    by_class = {name: shares(events.label == label) for name, label in events.task.classes.items()}
    return cast(EventsRecord, {**events.task.class_entries(by_class), **record})


def summarise(
    outline: Outline,
    finished: Mapping[str, Finished],
    failed: Mapping[str, str],
    warnings: list[str],
    metric: AnyMetric,
) -> Summary:
    """`failed` has the cause for each method that has no results."""
    failures = dict(failed)
    for name, method in finished.items():
        failures |= {f"{name}.{key}": cause for key, cause in method.failures.items()}
    summary: Summary = {
        **outline,
        "warnings": warnings,
        "failures": failures,
        "methods": {name: method.summary for name, method in finished.items()},
        "comparison": _comparison(finished, metric),
        "timing": {name: _timing(method) for name, method in finished.items()},
        "versions": _versions(finished),
    }
    if not failures:
        del summary["failures"]
    return summary


def _comparison(finished: Mapping[str, Finished], metric: AnyMetric) -> Comparison:
    trained = {name: method.trained for name, method in finished.items()}
    nested = {name: method.nested for name, method in finished.items() if method.nested}
    comparison = compare(trained, nested, metric)
    if categories := next(iter(finished.values())).categories:
        comparison["categories"] = {
            category: _comparison({name: method.categories[category] for name, method in finished.items()}, metric)
            for category in categories
        }
    return comparison


def _timing(method: Finished) -> Timing:
    members = method.trained.members
    timing = Timing(
        training_seconds=float(np.mean([member.fit.seconds for member in members])),
        scoring_microseconds=1e6 * sum(member.scoring.seconds for member in members) / len(members[0].scores),
    )
    if method.categories:
        timing["categories"] = {name: _timing(part) for name, part in method.categories.items()}
    return timing


def _versions(finished: Mapping[str, Finished]) -> dict[str, str]:
    engines = [find_engine(method.summary["type"], method.summary["engine"]) for method in finished.values()]
    libraries = ["optuna", *(engine.library.lower() for engine in engines if engine.library)]
    return {
        "ROOT": max(method.files.root_version for method in finished.values()) or "not used to train",
        "Python": platform.python_version(),
        "tmvacv": __version__,
    } | {name: importlib.metadata.version(name) for name in libraries}
