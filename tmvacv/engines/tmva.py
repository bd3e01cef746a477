"""Trains with TMVA itself, and steers around the places where it goes wrong without a word."""

from dataclasses import replace
from typing import Any

import numpy as np

from tmvacv._root import factory, session
from tmvacv.engines.engine import Engine, Training
from tmvacv.engines.set_aside import set_aside
from tmvacv.errors import InputError, RunError
from tmvacv.events.table import Events
from tmvacv.models.merging import rescaled_file
from tmvacv.models.tmva_xml.transformations import pin_reference_classes
from tmvacv.models.tmva_xml.weight_file import WeightFile
from tmvacv.options import others
from tmvacv.options.mlp_rules import UNREAD_TEST_EVENTS
from tmvacv.options.setting import Setting
from tmvacv.options.transforms import Step
from tmvacv.options.types import as_string
from tmvacv.support.memory import free_bytes
from tmvacv.support.values import Array
from tmvacv.tasks.regression import Regression
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.task import Task
from tmvacv.tasks.two_classes import TwoClasses

WIDEST_INTEGER = 20_000
# TMVA has more methods for these tasks, but their members cannot be merged into one file.
_MORE_TASKS = {"BDT": (SeveralClasses, Regression), "MLP": (SeveralClasses, Regression), "LD": (Regression,)}


class Tmva(Engine):
    name = "tmva"
    uses_root = True

    def __init__(self, kind: str) -> None:
        self.kind = kind
        self.tasks = (TwoClasses, *_MORE_TASKS.get(kind, ()))
        self.bins_integers = kind in ("BDT", "Likelihood")
        self.cuts_on_a_grid = kind == "BDT"
        self.needs_moderate_inputs = kind not in ("MLP", "SVM", "KNN")  # their options are in the inputs' units

    def start(self) -> None:
        session.compiled("factory.h")

    def fit(self, setting: Setting, training: Training) -> WeightFile:
        return _fit(setting, training)

    def integer_columns(self, setting: Setting, events: Events, rows: Array) -> tuple[int, ...]:
        """TMVA makes a bin for every whole number from the lowest to the highest value, after the transformation."""
        columns = super().integer_columns(setting, events, rows)
        transformed = {j for step in setting.steps for j in step.columns or columns}
        return tuple(j for j in columns if j not in transformed and np.ptp(events.x[rows, j]) <= WIDEST_INTEGER)


class TmvaSVM(Tmva):
    def memory(self, events: int) -> int:
        return int(6.1 * events**2)  # it holds the whole kernel matrix

    def check_memory(self, events: int, limit: int | None = None) -> None:
        needed, limit = self.memory(events), limit or free_bytes()
        if needed > limit:
            raise InputError(
                f"TMVA's SVM needs {needed / 1e9:.3g} GB to train on {events:,} events, and a worker has "
                f"{limit / 1e9:.3g} GB free; use engine: fast, which needs far less, or cut the events to about "
                f"{int(0.9 * events * (limit / needed) ** 0.5):,} in each training"
            )


ENGINES = [Tmva("BDT"), Tmva("MLP"), TmvaSVM("SVM"), *map(Tmva, others.KINDS)]


def _fit(setting: Setting, training: Training) -> WeightFile:
    options, label = dict(setting.options), training.label
    train, monitor = _monitored(training, sets_aside=_reads_test_set(setting))
    if setting.kind == "SVM":
        training = replace(training, weight=training.weight.copy())
        training.weight[train] /= _svm_cost_factor(label[train])
    if setting.kind == "MLP":
        options.setdefault("RandomSeed", training.seed)
    if setting.kind == "PDERS" and options.get("NEventsMin", 100) >= len(train):
        raise RunError(f"NEventsMin must be below the {len(train)} training events, or TMVA never finishes")
    file = WeightFile.parse(_run("train", setting.kind, options, training, train, monitor))
    if training.target is not None:
        return rescaled_file(file, *training.target_scale)
    if setting.kind == "BDT" and any(np.isinf(float(tree.attrib["boostWeight"])) for tree in file.weights):
        raise RunError(
            "one tree separates the training events perfectly, and AdaBoost gives it an infinite weight; "
            "check that no input gives the class away, or use BoostType=Grad"
        )
    if setting.kind in ("LD", "Fisher"):
        _centre_discriminant(file, training.x[train], label[train], training.weight[train])
    return file


def check_booking(setting: Setting, training: Training) -> None:
    """Let TMVA read the options, and train nothing."""
    _run("book", setting.kind, setting.options, training, *_monitored(training))


def fit_transformation(steps: tuple[Step, ...], x: Array, label: Array, weight: Array, task: Task) -> bytes:
    """The <Transformations> block for inputs called v0, v1, ..."""
    training = Training(x, np.arange(len(x)), label, weight, seed=1)
    if not isinstance(task, TwoClasses):
        # Every step is for all events, so they go in as one class. TMVA would take a target along unless told not to.
        training = replace(training, label=np.zeros_like(label), task=Regression(), target=np.arange(len(x)) % 2.0)
        steps = tuple(replace(step, columns=step.columns or tuple(range(x.shape[1]))) for step in steps)
    options = {"VarTransform": ",".join(map(str, steps))}
    return pin_reference_classes(_run("transform", "LD", options, training, *_monitored(training)), steps)


def _run(action: str, kind: str, options: dict[str, Any], training: Training, train: Array, monitor: Array) -> bytes:
    rows, task = np.concatenate([train, monitor]), training.task
    if "MinNodeSize" in options:
        options = options | {"MinNodeSize": f"{options['MinNodeSize']:.10f}".rstrip("0") + "0%"}
    truth = 1 - training.label if isinstance(task, TwoClasses) else training.truth  # the signal is TMVA's class 0
    # A user's names could be those that TMVA gives a meaning to.
    classes = [f"Class{label}" for label in task.classes.values()] if task.outputs else list(task.tmva_classes)
    events = training.table[training.rows[rows]], truth[rows], training.weight[rows]
    return factory.run(
        action,
        kind,
        as_string(options),
        task.analysis_type,
        classes,
        *events,
        len(monitor),
        training.seed,
        training.integers,
    )


def _reads_test_set(setting: Setting) -> bool:
    return setting.kind == "MLP" and (
        setting.options.get("ConvergenceTests", -1) > 0 or setting.options.get("SamplingImportance", 1) != 1
    )


def _monitored(training: Training, *, sets_aside: bool = False) -> tuple[Array, Array]:
    """The rows to train on, and those for the test set that a DataLoader insists on.

    Neither validation nor reserved events ever go there. If the training looks at that set it is
    cut from the training rows, and else it repeats a few of them.
    """
    weight, labels = training.weight, training.task.classes.values()
    rows = np.flatnonzero(weight)
    if sets_aside:
        aside = set_aside(training)
        return rows[~aside[rows]], np.flatnonzero(aside)
    classes, each = [rows[training.label[rows] == label] for label in labels], -(-UNREAD_TEST_EVENTS // len(labels))
    return rows, np.concatenate([in_class[weight[in_class] > 0][:each] for in_class in classes])


def _svm_cost_factor(label: Array) -> Array:
    """TMVA multiplies one class's cost by nS/nB, and picks the wrong class when signal is the larger."""
    ratio = (label == 1).sum() / (label == 0).sum()
    return np.where(label == (0 if ratio < 1 else 1), ratio, 1.0)


def _centre_discriminant(file: WeightFile, x: Array, label: Array, weight: Array) -> None:
    """Put the zero where the classes are equally likely: midway between their means, if they are balanced.

    TMVA's Fisher ignores the classes' totals, and the zero of its LD moves with the inputs' origin.
    """
    constant, *slopes = file.weights
    score = x @ np.array([float(slope.attrib["Value"]) for slope in slopes])
    totals = np.bincount(label, weight)
    means = np.bincount(label, weight * score) / totals
    within = np.average(np.square(score - means[label]), weights=weight)
    priors = np.log(totals[1] / totals[0]) * within / (means[1] - means[0])
    constant.set("Value", f"{priors - means.mean():.16e}")
