"""The unbinned overtraining tests on the output file of any TMVA Factory."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from tmvacv.errors import InputError
from tmvacv.stats.overtraining import overtraining_tests
from tmvacv.stats.scored import Scored
from tmvacv.support.files import plain, was_closed
from tmvacv.tasks.two_classes import TWO_CLASSES


def overtraining(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Run the overtraining tests on each classifier's scores in TrainTree and TestTree.

    path: the output file of a TMVA Factory.

    Returns a dict. `methods` has the tests by the classifier's title, as in a summary; with its dataset in front if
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
                for title, pair in _classifiers(file[name] if name else file, warnings):
                    key = f"{name}/{title}" if len(set(folders)) > 1 else title
                    methods[key] = {"overtraining": overtraining_tests(TWO_CLASSES, [pair], seed=0)}
    except InputError:
        raise
    except (OSError, ValueError, KeyError, uproot.DeserializationError) as error:
        raise InputError(f'cannot read "{path}" as a Factory\'s output: {str(error).splitlines()[0]}') from None
    if not methods:
        cause = "; ".join(warnings) or "it has no TestTree with a classifier's scores; call EvaluateAllMethods"
        raise InputError(f'nothing to test in "{path}": {cause}')
    return plain({"methods": methods, "warnings": warnings})


def _classifiers(folder: Any, warnings: list[str]) -> Iterator[tuple[str, tuple[Scored, Scored]]]:
    train, test = folder["TrainTree"], folder["TestTree"]
    if not train.num_entries:
        warnings.append("the TrainTree is empty")
        return
    names = [tree["className"].array(library="np") for tree in (train, test)]
    if len(classes := sorted(set(names[1]))) != 2:
        raise InputError(f"the test needs two classes, and the file has {', '.join(classes)}")
    signal = "Signal"
    if signal not in classes:  # TMVA then takes the class that was added first
        signal = names[1][test["classID"].array(library="np").argmin()]
        warnings.append(f'no class is called Signal, so "{signal}" counts as the signal')
    places = [key.split("/") for key in folder.keys(cycle=False, filter_classname="TDirectory*")]
    titles = [
        place[1] for place in places if len(place) == 2 and place[0].startswith("Method_") and place[0] != "Method_Cuts"
    ]
    for title in dict.fromkeys(title for title in titles if title in test and title in train):
        seen, unseen = (
            Scored(
                tree[title].array(library="np"),
                (class_names == signal).astype(int),
                tree["weight"].array(library="np").astype(float),
            )
            for tree, class_names in zip((train, test), names, strict=True)
        )
        if seen.score.dtype.kind != "f" or seen.score.ndim != 1:
            warnings.append(f"{title} is not a two-class classifier")
        elif not (np.isfinite(seen.score).all() and np.isfinite(unseen.score).all()):
            warnings.append(f"{title} has NaN scores")
        elif np.array_equal(np.sort(seen.score), np.sort(unseen.score)):
            warnings.append(f"{title} has the same scores in both trees, as TMVA::CrossValidation writes them")
        else:
            yield title, (seen, unseen)
