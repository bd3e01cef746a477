"""The public Python interface. The reference describes exactly this, and the tests pin it."""

import inspect
import operator

import tmvacv as cv
from tmvacv.deploy.exporting import Exported
from tmvacv.deploy.friend_trees import Applied
from tmvacv.deploy.templates.fit_inputs import Templates
from tmvacv.run.result import MethodResult

# A class's other methods are internal.
_MEMBERS = {
    "Events": "read from_arrays from_dataloader fingerprint",
    "Study": "run check hints describe",
    "Result": "load scores table categories",
    "MethodResult": "average best routed refit members model",
    "Model": "load from_trained average save predict predict_proba variables classes target categories "
    "missing folds routes_by_id reader_compatible",
    "toys.Checkerboard": "draw probability bayes_error bayes_auc",
    "toys.Gaussians": "draw probability bayes_error bayes_auc",
}
_RETURNED = {
    "MethodResult": MethodResult,
    "Applied": Applied,
    "Exported": Exported,
    "Templates": Templates,
}  # a user gets these, and never names them
NOT_CONSTRUCTED = {"Events", "Result", "Model", "Error", "InputError", "RunError", "stats.TwoSampleTest", *_RETURNED}

SECTIONS = {
    "Events": ["Sample", "Events"],
    "Methods": ["Method", "BDT", "MLP", "SVM", "Range", "Choice"],
    "Splits": ["KFold", "HoldOut", "LeaveOneOut", "Bootstrap"],
    "Studies": ["Study", "load_study", "Search", "Metric"],
    "Results": ["Result", "MethodResult", "write_report", "overtraining"],
    "Cuts and fits": ["working_points", "templates", "Templates"],
    "Models": ["Model", "apply", "Applied", "export", "Exported", "export_header", "define_score"],
    "Statistics": [f"stats.{name}" for name in cv.stats.__all__],
    "Plots": [f"plot.{name}" for name in cv.plot.__all__],
    "Toys": ["toys.Checkerboard", "toys.Gaussians"],
    "Errors": ["Error", "InputError", "RunError"],
}


def entries(section):
    """Each name with its object, and the parameters if a user calls it."""
    for name in SECTIONS[section]:
        documented = _RETURNED.get(name) or operator.attrgetter(name)(cv)
        yield name, documented, None if name in NOT_CONSTRUCTED else parameters(documented)
        for member in _MEMBERS.get(name, "").split():
            inner = getattr(documented, member)
            yield f"{name}.{member}", inner, parameters(inner) if callable(inner) else None


def parameters(function):
    listed = inspect.signature(function).parameters.values()
    return [parameter.replace(annotation=parameter.empty) for parameter in listed if parameter.name != "self"]
