"""The mean of several members as one file that a stock Reader loads: a TMVA Boost."""

import re
from collections.abc import Sequence
from dataclasses import replace

from tmvacv.models.tmva_xml.weight_file import WeightFile, child, element
from tmvacv.options.types import as_string

_MEAN = {"Boost_Type": "Bagging", "Boost_Transform": "linear"}
# A member's options are processed again when the file is read, and some that only steer the
# training then reach for training events. So BDTs and MLPs get just those that shape the score.
_FOR_SCORING = {
    "BDT": ("BoostType", "UseYesNoLeaf", "DoPreselection"),
    "MLP": ("HiddenLayers", "NeuronType", "NeuronInputType"),
}


def average_file(members: Sequence[WeightFile], name: str, weights: Sequence[float] | None = None) -> WeightFile:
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
    return members[0].wrapper("Boost", name, options, element("Weights", methods, NMethods=len(members)))


def _member_options(member: WeightFile) -> list[str]:
    if member.kind in _FOR_SCORING:
        return [key for key in _FOR_SCORING[member.kind] if key in member.options]
    skipped = re.compile(r"VarTransform|CreateMVAPdfs|.*MVAPdf.*|V|H|VerbosityLevel")
    return [key for key in member.options if key in member.modified and not skipped.fullmatch(key)]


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
