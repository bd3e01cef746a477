"""TMVA.root: the models' distributions and curves, laid out as a Factory's output for stock TMVAGui."""

from typing import Any

import numpy as np
from scipy.ndimage import gaussian_filter1d

from tmvacv.models.tmva_xml.weight_file import internal_name
from tmvacv.report.histograms import curve, filled, labelled_matrix
from tmvacv.run.result import Result
from tmvacv.run.scores import ModelScores
from tmvacv.stats.scored import Scored
from tmvacv.support.files import write_root
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TWO_CLASSES

_BINS, _CUT_BINS, _CURVE_BINS = 40, 10_000, 100  # TMVA's own


def write_tmvagui_file(result: Result) -> None:
    stored = result.stored
    objects: dict[str, Any] = {}
    scores: dict[str, Array] = {}
    for method in result:
        for role in stored.roles(method):
            title = method if role == "average" else f"{method}_{role}"
            model = _comparable(result, method, role)
            seen, unseen = (stored.scored(method, model.scores, rows) for rows in (model.seen, model.unseen))
            histograms = _histograms(f"MVA_{title}", seen, unseen)
            objects[f"dataset/Method_{method}/{title}"] = {
                f"MVA_{title}_{key}": histogram for key, histogram in histograms.items()
            }
            if role == "average" or len(stored.test):
                scores[title] = model.scores
    names = _branch_names(result, taken={"classID", "className", "weight", "fold", *scores})
    objects |= _input_histograms(result, names)
    best = _comparable(result, result.ranking[0], "average")
    trees = {
        f"dataset/{tree}": _tree(result, rows, names, scores)
        for tree, rows in (("TrainTree", best.seen), ("TestTree", best.unseen))
    }
    write_root(result.directory / "TMVA.root", trees, objects)


def _comparable(result: Result, method: str, role: str) -> ModelScores:
    """TMVAGui tests its training against its test histograms, so both must come from one function."""
    stored = result.stored
    model = stored.of_model(method, stored.role_for_average(method) if role == "average" else role)
    if len(model.unseen):
        return model
    return ModelScores(stored.columns[method], model.unseen, stored.validated(method))  # nothing to compare with


def _span(values: Array) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    return low, high + 1e-5 * ((high - low) or abs(low) or 1)  # the upper edge is not in the last bin


def _histograms(title: str, seen: Scored, unseen: Scored) -> dict[str, Any]:
    low, high = _span(np.concatenate([seen.score, unseen.score]))
    roc = unseen.curve
    # As in TMVA, the probability is for equal numbers of signal and background, from smoothed densities.
    source = seen if len(seen.score) else unseen
    edges = np.linspace(low, high, _BINS + 1)
    s, b = (
        np.maximum(
            gaussian_filter1d(np.histogram(source.score, edges, weights=source.share * (source.label == c))[0], 1),
            1e-12,
        )
        for c in TWO_CLASSES.classes.values()
    )
    views = {
        "": (unseen, unseen.score, low, high),
        "Train_": (seen, seen.score, low, high),
        "Proba_": (unseen, np.interp(unseen.score, (edges[1:] + edges[:-1]) / 2, s / (s + b)).clip(0, 1 - 1e-9), 0, 1),
        "Rarity_": (
            unseen,
            (1 - (roc.background[roc.point] + roc.background[roc.point - 1]) / 2).clip(0, 1 - 1e-9),
            0,
            1,
        ),
    }
    histograms = {}
    for view, (events, values, start, stop) in views.items():
        for name, label in TWO_CLASSES.tmva_classes.items():
            in_class = events.label == label
            # TMVA stores them with unit area.
            histograms[view + name[0]] = filled(
                title, values[in_class], events.share[in_class] * _BINS / (stop - start), _BINS, start, stop
            )
    passing = np.searchsorted(-roc.cut, -np.linspace(low, high, _CUT_BINS + 1)[:-1], side="right") - 1
    histograms |= {
        "effS": curve(title, roc.signal[passing], low, high),
        "effB": curve(title, roc.background[passing], low, high),
    }
    background = np.interp(
        (np.arange(_CURVE_BINS) + 0.5) / _CURVE_BINS, np.maximum.accumulate(roc.signal), roc.background
    )
    inverse = np.divide(1, background, out=np.zeros(_CURVE_BINS), where=background > 0)
    return histograms | {
        "effBvsS": curve(title, background, 0, 1),
        "rejBvsS": curve(title, 1 - background, 0, 1),
        "invBeffvsSeff": curve(title, inverse, 0, 1),
    }


def _branch_names(result: Result, taken: set[str]) -> list[str]:
    """TMVA's spelling of each variable and then of each spectator, made unique."""
    names = []
    for given in [*result.stored.inputs, *result.summary["events"]["spectators"]]:
        name = internal_name(given)
        while name in taken or name in names:
            name += "_"
        names.append(name)
    return names


def _as_text(name: str) -> str:
    """ROOT draws titles as LaTeX, in which an @ makes the next brace an ordinary one."""
    return name.replace("{", "@{").replace("}", "@}")


def _input_histograms(result: Result, names: list[str]) -> dict[str, Any]:
    stored, inputs, matrices = result.stored, {}, {}
    label, weight = (stored.columns[key][stored.pool] for key in ("label", "weight"))
    titles = [_as_text(name) for name in stored.inputs]
    for class_name, value in TWO_CLASSES.tmva_classes.items():
        for name, title, column in zip(names, titles, stored.inputs.values(), strict=False):
            histogram = filled(
                title, column[stored.pool][label == value], weight[label == value], _BINS, *_span(column[stored.pool])
            )
            inputs[f"{name}__{class_name}_Id"] = histogram
        percent = np.nan_to_num(100 * stored.correlations(value)).round()
        matrices[f"CorrelationMatrix{class_name[0]}"] = labelled_matrix(
            f"Correlation Matrix ({class_name.lower()})", percent, titles
        )
    return {"dataset/InputVariables_Id": inputs, "dataset": matrices}


def _tree(result: Result, rows: Array, names: list[str], scores: dict[str, Array]) -> dict[str, Any]:
    stored = result.stored
    columns = stored.columns
    floats = [*stored.inputs.values(), *(columns[name] for name in result.summary["events"]["spectators"].values())]
    named = dict(zip(names, floats, strict=True)) | {"weight": columns["weight"]} | scores
    class_id = 1 - columns["label"][rows]  # TMVA's first class is the signal
    return {
        "classID": class_id,
        "className": np.array(list(TWO_CLASSES.tmva_classes))[class_id],
        "fold": columns["fold"][rows],
    } | {name: column[rows].astype(np.float32) for name, column in named.items()}
