"""What a combination can do. It trains nothing: `training/combiner.py` joins the fits of other methods."""

from tmvacv.engines.engine import Engine
from tmvacv.engines.fast import FastEngine
from tmvacv.options.setting import COMBINATION
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TwoClasses


class Combination(Engine):
    name = FastEngine.name
    kind = COMBINATION
    tasks = (TwoClasses, SeveralClasses, Regression)
