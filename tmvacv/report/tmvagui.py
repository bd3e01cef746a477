"""TMVA.root: the models' distributions and curves, laid out as a Factory's output for stock TMVAGui."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from tmvacv.models.tmva_xml.weight_file import internal_name
from tmvacv.report.histograms import Histogram, curve, filled, labelled_matrix
from tmvacv.run.result import Result
from tmvacv.run.scores import ModelScores
from tmvacv.support.files import TreeWriter, root_file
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
            objects[f"dataset/Method_{method}/{title}"] = {
                f"MVA_{title}_{key}": histogram
                for key, histogram in _histograms(f"MVA_{title}", result, method, model).items()
            }
            if role == "average" or len(stored.test):
                scores[title] = model.scores.astype(np.float32)
            if (method, role) == (result.ranking[0], "average"):
                rows = {"dataset/TrainTree": model.seen, "dataset/TestTree": model.unseen}
            del model  # before the next one is read
    names = _branch_names(result, taken={"classID", "className", "weight", "fold", *scores})
    objects |= _input_histograms(result, names)
    with root_file(result.directory / "TMVA.root") as folder:
        trees: dict[str, TreeWriter] = {}
        for name, columns in _tree_chunks(result, rows, names, scores):
            if name not in trees:
                trees[name] = TreeWriter(folder, name, columns)
            trees[name].extend(columns)
        for name, contents in objects.items():
            folder(name).update(contents)


def _comparable(result: Result, method: str, role: str) -> ModelScores:
    """TMVAGui tests its training against its test histograms, so both must come from one function."""
    stored = result.stored
    model = stored.of_model(method, stored.role_for_average(method) if role == "average" else role)
    if len(model.unseen):
        return model
    return ModelScores(stored.column(method), model.unseen, stored.validated(method))  # nothing to compare with


def _span(values: Array) -> tuple[float, float]:
    low, high = float(values.min()), float(values.max())
    return low, high + 1e-5 * ((high - low) or abs(low) or 1)  # the upper edge is not in the last bin


def _histograms(title: str, result: Result, method: str, model: ModelScores) -> dict[str, Any]:
    stored, unseen = result.stored, result.stored.scored(method, model.scores, model.unseen)
    low, high = _span(model.scores[np.concatenate([model.seen, model.unseen])])
    roc = unseen.curve

    def with_unit_area(values: Array, weight: Array, start: float, stop: float) -> Histogram:  # as TMVA stores them
        return Histogram.of(values, weight / weight.sum() * (_BINS / (stop - start)), _BINS, start, stop)

    def of_unseen(values: Array, start: float, stop: float) -> dict[int, Histogram]:
        return {c: with_unit_area(values[rows], unseen.weight[rows], start, stop) for c, rows in in_class.items()}

    in_class = {label: np.flatnonzero(unseen.label == label) for label in TWO_CLASSES.classes.values()}
    views: dict[str, dict[int, Histogram]] = {"": of_unseen(unseen.score, low, high), "Train_": {}}
    for label in in_class:
        rows = model.seen.compress((stored.column("label") == label)[model.seen])
        views["Train_"][label] = with_unit_area(model.scores[rows], stored.column("weight")[rows], low, high)
    # As in TMVA, the probability is for equal numbers of signal and background, from smoothed densities.
    source = views["Train_" if len(model.seen) else ""]
    s, b = (np.maximum(_smoothed(each.sums * (high - low) / _BINS), 1e-12) for each in source.values())
    edges = np.linspace(low, high, _BINS + 1)
    probability = np.interp(roc.cut, (edges[1:] + edges[:-1]) / 2, s / (s + b))
    rarity = 1 - (roc.background + np.roll(roc.background, 1)) / 2
    views["Proba_"] = of_unseen(probability.clip(0, 1 - 1e-9)[roc.point], 0, 1)
    views["Rarity_"] = of_unseen(rarity.clip(0, 1 - 1e-9)[roc.point], 0, 1)
    histograms = {
        view + name[0]: filled(title, by_label[label])
        for view, by_label in views.items()
        for name, label in TWO_CLASSES.tmva_classes.items()
    }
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


def _smoothed(heights: Array) -> Array:
    """With a Gaussian that is one bin wide."""
    kernel = np.exp(-0.5 * np.arange(-4, 5) ** 2)
    return np.convolve(np.pad(heights, 4, "symmetric"), kernel / kernel.sum(), "valid")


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
    stored, matrices = result.stored, {}
    inputs: dict[str, dict[str, Any]] = {class_name: {} for class_name in TWO_CLASSES.tmva_classes}
    titles = [_as_text(name) for name in stored.inputs]
    for name, title, column in zip(names, titles, stored.inputs.values(), strict=False):
        values = {label: column[rows] for label, (rows, _) in stored.pool_by_class.items()}
        span = _span(np.array([(each.min(), each.max()) for each in values.values()]))
        for class_name, label in TWO_CLASSES.tmva_classes.items():
            histogram = Histogram.of(values[label], stored.pool_by_class[label][1], _BINS, *span)
            inputs[class_name][f"{name}__{class_name}_Id"] = filled(title, histogram)
    for class_name, value in TWO_CLASSES.tmva_classes.items():
        percent = np.nan_to_num(100 * stored.correlations(value)).round()
        matrices[f"CorrelationMatrix{class_name[0]}"] = labelled_matrix(
            f"Correlation Matrix ({class_name.lower()})", percent, titles
        )
    return {"dataset/InputVariables_Id": inputs["Signal"] | inputs["Background"], "dataset": matrices}


def _tree_chunks(
    result: Result, trees: dict[str, Array], names: list[str], scores: dict[str, Array]
) -> Iterator[tuple[str, dict[str, Array]]]:
    """The columns of each tree, for one stretch of the events after another. `trees` has their rows, in order."""
    stored, class_names = result.stored, np.array(list(TWO_CLASSES.tmva_classes), "S")
    spectators = [stored.column(name) for name in result.summary["events"]["spectators"].values()]
    others = dict(zip(names[len(stored.inputs) :], spectators, strict=True)) | {"weight": stored.column("weight")}
    for start, stop, inputs in stored.inputs.chunks():
        for tree, all_rows in trees.items():
            rows = all_rows[slice(*np.searchsorted(all_rows, [start, stop]))]
            class_id, local = 1 - stored.column("label")[rows], rows - start  # TMVA's first class is the signal
            columns = {"classID": class_id, "className": class_names[class_id], "fold": stored.column("fold")[rows]}
            columns |= {name: column[local] for name, column in zip(names, inputs, strict=False)}
            yield tree, columns | {name: column[rows].astype(np.float32) for name, column in (others | scores).items()}
