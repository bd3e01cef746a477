"""What the score of a weight file means."""

from tmvacv.models.against_rest import files_by_class
from tmvacv.models.average import members_of
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options.bdt_leaves import Leaves
from tmvacv.stats.scales import SCALES, SOFTMAX, TARGET, Scale
from tmvacv.tasks.regression import Regression


def scale_of(file: WeightFile) -> Scale:
    """`rank` unless it is a prediction, or is read as a probability."""
    if file.analysis_type == Regression.analysis_type:
        return TARGET
    if file.declared_score:
        return SCALES.get(file.declared_score, SCALES["rank"])
    parts = [*files_by_class(file).values(), *(member for _, member in members_of(file) or ())]
    if parts := parts or [WeightFile.from_element(node) for node in file.weights.iterfind("SubMethod")]:
        scales = set(map(scale_of, parts))
        return scales.pop() if len(scales) == 1 else SCALES["rank"]
    if file.outputs:
        return SOFTMAX if file.kind in ("BDT", "MLP") else SCALES["rank"]
    return SCALES[_of_two_classes(file)]


def _of_two_classes(file: WeightFile) -> str:
    if file.kind == "BDT":
        if file.leaves is not Leaves.PURITIES:
            return "signed"
        return "rank" if file.flag("DoPreselection") else "probability"
    if file.kind == "MLP":
        return "probability" if file.option("EstimatorType").upper() == "CE" else "rank"
    is_probability = file.kind in ("SVM", "KNN", "PDERS", "Likelihood") and not file.flag("TransformOutput")
    return "probability" if is_probability else "rank"
