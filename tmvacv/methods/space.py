"""A method's options for given events: what there is to search, and what each point of it trains."""

import copy
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any, TypeVar

import numpy as np

from tmvacv.engines.fast import FastEngine
from tmvacv.engines.registry import ENGINES, engines_for, find_engine
from tmvacv.errors import InputError, inside, suggest
from tmvacv.events.table import Events
from tmvacv.events.variable import find_variable, parse_variables
from tmvacv.methods.method import Method
from tmvacv.options.mlp import Network, hidden_layers
from tmvacv.options.ranges import Choice, Range, Tunable, described, inner_landmarks, landmarks, middle
from tmvacv.options.rules import Caveat, Choices, Condition, Facts, Fault, Idle, Pick, parts
from tmvacv.options.setting import Flatness, Setting
from tmvacv.options.transforms import parse_steps
from tmvacv.stats.scales import SCALES, SOFTMAX, TARGET, Scale
from tmvacv.support.values import Array
from tmvacv.tasks.several_classes import SeveralClasses
from tmvacv.tasks.two_classes import TwoClasses

# A value for each axis that matters. One element of a list is an axis such as "GammaList[2]".
Point = dict[str, Any]
T = TypeVar("T")


class Space:
    """rows: the events of one training. Without them no option is refused for needing more events.

    figure_of_merit: as in Facts.
    scales: those that the settings declare. native_scales: the same without the user's `score`.
    """

    def __init__(
        self, method: Method, events: Events, rows: Array | None = None, figure_of_merit: str | None = None
    ) -> None:
        self.method = method
        self.family = family = method.family
        self.engine = find_engine(method.type, method.engine)
        self._task, self._has_categories = events.task, bool(events.categories)
        # Of several classes, any engine can learn one against the rest.
        if not isinstance(self._task, (*self.engine.tasks, SeveralClasses)):
            able = dict.fromkeys(engine.kind for engine in ENGINES if isinstance(self._task, engine.tasks))
            raise InputError(
                f"{method.type} is not for {self._task.name} with engine: {method.engine}; "
                f"the types that can do it are {', '.join(able)}"
            )
        self._rows, self._flatness = rows, self._checked_flatness(events)
        self._variables = [variable.name for variable in events.variables]
        self.negative_weights = method.negative_weights or family.negative_weights
        used = events.training_weight > 0 if self.negative_weights == "ignore" else events.training_weight != 0
        sizes = [sys.maxsize] if rows is None else np.bincount(events.label[rows[used[rows]]]).tolist()
        self._facts = Facts(
            variables=len(self._variables),
            class_sizes=tuple(sizes),
            balance=events.balance,
            negative_weights=self.negative_weights == "keep" and bool((events.training_weight < 0).any()),
            fast=isinstance(self.engine, FastEngine),
            score=method.score,
            task=self._task,
            is_flat=bool(self._flatness),
            figure_of_merit=figure_of_merit,
        )
        self._options = self._filled_in()
        if self._flatness and self._options["BoostType"] != "Grad":
            raise InputError("needs BoostType: Grad", "uniform_in")
        self._defaults = family.tmva_defaults()
        rules = family.rules(list(self._options))
        self._idle: dict[str, list[Idle]] = {}
        for rule in rules:
            if isinstance(rule, Idle):
                for name in rule.names.split():
                    self._idle.setdefault(name, []).append(rule)
        self.warnings = list(method.warnings)
        self.axes: dict[str, Tunable] = {}
        self._find_axes()
        for point in self._corners():
            self.setting(point)
        self._faults = [rule for rule in rules if isinstance(rule, Fault)]
        self._check_faults()
        for rule in rules:
            if isinstance(rule, Caveat) and (found := self._where(rule.when)):
                self.warnings.append(found.filled(rule.text))
        if self._flatness and self.axes:
            self.warnings.append(
                "a search prefers options that are flat only on the training events, as they separate better; "
                "check the sculpting, and give fixed options if it is too large"
            )
        self.native_scales = {scale for _, scale in self._cases(self._native_scale)}
        self.scales = {self._declared(scale) for scale in self.native_scales}

    def for_events(self, events: Events) -> "Space":
        """For the same events with other variables."""
        return Space(self.method, events, self._rows, self._facts.figure_of_merit)

    def _checked_flatness(self, events: Events) -> Flatness | None:
        """With the spectator under its name."""
        if not (given := self.method.flatness):
            return None
        with inside("uniform_in"):
            if not isinstance(self._task, TwoClasses):
                raise InputError(f"is for two classes, and not for {self._task.name}")
            if not self.engine.flattens:
                raise InputError("needs type: BDT and engine: fast")
            spectators = parse_variables(events.source["spectators"], "spectators")
            if (index := find_variable(given.spectator, spectators)) is None:
                remedy = f", or correct it; {suggest(given.spectator, events.spectators)}" if spectators else ""
                raise InputError(f'"{given.spectator}" is no spectator; add it to events.spectators{remedy}')
        return given._replace(spectator=spectators[index].name)

    def _supplied(self, facts: Facts) -> dict[str, Any]:
        """Our defaults, and the ranges of `tune`."""
        given = self.method.options
        return {
            **self.family.defaults_for(given, facts),
            **(self.family.ranges(given, facts) if self.method.tune else {}),
        }

    def _filled_in(self) -> dict[str, Any]:
        method, family, count = self.method, self.family, len(self._variables)
        supplied = self._supplied(self._facts)
        self.engine.check_search(method.options)
        supplied = {name: value for name, value in supplied.items() if name not in self.engine.untunable}
        options = {name: family.option(name)[1].check(value) for name, value in supplied.items()}
        options |= method.options
        family.check(options, count)
        if isinstance(options.get("GammaList"), Range):
            options["GammaList"] = (options["GammaList"],) * count
        # The order steers the search and enters the fits' keys, so it must not be the user's.
        order = [*family.switches, *family.declared(), *sorted(options)]
        return {name: options[name] for name in order if name in options}

    def _choices(self, pick: Pick) -> Choices:
        return Choices(self._options, self._defaults, self._idle, self._facts, pick)

    def _cases(
        self, ask: Callable[[Choices], T], values: Callable[[Tunable], list[Any]] = landmarks
    ) -> Iterator[tuple[Point, T]]:
        """The answer for each combination of the tuned options that `ask` reads, with that combination."""

        def branches(point: Point) -> Iterator[tuple[Point, T]]:
            unset: dict[str, Tunable] = {}

            def pick(axis: str, tunable: Tunable) -> Any:
                return point[axis] if axis in point else middle(unset.setdefault(axis, tunable))

            answer = ask(self._choices(pick))
            if not unset:
                yield point, answer
                return
            axis, tunable = next(iter(unset.items()))
            for value in values(tunable):
                yield from branches(point | {axis: value})

        return branches({})

    def _find_axes(self) -> None:
        """The tuned options that can have an effect become axes. Those that never have one earn a warning."""
        idle: dict[tuple[str, bool], list[str]] = {}
        for name, value in list(self._options.items()):
            tuned = {axis: item for axis, item in parts(name, value) if isinstance(item, Tunable)}
            cases = list(self._cases(lambda choices, name=name: choices.idle(name)))  # type: ignore[misc]
            rules = [rule for _, rule in cases if rule]
            if len(rules) < len(cases):
                self.axes |= tuned
                continue
            why = self._at(cases[0][0]).filled(rules[0].why)
            if all(rule.left_out for rule in rules):
                del self._options[name]
                if name not in self.method.options:
                    continue
                if tuned:
                    raise InputError(f"has no effect {why}, so it cannot be tuned", name)
            elif not tuned and all(self._goes_without_saying(name, rule) for rule in rules):
                continue
            idle.setdefault((why, bool(tuned)), []).append(name)
        for (why, was_tuned), (*others, last) in idle.items():
            subject, verb = (f"{', '.join(others)} and {last} have", "they are") if others else (f"{last} has", "it is")
            self.warnings.append(f"{subject} no effect {why}" + (f", so {verb} not tuned" if was_tuned else ""))

    def _goes_without_saying(self, name: str, rule: Idle) -> bool:
        return rule.silent or self._options[name] == (self._defaults.get(name) if rule.as_if is None else rule.as_if)

    def _where(self, holds: Condition, values: Callable[[Tunable], list[Any]] = landmarks) -> Choices | None:
        """The first combination of the tuned options at which the condition holds."""
        return next((self._at(point) for point, answer in self._cases(holds, values) if answer), None)

    def _first_fault(self, choices: Choices) -> Fault | None:
        return next((fault for fault in self._faults if fault.when(choices)), None)

    def _check_faults(self) -> None:
        """A search goes on past failed trials, so a fault that only some of them meet is a warning."""
        for fault in self._faults:
            if found := self._where(fault.when):
                # A search hardly ever draws the exact end of a continuous range.
                hangs = fault.hangs and self._where(fault.when, inner_landmarks)
                if hangs or all(answer for _, answer in self._cases(self._first_fault)):
                    raise InputError(found.filled(fault.problem), fault.name)
                self.warnings.append(f"some trials may fail on {fault.name}: {found.filled(fault.problem)}")

    def _native_scale(self, choices: Choices) -> Scale:
        if self._facts.is_regression:
            return TARGET
        if self._facts.has_several_classes and SeveralClasses in self.engine.tasks and self.family.has_softmax(choices):
            return SOFTMAX
        return SCALES[self.family.scale(choices)]

    def _declared(self, native: Scale) -> Scale:
        if self.method.score and native.is_merged:
            raise InputError("is for a classifier of two classes; remove the key", "score")
        declared = SCALES[self.method.score or native.name]
        if native.bounded and declared.threshold not in (None, native.threshold):
            raise InputError(
                f'is "{declared.name}", but this classifier\'s score is "{native.name}"; remove the key', "score"
            )
        return declared

    def _at(self, point: Point) -> Choices:
        """With the middle of each axis that the point lacks."""
        return self._choices(lambda axis, tunable: point.get(axis, middle(tunable)))

    def _corners(self) -> Iterator[Point]:
        """Points that take every choice and range end, with every setting of the switches that gives it an effect."""
        yield self.centre()
        for axis, tunable in self.axes.items():

            def deciders(choices: Choices, name: str = self._option_of(axis)) -> object:
                return [choices[switch] for switch in self.family.switches], choices.idle(name)

            for case, _ in self._cases(deciders):
                yield from (self._completed(case | {axis: value}) for value in landmarks(tunable))

    def _completed(self, start: Point) -> Point:
        return self.draw(lambda axis, tunable: start.get(axis, middle(tunable)))

    def _option_of(self, axis: str) -> str:
        return axis if axis in self._options else axis.rpartition("[")[0]

    def draw(self, pick: Pick) -> Point:
        """Ask `pick` once for the value of each axis that matters, given those picked before it."""
        point: Point = {}

        def once(axis: str, tunable: Tunable) -> Any:
            if axis not in point:
                point[axis] = pick(axis, tunable)
            return point[axis]

        self._choices(once).for_training()
        return point

    def can_pass(self, axis: str, upper: bool) -> bool:
        """Whether the option allows values beyond one end of its range."""
        span = self.axes[axis]
        assert isinstance(span, Range)
        step = 1 if isinstance(span.low, int) else 1e-9 * (span.high - span.low)
        try:
            self.family.option(self._option_of(axis))[1].convert(span.high + step if upper else span.low - step)
        except InputError:
            return False
        return not (upper and axis == "UseNvars" and span.high >= len(self._variables))

    def fixing(self, name: str, value: Any) -> "Space":
        """The space that is left once an option has this value."""
        rest = copy.copy(self)
        rest._options = self._options | {name: value}
        rest.axes = {axis: tunable for axis, tunable in self.axes.items() if axis != name}
        return rest

    def engine_hint(self) -> str | None:
        """For a method on the tmva engine that has a fast one: whether that would take these options."""
        fast = engines_for(self.method.type).get(FastEngine.name)
        if fast is None or self.engine is fast:
            return None
        try:
            fast.check_search(self.method.options)
            for point in self._corners():
                fast.check(self._with_effect(self.setting(point).options, point))
        except InputError as refusal:
            return f"engine: fast would refuse {refusal.place}"
        return "engine: fast takes these options, and trains many times as fast; its scores need their own cuts"

    def corner_settings(self) -> list[Setting]:
        """Between them they take every choice, and both ends of every range."""
        return [self.setting(point) for point in self._corners()]

    def network_shapes(self) -> set[tuple[str, tuple[int, ...]]]:
        """For an MLP, the NeuronType and the hidden layers at the corners of the space."""
        if not isinstance(self.family, Network):
            return set()
        corners = (setting.options for setting in self.corner_settings())
        return {(o.get("NeuronType", "sigmoid"), tuple(hidden_layers(o, len(self._variables)))) for o in corners}

    def centre(self) -> Point:
        return self._completed({})

    def for_tmva_to_check(self) -> list[Setting]:
        """Settings that take every choice between them, if they have options that only TMVA can judge."""
        chosen = [
            {axis: value} for axis, item in self.axes.items() if isinstance(item, Choice) for value in item.choices[1:]
        ]
        points = (self._completed(start) for start in [{}, *chosen])
        settings = (self.setting(point) for point in points if not self._first_fault(self._at(point)))
        return [setting for setting in settings if not self.family.checks_all(setting.options)]

    def setting(self, point: Point) -> Setting:
        choices = self._choices(lambda axis, _: point[axis])
        options = self.family.finish(choices.for_training(), len(self._variables), self._facts.balance)
        with inside("VarTransform"):
            steps = parse_steps(options.pop("VarTransform", "None"), self._variables, self._task)
        self.engine.check(self._with_effect(options, point))
        scale = SCALES[self.method.score] if self.method.score else self._native_scale(choices)
        return Setting(
            self.method.type, self.method.engine, options, steps, self.negative_weights, scale, self._flatness
        )

    def _with_effect(self, options: dict[str, Any], point: Point) -> dict[str, Any]:
        choices = self._at(point)
        return {name: value for name, value in options.items() if not choices.idle(name)}

    def trainable(self, point: Point) -> Setting:
        """The setting, unless TMVA would hang, crash or give no usable score with it."""
        choices = self._at(point)
        if fault := self._first_fault(choices):
            raise InputError(choices.filled(fault.problem), fault.name)
        return self.setting(point)

    def describe(self) -> dict[str, Any]:
        """The method as a study file writes it, with our defaults and the ranges of `tune` filled in."""
        filled = {name: described(value) for name, value in self._options.items()}
        if self.method.select_variables or self._has_categories:
            # The number of variables is not settled, so what follows from it stays open.
            here, other = (self._supplied(replace(self._facts, variables=count)) for count in (2, 3))
            unsettled = {"GammaList", *(name for name in here if here[name] != other[name])}
            filled = {name: value for name, value in filled.items() if name not in unsettled}
        return self.method.describe() | {"negative_weights": self.negative_weights} | filled

    def described_axes(self) -> dict[str, Any]:
        return {axis: described(tunable) for axis, tunable in self.axes.items()}
