"""Studies of several classes and of a regression, and the same trained by a stock Factory."""

import subprocess
import sys

import numpy as np
import pytest
from helpers import run_once, write_tree

import tmvacv as cv

CLASSES = ["prompt", "feed_down", "other"]
VARIABLES = ["a", "b", "c"]
GRAD = {"BoostType": "Grad", "NTrees": 12, "Shrinkage": 0.3, "MaxDepth": 3, "MinNodeSize": 2}
TOGETHER = {
    "bdt": cv.BDT(**GRAD, VarTransform="D,G"),
    "fast_bdt": cv.BDT(**GRAD | {"NTrees": cv.Range(8, 14)}, engine="fast", UseBaggedBoost=True),
    "mlp": cv.MLP(NCycles=30, HiddenLayers="5,4"),
    "fast_mlp": cv.MLP(engine="fast", NCycles=cv.Range(20, 40), HiddenLayers=6, NeuronType="tanh"),
    "bfgs": cv.MLP("TrainingMethod=BFGS:UseRegulator:NCycles=25:HiddenLayers=5,3,4:NeuronType=ReLU", engine="fast"),
}
AGAINST_REST = {
    "svm": cv.SVM(engine="fast", C=cv.Range(0.5, 2)),
    "ada": cv.BDT(NTrees=8),
    "fisher": cv.Method("Fisher", VarTransform="N"),
}
REGRESSIONS = TOGETHER | {
    "median": cv.BDT(**GRAD, engine="fast", RegressionLossFunctionBDTG="AbsoluteDeviation"),
    "squares": cv.BDT(**GRAD, RegressionLossFunctionBDTG="LeastSquares"),
    "ld": cv.Method("LD", VarTransform="P"),
}


def columns(count=900, seed=0):
    """Three classes of unequal size and weight, and a target far from 0 with a tail."""
    random = np.random.default_rng(seed)
    label = random.choice(3, count, p=[0.25, 0.3, 0.45])
    x = random.normal(size=(count, 3)) + np.array([[1.5, 0, 0], [0, 1.5, 0], [0, 0, 0]])[label]
    x[:, 2] = np.exp(0.4 * x[:, 2])
    target = 500 + 20 * x[:, 0] + 5 * x[:, 1] ** 2 + 4 * random.exponential(size=count)
    weight = random.uniform(0.5, 2, count) * np.array([0.1, 1, 3])[label]
    return dict(zip(VARIABLES, np.float32(x.T), strict=True)) | {"label": label, "energy": target, "w": weight}


def events_of(task, data=None, **keywords):
    data = data or columns()
    truth = {"label": data["label"], "classes": CLASSES} if task == "classes" else {"target": data["energy"]}
    keywords = {
        "weight": data["w"],
        "event_id": np.arange(len(data["w"])),
        "spectators": {"s": data["b"] > 0},
    } | keywords
    return cv.Events.from_arrays(np.column_stack([data[v] for v in VARIABLES]), variables=VARIABLES, **truth | keywords)


def reader_call(task):
    return "EvaluateMulticlass" if task == "classes" else "EvaluateRegression"


def stored_scores(result, name):
    """From the branches of scores.root."""
    if f"{name}_{CLASSES[0]}" in result.scores:
        return np.column_stack([result.scores[f"{name}_{label}"] for label in CLASSES])
    return result.scores[name]


def _run(task, methods, tmp_path_factory):
    study = cv.Study(events_of(task), methods, split=cv.KFold(3), search=cv.Search(2), refit=True, average="weighted")
    return run_once(study, task, tmp_path_factory)


@pytest.fixture(scope="session")
def classes(tmp_path_factory):
    return _run("classes", TOGETHER | AGAINST_REST, tmp_path_factory)


@pytest.fixture(scope="session")
def regression(tmp_path_factory):
    return _run("regression", REGRESSIONS, tmp_path_factory)


FACTORY = """
import os, ROOT
file = ROOT.TFile("events.root")
tree, grad = file.Get("T"), "BoostType=Grad:NTrees=6:Shrinkage=0.3:MaxDepth=3"
methods = {
    "classes": [("BDT", "bdt", grad + ":VarTransform=N"), ("MLP", "mlp", "NCycles=8:VarTransform=N,D")],
    "regression": [
        ("BDT", "bdt", grad + ":VarTransform=N"),
        ("BDT", "deep", "BoostType=Grad:NTrees=30:MaxDepth=9:RegressionLossFunctionBDTG=LeastSquares"),
        ("BDT", "r2", "NTrees=5:MaxDepth=3"),
        ("MLP", "mlp", "NCycles=8:VarTransform=N,D,N"),
        ("MLP", "flat", "NCycles=8:VarTransform=U"),
        ("LD", "ld", ""),
        ("KNN", "knn", ""),
    ],
    "targets": [("MLP", "mlp", "NCycles=4:VarTransform=N")],
}
for task, seed in [("classes", 1), ("classes", 2), ("regression", 1), ("regression", 2), ("targets", 1)]:
    data = ROOT.TMVA.DataLoader(f"{task}{seed}")
    for variable in "abc":
        data.AddVariable(variable)
    if seed == 2:
        data.AddSpectator("label")
    if task == "classes":
        for label, name in enumerate(["D+", "B to D", "other"]):
            data.AddTree(tree, name, 1.0, ROOT.TCut(f"label=={label}"))
    else:
        for target in ["e := energy/2", "w"][: 1 if task == "regression" else 2]:
            data.AddTarget(target)
        data.AddRegressionTree(tree)
    data.PrepareTrainingAndTestTree(ROOT.TCut(""), f"SplitSeed={seed}")
    output = ROOT.TFile(f"{task}{seed}.root", "RECREATE")
    analysis = "Multiclass" if task == "classes" else "Regression"
    factory = ROOT.TMVA.Factory("job", output, f"Silent:Transformations=I:AnalysisType={analysis}")
    for method in methods[task]:
        factory.BookMethod(data, *method)
    factory.TrainAllMethods(); factory.TestAllMethods(); factory.EvaluateAllMethods()
    output.Close()
    ROOT.SetOwnership(factory, False); ROOT.SetOwnership(data, False)
os._exit(0)
"""


@pytest.fixture(scope="session")
def stock_tasks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stock_tasks")
    write_tree(folder / "events.root", **columns())
    subprocess.run([sys.executable, "-c", FACTORY], cwd=folder, check=True, capture_output=True)
    return folder
