"""A weight file for existing Reader code, and for the frameworks that read weight files themselves."""

import copy
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tmvacv.deploy.trial_events import precision_for, trial_events
from tmvacv.errors import InputError
from tmvacv.events.variable import find_variable, parse_variables
from tmvacv.models.model import Model
from tmvacv.models.plain_forest import NotOneForest, has_trees, plain_forest
from tmvacv.models.probes import confirm
from tmvacv.models.scorers.compiling import stock_reader
from tmvacv.models.tmva_xml.weight_file import WeightFile, declare, element

_MOST_CMSSW_VARIABLES = 256
_CHECKED_EVENTS = 500  # a Reader is slow
_READER_PRECISION = 3e-4  # its tanh may be an approximation


class DropIn(NamedTuple):
    """gap: the largest difference of a stock Reader from the model. for_frameworks: a sentence, for a BDT."""

    content: bytes
    spectators: list[str]
    gap: float
    for_frameworks: str


def drop_in_file(model: Model, spectators: Sequence[str] | None) -> DropIn:
    """`spectators` replace those of the file."""
    if not model.reader_compatible:
        raise InputError("a stock Reader would misread this model; export it as a header or as ONNX")
    file, verdict = _for_frameworks(model.file) if has_trees(model.file) else (model.file, "")
    if spectators is not None:
        file = _with_spectators(file, spectators, model.routes)
    x, routes = trial_events(model, model.missing, _CHECKED_EVENTS)
    columns = [routes.get(spectator.name, np.zeros(len(x))) for spectator in file.spectator_list]
    content = file.to_bytes()
    found = stock_reader(file, content).score(np.column_stack([x, *columns]))
    precision = precision_for(model) if has_trees(file) else max(precision_for(model), _READER_PRECISION)
    gap = confirm(found, model.predict(x, **routes), "a Reader of the file", "the model", precision)
    return DropIn(content, list(map(str, file.spectator_list)), gap, verdict)


def _for_frameworks(file: WeightFile) -> tuple[WeightFile, str]:
    try:
        plain = plain_forest(file)
    except NotOneForest as reason:
        return file, f"It is not for CMSSW or ATLAS's converter: {reason}"
    if file.outputs or len(file.inputs) > _MOST_CMSSW_VARIABLES:
        return plain, f"It is not for CMSSW, which reads one output and at most {_MOST_CMSSW_VARIABLES} variables"
    return plain, "It is one plain forest, as CMSSW and ATLAS's converter need"


def _with_spectators(file: WeightFile, given: Sequence[str], routes: Sequence[str]) -> WeightFile:
    """The spectators in `routes` choose the classifier, so they stay: where they are given, or else at the end."""
    wanted = list(parse_variables(given, "spectators"))
    for spectator in wanted:
        if spectator.name != spectator.expression and (named := {spectator.name, spectator.expression} & set(routes)):
            raise InputError(f'"{spectator}" chooses the classifier, so write just {named.pop()}', "spectators")
        if find_variable(spectator.name, file.declared_inputs) is not None and routes:
            raise InputError(f'"{spectator}" is a variable too, which this kind of model does not allow', "spectators")
    own = {node.attrib["Label"]: node for node in file.spectators if node.get("Label") in routes}
    wanted += [each for each in file.spectator_list if each.name in own and find_variable(each.name, wanted) is None]
    nodes = declare("Spectator", wanted, np.zeros(len(wanted)), np.zeros(len(wanted)))
    for node in nodes:
        if (route := own.get(node.attrib["Label"])) is not None:
            node.attrib |= {key: route.attrib[key] for key in ("Title", "Min", "Max")}
    section, weights = element("Spectators", nodes, NSpec=len(nodes)), file.weights
    if file.kind == "Category":  # each of its parts declares them again
        weights = copy.deepcopy(weights)
        for part in weights.findall("SubMethod/Spectators"):
            part.attrib, part[:] = section.attrib, nodes
    return replace(file, spectators=section, weights=weights)
