"""The bytes that a job's key is made of.

Stored runs find their fits by these bytes, so every name in this file is part of the cache's format. None of them
follows a class or a field that is renamed. What a job newly reads may enter its key only where it has an effect.
"""

import hashlib
from dataclasses import dataclass

import numpy as np

from tmvacv.events.table import Events
from tmvacv.options.setting import Setting
from tmvacv.options.transforms import Step
from tmvacv.stats.metrics.metric import BuiltIn
from tmvacv.tasks.two_classes import TwoClasses

# Raise this when a job's result changes for the same key. No cached fit is then reused.
_VERSION = 1


def job_key(tag: str, events: Events, *fields: object) -> bytes:
    """The events' fingerprint covers inputs, labels, targets, weights, samples and ids, but no spectator."""
    if not isinstance(events.task, TwoClasses):
        fields = (*fields, events.task.name, events.task.names)
    digest = hashlib.sha256(f"{_VERSION} {tag} {events.fingerprint}".encode())
    for field in fields:
        content = field.tobytes() if isinstance(field, np.ndarray) else field
        digest.update(hashlib.sha256(content if isinstance(content, bytes) else _text(content).encode()).digest())
    return digest.digest()


def extended_key(key: bytes, *fields: object) -> bytes:
    """For what only some jobs read: the others keep their key."""
    return hashlib.sha256(key + _text(fields).encode()).digest() if any(fields) else key


@dataclass(frozen=True)
class _Record:
    name: str
    fields: dict[str, object]


def setting_field(setting: Setting) -> _Record:
    scale = setting.scale
    fields = {
        "kind": setting.kind,
        "engine": setting.engine,
        "options": setting.options,
        "steps": steps_field(setting.steps),
        "negative_weights": setting.negative_weights,
        "scale": _Record("Scale", {"name": scale.name, "threshold": scale.threshold, "bounded": scale.bounded}),
    }
    return _Record("Setting", fields | ({"flatness": setting.flatness} if setting.flatness else {}))


def steps_field(steps: tuple[Step, ...]) -> tuple[_Record, ...]:
    return tuple(
        _Record("Step", {"letter": step.letter, "reference": step.reference, "columns": step.columns}) for step in steps
    )


def metric_field(metric: BuiltIn) -> _Record:
    fields = {"family": metric.family, "argument": metric.argument, "cut": metric.fitted.get("cut")}
    newer = {name: getattr(metric, name, None) for name in ("categories", "edges", "is_exact")}
    return _Record("Builtin", fields | {name: value for name, value in newer.items() if value})


def _text(value: object) -> str:
    """As a Python literal. Any other type is refused, numpy's numbers too: its text could change with a release."""
    if isinstance(value, _Record):
        return f"{value.name}({', '.join(f'{name}={_text(item)}' for name, item in value.fields.items())})"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{_text(name)}: {_text(item)}" for name, item in value.items()) + "}"
    if isinstance(value, tuple):
        return f"({_text(value[0])},)" if len(value) == 1 else f"({', '.join(map(_text, value))})"
    if value is None or type(value) in (bool, int, float, str):
        return repr(value)
    raise TypeError(f"a job's key cannot hold a {type(value).__name__}")
