"""workspace.json: a HistFactory model, in pyhf's format."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from tmvacv.deploy.templates.channels import Channel, Process

SIGNAL_STRENGTH = "mu"


def workspace(channels: Sequence[Channel], pairs: Mapping[str, tuple[str, str]]) -> str:
    taken = {SIGNAL_STRENGTH, "lumi", *(_statistical(channel) for channel in channels)}
    named = {f"{name} (variation)" if name in taken else name: pair for name, pair in pairs.items()}
    model = {
        "channels": [
            {"name": channel.name, "samples": [_sample(channel, process, named) for process in channel.fitted]}
            for channel in channels
        ],
        "observations": [{"name": channel.name, "data": channel.observed.sums.tolist()} for channel in channels],
        "measurements": [{"name": "fit", "config": {"poi": SIGNAL_STRENGTH, "parameters": []}}],
        "version": "1.0.0",
    }
    return json.dumps(model, indent=1, allow_nan=False) + "\n"


def _statistical(channel: Channel) -> str:
    return f"staterror_{channel.name}"


def _sample(channel: Channel, process: Process, pairs: Mapping[str, tuple[str, str]]) -> dict[str, Any]:
    modifiers: list[dict[str, Any]] = [{"name": SIGNAL_STRENGTH, "type": "normfactor", "data": None}]
    if not process.is_signal:
        errors = np.sqrt(process.nominal.squares).tolist()
        modifiers = [{"name": _statistical(channel), "type": "staterror", "data": errors}]
    for name, pair in pairs.items():
        if process.is_varied_by(pair):
            high, low = (process.under(variation).sums.tolist() for variation in pair)
            modifiers.append({"name": name, "type": "histosys", "data": {"hi_data": high, "lo_data": low}})
    return {"name": process.name, "data": process.nominal.sums.tolist(), "modifiers": modifiers}
