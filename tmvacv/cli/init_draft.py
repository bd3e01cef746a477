"""Writes the study file that a new user starts from."""

import json
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv._root.leaves import Offer
from tmvacv._root.tfiles import listing
from tmvacv.cli.init_label import find_label
from tmvacv.cli.init_survey import Survey, survey
from tmvacv.errors import InputError, inside
from tmvacv.events.reading import first_notes
from tmvacv.events.roles import BOOKKEEPING, EVENT_ID, WEIGHT
from tmvacv.events.sample import Sample
from tmvacv.events.variable import expression, parse_variables
from tmvacv.sources.columnar import mentioned
from tmvacv.sources.opening import FORMATS, format_of
from tmvacv.sources.rootfiles import tree_names
from tmvacv.sources.source import Source
from tmvacv.support.files import write, write_root
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import SeveralClasses, class_name
from tmvacv.tasks.two_classes import TWO_CLASSES
from tmvacv.toys import Checkerboard

_TEMPLATE = """\
# "tmvacv check" validates this file and "tmvacv run" runs it. Paths are relative to it.
version: 1

events:
  # One sample or a list{each}. A sample's keys: files (a path, a glob or a list),
  # tree, weight (an expression), scale (a number), name, and a cut for that sample alone.
{sidebands}{samples}
  # TMVA expressions, such as "lead_pt := Alt$(jet_pt[0],0)". Quote them.
  variables:
{variables}
  # Those of the variables that are whole numbers, TMVA's type 'I'.
{integers}
  # spectators: [mass]  # copied to scores.root, never trained on
  # cut: "nlep==1"  # for all samples
  # categories: {{j0: "njet==0", j1: "njet>=1"}}  # each gets its own trainings; or bins: {{pt: [2, 4, 6]}}
{missing}
  # non_finite: drop  # drop events with a NaN, infinite or missing input, in place of refusing them
  # "tmvacv apply" gives the routed score without an event id. With one, fold = id mod k: a stock
  # Reader can then route too, and an event is still known in its systematic variations.
{event_id}

# A fifth of the events is reserved for the final test, and the rest makes five folds.
split: {{type: KFold, k: 5, test: 0.2}}

# Options have TMVA's names. Give a value, a range or {{choices: [...]}}; "tune: true" fills in
# default ranges for the main options that you leave out.
methods:
  bdt:
    type: BDT
    # engine: fast  # trains many times faster, and gives a TMVA weight file too
    BoostType: Grad
    NTrees: 100
    MaxDepth: {{low: 2, high: 6}}
    Shrinkage: {{low: 0.05, high: 0.5, log: true}}
{more_methods}
  # mlp: {{type: MLP, tune: true}}
  # lean: {{type: BDT, engine: fast, BoostType: Grad, Shrinkage: 0.1, NTrees: 200, select_variables: true}}
  # old: {{type: BDT, options: "!H:!V:{pasted}"}}  # pasted from a macro

# Other metrics: {other_metrics}
search: {{trials: 8, metric: {metric}}}
seed: 1
"""
_TWO_CLASSES = {
    "each": " for each class",
    "sidebands": '  # For a background from the data\'s sidebands, give its sample such a cut: "abs(mass-1.87)>0.06"\n',
    "more_methods": "  # svm: {type: SVM, tune: true}  # slow beyond about 10,000 events",
    "pasted": "NTrees=850:MinNodeSize=2.5%",
    "metric": "auc",
    "other_metrics": "error_rate, separation, signal_efficiency@0.01, ams, binned_significance, ...",
}
_SEVERAL_CLASSES = _TWO_CLASSES | {
    "more_methods": "  # svm: {type: SVM, tune: true}  # learns each class against the rest",
    "pasted": "NTrees=1000:BoostType=Grad:Shrinkage=0.10:MaxDepth=2",
    "other_metrics": "auc@CLASS (against the rest), auc@CLASS/OTHER, pair_auc, cross_entropy, error_rate",
}
_REGRESSION = _SEVERAL_CLASSES | {
    "each": " of them",
    "sidebands": "",
    "more_methods": "    RegressionLossFunctionBDTG: Huber  # or LeastSquares, AbsoluteDeviation\n  # ld: {type: LD}",
    "metric": "rms",
    "other_metrics": "mean_absolute_error, resolution",
}

_MOST_VARIABLES = 100
_WIDEST_INTEGER = 10_000  # a BDT tries a cut at every value of an integer, which a bit mask would make endless
_NO_INTEGERS = "  # integers: [njet]"


def checkerboard(directory: Path) -> Path:
    _refuse_existing(directory, ["study.yml", "signal.root", "background.root"])
    events = Checkerboard().draw(2000)
    for name, label in TWO_CLASSES.classes.items():
        rows = np.flatnonzero(events.label == label)
        columns = {"x": events.x[rows, 0], "y": events.x[rows, 1], "weight": events.weight[rows], "event": rows}
        write_root(directory / f"{name}.root", {"events": columns})
    return _write(
        directory,
        samples="\n".join(
            f"  {name}: {{files: {name}.root, tree: events, weight: weight}}" for name in TWO_CLASSES.classes
        ),
        variables='    - "x"\n    - "y"',
        integers=_NO_INTEGERS,
        missing=_missing_line([]),
        event_id="  event_id: event",
        **_TWO_CLASSES
        | {"more_methods": "  svm: {type: SVM, Kernel: RBF, C: 3, Gamma: {low: 1, high: 30, log: true}}"},
    )


def samples_of_classes(given: Sequence[str], like: Mapping[str, Any]) -> dict[str, list[Sample]]:
    """From each FILE or NAME=FILE of --class; `like` has a Sample's other keys. A file's trees may be the classes."""
    classes: dict[str, list[Sample]] = {}
    for text in given:
        named = None if Path(text).exists() else re.fullmatch(r"(\w+)=(.+)", text)
        with inside("--class"):
            sample = Sample(named[2] if named else text, **like)
            path = sample.paths(Path())[0]
            by_name = {named[1] if named else Path(path).name.partition(".")[0]: sample}
            if not (named or sample.tree) and len(trees := _trees(path, sample.format)) > 1:
                by_name = {tree: replace(sample, tree=tree) for tree in trees}
        for name, own in by_name.items():
            plain = class_name(name)
            if plain in classes and not named:
                raise InputError(f'two classes would be called "{plain}"; write NAME=FILE for each', "--class")
            classes.setdefault(plain, []).append(own)
    return {f"classes.{name}": classes[name] for name in SeveralClasses.parse(list(classes)).classes}


def from_files(
    directory: Path, samples: Mapping[str, Sequence[Sample]], label: str | None = None, target: str | None = None
) -> tuple[Path, list[str]]:
    """The study file, and notes on how the files were read.

    `samples` has those of "signal" and "background", of each "classes.NAME", or else "samples" with a `label` or a
    `target`. Each has one pattern.
    """
    _refuse_existing(directory, ["study.yml"])
    has_classes = next(iter(samples)).startswith("classes.")
    lines = ["  classes:  # a model has their outputs in this order"] if has_classes else []
    surveys: list[Survey] = []
    notes: list[str] = []
    with ExitStack() as stack:
        sources = {place: [_opened(sample, place, stack) for sample in listed] for place, listed in samples.items()}
        with inside("--samples"):
            found = find_label(sources["samples"], expression(label, "--label")) if label else None
            for source in sources["samples"] if target else ():
                source.read(
                    [], [(parse_variables(target, "--target")[0].expression, "target")], last_is_id=False, stop=1
                )
        indent = "    " if has_classes else "  "
        for place, listed in samples.items():
            lines.append(f"{indent}{_quoted(place.partition('.')[2]) if has_classes else place}:")
            for sample, source in zip(listed, sources[place], strict=True):
                with inside(_option(place)):
                    surveys += survey(source, found.index if found else None)
                notes += first_notes(source.notes)
                lines.append(
                    f"{indent}  - " + f"\n{indent}    ".join(_sample_items(directory, sample, source, surveys[-1]))
                )
    if found:
        meaning = (
            "each event's class: its place in the list from 0, or its name"
            if found.classes
            else "1 for signal, 0 for background"
        )
        lines.append(f"  label: {_quoted(found.text)}  # {meaning}")
        lines += (
            [f"  classes: {_quoted(found.classes)}  # a model has their outputs in this order"] if found.classes else []
        )
    lines += [f"  target: {_quoted(target)}  # what is predicted"] if target else []
    common = _common(surveys)
    reasons = _reasons_against(common, found.text if found else None, target)
    if all(reasons.values()):
        problem = "the files share no column with a varying number; write the variables by hand"
        raise InputError("; ".join([problem, *notes[:1]]))
    integers = [
        offer.expression for offer, columns in common.items() if not reasons[offer] and _is_count(offer, columns)
    ]
    event_id = next((offer.expression for offer in common if EVENT_ID.fullmatch(offer.expression)), None)
    study = _write(
        directory,
        samples="\n".join(lines),
        variables="\n".join(_variable_lines(reasons)),
        integers=f"  integers: {_quoted(integers)}" if integers else _NO_INTEGERS,
        missing=_missing_line([column for offer, own in common.items() if not reasons[offer] for column in own]),
        event_id=f"  event_id: {_quoted(event_id)}" if event_id else "  # event_id: eventNumber",
        **(_REGRESSION if target else _SEVERAL_CLASSES if has_classes or (found and found.classes) else _TWO_CLASSES),
    )
    return study, list(dict.fromkeys(notes))


def _option(place: str) -> str:
    return "--class" if place.startswith("classes.") else f"--{place}"


def _opened(sample: Sample, place: str, stack: ExitStack) -> Source:
    """The first of its files."""
    with inside(_option(place)):
        path = sample.paths(Path())[0]
        first = replace(sample, files=path, tree=sample.tree or _tree_for(path, sample.format, place))
        source = stack.enter_context(first.sources(Path())[0])
        if not source.entries:
            raise InputError(f"{source.title} has no entries")
    return source


def _sample_items(directory: Path, sample: Sample, source: Source, found: Survey) -> list[str]:
    keys = {"files": _as_seen_from(directory, sample.files[0]), "tree": source.tree, "format": sample.format}
    settings = keys | {"columns": sample.columns, "separator": sample.separator, "decimal": sample.decimal}
    items = [f"{key}: {_quoted(value)}" for key, value in settings.items() if value]
    return [*items, _weight_line(found), "# cut: EXPRESSION  # for this sample alone"]


def _common(surveys: list[Survey]) -> dict[Offer, list[Array]]:
    """What every sample offers, with its values in each. It is an integer only if it is one in all."""
    by_text = [{offer.expression: offer for offer in found} for found in surveys]
    common = {}
    for text in (text for text in by_text[0] if all(text in offered for offered in by_text)):
        offers = [offered[text] for offered in by_text]
        merged = replace(offers[0], is_integer=all(offer.is_integer for offer in offers))
        common[merged] = [found[offer] for found, offer in zip(surveys, offers, strict=True)]
    return common


def _reasons_against(
    common: Mapping[Offer, list[Array]], label: str | None, target: str | None
) -> dict[Offer, str | None]:
    """Why each is commented out. What to take from a list is the user's choice, unless there is nothing else."""
    reasons = {offer: _reason_against(offer, columns, label, target) for offer, columns in common.items()}
    usable = [offer for offer, reason in reasons.items() if not reason]
    active = [offer for offer in usable if not offer.origin] or usable
    reasons |= dict.fromkeys(set(usable) - set(active), "a suggestion")
    return reasons | dict.fromkeys(active[_MOST_VARIABLES:], f"past the first {_MOST_VARIABLES}")


def _variable_lines(reasons: Mapping[Offer, str | None]) -> Iterator[str]:
    first_derived = next((offer for offer in reasons if offer.origin), None)
    for offer, reason in reasons.items():
        if offer == first_derived:
            yield "    # From lists and objects. A list x also gives Sum$(x), Max$(x), Min$(x) and Length$(x)."
        text = _quoted(offer.expression)
        yield f"    # - {text}  # {reason}" if reason else f"    - {text}"


def _is_count(offer: Offer, columns: list[Array]) -> bool:
    values = np.concatenate(columns)
    return offer.is_integer and bool(np.fmax.reduce(values) - np.fmin.reduce(values) <= _WIDEST_INTEGER)


def _missing_line(columns: list[Array]) -> str:
    """It is switched on if the files have one of the usual placeholders."""
    meaning = "stands for a NaN or an absent element; plots leave it out"
    for value in (-999, -9999, -99999):
        if any((column == value).sum() >= 5 and not (column < value).any() for column in columns):
            return f"  missing: {value}  # {meaning}"
    return f"  # missing: -999  # {meaning}"


def _trees(path: str, format: str | None) -> list[str]:
    return tree_names(path) if (FORMATS[format] if format else format_of(path)) == "ROOT" else []


def _tree_for(path: str, format: str | None, place: str) -> str | None:
    names = _trees(path, format)
    if len(names) > 1:
        pattern = {"signal": "(?i:sig)|S$", "background": "(?i:back|bk?g)|B$"}.get(place, "")
        if len(named := [name for name in names if re.search(pattern, name)]) != 1:
            option = f"--tree or --{place}-tree" if place in TWO_CLASSES.classes else "--tree"
            raise InputError(f'"{path}" has several trees; with {option}, name one of {listing(names)}')
        return named[0]
    return next(iter(names), None)


def _as_seen_from(directory: Path, pattern: str) -> str:
    is_anchored = re.match(r"[/~$]|[\w-]+:", pattern) and not Path(pattern).exists()
    return pattern if is_anchored or Path(pattern).is_absolute() else os.path.relpath(pattern, directory.resolve())


def _reason_against(offer: Offer, columns: list[Array], label: str | None, target: str | None) -> str | None:
    name = offer.origin or offer.expression
    if label and mentioned([label], [name, name.replace(" ", "")]):
        return "the label"
    if target and mentioned([target], [name, name.replace(" ", "")]):
        return "the target" if target == name else "in the target; take it if it is measured, and not truth"
    if BOOKKEEPING.fullmatch(name) or EVENT_ID.fullmatch(name):
        return "looks like bookkeeping or truth"
    if not any(np.fmin.reduce(column) < np.fmax.reduce(column) for column in columns):
        return "constant in each sample"
    values = np.concatenate(columns)
    if len(values) >= 100 and (values != np.nanmedian(values)).sum() < 10:  # a fold may have no other value
        return "almost constant"
    if all(len(column) > 20 and (column == column.round()).all() and (np.diff(column) > 0).all() for column in columns):
        return "counts the rows"
    return None


def _weight_line(found: Survey) -> str:
    branches = [offer.expression for offer in found]
    plain = [name for name in branches if WEIGHT.fullmatch(name)]
    if len(plain) == 1:
        return f"weight: {_quoted(plain[0])}"
    likely = plain or [name for name in branches if "weight" in name.lower()]
    seen = f"; the file has {', '.join(map(_quoted, likely[:6]))}" if likely else ""
    return f"# weight: EXPRESSION  # without one, every event counts as 1{seen}"


def _quoted(value: str | Sequence[str] | None) -> str:
    """As YAML, which takes no control character as it is."""
    return re.sub(
        r"[\x7f-\x9f\u2028\u2029]", lambda found: rf"\u{ord(found[0]):04x}", json.dumps(value, ensure_ascii=False)
    )


def _refuse_existing(directory: Path, names: list[str]) -> None:
    for name in names:
        if (directory / name).exists():
            raise InputError(f'"{directory / name}" exists, and init overwrites nothing; name another directory')


def _write(directory: Path, **parts: str) -> Path:
    write(directory / "study.yml", _TEMPLATE.format(**parts))
    return directory / "study.yml"
