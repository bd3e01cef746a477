"""Statistics on arrays. Nothing here needs ROOT."""

from tmvacv.stats.criteria import aic, bic, log_likelihood, vc_bound
from tmvacv.stats.two_sample import TwoSampleTest, ad_test, ks_test

__all__ = ["TwoSampleTest", "ad_test", "aic", "bic", "ks_test", "log_likelihood", "vc_bound"]
