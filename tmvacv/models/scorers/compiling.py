"""Turns a weight file into a function: our own code where it is exact, and else the stock Reader."""

from dataclasses import dataclass, replace

import numpy as np

from tmvacv._root.reader import Reader
from tmvacv.errors import InputError
from tmvacv.models.average import members_of
from tmvacv.models.scorers.network import read_discriminant, read_network
from tmvacv.models.scorers.transformations import Function, NotImplementedHere, read_chain
from tmvacv.models.tmva_xml.weight_file import WeightFile, element
from tmvacv.support.values import Array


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
class ThroughReader:
    """A part that a stock Reader evaluates for us, because of `what`."""

    function: Function
    spectators: int
    what: str

    def __call__(self, x: Array) -> Array:
        return self.function(np.pad(x, ((0, 0), (0, self.spectators))))  # they must be declared, but do not matter


def stock_reader(file: WeightFile, xml: bytes | None = None) -> Reader:
    variables, spectators = ([str(v) for v in listed] for listed in (file.declared_inputs, file.spectator_list))
    return Reader(xml or file.unbarred().to_bytes(), variables, spectators, ensemble=file.kind in ("Boost", "Category"))


def compile_file(file: WeightFile) -> Mean | ThroughReader:
    """A function from float32 inputs without NaN to scores."""
    if file.info.get("AnalysisType", "Classification") != "Classification" or file.kind == "Cuts":
        what = "Cuts" if file.kind == "Cuts" else file.info["AnalysisType"]
        raise InputError(f"a {what} model gives no signal score; tmvacv applies two-class classifiers")
    if file.kind in ("CrossValidation", "PDEFoam"):
        raise InputError(f"a {file.kind} file needs other files beside it; use a Reader, or average its folds' files")
    if (members := members_of(file)) is not None:
        return Mean(compile_transformations(file), [(weight, compile_file(member)) for weight, member in members])
    try:
        return Mean(compile_transformations(file), [(1.0, _read_classifier(file))])
    except NotImplementedHere as what:
        if file.kind == "Category" and file.spectator_list:
            raise InputError(
                "this Category model chooses by spectators, which predict does not take; use a Reader"
            ) from None
        return ThroughReader(stock_reader(file).score, len(file.spectator_list), str(what))


def _read_classifier(file: WeightFile) -> Function:
    if file.flag("Normalise"):
        raise InputError("the option Normalise of early TMVA versions is not supported; train the model again")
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
        zeros = [element("Coefficient", IndexOut=0, IndexCoeff=i, Value=0) for i in range(len(file.inputs) + 1)]
        weights = element("Weights", zeros, NOut=1, NCoeff=len(zeros))
        carrier = replace(file, kind="LD", options={"V": "False"}, weights=weights, pdfs=element("MVAPdfs"))
        return ThroughReader(stock_reader(carrier).transform, len(file.spectator_list), str(what))
