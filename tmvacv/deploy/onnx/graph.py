"""Collects the nodes and the constants of an ONNX graph."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnx

from tmvacv.support.values import Array

# Old versions, so that the runtimes of the experiments' releases take the file.
_OPSETS = {"": 13, "ai.onnx.ml": 1}
_IR_VERSION = 7

Value = str  # the name of a tensor


class Graph:
    def __init__(self) -> None:
        self._nodes: list[Any] = []
        self._constants: dict[tuple[str, tuple[int, ...], bytes], Any] = {}

    def op(self, kind: str, *inputs: Value | Array | float | list[int], output: Value = "", **attributes: Any) -> Value:
        """An input that is no Value becomes a constant, with the type that numpy gives it."""
        names = [given if isinstance(given, str) else self._constant(np.asarray(given)) for given in inputs]
        output = output or f"{kind.lower()}_{len(self._nodes)}"
        self._nodes.append(onnx.helper.make_node(kind, names, [output], **attributes))
        return output

    def cast(self, value: Value, kind: type, output: Value = "") -> Value:
        return self.op("Cast", value, output=output, to=_type(kind))

    def _constant(self, array: Array) -> Value:
        """The members of a model share their transformation, whose tables are large."""
        key = array.dtype.name, array.shape, array.tobytes()
        if key not in self._constants:
            self._constants[key] = onnx.numpy_helper.from_array(array, f"constant_{len(self._constants)}")
        return str(self._constants[key].name)

    def to_model(self, inputs: Sequence[Any], outputs: Sequence[Any], **properties: Any) -> Any:
        graph = onnx.helper.make_graph(self._nodes, "model", inputs, outputs, list(self._constants.values()))
        opsets = [onnx.helper.make_opsetid(domain, version) for domain, version in _OPSETS.items()]
        return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=_IR_VERSION, **properties)


def declared(name: Value, kind: type, *columns: int) -> Any:
    """An input or an output, with a row for each event."""
    return onnx.helper.make_tensor_value_info(name, _type(kind), ["events", *columns])


def _type(kind: type) -> int:
    return int(onnx.helper.np_dtype_to_tensor_dtype(np.dtype(kind)))
