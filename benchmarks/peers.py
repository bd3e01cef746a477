"""What a user would write without tmvacv. Each takes a file from samples.write, and prints its mean AUC.

python peers.py optuna FILE
python peers.py tmva FILE FOLDS OPTIONS...    (each an option string for a BDT)
"""

import os
import sys

import numpy as np


def optuna_and_lightgbm(path):
    import lightgbm
    import optuna
    import uproot
    from sklearn.metrics import roc_auc_score

    trees = [uproot.open(path)[tree].arrays(library="np") for tree in ("signal", "background")]
    columns = {name: np.concatenate([tree[name] for tree in trees]) for name in trees[0]}
    label = np.repeat([1, 0], [len(tree["w"]) for tree in trees])
    weight, fold = columns.pop("w"), columns.pop("id") % 5
    weight = weight / np.bincount(label, weight)[label] * len(label) / 2
    x = np.column_stack(list(columns.values()))

    def objective(trial):
        depth, count = trial.suggest_int("depth", 2, 6), trial.suggest_int("trees", 100, 600)
        options = {
            "objective": "binary",
            "max_depth": depth,
            "num_leaves": 2**depth,
            "learning_rate": trial.suggest_float("rate", 0.02, 0.3, log=True),
            "min_data_in_leaf": int(trial.suggest_float("leaf", 0.5, 5, log=True) / 100 * 0.8 * len(x)),
            "max_bin": 64,
            "num_threads": 1,
            "verbosity": -1,
        }
        aucs = []
        for held_out in (fold == k for k in range(5)):
            booster = lightgbm.train(
                options, lightgbm.Dataset(x[~held_out], label[~held_out], weight=weight[~held_out]), count
            )
            aucs.append(
                roc_auc_score(
                    label[held_out], booster.predict(x[held_out], num_threads=1), sample_weight=weight[held_out]
                )
            )
        return np.mean(aucs)

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    study = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=1), direction="maximize")
    study.optimize(objective, n_trials=30)
    print(study.best_value)


def cross_validation(path, folds, *option_strings):
    import ROOT

    file, loader = ROOT.TFile.Open(path), ROOT.TMVA.DataLoader("dataset")
    signal, background = file.Get("signal"), file.Get("background")
    for branch in signal.GetListOfBranches():
        if branch.GetName().startswith("v"):
            loader.AddVariable(branch.GetName())
    loader.AddSpectator("id")
    loader.AddSignalTree(signal)
    loader.AddBackgroundTree(background)
    loader.SetWeightExpression("w")
    loader.PrepareTrainingAndTestTree("", "nTest_Signal=1:nTest_Background=1:NormMode=EqualNumEvents")
    split = f"NumFolds={folds}:SplitType=Deterministic:SplitExpr=int([id])%int([NumFolds])"
    output = ROOT.TFile.Open("TMVA.root", "RECREATE")
    study = ROOT.TMVA.CrossValidation("cv", loader, output, f"Silent:AnalysisType=Classification:{split}")
    for number, options in enumerate(option_strings):
        study.BookMethod("BDT", f"BDT{number}", options)
    study.Evaluate()
    print(max(result.GetROCAverage() for result in study.GetResults()), flush=True)
    os._exit(0)  # TMVA::CrossValidation can crash as it is destroyed


if __name__ == "__main__":
    {"optuna": optuna_and_lightgbm, "tmva": cross_validation}[sys.argv[1]](*sys.argv[2:])
