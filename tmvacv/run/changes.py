"""Tells a study that extends the one in a run directory from a different one."""

import json
import math
import re
import zlib
from collections.abc import Collection, Iterator, Mapping
from typing import Any

import numpy as np

from tmvacv.errors import first_few
from tmvacv.events.table import Events
from tmvacv.version import __version__

Claim = Mapping[str, Any]

# Switching one of these on only adds to the results.
_EXTRAS = ("refit", "importance", "fold_scan", "learning_curve", "metrics", "search.nested")
_SAMPLES = ("events.signal", "events.background")  # which may move, as long as they give the same events
_PATHS = re.compile(r"events\.(signal|background)\[\d+\]\.(files|friends)")
# Times, and words that depend on how the same study was written.
_NO_RESULT = re.compile(r"timing|versions|warnings|events\.samples\[\d+\]\.dropped|.*\.seconds$")
_ROOT_STAMP = re.compile(rb'<Info name="ROOT Release" [^>]*>')


def make_claim(study: Mapping[str, Any], events: Events) -> Claim:
    """The study's description, the events' fingerprint, and checksums that tell where two inputs differ."""
    columns = {f'"{variable}"': column for variable, column in zip(events.variables, events.x.T, strict=True)}
    columns |= {f'"{name}"': column for name, column in events.spectators.items()}
    columns |= {"the weights": events.weight, "the entry numbers": events.entry}
    columns |= {} if events.event_id is None else {"the event ids": events.event_id}
    samples = []
    for index, sample in enumerate(events.yields):
        rows = np.flatnonzero(events.sample == index)
        checksums = {name: zlib.crc32(column[rows].tobytes()) for name, column in columns.items()}
        samples.append({"name": sample.name, "count": len(rows), "checksums": checksums})
    return {"study": study, "events": events.fingerprint, "samples": samples, "tmvacv": __version__}


def claim_in(summary: Mapping[str, Any]) -> Claim:
    """What a summary tells of its claim: all but the checksums."""
    return {
        "study": summary["study"],
        "events": summary["events"]["fingerprint"],
        "tmvacv": summary["versions"]["tmvacv"],
    }


def comparable(old: Claim, new: Claim, failed: Collection[str]) -> Claim:
    """The old claim without what may change freely, as no results rest on it."""
    study = dict(old["study"])
    study["methods"] = {name: method for name, method in study["methods"].items() if name not in failed}
    # The first release did not name itself here, and dropped the types of a DataLoader's variables.
    if old.get("tmvacv", "0.1.0") == "0.1.0" and "integers" in new["study"]["events"]:
        study["events"] = study["events"] | {"integers": new["study"]["events"]["integers"]}
    return {**old, "study": study}


def differences(old: Claim, new: Claim) -> list[str]:
    """The changes, in words, that would replace results and not add to them."""
    same_events = old["events"] == new["events"]
    found = [
        f"{key} was {_shown(before)} and is now {_shown(after)}"
        for key, before, after in _changes(old["study"], new["study"], "")
        if not _extends(key, before, after) and not (same_events and key.startswith(_SAMPLES))
    ]
    if any(line.startswith("events.") and not line.startswith(_SAMPLES) for line in found):
        return found  # which explains any change in the events
    changed = [f"the events differ: {text}" for text in _changed_samples(old.get("samples", []), new["samples"])]
    return (changed or ["the events differ, so an input has changed"] * (not same_events)) + found


def has_moved(old: Claim, new: Claim) -> bool:
    """Whether the paths of the inputs are all that has changed."""
    keys = [key for key, _, _ in _changes(old["study"], new["study"], "")]
    return old["events"] == new["events"] and bool(keys) and all(map(_PATHS.match, keys))


def changed_figures(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    """How two summaries of one study differ, beyond the last digits, which depend on the processor."""
    return [
        f"{key} was {_shown(before)} and is now {_shown(after)}"
        for key, before, after in _changes(old, new, "")
        if not _NO_RESULT.match(key)
        and not (isinstance(before, float) and isinstance(after, float) and math.isclose(before, after, abs_tol=1e-12))
    ]


def is_same_model(old: bytes, new: bytes) -> bool:
    """Whether two weight files are equal but for the version of ROOT that they name."""
    return _ROOT_STAMP.sub(b"", old) == _ROOT_STAMP.sub(b"", new)


def some(found: list[str]) -> str:
    """The first few of these differences, for a message."""
    return "; ".join(found[:5]) + (f"; and {len(found) - 5} more" if len(found) > 5 else "")


def _changed_samples(old: list[Any], new: list[Any]) -> Iterator[str]:
    for before, after in zip(old, new, strict=False):
        if before["count"] != after["count"]:
            yield f'sample "{after["name"]}" had {before["count"]:,} events and now has {after["count"]:,}'
        elif changed := [name for name, own in after["checksums"].items() if own != before["checksums"].get(name)]:
            yield f'sample "{after["name"]}" has other values for {first_few(changed)}'


def _changes(old: Any, new: Any, key: str) -> Iterator[tuple[str, Any, Any]]:
    if isinstance(old, dict) and isinstance(new, dict):
        for name in old | new:
            yield from _changes(old.get(name), new.get(name), f"{key}.{name}" if key else name)
    elif isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        for index, (before, after) in enumerate(zip(old, new, strict=True)):
            yield from _changes(before, after, f"{key}[{index}]")
    elif old != new:
        yield key, old, new


def _extends(key: str, before: Any, after: Any) -> bool:
    if key == "search.trials":
        return bool(after > before)
    is_method = key.startswith("methods.") and key.count(".") == 1
    if key in _EXTRAS and isinstance(before, list):
        return set(before) <= set(after)
    return not before and (is_method or key in _EXTRAS)


def _shown(value: Any) -> str:
    text = "not set" if value is None else json.dumps(value)
    return text if len(text) <= 120 else text[:120] + "..."
