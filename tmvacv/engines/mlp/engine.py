"""What the fast MLP can do."""

from tmvacv.engines.engine import Honoured, Staged
from tmvacv.engines.fast import COMMON, FastEngine, Solver
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TwoClasses

_OPTIONS: Honoured = {
    **COMMON,
    **dict.fromkeys(["NCycles", "HiddenLayers", "layers", "neurons", "NeuronType"]),
    **dict.fromkeys(["LearningRate", "DecayRate", "RandomSeed"]),
    **dict.fromkeys(["ResetStep", "Tau", "UseRegulator", "UpdateLimit"]),
    **dict.fromkeys(["ConvergenceTests", "ConvergenceImprove", "TestRate"]),
    **dict.fromkeys(["SamplingTraining", "SamplingTesting"]),  # they need Sampling
    "TrainingMethod": ("BP", "BFGS"),
    "EstimatorType": None,  # TMVA trains alike with either
    "BPMode": ("sequential",),
    "NeuronInputType": ("sum",),
}


class FastMLP(FastEngine):
    kind = "MLP"
    tasks = (TwoClasses, SeveralClasses, Regression)
    options = _OPTIONS
    staged = Staged("NCycles", default=500, reach=3, points=20)

    def solver(self) -> Solver:
        from tmvacv.engines.mlp import solver

        return solver
