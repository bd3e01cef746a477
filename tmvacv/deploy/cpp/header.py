"""Writes a model as one C++11 header that needs only the standard library."""

import math
import textwrap
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tmvacv.deploy.cpp import templates
from tmvacv.deploy.cpp.namespaces import check_namespace
from tmvacv.models.model import Model
from tmvacv.models.scorers.compiling import Columns, Mean, Rescaled, Softmax, Sum, only_for_a_reader
from tmvacv.models.scorers.forest import Forest
from tmvacv.models.scorers.network import Network
from tmvacv.models.scorers.support_vectors import Gaussian, Machine
from tmvacv.models.scorers.transformations import Chain, Flatten, Function, Normalise
from tmvacv.support.values import Array

_TYPES = {"float32": "float", "float64": "double", "int32": "int"}


def cpp_header(model: Model, namespace: str = "model") -> str:
    """The source of `namespace::score(x)`, or `namespace::score(x, event_id)` for a routed model."""
    check_namespace(namespace)
    return templates.HEADER.format(namespace=namespace, body=_of_categories(model) if model.parts else _of_one(model))


def _of_one(model: Model) -> str:
    source, classes = _Source(), model.classes
    calls = {fold: source.score(function) for fold, function in model.functions.items()}
    result = {"type": "Scores", "nan": "detail::no_scores()"} if classes else {"type": "double", "nan": "NAN"}
    result |= templates.FOR_NAN if model.missing is None else templates.FOR_PLACEHOLDER
    if model.folds is None:
        entry = templates.PLAIN.format(call=calls[-1], **result)
    else:
        cases = "".join(f"   case {fold}: return detail::{call}(x);\n" for fold, call in calls.items())
        entry = templates.ROUTED.format(k=model.folds, cases=cases, **result)
        if model.routes_by_id:
            entry += templates.BY_ID.format(**result)
    runtime = ["runtime.h", "classes.h"] if classes else ["runtime.h"]
    return _declarations(model) + templates.DETAIL.format(
        runtime="".join(Path(__file__).with_name(name).read_text(encoding="utf-8") for name in runtime),
        functions="".join(f"inline {kind} {name}{text}\n" for (kind, text), name in source.functions.items()),
        entry=entry,
    )


def _of_categories(model: Model) -> str:
    """Each category's own model has a namespace. The functions outside give it its variables."""
    categories = [category for category, _ in model.parts]
    names, cuts = _strings([each.name for each in categories]), _strings([each.cut or "" for each in categories])
    text = _declarations(model) + templates.CATEGORIES.format(count=len(categories), names=names, cuts=cuts)
    text += "".join(templates.CATEGORY.format(index=i, body=_of_one(part)) for i, (_, part) in enumerate(model.parts))
    if model.folds is None:
        return text + _by_category(model, "score")
    text += f"\nconstexpr int n_folds = {model.folds};\n" + _by_category(model, "score_in_fold", ", int fold", ", fold")
    return text + (_by_category(model, "score", ", std::uint64_t event_id", ", event_id") if model.routes_by_id else "")


def _by_category(model: Model, function: str, parameter: str = "", argument: str = "") -> str:
    cases = "".join(
        templates.CASE.format(
            index=index, inputs=", ".join(f"x[{j}]" for j in category.columns), call=f"{function}(own{argument})"
        )
        for index, (category, _) in enumerate(model.parts)
    )
    kind, nan = ("Scores", "category_0::detail::no_scores()") if model.classes else ("double", "NAN")
    return templates.CHOICE.format(function=function, parameter=parameter, cases=cases, type=kind, nan=nan)


def _declarations(model: Model) -> str:
    text = templates.VARIABLES.format(count=len(model.variables), variables=_strings(model.variables))
    text += "" if model.missing is None else templates.MISSING.format(value=_number(np.float32(model.missing)))
    return text + (
        templates.CLASSES.format(count=len(model.classes), names=_strings(model.classes)) if model.classes else ""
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
        kind = "Scores" if _gives_classes(function) else "double"
        return self._define(kind, "part", "const float *x", self._body(function))

    def _body(self, function: Function) -> list[str]:
        if isinstance(function, Mean):
            return self._mean(function)
        if isinstance(function, Sum):
            return self._sum(function)
        if isinstance(function, Columns):
            return ["return {{", *(f"   {self.score(column)}(x)," for column in function.functions), "}};"]
        if isinstance(function, Softmax):
            return [f"return softmax({self.score(function.sums)}(x));"]
        if isinstance(function, Rescaled):
            return [f"return {self.score(function.function)}(x) * {function.scale!r} + {function.shift!r};"]
        if isinstance(function, Forest):
            return self._forest(function)
        if isinstance(function, Network):
            return self._network(function)
        if isinstance(function, Machine):
            return self._machine(function)
        raise only_for_a_reader(function)

    def _mean(self, mean: Mean) -> list[str]:
        calls = [(weight, f"{self.score(member)}(t)") for weight, member in mean.members]
        result = f"({' + '.join(f'{weight!r} * {call}' for weight, call in calls)}) / {sum(w for w, _ in calls)!r}"
        if _gives_classes(mean):
            ((_, result),) = calls  # several classes are averaged within one forest or network
        copy = ["float t[n_variables];", "std::copy(x, x + n_variables, t);"]
        return [*copy, *self._transform(mean.transform), f"return {result};"]

    def _sum(self, total: Sum) -> list[str]:
        """A term's own inputs come first in an array of the full length."""
        start = (
            f"Scores sum = filled({total.constant!r});"
            if _gives_classes(total)
            else f"double sum = {total.constant!r};"
        )
        lines = [start]
        for index, (weight, columns, term) in enumerate(total.terms):
            lines.append(f"const float x{index}[n_variables] = {{{', '.join(f'x[{j}]' for j in columns)}}};")
            value = f"{self.score(term)}(x{index})"
            lines.append(
                f"add(sum, {weight!r}, {value});" if _gives_classes(total) else f"sum += {weight!r} * {value};"
            )
        return [*lines, "return sum;"]

    def _transform(self, chain: Function) -> list[str]:
        if not isinstance(chain, Chain):
            raise only_for_a_reader(chain)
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
        total = f"forest(x, {forest.linear.shape[1] - 1}, {len(forest.roots)}, {', '.join(map(self._table, arrays))})"
        if forest.offset is not None:
            return [f"return {total} + {forest.offset!r};"]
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
        outputs = ", ".join(f"{previous}[{index}]" for index in range(size))
        return [*lines, f"return {{{{{outputs}}}}};" if size > 1 else f"return {outputs};"]

    def _machine(self, machine: Machine) -> list[str]:
        width = len(machine.vectors)
        kernel = (" * " if machine.product else " + ").join(
            f"gaussian(x, z, {width}, {self._table(factor.gammas)}, {_number(factor.gamma)})"
            if isinstance(factor, Gaussian)
            else f"polynomial(x, z, {width}, {_number(factor.theta)}, {factor.order})"
            for factor in machine.kernels
        )
        return [
            f"const float *z = {self._table(machine.vectors.T)}, *coefficients = {self._table(machine.coefficients)};",
            "double sum = 0;",
            f"for (int i = 0; i < {len(machine.coefficients)}; ++i, z += {width})",
            f"   sum += coefficients[i] * ({kernel});",
            f"return sigmoid({_number(machine.offset)} - sum);",
        ]


def _gives_classes(function: Function) -> bool:
    if isinstance(function, Mean):
        return _gives_classes(function.members[0][1])
    if isinstance(function, Sum):
        return _gives_classes(function.terms[0][2])
    return isinstance(function, Columns | Softmax) or (
        isinstance(function, Network) and function.layers[-1].shape[1] > 1
    )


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


def _strings(texts: Sequence[str]) -> str:
    return "".join(f"   {_string(text)},\n" for text in texts)
