"""A trained classifier."""

import functools
import gzip
import os
import warnings
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from tmvacv.errors import InputError, inside, suggest
from tmvacv.events.arrays import whole_ids
from tmvacv.events.checks import check_ids
from tmvacv.events.placeholder import filled
from tmvacv.events.reading import single_precision
from tmvacv.models import routed
from tmvacv.models.categories import Category, categories_of
from tmvacv.models.external_average import average_external
from tmvacv.models.foreign.importing import imported
from tmvacv.models.score_scale import scale_of
from tmvacv.models.scorers.compiling import compile_file
from tmvacv.models.scorers.transformations import Function
from tmvacv.models.tmva_xml.weight_file import MOST_BYTES, WeightFile, internal_name
from tmvacv.support import values
from tmvacv.support.files import write
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.task import output_branches


class Model:
    """A TMVA weight file: one classifier, an average or a routed model, or one of these for each category.

    Get one with `load`.
    """

    def __init__(self, xml: bytes | WeightFile, path: Path | None = None) -> None:
        self.path = path
        if isinstance(xml, WeightFile):
            self.file = xml
            return
        self.xml = xml
        with inside(str(path or "")):
            self.file = WeightFile.parse(xml)

    @functools.cached_property
    def xml(self) -> bytes:
        return self.file.to_bytes()

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Model":
        """Read a weight file.

        path: the file, which may be gzipped.

        Returns the Model.

        >>> cv.Model.load("run/models/bdt/average.weights.xml").variables
        ['x', 'y']
        """
        path = Path(path).absolute()
        model = cls(_read(path), path)
        if not model.file.tmvacv_only and (fault := model._reader_fault()):
            warnings.warn(f"{path} {fault}", stacklevel=2)
        return model

    @classmethod
    def average(
        cls, models: Sequence["Model | str | os.PathLike[str]"], weights: Sequence[float] | None = None
    ) -> "Model":
        """Average the scores of models of one type that were trained elsewhere.

        With several classes it is the mean before the softmax.

        models: two or more, each a Model or the path of a weight file.
        weights: a positive number for each; by default they are equal.

        Returns a Model that is one weight file.

        >>> cv.Model.average(["run/models/bdt/fold0.weights.xml", "run/models/bdt/fold1.weights.xml"], [1, 3])
        <Model Boost::average, 2 variables>
        """
        files = [(model if isinstance(model, Model) else cls.load(model)).file for model in values.listed(models)]
        shares = [values.number(weight, "weights", above=0) for weight in values.listed(weights)] or [1.0] * len(files)
        if len(files) < 2 or len(shares) != len(files):
            raise InputError(f"expected two or more models with a weight each, got {len(files)} and {len(shares)}")
        return cls(average_external(files, shares).to_bytes())

    @classmethod
    def from_trained(
        cls, model: Any, variables: Sequence[str] | None = None, *, missing: float | None = None
    ) -> "Model":
        """Convert a model of XGBoost, LightGBM or scikit-learn, and check the result against that library.

        model: the trained object, or the path of a file from the `save_model` of XGBoost or LightGBM.
        variables: the inputs in the model's order, as Reader::AddVariable takes them; by default its own names.
        missing: the value that a Reader gets where the model had a missing value.

        Returns a Model. With two classes a forest's score is 2p − 1, and a network's is p.

        >>> from sklearn.ensemble import GradientBoostingClassifier
        >>> events = cv.toys.Gaussians().draw(1000)
        >>> trained = GradientBoostingClassifier(n_estimators=10).fit(events.x, events.label)
        >>> cv.Model.from_trained(trained, ["pt", "eta"])
        <Model BDT::imported, 2 variables>
        """
        done = imported(model, variables, missing)
        for warning in done.warnings:
            warnings.warn(warning, stacklevel=2)
        return cls(done.file.to_bytes())

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the weight file.

        path: it must end in .xml, as a stock Reader needs.

        >>> cv.Result.load("run")["bdt"].average.save("copy.weights.xml")
        """
        check_xml_name(Path(path))
        if self.file.tmvacv_only and Path(path).name.endswith(".weights.xml"):
            warnings.warn(f"a stock Reader refuses {path}; only tmvacv can apply this model", stacklevel=2)
        write(Path(path), self.xml)

    @property
    def variables(self) -> list[str]:
        """The inputs in order, as Reader::AddVariable takes them; for an array's element it takes the bare name."""
        return [str(variable) for variable in self.file.inputs]

    @property
    def classes(self) -> list[str] | None:
        """The names of several classes, in the order of the outputs; None for two classes or a regression."""
        return list(self.file.classes) if self.file.analysis_type == SeveralClasses.analysis_type else None

    @property
    def target(self) -> str | None:
        """What a regression predicts, and else None."""
        return ", ".join(map(str, self.file.target_list)) or None

    @property
    def categories(self) -> list[str] | None:
        """The names of its categories, in the order of their indices; None if it has none."""
        return [category.name for category, _ in self.parts] or None

    @functools.cached_property
    def parts(self) -> list[tuple[Category, "Model"]]:
        """Each category with its own model."""
        with inside(str(self.path or "")):
            return [(category, Model(category.file, self.path)) for category in categories_of(self.file)]

    @property
    def missing(self) -> float | None:
        """The placeholder for a NaN or an absent element, if its study had one. A Reader must be given that value."""
        return self.file.missing

    def branches(self, name: str) -> list[str]:
        """What its outputs are called in a tree, if it goes by this name."""
        branches = output_branches(name, [internal_name(output) for output in self.file.outputs])
        if len(set(branches)) < len(branches):
            raise InputError(
                f"two of the outputs {', '.join(self.file.outputs)} would get one branch; rename them in the file"
            )
        return branches

    @property
    def reader_compatible(self) -> bool:
        """False for a model that only tmvacv can apply."""
        return not (self.file.tmvacv_only or self._reader_fault())

    def _reader_fault(self) -> str | None:
        if routed.has_product_kernel(self.file):
            return "has a product kernel: predict evaluates that, where a Reader gives a sum"
        labels = [variable.name for variable in self.file.declared_inputs]
        if len(set(labels)) < len(labels) and self.file.transformations.find("Transform/Selection") is not None:
            return "transforms an array: predict does so as in training, where a Reader takes only its first element"
        return None

    @property
    def folds(self) -> int | None:
        """k for a routed model, and else None."""
        if self.parts:
            return self.parts[0][1].folds
        return None if self._routes is None else max(self._routes) + 1

    @functools.cached_property
    def _routes(self) -> dict[int, WeightFile] | None:
        return routed.routes_of(self.file)

    @functools.cached_property
    def functions(self) -> dict[int, Function]:
        """What scores each fold; −1 has the model itself, or a routed model's average."""
        with inside(str(self.path or "")):
            try:
                return {fold: compile_file(file) for fold, file in (self._routes or {-1: self.file}).items()}
            except InputError:
                raise
            except (KeyError, IndexError, ValueError) as error:
                cause = f"an element lacks the attribute {error}" if isinstance(error, KeyError) else str(error)
                release = self.file.info.get("ROOT Release", "")
                if release.startswith(("4.", "5.")):
                    raise InputError(
                        f"the weight file is in an old format, of ROOT {release.split()[0]}, or is damaged: {cause}; "
                        "train the model again"
                    ) from None
                raise InputError(f"the weight file is damaged: {cause}") from None

    def predict(
        self,
        x: Any,
        *,
        event_id: ArrayLike | None = None,
        fold: ArrayLike | None = None,
        category: ArrayLike | None = None,
    ) -> Array:
        """Score events.

        x: events × variables, or columns by name (a dict or a DataFrame).
        event_id, fold: a routed model needs one of these for each event. Fold −1 gives the average.
        category: a model with categories needs each event's, as its index or its name. Index −1 gives NaN.

        Returns the score of each event, as a stock Reader gives it; NaN where an input is NaN, unless the model has
        a placeholder for that. With several classes it is events × classes, in the order of `classes`.

        >>> routed = cv.Result.load("run")["bdt"].routed
        >>> routed.predict({"x": [0.5, 0.5], "y": [0.5, 1.5]}, event_id=[17, 18]) > 0
        array([ True, False])
        """
        inputs = filled(self._inputs(x), self.missing)
        route, indices = self._route(len(inputs), event_id, fold), self._category(len(inputs), category)
        if not self.parts:
            return self._scores(inputs, route)
        scores = self._no_scores(len(inputs))
        for index, (part, model) in enumerate(self.parts):
            if len(rows := np.flatnonzero(indices == index)):
                scores[rows] = model._scores(inputs[np.ix_(rows, part.columns)], route[rows])
        return scores

    def predict_proba(
        self,
        x: Any,
        *,
        event_id: ArrayLike | None = None,
        fold: ArrayLike | None = None,
        category: ArrayLike | None = None,
    ) -> Array:
        """Give the scores as probabilities, as scikit-learn does. A score from −1 to 1 is read as 2p − 1.

        x, event_id, fold, category: as for `predict`.

        Returns events × classes. With two classes, the columns are background and signal.

        >>> cv.Result.load("run")["bdt"].average.predict_proba([[0.5, 0.5]]).sum(axis=1)
        array([1.])
        """
        if not (scale := scale_of(self.file)).bounded:
            raise InputError(f"the {'prediction' if self.target else 'score'} of {self} is no probability; use predict")
        scores = self.predict(x, event_id=event_id, fold=fold, category=category)
        if self.classes:
            return scale.probabilities(scores)
        signal = (1 + scale.signed(scores)) / 2
        return np.column_stack([1 - signal, signal])

    def _no_scores(self, count: int) -> Array:
        return np.full((count, len(outputs)) if (outputs := self.file.outputs) else count, np.nan)

    def _scores(self, inputs: Array, route: Array) -> Array:
        scores, usable = self._no_scores(len(inputs)), ~np.isnan(inputs).any(axis=1)
        for value, function in self.functions.items():
            if (chosen := usable & (route == value)).any():
                scores[chosen] = function(inputs if chosen.all() else inputs[chosen])
        return scores

    def _category(self, count: int, category: ArrayLike | None) -> Array | None:
        if not (names := self.categories):
            if category is not None:
                raise InputError("this model has no categories", "category")
            return None
        if category is None:
            raise InputError(f"this model needs each event's, which is one of {', '.join(names)}", "category")
        given = _for_each(count, category, "category")
        if given.dtype.kind in "OSU":
            distinct, places = np.unique(given.astype(str), return_inverse=True)
            for name in sorted(set(distinct) - set(names)):
                raise InputError(f'"{name}" is none of the categories; {suggest(name, names)}', "category")
            return np.array([names.index(name) for name in distinct], int)[places]
        if len(wrong := given[~np.isin(given, range(-1, len(names))) | (given.dtype == bool)]):
            raise InputError(f"expected a name, or −1 to {len(names) - 1}, got {wrong[0]}", "category")
        return given

    def _inputs(self, x: Any) -> Array:
        variables = self.file.inputs
        if names := list(x.keys() if hasattr(x, "keys") else getattr(getattr(x, "dtype", None), "names", None) or ()):
            # A weight file drops the spaces of a name, and LightGBM writes _ for them.
            known = {str(name).replace(" ", space): name for space in ("_", "", " ") for name in names}
            for variable in variables:
                if variable.name not in known and variable.expression not in known:
                    raise InputError(f'has no column "{variable.name}"; {suggest(variable.name, map(str, names))}', "x")
            x = np.column_stack([x[known[v.name if v.name in known else v.expression]] for v in variables])
        inputs = np.atleast_2d(single_precision(np.asarray(x)))
        if inputs.ndim != 2 or inputs.shape[1] != len(variables):
            names = [variable.name for variable in variables]
            raise InputError(f"expected events × {len(names)} ({', '.join(names)}), got the shape {np.shape(x)}", "x")
        return inputs

    def _route(self, count: int, event_id: ArrayLike | None, fold: ArrayLike | None) -> Array:
        if self.folds is None:
            if event_id is not None or fold is not None:
                raise InputError("only a routed model takes event_id or fold")
            return np.full(count, -1)
        if (event_id is None) == (fold is None):
            raise InputError("a routed model needs either event_id or fold")
        place = "fold" if event_id is None else "event_id"
        given = _for_each(count, fold if event_id is None else event_id, place)
        if event_id is not None:
            if not self.routes_by_id:
                remedy = "pass fold, from scores.root, or let tmvacv apply find it"
                raise InputError(f"this study's folds did not come from event ids; {remedy}", place)
            check_ids(given := whole_ids(given))
            given = given % self.folds
        if (other := ~np.isin(given, range(-1, self.folds))).any():
            raise InputError(f"expected −1 to {self.folds - 1}, got {given[other].flat[0]}", place)
        return given

    @property
    def routes_by_id(self) -> bool:
        """Whether this is a routed model whose fold is the event id mod k."""
        return self.folds is not None and routed.is_by_id(self.file)

    @property
    def routes(self) -> list[str]:
        """The spectators that choose its classifier for an event."""
        return [name for name, own in (("category", self.categories), ("fold", self.folds)) if own]

    def __repr__(self) -> str:
        return f"<Model {self.file.kind}::{self.file.name}, {len(self.variables)} variables>"


def check_xml_name(path: Path) -> None:
    if path.suffix != ".xml":
        raise InputError(f'"{path}" must end in .xml; a Reader hangs on any other name')


def _for_each(count: int, given: Any, place: str) -> Array:
    """From one value for each event, or one for all."""
    if np.shape(given) not in ((), (count,)):
        raise InputError(f"expected one value for each of {count:,} events, got the shape {np.shape(given)}", place)
    return np.broadcast_to(given, count)


def _read(path: Path) -> bytes:
    pieces: list[bytes] = []
    size = 0
    try:
        is_too_large = path.stat().st_size > MOST_BYTES
        with (gzip.open if path.suffix == ".gz" else open)(path, "rb") as stream:
            while not is_too_large and (piece := stream.read(2**24)):
                pieces.append(piece)
                is_too_large = (size := size + len(piece)) > MOST_BYTES
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f'cannot read "{path}": {getattr(error, "strerror", None) or error}') from None
    if is_too_large:
        raise InputError(f'"{path}" is over the limit of {MOST_BYTES:,} bytes for a weight file, unzipped')
    return b"".join(pieces)
