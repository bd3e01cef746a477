"""Information criteria and the VC bound, by hand."""

import numpy as np
import pytest

import tmvacv as cv


def test_criteria_by_hand():
    assert cv.stats.log_likelihood([1, 0], [0.8, 0.4], [5, 5]) == pytest.approx((np.log(0.8 * 0.6), 2))
    assert cv.stats.log_likelihood([1, 0], [0.5, 0.5], [3, 1]) == pytest.approx((1.6 * np.log(0.5), 1.6))
    assert (cv.stats.aic(-10, 3), cv.stats.bic(-10, 3, np.e**2)) == pytest.approx((26, 26))
    assert cv.stats.vc_bound(0.1, 3, 1000) == pytest.approx(0.1 + np.sqrt((3 * 7.50229 + 4.38203) / 1000), abs=1e-6)
