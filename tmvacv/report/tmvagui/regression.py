"""What TMVARegGui draws of a model."""

from typing import Any

import numpy as np

from tmvacv.report.histograms import BINS, Histogram, as_text, filled, filled_plane, span
from tmvacv.run.result import Result
from tmvacv.run.scores import ModelScores

_MOST_CANVASES = 100  # the GUI opens one for each input of each method, and crashes on more


def histograms(title: str, result: Result, method: str, model: ModelScores) -> dict[str, Any]:
    stored, found = result.stored, {}
    samples = {name: rows for name, rows in (("test", model.unseen), ("train", model.seen)) if len(rows)}
    events = {name: stored.scored(method, model.scores, rows) for name, rows in samples.items()}
    axes = {"tgt0": "target"} | {
        f"var{j}": name for j, name in enumerate(list(stored.inputs)[: _MOST_CANVASES // len(result)])
    }
    for key, name in axes.items():
        column = stored.column("target") if key == "tgt0" else stored.real(stored.inputs[name])
        for sample, rows in samples.items():
            own, titles = events[sample], (as_text(name), "prediction - target")
            if (has_value := ~np.isnan(column[rows])).any():
                plane = (values[has_value] for values in (column[rows], own.residual, own.weight))
                found[f"{title}{sample}_reg_{key}_rtgt0"] = filled_plane(titles, *plane)
    for sample, own in events.items():
        squares = np.square(own.residual)
        for name, kept in (("Deviation", squares >= 0), ("Dev_best90perc", squares <= np.quantile(squares, 0.9))):
            key = f"{title}{sample}_Quadr_{name}_target_0_"
            found[key] = filled(
                key, Histogram.of(squares[kept], own.weight[kept], BINS, *span(squares[kept])), np.float32
            )
    # The GUI counts the targets by this name.
    target, weight = stored.column("target")[model.unseen], events["test"].weight
    return found | {"target__Regression_target": filled("target", Histogram.of(target, weight, BINS, *span(target)))}
