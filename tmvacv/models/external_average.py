"""Averages weight files that were trained elsewhere.

The members of TMVA's Boost share one transformation. Files whose transformations differ, as those
of separate trainings do, have theirs built into the classifier where that is exact.
"""

import copy
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tmvacv.errors import InputError
from tmvacv.models.against_rest import files_by_class
from tmvacv.models.average import average_file
from tmvacv.models.merging import merged_file, rescaled_file
from tmvacv.models.raw_cuts import acts_on_each_variable, move_cuts
from tmvacv.models.routed import has_product_kernel
from tmvacv.models.score_scale import scale_of
from tmvacv.models.scorers.compiling import compile_file, stock_reader
from tmvacv.models.scorers.transformations import (
    Chain,
    Flatten,
    Normalise,
    NotImplementedHere,
    read_chain,
    read_target_scale,
)
from tmvacv.models.tmva_xml.weight_file import WeightFile, element, numbers
from tmvacv.options.bdt_leaves import Leaves
from tmvacv.stats.scales import SCALES, SOFTMAX
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TWO_CLASSES

_KINDS = ("BDT", "MLP", "SVM", "Fisher", "LD", "Likelihood", "KNN")
_TOLERANCE = 5e-4


def average_external(files: Sequence[WeightFile], weights: Sequence[float]) -> WeightFile:
    """The weighted mean as one file, confirmed by a stock Reader unless it has a product kernel."""
    _check_alike(files)
    members = [_completed(file) for file in files]
    if len({"".join(ET.tostring(file.transformations, "unicode").split()) for file in files}) > 1:
        members = [_on_raw_inputs(member, index) for index, member in enumerate(members)]
    is_merged = files[0].analysis_type != TWO_CLASSES.analysis_type
    mean = (merged_file if is_merged else average_file)(members, "average", weights)
    low, high = (np.array([float(node.attrib[end]) for node in files[0].variables]) for end in ("Min", "Max"))
    x = np.random.default_rng(0).triangular(0, 0.3, 1, (300, len(low))) * (high - low) + low
    x = x.astype(np.float32)
    scale = SOFTMAX if files[0].outputs else SCALES["rank"]
    expected = scale.mean(np.array([compile_file(file)(x) for file in files]), np.array(weights))
    product = has_product_kernel(mean)
    gap = np.abs((compile_file(mean) if product else stock_reader(mean).score)(x) - expected).max()
    if not gap <= _TOLERANCE * max(1, np.ptp(expected)):
        raise InputError(f"one file for these would be off their mean score by up to {gap:.2g}; apply them separately")
    return mean.barred_from_reader() if product else mean


def _check_alike(files: Sequence[WeightFile]) -> None:
    first = files[0]
    for index, file in enumerate(files):
        place = f"models[{index}]"
        if (file.analysis_type, file.outputs, file.target_list) != (
            first.analysis_type,
            first.outputs,
            first.target_list,
        ):
            raise InputError("has other classes or another target than the first", place)
        if files_by_class(file):
            raise InputError("has each class against the rest; average the files of one class at a time", place)
        if file.analysis_type != TWO_CLASSES.analysis_type:
            _check_merging(file, first, place)
        elif file.kind == "MLP" and file.option("EstimatorType", "MSE") != "CE":
            raise InputError("is an MLP with a linear output (EstimatorType=MSE), which TMVA cannot average", place)
        if file.kind not in _KINDS:
            raise InputError(f"is a {file.kind}; only {', '.join(_KINDS)} can be averaged", place)
        if _meaning(file) != _meaning(first):
            raise InputError(f"its score has another meaning than that of the first, a {first.kind}", place)
        if (expressions := [v.expression for v in file.inputs]) != (expected := [v.expression for v in first.inputs]):
            raise InputError(
                f"has the variables {', '.join(expressions)}, and the first has {', '.join(expected)}", place
            )
        if (file.missing, bool(file.elements_of)) != (first.missing, bool(first.elements_of)):
            raise InputError("was trained with another value of missing or rows than the first", place)


def _meaning(file: WeightFile) -> tuple[str, bool]:
    return file.kind, file.kind == "BDT" and scale_of(file).name == "signed"


def _check_merging(file: WeightFile, first: WeightFile, place: str) -> None:
    def shape(network: WeightFile) -> tuple[int, str]:
        return len(network.weights.findall("Layout/Layer")), network.option("NeuronType", "sigmoid").lower()

    is_summed = file.kind in ("MLP", "LD") or (file.kind == "BDT" and file.leaves is Leaves.RESPONSES)
    if not is_summed or len(file.targets) > 1:
        problem = "of several classes, or of one target, only a Grad BDT, an MLP or an LD can be averaged"
        raise InputError(problem, place)
    if file.kind == first.kind == "MLP" and shape(file) != shape(first):
        raise InputError(
            "has another number of layers or NeuronType than the first, so they make no one network", place
        )


def _completed(file: WeightFile) -> WeightFile:
    """A copy to change, without spectators, and with what today's Reader misses in an old SVM."""
    weights = copy.deepcopy(file.weights)
    if file.kind == "SVM":
        weights.attrib = {"fGammaList": "", "fOrder": "3", "fTheta": "1"} | weights.attrib
    return replace(file.unbarred(), weights=weights, spectators=element("Spectators", NSpec=0))


def _on_raw_inputs(file: WeightFile, index: int) -> WeightFile:
    width = len(file.inputs)
    try:
        chain = read_chain(file.transformations, file.declared_inputs)
        matrix, shift = _as_affine(chain, width)
        target_scale = read_target_scale(file.transformations)
        by_variable = acts_on_each_variable(chain)
        if file.kind == "MLP":
            _into_first_layer(next(file.weights.iter("Layer")), matrix, shift)
        elif file.kind == "BDT" and by_variable and not (file.flag("UseFisherCuts") or file.flag("DoPreselection")):
            move_cuts(file.weights, chain, width)
        elif file.kind == "SVM" and by_variable and file.option("Kernel", "RBF") in ("RBF", "MultiGauss"):
            file = _into_gammas(file, np.diag(matrix), shift)
        elif chain.steps:
            raise NotImplementedHere
    except NotImplementedHere:
        raise InputError(
            f"its VarTransform={file.option('VarTransform')} differs from the others' and cannot be built into a "
            f"{file.kind}, but one file has one transformation; train them with tmvacv, or apply them separately",
            f"models[{index}]",
        ) from None
    if target_scale != (1, 0):
        file = rescaled_file(file, *target_scale)
    return replace(
        file.with_options({"VarTransform": "None"}), transformations=element("Transformations", NTransformations=0)
    )


def _as_affine(chain: Chain, width: int) -> tuple[Array, Array]:
    """The chain as x · matrix + shift."""
    rows = np.vstack([np.eye(width), np.zeros(width)])
    for source, target, step in chain.steps:
        if isinstance(step, Flatten):
            raise NotImplementedHere
        columns = rows[:, source]
        if isinstance(step, Normalise):
            columns[-1] -= step.low
            rows[:, target] = columns * step.scale * 2
            rows[-1, target] -= 1
        else:
            columns[-1] -= step.mean
            rows[:, target] = columns @ step.matrix
    return rows[:-1], rows[-1]


def _written(values: Array, joint: str = " ") -> str:
    return joint.join(f"{value:.16e}" for value in values)


def _into_first_layer(layer: ET.Element, matrix: Array, shift: Array) -> None:
    old = np.array([numbers(neuron) for neuron in layer])
    for neuron, row in zip(layer, np.vstack([matrix @ old[:-1], shift @ old[:-1] + old[-1]]), strict=True):
        neuron.text = _written(row)


def _into_gammas(file: WeightFile, slope: Array, shift: Array) -> WeightFile:
    fields = file.weights.attrib
    given = fields["fGammaList"].split(",") if file.option("Kernel") == "MultiGauss" else fields["fGamma"]
    fields["fGammaList"] = _written(np.array(given, float) * slope**2, ",")
    for node in file.weights.iterfind("SupportVector"):
        row = numbers(node)
        node.text = _written(np.append(row[:4], (row[4:] - shift) / slope))
    return file.with_options({"Kernel": "MultiGauss", "GammaList": fields["fGammaList"]})
