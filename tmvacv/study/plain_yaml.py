"""Reads YAML as dicts, lists and text, and refuses what YAML would not read as it was meant."""

import re
from pathlib import Path
from typing import Any

import yaml

from tmvacv.errors import InputError, inside
from tmvacv.support import values

_MOST_BYTES = 1_000_000
_MOST_VALUES = 200_000  # aliases can make a small file stand for a huge one
_DEEPEST = 50
_QUOTE = "put quotes around a value that starts with ! * & % or holds a colon, a comma or brackets"


def as_mapping(given: Any) -> dict[str, Any]:
    """The keys that have a value; an empty one means its default."""
    if not isinstance(given, dict):
        raise InputError(f"expected keys with values, got {values.shown(given)}")
    return {key: value for key, value in given.items() if value is not None}


def read_yaml(path: Path, is_from_a_run: bool) -> Any:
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
            mark = error.problem_mark
            line = f"line {mark.line + 1}: " if mark else ""
            is_at_a_tab = mark and str(mark.buffer)[mark.pointer] == "\t"
            remedy = "indent with spaces, not tabs" if is_at_a_tab else _QUOTE
            if "\u00a0".encode() in content:
                remedy = "replace the no-break spaces, which come with text from a web page"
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
        given: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        for key, value in node.value:
            name, line = str(self.of(key)), f"line {key.start_mark.line + 1}"
            if name in given:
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
                    merged |= as_mapping(base)
            else:
                given[name] = self.of(value)
        return merged | given
