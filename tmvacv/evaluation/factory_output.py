"""The unbinned overtraining tests on the output file of any TMVA Factory."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib.recfunctions import structured_to_unstructured

from tmvacv.errors import InputError
from tmvacv.stats.overtraining import overtraining_tests
from tmvacv.stats.scored import Scored
from tmvacv.support.files import plain, was_closed
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.task import Task, output_branches
from tmvacv.tasks.two_classes import TWO_CLASSES, TwoClasses

_TARGET = re.compile(r"(.+)__Regression_target(_Id)?")


def overtraining(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Run the overtraining tests on each method's scores in TrainTree and TestTree, or on a regression's residuals.

    path: the output file of a TMVA Factory.

    Returns a dict. `methods` has the tests by the method's title, as in a summary; with its dataset in front if
    the file has several. `warnings` says what could not be tested.

    >>> tests = cv.overtraining("run/TMVA.root")["methods"]["bdt"]["overtraining"]
    >>> 0 < tests["signal"]["ks"]["pvalue"] <= 1
    True
    """
    import uproot

    methods: dict[str, Any] = {}
    warnings: list[str] = []
    try:
        with Path(path).open("rb") as stream, uproot.open(stream) as file:
            if not was_closed(file, stream):
                raise InputError(f'"{path}" is cut short or was never closed; copy it again, or call Close on it')
            # ROOT 5 wrote the trees at the top.
            folders = [key.rpartition("/")[0] for key in file.keys(cycle=False) if key.rpartition("/")[2] == "TestTree"]
            for name in dict.fromkeys(folders):
                for title, task, pair in _methods(file[name] if name else file, warnings):
                    key = f"{name}/{title}" if len(set(folders)) > 1 else title
                    methods[key] = {"overtraining": overtraining_tests(task, [pair], seed=0)}
    except InputError:
        raise
    except (OSError, ValueError, KeyError, uproot.DeserializationError) as error:
        raise InputError(f'cannot read "{path}" as a Factory\'s output: {str(error).splitlines()[0]}') from None
    if not methods:
        cause = "; ".join(warnings) or "it has no TestTree with a classifier's scores; call EvaluateAllMethods"
        raise InputError(f'nothing to test in "{path}": {cause}')
    return plain({"methods": methods, "warnings": warnings})


def _methods(folder: Any, warnings: list[str]) -> Iterator[tuple[str, Task, tuple[Scored, Scored]]]:
    """Each method's title, its task, and its training and test events."""
    trees = folder["TrainTree"], folder["TestTree"]
    if not trees[0].num_entries:
        warnings.append("the TrainTree is empty")
        return
    places = [key.split("/") for key in folder.keys(cycle=False, filter_classname="TDirectory*")]
    listed = (p[1] for p in places if len(p) == 2 and p[0].startswith("Method_") and p[0] != "Method_Cuts")
    names = [tree["className"].array(library="np") for tree in trees]
    classes = names[1][np.unique(trees[1]["classID"].array(library="np"), return_index=True)[1]].tolist()
    scores = {title: [_scores(tree, title, classes) for tree in trees] for title in dict.fromkeys(listed)}
    found = {
        title: (seen, unseen) for title, (seen, unseen) in scores.items() if seen is not None and unseen is not None
    }
    task = _task(folder, classes, any(seen.shape[1:] == (len(classes),) for seen, _ in found.values()))
    if isinstance(task, TwoClasses) and "Signal" not in classes:  # TMVA then takes the class that was added first
        warnings.append(f'no class is called Signal, so "{classes[0]}" counts as the signal')
    events = [_events(task, tree, own, classes) for tree, own in zip(trees, names, strict=True)]
    for title, (seen, unseen) in found.items():
        if seen.dtype.kind != "f" or seen.shape[1:] != ((len(task.outputs),) if task.outputs else ()):
            warnings.append(f"{title} does not have the outputs of {task.name}")
        elif not (np.isfinite(seen).all() and np.isfinite(unseen).all()):
            warnings.append(f"{title} has NaN scores")
        elif np.array_equal(np.sort(seen, axis=0), np.sort(unseen, axis=0)):
            warnings.append(f"{title} has the same scores in both trees, as TMVA::CrossValidation writes them")
        else:
            yield title, task, (replace(events[0], score=seen), replace(events[1], score=unseen))


def _scores(tree: Any, title: str, classes: list[str]) -> Array | None:
    """TMVA gives several outputs as the leaves of one branch, and tmvacv as a branch for each."""
    if title in tree:
        scores = tree[title].array(library="np")
        return structured_to_unstructured(scores) if scores.dtype.names else scores
    branches = output_branches(title, classes)
    return (
        np.column_stack([tree[b].array(library="np") for b in branches]) if all(b in tree for b in branches) else None
    )


def _task(folder: Any, classes: list[str], has_several_outputs: bool) -> Task:
    """Only the names of its histograms tell a regression's target."""
    names = [key.rpartition("/")[2] for key in folder.keys(cycle=False)]
    if any(name.endswith("_reg_tgt1_rtgt1") for name in names):
        raise InputError("the test needs one target, and the file has several")
    if target := next(filter(None, map(_TARGET.fullmatch, names)), None):
        return Regression(target[1])
    if has_several_outputs and len(classes) > 1:
        return SeveralClasses(classes)
    if len(classes) != 2:
        raise InputError(f"the scores are for two classes, and the file has {', '.join(classes)}")
    return TWO_CLASSES


def _events(task: Task, tree: Any, class_names: Array, classes: list[str]) -> Scored:
    """Without their scores."""
    weight, label = tree["weight"].array(library="np").astype(float), np.zeros(len(class_names), int)
    if isinstance(task, Regression):
        return Scored(np.empty(0), label, weight, target=tree[task.target].array(library="np").astype(float))
    for name, value in (task.classes if task.outputs else {"Signal" if "Signal" in classes else classes[0]: 1}).items():
        label[class_names == name] = value
    return Scored(np.empty(0), label, weight, classes=task.outputs)
