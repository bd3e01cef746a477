"""The routed model as one file that a stock Reader loads: a TMVA Category on the spectator `fold`."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tmvacv.events.variable import Variable
from tmvacv.models.average import members_of
from tmvacv.models.tmva_xml.weight_file import WeightFile, declare, element

BY_ID = "event id mod k"


def routed_file(members: Sequence[WeightFile], mean: WeightFile, name: str, *, by_id: bool) -> WeightFile:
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
    file = mean.wrapper("Category", name, {"VarTransform": "None"}, element("Weights", parts, NSubMethods=len(parts)))
    return replace(file, spectators=spectators, transformations=element("Transformations", NTransformations=0))


def routes_of(file: WeightFile) -> dict[int, WeightFile] | None:
    """The model for each value of `fold`, if the file is a routed model."""
    if file.kind != "Category" or "fold" not in [spectator.name for spectator in file.spectator_list]:
        return None
    routes = {}
    for node in file.weights:
        cut = re.fullmatch(r"fold==(-?\d+)", node.attrib["Cut"])
        if not cut or node.attrib["Variables"]:
            return None
        routes[int(cut[1])] = replace(WeightFile.from_element(node), spectators=element("Spectators", NSpec=0))
    return routes


def is_by_id(file: WeightFile) -> bool:
    return any(spectator.get("Title") == BY_ID for spectator in file.spectators)


def has_product_kernel(file: WeightFile) -> bool:
    parts = [member for _, member in members_of(file) or []]
    if file.kind == "Category":  # a routed model, or the models of categories
        parts = [WeightFile.from_element(node) for node in file.weights.iterfind("SubMethod")]
    return any(map(has_product_kernel, parts)) or (file.kind == "SVM" and file.option("Kernel") == "Prod")
