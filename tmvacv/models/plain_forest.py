"""A BDT as one forest on the raw inputs, which is all that most other programs can take."""

import copy
from dataclasses import replace

from tmvacv.errors import InputError
from tmvacv.models.against_rest import files_by_class
from tmvacv.models.average import members_of
from tmvacv.models.categories import categories_of
from tmvacv.models.combination import has_terms
from tmvacv.models.merging import merged_file
from tmvacv.models.raw_cuts import acts_on_each_variable, move_cuts
from tmvacv.models.scorers.compiling import compile_transformations
from tmvacv.models.scorers.transformations import read_target_scale
from tmvacv.models.tmva_xml.weight_file import WeightFile, element
from tmvacv.options.bdt_leaves import Leaves
from tmvacv.tasks.regression import Regression


class NotOneForest(InputError):
    """The model has no such form with the same scores."""


def has_trees(file: WeightFile) -> bool:
    return file.weights.find(".//BinaryTree") is not None


def plain_forest(file: WeightFile) -> WeightFile:
    """With the same scores."""
    if not has_trees(file):
        raise NotOneForest("this model is no BDT, and XGBoost's format holds only forests; use .onnx or .h")
    if files_by_class(file):
        raise NotOneForest("this model has a forest for each class; take the file of one class")
    if file.kind == "Category":
        if categories_of(file):
            raise NotOneForest("this model has a forest for each category; take the files in models/METHOD/CATEGORY")
        raise NotOneForest("this model has a forest for each fold; take the average or a member")
    members = members_of(file) or [(1.0, file)]
    if has_terms(file) or len({member.kind for _, member in members}) > 1:
        raise NotOneForest("this model combines several methods, and is not one forest")
    for _, member in members:
        _check_trees(member)
    if file.kind == "Boost":
        file = _merged(file, members)
    return _on_raw_inputs(file).for_frameworks()


def _check_trees(file: WeightFile) -> None:
    if file.kind != "BDT":
        raise NotOneForest(f"this model is a {file.kind}, and not only a forest")
    if file.analysis_type == Regression.analysis_type and file.leaves is not Leaves.RESPONSES:
        raise NotOneForest(f"a regression with BoostType={file.option('BoostType')} is no sum of trees")
    if file.flag("DoPreselection") or not file.flag("UseWeightedTrees", True):
        raise NotOneForest("this BDT has DoPreselection, or lacks UseWeightedTrees")
    if any(node.get("NCoef", "0") != "0" for node in file.weights.iter("Node")):
        raise NotOneForest("this BDT has Fisher cuts")


def _merged(boost: WeightFile, members: list[tuple[float, WeightFile]]) -> WeightFile:
    """A mean of votes or of purities is itself one."""
    weights, files = zip(*members, strict=True)
    if (leaves := {file.leaves for file in files}) not in ({Leaves.VOTES}, {Leaves.PURITIES}):
        raise NotOneForest(
            "the mean score of Grad BDTs is not one forest; run the study again with average: margin and "
            "--overwrite, which reuses its fits, or take one member"
        )
    options = {"UseYesNoLeaf": str(Leaves.VOTES in leaves), "VarTransform": boost.option("VarTransform", "None")}
    merged = merged_file(files, boost.name, weights).with_options(options)
    return WeightFile.parse(
        replace(merged, spectators=boost.spectators, transformations=boost.transformations).to_bytes()
    )


def _on_raw_inputs(file: WeightFile) -> WeightFile:
    if not len(file.transformations):
        return file
    transform = compile_transformations(file)
    if not acts_on_each_variable(transform) or read_target_scale(file.transformations) != (1, 0):
        raise NotOneForest(
            f"VarTransform={file.option('VarTransform')} cannot be built into the cuts; train without it"
        )
    weights, none = copy.deepcopy(file.weights), element("Transformations", NTransformations=0)
    move_cuts(weights, transform, len(file.inputs))
    return replace(file.with_options({"VarTransform": "None"}), weights=weights, transformations=none)
