"""Writes the study file that a new user starts from."""

import json
import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np

from tmvacv.errors import InputError, inside
from tmvacv.events.roles import BOOKKEEPING, EVENT_ID, WEIGHT
from tmvacv.events.sample import Sample
from tmvacv.events.survey import Survey, label_expression, survey
from tmvacv.events.table import CLASSES
from tmvacv.events.variable import expression
from tmvacv.files import write, write_root
from tmvacv.sources.columnar import mentioned
from tmvacv.sources.opening import format_of, open_source
from tmvacv.sources.rootfiles import tree_names
from tmvacv.toys import Checkerboard
from tmvacv.values import Array

_TEMPLATE = """\
# "tmvacv check" validates this file and "tmvacv run" runs it. Paths are relative to it.
version: 1

events:
  # One sample or a list for each class. A sample's keys: files (a path, a glob or a list),
  # tree, weight (an expression), scale (a number), cut, name.
{samples}
  # TMVA expressions, such as "lead_pt := Alt$(jet_pt[0],0)". Quote them.
  variables:
{variables}
  # spectators: [mass]  # copied to scores.root, never trained on
  # cut: "nlep==1"
  # non_finite: drop  # drop events with a NaN, infinite or missing input, in place of refusing them
  # With an event id, fold = id mod k, so the routed model can score data and simulation alike.
{event_id}

# A fifth of the events is reserved for the final test, and the rest makes five folds.
split: {{type: KFold, k: 5, test: 0.2}}

# Options have TMVA's names. Give a value, a range or {{choices: [...]}}; "tune: true" fills in
# default ranges for the main options that you leave out.
methods:
  bdt:
    type: BDT
    BoostType: Grad
    NTrees: 100
    MaxDepth: {{low: 2, high: 6}}
    Shrinkage: {{low: 0.05, high: 0.5, log: true}}
{more_methods}
  # mlp: {{type: MLP, tune: true}}
  # old: {{type: BDT, options: "!H:!V:NTrees=850:MinNodeSize=2.5%"}}  # pasted from a macro

# Other metrics: error_rate, separation, signal_efficiency@0.01, significance, ams, ...
search: {{trials: 8, metric: auc}}
seed: 1
"""

_MOST_VARIABLES = 100


def checkerboard(directory: Path) -> Path:
    _refuse_existing(directory, ["study.yml", "signal.root", "background.root"])
    events = Checkerboard().draw(2000)
    for side, label in CLASSES.items():
        rows = np.flatnonzero(events.label == label)
        columns = {"x": events.x[rows, 0], "y": events.x[rows, 1], "weight": events.weight[rows], "event": rows}
        write_root(directory / f"{side}.root", {"events": columns})
    return _write(
        directory,
        samples="\n".join(f"  {side}: {{files: {side}.root, tree: events, weight: weight}}" for side in CLASSES),
        variables='    - "x"\n    - "y"',
        event_id="  event_id: event",
        more_methods="  svm: {type: SVM, Kernel: RBF, C: 3, Gamma: {low: 1, high: 30, log: true}}",
    )


def from_files(directory: Path, samples: Mapping[str, Sequence[Sample]], label: str | None = None) -> Path:
    """`samples` has those of "signal" and "background", or else "samples" with a `label`. Each has one pattern."""
    _refuse_existing(directory, ["study.yml"])
    lines: list[str] = []
    surveys: list[Survey] = []
    for place, listed in samples.items():
        lines.append(f"  {place}:")
        for sample in listed:
            with inside(f"--{place}"):
                path = sample.paths(Path())[0]
                with open_source(
                    path, sample.tree or _tree_for(path, place), sample.separator, sample.decimal
                ) as source:
                    label = label and label_expression(source, expression(label, "--label"))
                    surveys += survey(source, label)
            keys = {"files": _as_seen_from(directory, sample.files[0]), "tree": source.tree}
            keys |= {"separator": sample.separator, "decimal": sample.decimal}
            own = [f"{key}: {_quoted(value)}" for key, value in keys.items() if value] + [_weight_line(surveys[-1])]
            lines.append("    - " + "\n      ".join(own))
    lines += [f"  label: {_quoted(label)}  # 1 for signal, 0 for background"] if label else []
    common = [name for name in surveys[0] if all(name in own for own in surveys)]
    variables, active = [], 0
    for name in common:
        reason = _reason_against(name, [own[name] for own in surveys], label)
        reason = reason or (f"past the first {_MOST_VARIABLES}" if active == _MOST_VARIABLES else None)
        active += reason is None
        variables.append(f"    # - {_quoted(name)}  # {reason}" if reason else f"    - {_quoted(name)}")
    if not active:
        raise InputError("the files share no column with one varying number per event; write the variables by hand")
    event_id = next((name for name in common if EVENT_ID.fullmatch(name)), None)
    return _write(
        directory,
        samples="\n".join(lines),
        variables="\n".join(variables),
        event_id=f"  event_id: {_quoted(event_id)}" if event_id else "  # event_id: eventNumber",
        more_methods="  # svm: {type: SVM, tune: true}  # slow beyond about 10,000 events",
    )


def _tree_for(path: str, place: str) -> str | None:
    names = tree_names(path) if format_of(path) == "ROOT" else []
    if len(names) > 1:
        pattern = {"signal": "(?i:sig)|S$", "background": "(?i:back|bk?g)|B$"}.get(place, "")
        if len(named := [name for name in names if re.search(pattern, name)]) != 1:
            option = "--tree" + f" or --{place}-tree" * (place in CLASSES)
            raise InputError(f'"{path}" has the trees {", ".join(names)}; name one with {option}')
        return named[0]
    return next(iter(names), None)


def _as_seen_from(directory: Path, pattern: str) -> str:
    is_anchored = re.match(r"[/~$]|[\w-]+:", pattern) and not Path(pattern).exists()
    return pattern if is_anchored or Path(pattern).is_absolute() else os.path.relpath(pattern, directory.resolve())


def _reason_against(name: str, columns: list[Array], label: str | None) -> str | None:
    if label and mentioned([label], [name, name.replace(" ", "")]):
        return "the label"
    if BOOKKEEPING.fullmatch(name) or EVENT_ID.fullmatch(name):
        return "looks like bookkeeping or truth"
    if not any(np.fmin.reduce(own) < np.fmax.reduce(own) for own in columns):
        return "constant in each sample"
    if all(len(own) > 20 and (own == own.round()).all() and (np.diff(own) > 0).all() for own in columns):
        return "counts the rows"
    return None


def _weight_line(branches: Mapping[str, object]) -> str:
    plain = [name for name in branches if WEIGHT.fullmatch(name)]
    if len(plain) == 1:
        return f"weight: {_quoted(plain[0])}"
    likely = plain or [name for name in branches if "weight" in name.lower()]
    seen = f"; the file has {', '.join(map(_quoted, likely[:6]))}" if likely else ""
    return f"# weight: EXPRESSION  # without one, every event counts as 1{seen}"


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)


def _refuse_existing(directory: Path, names: list[str]) -> None:
    for name in names:
        if (directory / name).exists():
            raise InputError(f'"{directory / name}" exists, and init overwrites nothing; name another directory')


def _write(directory: Path, **parts: str) -> Path:
    write(directory / "study.yml", _TEMPLATE.format(**parts))
    return directory / "study.yml"
