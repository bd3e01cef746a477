"""A method's options for given events: what there is to search, and what each point of it trains."""

import copy
import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from tmvacv.errors import InputError, inside
from tmvacv.events.table import Events
from tmvacv.methods.fast import STAGED, UNTUNABLE, check_fast, check_fast_search, fast_caveat
from tmvacv.methods.method import Method
from tmvacv.methods.options import as_string
from tmvacv.methods.ranges import Choice, Range, Tunable, described, middle
from tmvacv.methods.transforms import Step, parse_steps
from tmvacv.stats.scales import SCALES, Scale

# A value for each axis that matters. One element of a list is an axis such as "GammaList[2]".
Point = dict[str, Any]
Pick = Callable[[str, Tunable], Any]


@dataclass(frozen=True)
class Setting:
    """Everything about a classifier that decides its training. `options` has no VarTransform."""

    kind: str
    engine: str
    options: dict[str, Any]
    steps: tuple[Step, ...]
    negative_weights: str
    scale: Scale

    @property
    def parameters(self) -> dict[str, Any]:
        """TMVA's options, as the summary gives them."""
        chain = {"VarTransform": ",".join(map(str, self.steps))} if self.steps else {}
        return {name: described(value) for name, value in self.options.items()} | chain


class Space:
    def __init__(self, method: Method, events: Events) -> None:
        self.method = method
        self._family = family = method.family
        self._variables = [variable.name for variable in events.variables]
        self._balance = events.balance
        self.negative_weights = method.negative_weights or family.negative_weights
        count = len(self._variables)
        supplied = dict(family.defaults) | dict(family.ranges(method.options, count) if method.tune else {})
        if method.engine == "fast":
            check_fast_search(method.options)
            supplied.pop(UNTUNABLE, None)
        options = {name: family.option(name)[1].check(value) for name, value in supplied.items()}
        options |= method.options
        family.check(options, count)
        if isinstance(options.get("GammaList"), Range):
            options["GammaList"] = (options["GammaList"],) * count
        # The order steers the search and enters the fits' keys, so it must not be the user's.
        # Switches come first, because they decide which of the others are drawn.
        order = [*family.switches, *family.declared(), *sorted(options)]
        self._options = {name: options[name] for name in order if name in options}
        self.warnings: list[str] = []
        self._drop_idle_options()
        self.axes: dict[str, Tunable] = {
            axis: value for name in self._options for axis, value in self._parts(name) if isinstance(value, Tunable)
        }
        corners = [self.setting(point) for point in self._corners()]
        self.scales = {setting.scale for setting in corners}
        caveats = [family.caveat] + [fast_caveat] * (method.engine == "fast")
        self.warnings += dict.fromkeys(filter(None, (caveat(own.options) for own in corners for caveat in caveats)))

    def _parts(self, name: str) -> list[tuple[str, Any]]:
        value = self._options[name]
        if isinstance(value, tuple):
            return [(f"{name}[{index}]", item) for index, item in enumerate(value)]
        return [(name, value)]

    def _switchings(self) -> Iterator[dict[str, Any]]:
        settings = [self._options.get(name, default) for name, default in self._family.switches.items()]
        for combination in itertools.product(*(s.choices if isinstance(s, Choice) else [s] for s in settings)):
            yield dict(zip(self._family.switches, combination, strict=True))

    def _drop_idle_options(self) -> None:
        switchings = list(self._switchings())
        for name in [n for n in self._options if not any(self._family.matters(n, s) for s in switchings)]:
            if name in self.method.options:
                problem = f"has no effect with {as_string(switchings[0]).replace(':', ', ')}"
                if any(isinstance(value, Tunable) for _, value in self._parts(name)):
                    raise InputError(f"{problem}, so it cannot be tuned", name)
                self.warnings.append(f"{name} {problem}")
            del self._options[name]

    def _corners(self) -> Iterator[Point]:
        """Points that between them take every choice and range end, so that a wrong one is refused before training."""
        choices = [
            {axis: choice}
            for axis, tunable in self.axes.items()
            for choice in (tunable.choices if isinstance(tunable, Choice) else (tunable.low, tunable.high))
        ]
        for forced in [*self._switchings(), *choices]:
            yield self.draw(lambda axis, tunable, forced=forced: forced.get(axis, middle(tunable)))  # type: ignore[misc]

    def draw(self, pick: Pick) -> Point:
        """Ask `pick` for the value of each axis that matters, given those picked before it."""
        point: Point = {}
        self._walk(lambda axis, tunable: point.setdefault(axis, pick(axis, tunable)))
        return point

    def _walk(self, pick: Pick) -> dict[str, Any]:
        chosen: dict[str, Any] = {}
        for name, value in self._options.items():
            switches = {key: chosen.get(key, default) for key, default in self._family.switches.items()}
            if self._family.matters(name, switches):
                parts = tuple(pick(a, item) if isinstance(item, Tunable) else item for a, item in self._parts(name))
                chosen[name] = parts if isinstance(value, tuple) else parts[0]
        return chosen

    def can_pass(self, axis: str, upper: bool) -> bool:
        """Whether the option allows values beyond one end of its range."""
        span = self.axes[axis]
        assert isinstance(span, Range)
        step = 1 if isinstance(span.low, int) else 1e-9 * (span.high - span.low)
        try:
            name = axis if axis in self._options else axis.rpartition("[")[0]
            self._family.option(name)[1].convert(span.high + step if upper else span.low - step)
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
        if self.method.engine == "fast" or self.method.type not in STAGED:
            return None
        try:
            check_fast_search(self.method.options)
            for point in self._corners():
                check_fast(self.method.type, self.setting(point).options)
        except InputError as refusal:
            return f"engine: fast would refuse {refusal.place}"
        return "engine: fast takes these options, and trains many times as fast"

    def centre(self) -> Point:
        return self.draw(lambda _, tunable: middle(tunable))

    def setting(self, point: Point) -> Setting:
        options = self._family.finish(self._walk(lambda axis, _: point[axis]), len(self._variables), self._balance)
        with inside("VarTransform"):
            steps = parse_steps(options.pop("VarTransform", "None"), self._variables)
        if self.method.engine == "fast":
            check_fast(self.method.type, options)
        scale = SCALES[self.method.score or self._family.scale(options, self._balance)]
        return Setting(self.method.type, self.method.engine, options, steps, self.negative_weights, scale)

    def describe(self) -> dict[str, Any]:
        """The method as a study file writes it, with our defaults and the ranges of `tune` filled in."""
        filled = {name: described(value) for name, value in self._options.items()}
        return self.method.describe() | {"negative_weights": self.negative_weights} | filled

    def described_axes(self) -> dict[str, Any]:
        return {axis: described(tunable) for axis, tunable in self.axes.items()}
