"""Lays the models' histograms, the inputs and the events out as a Factory's output."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from tmvacv.models.tmva_xml.weight_file import internal_name
from tmvacv.report.histograms import BINS, Histogram, as_text, filled, labelled_matrix, span
from tmvacv.report.tmvagui import regression, several_classes, two_classes
from tmvacv.run.result import Result
from tmvacv.run.scores import ModelScores
from tmvacv.support.files import TreeWriter, root_file
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TwoClasses

_HISTOGRAMS = {
    TwoClasses: two_classes.histograms,
    SeveralClasses: several_classes.histograms,
    Regression: regression.histograms,
}


def write_tmvagui_file(result: Result) -> None:
    """Each category is a dataset of its own."""
    with root_file(result.directory / "TMVA.root") as folder:
        for dataset, part in (result.categories or {"dataset": result}).items():
            _write_dataset(part, dataset, folder)


def _write_dataset(result: Result, dataset: str, folder: Callable[[str], Any]) -> None:
    stored, task = result.stored, result.task
    objects: dict[str, Any] = {}
    scores: dict[str, Array] = {}
    for method in result:
        # The other two GUIs open a window for each output or input of each model.
        for role in stored.roles(method) if isinstance(task, TwoClasses) else ["average"]:
            title = method if role == "average" else f"{method}_{role}"
            model = _comparable(result, method, role)
            objects[f"{dataset}/Method_{method}/{title}"] = _HISTOGRAMS[type(task)](
                f"MVA_{title}", result, method, model
            )
            if role == "average" or len(stored.test):
                scores |= task.columns(title, model.scores.astype(np.float32))
            if (method, role) == (result.ranking[0], "average"):
                rows = {f"{dataset}/TrainTree": model.seen, f"{dataset}/TestTree": model.unseen}
            del model  # before the next one is read
    if isinstance(task, Regression):
        scores["target"] = stored.column("target")
    names = _branch_names(result, taken={"classID", "className", "weight", "fold", *scores})
    objects |= _input_histograms(result, names, dataset)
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
    return ModelScores(stored.scores(method), model.unseen, stored.validated(method))  # nothing to compare with


def _branch_names(result: Result, taken: set[str]) -> list[str]:
    """TMVA's spelling of each variable and then of each spectator, made unique."""
    names = []
    for given in [*result.stored.inputs, *result.summary["events"]["spectators"]]:
        name = internal_name(given)
        while name in taken or name in names:
            name += "_"
        names.append(name)
    return names


def _input_histograms(result: Result, names: list[str], dataset: str) -> dict[str, Any]:
    stored, task, inputs, matrices = result.stored, result.task, {}, {}
    classes = {several_classes.gui_name(name): label for name, label in task.tmva_classes.items()}
    titles = [as_text(name) for name in stored.inputs]

    def add(name: str, title: str, column: Array, ending: str = "") -> None:
        ends = np.array([np.nanmin(column[stored.pool]), np.nanmax(column[stored.pool])])
        for class_name, label in classes.items():
            rows, weight = stored.pool_by_class[label]
            has_value = ~np.isnan(values := column[rows])
            histogram = Histogram.of(values[has_value], weight[has_value], BINS, *span(ends))
            inputs[f"{name}__{class_name}{ending}_Id"] = filled(title, histogram)

    for name, title, column in zip(names, titles, stored.inputs.values(), strict=False):
        add(name, title, stored.real(column))
    if isinstance(task, Regression):
        add("target", as_text(task.target), stored.column("target"), "_target")
    for class_name, label in classes.items():
        ending = class_name[0] if isinstance(task, TwoClasses) else class_name if task.outputs else ""
        title = f"Correlation Matrix ({class_name if task.outputs else class_name.lower()})"
        percent = np.nan_to_num(100 * stored.correlations(label)).round()
        matrices[f"CorrelationMatrix{ending}"] = labelled_matrix(title, percent, titles)
    return {f"{dataset}/InputVariables_Id": inputs, dataset: matrices}


def _tree_chunks(
    result: Result, trees: dict[str, Array], names: list[str], scores: dict[str, Array]
) -> Iterator[tuple[str, dict[str, Array]]]:
    """The columns of each tree, for one stretch of the events after another. `trees` has their rows, in order."""
    stored, classes = result.stored, result.task.tmva_classes
    class_names, class_ids = np.array(list(classes), "S"), np.argsort(list(classes.values())).astype(np.int32)
    spectators = [stored.column(name) for name in result.summary["events"]["spectators"].values()]
    others = dict(zip(names[len(stored.inputs) :], spectators, strict=True)) | {"weight": stored.column("weight")}
    for start, stop, inputs in stored.inputs.chunks():
        for tree, all_rows in trees.items():
            rows = all_rows[slice(*np.searchsorted(all_rows, [start, stop]))]
            class_id, local = class_ids[stored.column("label")[rows]], rows - start
            columns = {"classID": class_id, "className": class_names[class_id], "fold": stored.column("fold")[rows]}
            columns |= {name: column[local] for name, column in zip(names, inputs, strict=False)}
            yield tree, columns | {name: column[rows].astype(np.float32) for name, column in (others | scores).items()}
