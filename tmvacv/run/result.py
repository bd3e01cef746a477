"""Reads a run directory."""

import functools
import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from tmvacv.errors import InputError, suggest
from tmvacv.models.model import Model
from tmvacv.run import tables
from tmvacv.run.layout import STUDY, SUMMARY
from tmvacv.run.scores import StoredScores
from tmvacv.run.summary import MethodSummary, Summary, category_summary, read_summary
from tmvacv.stats.formats import starred
from tmvacv.stats.metrics.registry import metric_title
from tmvacv.support.printing import Block, as_html, as_text
from tmvacv.support.values import Array


class MethodResult:
    """One method's models and values, as `result[name]` gives them.

    `summary` is its part of summary.json, and `parameters`, `validation`, `test` and `overtraining` are parts of that.

    >>> bdt = cv.Result.load("run")["bdt"]
    >>> sorted(bdt.test["average"]["auc"]), len(bdt.members)
    (['error', 'value'], 5)
    """

    def __init__(self, name: str, summary: MethodSummary, directory: Path) -> None:
        self.name = name
        self.summary = summary
        self.parameters = summary["parameters"]
        self.validation = summary["validation"]
        self.test = summary["test"]
        self.overtraining = summary["overtraining"]
        self._directory = directory

    def model(self, name: str) -> Model:
        """Returns one of the method's models.

        name: "average", "best", "routed", "refit", or "fold0", "fold1", ... If each class is learnt against the
            rest, "average_CLASS" and the like are the models of one class.

        >>> cv.Result.load("run")["bdt"].model("fold2")
        <Model BDT::bdt, 2 variables>
        """
        paths = dict(self.summary["models"])
        for label, of_class in self.summary.get("class_models", {}).items():
            paths |= {f"{role}_{label}": path for role, path in of_class.items()}
        if name not in paths:
            raise InputError(f'this study gave {self.name} no "{name}" model; it has {", ".join(paths)}')
        return Model.load(self._directory / paths[name])

    @functools.cached_property
    def average(self) -> Model:
        """The mean of the members. Only for an analysis that uses no training event again."""
        return self.model("average")

    @functools.cached_property
    def best(self) -> Model:
        """The member with the best validation value."""
        return self.model("best")

    @functools.cached_property
    def routed(self) -> Model:
        """Scores each event with the member of its own fold. If any training event is used again, use it for all."""
        return self.model("routed")

    @functools.cached_property
    def refit(self) -> Model:
        """One model trained on all non-test events, if the study asked for it."""
        return self.model("refit")

    @functools.cached_property
    def members(self) -> list[Model]:
        """The model of each fold."""
        return [self.model(role) for role in self.summary["models"] if role.startswith("fold")] or [self.average]

    def __repr__(self) -> str:
        metric, value = next(iter(self.validation.items()))  # the task's reference metric
        return f"<{self.name}: {self.summary['type']}, validation {metric_title(metric)} {starred(value)}>"


class Result(Mapping[str, MethodResult]):
    """A finished run: a mapping from its methods' names to their results. It prints as tables.

    It has its `directory`, the `summary` as in summary.json, the `warnings`, and the `ranking` of the names.

    >>> result = cv.Result.load("run")
    >>> list(result), result["bdt"].summary["type"]
    (['bdt'], 'BDT')
    """

    def __init__(
        self,
        directory: Path,
        summary: Summary,
        stored: StoredScores | None = None,
        part_of: "tuple[Result, int] | None" = None,
    ) -> None:
        self.directory = directory
        self.part_of = part_of  # of a category: the whole run, and its index there
        self.summary = summary
        self.warnings: list[str] = list(summary["warnings"])
        self.ranking: list[str] = summary["comparison"]["ranking"]
        self.stored = stored or StoredScores.of_run(directory, summary)
        self.task = self.stored.task
        self.is_hold_out = summary["study"]["split"]["type"] == "HoldOut"
        self._methods = {name: MethodResult(name, method, directory) for name, method in summary["methods"].items()}

    @classmethod
    def load(cls, directory: str | os.PathLike[str]) -> "Result":
        """Open a finished run.

        directory: the run directory.

        Returns the Result.

        >>> cv.Result.load("run").ranking
        ['bdt']
        """
        path = Path(directory).absolute()
        if not (path / SUMMARY).exists():
            unfinished = (path / STUDY).exists() and (path / "logs").exists()
            cause = "has not finished; run the study again to resume" if unfinished else "is not a run directory"
            raise InputError(f'"{directory}" {cause}')
        return cls(path, read_summary(path))

    def __getitem__(self, name: str) -> MethodResult:
        if name not in self._methods:
            raise KeyError(f"no method {name!r}; {suggest(str(name), self._methods)}")
        return self._methods[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._methods)

    def __len__(self) -> int:
        return len(self._methods)

    @functools.cached_property
    def categories(self) -> dict[str, "Result"]:
        """Each category by its name, as the Result that a study of its events alone would have; else empty."""
        summaries = {
            name: category_summary(self.summary, name) for name in self.summary["events"].get("categories", ())
        }
        return {
            name: Result(self.directory, summary, self.stored.of_category(index, summary), (self, index))
            for index, (name, summary) in enumerate(summaries.items())
        }

    @property
    def scores(self) -> dict[str, Array]:
        """The columns of the tree "scores", with a row for each event."""
        return self.stored.columns

    def table(self, *, full: bool = False) -> str:
        """Returns the printed result, without the warnings.

        full: add every metric and the finer tables.

        >>> print(cv.Result.load("run").table(full=True))
        1,000 signal and 1,000 background events, 2 variables; 5 folds, ...
        """
        return as_text(tables.result_blocks(self.summary, self.directory, full=full))

    def _blocks(self) -> list[Block]:
        warnings: list[Block] = [[f"warning: {warning}" for warning in self.warnings]]
        return tables.result_blocks(self.summary, self.directory) + warnings

    def __repr__(self) -> str:
        return as_text(self._blocks())

    def _repr_html_(self) -> str:
        return as_html(self._blocks())


def run_around(model: Path) -> tuple[Result, str] | None:
    """For a weight file that lies in a finished run: that run, or its category there, and the file's method."""
    path = model.resolve()
    models = next((folder for folder in path.parents[1:3] if folder.name == "models"), None)
    if not models or not (models.parent / SUMMARY).exists():
        return None
    method, *category, _ = path.relative_to(models).parts
    run = Result.load(models.parent)
    return run.categories.get(category[0], run) if category else run, method
