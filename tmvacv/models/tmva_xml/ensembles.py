"""Several members in one file that a stock Reader loads: TMVA's Boost for a mean, Category for routing."""

import re
import xml.etree.ElementTree as ET
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tmvacv.events.variable import Variable
from tmvacv.models.tmva_xml.weight_file import WeightFile, child, declare, element
from tmvacv.options.types import as_string

BY_ID = "event id mod k"
_MEAN = {"Boost_Type": "Bagging", "Boost_Transform": "linear"}
# A member's options are processed again when the file is read, and some that only steer the
# training then reach for training events. So BDTs and MLPs get just those that shape the score.
_FOR_SCORING = {
    "BDT": ("BoostType", "UseYesNoLeaf", "DoPreselection"),
    "MLP": ("HiddenLayers", "NeuronType", "NeuronInputType"),
}


def average(members: Sequence[WeightFile], name: str, weights: Sequence[float] | None = None) -> WeightFile:
    """The mean score of members that share their variables and their transformation."""
    methods = [
        element(
            "Method",
            [member.weights],
            Index=index,
            Weight=repr(float(weights[index])) if weights else "1",
            MethodSigCut=0,
            MethodSigCutOrientation=1,
            MethodTypeName=member.kind,
            MethodName=f"{name}_{index}",
            JobName="tmvacv",
            Options=as_string({key: member.options[key] for key in _member_options(member)}),
            UseMainMethodTransformation="true",
        )
        for index, member in enumerate(members)
    ]
    options = {"Boost_Num": str(len(members)), **_MEAN, "VarTransform": members[0].option("VarTransform", "None")}
    return _wrapper(members[0], "Boost", name, options, element("Weights", methods, NMethods=len(members)))


def _member_options(member: WeightFile) -> list[str]:
    if member.kind in _FOR_SCORING:
        return [key for key in _FOR_SCORING[member.kind] if key in member.options]
    skipped = re.compile(r"VarTransform|CreateMVAPdfs|.*MVAPdf.*|V|H|VerbosityLevel")
    return [key for key in member.options if key in member.modified and not skipped.fullmatch(key)]


def routed(members: Sequence[WeightFile], mean: WeightFile, name: str, *, by_id: bool) -> WeightFile:
    """Member i where the spectator `fold` is i, and `mean` where it is −1."""
    fold = declare("Spectator", [Variable("fold", "fold")], np.array([-1]), np.array([len(members) - 1]))
    fold[0].set("Title", BY_ID if by_id else "fold in scores.root")
    spectators = element("Spectators", fold, NSpec=1)
    parts = [
        # An empty Variables means all of them. A list would break on the colons in TMath::Abs(x).
        replace(part, name=f"{name}_{index}", spectators=spectators).to_element(
            "SubMethod", Index=index, Cut=f"fold=={index if index < len(members) else -1}", Variables=""
        )
        for index, part in enumerate([*members, mean])
    ]
    file = _wrapper(mean, "Category", name, {"VarTransform": "None"}, element("Weights", parts, NSubMethods=len(parts)))
    return replace(file, spectators=spectators, transformations=element("Transformations", NTransformations=0))


def _wrapper(like: WeightFile, kind: str, name: str, options: dict[str, str], weights: ET.Element) -> WeightFile:
    bare = WeightFile(kind, name, like.info, options, frozenset(options), like.variables, weights)
    return replace(bare, transformations=like.transformations)


def members_of(file: WeightFile) -> list[tuple[float, WeightFile]] | None:
    """The weights and members, for transformed inputs, if the file is a weighted mean of scores."""
    if file.kind != "Boost" or file.option("Boost_Transform", "step").lower() != "linear":
        return None
    members = []
    for node in file.weights:
        options = {}
        for item in filter(None, node.attrib["Options"].replace("~", "").split(":")):
            key, equals, value = item.partition("=")
            if not key.lstrip("!").lower().startswith(("boost_", "vartransform")):
                options[key.lstrip("!")] = value if equals else str(not key.startswith("!"))
        kind = node.attrib["MethodTypeName"]
        # What TMVA derives from the options as it reads a member, but not as it reads a whole file.
        if kind == "MLP":
            options["EstimatorType"] = "CE"
        member = WeightFile(
            kind, file.name, file.info, options, frozenset(options), file.variables, child(node, "Weights")
        )
        if member.option("BoostType").lower() in ("realadaboost", "adacost"):
            return None
        members.append((float(node.attrib["Weight"]), replace(member, classes=file.classes)))
    return members


def routes_of(file: WeightFile) -> dict[int, WeightFile] | None:
    """The model for each value of `fold`, if the file is a routed model."""
    if file.kind != "Category" or [spectator.name for spectator in file.spectator_list] != ["fold"]:
        return None
    routes = {}
    for node in file.weights:
        cut = re.fullmatch(r"fold==(-?\d+)", node.attrib["Cut"])
        if not cut or node.attrib["Variables"]:
            return None
        routes[int(cut[1])] = replace(WeightFile.from_element(node), spectators=element("Spectators", NSpec=0))
    return routes


def has_product_kernel(file: WeightFile) -> bool:
    parts = [member for _, member in members_of(file) or []] or list((routes_of(file) or {}).values())
    return any(map(has_product_kernel, parts)) or (file.kind == "SVM" and file.option("Kernel") == "Prod")
