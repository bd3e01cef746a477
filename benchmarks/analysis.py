"""Prints the tables of docs/speed.md on the selection of variables, and on a score that does not sculpt.

It needs $HIGGSML. The rows of hep_ml need that package, which pip installs.
"""

import contextlib
import importlib.util
import os
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
import samples
from sklearn.metrics import roc_auc_score
from studies import RANGES, auc, run
from threadpoolctl import threadpool_limits

import tmvacv as cv

MASS = "DER_mass_vis"
TREES = {"NTrees": 200, "MaxDepth": 4, "Shrinkage": 0.1, "MinNodeSize": 2.5}


def selection(events):
    files, tuned = samples.write(events, Path("higgsml.root").absolute()), RANGES | {"engine": "fast"}
    middle = tuned | {"MaxDepth": 4, "NTrees": 350, "Shrinkage": 0.077, "MinNodeSize": 1.6}
    run(files, tuned | {"select_variables": 29}, search={"trials": 2})  # numba compiles once for all runs
    print("| Five folds | Seconds | Variables | AUC |\n|---|---|---|---|")
    default = {"type": "BDT", "engine": "fast"}
    for title, method in (
        ("a search of 30 trials", tuned),
        ("`select_variables`, with the options in the middle of those ranges", middle | {"select_variables": True}),
        ("`select_variables`, with TMVA's default of 800 AdaBoost trees", default | {"select_variables": True}),
    ):
        seconds, _, summary = run(files, method, search={"trials": 30})
        print(f"| {title} | {seconds:.3g} | {len(summary.get('variables', files['variables']))} | {auc(summary):.4f} |")


def ours(events, inputs, uniformity):
    """The out-of-fold scores, and the CPU seconds of five fits."""
    method = cv.BDT(engine="fast", **TREES, variables=inputs, uniform_in=MASS, uniformity=uniformity)
    study = cv.Study(events, {"m": method}, split=cv.KFold(test=0), importance=False)
    result = study.run(f"run{uniformity}", report=False, quiet=True)
    return result.scores["m"], 5 * result.summary["timing"]["m"]["training_seconds"]


def hep_ml(events, inputs, coefficient):
    from hep_ml.gradientboosting import UGradientBoostingClassifier
    from hep_ml.losses import BinFlatnessLossFunction

    table = pd.DataFrame(events.x, columns=[variable.name for variable in events.variables])
    weight, scores, seconds = (
        events.weight / np.bincount(events.label, events.weight)[events.label],
        np.empty(len(table)),
        0,
    )
    for fold in range(5):
        train, start = events.event_id % 5 != fold, time.process_time()
        loss = BinFlatnessLossFunction([MASS], uniform_label=0, n_bins=8, fl_coefficient=coefficient)
        model = UGradientBoostingClassifier(
            loss, n_estimators=100, max_depth=4, learning_rate=0.1, min_samples_leaf=200, train_features=inputs
        )
        model.fit(table[train], events.label[train], sample_weight=weight[train] / weight.mean())
        seconds += time.process_time() - start
        scores[~train] = model.decision_function(table[~train])
    return scores, seconds


def distance(mass, score, weight, share):
    order, by_mass = np.argsort(-score), np.argsort(mass)
    passing = weight * (score >= score[order[np.argmax(np.cumsum(weight[order]) >= share * weight.sum())]])
    return np.abs(np.cumsum((passing / passing.sum() - weight / weight.sum())[by_mass])).max()


def flatness(events):
    names = [variable.name for variable in events.variables]
    mass, inputs = events.x[:, names.index(MASS)], [name for name in names if name != MASS]
    keywords = {"variables": names, "weight": events.weight, "event_id": events.event_id, "spectators": {MASS: mass}}
    events, background = cv.Events.from_arrays(events.x, events.label, **keywords), events.label == 0
    ours(events, inputs, 1)  # numba compiles
    rows = [(f"`uniformity: {value}`", ours, value) for value in (0, 3, 10, 30)]
    if importlib.util.find_spec("hep_ml"):
        rows += [(f"hep_ml, `fl_coefficient={value}`", hep_ml, value) for value in (3, 15, 30)]
    print("| Five folds | AUC | KS at 50% | At 10% | At 1% | CPU seconds |\n|---|---|---|---|---|---|")
    for title, train, value in rows:
        with threadpool_limits(1):
            scores, seconds = train(events, inputs, value)
        folds = (events.event_id % 5 == fold for fold in range(5))
        area = np.mean(
            [roc_auc_score(events.label[own], scores[own], sample_weight=events.weight[own]) for own in folds]
        )
        kept = (distance(mass[background], scores[background], events.weight[background], s) for s in (0.5, 0.1, 0.01))
        print(f"| {title} | {area:.4f} | {' | '.join(f'{each:.3f}' for each in kept)} | {seconds:.2g} |", flush=True)


def main():
    if not os.environ.get("HIGGSML"):
        print("HIGGSML is not set, so there is nothing to measure")
        return
    events = samples.higgsml()
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        selection(events)
        print(flush=True)
        flatness(events)


if __name__ == "__main__":
    main()
