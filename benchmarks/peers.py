"""What a user would write without tmvacv. Each takes a file from samples.write, and prints its mean AUC.

python peers.py optuna FILE
python peers.py lightgbm FILE                 (prints the seconds of its five fits, and then the AUC)
python peers.py tmva FILE FOLDS OPTIONS...    (each an option string for a BDT)
"""

import os
import sys
import time

import numpy as np


def lightgbm_fit(x, label, weight, trees, depth=4, rate=0.1, leaf=2.5, **more):
    """On one thread, with the 64 bins that the fast engine has for 16 or more inputs. `leaf` is in percent.

    `more` are LightGBM's own options.
    """
    import lightgbm

    options = {
        "objective": "binary",
        "max_depth": depth,
        "num_leaves": 2**depth,
        "learning_rate": rate,
        "min_data_in_leaf": int(leaf / 100 * len(x)),
        "max_bin": 64,
        "num_threads": 1,
        "verbosity": -1,
    }
    return lightgbm.train(options | more, lightgbm.Dataset(x, label, weight=weight), trees)


def balanced(weight, label):
    return weight / np.bincount(label, weight)[label] * len(label) / len(np.unique(label))


def read(path):
    import uproot

    trees = [uproot.open(path)[tree].arrays(library="np") for tree in ("signal", "background")]
    columns = {name: np.concatenate([tree[name] for tree in trees]) for name in trees[0]}
    label = np.repeat([1, 0], [len(tree["w"]) for tree in trees])
    weight, fold = columns.pop("w"), columns.pop("id") % 5
    return np.column_stack(list(columns.values())), label, balanced(weight, label), fold


def five_folds(x, label, weight, fold, **options):
    """The seconds of the fits alone, and the mean AUC."""
    from sklearn.metrics import roc_auc_score

    seconds, aucs = 0, []
    for held_out in (fold == k for k in range(5)):
        training = x[~held_out], label[~held_out], weight[~held_out]
        start = time.perf_counter()
        booster = lightgbm_fit(*training, **options)
        seconds += time.perf_counter() - start
        scores = booster.predict(x[held_out], num_threads=1)
        aucs.append(roc_auc_score(label[held_out], scores, sample_weight=weight[held_out]))
    return seconds, np.mean(aucs)


def bare_lightgbm(path):
    import lightgbm  # noqa: F401 (outside the time taken)

    print(*five_folds(*read(path), trees=300))


def optuna_and_lightgbm(path):
    import optuna

    events = read(path)

    def objective(trial):
        return five_folds(
            *events,
            depth=trial.suggest_int("depth", 2, 6),
            trees=trial.suggest_int("trees", 100, 600),
            rate=trial.suggest_float("rate", 0.02, 0.3, log=True),
            leaf=trial.suggest_float("leaf", 0.5, 5, log=True),
        )[1]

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
    {"optuna": optuna_and_lightgbm, "lightgbm": bare_lightgbm, "tmva": cross_validation}[sys.argv[1]](*sys.argv[2:])
