"""run.json: which study and which events a run directory is for."""

import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any, NotRequired, TypedDict

import numpy as np

from tmvacv.errors import InputError
from tmvacv.events.columns import blocks
from tmvacv.events.table import Events
from tmvacv.run import layout
from tmvacv.run.summary import Summary
from tmvacv.version import __version__


class SampleIdentity(TypedDict):
    """The checksums tell which columns of two inputs differ."""

    name: str
    count: int
    checksums: dict[str, int]


class Identity(TypedDict):
    """study: as its file writes it. events: their fingerprint. tmvacv: the version, which 0.1.0 did not write.

    name: the study's, for its report. own_metrics: those that only a script has. Neither is compared.
    """

    study: dict[str, Any]
    events: str
    samples: NotRequired[list[SampleIdentity]]
    tmvacv: NotRequired[str]
    name: NotRequired[str]
    own_metrics: NotRequired[list[str]]


def identity_of(study: dict[str, Any], events: Events, title: str | None = None) -> Identity:
    columns = {f'"{name}"': column for name, column in events.spectators.items()}
    columns |= {"the weights": events.weight, "the entry numbers": events.entry}
    if events.event_id is not None:
        columns["the event ids"] = events.event_id
    if events.target is not None:
        columns["the target"] = events.target
    if events.has_training_weights:
        columns["the training weights"] = events.training_weight
    columns |= {f"the {name}": column for name, column in events.further_columns.items()}
    samples = []
    for index, sample in enumerate(events.yields):
        rows = np.flatnonzero(events.sample == index)
        checksums = dict.fromkeys((f'"{variable}"' for variable in events.variables), 0)
        for block in blocks(events.x, rows):
            checksums = {name: zlib.crc32(part, checksums[name]) for name, part in zip(checksums, block, strict=True)}
        checksums |= {name: zlib.crc32(column[rows].data) for name, column in columns.items()}
        samples.append(SampleIdentity(name=sample.name, count=len(rows), checksums=checksums))
    identity = Identity(study=study, events=events.fingerprint, samples=samples, tmvacv=__version__)
    return {**identity, "name": title} if title else identity


def identity_in(summary: Summary) -> Identity:
    """A summary has all of it but the checksums."""
    return Identity(
        study=summary["study"], events=summary["events"]["fingerprint"], tmvacv=summary["versions"]["tmvacv"]
    )


def read_identity(directory: Path) -> Identity:
    return layout.read_json(directory / layout.IDENTITY, (*layout.STUDY_KEYS, "events"))


def name_of(directory: Path) -> str:
    """The study's, or else the directory's."""
    with suppress(InputError):
        return str(read_identity(directory).get("name", directory.name))
    return directory.name


def identity_text(identity: Identity) -> bytes:
    return json.dumps({"format": layout.FORMAT, **identity}, indent=1).encode()
