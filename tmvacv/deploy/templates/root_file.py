"""templates.root: a folder for each category."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tmvacv.deploy.templates.channels import Channel
from tmvacv.deploy.templates.datacard import DATA, Datacard
from tmvacv.errors import InputError
from tmvacv.sensitivity.histograms import Template


def histograms(channel: Channel, variations: Sequence[str], card: Datacard, axis: str) -> dict[str, Any]:
    """By their names in the category's folder."""
    found: dict[str, tuple[str, Template]] = {}
    for name, template in [*_own(channel, variations), *card.histograms(channel)]:
        key = re.sub(r"[/;:\x00-\x1f]", "_", name)  # ROOT takes these for parts of a path
        if key in found and found[key][1] is not template:
            raise InputError(f'two histograms would be called "{key}"; rename a sample or a variation')
        found[key] = (
            "Asimov data" if name == DATA and not channel.data else name,
            template,
        )
    return {key: _th1(title, axis, channel.edges, template) for key, (title, template) in found.items()}


def _own(channel: Channel, variations: Sequence[str]) -> Iterator[tuple[str, Template]]:
    for process in channel.processes:
        yield process.name, process.nominal
        yield from ((f"{process.name}_{name}", process.under(name)) for name in variations)


def _th1(title: str, quantity: str, edges: tuple[float, ...], template: Template) -> Any:
    from uproot.writing import identify

    from tmvacv.report.histograms import as_text

    bounds, sums = np.array(edges, np.float64), template.sums
    centres = (bounds[1:] + bounds[:-1]) / 2
    moments = sums.sum(), template.squares.sum(), sums @ centres, sums @ centres**2
    axis = identify.to_TAxis("xaxis", quantity, len(sums), edges[0], edges[-1], bounds)
    return identify.to_TH1x(
        None, as_text(title), np.pad(sums, 1), template.entries, *moments, np.pad(template.squares, 1), axis
    )
