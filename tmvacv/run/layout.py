"""The files of a run directory, and whether each can be read."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import yaml

from tmvacv.errors import InputError
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.support.files import was_closed
from tmvacv.support.values import Array

FORMAT = 1
SUMMARY, SCORES, STUDY, IDENTITY = "summary.json", "scores.root", "study.yml", "run.json"
VARIATIONS = "variations"
Trees = Mapping[str, Mapping[str, Array]]

STUDY_KEYS = ("study.methods", "study.events.event_id")  # both JSON files must have these


def variation_file(name: str) -> str:
    return f"{VARIATIONS}/{name}.root"


class DamagedFile(InputError):
    @classmethod
    def at(cls, path: Path, cause: object) -> "DamagedFile":
        first_line = str(cause).strip().partition("\n")[0]
        return cls(f'"{path}" is missing or damaged ({first_line}); run the study again in its directory to mend it')


def read_json(path: Path, required: Sequence[str]) -> Any:
    """The summary or the identity. `required` are dotted keys, in which a * stands for every key."""
    try:
        content = json.loads(path.read_bytes())
        version = content["format"]
    except PermissionError as error:
        raise InputError(f'cannot read "{path}": {error.strerror}') from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise DamagedFile.at(path, error) from None
    if version != FORMAT:
        raise InputError(f'"{path}" has format {version}, and this tmvacv reads format {FORMAT}; update tmvacv')
    require(path, content, required)
    return content


def require(path: Path, content: Any, required: Sequence[str]) -> None:
    if lacking := [key for key in required if not _has(content, key.split("."))]:
        raise DamagedFile.at(path, f"it lacks {lacking[0]}")


def _has(content: Any, keys: list[str]) -> bool:
    if not keys or not isinstance(content, dict):
        return not keys
    names = list(content) if keys[0] == "*" else keys[:1]
    return all(name in content and _has(content[name], keys[1:]) for name in names)


@contextmanager
def opened_tree(
    path: Path, name: str, *, for_root: bool = False, opener: Callable[[], BinaryIO] | None = None
) -> Iterator[Any]:
    """`for_root` also checks the description of the file's classes, which ROOT needs and uproot does not.

    opener: gives the file's content, in place of the path.
    """
    import uproot

    try:
        # Given a name, uproot would split it at a colon.
        with opener() if opener else path.open("rb") as stream, uproot.open(stream, array_cache=None) as file:
            if not was_closed(file, stream):
                raise EOFError("it is cut short")
            if for_root and "TTree" not in file.file.streamers:
                raise KeyError("it does not describe TTree")
            yield file[name]
    except PermissionError as error:
        raise InputError(f'cannot read "{path}": {error.strerror}') from None
    except MemoryError:
        raise
    except Exception as error:  # each decompressor has errors of its own
        raise DamagedFile.at(path, error) from None


def holds_trees(path: Path, trees: Trees) -> bool:
    try:
        for name, columns in trees.items():
            with opened_tree(path, name, for_root=True) as tree:
                for key, column in columns.items():
                    if not np.array_equal(tree[key].array(library="np"), column, equal_nan=True):
                        return False
    except DamagedFile:
        return False
    return True


def is_readable(path: Path) -> bool:
    """For the scores or a weight file."""
    try:
        if path.name != SCORES:
            return bool(WeightFile.parse(path.read_bytes()))
        for name in ("scores", "members", "inputs"):
            with opened_tree(path, name, for_root=True) as tree:
                for branch in tree.branches:
                    branch.array(library="np")
        return True
    except (InputError, FileNotFoundError):
        return False


def study_text(study: Mapping[str, Any]) -> bytes:
    return yaml.safe_dump(study, sort_keys=False, allow_unicode=True, width=2**30).encode()  # an expression a line


def holds_study(path: Path, study: Mapping[str, Any]) -> bool:
    try:
        return path.read_bytes() == study_text(study) or bool(yaml.safe_load(path.read_bytes()) == study)
    except (FileNotFoundError, yaml.YAMLError):
        return False
