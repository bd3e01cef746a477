"""Prints the two tables of docs/which-classifier.md, and the time of one large fit for docs/more-classifiers.md."""

import logging
import tempfile

import numpy as np
import samples
from sklearn.metrics import roc_auc_score

import tmvacv as cv

TRIALS, TOY_EVENTS, FRESH_EVENTS = 12, 4000, 40_000
BOARD, GAUSSIANS = cv.toys.Checkerboard(), cv.toys.Gaussians(5)
FOREST = {"engine": "fast", "tune": True}


def methods(transform):
    smooth = {"tune": True, "VarTransform": transform}
    return {
        "Grad": cv.BDT(**FOREST, BoostType="Grad"),
        "AdaBoost": cv.BDT(**FOREST, BoostType="AdaBoost"),
        "ArcX4": cv.BDT(**FOREST, BoostType="ArcX4"),
        "Bagging": cv.BDT(**FOREST, BoostType="Bagging", UseRandomisedTrees=True, UseYesNoLeaf=False),
        "XGBoost": cv.Method("XGBoost", tune=True),
        "LightGBM": cv.Method("LightGBM", tune=True),
        "MLP": cv.MLP(**smooth, engine="fast"),
        "SVM": cv.SVM(**smooth, engine="fast"),
        "RBFNetwork": cv.Method("RBFNetwork", **smooth),
        "KNN": cv.Method("KNN", VarTransform=transform, nkNN=cv.Choice(10, 30, 100)),
        "QDA": cv.Method("QDA", tune=True),
        "Logistic": cv.Method("Logistic", tune=True),
        "Fisher": cv.Method("Fisher"),
        "Likelihood": cv.Method("Likelihood"),
        "BumpHunter": cv.Method("BumpHunter", tune=True),
        "Combination": cv.Method("Combination", of=["Grad", "MLP"]),
    }


def run(events, chosen, folder, **keywords):
    """A method that finds nothing fails, and the result lacks it."""
    study = cv.Study(events, chosen, search=cv.Search(TRIALS), importance=False, **keywords)
    try:
        return study.run(folder, workers=2, report=False, quiet=True)
    except cv.RunError:
        return cv.Result.load(folder)


def power(method, x, label, weight=None):
    """The AUC of the average, and the standard deviation of its members' on the same events."""
    scores = [member.predict(x) for member in method.members]
    average, *members = (roc_auc_score(label, own, sample_weight=weight) for own in [np.mean(scores, axis=0), *scores])
    return average, np.std(members, ddof=1)


def on_higgsml():
    events = samples.higgsml()
    with tempfile.TemporaryDirectory() as folder:
        result = run(events, methods("G"), folder, split=cv.KFold(test=0.3))
        test = result.scores["is_test"]
        found = {name: power(result[name], events.x[test], events.label[test], events.weight[test]) for name in result}
        print(f"The error of an AUC on HiggsML is {result['Grad'].test['average']['auc']['error']:.4f}.\n")
        return found, result.summary["timing"]


def on_toy(toy, useless=0):
    def drawn(count, seed):
        events = toy.draw(count, seed)
        noise = np.random.default_rng(100 + seed).standard_normal((count, useless))
        return np.column_stack([events.x, noise]), events.label

    x, label = drawn(FRESH_EVENTS, seed=2)
    with tempfile.TemporaryDirectory() as folder:
        result = run(cv.Events.from_arrays(*drawn(TOY_EVENTS, seed=1)), methods("N"), folder, split=cv.KFold(test=0))
        found = {name: power(result[name], x, label) for name in result}
    return found | {"Bayes limit": (roc_auc_score(label, toy.probability(x[:, : x.shape[1] - useless])), None)}


def large_fits():
    chosen = {kind: cv.Method(kind) for kind in ("QDA", "Logistic", "RBFNetwork", "BumpHunter")}
    chosen |= {boost: cv.BDT(engine="fast", BoostType=boost) for boost in ("ArcX4", "AdaBoost")}
    with tempfile.TemporaryDirectory() as folder:
        timing = run(samples.generated(125_000), chosen, folder, split=cv.KFold(test=0)).summary["timing"]
    seconds = ", ".join(f"{name} {own['training_seconds']:.2g}" for name, own in timing.items())
    print(f"\nCPU seconds for one fit to 100,000 × 20: {seconds}")


def cell(found, name, spread=True):
    if name not in found:
        return "–"
    auc, deviation = found[name]
    return f"{auc:.3f}" + (f" ({deviation:.4f})" if spread and deviation is not None else "")


if __name__ == "__main__":
    logging.getLogger("tmvacv").setLevel(logging.ERROR)
    (higgsml, timing), board, gaussians = on_higgsml(), on_toy(BOARD), on_toy(GAUSSIANS)
    print("| Method | HiggsML | Checkerboard | Gaussians |\n|---|---|---|---|")
    for name in ["Bayes limit", *methods("N")]:
        print(f"| {name} | {' | '.join(cell(found, name) for found in (higgsml, board, gaussians))} |", flush=True)
    noisy = on_toy(BOARD, 2), on_toy(BOARD, 8), on_toy(GAUSSIANS, 45)
    print("\n| Method | s per fit | µs per event | Board + 2 | Board + 8 | Gaussians + 45 |\n|---|---|---|---|---|---|")
    for name, own in timing.items():
        costs = (np.format_float_positional(value, 2, fractional=False, trim="-") for value in own.values())
        print(f"| {name} | {' | '.join([*costs, *(cell(found, name, spread=False) for found in noisy)])} |", flush=True)
    large_fits()
