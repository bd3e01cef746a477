"""Scores the entries of files, into a friend tree."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv import values
from tmvacv.errors import InputError, suggest
from tmvacv.events.checks import check_ids
from tmvacv.events.reading import exact_ids, single_precision
from tmvacv.events.sample import Sample
from tmvacv.events.variable import expression
from tmvacv.files import check_outputs, root_file
from tmvacv.models.model import Model
from tmvacv.result.result import Result
from tmvacv.sources.opening import COMPRESSED, format_of
from tmvacv.sources.source import Source
from tmvacv.splits.dealing import mixed
from tmvacv.store.layout import SUMMARY
from tmvacv.values import Array

_CHUNK = 100_000  # entries in memory at a time


@dataclass(frozen=True)
class Applied:
    """The files written, their branches, and what the user should know."""

    outputs: list[Path]
    branches: list[str]
    entries: int
    warnings: list[str]


def apply(
    model: str | os.PathLike[str],
    files: str | os.PathLike[str] | Sequence[str | os.PathLike[str]],
    output: str | os.PathLike[str],
    *,
    tree: str | None = None,
    friends: Any = (),
    separator: str | None = None,
    decimal: str | None = None,
    methods: Sequence[str] = (),
    event_id: str | None = None,
    overwrite: bool = False,
) -> Applied:
    """Write the tree "scores", with exactly one entry for each input entry, and NaN where an input is missing.

    model: a weight file, which gives the branch `score`; or a run directory, which gives NAME_average
        for each of `methods` and, if the study had an event id, the routed score NAME.
    files, tree, friends, separator, decimal: as for a Sample.
    output: a .root file, the friend of all `files` chained; or a folder, for one friend of each.
    event_id: its expression in these files, if that is not the study's.
    """
    scorer = _Scorer(
        Path(model), values.listed(methods), None if event_id is None else expression(event_id, "event_id")
    )
    sample = Sample(files, tree=tree, friends=friends, separator=separator, decimal=decimal)
    if sample.is_live:
        raise InputError("expected files; score a frame with Model.predict or define_score", "files")
    groups = _outputs(sample, Path(output), overwrite)
    for opener in sample.sources(Path()):  # fail now, not hours in
        with opener as source:
            next(scorer.chunks(source, size=1), None)
    scorer.entries = scorer.missing = scorer.trained_on = 0
    for target, paths in groups.items():
        with root_file(target) as folder:
            friend = folder("").mktree("scores", dict.fromkeys(scorer.models, np.float64))
            for opener in replace(sample, files=paths).sources(Path()):
                with opener as source:
                    for scores in scorer.chunks(source, _CHUNK):
                        friend.extend(scores)
    warnings = list(scorer.warnings())
    # A shell sorts a wildcard by its locale, and a friend in another order than its chain gives no error.
    if any(paths != sorted(paths) for paths in groups.values()):
        warnings.append(
            "the friend follows the files in the order given, and TChain::Add sorts a wildcard otherwise; "
            "add them to your chain one by one in this order, or quote the wildcard here"
        )
    return Applied(list(groups), list(scorer.models), scorer.entries, warnings)


def _outputs(sample: Sample, output: Path, overwrite: bool) -> dict[Path, list[str]]:
    paths = sample.paths(Path())
    groups = {output: paths}
    if output.suffix != ".root":
        if format_of(output.name) != "ROOT":
            raise InputError(f'scores are written as a ROOT tree, so "{output}" must end in .root, or be a folder')
        if sample.friends and len(paths) > 1:
            raise InputError("with friends the files are read as one chain; write to one .root file")
        stems = [Path(re.sub(f"{COMPRESSED}$", "", path)).stem for path in paths]
        groups = {output / f"{stem}.scores.root": [path] for stem, path in zip(stems, paths, strict=True)}
        if len(groups) < len(paths):
            raise InputError("two inputs have one name, so their friends would too; write to one .root file")
    check_outputs(groups, paths + [path for own in sample.friend_files(Path()) for path in own.paths], overwrite)
    return groups


class _Scorer:
    def __init__(self, path: Path, methods: list[str], event_id: str | None) -> None:
        self.entries = self.missing = self.trained_on = 0
        self._event_id = event_id
        self._run: Result | None = None
        if path.is_dir():
            self._run = Result.load(path)
            self.models = self._from_run(self._run, methods)
        elif methods:
            raise InputError("methods are chosen from a run directory, and this is a weight file")
        else:
            self.models = {"score": Model.load(path)}
            if (above := path.resolve().parent.parent).name == "models" and (above.parent / SUMMARY).exists():
                self._run = Result.load(above.parent)
        if self._run:  # a weight file keeps its expressions without their spaces
            self._variables = list(self._run.stored.variables)
        if not self._run or not path.is_dir():
            self._variables = next(iter(self.models.values())).file.inputs
        self._routed = [name for name, own in self.models.items() if own.folds is not None]
        if not self._routed and event_id:
            raise InputError("only a routed model takes one, and there is none here", "event_id")
        if self._routed and not event_id:
            self._event_id = self._run.summary["study"]["events"]["event_id"] if self._run else None
            if not self._event_id:
                raise InputError("a routed model needs the expression for the event id; give it with --event-id")
        self._seen = self._training_events(path)

    @staticmethod
    def _from_run(run: Result, methods: list[str]) -> dict[str, Model]:
        models = {}
        for name in methods or run:
            if name not in run:
                raise InputError(f'the run has no method "{name}"; {suggest(name, run)}')
            if "routed" in run[name].summary["models"] and run[name].routed.routes_by_id:
                models[name] = run[name].routed
            models[f"{name}_average"] = run[name].average
        return models

    def _training_events(self, path: Path) -> Array:
        """Events are known by their inputs, which outlast a renamed, merged or skimmed file."""
        if not self._run or len(self._routed) == len(self.models):
            return np.empty(0, np.uint64)
        stored, role = self._run.stored, "average" if path.is_dir() else path.name.partition(".")[0]
        method = self._run.ranking[0] if path.is_dir() else path.resolve().parent.name
        rows = (
            stored.divided(method, role).seen if method in self._run and role in stored.roles(method) else stored.pool
        )
        return np.unique(_fingerprints(np.column_stack([column[rows] for column in stored.inputs.values()])))

    def chunks(self, source: Source, size: int) -> Iterator[dict[str, Array]]:
        columns = [(variable.expression, "variable") for variable in self._variables]
        for start in range(0, total := source.entries, size):
            stop = min(start + size, total)
            read = source.read([], columns, last_is_id=False, start=start, stop=stop)
            x = np.full((stop - start, len(columns)), np.nan, np.float32)
            x[read.entries - start] = single_precision(read.values)
            scores = {key: own.predict(x) for key, own in self.models.items() if key not in self._routed}
            if self._event_id:
                ids = source.read([], [(self._event_id, "event_id")], last_is_id=True, start=start, stop=stop)
                check_ids(exact_ids(ids.ids, ids.values[:, 0], self._event_id))
                rows = ids.entries - start
                for key in self._routed:
                    scores[key] = np.full(len(x), np.nan)
                    scores[key][rows] = self.models[key].predict(x[rows], event_id=ids.ids)
            self.entries += len(x)
            self.missing += int(np.isnan(list(scores.values())).any(axis=0).sum())
            self.trained_on += int(np.isin(_fingerprints(x), self._seen).sum()) if len(self._seen) else 0
            yield scores

    def warnings(self) -> Iterator[str]:
        if self.missing:
            yield f"{self.missing:,} of {self.entries:,} entries lack an input or have a NaN one, and score NaN"
        if self.trained_on:
            plain = ", ".join(name for name in self.models if name not in self._routed)
            plain = "this model" if plain == "score" else plain
            remedy = ", ".join(self._routed) or "the routed model, or the out-of-fold scores in the run's scores.root"
            yield (
                f"{self.trained_on:,} of {self.entries:,} entries have the inputs of events that {plain} trained on, "
                f"and score too well there; for those use {remedy}"
            )


def _fingerprints(x: Array) -> Array:
    result = np.zeros(len(x), np.uint64)
    for column in x.T:
        result = mixed(result ^ np.ascontiguousarray(column).view(np.uint32))
    return result
