"""The area under the ROC curve."""

from tmvacv.stats.metrics.metric import BuiltIn, Measured
from tmvacv.stats.scored import Scored

NEARLY_PERFECT = 0.99  # an AUC above this is suspect


class AreaUnderCurve(BuiltIn):
    """Ties count half. The influences are DeLong's placements."""

    family = "auc"
    title = "AUC"
    reported = (None,)

    def measure(self, events: Scored) -> Measured:
        curve = events.curve
        here, before = curve.point, curve.point - 1
        placement = events.by_class(
            1 - (curve.background[here] + curve.background[before]) / 2,
            (curve.signal[here] + curve.signal[before]) / 2,
        )
        return events.class_means(placement)[0], events.influence(placement)


AUC = AreaUnderCurve()
