"""Models of other libraries, and inputs that lie on their cuts."""

import json
import re

import numpy as np
import pandas as pd

NAMES = ["pt", "eta", "njet", "mass"]


def table(task="two", count=1500, seed=0, missing=False):
    """Inputs in double precision, with zeros, whole numbers and close values; and what to learn from them."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(count, 4))
    signal = x[:, 0] + x[:, 1] * x[:, 2] + x[:, 3] + random.normal(size=count)
    x = np.column_stack([np.exp(x[:, 0]) * 30, x[:, 1] * (x[:, 1] ** 2 > 0.1), np.round(x[:, 2]), 125 + x[:, 3] / 100])
    if missing:
        x[:, :2][random.random((count, 2)) < np.where(signal > 1, 0.4, 0.1)[:, None]] = np.nan
    truth = {"two": (signal > 0.8).astype(int), "classes": np.digitize(signal, [-1, 1.5]), "target": 500 + 20 * signal}
    return pd.DataFrame(x, columns=NAMES), truth[task]


def thresholds(model):
    """The column and the value of each cut, as its library gives them."""
    if hasattr(model, "get_booster"):
        text = "".join(model.get_booster().get_dump())
        return [(NAMES.index(name), float(cut)) for name, cut in re.findall(r"\[(\w+)<([^\]]+)\]", text)]
    if hasattr(model, "booster_"):
        text = json.dumps(model.booster_.dump_model())
        return [(int(j), float(cut)) for j, cut in re.findall(r'"split_feature": (\d+).*?"threshold": ([^,]+)', text)]
    if hasattr(model, "_predictors"):
        nodes = np.concatenate([tree.nodes for in_round in model._predictors for tree in in_round])
        return [(node["feature_idx"], node["num_threshold"]) for node in nodes if not node["is_leaf"]]
    trees = [
        each.tree_
        for each in np.array(getattr(model, "estimators_", [model]), object).ravel()
        if hasattr(each, "tree_")
    ]
    return [(j, cut) for tree in trees for j, cut in zip(tree.feature, tree.threshold, strict=True) if j >= 0]


def hard_inputs(model, missing=False):
    """New events as float32, and copies with one value on a cut or on the next float at either side."""
    x = table(count=300, seed=1, missing=missing)[0].to_numpy(np.float32)
    rows = [x]
    for index, (j, cut) in enumerate([(j, cut) for j, cut in thresholds(model) if abs(cut) < 1e30][:400]):
        rows.append(np.tile(x[index % len(x)], (3, 1)))
        rows[-1][:, j] = np.nextafter(np.float32(cut), np.float32([-np.inf, cut, np.inf]))
    return np.vstack(rows)


def own_predictions(model, x):
    """The signal's probability, each class's, or the target."""
    frame = pd.DataFrame(x.astype(float), columns=NAMES)
    if not hasattr(model, "predict_proba"):
        return model.predict(frame)
    probabilities = model.predict_proba(frame)
    return probabilities[:, 1] if probabilities.shape[1] == 2 else probabilities
