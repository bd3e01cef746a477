"""Locks a run directory for a study, and fills it."""

import errno
import functools
import re
import shutil
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import filelock

from tmvacv.errors import InputError, RunError
from tmvacv.jobs.cache import Cache
from tmvacv.run import layout
from tmvacv.run.identity import Identity, identity_in, identity_text, read_identity
from tmvacv.run.layout import FORMAT, IDENTITY, SCORES, STUDY, SUMMARY, Trees
from tmvacv.run.study_changes import (
    changed_values,
    comparable,
    differences,
    first_differences,
    has_moved,
    is_same_model,
)
from tmvacv.run.summary import MethodSummary, Summary, model_paths, parts_of, read_summary, summary_text, task_of
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.support.files import PARTIAL, plain, replacing, write, write_root
from tmvacv.version import __version__

_MODEL = re.compile(r"(average|best|routed|refit|fold\d+)\.(weights|tmvacv)\.xml")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_OVERWRITE = "--overwrite (overwrite=True) replaces them, and reuses the fits that still apply"


class RunDirectory:
    """A directory that this process has locked for one study.

    warnings: what was mended, or kept though this run gives something else.
    """

    def __init__(self, path: Path, identity: Identity, cache: Cache) -> None:
        self.path = path
        self.cache = cache
        self._stored: Summary | None = None  # of the finished results that are there, unless they may be replaced
        self.warnings: list[str] = []
        self._identity = identity
        self._repeats = self._lost_identity = self._is_renamed = False

    @classmethod
    @contextmanager
    def open(cls, path: Path, identity: Identity, *, overwrite: bool) -> Iterator["RunDirectory"]:
        identity = plain(identity)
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
                directory = cls(path, identity, cache)
                directory._begin(overwrite)
                yield directory
        except OSError as error:
            remedy = "make room and run again" if error.errno in _NO_ROOM else "run again"
            raise RunError(f'{error}. Finished fits are kept in "{path}"; {remedy} to resume') from error

    def _begin(self, overwrite: bool) -> None:
        if overwrite:
            self._note_changed_engines()
        else:
            self._compare()
        for folder in ("", "models/*/**/", "report/", f"{layout.VARIATIONS}/"):
            for left_by_a_kill in self.path.glob(f"{folder}{PARTIAL}*"):
                left_by_a_kill.unlink()
        if not (self.path / SUMMARY).exists():  # finished results keep their own study until they are replaced
            for name, content in self._study_files().items():
                write(self.path / name, content)

    def _note_changed_engines(self) -> None:
        with suppress(InputError):  # whatever is there gets replaced
            for name, before in read_summary(self.path)["methods"].items():
                engine = self._identity["study"]["methods"].get(name, before)["engine"]
                if engine != before["engine"]:
                    self.warnings.append(
                        f"{name}: the engine was {before['engine']} and is now {engine}, which gives other scores; "
                        "derive every cut on the score again"
                    )

    def _compare(self) -> None:
        """Refuse a different study. The summary stands in for a lost identity, and the identity for a lost summary."""
        old: Identity | None = None
        with suppress(layout.DamagedFile):
            self._stored = read_summary(self.path)
        with suppress(layout.DamagedFile):
            old = read_identity(self.path)
        stored = self._stored
        if stored and _agree(identity_in(stored), self._identity) and not (old and _agree(old, self._identity)):
            old = None  # both files are written together, so this one is damaged
        if stored and not old:
            old, self._lost_identity = identity_in(stored), True
        if not old:
            if any(self.path.glob("models/*/**/*.xml")):
                self._refuse_unknown_study()
            return
        old = comparable(old, self._identity, stored.get("failures", {}) if stored else ())
        if found := differences(old, self._identity):
            raise InputError(
                f'"{self.path}" holds a different study: {first_differences(found)}. Choose another directory, '
                "or replace its results with --overwrite (overwrite=True); fits that still apply are reused"
            )
        if "name" in old:  # as when the run's own study.yml resumes it
            self._identity.setdefault("name", old["name"])
        self._is_renamed = old.get("tmvacv") == __version__ and old.get("name") != self._identity.get("name")
        if not stored or "failures" in stored:
            return
        self._repeats = old["study"] == self._identity["study"]
        if self._stored_version != __version__ and has_moved(old, self._identity):
            self._follow_inputs()

    def _follow_inputs(self) -> None:
        """Give the stored results the inputs' new paths. To publish again would replace another version's values."""
        self._stored = {**self.stored, "study": self._identity["study"]}
        for name, content in {SUMMARY: summary_text(self.stored), **self._study_files()}.items():
            write(self.path / name, content)
        self._repeats = True

    def _refuse_unknown_study(self) -> None:
        if not layout.holds_study(self.path / STUDY, self._identity["study"]):
            raise InputError(
                f'"{self.path}" holds models, but its {IDENTITY} and {SUMMARY} are missing or damaged, so they may be '
                f"another study's; {_OVERWRITE}"
            )

    def _study_files(self) -> dict[str, bytes]:
        return {
            IDENTITY: identity_text(self._identity),
            STUDY: layout.study_text(self._identity["study"]),
        }

    @property
    def stored(self) -> Summary:
        assert self._stored
        return self._stored

    @property
    def stored_methods(self) -> Mapping[str, MethodSummary]:
        return self._stored["methods"] if self._stored else {}

    @property
    def _stored_version(self) -> str:
        return self.stored["versions"]["tmvacv"]

    @property
    def _is_from_another_version(self) -> bool:
        return self._repeats and self._stored_version != __version__

    @functools.cached_property
    def needs_no_fits(self) -> bool:
        """Whether it holds this study's whole results from another version. New fits could not replace those."""
        models = (path for method in self.stored_methods.values() for path in model_paths(method))
        return self._is_from_another_version and all(layout.is_readable(self.path / name) for name in [SCORES, *models])

    def keep(self, differences: list[str]) -> Summary:
        """Leave another version's results as they are, and say how this one differs."""
        self._mend_study_files()
        self.warnings.append(
            f'"{self.path}" keeps its results from tmvacv {self._stored_version}. This version gives '
            f"others ({first_differences(differences)}); {_OVERWRITE}"
        )
        return self.stored

    def log(self, name: str, text: str) -> None:
        with (self.path / "logs" / f"{name}.log").open("a", encoding="utf-8") as log:
            log.write(text)

    def publish(self, summary: Summary, files: Mapping[str, bytes], trees: Trees) -> Summary:
        """Replace the results, and return the summary as it is stored.

        The summary goes first and comes back last: it marks a complete run.
        """
        summary = plain({"format": FORMAT, **summary})
        if self._repeats:
            return self._confirm(summary, files, trees)
        if self._stored:
            self._keep_finished_models(summary, files)
            if self._stored_version != __version__:
                self.warnings.append(
                    f"the values from tmvacv {self._stored_version} are computed again by {__version__}, and may differ"
                )
        # All is written before anything is replaced, so that a full disk leaves the earlier results whole.
        with ExitStack() as staged:
            for name, content in {SUMMARY: summary_text(summary), **self._study_files(), **files}.items():
                staged.enter_context(replacing(self.path / name)).write_bytes(content)
            write_root(staged.enter_context(replacing(self.path / SCORES)), trees)
            self._withdraw(keep=files)
        return summary

    def _withdraw(self, keep: Collection[str]) -> None:
        listed: set[str] = set()  # a class's file has a name that a user's copy might have too
        with suppress(InputError):
            earlier = read_summary(self.path)
            listed = {path for method in earlier["methods"].values() for path in model_paths(method)}
            for name in earlier["study"]["events"].get("variations", ()):
                (self.path / layout.variation_file(name)).unlink(missing_ok=True)
        for name in self._identity["study"]["events"].get("variations", ()):  # if the summary is lost
            (self.path / layout.variation_file(name)).unlink(missing_ok=True)
        (self.path / SUMMARY).unlink(missing_ok=True)
        (self.path / "TMVA.root").unlink(missing_ok=True)
        shutil.rmtree(self.path / "report", ignore_errors=True)
        for model in sorted(self.path.glob("models/*/**/*.xml"), key=lambda path: -len(path.parts)):
            name = str(model.relative_to(self.path))
            is_ours = name in listed or (model.parent.parent == self.path / "models" and _MODEL.fullmatch(model.name))
            if is_ours and name not in keep:
                model.unlink()
                with suppress(OSError):  # it still holds something
                    model.parent.rmdir()

    def _confirm(self, summary: Summary, files: Mapping[str, bytes], trees: Trees) -> Summary:
        """A finished study that is run again keeps its results, and gets back the files that are lost or damaged."""
        values, altered = changed_values(self.stored, summary), self._altered(files)
        if self._is_from_another_version and (found := values + [f"{name} differs" for name in altered]):
            if not self.needs_no_fits:
                self._refuse_changes(_changed_members(self.stored, summary), altered)
                self._mend(files, trees)
            return self.keep(found)
        self._refuse_changes(values, altered if values else [])
        for name in altered:  # with equal values the training is the same, so the file was changed afterwards
            shutil.copy(self.path / name, self.path / f"{name}.changed")
            self.warnings.append(f"{name} had been changed; it is kept as {name}.changed")
        self._mend(files, trees)
        return self.stored

    def _mend(self, files: Mapping[str, bytes], trees: Trees) -> None:
        self._mend_study_files()
        mended = [name for name, xml in files.items() if not self._holds_model(name, xml)]
        for name in mended:
            write(self.path / name, files[name])
        if not layout.holds_trees(self.path / SCORES, trees):
            mended.append(SCORES)
            write_root(self.path / SCORES, trees)
        if mended:
            self.warnings.append(f"wrote again what was missing or damaged: {first_differences(mended)}")

    def _mend_study_files(self) -> None:
        if self._lost_identity or self._is_renamed:
            write(self.path / IDENTITY, self._study_files()[IDENTITY])
        if not layout.holds_study(self.path / STUDY, self.stored["study"]):
            write(self.path / STUDY, layout.study_text(self.stored["study"]))

    def _keep_finished_models(self, summary: Summary, files: Mapping[str, bytes]) -> None:
        """Only more trials may change the models of a study that is extended, or whose inputs have moved."""
        before = self.stored_methods
        settled = [
            path
            for name, method in summary["methods"].items()
            if name in before and _trials(before[name]) == _trials(method)
            for path in model_paths(method)
        ]
        self._refuse_changes([], self._altered({path: files[path] for path in settled}))

    def _holds_model(self, name: str, xml: bytes) -> bool:
        return (self.path / name).exists() and is_same_model((self.path / name).read_bytes(), xml)

    def _altered(self, files: Mapping[str, bytes]) -> list[str]:
        """The places that hold another model. One that cannot be read is no model, and may be replaced."""
        others = [name for name, xml in files.items() if not self._holds_model(name, xml)]
        return [name for name in others if layout.is_readable(self.path / name)]

    def _refuse_changes(self, values: list[str], models: list[str]) -> None:
        if found := values + [f"{name} differs" for name in models]:
            lost = f" Its {IDENTITY} is missing or damaged, so the inputs were not compared."
            raise InputError(
                f'"{self.path}" holds finished results, and this run gives others: {first_differences(found)}.'
                f"{lost if self._lost_identity else ''} They are kept; {_OVERWRITE}"
            )


def _agree(old: Identity, new: Identity) -> bool:
    return old["study"] == new["study"] and old["events"] == new["events"]


def _changed_members(old: Summary, new: Summary) -> list[str]:
    """Signs that the classifiers differ, and not only the way in which they are measured."""

    metric = task_of(new).reference_metric

    def by_fold(summary: Summary) -> dict[str, object]:
        return {
            f"the {metric_title(metric)} of {name}": method["validation"][metric]["folds"]
            for name, method in summary["methods"].items()
        }

    return changed_values(by_fold(old), by_fold(new))


def _trials(method: MethodSummary) -> int:
    return sum(len(part["search"]["trials"]) if part["search"] else 1 for part in parts_of(method))


def _is_ours_or_empty(path: Path) -> bool:
    if any((path / name).exists() for name in (IDENTITY, "logs/run.lock", "cache/jobs.bin")):
        return True
    # A run that is killed as it starts may leave an empty logs/.
    return all(item.name == "logs" and item.is_dir() and not any(item.iterdir()) for item in path.iterdir())
