"""Gathers what a run directory stores about the events and the finished methods."""

import importlib.metadata
import platform
from collections.abc import Mapping
from typing import Any

import numpy as np

from tmvacv.errors import Error
from tmvacv.evaluation.comparison import compare
from tmvacv.events.table import CLASSES, Events
from tmvacv.models.tmva_xml.weight_file import internal_name
from tmvacv.splits.folds import Folds
from tmvacv.stats.metrics import AnyMetric
from tmvacv.study.procedure import Finished
from tmvacv.support.values import Array
from tmvacv.version import __version__


def describe_events(events: Events, folds: Folds) -> dict[str, Any]:
    def tally(rows: Any) -> dict[str, Any]:
        weight = events.weight[rows]
        return {"count": len(weight), "sum_of_weights": weight.sum()}

    def shares(own: Any) -> dict[str, Any]:
        in_pool = own & ~folds.is_test
        by_fold = [tally(in_pool & (folds.fold == i)) for i in range(folds.k)] if folds.keeps_parts else []
        return tally(own) | {"test": tally(own & folds.is_test), "folds": by_fold}

    return {name: shares(events.label == label) for name, label in CLASSES.items()} | {
        "samples": [
            {"name": sample.name, "label": sample.label, "entries": sample.entries, "dropped": sample.dropped}
            | {"negative_weights": sample.negative_weights}
            | shares(events.sample == index)
            for index, sample in enumerate(events.yields)
        ],
        "variables": [str(variable) for variable in events.variables],
        "spectators": {name: internal_name(name) for name in events.spectators},
        "fingerprint": events.fingerprint,
    }


def describe_methods(finished: Mapping[str, Finished], metric: AnyMetric) -> dict[str, Any]:
    """The part of the summary that needs the fits."""
    grows_trees = any((own.summary["type"], own.summary["engine"]) == ("BDT", "fast") for own in finished.values())
    return {
        "methods": {name: method.summary for name, method in finished.items()},
        "comparison": compare(finished, metric),
        "timing": {name: method.timing() for name, method in finished.items()},
        "versions": {
            "ROOT": max(method.delivery.root_version for method in finished.values()) or "not used to train",
            "Python": platform.python_version(),
            "tmvacv": __version__,
        }
        | {name: importlib.metadata.version(name) for name in ["optuna"] + ["lightgbm"] * grows_trees},
    }


def failure_texts(failed: Mapping[str, Exception]) -> dict[str, str]:
    return {
        name: str(error) if isinstance(error, Error) else f"methods.{name}: {type(error).__name__}: {error}"
        for name, error in failed.items()
    }


def describe_failures(finished: Mapping[str, Finished], failed: Mapping[str, Exception]) -> dict[str, Any]:
    """The summary's key `failures`, if a method or an extra has failed."""
    failures = failure_texts(failed)
    for name, method in finished.items():
        failures |= {f"{name}.{extra}": cause for extra, cause in method.failures.items()}
    return {"failures": failures} if failures else {}


def weight_files(finished: Mapping[str, Finished]) -> dict[str, bytes]:
    return {path: xml for method in finished.values() for path, xml in method.delivery.files.items()}


def score_trees(finished: Mapping[str, Finished], events: Events, folds: Folds) -> dict[str, dict[str, Array]]:
    """The columns of each tree in scores.root."""
    scores, members = _common_columns(events, folds), _repeat_columns(folds)
    for name, method in finished.items():
        scores |= method.columns(name)
        members |= {f"{name}_{index}": own for index, own in enumerate(method.trained.scores)}
    return {"scores": scores, "members": members, "inputs": {f"v{j}": own for j, own in enumerate(events.x.T)}}


def _repeat_columns(folds: Folds) -> dict[str, Any]:
    """Each event's fold in the second and later deals of a repeated k-fold; −1 for test events."""
    columns: dict[str, Any] = {}
    for index, part in enumerate(folds.members[folds.k :], folds.k):
        repeat, fold = divmod(index, folds.k)
        columns.setdefault(f"_fold_{repeat}", np.full(len(folds.fold), -1, np.int32))[part.validation] = fold
    return columns


def _common_columns(events: Events, folds: Folds) -> dict[str, Any]:
    """The columns of the tree `scores` that do not depend on a method."""
    return {
        "label": events.label,
        "weight": events.weight,
        "sample": events.sample,
        "entry": events.entry,
        "event_id": np.full(len(events), -1, np.int64) if events.event_id is None else events.event_id,
        "fold": folds.fold,
        "is_test": folds.is_test,
    } | {internal_name(name): column for name, column in events.spectators.items()}
