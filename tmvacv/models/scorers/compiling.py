"""Turns a weight file into a function: our own code where it is exact, and else the stock Reader."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from tmvacv._root.reader import Reader
from tmvacv.errors import InputError
from tmvacv.models.against_rest import files_by_class
from tmvacv.models.average import members_of
from tmvacv.models.combination import terms_of
from tmvacv.models.scorers.network import Network, read_discriminant, read_network
from tmvacv.models.scorers.transformations import Function, NotImplementedHere, read_chain, read_target_scale
from tmvacv.models.tmva_xml.classifiers import constant_discriminant
from tmvacv.models.tmva_xml.weight_file import WeightFile, element
from tmvacv.stats.scales import softmax
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TWO_CLASSES


@dataclass(frozen=True, eq=False)
class Mean:
    """A weighted mean of classifiers of the transformed inputs. A plain file has one."""

    transform: Function
    members: list[tuple[float, Function]]

    def __call__(self, x: Array) -> Array:
        transformed = self.transform(x)
        total = sum(weight * member(transformed) for weight, member in self.members)
        return np.asarray(total / sum(weight for weight, _ in self.members))


@dataclass(frozen=True, eq=False)
class Sum:
    """Each term has a weight, the columns of the inputs that it takes, and its function."""

    terms: list[tuple[float, Sequence[int], Function]]
    constant: float

    def __call__(self, x: Array) -> Array:
        parts = (weight * function(x.take(columns, axis=1)) for weight, columns, function in self.terms)
        return np.asarray(sum(parts) + self.constant)


@dataclass(frozen=True, eq=False)
class ThroughReader:
    """A part that a stock Reader evaluates for us, because of `what`."""

    function: Function
    spectators: int
    what: str

    def __call__(self, x: Array) -> Array:
        return self.function(np.pad(x, ((0, 0), (0, self.spectators))))  # they must be declared, but do not matter


@dataclass(frozen=True, eq=False)
class Columns:
    """Gives events × outputs, from a function for each."""

    functions: Sequence[Function]

    def __call__(self, x: Array) -> Array:
        return np.column_stack([function(x) for function in self.functions])


@dataclass(frozen=True, eq=False)
class Softmax:
    sums: Columns | Network

    def __call__(self, x: Array) -> Array:
        return softmax(self.sums(x))


@dataclass(frozen=True, eq=False)
class Rescaled:
    function: Function
    scale: float
    shift: float

    def __call__(self, x: Array) -> Array:
        return self.function(x) * self.scale + self.shift


def only_for_a_reader(function: Function) -> InputError:
    assert isinstance(function, ThroughReader)
    return InputError(f"{function.what} cannot be exported; apply it with a TMVA::Reader")


def stock_reader(file: WeightFile, xml: bytes | None = None) -> Reader:
    variables, spectators = ([str(v) for v in listed] for listed in (file.declared_inputs, file.spectator_list))
    return Reader(
        xml or file.unbarred().to_bytes(),
        variables,
        spectators,
        ensemble=file.kind in ("Boost", "Category"),
        analysis_type=file.analysis_type,
        outputs=len(file.outputs),
    )


def compile_file(file: WeightFile) -> Mean | Sum | Columns | ThroughReader:
    """A function from float32 inputs without NaN to scores."""
    if file.kind == "Cuts":
        raise InputError("a Cuts model gives no signal score, only a decision for each efficiency; use a Reader")
    if file.kind in ("CrossValidation", "PDEFoam"):
        raise InputError(f"a {file.kind} file needs other files beside it; use a Reader, or average its folds' files")
    if file.analysis_type == Regression.analysis_type and not len(file.targets):
        raise InputError("not a complete TMVA weight file: it is a Regression, and has no <Targets>")
    terms, constant = terms_of(file)
    if terms:
        return Sum([(weight, columns, compile_file(part)) for weight, columns, part in terms], constant)
    if by_class := files_by_class(file):
        return Columns([compile_file(part) for part in by_class.values()])
    if (members := members_of(file)) is not None:
        return Mean(compile_transformations(file), [(weight, compile_file(member)) for weight, member in members])
    try:
        function = _read_method(file)
    except NotImplementedHere as what:
        if file.kind == "Category" and file.spectator_list:
            raise InputError(
                "this Category model chooses by spectators, which predict does not take; use a Reader"
            ) from None
        return ThroughReader(stock_reader(file).score, len(file.spectator_list), str(what))
    return Mean(compile_transformations(file), [(1.0, function)])


def _read_method(file: WeightFile) -> Function:
    """A function of the transformed inputs."""
    if file.flag("Normalise"):
        raise InputError("the option Normalise of early TMVA versions is not supported; train the model again")
    if file.analysis_type == SeveralClasses.analysis_type:
        return _read_classes(file)
    if file.analysis_type != Regression.analysis_type:
        return _read_one_output(file)
    if file.outputs or file.kind not in ("BDT", "MLP", "LD"):
        raise NotImplementedHere(f"a regression by TMVA's {file.kind}{' with several targets' if file.outputs else ''}")
    return Rescaled(_read_one_output(file), *read_target_scale(file.transformations))


def _read_classes(file: WeightFile) -> Softmax:
    if file.kind == "BDT":
        from tmvacv.models.scorers.forest import read_class_forests

        return Softmax(Columns(read_class_forests(file)))
    if file.kind == "MLP":
        return Softmax(read_network(file))
    raise NotImplementedHere(f"TMVA's {file.kind}")


def _read_one_output(file: WeightFile) -> Function:
    # Imported here because numba takes half a second to load.
    if file.kind == "BDT":
        from tmvacv.models.scorers.forest import read_forest

        return read_forest(file)
    if file.kind == "SVM":
        from tmvacv.models.scorers.support_vectors import read_machine

        return read_machine(file)
    if file.kind in ("MLP", "Fisher", "LD"):
        return read_network(file) if file.kind == "MLP" else read_discriminant(file)
    raise NotImplementedHere(f"TMVA's {file.kind}")


def compile_transformations(file: WeightFile) -> Function:
    try:
        return read_chain(file.transformations, file.declared_inputs)
    except NotImplementedHere as what:
        # The cheapest method that can carry the transformation into a Reader.
        weights = constant_discriminant(len(file.inputs))
        carrier = replace(file, kind="LD", options={"V": "False"}, weights=weights, pdfs=element("MVAPdfs"))
        carrier = carrier.for_task(TWO_CLASSES) if file.outputs else carrier
        return ThroughReader(stock_reader(carrier).transform, len(file.spectator_list), str(what))
