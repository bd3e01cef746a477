"""Prints the scoring table of docs/speed.md: Model.predict beside the stock Reader and XGBoost, on one core."""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # before numpy loads

import tempfile
import time

import numpy as np
import samples
import xgboost

import tmvacv as cv
from tmvacv.models.scorers.compiling import stock_reader

# The title, the method, and XGBoost's trees and depth.
CASES = {
    "grad": (
        "Grad, 500 trees of depth 4",
        cv.BDT("BoostType=Grad:NTrees=500:MaxDepth=4:Shrinkage=0.1:MinNodeSize=1%"),
        (500, 4),
    ),
    "deep": (
        "Grad, 200 trees of depth 8",
        cv.BDT("BoostType=Grad:NTrees=200:MaxDepth=8:Shrinkage=0.1:MinNodeSize=0.2%"),
        (200, 8),
    ),
    "ada": ("AdaBoost, 800 trees of depth 3", cv.BDT(), (800, 3)),
    "svm": ("SVM, RBF", cv.SVM(Gamma=0.25), None),
    "polynomial": ("SVM, polynomial", cv.SVM(Kernel="Polynomial", Order=2, C=0.01), None),
    "mlp": ("MLP, N+5, on `G` inputs", cv.MLP(HiddenLayers="N+5", NCycles=10, VarTransform="G"), None),
}


def microseconds(function, x):
    """For an event: the best of five passes, after one to warm up."""
    function(x[:300])
    times = []
    for _ in range(5):
        start = time.process_time()
        scores = function(x)
        times.append(time.process_time() - start)
    return 1e6 * min(times) / len(x), scores


def main():
    events = samples.uci()
    methods = {name: case[1] for name, case in CASES.items()}
    study = cv.Study(events, methods, split=cv.HoldOut(0.5, test=0, swap=False), importance=False)
    train = study.folds.parts[0].train
    print("| Model | µs per event | Reader | XGBoost | Largest difference from the Reader |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        result = study.run(folder, workers=2, report=False, quiet=True)
        for name, (title, _, shape) in CASES.items():
            model = result[name].average
            x = events.x[::10] if methods[name].type == "SVM" else np.tile(events.x, (2, 1))
            ours, scores = microseconds(model.predict, x)
            theirs, expected = microseconds(stock_reader(model.file).score, x)
            peer = ""
            if shape:
                # The smallest leaf is about TMVA's MinNodeSize; an event's hessian is about 0.2.
                leaf = 0.2 * len(train) * methods[name].options.get("MinNodeSize", 5) / 100
                options = {
                    "max_depth": shape[1],
                    "eta": 0.1,
                    "min_child_weight": leaf,
                    "objective": "binary:logistic",
                    "nthread": 1,
                }
                booster = xgboost.train(options, xgboost.DMatrix(events.x[train], events.label[train]), shape[0])
                peer = f"{microseconds(booster.inplace_predict, x)[0] / ours:.1f}×"
            print(
                f"| {title} | {ours:.2g} | {theirs / ours:.0f}× | {peer} | {np.abs(scores - expected).max():.0e} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
