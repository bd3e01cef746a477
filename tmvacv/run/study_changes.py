"""Tells a study that extends the one in a run directory from a different one."""

import json
import math
import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from tmvacv.errors import first_few
from tmvacv.events.task_keys import task_from
from tmvacv.run.identity import Identity, SampleIdentity
from tmvacv.tasks.task import Task

# Switching one of these on only adds to the results.
_EXTRAS = ("refit", "importance", "fold_scan", "learning_curve", "metrics", "search.nested")
# They may move, as long as they give the same events.
_SAMPLES = re.compile(r"events\.(signal|background|samples|classes\.\w+)")
_PATHS = re.compile(rf"{_SAMPLES.pattern}\[\d+\]\.(files|friends)")
# Times, and words that depend on how the same study was written.
_NO_RESULT = re.compile(r"timing|versions|warnings|events\.samples\[\d+\]\.dropped|.*\.seconds$")
_ROOT_STAMP = re.compile(rb'\s*<Info name="ROOT Release" [^>]*>')


def comparable(old: Identity, new: Identity, failed: Collection[str]) -> Identity:
    """The old identity without what may change freely, as no results rest on it."""
    study = dict(old["study"])
    study["methods"] = {name: method for name, method in study["methods"].items() if name not in failed}
    # The first release did not name itself here, and dropped the types of a DataLoader's variables.
    if old.get("tmvacv", "0.1.0") == "0.1.0" and "integers" in new["study"]["events"]:
        study["events"] = study["events"] | {"integers": new["study"]["events"]["integers"]}
    return {**old, "study": study}


def differences(old: Identity, new: Identity) -> list[str]:
    """The changes, in words, that would replace results and not add to them."""
    was, now = (task_from(identity["study"]["events"]) for identity in (old, new))
    if (was.name, was.names) != (now.name, now.names):
        return [f"it learnt {_learnt(was)}, and this one learns {_learnt(now)}"]
    before, after = (list(identity["study"]["events"].get("categories", ())) for identity in (old, new))
    if before != after and sorted(before) == sorted(after):
        return [f"the categories were in the order {', '.join(before)}, which gives their numbers in the models"]
    same_events = old["events"] == new["events"]
    changes = [
        (key, before, after)
        for key, before, after in _changes(old["study"], new["study"], "")
        if not _extends(key, before, after) and not (same_events and _SAMPLES.match(key))
    ]
    found = [_in_words(*change) for change in changes]
    if any(key.startswith("events.") and not _SAMPLES.match(key) for key, _, _ in changes):
        return found  # which explains any change in the events
    changed = list(_changed_samples(old.get("samples", []), new["samples"]))
    if changed:
        return [f"the events differ: {text}" for text in changed] + found
    return found if same_events else ["the events differ, so an input has changed", *found]


def _learnt(task: Task) -> str:
    return f"{task.name} ({', '.join(task.names)})" if task.names else task.name


def has_moved(old: Identity, new: Identity) -> bool:
    """Whether the paths of the inputs are all that has changed."""
    keys = [key for key, _, _ in _changes(old["study"], new["study"], "")]
    return old["events"] == new["events"] and bool(keys) and all(map(_PATHS.match, keys))


def changed_values(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    """How two summaries of one study differ, beyond the last digits, which depend on the processor."""
    return [
        _in_words(key, before, after)
        for key, before, after in _changes(old, new, "")
        if not _NO_RESULT.match(key)
        and not (isinstance(before, float) and isinstance(after, float) and math.isclose(before, after, abs_tol=1e-12))
    ]


def is_same_model(old: bytes, new: bytes) -> bool:
    """Whether two weight files are equal but for the version of ROOT that they name, if any."""
    return _ROOT_STAMP.sub(b"", old) == _ROOT_STAMP.sub(b"", new)


def first_differences(found: list[str]) -> str:
    return "; ".join(found[:5]) + (f"; and {len(found) - 5} more" if len(found) > 5 else "")


def _changed_samples(old: list[SampleIdentity], new: list[SampleIdentity]) -> Iterator[str]:
    for before, after in zip(old, new, strict=False):
        if before["count"] != after["count"]:
            yield f'sample "{after["name"]}" had {before["count"]:,} events and now has {after["count"]:,}'
        elif changed := [name for name, crc in after["checksums"].items() if crc != before["checksums"].get(name)]:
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
    if key.startswith("events.variations"):  # no fit rests on them
        return True
    if key == "search.trials":
        return bool(after > before)
    is_method = key.startswith("methods.") and key.count(".") == 1
    if key in _EXTRAS and isinstance(before, list):
        return set(before) <= set(after)
    return not before and (is_method or key in _EXTRAS)


def _in_words(key: str, before: Any, after: Any) -> str:
    return f"{key} was {_shown(before)} and is now {_shown(after)}"


def _shown(value: Any) -> str:
    text = "not set" if value is None else json.dumps(value)
    return text if len(text) <= 120 else text[:120] + "..."
