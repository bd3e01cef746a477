"""Chooses the bins, fills the histograms, and writes the three files."""

import itertools
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv.deploy.templates.channels import Channel, Process
from tmvacv.deploy.templates.data import DataScorer
from tmvacv.deploy.templates.datacard import Datacard
from tmvacv.deploy.templates.root_file import histograms
from tmvacv.deploy.templates.workspace import workspace
from tmvacv.errors import InputError, inside
from tmvacv.events.sample import Sample
from tmvacv.events.variations import pairs_among
from tmvacv.run.result import Result
from tmvacv.run.yields import why_no_yields
from tmvacv.sensitivity.discriminant import OUT_OF_FOLD, Discriminant, as_result
from tmvacv.sensitivity.histograms import Template, by_process
from tmvacv.sensitivity.working_points import study_significance
from tmvacv.stats.metrics.binned_significance import BINS, MOST_BINS, BinnedSignificance, automatic_edges
from tmvacv.stats.scored import Scored
from tmvacv.stats.uncertainty import Value
from tmvacv.support import values
from tmvacv.support.files import check_outputs, replacing, write_root
from tmvacv.support.values import Array

FILES = ("templates.root", "workspace.json", "datacard.txt")
_MOST_EDGES = 1001


@dataclass(frozen=True)
class Templates:
    """What `templates` did: its `files`, the `model` in words, the `edges` of each category, and the `warnings`.

    `significance` is the expected one in these bins without any uncertainty, and `with_simulation_error` that with
    the statistical uncertainty of the simulated background. Neither has the variations; a fit gives that.
    """

    files: list[Path]
    model: str
    edges: dict[str, list[float]]
    significance: Value
    with_simulation_error: Value
    warnings: list[str]


def templates(
    run: Result | str | os.PathLike[str],
    output: str | os.PathLike[str],
    *,
    method: str | None = None,
    bins: Any = None,
    data: Any = None,
    signal: str | None = None,
    veto: Mapping[str, float] | None = None,
    overwrite: bool = False,
) -> Templates:
    """Write histograms of the routed score for a fit, with a pyhf workspace and a Combine datacard.

    run: a Result or a run directory.
    output: a folder, which gets templates.root, workspace.json and datacard.txt.
    method: by default the best one.
    bins: the most bins that are chosen automatically, or the list of their edges; or one of these for each category,
        by its name. Events outside of your own edges are left out.
    data: files or a Sample. They get the study's cut. Without them the expected signal and background stand in.
    signal, veto: for several classes, as in `working_points`.
    overwrite: replace the files if they exist.

    Returns a Templates.

    >>> cv.templates("run", "fit", bins=[-1, 0, 0.5, 1]).edges
    {'all': [-1.0, 0.0, 0.5, 1.0]}
    """
    result = as_result(run)
    scores = Discriminant(result, method or result.ranking[0], signal, veto)
    if scores.model == OUT_OF_FOLD:
        raise InputError("this model has trained on every event; train with KFold, or reserve a test set")
    if unscored := scores.leave_out_unscored():
        raise InputError(unscored[0])
    if Path(output).suffix in (".root", ".json", ".txt") and not Path(output).is_dir():
        raise InputError(f'"{output}" becomes a folder with {", ".join(FILES)}; give a name without an ending')
    paths = [Path(output) / name for name in FILES]
    with inside("data"):
        sample = data if data is None or isinstance(data, Sample) else Sample(data)
        inputs = sample.paths(Path()) if sample and not sample.is_live else []
    check_outputs(paths, inputs, overwrite)

    binnings = _binnings(scores, bins)
    channels, warnings = _channels(scores, binnings), []
    if sample:
        with inside("data"):
            channels = _with_data(channels, binnings, scorer := DataScorer(scores, sample))
        warnings += scorer.warnings
    _check_fit(channels)
    pairs = pairs_among(scores.variations)
    card = Datacard(channels, pairs)
    comments = [f"Histograms of {scores.description}."] + ([] if sample else ["The observation is Asimov data."])
    folders = {channel.name: histograms(channel, scores.variations, card, scores.branch) for channel in channels}
    with ExitStack() as staged:  # so that the three files always belong together
        root, *texts = (staged.enter_context(replacing(path)) for path in paths)
        write_root(root, {}, folders, for_old_root=True)
        for path, text in zip(texts, (workspace(channels, pairs), card.text(FILES[0], comments)), strict=True):
            path.write_bytes(text.encode())

    warnings += [*_warnings(scores, binnings, channels), *card.warnings()]
    edges = {channel.name: list(channel.edges) for channel in channels}
    exact, uncertain = (_significance(scores.nominal, binnings, is_exact) for is_exact in (True, False))
    return Templates(paths, scores.description, edges, exact, uncertain, warnings)


@dataclass(frozen=True)
class _Binning:
    """Automatic edges keep every event in their outer bins, and a user's own are also cuts."""

    edges: tuple[float, ...]
    is_automatic: bool

    def within(self, score: Array) -> Array:
        is_inside = self.is_automatic | ((score >= self.edges[0]) & (score <= self.edges[-1]))
        return np.where(is_inside, score, -np.inf)

    def templates(self, scores: Discriminant, events: Scored) -> list[Template]:
        return by_process(scores, replace(events, score=self.within(events.score)), self.edges)


def _binnings(scores: Discriminant, bins: Any) -> dict[str, _Binning]:
    names, metric = scores.categories or ["all"], study_significance(scores.result)
    default = metric.bins if isinstance(metric, BinnedSignificance) else BINS
    with inside("bins"):
        given = {values.one_of(name, names): own for name, own in bins.items()} if isinstance(bins, Mapping) else None
        return {
            name: _binning(values.listed(bins if given is None else given.get(name)) or [default], validation)
            for name, (validation, _) in zip(names, scores.validation().by_category, strict=True)
        }


def _binning(given: Sequence[Any], validation: Scored) -> _Binning:
    if len(given) == 1:
        return _Binning(automatic_edges(validation.curve, values.whole(given[0], at_least=1, at_most=MOST_BINS)), True)
    if len(given) > _MOST_EDGES:
        raise InputError(f"the limit is {_MOST_EDGES - 1:,} bins, got {len(given) - 1:,}")
    edges = tuple(map(values.number, given))
    if any(low >= high for low, high in itertools.pairwise(edges)):
        raise InputError(f"expected a number of bins, or rising edges, got {values.shown(list(edges))}")
    return _Binning(edges, False)


def _channels(scores: Discriminant, binnings: Mapping[str, _Binning]) -> list[Channel]:
    channels = []
    for (name, binning), (events, _) in zip(binnings.items(), scores.nominal.by_category, strict=True):
        each = zip(scores.processes, scores.is_signal, binning.templates(scores, events), strict=True)
        channels.append(Channel(name, binning.edges, list(itertools.starmap(Process, each))))
    for name in scores.variations:
        for channel, (events, _) in zip(channels, scores.varied(name).by_category, strict=True):
            varied = binnings[channel.name].templates(scores, events)
            for index in scores.process[scores.varied_samples(name)]:
                channel.processes[index].varied[name] = varied[index]
    return channels


def _with_data(channels: list[Channel], binnings: Mapping[str, _Binning], scorer: DataScorer) -> list[Channel]:
    totals = [Template.of(np.empty(0), np.empty(0), channel.edges) for channel in channels]
    for score, weight, category in scorer.scored():
        for index, binning in enumerate(binnings.values()):
            rows = category == index
            totals[index] += Template.of(binning.within(score[rows]), weight[rows], binning.edges)
    if not any(total.entries for total in totals):
        raise InputError("no entry is left after the study's cut and in these bins")
    return [replace(channel, data=total) for channel, total in zip(channels, totals, strict=True)]


def _check_fit(channels: list[Channel]) -> None:
    for channel in channels:
        if all(process.is_signal for process in channel.fitted):
            raise InputError(f"{channel.name}: there is no background between these edges", "bins")
    if not any(process.is_signal for channel in channels for process in channel.fitted):
        raise InputError("there is no signal between these edges", "bins")


def _warnings(scores: Discriminant, binnings: Mapping[str, _Binning], channels: list[Channel]) -> Iterator[str]:
    yield from filter(None, [why_no_yields(scores.result.summary)])
    yield from scores.variation_warnings()
    paired = {name for pair in pairs_among(scores.variations).values() for name in pair}
    if single := [name for name in scores.variations if name not in paired]:
        yield (
            f"the workspace and the datacard take only pairs NAME_up and NAME_down, so they lack {', '.join(single)}; "
            f"{FILES[0]} has the histograms"
        )
    for channel, (events, _) in zip(channels, scores.nominal.by_category, strict=True):
        if (is_outside := binnings[channel.name].within(events.score) < events.score).any():
            signal, background = events.class_means(is_outside)
            yield (
                f"{channel.name}: the edges leave out {is_outside.sum():,} events: {100 * signal:.3g}% of the signal "
                f"and {100 * background:.3g}% of the background"
            )
        yield from channel.warnings()


def _significance(events: Scored, binnings: Mapping[str, _Binning], is_exact: bool) -> Value:
    score = np.empty(len(events.score))
    for binning, (part, rows) in zip(binnings.values(), events.by_category, strict=True):
        score[rows] = binning.within(part.score)
    parts = tuple(BinnedSignificance(edges=binning.edges) for binning in binnings.values())
    return BinnedSignificance(categories=parts, is_exact=is_exact).estimate(replace(events, score=score)).record()
