"""Cases in which TMVA's own training needs help."""

import numpy as np
import pytest
from shared.gaussians import TOY, folds_and_result
from shared.standardised import LABEL, WEIGHT, X

import tmvacv as cv
from tmvacv.engines.engine import Training
from tmvacv.engines.registry import find_engine
from tmvacv.options.setting import Setting
from tmvacv.stats.scales import SCALES


@pytest.mark.parametrize("boost", ["AdaBoost", "RealAdaBoost"])
def test_separable_classes_are_named_as_the_cause(boost):
    setting = Setting("BDT", "tmva", {"BoostType": boost, "NTrees": 3}, (), "keep", SCALES["rank"])
    training = Training(X + 30 * LABEL[:, None], np.arange(len(X)), LABEL, WEIGHT, 1)
    with pytest.raises(cv.RunError, match="separates the training events perfectly"):
        find_engine(setting.kind, setting.engine).fit(setting, training)


@pytest.mark.slow
def test_rulefit_gets_its_classes_mixed(tmp_path):
    # It validates on the last events, which would all be background.
    methods = {"rules": cv.Method("RuleFit", "nTrees=10:GDTau=0.5:GDNSteps=500")}
    _, result = folds_and_result(TOY.draw(900), methods, tmp_path, split=cv.KFold(3))
    assert min(result["rules"].validation["auc"]["folds"]) > 0.78
