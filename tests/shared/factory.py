"""Output files and weight files that stock TMVA made."""

import subprocess
import sys

import pytest
from helpers import blobs, write_tree

VARIABLES = ["a", "b", "log_c := log(c)"]
TRAINING = """
import ROOT
file = ROOT.TFile("events.root")
def loader(name, seed):
    data = ROOT.TMVA.DataLoader(name)
    for variable in ["a", "b", "log_c := log(c)"]:
        data.AddVariable(variable)
    data.AddSpectator("a*b")
    data.AddTree(file.Get("T"), "Background", 1.0, ROOT.TCut("label==0"))  # first, so that it is class 0
    data.AddTree(file.Get("T"), "Signal", 1.0, ROOT.TCut("label==1"))
    data.PrepareTrainingAndTestTree(ROOT.TCut(""), f"SplitSeed={seed}")
    return data
for seed in (1, 2):
    output = ROOT.TFile(f"TMVA{seed}.root", "RECREATE")
    factory, data = ROOT.TMVA.Factory("job", output, "Silent:AnalysisType=Classification"), loader(f"set{seed}", seed)
    for kind, title, options in [
        ("BDT", "deep", "NTrees=15:MaxDepth=10:MinNodeSize=0.1%:BoostType=Grad"),
        ("BDT", "bdt_n", "NTrees=10:VarTransform=N"),
        ("BDT", "bdt_d", "NTrees=3:VarTransform=D"),
        ("MLP", "mlp", "NCycles=8:VarTransform=N,D,P"),
        ("SVM", "svm", "VarTransform=N"),
        ("SVM", "product", "Kernel=Prod:KernelList=RBF*Polynomial:Order=1"),
        ("Fisher", "fisher", ""),
        ("Fisher", "boosted", "Boost_Num=3:Boost_Type=AdaBoost"),
        ("Fisher", "bagged", "Boost_Num=3:Boost_Type=Bagging:Boost_Transform=linear:VarTransform=N"),
    ]:
        factory.BookMethod(data, kind, title, options)
    factory.TrainAllMethods(); factory.TestAllMethods(); factory.EvaluateAllMethods()
    output.Close()
output = ROOT.TFile("cross.root", "RECREATE")
data = loader("cross", 1)
ROOT.SetOwnership(data, False)
cross = ROOT.TMVA.CrossValidation("cv", data, output, "Silent:NumFolds=2:AnalysisType=Classification")
cross.BookMethod("Fisher", "fisher", "")
cross.Evaluate()
output.Close()
import os; os._exit(0)
"""


@pytest.fixture(scope="session")
def stock(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock")
    x, label, weight = blobs(1200)
    write_tree(folder / "events.root", a=x[:, 0], b=x[:, 1], c=x[:, 2], label=label, w=weight)
    subprocess.run([sys.executable, "-c", TRAINING], cwd=folder, check=True, capture_output=True)
    return folder
