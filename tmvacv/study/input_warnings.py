"""Warnings about the events and the inputs, before anything trains."""

import functools
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from tmvacv.engines.tmva import WIDEST_INTEGER
from tmvacv.errors import first_few
from tmvacv.events.columns import constant_columns, extremes
from tmvacv.events.placeholder import is_present
from tmvacv.events.table import Events
from tmvacv.methods.space import Space
from tmvacv.options.bdt_rules import DEFAULTS as BDT_DEFAULTS
from tmvacv.options.setting import Setting
from tmvacv.splits.view import View
from tmvacv.support.values import Array

# The smallest share of an input's range in which these transformations still tell its values apart, as measured.
_RESOLUTIONS = {"G": 3e-5, "U": 1e-6}


def input_warnings(view: View, methods: Mapping[str, tuple[Space, View]]) -> Iterator[str]:
    """Each method has its own view of some of the variables."""
    inputs_of = functools.cache(_Inputs)
    for name, (space, own) in methods.items():
        yield from (f"{name}: {warning}" for warning in [*space.warnings, *_for_method(space, inputs_of(own.events))])
    yield from _constant_inputs(view)


def transformed_forests(methods: Mapping[str, tuple[Space, View]]) -> Iterator[str]:
    """For a study whose forests are meant for an experiment's framework."""
    for name, (space, _) in methods.items():
        if space.family.only_cuts and any(setting.steps for setting in space.corner_settings()):
            yield (
                f"{name}: CMSSW and ATLAS's converter ignore a VarTransform without a word; remove it, or build N, G "
                "or U into the cuts with tmvacv export -o FILE.xml"
            )


def dropped_entries(events: Events) -> Iterator[str]:
    rows = "entries" if events.element is None else "elements"
    for sample in events.yields:
        for reason, count in sample.reasons.items():
            if not reason.is_loss:
                continue
            remedy = "; Alt$(value, default) keeps them" if reason.is_missing else ""
            remedy += ", and so does the key missing" if reason.role in ("variable", "spectator") else ""
            yield f'sample "{sample.name}": dropped {count:,} of {sample.entries:,} {rows} that {reason.text}{remedy}'
        if not sample.count:
            yield f'sample "{sample.name}" has no events left'


def _constant_inputs(view: View) -> Iterator[str]:
    events, found = view.events, dict[str, str]()
    for part in view.folds.members:
        rows = part.train[events.training_weight[part.train] != 0]
        for j in constant_columns(events.x, rows):
            name = events.variables[j].name
            found.setdefault(name, f'"{name}" is {events.x[rows[0], j]:g} in all training events of {part.name}')
    return (f"{text}, so that member cannot use it" for text in found.values())


class _Inputs:
    """The shapes of the inputs, worked out once for all methods."""

    def __init__(self, events: Events) -> None:
        self.events = events

    @functools.cached_property
    def placeholders(self) -> dict[int, list[str]]:
        """The columns with a repeated value, such as −999, so far out that the others take under half of the range."""
        found: dict[int, list[str]] = {}
        for index, variable in enumerate(self.events.variables):
            column = self.events.x[:, index].astype(np.float64)
            for end in (column.min(), column.max()):
                rest = column[column != end]
                count = len(column) - len(rest)
                if count > 1 and len(np.unique(rest[:: 1 + len(rest) // 1000])) > 10:
                    low, high = np.quantile(rest[:: 1 + len(rest) // 20_000], [0.01, 0.99])
                    if np.abs(rest - end).min() > high - low:
                        found.setdefault(index, []).append(f'"{variable.name}" ({end:g} in {count:,} events)')
        return found

    @functools.cached_property
    def bulk_shares(self) -> Array:
        """For each column, the share of its range that holds 95% of its distinct values; 1 if it has only a few."""
        shares, (low, high) = np.ones(len(self.events.variables)), extremes(self.events.x).astype(np.float64)
        for index, column in enumerate(self.events.x.T):
            distinct = np.unique(column[:: 1 + len(column) // 20_000]).astype(np.float64)
            if len(distinct) > 100:
                shares[index] = np.ptp(np.quantile(distinct, [0.025, 0.975])) / (high[index] - low[index])
        return shares


def _for_method(space: Space, inputs: _Inputs) -> Iterator[str]:
    events, method, setting = inputs.events, space.method, space.setting(space.centre())
    integers = space.engine.integer_columns(setting, events, np.arange(len(events)))
    as_real = [f'"{v.name}"' for j, v in enumerate(events.variables) if v.is_integer and j not in integers]
    if as_real and space.engine.bins_integers:
        yield (
            f"treats {', '.join(as_real)} as real, because TMVA cannot bin integers after a VarTransform, "
            f"or over a range of more than {WIDEST_INTEGER:,}"
        )
    letters = [step.letter for step in setting.steps]
    if not space.family.only_cuts and letters[:1] == ["N"] and not {"G", "U"} & set(letters):
        columns = setting.steps[0].columns or range(len(events.variables))
        if squeezed := [text for j in columns for text in inputs.placeholders.get(j, [])]:
            yield (
                f"VarTransform=N squeezes {first_few(squeezed)}, as a placeholder lies far from "
                "the real values; use VarTransform=G, or an expression such as max(x,-1)"
            )
    yield from _unresolved_inputs(setting, inputs, integers, cuts_on_a_grid=space.engine.cuts_on_a_grid)
    if setting.flatness:
        yield from _nothing_to_flatten(events, setting.flatness.spectator)
    negative = int((events.training_weight < 0).sum())
    if negative and space.negative_weights == "ignore" and method.negative_weights is None:
        yield (
            f"{method.type} cannot train on negative weights, so its training leaves out those "
            f"{negative:,} events; they still count in every figure"
        )


def _nothing_to_flatten(events: Events, spectator: str) -> Iterator[str]:
    background = events.spectators[spectator][events.label == 0]
    if len(np.unique(background[is_present(background, events.missing)])) < 2:
        yield f'uniform_in has no effect, as "{spectator}" is constant or missing in the background'


def _unresolved_inputs(
    setting: Setting, inputs: _Inputs, integers: Sequence[int], *, cuts_on_a_grid: bool
) -> Iterator[str]:
    """TMVA's grids span an input's whole range, which a placeholder or a long tail may stretch."""
    events, options = inputs.events, {**BDT_DEFAULTS, **setting.options}
    cuts = options["nCuts"]
    has_grid = cuts_on_a_grid and cuts > 0
    lost: dict[tuple[str, str], list[str]] = {}  # by the grid, and a further remedy
    for j, (variable, share) in enumerate(zip(events.variables, inputs.bulk_shares, strict=True)):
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
