"""Builds a study's summary from its events and its finished methods."""

import importlib.metadata
import platform
from collections.abc import Mapping
from typing import cast

import numpy as np

from tmvacv.engines.registry import find_engine
from tmvacv.evaluation.comparison import compare
from tmvacv.events.table import Events
from tmvacv.models.tmva_xml.weight_file import internal_name
from tmvacv.run.summary import EventsRecord, Outline, SampleRecord, Shares, Summary, Tally, Timing
from tmvacv.splits.folds import Folds
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.study.procedure import Finished
from tmvacv.support.values import Array
from tmvacv.training.members import Trained
from tmvacv.version import __version__


def events_record(events: Events, folds: Folds) -> EventsRecord:
    def tally(chosen: Array) -> Tally:
        weight = events.weight[chosen]
        return Tally(count=len(weight), sum_of_weights=weight.sum())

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
    trained = {name: method.trained for name, method in finished.items()}
    nested = {name: method.nested for name, method in finished.items() if method.nested}
    summary: Summary = {
        **outline,
        "warnings": warnings,
        "failures": failures,
        "methods": {name: method.summary for name, method in finished.items()},
        "comparison": compare(trained, nested, metric),
        "timing": {name: _timing(method) for name, method in trained.items()},
        "versions": _versions(finished),
    }
    if not failures:
        del summary["failures"]
    return summary


def _timing(trained: Trained) -> Timing:
    members = trained.members
    return Timing(
        training_seconds=float(np.mean([member.fit.seconds for member in members])),
        scoring_microseconds=1e6 * sum(member.scoring.seconds for member in members) / len(members[0].scores),
    )


def _versions(finished: Mapping[str, Finished]) -> dict[str, str]:
    engines = [find_engine(method.summary["type"], method.summary["engine"]) for method in finished.values()]
    libraries = ["optuna", *(engine.library.lower() for engine in engines if engine.library)]
    return {
        "ROOT": max(method.files.root_version for method in finished.values()) or "not used to train",
        "Python": platform.python_version(),
        "tmvacv": __version__,
    } | {name: importlib.metadata.version(name) for name in libraries}
