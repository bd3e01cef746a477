"""A classifier for each of several classes against the rest, held in one file. Only tmvacv reads that file."""

from collections.abc import Mapping
from dataclasses import replace

from tmvacv.models.tmva_xml.weight_file import WeightFile, element
from tmvacv.tasks.several_classes import SeveralClasses

_TAG = "AgainstTheRest"


def against_rest_file(by_class: Mapping[str, WeightFile]) -> WeightFile:
    """It has the type of one of TMVA's wrappers, so that a stock Reader stops with a message, and does not crash."""
    first = next(iter(by_class.values()))
    weights = element("Weights", [file.to_element(_TAG, Class=name) for name, file in by_class.items()])
    file = first.wrapper("Category", first.name, {}, weights).for_task(SeveralClasses(by_class))
    return replace(file, transformations=element("Transformations", NTransformations=0)).barred_from_reader()


def files_by_class(file: WeightFile) -> dict[str, WeightFile]:
    """Empty for any other kind of file."""
    return {node.attrib["Class"]: WeightFile.from_element(node) for node in file.weights.iterfind(_TAG)}
