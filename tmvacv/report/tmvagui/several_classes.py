"""What TMVAMultiClassGui draws of a model."""

import itertools
from typing import Any

import numpy as np

from tmvacv.report.histograms import BINS, Histogram, filled, graph, span
from tmvacv.run.result import Result
from tmvacv.run.scores import ModelScores
from tmvacv.stats.scales import SOFTMAX

_EFFICIENCIES = np.linspace(0, 1, 101)


def gui_name(name: str) -> str:
    """The GUI takes a class's name from what follows the last _ in a histogram's name."""
    return name.replace("_", "-")


def histograms(title: str, result: Result, method: str, model: ModelScores) -> dict[str, Any]:
    names, found = [gui_name(name) for name in result.task.outputs], {}
    scores = model.scores
    if result[method].summary["score"] != SOFTMAX.name:  # its axis always runs from 0 to 1
        low, high = span(scores[np.concatenate([model.seen, model.unseen])])
        scores = (scores - low) / (high - low)
    for sample, rows in (("Test", model.unseen), ("Train", model.seen)):
        if not len(rows):
            continue
        events = result.stored.scored(method, scores, rows)
        for (output, output_name), (label, name) in itertools.product(enumerate(names), repeat=2):
            in_class, key = events.in_class[label], f"{title}_{sample}_{output_name}_prob_for_{name}"
            found[key] = filled(key, Histogram.of(events.score[in_class, output], events.weight[in_class], BINS, 0, 1))
            if sample == "Test":
                curve = f"rejBvsS_{name}" if output == label else f"1v1rejBvsS_{output_name}_vs_{name}"
                two, _ = events.against(output, None if output == label else label)
                key = f"{title}_Test_{curve}"
                found[key] = graph(key, _EFFICIENCIES, 1 - two.curve.background_at(_EFFICIENCIES))
    return found
