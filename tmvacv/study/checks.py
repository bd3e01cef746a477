"""What a study will do, worked out and checked before anything trains."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tmvacv.engines.engine import WIDEST_INTEGER, check_memory, integer_columns, treats_integers
from tmvacv.errors import InputError, first_few, inside
from tmvacv.events.checks import COLUMNS, bulk_shares, squeezing_values
from tmvacv.events.table import Events
from tmvacv.methods.method import Method
from tmvacv.methods.space import Setting, Space
from tmvacv.models.tmva_xml.weight_file import internal_name
from tmvacv.options.bdt_rules import DEFAULTS as BDT_DEFAULTS
from tmvacv.splits.folds import Folds
from tmvacv.stats.metrics import REPORTED, AnyMetric, Builtin, parse_metric
from tmvacv.support import values
from tmvacv.support.values import Array
from tmvacv.training.plan import allows_pruning
from tmvacv.training.search import Search, count_trials

MOST_FITS = 1_000_000
_FEW_AT_WORKING_POINT = 10
# The smallest share of an input's range in which these transformations still tell its values apart, as measured.
_RESOLUTIONS = {"G": 3e-5, "U": 1e-6}


def method_spaces(methods: Mapping[str, Method], events: Events, search: Search, folds: Folds) -> dict[str, Space]:
    if not isinstance(methods, Mapping) or not methods:
        raise InputError(f"expected names with a method each, got {values.shown(methods)}", "methods")
    taken = dict.fromkeys([*COLUMNS, "classID", "className"], "a column of its own")
    for spectator in events.spectators:
        if (column := internal_name(spectator)) in taken:
            raise InputError(f'"{spectator}" would be the second "{column}" in scores.root; rename it', "spectators")
        taken[column] = "a spectator"
    # An option that needs more events than these fails in every fold.
    largest_training = np.unique(max((part.train for part in folds.parts), key=len))
    spaces: dict[str, Space] = {}
    for name, method in methods.items():
        with inside(f"methods.{name}"):
            if not isinstance(name, str) or not re.fullmatch(r"[A-Za-z]\w{0,63}", name, re.ASCII):
                raise InputError("the name becomes a folder and a branch; use letters, digits and _, a letter first")
            for column in (name, f"{name}_average"):
                if column in taken:
                    raise InputError(f'the output has "{column}" as {taken[column]}; choose another name')
                taken[column] = "another method"
            if (title := re.fullmatch(r"(\w+)_(best|fold\d+)", name)) and title[1] in methods:
                raise InputError(f"is what TMVA.root calls a member of {title[1]}; choose another name")
            if any(name.lower() == other.lower() for other in spaces):
                raise InputError("differs from another name only in letter case, which some file systems ignore")
            if not isinstance(method, Method):
                raise InputError(f"expected a method such as BDT(), got {values.shown(method)}")
            spaces[name] = Space(method, events, largest_training)
            _check_search(spaces[name], search)
    return spaces


def _check_search(space: Space, search: Search) -> None:
    count_trials(space, search)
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


def check_memory_of(spaces: Mapping[str, Space], events: Events, folds: Folds, refit: bool, limit: int) -> None:
    rows = folds.pool if refit or not folds.keeps_parts else max((part.train for part in folds.parts), key=len)
    for name, space in spaces.items():
        weight = events.weight[rows]
        with inside(f"methods.{name}"):
            count = np.count_nonzero(weight > 0 if space.negative_weights == "ignore" else weight)
            check_memory(space.setting(space.centre()), int(count), limit)


def check_metric_names(metrics: list[AnyMetric]) -> None:
    by_name: dict[str, AnyMetric] = {}
    for metric in metrics:
        if by_name.setdefault(metric.name, metric) != metric:
            raise InputError(f'two different metrics are called "{metric.name}"; rename one', "metrics")


def reported_metrics(asked: list[AnyMetric], events: Events, folds: Folds) -> tuple[list[AnyMetric], list[str]]:
    """The standard metrics that these events can resolve, and those `asked` for, with a warning if they cannot."""
    sets = [folds.pool] if folds.kind == "LeaveOneOut" else [part.validation for part in folds.parts[: max(folds.k, 5)]]
    sets += [folds.test] * bool(len(folds.test))

    def fewest(metric: AnyMetric) -> float:
        if not isinstance(metric, Builtin):
            return np.inf
        return min(metric.events_at_working_point(events.label[rows], events.weight[rows]) for rows in sets)

    standard = [metric for metric in map(parse_metric, REPORTED) if fewest(metric) >= _FEW_AT_WORKING_POINT]
    warnings = [
        f"{metric.name} rests on {fewest(metric):.1f} effective events in a fold or in the test set, so it comes "
        "out too good and its error is rough; choose a looser working point, or fewer folds"
        for metric in asked
        if fewest(metric) < _FEW_AT_WORKING_POINT
    ]
    return list({metric.name: metric for metric in standard + asked}.values()), list(dict.fromkeys(warnings))


def constant_inputs(events: Events, folds: Folds) -> list[str]:
    """The inputs that have one value in all training events of a member, in words."""
    found: dict[str, str] = {}
    for part in folds.members:
        x = events.x[part.train[events.weight[part.train] != 0]]
        for j in np.flatnonzero(x.min(axis=0) == x.max(axis=0)):
            name = events.variables[j].name
            found.setdefault(name, f'"{name}" is {x[0, j]:g} in all training events of {part.name}')
    return list(found.values())


def input_warnings(events: Events, spaces: Mapping[str, Space]) -> Iterator[str]:
    for sample in events.yields:
        for reason, count in sample.dropped.items():
            if not reason.startswith("fail"):  # failing a cut is what the user asked for
                remedy = "; Alt$(value, default) keeps them" if reason.startswith("lack") else ""
                yield f'sample "{sample.name}": dropped {count:,} of {sample.entries:,} entries that {reason}{remedy}'
        if not sample.count:
            yield f'sample "{sample.name}" has no events left'
    negative = int((events.weight < 0).sum())
    squeezing, shares = None, bulk_shares(events.x)
    for name, space in spaces.items():
        yield from (f"{name}: {warning}" for warning in space.warnings)
        setting = space.setting(space.centre())
        steps, whole = setting.steps, integer_columns(setting, events, np.arange(len(events)))
        as_real = [f'"{v.name}"' for j, v in enumerate(events.variables) if v.is_integer and j not in whole]
        if as_real and treats_integers(setting):
            yield (
                f"{name}: treats {', '.join(as_real)} as real, because TMVA cannot bin integers after a VarTransform, "
                f"or over a range of more than {WIDEST_INTEGER:,}"
            )
        if (
            space.method.type != "BDT"
            and steps
            and steps[0].letter == "N"
            and not {"G", "U"} & {s.letter for s in steps}
        ):
            squeezing = list(squeezing_values(events.x, events.variables)) if squeezing is None else squeezing
            if found := [text for index, text in squeezing if index in (steps[0].columns or [index])]:
                yield (
                    f"{name}: VarTransform=N squeezes {first_few(found)}, as a placeholder lies far from "
                    "the real values; use VarTransform=G, or an expression such as max(x,-1)"
                )
        yield from (f"{name}: {warning}" for warning in _unresolved_inputs(setting, events, shares, whole))
        if negative and space.negative_weights == "ignore" and space.method.negative_weights is None:
            yield (
                f"{name}: {space.method.type} cannot train on negative weights, so its training leaves out those "
                f"{negative:,} events; they still count in every figure"
            )


def _unresolved_inputs(setting: Setting, events: Events, shares: Array, integers: Sequence[int]) -> Iterator[str]:
    """TMVA's grids span an input's whole range, which a placeholder or a long tail may stretch."""
    options = {**BDT_DEFAULTS, **setting.options}
    cuts = options["nCuts"]
    has_grid = (setting.kind, setting.engine) == ("BDT", "tmva") and cuts > 0
    lost: dict[tuple[str, str], list[str]] = {}  # by the grid, and a further remedy
    for j, (variable, share) in enumerate(zip(events.variables, shares, strict=True)):
        letters = [step.letter for step in setting.steps if j in (step.columns or [j]) and step.letter != "N"]
        if letters:
            if share < _RESOLUTIONS.get(letters[0], 0):
                lost.setdefault((f"VarTransform={letters[0]}", ""), []).append(f'"{variable.name}"')
        elif (
            has_grid
            and j not in integers
            and share < 0.25 / (cuts + 1)
            and _percent_outside_one_step(events.x[:, j], cuts) < options["MinNodeSize"]  # no tree can cut them off
        ):
            lost.setdefault((f"TMVA's grid of {cuts} cuts", ", or engine: fast"), []).append(f'"{variable.name}"')
    for (grid, remedy), names in lost.items():
        yield (
            f"{grid} may not resolve {first_few(names)}, as a placeholder or a long tail stretches the range; "
            f"use an expression such as max(x,-1) or log(x){remedy}"
        )


def _percent_outside_one_step(column: Array, cuts: int) -> float:
    counts = np.histogram(column.astype(np.float64), cuts + 1)[0]
    return float(100 * (1 - counts.max() / len(column)))
