"""Writes a model as one C++11 header that needs only the standard library."""

import math
import textwrap
from pathlib import Path

import numpy as np

from tmvacv.deploy.cpp.namespaces import check_namespace
from tmvacv.errors import InputError
from tmvacv.models.model import Model
from tmvacv.models.scorers.compiling import Mean, ThroughReader
from tmvacv.models.scorers.forest import Forest
from tmvacv.models.scorers.network import Network
from tmvacv.models.scorers.support_vectors import Gaussian, Machine
from tmvacv.models.scorers.transformations import Chain, Flatten, Function, Normalise
from tmvacv.support.values import Array

_TYPES = {"float32": "float", "float64": "double", "int32": "int"}


def cpp_header(model: Model, namespace: str = "model") -> str:
    """The source of `namespace::score(x)`, or `namespace::score(x, event_id)` for a routed model."""
    check_namespace(namespace)
    source = _Source()
    calls = {fold: source.score(function) for fold, function in model.functions.items()}
    if model.folds is None:
        entry = _PLAIN.format(call=calls[-1])
    else:
        cases = "".join(f"   case {fold}: return detail::{call}(x);\n" for fold, call in calls.items())
        entry = _ROUTED.format(k=model.folds, cases=cases)
        if model.routes_by_id:
            entry += _BY_ID
    return _HEADER.format(
        namespace=namespace,
        count=len(model.variables),
        variables="".join(f"   {_string(text)},\n" for text in model.variables),
        runtime=Path(__file__).with_name("runtime.h").read_text(encoding="utf-8"),
        functions="".join(f"inline {kind} {name}{text}\n" for (kind, text), name in source.functions.items()),
        entry=entry,
    )


class _Source:
    """C++ functions by their text, so that what the members of a routed model share is written once."""

    def __init__(self) -> None:
        self.functions: dict[tuple[str, str], str] = {}

    def _define(self, kind: str, stem: str, parameters: str, lines: list[str]) -> str:
        text = f"({parameters})\n{{\n{textwrap.indent(chr(10).join(lines), '   ')}\n}}\n"
        return self.functions.setdefault((kind, text), f"{stem}_{len(self.functions)}")

    def _table(self, array: Array) -> str:
        """An expression for a pointer to the values. A static in an inline function exists once in a program."""
        kind, items = _TYPES[array.dtype.name], list(map(_number, array.ravel())) or ["0"] * math.prod(array.shape[1:])
        rows = ["   " + ", ".join(items[start : start + 8]) + "," for start in range(0, len(items), 8)]
        return (
            self._define(
                f"const {kind} *", "table", "", [f"static const {kind} values[] = {{", *rows, "};", "return values;"]
            )
            + "()"
        )

    def score(self, function: Function) -> str:
        """The name of a C++ function of the inputs."""
        return self._define("double", "part", "const float *x", self._body(function))

    def _body(self, function: Function) -> list[str]:
        if isinstance(function, Mean):
            terms = " + ".join(f"{weight!r} * {self.score(member)}(t)" for weight, member in function.members)
            norm = sum(weight for weight, _ in function.members)
            copy = ["float t[n_variables];", "std::copy(x, x + n_variables, t);"]
            return [*copy, *self._transform(function.transform), f"return ({terms}) / {norm!r};"]
        if isinstance(function, Forest):
            return self._forest(function)
        if isinstance(function, Network):
            return self._network(function)
        if isinstance(function, Machine):
            return self._machine(function)
        raise _refusal(function)

    def _transform(self, chain: Function) -> list[str]:
        if not isinstance(chain, Chain):
            raise _refusal(chain)
        lines = []
        for source, target, step in chain.steps:
            if isinstance(step, Normalise):
                work = [f"normalise(v, {len(source)}, {self._table(step.low)}, {self._table(step.scale)});"]
            elif isinstance(step, Flatten):
                work = [
                    f"v[{j}] = flatten(v[{j}], {str(step.gaussian).lower()}, {len(heights)}, "
                    f"{self._table(edges)}, {self._table(heights.astype(np.float32))});"
                    for j, (edges, heights) in enumerate(zip(step.edges, step.heights, strict=True))
                ]
            else:
                work = [f"rotate<{len(source)}>(v, {self._table(step.mean)}, {self._table(step.matrix)});"]
            gather = "float v[] = {" + ", ".join(f"t[{column}]" for column in source) + "};"
            scatter = [f"t[{column}] = v[{j}];" for j, column in enumerate(target)]
            lines.append(self._define("void", "transform", "float *t", [gather, *work, *scatter]) + "(t);")
        return lines

    def _forest(self, forest: Forest) -> list[str]:
        arrays = forest.roots, forest.boost, forest.variable, forest.cut, forest.children, forest.leaves, forest.linear
        total = f"forest(x, {len(forest.roots)}, {', '.join(map(self._table, arrays))})"
        if forest.gradient:
            return [f"return std::tanh({total});"]
        return [f"return {total} / {_number(np.float64(forest.norm))};"]

    def _network(self, network: Network) -> list[str]:
        lines, previous = [], "x"
        for index, weights in enumerate(network.layers):
            activation, size = network.last if weights is network.layers[-1] else network.hidden, weights.shape[1]
            lines.append(f"double h{index}[{size}];")
            lines.append(
                f"layer({previous}, {len(weights) - 1}, {self._table(weights)}, {activation}, h{index}, {size});"
            )
            previous = f"h{index}"
        return [*lines, f"return {previous}[0];"]

    def _machine(self, machine: Machine) -> list[str]:
        kernel = (" * " if machine.product else " + ").join(
            f"gaussian(x, z, {self._table(factor.gammas)}, {_number(factor.gamma)})"
            if isinstance(factor, Gaussian)
            else f"polynomial(x, z, {_number(factor.theta)}, {factor.order})"
            for factor in machine.kernels
        )
        return [
            f"const float *z = {self._table(machine.vectors.T)}, *coefficients = {self._table(machine.coefficients)};",
            "double sum = 0;",
            f"for (int i = 0; i < {len(machine.coefficients)}; ++i, z += n_variables)",
            f"   sum += coefficients[i] * ({kernel});",
            f"return sigmoid({_number(machine.offset)} - sum);",
        ]


def _refusal(function: Function) -> InputError:
    assert isinstance(function, ThroughReader)
    return InputError(f"{function.what} cannot be exported; apply it with a TMVA::Reader")


def _number(value: np.generic) -> str:
    """The shortest literal that gives the value back exactly."""
    if np.isnan(value):
        return "NAN"
    if np.isinf(value):
        return "-INFINITY" if np.signbit(value) else "INFINITY"
    return f"{value!s}f" if value.dtype == np.float32 else str(value)


def _string(text: str) -> str:
    safe = (chr(byte) if 32 <= byte < 127 and chr(byte) not in '"\\?' else f"\\{byte:03o}" for byte in text.encode())
    return f'"{"".join(safe)}"'


_HEADER = """\
// A TMVA classifier, written by tmvacv. It needs C++11 and nothing else, and is safe to call from
// any number of threads. The functions to call are at the end. Do not compile it with -ffast-math.
#ifndef TMVACV_MODEL_{namespace}
#define TMVACV_MODEL_{namespace}

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace {namespace} {{

// The inputs, in the order that x has them.
constexpr int n_variables = {count};
constexpr const char *variables[n_variables] = {{
{variables}}};

namespace detail {{

{runtime}
{functions}}} // namespace detail
{entry}
}} // namespace {namespace}

#endif
"""

_PLAIN = """
// NaN if an input is NaN.
inline double score(const float *x)
{{
   return detail::has_nan(x) ? NAN : detail::{call}(x);
}}
"""

_ROUTED = """
constexpr int n_folds = {k};

// The score by the member of a fold, or the average for fold -1. NaN for any other, or if an input is NaN.
inline double score_in_fold(const float *x, int fold)
{{
   if (detail::has_nan(x))
      return NAN;
   switch (fold) {{
{cases}   default: return NAN;
   }}
}}
"""

_BY_ID = """
// The score by the member that did not train on this event.
inline double score(const float *x, std::uint64_t event_id)
{
   return score_in_fold(x, static_cast<int>(event_id % n_folds));
}
"""
