"""Prints the tables of single fits in docs/speed.md: the fast engines beside their peers, on one core.

Give "lightgbm", "speed", "quality" or "tasks" for some of the tables only.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")  # before numpy loads

import sys
import time

import numpy as np
import peers
import samples
from sklearn.metrics import mean_squared_error, roc_auc_score
from sklearn.svm import SVC

import tmvacv as cv
from tmvacv.execution.slot import Slot
from tmvacv.jobs.fit import Fit
from tmvacv.jobs.transformation import FitTransformation
from tmvacv.methods.space import Space

GRAD = "BoostType=Grad:Shrinkage=0.1:MaxDepth=4:MinNodeSize=2.5%"
BAGGED = "UseBaggedBoost:BaggedSampleFraction=0.5"
BFGS = "HiddenLayers=N+5:TrainingMethod=BFGS:UseRegulator"
# The title, the method and its options, and the number of training events.
SPEED = [
    ("Grad, 500 trees of depth 4", "BDT", f"NTrees=500:{GRAD}", 16_000),
    ("the same", "BDT", f"NTrees=500:{GRAD}", 100_000),
    ("the same, bagged", "BDT", f"NTrees=500:{GRAD}:{BAGGED}", 16_000),
    ("the same, randomised trees", "BDT", f"NTrees=500:{GRAD}:UseRandomisedTrees", 16_000),
    ("AdaBoost, 500 trees of depth 3", "BDT", "NTrees=500:MinNodeSize=2.5%", 16_000),
    ("SVM, RBF", "SVM", "Gamma=0.25", 16_000),
    ("MLP, N+5, 100 cycles", "MLP", "NCycles=100:HiddenLayers=N+5", 16_000),
    ("MLP, N+5, 20 cycles of BFGS with `UseRegulator`", "MLP", f"NCycles=20:{BFGS}", 16_000),
]
QUALITY = [
    ("Grad", "BDT", f"NTrees=200:{GRAD}"),
    ("Grad, bagged", "BDT", f"NTrees=200:{GRAD}:{BAGGED}"),
    ("Grad, `Shrinkage=1`", "BDT", "NTrees=200:BoostType=Grad"),
    ("AdaBoost", "BDT", "NTrees=200:MinNodeSize=2.5%"),
    ("AdaBoost, bagged", "BDT", f"NTrees=200:MinNodeSize=2.5%:{BAGGED}"),
    ("SVM, RBF", "SVM", "Gamma=0.25"),
    ("MLP, N+5", "MLP", "NCycles=40:HiddenLayers=N+5"),
]
# The title, the events, the rounds, our options and LightGBM's, and the numbers of training events.
TASKS = [
    (
        "4 classes, AUC",
        samples.generated_classes,
        200,
        "",
        {"objective": "multiclass", "num_class": 4},
        (16_000, 100_000),
    ),
    *(
        (
            f"{loss}, RMS",
            samples.generated_target,
            500,
            f"RegressionLossFunctionBDTG={loss}",
            theirs | {"max_bin": 255},
            counts,
        )
        for loss, theirs, counts in (
            ("Huber", {"objective": "huber", "alpha": 0.7}, (16_000, 100_000)),
            ("LeastSquares", {"objective": "l2"}, (16_000, 100_000)),
            ("AbsoluteDeviation", {"objective": "l1"}, (16_000,)),
        )
    ),
]


def fit(events, method, train, validation, weight=None):
    """The CPU seconds of one training in a warm worker, and its validation value."""
    setting, slot = Space(method, events).setting({}), Slot(events, None)
    transformation = FitTransformation(setting.steps, train).run(events, 1).xml if setting.steps else b""
    slot.run(Fit(setting, transformation, train[:: len(train) // 300], validation[:9], 1), 1, 3600)  # loads the code
    outcome = slot.run(Fit(setting, transformation, train, validation, 1), 1, 3600).outcome
    slot.close()
    return outcome.seconds, measured(events, validation, events.task.shaped(outcome.values), weight)


def measured(events, rows, scores, weight=None):
    """The AUC, its mean over several classes, or a regression's RMS."""
    weight = (events.weight if weight is None else weight)[rows]
    if events.target is not None:
        return np.sqrt(mean_squared_error(events.target[rows], scores, sample_weight=weight))
    return roc_auc_score(events.label[rows], scores, sample_weight=weight, multi_class="ovr")


def libsvm_seconds(events, train):
    x = events.x[train]
    x = 2 * (x - x.min(axis=0)) / np.ptp(x, axis=0) - 1
    start = time.process_time()
    SVC(C=1, gamma=0.25, tol=0.02, class_weight="balanced", cache_size=2000).fit(x, events.label[train])
    return time.process_time() - start


def lightgbm():
    """The best of three turns for each, binning included. The AUC is the mean over those, each on another fold."""
    print("| Grad, depth 4 | Trees | LightGBM, s | fast, s | Ratio | AUC, fast − LightGBM |\n|---|---|---|---|---|---|")
    for count, trees in ((8000, 500), (100_000, 500), (1_000_000, 200)):
        events = samples.higgsml() if count == 8000 else samples.generated(count * 5 // 4)
        method, rows, turns = cv.BDT(f"NTrees={trees}:{GRAD}", engine="fast"), np.arange(len(events)), []
        for fold in range(3):
            train, validation = rows[rows % 5 != fold], rows[fold::5]
            turns.append([lightgbm_fit(events, trees, train, validation), fit(events, method, train, validation)])
        (slow, fast), (reference, auc) = np.min(turns, axis=0)[:, 0], np.mean(turns, axis=0)[:, 1]
        cells = f"{trees} | {slow:.3g} | {fast:.3g} | {slow / fast:.1f}× | {auc - reference:+.4f}"
        print(f"| {count:,} × {events.x.shape[1]} | {cells} |", flush=True)


def lightgbm_fit(events, trees, train, validation, **options):
    truth = events.label if events.target is None else events.target
    training = events.x[train], truth[train], peers.balanced(events.weight[train], events.label[train])
    start = time.process_time()
    booster = peers.lightgbm_fit(*training, trees, **options)
    seconds, scores = time.process_time() - start, booster.predict(events.x[validation], num_threads=1)
    return seconds, measured(events, validation, scores)


def speed():
    print("| Method | Events × inputs | tmva, s | fast, s | Ratio | AUC, fast − tmva |\n|---|---|---|---|---|---|")
    for title, kind, options, count in SPEED:
        events = samples.uci() if count == 16_000 else samples.generated(count * 5 // 4)
        rows = np.arange(len(events))
        train, validation = rows[rows % 5 != 0], rows[::5]
        (slow, reference), (fast, auc) = (
            fit(events, cv.Method(kind, options, engine=engine), train, validation) for engine in ("tmva", "fast")
        )
        peer = f", and {libsvm_seconds(events, train) / fast:.0f}× libsvm" if kind == "SVM" else ""
        cells = f"{slow:.3g} | {fast:.2g} | {slow / fast:.0f}×{peer} | {auc - reference:+.4f}"
        print(f"| {title} | {count:,} × {events.x.shape[1]} | {cells} |", flush=True)


def quality():
    """Over six random halvings. The validation has the true weights and both classes in full."""
    events, random = samples.higgsml(), np.random.default_rng(0)
    halvings = [list(map(np.sort, np.array_split(random.permutation(len(events)), 2))) for _ in range(6)]
    everything, flipped = np.ones(len(events), bool), np.where(random.random(len(events)) < 0.2, -1, 1)
    scenarios = {
        "Event weights": (events.weight, everything),
        "A tenth of the signal": (events.weight, (events.label == 0) | (random.random(len(events)) < 0.1)),
        "20% negative weights": (events.weight * flipped, everything),
    }
    print(f"| AUC, fast − tmva | {' | '.join(scenarios)} |\n|---|---|---|---|")
    for title, kind, options in QUALITY:
        cells = []
        for weight, kept in scenarios.values():
            reweighted = cv.Events.from_arrays(events.x, events.label, weight=weight)
            aucs = [
                fit(reweighted, method, train[kept[train]], validation, events.weight)[1]
                for train, validation in halvings
                for method in (cv.Method(kind, options, engine=engine) for engine in ("fast", "tmva"))
            ]
            gains = np.subtract(aucs[::2], aucs[1::2])
            cells.append(f"{gains.mean():+.4f} ± {gains.std(ddof=1) / np.sqrt(len(gains)):.4f}")
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


def tasks():
    """The best of three turns for the two fast ones, all on one fold."""
    print("| Task | Events × inputs | fast, s | Times as fast as TMVA | As LightGBM | fast | TMVA | LightGBM |")
    print("|---|---|---|---|---|---|---|---|")
    for title, make, trees, ours, theirs, counts in TASKS:
        for count in counts:
            events, rows = make(count * 5 // 4), np.arange(count * 5 // 4)
            folds, options = (rows[rows % 5 != 0], rows[::5]), f"NTrees={trees}:{GRAD}:{ours}"
            turns = [
                [fit(events, cv.BDT(options, engine="fast"), *folds), lightgbm_fit(events, trees, *folds, **theirs)]
                for _ in range(3)
            ]
            (fast, value), (peer, peers_value) = np.min(turns, axis=0)
            slow, tmvas_value = fit(events, cv.BDT(options), *folds)
            ratios = f"{fast:.2g} | {slow / fast:.0f} | {peer / fast:.1f}"
            values = " | ".join(f"{number:.4f}" for number in (value, tmvas_value, peers_value))
            print(f"| {title} | {count:,} × {events.x.shape[1]} | {ratios} | {values} |", flush=True)


if __name__ == "__main__":
    for table in (lightgbm, speed, quality, tasks):
        if table.__name__ in sys.argv[1:] or not sys.argv[1:]:
            table()
            print()
