"""What a study refuses before anything trains."""

import itertools
import re
from collections.abc import Mapping

import numpy as np

from tmvacv.errors import InputError, inside, suggest
from tmvacv.events.checks import fixed_columns
from tmvacv.events.table import Events
from tmvacv.events.variable import Variable, find_variable
from tmvacv.methods.combination import CombinationSpace, Parts
from tmvacv.methods.method import Method
from tmvacv.methods.space import Space
from tmvacv.models.tmva_xml.weight_file import internal_name
from tmvacv.options.ranges import described
from tmvacv.run.scores import average_branch
from tmvacv.splits.folds import Folds
from tmvacv.splits.view import View
from tmvacv.stats.metrics.custom import AnyMetric
from tmvacv.stats.metrics.registry import METRICS
from tmvacv.stats.metrics.significance import CutSignificance
from tmvacv.support import values
from tmvacv.tasks.task import Task
from tmvacv.training.pruning import allows_pruning
from tmvacv.training.samplers import count_trials
from tmvacv.training.search import Search

MOST_FITS = 1_000_000
_MOST_NETWORK_WEIGHTS = 20_000_000


def check_methods(methods: Mapping[str, Method], events: Events) -> None:
    """Their names, which become branches."""
    if not isinstance(methods, Mapping) or not methods:
        raise InputError(f"expected names with a method each, got {values.shown(methods)}", "methods")
    fixed = fixed_columns(events.task, events.further_columns)
    taken = dict.fromkeys([*fixed, "classID", "className"], "a column of its own")
    for spectator in events.spectators:
        if (column := internal_name(spectator)) in taken:
            raise InputError(f'"{spectator}" would be the second "{column}" in scores.root; rename it', "spectators")
        taken[column] = "a spectator"
    for index, (name, method) in enumerate(methods.items()):
        with inside(f"methods.{name}"):
            if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z]\w{0,63}", name, re.ASCII):
                raise InputError("the name becomes a folder and a branch; use letters, digits and _, a letter first")
            for column in [*events.task.branches(name), *events.task.branches(average_branch(name))]:
                if column in taken:
                    raise InputError(f'the output has "{column}" as {taken[column]}; choose another name')
                taken[column] = f"an output of {name}" if events.task.outputs else "another method"
            if (title := re.fullmatch(r"(\w+)_(best|fold\d+)", name)) and title[1] in methods:
                raise InputError(f"is what TMVA.root calls a member of {title[1]}; choose another name")
            if any(name.lower() == other.lower() for other in list(methods)[:index]):
                raise InputError("differs from another name only in letter case, which some file systems ignore")
            if not isinstance(method, Method):
                raise InputError(f"expected a method such as BDT(), got {values.shown(method)}")
    for name, method in methods.items():
        with inside(f"methods.{name}.of"):
            _check_combined(method.of, methods)


def _check_combined(names: list[str], methods: Mapping[str, Method]) -> None:
    for name in names:
        if name not in methods:
            raise InputError(f'"{name}" is no method of this study; {suggest(name, methods)}')
        if methods[name].of:
            raise InputError(f'"{name}" is a Combination itself; list only methods that are trained')


def method_variables(method: Method, events: Events) -> list[Variable]:
    """Those of the study that it may use, in its own order."""
    found = list(events.variables) if method.variables is None else []
    for text in method.variables or ():
        if (index := find_variable(text, events.variables)) is None:
            names = [variable.name for variable in events.variables]
            raise InputError(f'"{text}" is not in events.variables; {suggest(text, names)}', "variables")
        if events.variables[index] in found:
            raise InputError(f'has "{events.variables[index].name}" twice; remove one', "variables")
        found.append(events.variables[index])
    if not found:
        raise InputError("the list is empty; name at least one, or leave the key out", "variables")
    if method.select_variables > len(found):
        raise InputError(f"is {method.select_variables}, and there are only {len(found)} variables", "select_variables")
    return found


def method_space(method: Method, view: View, search: Search, average: str) -> Space:
    folds = view.folds
    # An option that needs more events than these fails in every fold.
    largest_training = np.flatnonzero(np.bincount(max((part.train for part in folds.parts), key=len)))
    figure_of_merit = search.target.name if isinstance(search.target, CutSignificance) else None
    space = Space(method, view.events, largest_training, figure_of_merit)
    count_trials(space, search)  # refuses a grid that is too large
    _check_scales(space, search)
    if is_by_margin := average == "margin" and len(folds.members) > 1:
        _check_margin(space, search)
    if is_by_margin or any(scale.is_merged for scale in space.scales):
        _check_merging(space, search, len(folds.members))
    if view.events.categories and len(space.native_scales) > 1:
        raise InputError("these choices give scores of different ranges, which categories cannot mix; give one value")
    if method.select_variables:
        _check_selection(space, view)
    return space


def combination_space(method: Method, view: View, parts: Parts, search: Search, average: str) -> Space:
    space = CombinationSpace(method, view, parts)
    _check_scales(space, search)
    if average == "margin" and len(view.folds.members) > 1:
        _check_margin(space, search)
    return space


def _check_selection(space: Space, view: View) -> None:
    options, wanted = space.method.options, space.method.select_variables
    with inside("select_variables"):
        if not view.folds.measures_each_part:
            raise InputError("cannot measure a variable's importance with LeaveOneOut; use KFold")
        for name in space.family.per_variable:
            if isinstance(options.get(name), tuple):
                remedy = "give one range for all" if name == "GammaList" else "remove it"
                raise InputError(f"cannot keep a {name} with a value for each variable; {remedy}")
        if "(" in str(described(options.get("VarTransform", ""))):
            raise InputError("cannot keep a VarTransform that names variables; transform all of them")
        if wanted is not True:
            space.for_events(view.with_variables(range(min(wanted, len(view.events.variables)))).events)


def _check_margin(space: Space, search: Search) -> None:
    family, corners = space.family, [setting.options for setting in space.corner_settings()]
    if not family.has_margin:
        raise InputError(
            f"the members of a {family.kind} make no one classifier, which average: margin needs; "
            "remove the method, or use average: mean"
        )
    for name, needed in family.needed_to_merge.items():
        if any(options.get(name, needed) != needed for options in corners):
            raise InputError(f"must be {needed} with average: margin, or the members make no one classifier", name)
    for name in family.shared_to_merge if search.select == "per_fold" else ():
        if len({options[name] for options in corners if name in options}) > 1:
            raise InputError("must be the same for all members with average: margin; give one value", name)


def _check_merging(space: Space, search: Search, members: int) -> None:
    """The average must be one forest or network."""
    shapes = space.network_shapes()
    if search.select == "per_fold" and len({(neuron, len(layers)) for neuron, layers in shapes}) > 1:
        raise InputError(
            "the members become one network, so they must share their NeuronType and their number of layers; "
            "with select: per_fold, give one value for each"
        )
    for _, layers in shapes:
        if (weights := members**2 * sum(a * b for a, b in itertools.pairwise(layers))) > _MOST_NETWORK_WEIGHTS:
            raise InputError(
                f"the average of {members} such networks is one with {weights:,} weights, and the limit is "
                f"{_MOST_NETWORK_WEIGHTS:,}; use fewer folds, repeats or neurons"
            )


def _check_scales(space: Space, search: Search) -> None:
    """The metric must have a meaning for the scores, and scores of different ranges must never be mixed."""
    for scale in space.scales:
        if not search.target.applies_to(scale):
            raise InputError(
                f"its score is a {scale.name}, which has no {search.target.name}; choose another search.metric"
            )
        if space.method.free_parameters and not scale.has_margin:
            raise InputError(f"AIC and BIC need a probability, and this score is a {scale.name}", "free_parameters")
    if search.nested and len(space.native_scales) > 1:
        raise InputError("these choices give scores of different ranges, which a nested search cannot mix")
    if search.select == "per_fold" and ("VarTransform" in space.axes or len(space.native_scales) > 1):
        raise InputError(
            "the members of an average must share their VarTransform and their score's range, "
            "so these cannot be tuned with select: per_fold"
        )


def check_search(search: Search, folds: Folds) -> None:
    if search.nested and not (folds.routes and folds.k >= 3):
        raise InputError("needs a KFold split with k of at least 3", "search.nested")
    if search.select == "per_fold" and not folds.keeps_parts:
        raise InputError(f"{folds.kind} ends in one model, so no fold can keep its own options", "search.select")
    if search.prune and not allows_pruning(folds):
        raise InputError("needs a KFold or Bootstrap split with at least 3 fits for each trial", "search.prune")


def check_memory(space: Space, view: View, refit: bool, limit: int) -> None:
    folds = view.folds
    rows = folds.pool if refit or not folds.keeps_parts else max((part.train for part in folds.parts), key=len)
    weight = view.events.training_weight[rows]
    space.engine.check_memory(
        int(np.count_nonzero(weight > 0 if space.negative_weights == "ignore" else weight)), limit
    )


def check_metrics(metrics: list[AnyMetric], task: Task, place: str) -> None:
    by_name: dict[str, AnyMetric] = {}
    for metric in metrics:
        if not isinstance(task, metric.tasks):
            fitting = ", ".join(kind.family for kind in METRICS if isinstance(task, kind.tasks))
            raise InputError(f"{metric.name} is not for {task.name}; choose from {fitting}", place)
        with inside(place):
            metric.check(task)
        if by_name.setdefault(metric.name, metric) != metric:
            raise InputError(f'two different metrics are called "{metric.name}"; rename one', place)
