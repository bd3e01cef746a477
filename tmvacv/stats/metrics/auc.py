"""The area under the ROC curve."""

import numpy as np

from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scored import Scored
from tmvacv.support.values import Array

NEARLY_PERFECT = 0.99  # an AUC above this is suspect


class AreaUnderCurve(BuiltIn):
    """Ties count half. The influences are DeLong's placements."""

    family = "auc"
    title = "AUC"
    reported = (None,)

    def value(self, events: Scored) -> float:
        curve = events.curve
        return float((np.diff(curve.signal) * (1 - _halfway(curve.background))).sum())

    def measure(self, events: Scored) -> Measured:
        curve, value = events.curve, self.value(events)
        placements = np.column_stack([_halfway(curve.signal), 1 - _halfway(curve.background)]).ravel()
        return value, events.share * (placements[2 * (curve.point - 1) + events.is_signal] - value)


def _halfway(efficiency: Array) -> Array:
    return (efficiency[1:] + efficiency[:-1]) / 2


AUC = AreaUnderCurve()
