"""Claims a run directory for a study, and fills it."""

import errno
import json
import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock
import yaml

from tmvacv.errors import InputError, RunError
from tmvacv.files import PARTIAL, plain, replacing, write, write_root
from tmvacv.store.cache import Cache
from tmvacv.store.changes import Claim, changed_figures, differences, is_same_model
from tmvacv.values import Array

FORMAT = 1
SUMMARY, SCORES, STUDY, _CLAIM = "summary.json", "scores.root", "study.yml", "run.json"
_MODEL = re.compile(r"(average|best|routed|refit|fold\d+)\.(weights|tmvacv)\.xml")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class RunDirectory:
    """A directory that this process has claimed for one study."""

    def __init__(self, path: Path, claim: Claim, cache: Cache) -> None:
        self.path = path
        self.cache = cache
        self._claim = claim
        self._repeats = self._extends = False

    @classmethod
    @contextmanager
    def claim(cls, path: Path, claim: Claim, *, overwrite: bool) -> Iterator["RunDirectory"]:
        claim = plain(claim)
        try:
            path.mkdir(parents=True, exist_ok=True)
            if not _is_ours_or_empty(path):
                raise InputError(f'"{path}" holds other files and is not a run directory; choose a new or empty one')
            (path / "logs").mkdir(exist_ok=True)
            lock = filelock.FileLock(path / "logs" / "run.lock", thread_local=False).acquire(blocking=False)
        except filelock.Timeout:
            raise InputError(f'another run is working in "{path}"; wait for it, or choose another directory') from None
        except OSError as error:
            raise InputError(f'cannot write to "{path}": {error.strerror}') from None
        try:
            with lock, closing(Cache(path / "cache" / "jobs.bin")) as cache:
                directory = cls(path, claim, cache)
                directory._begin(overwrite)
                yield directory
        except OSError as error:
            remedy = "make room and run again" if error.errno in _NO_ROOM else "run again"
            raise RunError(f'{error}. Finished fits are kept in "{path}"; {remedy} to resume') from error

    def _begin(self, overwrite: bool) -> None:
        finished = (self.path / SUMMARY).exists()
        if (finished or (self.path / _CLAIM).exists()) and not overwrite:
            old = read_json(self.path / _CLAIM) if (self.path / _CLAIM).exists() else None
            if found := differences(old, self._claim) if old else [f"its {_CLAIM} is missing"]:
                raise InputError(
                    f'"{self.path}" holds a different study: {_some(found)}. Choose another directory, '
                    "or replace its results with --overwrite (overwrite=True); fits that still apply are reused"
                )
            self._repeats = bool(finished and old and old["study"] == self._claim["study"])
            self._extends = finished and not self._repeats
        for folder in ("", "models/*/", "report/"):
            for left_by_a_kill in self.path.glob(f"{folder}{PARTIAL}*"):
                left_by_a_kill.unlink()
        if not finished:  # finished results keep their own study until they are replaced
            for name, content in self._study_files().items():
                write(self.path / name, content)

    def _study_files(self) -> dict[str, bytes]:
        return {
            _CLAIM: json.dumps({"format": FORMAT, **self._claim}, indent=1).encode(),
            STUDY: yaml.safe_dump(self._claim["study"], sort_keys=False, allow_unicode=True).encode(),
        }

    def log(self, name: str, text: str) -> None:
        with (self.path / "logs" / f"{name}.log").open("a", encoding="utf-8") as log:
            log.write(text)

    @contextmanager
    def publishing(
        self, summary: Mapping[str, Any], files: Mapping[str, bytes], trees: Mapping[str, Mapping[str, Array]]
    ) -> Iterator[Mapping[str, Any]]:
        """Replace the results. The summary goes first and comes back last: it marks a complete run.

        The block gets the summary as it will be stored, to draw from. A failure there costs no result.
        """
        stored = plain({"format": FORMAT, **summary})
        if self._repeats:
            yield self._confirm(stored, files, trees)
            return
        if self._extends:
            self._keep_finished_models(stored, files)
        with ExitStack() as last:
            # All is written before anything is replaced, so that a full disk leaves the earlier results whole.
            text = json.dumps(stored, indent=1, allow_nan=False) + "\n"
            last.enter_context(replacing(self.path / SUMMARY)).write_text(text, encoding="utf-8")
            with ExitStack() as staged:
                for name, content in {**self._study_files(), **files}.items():
                    staged.enter_context(replacing(self.path / name)).write_bytes(content)
                write_root(staged.enter_context(replacing(self.path / SCORES)), trees)
                self._withdraw(keep=files)
            mark_complete = last.pop_all().close
        try:
            yield stored
        finally:
            mark_complete()

    def _withdraw(self, keep: Collection[str]) -> None:
        (self.path / SUMMARY).unlink(missing_ok=True)
        (self.path / "TMVA.root").unlink(missing_ok=True)
        shutil.rmtree(self.path / "report", ignore_errors=True)
        for model in list(self.path.glob("models/*/*.xml")):
            if _MODEL.fullmatch(model.name) and str(model.relative_to(self.path)) not in keep:
                model.unlink()
                with suppress(OSError):  # it still holds something
                    model.parent.rmdir()

    def _confirm(
        self, summary: Mapping[str, Any], files: Mapping[str, bytes], trees: Mapping[str, Mapping[str, Array]]
    ) -> Mapping[str, Any]:
        """A finished study that is run again keeps its results, and gets back the files that it lacks."""
        before = read_json(self.path / SUMMARY)
        self._refuse_changes(changed_figures(before, summary), files)
        for name, content in {**self._study_files(), **files}.items():
            if not (self.path / name).exists():
                write(self.path / name, content)
        if not (self.path / SCORES).exists():
            write_root(self.path / SCORES, trees)
        return before

    def _keep_finished_models(self, summary: Mapping[str, Any], files: Mapping[str, bytes]) -> None:
        """Only more trials may change the models of a study that is extended, or whose inputs have moved."""
        before = read_json(self.path / SUMMARY)["methods"]
        settled = [
            path
            for name, method in summary["methods"].items()
            if name in before and _trials(before[name]) == _trials(method)
            for path in method["models"].values()
        ]
        self._refuse_changes([], {path: files[path] for path in settled})

    def _refuse_changes(self, figures: list[str], files: Mapping[str, bytes]) -> None:
        present = [name for name in files if (self.path / name).exists()]
        changed = [name for name in present if not is_same_model((self.path / name).read_bytes(), files[name])]
        if found := figures + [f"{name} differs" for name in changed]:
            raise InputError(
                f'"{self.path}" holds finished results, and this run gives others: {_some(found)}. '
                "They are kept; --overwrite (overwrite=True) replaces them, and reuses this run's fits"
            )


def _trials(method: Mapping[str, Any]) -> int:
    return len(method["search"]["trials"]) if method["search"] else 1


def _is_ours_or_empty(path: Path) -> bool:
    if (path / _CLAIM).exists() or (path / "logs" / "run.lock").exists():
        return True
    # A run that is killed as it starts may leave an empty logs/.
    return all(item.name == "logs" and item.is_dir() and not any(item.iterdir()) for item in path.iterdir())


def _some(found: list[str]) -> str:
    return "; ".join(found[:5]) + (f"; and {len(found) - 5} more" if len(found) > 5 else "")


def read_json(path: Path) -> Any:
    try:
        content = json.loads(path.read_bytes())
        version = content["format"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f'cannot read "{path}": {error}') from None
    if version != FORMAT:
        raise InputError(f'"{path}" has format {version}, and this tmvacv reads format {FORMAT}; update tmvacv')
    return content
