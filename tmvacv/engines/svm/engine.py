"""What the fast SVM can do."""

from tmvacv.engines.engine import Honoured, Staged
from tmvacv.engines.fast import COMMON, FastEngine, Solver

_OPTIONS: Honoured = {
    **COMMON,
    **dict.fromkeys(["Kernel", "KernelList", "Gamma", "GammaList", "Order", "Theta", "C", "Tol", "MaxIter"]),
}


class FastSVM(FastEngine):
    kind = "SVM"
    options = _OPTIONS
    staged = Staged("C", default=1.0, reach=20, points=10)

    def solver(self) -> Solver:
        from tmvacv.engines.svm import smo

        return smo
