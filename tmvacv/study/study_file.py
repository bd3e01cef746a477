"""Reads a study file. Its keys are the Python keywords, and the constructors check the values."""

import inspect
import os
import re
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

import yaml

from tmvacv.errors import InputError, inside, suggest
from tmvacv.events.sample import Sample
from tmvacv.events.table import Events
from tmvacv.methods.method import Method
from tmvacv.options.ranges import Choice, Range
from tmvacv.run.layout import CLAIM, STUDY
from tmvacv.splits.kfold import KFold
from tmvacv.splits.single import Bootstrap, HoldOut, LeaveOneOut
from tmvacv.splits.split import Split
from tmvacv.stats.metrics import is_builtin
from tmvacv.study.study import Study
from tmvacv.support import values
from tmvacv.training.search import Search

_SPLITS = {kind.__name__: kind for kind in (KFold, HoldOut, LeaveOneOut, Bootstrap)}
_MOST_BYTES = 1_000_000
_MOST_VALUES = 200_000  # aliases can make a small file stand for a huge one
_DEEPEST = 50
_QUOTE = "put quotes around a value that starts with ! * & % or holds a colon, a comma or brackets"


def load_study(path: str | os.PathLike[str]) -> Study:
    """Read a study file and its events. Paths in it are relative to the file."""
    is_from_a_run = Path(path).name == STUDY and Path(path).with_name(CLAIM).exists()
    given = _mapping(_read(Path(path), is_from_a_run))
    if is_from_a_run:
        _refuse_what_needs_the_script(given)
    if values.whole(given.pop("version", 1), "version") != 1:
        raise InputError("this tmvacv reads version 1 only", "version")
    _check_keys(given, Study)
    for key, build in (("methods", _methods), ("split", _split), ("search", _search)):
        if key in given:
            with inside(key):
                given[key] = build(given[key])
    with inside("events"):  # last, as it takes longest
        given["events"] = _events(given["events"], Path(path).parent)
    return Study(**given)


def _refuse_what_needs_the_script(given: dict[str, Any]) -> None:
    """A run's study file has only the name of what was a Python object."""
    search, events = (_mapping(given.get(key, {})) for key in ("search", "events"))
    metrics = [*values.listed(search.get("metric")), *values.listed(given.get("metrics"))]
    samples = [*values.listed(events.get("signal")), *values.listed(events.get("background"))]
    objects = [f'the metric "{name}"' for name in metrics if not is_builtin(str(name))]
    objects += [f'the events of "{s.get("name")}"' for s in samples if isinstance(s, dict) and s.get("files") == []]
    if objects:
        raise InputError(
            f"{objects[0]} can only come from the Python script that started this run; run that script again to resume"
        )


def _events(given: Any, folder: Path) -> Events:
    keys = _mapping(given)
    _check_keys(keys, Events.read)
    for side in filter(keys.__contains__, ("signal", "background", "samples")):
        samples = values.listed(keys[side])
        for index, sample in enumerate(samples):
            with inside(f"{side}[{index}]" if len(samples) > 1 else side):
                samples[index] = _sample(sample)
        keys[side] = samples
    keys["folder"] = folder / values.text(keys.get("folder", "."), "folder")
    return Events.read(**keys)


def _sample(given: Any) -> Sample:
    keys = _mapping({"files": given} if isinstance(given, str) else given)
    if "friends" in keys:
        with inside("friends"):
            keys["friends"] = [_sample(friend) for friend in values.listed(keys["friends"])]
    return _build(Sample, keys)


def _split(given: Any) -> Split:
    keys = {"type": given} if isinstance(given, str) else _mapping(given)
    return _build(_SPLITS[values.one_of(keys.pop("type", "KFold"), _SPLITS, "type")], keys)


def _search(given: Any) -> Search:
    return _build(Search, given)


def _methods(given: Any) -> dict[str, Method]:
    if not isinstance(given, dict):
        raise InputError(f"expected a name for each method, as in bdt: {{type: BDT}}, got {values.shown(given)}")
    methods = {}
    for name, method in given.items():
        with inside(name):
            keys = {"type": method} if isinstance(method, str) else _mapping(method or {})
            if "type" not in keys:
                problem = "write this key in lower case" if "type" in map(str.lower, keys) else "is missing"
                raise InputError(f"{problem}; give BDT, MLP, SVM or another of TMVA's classifiers", "type")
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
    keys = _mapping(given)
    _check_keys(keys, kind)
    return kind(**keys)


def _mapping(given: Any) -> dict[str, Any]:
    """The keys that have a value; an empty one means its default."""
    if not isinstance(given, dict):
        raise InputError(f"expected keys with values, got {values.shown(given)}")
    return {key: value for key, value in given.items() if value is not None}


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


def _read(path: Path, is_from_a_run: bool) -> Any:
    """A run's own file lists every input file, and so may have any size."""
    try:
        with path.open("rb") as stream:
            content = stream.read(-1 if is_from_a_run else _MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f'cannot read "{path}": {error.strerror}') from None
    with inside(str(path)):
        if len(content) > _MOST_BYTES and not is_from_a_run:
            raise InputError(f"is over the limit of {_MOST_BYTES:,} bytes for a study file")
        try:
            _refuse_misread(content, is_from_a_run)
            top = yaml.compose(content, yaml.BaseLoader)
            if not isinstance(top, yaml.MappingNode):
                raise InputError('is not a study; "tmvacv init" writes an example')
            return _Plain(max(_MOST_VALUES, len(content) if is_from_a_run else 0)).of(top)
        except yaml.MarkedYAMLError as error:
            line = f"line {error.problem_mark.line + 1}: " if error.problem_mark else ""
            remedy = "indent with spaces, not tabs" if r"'\t'" in str(error.problem) else _QUOTE
            remedy = (
                "replace the no-break spaces, which come with text from a web page"
                if "\u00a0".encode() in content
                else remedy
            )
            raise InputError(f"{line}not valid YAML ({error.problem}); check the indentation, and {remedy}") from None
        except yaml.YAMLError:
            raise InputError("is not text in UTF-8; save it as such") from None
        except RecursionError:
            raise InputError("is nested too deeply") from None


def _refuse_misread(content: bytes, is_from_a_run: bool) -> None:
    """What YAML would take without a word, and not as it was meant; and what would take it long."""
    depth = 0
    for token in yaml.scan(content, yaml.BaseLoader):
        line = f"line {token.start_mark.line + 1}"
        if isinstance(token, yaml.TagToken):  # the ! of `cut: ! passed` would be dropped
            raise InputError(f"{line}: a value that starts with ! needs quotes around it")
        is_folded = isinstance(token, yaml.ScalarToken) and token.plain and token.end_mark.line > token.start_mark.line
        text = token.start_mark.buffer[token.start_mark.pointer : token.end_mark.pointer] if is_folded else ""
        if re.search(r"[\r\n]\s*-", text) and not is_from_a_run:  # tmvacv 0.1 folded long expressions
            raise InputError(
                f"{line}: the next item is indented further, and would be subtracted from this one; "
                "align the dashes, or put quotes around an expression of several lines"
            )
        depth += type(token).__name__.endswith(("SequenceStartToken", "MappingStartToken"))
        depth -= isinstance(token, yaml.BlockEndToken | yaml.FlowSequenceEndToken | yaml.FlowMappingEndToken)
        if depth > _DEEPEST:
            raise InputError(f"{line}: is nested too deeply; the limit is {_DEEPEST} levels")


class _Plain:
    """YAML nodes as dicts, lists and text. YAML's own typing would read 010 as 8, and 1e-3 as text."""

    def __init__(self, most_values: int) -> None:
        self._count, self._most = 0, most_values

    def of(self, node: yaml.Node) -> Any:
        self._count += 1 + len(node.value) // 100  # a long text counts as several
        if self._count > self._most:
            raise InputError(f"has more than {self._most:,} values")
        if isinstance(node, yaml.ScalarNode):
            return None if node.style is None and node.value in ("", "~", "null", "Null", "NULL") else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self.of(item) for item in node.value]
        assert isinstance(node, yaml.MappingNode)
        own: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            name, line = str(self.of(key)), f"line {key.start_mark.line + 1}"
            if name in own:
                raise InputError(f'{line}: the key "{name}" is repeated; keep one')
            if node.flow_style and value.start_mark.index == value.end_mark.index == key.end_mark.index:
                spaced = re.sub(r"\s*[:=]\s*", ": ", name, count=1)
                remedy = (
                    f'write "{spaced}"'
                    if spaced != name
                    else "if it is part of the value before it, put quotes around that value"
                )
                raise InputError(f'{line}: "{name}" stands alone between commas; {remedy}')
            if name == "<<":
                for base in reversed(values.listed(self.of(value))):
                    merged |= _mapping(base)
            else:
                own[name] = self.of(value)
        return merged | own
