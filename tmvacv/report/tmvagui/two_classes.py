"""What TMVAGui draws of a model."""

from typing import Any

import numpy as np

from tmvacv.report.histograms import BINS, Histogram, curve, filled, span
from tmvacv.run.result import Result
from tmvacv.run.scores import ModelScores
from tmvacv.support.values import Array
from tmvacv.tasks.two_classes import TWO_CLASSES

_CUT_BINS, _CURVE_BINS = 10_000, 100  # TMVA's own


def histograms(title: str, result: Result, method: str, model: ModelScores) -> dict[str, Any]:
    stored, unseen = result.stored, result.stored.scored(method, model.scores, model.unseen)
    low, high = span(model.scores[np.concatenate([model.seen, model.unseen])])
    roc = unseen.curve

    def with_unit_area(values: Array, weight: Array, start: float, stop: float) -> Histogram:  # as TMVA stores them
        return Histogram.of(values, weight / weight.sum() * (BINS / (stop - start)), BINS, start, stop)

    def of_unseen(values: Array, start: float, stop: float) -> dict[int, Histogram]:
        return {c: with_unit_area(values[rows], unseen.weight[rows], start, stop) for c, rows in in_class.items()}

    in_class = {label: np.flatnonzero(unseen.label == label) for label in TWO_CLASSES.classes.values()}
    views: dict[str, dict[int, Histogram]] = {"": of_unseen(unseen.score, low, high), "Train_": {}}
    for label in in_class:
        rows = model.seen.compress((stored.column("label") == label)[model.seen])
        views["Train_"][label] = with_unit_area(model.scores[rows], stored.column("weight")[rows], low, high)
    # As in TMVA, the probability is for equal numbers of signal and background, from smoothed densities.
    source = views["Train_" if len(model.seen) else ""]
    s, b = (np.maximum(_smoothed(each.sums * (high - low) / BINS), 1e-12) for each in source.values())
    edges = np.linspace(low, high, BINS + 1)
    probability = np.interp(roc.cut, (edges[1:] + edges[:-1]) / 2, s / (s + b))
    rarity = 1 - (roc.background + np.roll(roc.background, 1)) / 2
    views["Proba_"] = of_unseen(probability.clip(0, 1 - 1e-9)[roc.point], 0, 1)
    views["Rarity_"] = of_unseen(rarity.clip(0, 1 - 1e-9)[roc.point], 0, 1)
    found = {
        view + name[0]: filled(title, by_label[label])
        for view, by_label in views.items()
        for name, label in TWO_CLASSES.tmva_classes.items()
    }
    passing = np.searchsorted(-roc.cut, -np.linspace(low, high, _CUT_BINS + 1)[:-1], side="right") - 1
    found |= {
        "effS": curve(title, roc.signal[passing], low, high),
        "effB": curve(title, roc.background[passing], low, high),
    }
    background = roc.background_at((np.arange(_CURVE_BINS) + 0.5) / _CURVE_BINS)
    inverse = np.divide(1, background, out=np.zeros(_CURVE_BINS), where=background > 0)
    found |= {
        "effBvsS": curve(title, background, 0, 1),
        "rejBvsS": curve(title, 1 - background, 0, 1),
        "invBeffvsSeff": curve(title, inverse, 0, 1),
    }
    return {f"{title}_{key}": histogram for key, histogram in found.items()}


def _smoothed(heights: Array) -> Array:
    """With a Gaussian that is one bin wide."""
    kernel = np.exp(-0.5 * np.arange(-4, 5) ** 2)
    return np.convolve(np.pad(heights, 4, "symmetric"), kernel / kernel.sum(), "valid")
