"""Reads a study file. Its keys are the Python keywords, and the constructors check the values."""

import inspect
import os
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from tmvacv.errors import InputError, inside, suggest
from tmvacv.events.sample import Sample
from tmvacv.events.table import Events
from tmvacv.events.task_keys import samples_by_place
from tmvacv.methods.method import Method
from tmvacv.options.ranges import Choice, Range
from tmvacv.options.registry import FAMILIES
from tmvacv.run.identity import read_identity
from tmvacv.run.layout import IDENTITY, STUDY, DamagedFile
from tmvacv.splits.kfold import KFold
from tmvacv.splits.single import Bootstrap, HoldOut, LeaveOneOut
from tmvacv.splits.split import Split
from tmvacv.stats.metrics.registry import is_built_in, is_reserved
from tmvacv.study.plain_yaml import as_mapping, read_yaml
from tmvacv.study.study import Study
from tmvacv.support import values
from tmvacv.tasks.two_classes import TwoClasses
from tmvacv.training.search import Search

_SPLITS = {kind.__name__: kind for kind in (KFold, HoldOut, LeaveOneOut, Bootstrap)}


def load_study(path: str | os.PathLike[str]) -> Study:
    """Read a study file and its events.

    path: the YAML file. Paths in it are relative to it.

    Returns the Study.

    >>> cv.load_study("study.yml").fits
    {'bdt': 40, 'svm': 40}
    """
    is_from_a_run = Path(path).name == STUDY and Path(path).with_name(IDENTITY).exists()
    given = as_mapping(read_yaml(Path(path), is_from_a_run))
    if is_from_a_run:
        _refuse_what_needs_the_script(given, Path(path).parent)
    if values.whole(given.pop("version", 1), "version") != 1:
        raise InputError("this tmvacv reads version 1 only", "version")
    _check_keys(given, Study)
    for key, build in (("methods", _methods), ("split", _split), ("search", _search)):
        if key in given:
            with inside(key):
                given[key] = build(given[key])
    with inside("events"):  # last, as it takes longest
        given["events"] = _events(given["events"], Path(path).parent)
    if Path(path).stem != Path(STUDY).stem:  # which says nothing
        given.setdefault("name", Path(path).stem)
    return Study(**given)


def _refuse_what_needs_the_script(given: dict[str, Any], directory: Path) -> None:
    """A run's study file has only the name of what was a Python object."""
    search, events = (as_mapping(given.get(key, {})) for key in ("search", "events"))
    metrics = [*values.listed(search.get("metric")), *values.listed(given.get("metrics"))]
    samples = [sample for listed in samples_by_place(events).values() for sample in values.listed(listed)]
    own = _own_metrics(directory)
    objects = [f'the metric "{name}"' for name in map(str, metrics) if name in own or not is_built_in(name)]
    objects += [f'the events of "{s.get("name")}"' for s in samples if isinstance(s, dict) and s.get("files") == []]
    objects += [f'the category "{name}"' for name, cut in (events.get("categories") or {}).items() if cut is None]
    if objects:
        raise InputError(
            f"{objects[0]} can only come from the Python script that started this run; run that script again to resume"
        )


def _own_metrics(directory: Path) -> list[str]:
    """Those of the run's script. One may have the name of a built-in metric that is newer than the script."""
    try:
        identity = read_identity(directory)
    except DamagedFile:
        return []
    if "tmvacv" in identity:
        return identity.get("own_metrics", [])
    # The first release did not list them, and had only two classes.
    names = [identity["study"]["search"]["metric"], *identity["study"]["metrics"]]
    return [name for name in names if not is_reserved(name, TwoClasses)]


def _events(given: Any, folder: Path) -> Events:
    keys = as_mapping(given)
    _check_keys(keys, Events.read)
    keys |= {key: _samples(keys[key], key) for key in ("signal", "background", "samples") if key in keys}
    if isinstance(classes := keys.get("classes"), dict):
        keys["classes"] = {name: _samples(samples, f"classes.{name}") for name, samples in classes.items()}
    keys["folder"] = folder / values.text(keys.get("folder", "."), "folder")
    return Events.read(**keys)


def _samples(given: Any, place: str) -> list[Sample]:
    samples = values.listed(given)
    for index, sample in enumerate(samples):
        with inside(f"{place}[{index}]" if len(samples) > 1 else place):
            samples[index] = _sample(sample)
    return samples


def _sample(given: Any) -> Sample:
    keys = as_mapping({"files": given} if isinstance(given, str) else given)
    if "friends" in keys:
        with inside("friends"):
            keys["friends"] = [_sample(friend) for friend in values.listed(keys["friends"])]
    return _build(Sample, keys)


def _split(given: Any) -> Split:
    keys = {"type": given} if isinstance(given, str) else as_mapping(given)
    return _build(_SPLITS[values.one_of(keys.pop("type", "KFold"), _SPLITS, "type")], keys)


def _search(given: Any) -> Search:
    return _build(Search, given)


def _methods(given: Any) -> dict[str, Method]:
    if not isinstance(given, dict):
        raise InputError(f"expected a name for each method, as in bdt: {{type: BDT}}, got {values.shown(given)}")
    methods = {}
    for name, method in given.items():
        with inside(name):
            keys = {"type": method} if isinstance(method, str) else as_mapping(method or {})
            if "type" not in keys:
                problem = "write this key in lower case" if "type" in map(str.lower, keys) else "is missing"
                raise InputError(f"{problem}; choose from {', '.join(family.kind for family in FAMILIES)}", "type")
            for key in method if isinstance(method, dict) else ():
                if key.lower() == "vartransform" and key not in keys:
                    raise InputError("has no value; write None for no transformation, or leave the key out", key)
            methods[name] = Method(**{key: _tunable(value, key) for key, value in keys.items()})
    return methods


def _tunable(given: Any, place: str) -> Any:
    with inside(place):
        if isinstance(given, list):
            return [_tunable(item, f"[{index}]") for index, item in enumerate(given)]
        if not isinstance(given, dict):
            return given
        if "choices" not in given:
            _refuse_unknown(given, [*inspect.signature(Range).parameters, "choices"])
            return _build(Range, given)
        if len(given) > 1:
            raise InputError("give either choices, or low and high")
        return Choice(choices=given["choices"])


def _build(kind: Callable[..., Any], given: Any) -> Any:
    keys = as_mapping(given)
    _check_keys(keys, kind)
    return kind(**keys)


def _check_keys(given: dict[str, Any], target: Callable[..., Any]) -> None:
    parameters = inspect.signature(target).parameters
    _refuse_unknown(given, parameters)
    for key, parameter in parameters.items():
        if parameter.default is parameter.empty and key not in given:
            raise InputError("is missing", key)


def _refuse_unknown(given: dict[str, Any], known: Collection[str]) -> None:
    for key in given:
        if key not in known:
            raise InputError(f"is not a key here; {suggest(key, known)}", key)
