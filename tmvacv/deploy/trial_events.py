"""The events on which an exported file must give the scores of its model."""

from typing import Any

import numpy as np

from tmvacv.models.model import Model
from tmvacv.models.probes import EVENTS, FLOAT_PRECISION, SVM_PRECISION, probes
from tmvacv.support.values import Array


def trial_events(model: Model, missing: float | None, count: int = EVENTS) -> tuple[Array, dict[str, Any]]:
    """The inputs, of which some are `missing`, and each event's category and fold if the model takes them."""
    random = np.random.default_rng(0)
    if model.parts:
        x, routes = probes(model.file, [], None, count), dict[str, Any]()
        routes["category"] = random.integers(len(model.parts), size=len(x))
        for index, (category, part) in enumerate(model.parts):
            rows = np.flatnonzero(routes["category"] == index)
            x[np.ix_(rows, category.columns)] = probes(part.file, list(part.functions.values()), missing, len(rows))
    else:
        x, routes = probes(model.file, list(model.functions.values()), missing, count), {}
    return x, routes if model.folds is None else routes | {"fold": random.integers(-1, model.folds, size=len(x))}


def precision_for(model: Model) -> float:
    return FLOAT_PRECISION if model.file.weights.find(".//SupportVector") is None else SVM_PRECISION
